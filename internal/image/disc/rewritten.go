package disc

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"romgraft/internal/format/part"
)

// Rewritten is a tree as some edits leave it. Its files can be found and read like those of any other.
type Rewritten struct {
	*Tree
	// Image is the new image, or nil if the tree is a folder.
	Image *part.Draft
	// InPlace is set if the edits only overwrite bytes where they lie.
	InPlace bool

	clean   *Tree
	edited  map[*Node]bool    // the files of the clean tree that edits name
	around  map[*Node]bool    // those, and all that holds them or gains a file
	resizes map[string][]Edit // by file
	starts  sync.Map          // the offset of each file that has been asked for, by path
}

func newRewritten(clean *Tree, image *part.Draft, edits []located, inPlace bool) (*Rewritten, error) {
	tree := *clean
	tree.Root = &Node{Name: clean.Root.Name, stored: image.Reader(), formats: clean.Root.formats}
	r := &Rewritten{Tree: &tree, Image: image, InPlace: inPlace, clean: clean, edited: map[*Node]bool{}, around: map[*Node]bool{}, resizes: map[string][]Edit{}}
	for _, l := range edits {
		if len(l.added) == 0 {
			r.edited[l.node] = true
		}
		for n := l.node; n != nil; n = n.parent {
			r.around[n] = true
		}
		if l.resizes() {
			r.resizes[l.File] = append(r.resizes[l.File], l.Edit)
		}
		if inPlace {
			r.starts.Store(l.File, l.start-l.Offset)
		} else if _, err := r.start(l.File); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Changes reports whether the edits may have changed a file of the clean tree: directly, in a file inside it, or in a container around it.
func (r *Rewritten) Changes(file string) bool {
	if len(r.around) == 0 {
		return false
	}
	node, err := r.clean.Find(file)
	return err == nil && r.Touches(node)
}

// Touches is Changes for a node of the clean tree.
func (r *Rewritten) Touches(node *Node) bool {
	for n := node; n != nil; n = n.parent {
		if r.edited[n] {
			return true
		}
	}
	return r.around[node]
}

// Repacked is a compressed file that has been compressed again, with its offsets in the clean image and in the new one.
type Repacked struct{ Old, New, Size int64 }

// Repacked returns the compressed files that the edits touch, in order.
func (r *Rewritten) Repacked() (files []Repacked, err error) {
	for old := range r.around {
		if old.IsFolder() || old.offset == noOffset || !old.Compressed() {
			continue
		}
		node, err := r.Successor(old)
		if err != nil {
			return nil, err
		}
		if node != nil && !node.IsFolder() && node.offset != noOffset {
			files = append(files, Repacked{old.offset, node.offset, node.stored.Size()})
		}
	}
	slices.SortFunc(files, func(a, b Repacked) int { return cmp.Compare(a.New, b.New) })
	return files, nil
}

// Successor returns the node that has the path of one of the clean tree. That is nil if a container has been replaced by something without it.
func (r *Rewritten) Successor(node *Node) (*Node, error) {
	if node.parent == nil {
		return r.Root, nil
	}
	parent, err := r.Successor(node.parent)
	if parent == nil {
		return nil, err
	}
	children, err := parent.Children()
	if i := slices.IndexFunc(children, func(child *Node) bool { return strings.EqualFold(child.Name, node.Name) }); i >= 0 {
		return children[i], nil
	}
	return nil, err
}

// start returns where a file lies in the new image. One that is not stored there as it is takes the place of what holds it.
func (r *Rewritten) start(file string) (int64, error) {
	if known, ok := r.starts.Load(file); ok {
		return known.(int64), nil
	}
	node, err := r.Find(file)
	if err != nil {
		return 0, err
	}
	for node.IsFolder() || node.offset == noOffset {
		node = node.parent
	}
	r.starts.Store(file, node.offset)
	return node.offset, nil
}

// Offset returns where a byte of an edited file lies in the new image, given its offset in the clean file.
func (r *Rewritten) Offset(file string, offset int64) int64 {
	start, _ := r.start(file) // Rewrite has found every file that is edited.
	for _, edit := range r.resizes[file] {
		if edit.Offset < offset {
			start += int64(len(edit.New) - len(edit.Old))
		}
	}
	return start + offset
}
