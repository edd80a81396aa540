package ui

import (
	"bytes"
	"context"
	"image/png"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/step/assets"
)

func assetsTab() Tab {
	return Tab{
		Name: "assets", Title: "Assets", ForAuthors: true, Files: web,
		Jobs: map[string]Job{"assets": assetsJob}, Routes: map[string]Route{"declared": JSON(declaredAssets)},
	}
}

func assetsJob(c Choice) CommandLine {
	w := c.Command("assets").Pack(c).Flag("--frames", c.Fields["frames"]).Flag("--state", Absolute(c.Fields["state"]))
	if script := Absolute(c.Fields["script"]); script != "" {
		w = w.Flag("--script", script).Flag("--out", filepath.Dir(Absolute(c.Image)))
	}
	return w
}

// assetCard is an asset as the page shows it.
type assetCard struct {
	Name string         `json:"name"`
	Kind pack.AssetKind `json:"kind"`
	File string         `json:"file,omitempty"` // on a disc
	At   uint32         `json:"at"`
	Size int            `json:"size"`
	sample
	// Replacements are the files that mods put in its place.
	Replacements []replacement `json:"replacements,omitempty"`
	// Line is the pack's line for an asset that was found, and Needs names the others that it refers to.
	Line  string   `json:"line,omitempty"`
	Needs []string `json:"needs,omitempty"`
}

// sample is the picture of an asset's file, or the start of its text or bytes, or why there is neither.
type sample struct {
	PNG      []byte    `json:"png,omitempty"`
	Text     string    `json:"text,omitempty"`
	Problems diag.List `json:"problems,omitempty"`
}

type replacement struct {
	Mod string `json:"mod"`
	sample
}

func sampleOf(kind pack.AssetKind, file []byte, err error) sample {
	const mostLines, mostText, mostBytes = 200, 20_000, 128
	switch {
	case err != nil:
		return sample{Problems: ForPage(diag.From(err))}
	case kind == pack.Bytes:
		var lines []string
		for row := range slices.Chunk(file[:min(len(file), mostBytes)], 8) {
			lines = append(lines, notation.Hex(row).String())
		}
		return sample{Text: withEllipsis(strings.Join(lines, "\n"), len(file) > mostBytes)}
	case kind == pack.Strings || kind == pack.Table:
		whole := notation.DecodeLines(file)
		lines := strings.SplitAfter(strings.ToValidUTF8(whole[:min(len(whole), mostText)], ""), "\n")
		text := strings.Join(lines[:min(len(lines), mostLines)], "")
		return sample{Text: withEllipsis(strings.TrimSuffix(text, "\n"), len(text) < len(whole))}
	}
	if _, err := png.DecodeConfig(bytes.NewReader(file)); err != nil {
		return sample{Problems: diag.List{diag.Errorf("the file is not a PNG picture").Nextf("save it as one")}}
	}
	return sample{PNG: file}
}

func withEllipsis(text string, isCut bool) string {
	if isCut {
		return text + "\n…"
	}
	return text
}

// cardOf shows an asset as the file that it is extracted to.
func cardOf(ctx context.Context, reader *asset.Reader, name string) assetCard {
	declared := reader.Release.Assets[name]
	card := assetCard{Name: name, Kind: declared.Kind, File: declared.File}
	var file []byte
	stored, err := reader.Read(ctx, name)
	if err == nil {
		card.At, card.Size = stored.Address(), len(stored.Data)
		file, err = reader.Export(ctx, stored)
	}
	card.sample = sampleOf(card.Kind, file, err)
	return card
}

// foundCards shows the result of a search for assets. It returns nil for any other result.
func foundCards(ctx context.Context, result report.Report) (cards []assetCard) {
	search, ok := result.(*report.FoundAssets)
	if !ok {
		return nil
	}
	for _, found := range search.Assets {
		card := cardOf(ctx, search.Reader, found.Name)
		card.Line = found.String()
		card.Needs = slices.DeleteFunc([]string{found.Tiles, found.Palette}, func(name string) bool { return name == "" })
		cards = append(cards, card)
	}
	return cards
}

// declaredRequest asks for some of the pack's assets: those after the first From whose name or kind contains Filter.
type declaredRequest struct {
	Choice
	Filter string `json:"filter"`
	From   int    `json:"from"`
}

type assetCards struct {
	Total int         `json:"total"` // that pass the filter
	Cards []assetCard `json:"cards"`
}

func declaredAssets(ctx context.Context, app *jobs.App, r declaredRequest) (assetCards, error) {
	const most = 48
	target, err := app.OpenTarget(ctx, r.Game())
	if err != nil {
		return assetCards{}, err
	}
	defer target.Image.Close()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(target.Release.Assets)), func(name string) bool {
		return !containsFolded(name+" "+string(target.Release.Assets[name].Kind), r.Filter)
	})
	result, reader := assetCards{Total: len(names), Cards: []assetCard{}}, target.Assets()
	for _, name := range window(names, r.From, most) {
		card := cardOf(ctx, reader, name)
		for _, mod := range slices.Sorted(maps.Keys(target.Pack.Mods)) {
			if file, replaces := assets.FileOf(target.Pack.Mods[mod], name); replaces && target.Pack.Mods[mod].For(target.Release) {
				_, data, err := file.Read()
				card.Replacements = append(card.Replacements, replacement{mod, sampleOf(card.Kind, data, err)})
			}
		}
		result.Cards = append(result.Cards, card)
	}
	return result, ctx.Err()
}

func containsFolded(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(strings.TrimSpace(part)))
}

// window returns as much as a list has of some items from an index on.
func window[Item any](list []Item, from, count int) []Item {
	rest := list[min(max(from, 0), len(list)):]
	return rest[:min(count, len(rest))]
}
