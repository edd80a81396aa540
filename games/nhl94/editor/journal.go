package editor

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
)

// journalFormat is the version of the journal. Every earlier one has to stay readable.
const journalFormat = 1

// journal is the user's edits, on disk from the moment that each is made.
//
// What the editor shows is the folder with Edits[:Done] made on it. So undoing is counting down, and a file that another program
// changes takes the unsaved edits on top. To undo beyond a save, the journal keeps the files as they were before it, and the edits are
// made on those instead. That holds only while the folder is as the save left it.
type journal struct {
	Format int    `json:"format"`
	Edits  []Edit `json:"edits"`
	Done   int    `json:"done"`  // the rest has been undone
	Saved  int    `json:"saved"` // how many of the edits the folder's files have
	// Before holds the files that saves have touched, as they were at first. It is null for one that was not there.
	Before teamfile.Texts `json:"before,omitempty"`
	// Expected has the digests of all the folder's files. During a save it has the old and the new one, so that after a power cut
	// the edits are still there, and can be saved again.
	Expected map[string][]string `json:"expected,omitempty"`
}

func digest(data []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(data)) }

func readJournal(path string) (*journal, error) {
	data, err := infile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &journal{Format: journalFormat}, nil
	}
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	return parseJournal(path, data)
}

func parseJournal(path string, data []byte) (*journal, error) {
	var j journal
	err := json.Unmarshal(data, &j)
	if j.Format > journalFormat {
		return nil, diag.Errorf("the unsaved edits in %s were made with a newer romgraft", path).Nextf("save them with that one, or move the file away")
	}
	if err != nil || j.Format < 1 || min(j.Done, j.Saved) < 0 || max(j.Done, j.Saved) > len(j.Edits) {
		return nil, diag.Errorf("the list of unsaved edits in %s is damaged", path).Nextf("move that file away; what you have saved is not in it")
	}
	return &j, nil
}

func (j *journal) write(ctx context.Context, path string) error {
	data, _ := json.Marshal(j) // It has only text and numbers.
	if err := outfile.Folder(filepath.Dir(path)); err != nil {
		return err
	}
	return outfile.NewSet().Save(context.WithoutCancel(ctx), outfile.Kind{Judge: outfile.Always(outfile.Replace), UserData: true}, path, data)
}

// expect notes what the folder holds, and what is about to be written to it.
func (j *journal) expect(disk teamfile.Contents, coming teamfile.Texts) {
	j.Expected = map[string][]string{}
	for name, content := range disk {
		j.Expected[name] = []string{digest(content.Data)}
	}
	for name, text := range coming {
		j.Expected[name] = []string{digest(disk[name].Data), digest(text)}
	}
}

// fits says whether the folder is as the last save left it.
func (j *journal) fits(disk teamfile.Contents) bool {
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(disk)), maps.Keys(j.Expected)) {
		if !slices.Contains(j.Expected[name], digest(disk[name].Data)) {
			return false
		}
	}
	return true
}

// forgetSaved drops the edits that the files have, which can then no longer be undone.
func (j *journal) forgetSaved() {
	if j.Done < j.Saved {
		j.Edits, j.Done = j.Edits[:j.Saved], j.Saved
	}
	*j = journal{Format: journalFormat, Edits: j.Edits[j.Saved:], Done: j.Done - j.Saved}
}

// start returns the files on which the edits are made.
func (j *journal) start(disk teamfile.Contents) teamfile.Contents { return overlaid(disk, j.Before) }

// overlaid returns a folder with some files replaced, or removed where their text is nil.
func overlaid(disk teamfile.Contents, texts teamfile.Texts) teamfile.Contents {
	contents := maps.Clone(disk)
	for name, text := range texts {
		contents[name] = teamfile.Content{Data: text}
		if text == nil {
			delete(contents, name)
		}
	}
	return contents
}
