package pack

import (
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/asset/palette"
	"romgraft/internal/format/asset/records"
	"romgraft/internal/format/codec"
	"romgraft/internal/format/codec/spec"
)

// AssetKind says what an asset holds, and so in what kind of file it is edited.
type AssetKind string

// The kinds of asset.
const (
	Tiles   AssetKind = "tiles"
	TileMap AssetKind = "tilemap"
	Palette AssetKind = "palette"
	Strings AssetKind = "text"
	Table   AssetKind = "table"
	Bytes   AssetKind = "bytes"
)

// assetKeys returns the keys of each kind, apart from those that all have.
func assetKeys() map[AssetKind][]string {
	return map[AssetKind][]string{
		Tiles:   {"count", "size", "repeat", "palette", "line", "width", "bpp", "tile", "sprite"},
		TileMap: {"width", "height", "size", "tiles", "first", "palette", "line"},
		Palette: {"count", "size", "repeat", "format", "swizzled"},
		Strings: {"count", "pointers", "pointer", "base", "stride", "align", "table", "end"},
		Table:   {"count", "size", "repeat", "fields", "stride", "table", "end"},
		Bytes:   {"size", "repeat"},
	}
}

// Asset is a piece of a game's data that can be extracted to a file and built from one. docs/assets.md describes the fields under
// the names of their keys. A formula is nil, and a number zero, where the manifest gives none.
type Asset struct {
	Name, File, SHA1 string
	Kind             AssetKind
	At, Count, Size  *notation.Formula
	Repeat           *notation.Formula
	Codec            *spec.Codec
	Routine          *Routine
	MaxSize          int
	References       []uint32
	AlwaysMoves      bool
	Pos              diag.Pos
	// Keys has the value of each key of its table, as TOML.
	Keys map[string]string

	// These are for pictures.
	Palette, Tiles     string // the names of other assets
	Width, Height      *notation.Formula
	Line, First, Depth int
	Tile, Sprite       image.Point
	Format             *palette.Format
	Swizzled           bool

	// These are for text and tables.
	Pointers, Base *notation.Formula
	Pointer        notation.ValueType
	Stride, Align  int
	Table          *File
	End            []byte
	Fields         []records.Field
}

// IsPacked reports whether the asset is compressed.
func (a *Asset) IsPacked() bool { return a.Codec != nil || a.Routine != nil }

// Routine is the game's own unpacker, and how it is called. Only the CPU can tell whether the operands are valid.
type Routine struct {
	At       *notation.Formula
	From, To string
	Set      map[string]uint32
}

func (r *reader) assets(release *Release, table *node) {
	release.Assets = map[string]*Asset{}
	byFile := map[string]string{}
	for name, n := range r.table(table).entries() {
		release.Assets[name] = r.asset(name, n, table)
		if other, taken := byFile[strings.ToLower(name)]; taken {
			r.errorf(n, "the assets %s and %s would be one file on Windows and macOS", other, name).Nextf("rename one")
		}
		byFile[strings.ToLower(name)] = name
	}
}

func (r *reader) asset(name string, n, all *node) *Asset {
	a := &Asset{Name: name, Kind: AssetKind(r.text(r.table(n).get("kind"))), Pos: n.pos}
	if !modName.MatchString(name) {
		r.errorf(n, "%q cannot be the name of an asset", name).Nextf("use letters, digits, - and _")
	}
	own, known := assetKeys()[a.Kind]
	if !known {
		var kinds []string
		for kind := range assetKeys() {
			kinds = append(kinds, string(kind))
		}
		r.errorf(n, "the kind of the asset %s is %q", name, a.Kind).Suggest(string(a.Kind), slices.Values(kinds))
		return a
	}
	before := len(r.problems)
	r.table(n, append(own, "kind", "at", "file", "sha1", "about", "codec", "max_size", "references", "in_place")...)
	a.Keys = map[string]string{}
	for key, value := range n.entries() {
		a.Keys[key] = value.toml()
	}
	a.File, a.SHA1, a.MaxSize = r.text(n.get("file")), r.digest(n.get("sha1"), 40), int(r.uint32From(n.get("max_size"), 1))
	a.At, a.Count, a.Size, a.Repeat = r.formula(n.get("at")), r.formula(n.get("count")), r.formula(n.get("size")), r.formula(n.get("repeat"))
	a.References = each(n.get("references"), func(item *node) uint32 { return r.uint32From(item, 1) })
	a.AlwaysMoves = n.get("in_place") != nil && !r.boolean(n.get("in_place"))
	r.assetCodec(a, n.get("codec"))
	r.assetPicture(a, n, all)
	r.assetText(a, n)
	if len(r.problems) == before {
		if m := a.check(); m != nil {
			r.report(n, m)
		}
	}
	return a
}

