package volume

import (
	"math"
	"path"
	"regexp"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/container/sector"
)

// missing stands for an entry or a sector that was not found.
const missing = -1

// nowhere is the first sector of an empty file, and of a folder that holds no bytes.
const nowhere = math.MaxInt64

// tree is a file system, with the indexes that look-ups need.
type tree struct {
	sector.FileSystem
	kind        string
	children    map[int][]int
	byName      map[key][]int
	firstSector []int64     // for each entry that was read: its own or, for a folder, the lowest of the files below it
	twins       map[int]int // from the entries of the primary tree to those of this one
}

// key is a name in upper case, within a folder.
type key struct {
	folder int
	name   string
}

func newTree(files sector.FileSystem, kind string) *tree {
	entries := files.Entries()
	t := &tree{files, kind, map[int][]int{}, map[key][]int{}, make([]int64, len(entries)), map[int]int{0: 0}}
	for i, entry := range entries {
		t.firstSector[i] = nowhere
		if len(entry.Spans) > 0 {
			t.firstSector[i] = entry.Spans[0].Start
		}
		if i > 0 {
			t.children[entry.Parent] = append(t.children[entry.Parent], i)
			t.index(i)
		}
	}
	for i := len(entries) - 1; i > 0; i-- {
		t.firstSector[entries[i].Parent] = min(t.firstSector[entries[i].Parent], t.firstSector[i])
	}
	return t
}

func (t *tree) index(i int) {
	entry := t.Entries()[i]
	k := key{entry.Parent, strings.ToUpper(entry.Name)}
	t.byName[k] = append(t.byName[k], i)
}

// child returns the entry of a folder that has a name, or missing.
func (t *tree) child(folder int, name string) (int, error) {
	switch found := t.byName[key{folder, strings.ToUpper(name)}]; len(found) {
	case 0:
		return missing, nil
	case 1:
		return found[0], nil
	}
	return missing, diag.Errorf("a folder has several files named %s, so romgraft cannot resize one of them", name).Nextf("keep its size")
}

// twin returns this tree's entry for an entry of the primary tree, or missing if this tree leaves it out.
//
// The names alone do not tell, because ISO 9660 may have LONGNAME.TXT where the others have longname-2.txt.
// So the same first sector counts for most, and the name decides between empty files and between files that share their bytes.
func (t *tree) twin(primary *tree, entry int) int {
	if known, ok := t.twins[entry]; ok {
		return known
	}
	want, best, bestScore := primary.Entries()[entry], missing, 0
	for _, i := range t.children[t.twin(primary, want.Parent)] {
		candidate, score := t.Entries()[i], 0
		sameStart := t.firstSector[i] == primary.firstSector[entry]
		if sameStart && t.firstSector[i] != nowhere {
			score += 4
		}
		if strings.EqualFold(candidate.Name, want.Name) {
			score += 2
		} else if sameStart && abbreviates(want.Name, candidate.Name) {
			score++
		}
		if score > bestScore && candidate.Folder == want.Folder {
			best, bestScore = i, score
		}
	}
	t.twins[entry] = best
	return best
}

var notInShortNames = regexp.MustCompile(`[^A-Z0-9]`)

// abbreviates reports whether a name could be the form that ISO 9660 gives to a longer one.
func abbreviates(short, long string) bool {
	split := func(name string) (stem, extension string) {
		name = strings.ToUpper(name)
		extension = path.Ext(name)
		return notInShortNames.ReplaceAllString(strings.TrimSuffix(name, extension), "_"), notInShortNames.ReplaceAllString(extension, "_")
	}
	shortStem, shortExtension := split(short)
	longStem, longExtension := split(long)
	return strings.HasPrefix(longStem, shortStem) && strings.HasPrefix(longExtension, shortExtension)
}

// validName matches the names that ISO 9660 allows, and the hyphen, which discs use all the same. maxName limits their length.
var validName = regexp.MustCompile(`^[A-Z0-9_-]+(\.[A-Z0-9_-]+)?$`)

const maxName = 30

// add creates a file, and any of its folders that are missing, in all the file systems. New names are in upper case.
func (r *rewriter) add(p *placement) error {
	const maxDepth = 8 // with the root
	if len(p.Path) > maxDepth {
		return diag.Errorf("%s lies more than %d folders deep, which ISO 9660 does not allow", strings.Join(p.Path, "/"), maxDepth-1).Nextf("choose a shorter path")
	}
	p.entry = 0
	for depth, name := range p.Path {
		isFolder := depth < len(p.Path)-1
		child, err := r.primary.child(p.entry, name)
		if err != nil {
			return err
		}
		if child == missing {
			child, err = r.addEntry(p.entry, strings.ToUpper(name), isFolder)
		} else if !isFolder || !r.primary.Entries()[child].Folder {
			err = diag.Errorf("%s is added twice, or as both a file and a folder", strings.Join(p.Path[:depth+1], "/")).Nextf("choose another name")
		}
		if err != nil {
			return err
		}
		p.entry = child
	}
	return nil
}

func (r *rewriter) addEntry(folder int, name string, isFolder bool) (int, error) {
	if !validName.MatchString(name) || len(name) > maxName {
		return missing, diag.Errorf("%q cannot be the name of a file or a folder on a disc", name).
			Nextf("use at most %d letters, digits, hyphens and underscores, with at most one dot among them", maxName)
	}
	entry := r.primary.Add(folder, name, isFolder)
	r.primary.index(entry)
	for _, other := range r.others {
		other.twins[entry] = missing
		parent := other.twin(r.primary, folder)
		if parent == missing {
			continue // A folder that a file system hides stays hidden there, with all that it holds.
		}
		if len(other.byName[key{parent, name}]) > 0 {
			return missing, diag.Errorf("the disc's %s file system already has %s, which has another name in ISO 9660", other.kind, name).
				Commandf("use the name that `romgraft disc ls` shows").Pagef("use the name that the disc has for it")
		}
		other.twins[entry] = other.Add(parent, name, isFolder)
	}
	return entry, nil
}
