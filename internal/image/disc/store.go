package disc

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/container/binpac"
	"romgraft/internal/format/container/iso9660"
	"romgraft/internal/format/container/prs"
	"romgraft/internal/format/container/rofs"
	"romgraft/internal/format/container/volume"
	"romgraft/internal/format/part"
)

// member is a changed or added file of a container.
type member struct {
	volume.File       // its path within the container, and its bytes as they are to be stored
	node        *Node // nil if it is added
	secondLayer bool  // the path counts from the root of a disc's second volume
}

// store returns a container with its pending changes.
func (r *rewriter) store(container *Node, old *part.Draft, p *pending) (*part.Draft, error) {
	store := container.format().store
	if store == nil {
		return nil, diag.Errorf("romgraft cannot resize, replace or add a file in this kind of archive").Nextf("replace the whole archive")
	}
	var members []member
	for _, n := range p.inner {
		content, err := r.content(n)
		if err == nil && n.Compressed() {
			content, err = compress(n, content)
		}
		if err != nil {
			return nil, err
		}
		m := newMember(container, n, nil, content)
		m.node = n
		members = append(members, m)
	}
	for _, l := range p.added {
		members = append(members, newMember(container, l.node, l.added, part.Streamed(l.Content)))
	}
	// The order makes the result independent of that of the edits.
	slices.SortFunc(members, func(a, b member) int { return slices.Compare(a.Path, b.Path) })
	return store(old, members)
}

// newMember returns the member at a node of a container, or at some further names below that node.
func newMember(container, n *Node, below []string, content *part.Draft) member {
	m := member{File: volume.File{Path: below, Content: content}}
	for ; n != container; n = n.parent {
		if n.secondLayer {
			m.secondLayer = true
		} else {
			m.Path = append([]string{n.storedName}, m.Path...)
		}
	}
	return m
}

// compress returns the bytes to store for an entry that is compressed. New contents that already are, stay as they are.
func compress(n *Node, content *part.Draft) (*part.Draft, error) {
	const largest = 32 << 20 // all the memory of the console that has to unpack it
	if _, isPacked := prs.Size(head(content)); isPacked {
		return content, nil
	}
	if content.Size() > largest {
		return nil, diag.Errorf("%v is compressed, and %d bytes are more than the console can unpack", n, content.Size()).Nextf("make it smaller than %d MiB", largest>>20)
	}
	data, err := part.Read(content, 0, content.Size(), n.String())
	if err != nil {
		return nil, err
	}
	if old, err := n.Bytes(); err == nil && bytes.Equal(old, data) {
		return part.Streamed(n.stored), nil
	}
	return part.Bytes(prs.Pack(data)), nil
}

func storeArchive(archive *part.Draft, members []member) (*part.Draft, error) {
	var changes []binpac.Change
	for _, m := range members {
		change := binpac.Change{Index: binpac.Added, Name: m.Path[0], Content: m.Content}
		if len(m.Path) > 1 {
			return nil, diag.Errorf("an archive has no folders, so it cannot hold %s", strings.Join(m.Path, "/")).Commandf("check the path with `romgraft disc ls`").
				Pagef("check the path")
		}
		if m.node != nil {
			entries, _ := m.node.parent.Children() // The node is one of them.
			change.Index = slices.Index(entries, m.node)
		}
		changes = append(changes, change)
	}
	return binpac.Rewrite(archive, changes)
}

// filesOf returns the members on one layer. The largest comes last, because the file at the end of a volume can later grow in place.
func filesOf(members []member, secondLayer bool) (files []volume.File) {
	for _, m := range members {
		if m.secondLayer == secondLayer {
			files = append(files, m.File)
		}
	}
	slices.SortStableFunc(files, func(a, b volume.File) int { return cmp.Compare(a.Content.Size(), b.Content.Size()) })
	return files
}

func storeROFS(container *part.Draft, members []member) (*part.Draft, error) {
	return rofs.Rewrite(container, filesOf(members, false))
}

// storeISO rewrites each layer of a disc as a volume of its own. The console takes the start of the second from the size of the
// first, and counts its sectors from there. So if the first grows, the second follows it unchanged.
func storeISO(image *part.Draft, members []member) (*part.Draft, error) {
	const systemArea = 16 * iso9660.SectorSize // of the second volume, which is also the end of the first
	options := volume.Options{Block: volume.ECCBlock}
	layerBreak, err := findLayerBreak(image)
	if err != nil {
		return nil, err
	}
	if layerBreak == 0 {
		return volume.Rewrite(image, filesOf(members, false), options)
	}
	first, err := volume.Rewrite(image.Slice(0, layerBreak), filesOf(members, false), options)
	if err != nil {
		return nil, err
	}
	second, err := volume.Rewrite(image.Slice(layerBreak-systemArea, image.Size()), filesOf(members, true), options)
	if err != nil {
		return nil, err
	}
	first.Append(second.Slice(systemArea, second.Size()))
	return first, nil
}
