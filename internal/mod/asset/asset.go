// Package asset reads the assets of a release from an image, and turns them into the files that people edit, and back.
// Package step/assets writes the changes.
package asset

import (
	"context"
	"maps"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/asset/tbl"
	"romgraft/internal/image"
	"romgraft/internal/mod/asset/unpacker"
	"romgraft/internal/mod/pack"
)

// maxSize limits the bytes of one asset.
const maxSize = 16 << 20

// mostPieces limits the strings of a text, and how often an asset repeats.
const mostPieces = 1 << 16

// Stored is an asset as an image has it.
type Stored struct {
	*pack.Asset
	Space *image.Space
	// Pieces are the bytes that it takes in the file. Text behind pointers has those of its strings.
	Pieces  []notation.Range
	Data    []byte // all pieces, unpacked
	Strings []String
	Text    *tbl.Table

	// Pointing is set for text behind pointers.
	Pointing *Pointing
	// Job and Result are set for an asset that the game's own routine has unpacked.
	Job    unpacker.Job
	Result *unpacker.Result

	width int // in tiles or cells
}

// Address returns where the asset starts, or its table of pointers.
func (s *Stored) Address() uint32 {
	if s.Pointing != nil {
		return s.Pointing.Table.Start
	}
	return s.Pieces[0].Start
}

// Digest returns what the asset's sha1 has to be.
func (s *Stored) Digest() string { return image.DigestsOf(s.Data).SHA1 }

// Reader reads the assets of one image. It is not safe for concurrent use.
type Reader struct {
	Release *pack.Release
	Rules   image.Rules
	Space   func(file string) (*image.Space, error)
	// Symbol returns the address of a name that is no asset's.
	Symbol func(name string, space *image.Space) (uint32, error)

	stored    map[string]*Stored
	resolving []string
}

// Find returns the release's asset of a name.
func (r *Reader) Find(name string) (*pack.Asset, error) {
	if a := r.Release.Assets[name]; a != nil {
		return a, nil
	}
	m := diag.Errorf("the release %s has no asset %s", r.Release.Name, name)
	if len(r.Release.Assets) == 0 {
		return nil, m.Commandf("describe it under [release.%s.assets]; `romgraft assets` prints such lines", r.Release.Name).
			Pagef("describe it under [release.%s.assets]", r.Release.Name)
	}
	return nil, m.Suggest(name, maps.Keys(r.Release.Assets))
}

// Read returns an asset, whether or not its digest holds. Nobody may change the result.
func (r *Reader) Read(ctx context.Context, name string) (*Stored, error) {
	if s := r.stored[name]; s != nil {
		return s, nil
	}
	a, err := r.Find(name)
	if err != nil {
		return nil, err
	}
	s := &Stored{Asset: a}
	if err := r.read(ctx, s); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		messages := diag.From(err)
		if m := messages[0]; m.Pos.File == "" {
			m.Text, m.Pos = "the asset "+name+" cannot be read: "+m.Text, a.Pos
		}
		return nil, messages
	}
	if r.stored == nil {
		r.stored = map[string]*Stored{}
	}
	r.stored[name] = s
	return s, nil
}

func (r *Reader) read(ctx context.Context, s *Stored) (err error) {
	s.Space, err = r.Space(s.File)
	if err != nil {
		return err
	}
	if s.Kind == pack.Strings || s.Kind == pack.Table {
		s.Text, err = textTable(s.Asset)
		if err != nil {
			return err
		}
	}
	v := &values{reader: r, space: s.Space}
	s.width = v.count(s.Width, "width")
	length := s.length(v)
	switch {
	case v.err != nil:
		return v.err
	case s.Pointers != nil:
		return s.readPointers(v)
	case s.IsPacked():
		err = r.unpack(ctx, s, v, length)
	case s.Kind != pack.Strings:
		err = s.readPieces(v, length)
	}
	if err == nil && s.Kind == pack.Strings {
		return s.readBlock(v)
	}
	if err == nil {
		err = s.checkLength()
	}
	return err
}

// unit returns the bytes of what the asset counts: a tile, a colour, a record or a row of cells.
func (s *Stored) unit() int {
	switch s.Kind {
	case pack.Tiles:
		return s.Tile.X * s.Tile.Y * s.Depth / 8
	case pack.TileMap:
		return 2 * s.width
	case pack.Palette:
		return s.Format.Size
	case pack.Table:
		return s.Stride
	default:
		return 1
	}
}

