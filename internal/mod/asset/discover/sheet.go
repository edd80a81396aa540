package discover

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	romimage "romgraft/internal/image"
	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/pack"
)

// The layout of a contact sheet, in pixels.
const (
	sheetWidth = 1280
	margin     = 10
	labelSpace = 15
	tallest    = 384 // of one picture; the rest is cut off
)

// Reader reads the assets that were found, as a pack with their lines would.
func (s *Search) Reader(result *Result) *asset.Reader {
	release := &pack.Release{Assets: map[string]*pack.Asset{}}
	for _, f := range result.Assets {
		release.Assets[f.Name] = f.asset()
	}
	return &asset.Reader{Release: release, Rules: s.rules, Space: func(string) (*romimage.Space, error) { return s.rom, nil }}
}

// Sheet draws each picture that was found as `extract` would write it, under its name.
func (s *Search) Sheet(result *Result) (image.Image, error) {
	reader := s.Reader(result)
	type entry struct {
		name    string
		picture image.Image
		frame   image.Rectangle
	}
	var entries []entry
	face, at, bottom := basicfont.Face7x13, image.Pt(margin, margin), margin
	// Pictures of one kind have similar heights, which wastes less room.
	for _, kind := range []pack.AssetKind{pack.TileMap, pack.Tiles, pack.Palette} {
		for _, f := range result.Assets {
			if f.Kind != kind {
				continue
			}
			stored, err := reader.Read(s.ctx, f.Name)
			if err != nil {
				return nil, err
			}
			picture, err := reader.Picture(s.ctx, stored)
			if err != nil {
				return nil, err
			}
			size := image.Pt(min(picture.Bounds().Dx(), sheetWidth-2*margin), min(picture.Bounds().Dy(), tallest))
			width := max(size.X, len(f.Name)*face.Advance)
			if at.X+width+margin > sheetWidth {
				at = image.Pt(margin, bottom)
			}
			frame := image.Rectangle{Max: size}.Add(at).Add(image.Pt(0, labelSpace))
			entries, bottom = append(entries, entry{f.Name, picture, frame}), max(bottom, frame.Max.Y+margin)
			at.X += width + margin
		}
	}
	sheet := image.NewRGBA(image.Rect(0, 0, sheetWidth, bottom))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.RGBA{0x38, 0x3C, 0x48, 0xFF}), image.Point{}, draw.Src)
	for _, e := range entries {
		draw.Draw(sheet, e.frame, e.picture, image.Point{}, draw.Src)
		pen := font.Drawer{Dst: sheet, Src: image.White, Face: face, Dot: fixed.P(e.frame.Min.X, e.frame.Min.Y-face.Descent-1)}
		pen.DrawString(e.name)
	}
	return sheet, nil
}