// check returns what the asset lacks, or which of its keys contradict each other.
func (a *Asset) check() *diag.Message {
	hasLength := a.Count != nil || a.Size != nil || a.Height != nil
	switch {
	case (a.At == nil) == (a.Pointers == nil):
		return diag.Errorf("the asset %s needs one place", a.Name).Nextf("give at or, for text, pointers")
	case a.Pointers == nil && (a.Base != nil || a.Pointer != "" || a.Kind == Strings && a.Stride != 0):
		return diag.Errorf("the asset %s describes pointers, and has none", a.Name).Nextf("give the address of their table as pointers, in place of at")
	case a.IsPacked() && (a.Pointers != nil || a.Repeat != nil):
		return diag.Errorf("the asset %s is in several pieces, so it cannot have a codec", a.Name).Nextf("make each packed piece an asset, with at")
	case !hasLength && (a.Pointers != nil || !a.IsPacked() && a.Kind != Strings):
		key := map[AssetKind]string{Bytes: "size", TileMap: "height"}[a.Kind]
		return diag.Errorf("the asset %s has no length", a.Name).Nextf("give its %s", strings.Fields(key + " count")[0])
	case a.Kind == TileMap && (a.Width == nil || a.Tiles == ""):
		return diag.Errorf("the tile map %s needs its width and its tiles", a.Name).Nextf(`add width = 40, tiles = "NAME"`)
	case a.Kind == Table && !slices.ContainsFunc(a.Fields, records.Field.IsColumn):
		return diag.Errorf("the table %s has no fields", a.Name).Nextf(`add fields = ["price:u16", "stock:u8"]`)
	case a.Kind == Table && a.Stride < records.SizeOf(a.Fields):
		return diag.Errorf("the fields of %s take %d bytes, and its stride is %d", a.Name, records.SizeOf(a.Fields), a.Stride).Nextf("leave the stride out, or make it larger")
	case a.Kind == Tiles && a.Tile.X*a.Tile.Y*a.Depth%8 != 0:
		return diag.Errorf("a tile of %s is not whole bytes", a.Name).Nextf("check its tile and bpp")
	}
	return nil
}

func (r *reader) formula(n *node) *notation.Formula {
	if n == nil {
		return nil
	}
	if n.kind != unstable.String {
		return notation.Constant(r.number(n))
	}
	f, err := notation.ParseFormula(n.text)
	if err != nil {
		r.report(n, err)
	}
	return f
}

// within reads a number in a range, or returns otherwise if there is none.
func (r *reader) within(n *node, least, most, otherwise int) int {
	before := len(r.problems)
	value := r.number(n)
	if n == nil || len(r.problems) > before {
		return otherwise
	}
	if value < int64(least) || value > int64(most) {
		r.errorf(n, "%s is %d", n.name, value).Nextf("give a number from %d to %d", least, most)
		return otherwise
	}
	return int(value)
}

func (r *reader) assetCodec(a *Asset, n *node) {
	if n == nil {
		return
	}
	if n.kind != unstable.Table {
		a.Codec = codec.Named(strings.ToLower(r.text(n)))
		if a.Codec == nil && n.kind == unstable.String {
			r.errorf(n, "there is no codec %q", n.text).Suggest(n.text, slices.Values(codec.Names())).
				Commandf(`or name the game's own unpacker: codec = { routine = 0x5C44, from = "a0", to = "a1" }; ` + "`romgraft assets` finds it").
				Pagef(`or name the game's own unpacker: codec = { routine = 0x5C44, from = "a0", to = "a1" }`)
		}
		return
	}
	r.table(n, "routine", "from", "to", "set")
	a.Routine = &Routine{At: r.formula(n.get("routine")), From: r.text(n.get("from")), Set: map[string]uint32{}}
	if to := n.get("to"); to != nil && to.kind == unstable.Integer {
		a.Routine.To = notation.Constant(r.number(to)).String()
	} else {
		a.Routine.To = r.text(to)
	}
	for operand, value := range r.table(n.get("set")).entries() {
		a.Routine.Set[operand] = uint32(r.number(value))
	}
	if n.get("routine") == nil || n.get("from") == nil || n.get("to") == nil {
		r.errorf(n, "%s needs routine, from and to", n.name).Nextf(`write { routine = 0x5C44, from = "a0", to = "a1" }`)
	}
}