// length returns the bytes of one piece as the manifest gives them, or 0.
func (s *Stored) length(v *values) int {
	if s.Kind == pack.Strings {
		return 0
	}
	size, counted := v.count(s.Size, "size"), int64(v.count(s.Count, "count")+v.count(s.Height, "height"))*int64(s.unit())
	switch {
	case v.err != nil:
	case counted > maxSize:
		v.err = diag.Errorf("it would have more than %d MiB", maxSize>>20).Nextf("check its count")
	case size != 0 && counted != 0 && int64(size) != counted:
		v.err = diag.Errorf("its size is %d bytes, and its count makes %d", size, counted).Nextf("give only one of them")
	}
	return max(size, int(counted))
}

func (s *Stored) checkLength() error {
	if s.Kind != pack.Tiles && s.Kind != pack.TileMap && len(s.Data)%s.unit() != 0 || s.Kind == pack.TileMap && len(s.Data) < 2 || len(s.Data) == 0 {
		return diag.Errorf("it has %s, and one of its items takes %d", notation.Count(len(s.Data), "byte"), s.unit()).Nextf("check its kind, its place and its size")
	}
	return nil
}

func (s *Stored) readPieces(v *values, length int) error {
	for i := range max(v.count(s.Repeat, "repeat"), 1) {
		v.index = &i
		piece := notation.Span(v.address(s.At), length)
		if v.err != nil {
			return v.err
		}
		data, ok := s.Space.Read(piece)
		if !ok {
			return outside(s.Space, piece)
		}
		if len(s.Data)+len(data) > maxSize || i == mostPieces {
			return diag.Errorf("it would have more than %d MiB, or %d pieces", maxSize>>20, mostPieces).Nextf("check its repeat")
		}
		s.Pieces, s.Data = append(s.Pieces, piece), append(s.Data, data...)
	}
	return v.err
}

func outside(space *image.Space, r notation.Range) *diag.Message {
	return diag.Errorf("%v lies outside the image, which has %s", r, space.Extent()).Nextf("check its place and its length")
}

// rest returns the bytes from an address to the end of their segment.
func (s *Stored) rest(address uint32) ([]byte, error) {
	code, inside := s.Space.Around(address)
	if !inside {
		return nil, outside(s.Space, notation.Span(address, 1))
	}
	return code.From(address), nil
}

func (r *Reader) unpack(ctx context.Context, s *Stored, v *values, length int) error {
	at := v.address(s.At)
	if v.err != nil {
		return v.err
	}
	packed, err := s.rest(at)
	if err != nil {
		return err
	}
	var stored int
	if s.Codec != nil {
		code, _ := s.Space.Around(at)
		s.Data, stored, err = s.Codec.Decode(code.Bytes, int(at-code.Address), maxSize)
		if err != nil {
			return diag.Errorf("there is no %s data at $%06X: %s", s.Codec.Name, at, diag.From(err)[0].Text).Nextf("check its place and its codec")
		}
	} else {
		if err := r.runRoutine(ctx, s, at, packed); err != nil {
			return err
		}
		s.Data, stored = s.Result.Data, min(s.Result.Stored, len(packed))
	}
	s.Pieces = []notation.Range{notation.Span(at, stored)}
	if length != 0 && length != len(s.Data) {
		return diag.Errorf("it unpacks to %d bytes, and the pack gives it %d", len(s.Data), length).Nextf("leave its length out, since the packed data has one")
	}
	return nil
}

func (r *Reader) runRoutine(ctx context.Context, s *Stored, at uint32, packed []byte) error {
	main, err := r.Space("")
	if err != nil {
		return err
	}
	v := &values{reader: r, space: main}
	call, err := unpacker.NewCall(main.CPU, v.address(s.Routine.At), s.Routine.From, s.Routine.To, s.Routine.Set)
	if err := diag.Join(v.err, err); err != nil {
		return err
	}
	s.Job = unpacker.Job{Call: call, Program: main, At: at, Limit: unpacker.Limit(r.Rules)}
	if s.Space.File != main.File {
		s.Job.Packed = packed
	}
	s.Result, err = unpacker.Unpack(ctx, s.Job)
	return err
}

// Check returns why an asset's digest does not hold, or nil. It holds if the manifest gives none.
func (s *Stored) Check() *diag.Message {
	if s.SHA1 == "" || s.SHA1 == s.Digest() {
		return nil
	}
	return diag.Errorf("the asset %s at $%06X holds something else", s.Name, s.Address()).At(s.Pos).
		Notef("expected sha1 %s", s.SHA1).Notef("found    sha1 %s", s.Digest())
}
