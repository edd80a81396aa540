package disc

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/container/prs"
	"romgraft/internal/format/part"
)

// noOffset is the offset of bytes that do not lie in one piece in an image.
const noOffset = -1

// Node is a file or a folder.
type Node struct {
	// Name is safe to use as a file name on any system, and is unique in its folder even where case is ignored.
	Name string

	parent      *Node
	formats     []FileFormat // those of the whole tree
	depth       int
	storedName  string            // before it was made safe and unique
	stored      *io.SectionReader // nil for a folder
	offset      int64             // where stored starts in the image, or noOffset
	mayBePacked bool
	opaque      bool // never opened as a container
	secondLayer bool
	list        func() ([]*Node, error)

	packing struct {
		sync.Once
		packed bool
		size   int64
	}
	content struct {
		sync.Once
		format *FileFormat
	}
	listing struct {
		sync.Once
		children []*Node
		err      error
	}
}

// StoredName returns the name that the container gives the file, before it was made safe and unique.
func (n *Node) StoredName() string { return n.storedName }

// Path returns the path that Find takes. It is empty for the root.
func (n *Node) Path() string {
	switch {
	case n.parent == nil:
		return ""
	case n.parent.parent == nil:
		return n.Name
	}
	return n.parent.Path() + "/" + n.Name
}

// String returns the path, or for the root its name.
func (n *Node) String() string {
	if n.parent == nil {
		return n.Name
	}
	return n.Path()
}

// Parent returns the folder or the container that lists the node, or nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Holds reports whether another node is this one, or lies anywhere inside it.
func (n *Node) Holds(other *Node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other != nil
}

// Writable reports whether Tree.Rewrite can change the node. It cannot if the tree is a folder, or one compressed file.
func (n *Node) Writable() bool {
	for n.parent != nil {
		n = n.parent
	}
	return !n.IsFolder() && !n.Compressed()
}

// IsFolder reports whether the node is a folder. It reads nothing from the image.
func (n *Node) IsFolder() bool { return n.stored == nil }

// Compressed reports whether the file is stored in compressed form.
func (n *Node) Compressed() bool {
	n.packing.Do(func() {
		if n.mayBePacked {
			n.packing.size, n.packing.packed = prs.Size(head(n.stored))
		}
	})
	return n.packing.packed
}

// head returns the first bytes of a file, which are enough to tell its kind. It ignores a read error, which Reader reports
// later.
func head(r io.ReaderAt) []byte {
	data := make([]byte, 32)
	n, _ := r.ReadAt(data, 0)
	return data[:n]
}

// Size returns how many bytes Reader gives, and 0 for a folder.
func (n *Node) Size() int64 {
	switch {
	case n.IsFolder():
		return 0
	case n.Compressed():
		return n.packing.size
	}
	return n.stored.Size()
}

// Offset returns where the file's bytes lie in the image. They have no such place if the
// tree is a folder, or if the file or a container around it is compressed or in pieces.
func (n *Node) Offset() (int64, bool) {
	if n.IsFolder() || n.offset == noOffset || n.Compressed() {
		return 0, false
	}
	return n.offset, true
}

// Reader returns the file's contents, decompressed if need be.
func (n *Node) Reader() (*io.SectionReader, error) {
	if n.IsFolder() {
		return nil, diag.Errorf("%v is a folder", n).Nextf("name a file in it")
	}
	size := n.stored.Size()
	if !n.Compressed() {
		// Reading the last byte shows at once whether the image has been truncated.
		if size > 0 {
			if err := part.Fill(n.stored, make([]byte, 1), size-1, n.String()); err != nil {
				return nil, err
			}
		}
		return io.NewSectionReader(n.stored, 0, size), nil
	}
	data, err := part.Read(n.stored, 0, size, n.String())
	if err != nil {
		return nil, err
	}
	data, err = prs.Unpack(data)
	if err != nil {
		return nil, n.locateError(err)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil
}

// Bytes reads the whole file.
func (n *Node) Bytes() ([]byte, error) {
	const largest = 512 << 20
	if n.Size() > largest {
		return nil, diag.Errorf("%v has %d MiB, too much to read at once", n, n.Size()>>20).Nextf("name a file inside it")
	}
	r, err := n.Reader()
	if err != nil {
		return nil, err
	}
	return part.Read(r, 0, r.Size(), n.String())
}

// locateError adds the node's path to an error.
func (n *Node) locateError(err error) error {
	if err == nil {
		return nil
	}
	return diag.Place(err, diag.Pos{File: n.String()})
}

// Children lists a container in its own order. Other nodes have none. The caller must not change the slice.
func (n *Node) Children() ([]*Node, error) {
	n.listing.Do(func() {
		children, err := n.readChildren()
		if err != nil {
			n.listing.err = n.locateError(err)
			return
		}
		n.listing.children = n.adopt(children)
	})
	return n.listing.children, n.listing.err
}

func (n *Node) child(name string) (*Node, error) {
	children, err := n.Children()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(children))
	for i, child := range children {
		names[i] = child.Name
		if strings.EqualFold(child.Name, name) {
			return child, nil
		}
	}
	if !n.IsContainer() {
		if _, err := n.Reader(); err != nil {
			return nil, err
		}
		return nil, diag.Errorf("%v is not a folder or an archive, so it has no %s", n, name).Nextf("end the path at %s", n.Name)
	}
	m := diag.Errorf("%v has no %s", n, name).Suggest(name, slices.Values(names))
	if len(m.Steps) == 0 {
		return nil, m.Commandf("list it with `%s`", strings.TrimSpace("romgraft disc ls IMAGE "+n.Path())).Pagef("check the path")
	}
	return nil, m
}

// Walk visits the node and all below it, each before its children. visit returns fs.SkipDir to stay out of a container.
func (n *Node) Walk(visit func(*Node) error) error {
	if err := visit(n); errors.Is(err, fs.SkipDir) {
		return nil
	} else if err != nil {
		return err
	}
	children, err := n.Children()
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := child.Walk(visit); err != nil {
			return err
		}
	}
	return nil
}