func (r *reader) assetPicture(a *Asset, n, all *node) {
	const lines, tileNumbers = 256, 2048
	a.Palette, a.Tiles = r.otherAsset(n.get("palette"), Palette, all), r.otherAsset(n.get("tiles"), Tiles, all)
	a.Width, a.Height, a.Swizzled = r.formula(n.get("width")), r.formula(n.get("height")), r.boolean(n.get("swizzled"))
	a.First, a.Depth = r.within(n.get("first"), 1-tileNumbers, tileNumbers-1, 0), r.within(n.get("bpp"), 1, 8, 4)
	a.Tile, a.Sprite = r.dimensions(n.get("tile"), image.Pt(8, 8)), r.dimensions(n.get("sprite"), image.Pt(1, 1))
	a.Line = r.within(n.get("line"), map[AssetKind]int{TileMap: -3}[a.Kind], lines-1, 0)
	if 8%a.Depth != 0 {
		r.errorf(n.get("bpp"), "%s is %d", n.get("bpp").name, a.Depth).Nextf("give 1, 2, 4 or 8")
	}
	if r.platform != nil {
		a.Format = palette.Named(r.platform.String())
	}
	if format := n.get("format"); format != nil {
		a.Format = palette.Named(r.text(format))
		if a.Format == nil {
			var names []string
			for _, f := range palette.Formats() {
				names = append(names, f.Name)
			}
			r.errorf(format, "there is no format of colours %q", format.text).Suggest(format.text, slices.Values(names))
		}
	}
}

// otherAsset reads the name of an asset of some kind.
func (r *reader) otherAsset(n *node, kind AssetKind, all *node) string {
	name := r.text(n)
	fitting := maps.Clone(all.fields)
	maps.DeleteFunc(fitting, func(_ string, other *node) bool {
		return other.get("kind") == nil || other.get("kind").text != string(kind)
	})
	if n != nil && n.kind == unstable.String && fitting[name] == nil {
		r.errorf(n, "there is no asset %s of the kind %s", name, kind).Suggest(name, maps.Keys(fitting))
	}
	return name
}

// dimensions reads [width, height].
func (r *reader) dimensions(n *node, otherwise image.Point) image.Point {
	const largest = 4096
	if n == nil {
		return otherwise
	}
	if len(n.items) != 2 {
		r.errorf(n, "%s is not a width and a height", n.name).Nextf("write it as [4, 2]")
		return otherwise
	}
	return image.Pt(r.within(n.items[0], 1, largest, otherwise.X), r.within(n.items[1], 1, largest, otherwise.Y))
}

func (r *reader) assetText(a *Asset, n *node) {
	const longestRecord = 1 << 16
	a.Pointers, a.Base = r.formula(n.get("pointers")), r.formula(n.get("base"))
	if pointer := n.get("pointer"); pointer != nil {
		a.Pointer = notation.ValueType(r.text(pointer))
		if types := []string{"u16", "s16", "u32", "s32"}; !slices.Contains(types, string(a.Pointer)) {
			r.errorf(pointer, "%q is not a type of pointer", a.Pointer).Suggest("", slices.Values(types))
		}
	}
	if table := n.get("table"); table != nil {
		if file, ok := (Setting{r, table}).File(); ok {
			a.Table = &file
		}
	}
	for _, end := range (Setting{r, n.get("end")}).Items() {
		a.End = append(a.End, r.endCode(end.node)...)
	}
	for _, item := range (Setting{r, n.get("fields")}).Items() {
		field, err := records.ParseField(item.Text())
		if err != nil {
			r.report(item.node, err)
		} else if field.IsColumn() && slices.ContainsFunc(a.Fields, func(f records.Field) bool { return f.IsColumn() && records.SameName(f.Name, field.Name) }) {
			item.Errorf("two fields are called %s", field.Name).Nextf("rename one")
		}
		a.Fields = append(a.Fields, field)
	}
	a.Stride, a.Align = r.within(n.get("stride"), 1, longestRecord, records.SizeOf(a.Fields)), r.within(n.get("align"), 1, 256, 1)
}

// endCode reads a byte as a number, or any bytes as hex in quotes.
func (r *reader) endCode(n *node) []byte {
	if n.kind != unstable.String {
		return []byte{byte(r.within(n, 0, 0xFF, 0))}
	}
	code, err := notation.ParseHex(n.text)
	if err != nil {
		r.report(n, err)
	}
	return code
}
