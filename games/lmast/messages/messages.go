// Package messages finds the game's message files on a disc, compares them, and lets the scripts of mods change them.
package messages

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"romgraft/games/lmast/mbb"
	"romgraft/internal/base/diag"
	"romgraft/internal/image/disc"
)

// Kind is what `disc ls` calls a message file.
const Kind disc.Kind = "messages"

// Format tells the engine how to recognise and compare message files.
func Format() disc.FileFormat {
	return disc.FileFormat{Kind: Kind, Match: disc.Magic(mbb.Magic), Compare: compare}
}

// messageFolder holds the original message files.
const messageFolder = "MESSAGE"

// File is the original message file of one category in one language.
type File struct {
	Category int
	Language mbb.Language
	Node     *disc.Node
}

// Files lists the original message files by category, and then by language. They are those in the MESSAGE
// folder. If a tree has no such folder, as with a lone archive, they are all that it holds.
func Files(t *disc.Tree) ([]File, error) {
	folder, err := findFolder(t.Root, messageFolder)
	if err != nil {
		return nil, err
	}
	var files []File
	err = cmp.Or(folder, t.Root).Walk(func(n *disc.Node) error {
		// Going by the name saves a read for each of thousands of files.
		if file, ok := fileByName(n); ok {
			files = append(files, file)
			return fs.SkipDir
		}
		if n.Kind() != Kind {
			return nil
		}
		parsed, err := Read(n)
		if err == nil {
			files = append(files, File{parsed.Category, parsed.Language, n})
		}
		return err
	})
	slices.SortStableFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Language, b.Language))
	})
	return files, err
}

// fileByName reads the category and the language from a name such as 200_2.mbb.
func fileByName(n *disc.Node) (File, bool) {
	stem, isMBB := strings.CutSuffix(strings.ToLower(n.Name), ".mbb")
	first, second, _ := strings.Cut(stem, "_")
	category, categoryErr := strconv.Atoi(first)
	language, languageErr := strconv.Atoi(second)
	return File{category, mbb.Language(language), n}, isMBB && categoryErr == nil && languageErr == nil && !n.IsFolder()
}

// findFolder returns the first folder of a name, or nil. It looks inside file systems, but not archives.
func findFolder(n *disc.Node, name string) (found *disc.Node, err error) {
	var search func(n *disc.Node, nested bool)
	search = func(n *disc.Node, nested bool) {
		var children []*disc.Node
		children, err = n.Children()
		if i := slices.IndexFunc(children, func(c *disc.Node) bool { return c.IsFolder() && strings.EqualFold(c.Name, name) }); i >= 0 {
			found = children[i]
		}
		for _, child := range children {
			switch {
			case found != nil || err != nil:
				return
			case child.IsFolder():
				search(child, nested)
			case !nested && (child.Kind() == disc.ROFS || child.Kind() == disc.Volume):
				search(child, true)
			}
		}
	}
	search(n, n.Kind() == disc.ROFS)
	return found, err
}

// Read parses a message file.
func Read(n *disc.Node) (*mbb.File, error) {
	data, err := n.Bytes()
	if err != nil {
		return nil, err
	}
	file, err := mbb.Parse(data)
	return file, diag.Place(err, diag.Pos{File: n.String()}).Err()
}

// Find returns the original message file of a category in a language.
func Find(t *disc.Tree, category int, language mbb.Language) (*disc.Node, error) {
	files, err := Files(t)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(files, func(f File) bool { return f.Category == category && f.Language == language })
	if i < 0 {
		return nil, diag.Errorf("%v has no messages of category %d in %v", t.Root, category, language).Commandf("list them with `romgraft text IMAGE`").
			Pagef("check the category and the language")
	}
	return files[i].Node, nil
}

// compare describes each text that differs between two versions of a message file.
func compare(before, after *disc.Node) (changes []string, err error) {
	oldFile, oldErr := Read(before)
	newFile, newErr := Read(after)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	var ids []uint16
	for _, record := range slices.Concat(oldFile.Records, newFile.Records) {
		ids = append(ids, record.ID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		oldText, _ := oldFile.Text(id)
		newText, _ := newFile.Text(id)
		if oldText != newText {
			changes = append(changes, fmt.Sprintf("message %d goes from %q to %q", id, oldText, newText))
		}
	}
	if changes == nil {
		changes = []string{"differs, but not in its texts"}
	}
	return changes, nil
}
