package app

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/disc"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/outfile"
	"romgraft/internal/report"
)

// withNode opens a disc, and calls use with the node at a path.
func (a *App) withNode(ctx context.Context, imagePath, path string, use func(*image.Image, *disc.Node) error) error {
	img, err := a.open(ctx, imagePath)
	if err != nil {
		return err
	}
	defer img.Close()
	if img.Tree == nil || !img.Tree.Root.Kind().Container() {
		return holdsNoFiles(imagePath)
	}
	node, err := img.Tree.Find(path)
	if err != nil {
		return diag.Place(err, diag.Pos{File: imagePath})
	}
	return use(img, node)
}

func holdsNoFiles(imagePath string) error {
	return diag.Errorf("this holds no files").At(diag.Pos{File: imagePath}).Nextf("give a disc image, an extracted folder, or an archive from a disc")
}

// List lists a folder or a container of a disc, or with recursive all that lies beneath it.
func (a *App) List(ctx context.Context, imagePath, path string, recursive bool) (*report.Files, error) {
	files := &report.Files{Files: []report.File{}}
	return files, a.withNode(ctx, imagePath, path, func(_ *image.Image, top *disc.Node) error {
		return top.Walk(func(node *disc.Node) error {
			if node == top && node.Kind().Container() {
				return nil
			}
			file := report.File{Path: node.Path(), Kind: node.Kind(), Size: node.Size(), Compressed: node.Compressed()}
			if offset, ok := node.Offset(); ok && !node.IsFolder() {
				file.Offset = &offset
			}
			if files.Files = append(files.Files, file); !recursive && node.Kind().Container() {
				return fs.SkipDir
			}
			return nil
		})
	})
}

func copyNode(ctx context.Context, w io.Writer, node *disc.Node, step func(int64)) error {
	r, err := node.Reader()
	if err == nil {
		_, err = io.Copy(w, watchedReader{ctx, r, step})
	}
	return err
}

// Cat writes one file of a disc.
func (a *App) Cat(ctx context.Context, w io.Writer, imagePath, path string) error {
	return a.withNode(ctx, imagePath, path, func(_ *image.Image, node *disc.Node) error { return copyNode(ctx, w, node, func(int64) {}) })
}

// Extract copies files out of a disc. A container that is named is unpacked; with deep, so are those inside it.
func (a *App) Extract(ctx context.Context, imagePath, path, dir string, deep bool) (*report.Extracted, error) {
	result := &report.Extracted{Folder: dir}
	return result, a.withNode(ctx, imagePath, path, func(img *image.Image, top *disc.Node) error {
		var nodes []*disc.Node
		err := top.Walk(func(node *disc.Node) error {
			if node.IsFolder() || node.Kind().Container() && (deep || node == top) {
				return nil
			}
			if nodes, result.Bytes = append(nodes, node), result.Bytes+node.Size(); node.Kind().Container() {
				return fs.SkipDir
			}
			return nil
		})
		step, done := a.Progress("extracting", result.Bytes)
		defer done()
		for _, node := range nodes {
			name := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(node.Path(), top.Path()), "/"), node.Name)
			if err == nil {
				err = extractFile(ctx, node, dir, filepath.FromSlash(name), img, step)
				result.Files++
			}
		}
		return err
	})
}

func extractFile(ctx context.Context, node *disc.Node, dir, name string, img *image.Image, step func(int64)) error {
	path, err := outfile.Inside(dir, name)
	if err != nil {
		return err
	}
	files := outfile.NewSet(img.Files()...)
	if img.Tree.Root.IsFolder() { // the file may be copied onto itself, or onto the container that it is in
		for source := node.Path(); source != "."; source = filepath.Dir(source) {
			files.Protect(filepath.Join(img.Path, source))
		}
	}
	defer files.Discard()
	if err := files.Write(path, func(w io.Writer) error { return copyNode(ctx, w, node, step) }); err != nil {
		return err
	}
	return files.Commit(ctx)
}

// Any is a category or a language that selects all.
const Any = -1

// Text lists the game's messages.
func (a *App) Text(ctx context.Context, imagePath string, category, language int) (*report.Texts, error) {
	img, err := a.open(ctx, imagePath)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	if img.Tree == nil {
		return nil, holdsNoFiles(imagePath)
	}
	files, err := img.Tree.MessageFiles()
	if err != nil {
		return nil, err
	}
	texts := &report.Texts{}
	for _, file := range files {
		if category != Any && file.Category != category || language != Any && int(file.Language) != language {
			continue
		}
		messages, err := file.Node.Messages()
		if err != nil {
			return nil, err
		}
		for _, record := range messages.Records {
			texts.Messages = append(texts.Messages, report.Text{Category: file.Category, Language: int(file.Language), ID: int(record.ID), Text: file.Language.Decode(record.Data)})
		}
	}
	if texts.Messages == nil {
		return nil, diag.Errorf("no message matches, in %s", notation.Count(len(files), "message file")).At(diag.Pos{File: imagePath}).
			Nextf("leave out --category and --lang to see all; only MBB files are read")
	}
	return texts, nil
}

// Symbols lists the names in a program and in its pack. The pattern is a part of a name, or has * and ?; case does not count.
func (a *App) Symbols(ctx context.Context, game Game, file, pattern string) (*report.Symbols, error) {
	v, err := a.openView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	space, err := v.Space(file)
	if err != nil {
		return nil, err
	}
	var all []report.Symbol
	if space.Program != nil {
		for _, s := range space.Program.Symbols {
			all = append(all, report.Symbol{Address: s.Address, Name: s.Signature, Short: s.Short, Mangled: s.Mangled, Size: s.Size})
		}
	}
	for name, address := range v.symbols {
		if size, in := v.target.SiteAt(name); strings.EqualFold(in, file) {
			all = append(all, report.Symbol{Address: address, Name: name, Short: name, Size: uint32(size), Pack: v.target.Pack.Name})
		}
	}
	if all == nil {
		a.notify(diag.Noticef("%s has no symbol table, and no pack gives it names", game.Image))
	}
	all = slices.DeleteFunc(all, func(s report.Symbol) bool { return !matches(pattern, s.Name, s.Short, s.Mangled) })
	slices.SortFunc(all, func(a, b report.Symbol) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), strings.Compare(a.Name, b.Name))
	})
	return &report.Symbols{Symbols: all}, nil
}

func matches(pattern string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		pattern, name := strings.ToLower(pattern), strings.ToLower(name)
		matched, _ := path.Match(pattern, name) // a malformed pattern is taken as plain text
		return matched || strings.Contains(name, pattern)
	})
}
