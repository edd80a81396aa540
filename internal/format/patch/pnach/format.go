package pnach

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/spec"
	"romgraft/internal/format/patch/stream"
)

// maxSize is the largest file that is read.
const maxSize = 64 << 20

// Format describes pnach for the list in package patch.
func Format() *spec.Format {
	return &spec.Format{
		Name:            "pnach",
		Extensions:      []string{".pnach"},
		Match:           func(start []byte) bool { return Is(start) && !notation.IsWebPage(start) },
		Parse:           open,
		CreateForMemory: create,
		Text: &spec.TextFormat{
			Plausible:  func(start []byte) bool { return spec.IsText(start) || bytes.Contains(start, []byte("patch=")) },
			IsUnedited: isUnedited,
		},
	}
}

func open(_ context.Context, path string, file *io.SectionReader) (*spec.Patch, error) {
	if file.Size() > maxSize {
		return nil, diag.Errorf("a pnach of %d bytes is too large; the limit is %d MiB", file.Size(), maxSize>>20).Nextf("check that this is the right file")
	}
	text, err := part.Read(file, 0, file.Size(), "the patch")
	if err != nil {
		return nil, err
	}
	info, problems := Read(path, text)
	parsed := &spec.Patch{Info: spec.Info{Details: info}, Apply: refuseToApply, Warnings: problems}
	if info.CRC == "" {
		parsed.Advice = diag.Noticef("PCSX2 will not find the file under this name").
			Commandf("name it SERIAL_CRC.pnach, such as SLES-54151_3CB245D5.pnach; `romgraft info` gives both for a disc").
			Pagef("name it SERIAL_CRC.pnach, such as SLES-54151_3CB245D5.pnach; “Game” shows both for a disc")
	}
	return parsed, problems.Err()
}

func refuseToApply(context.Context, stream.File, *io.SectionReader) (*diag.Message, error) {
	return nil, diag.Errorf("a pnach changes a running game's memory, and not a file").Nextf("put it in PCSX2's cheats or patches folder")
}

func create(w io.Writer, path string, changes spec.MemoryChanges) (*diag.Message, error) {
	file := File{Title: changes.Title, Group: changes.Label, Description: "Built by romgraft for the unmodded disc. It takes effect when the game starts."}
	for _, write := range changes.Writes {
		file.Patches = append(file.Patches, Patch{Comment: write.Comment, Address: write.Address, Bytes: write.Bytes})
	}
	notice := diag.Noticef("PCSX2 applies %s to the unmodded disc, once its group is ticked", path)
	name := Name(changes.Serial, changes.CRC)
	if Finds(name, filepath.Base(path)) {
		notice.Nextf("put it in PCSX2's patches folder")
	} else {
		notice.Nextf("put it in PCSX2's patches folder; PCSX2 finds it only under the name %s", name)
	}
	notice.Nextf("tick %q on the Patches page of the game's properties, and start the game afresh", file.Label())
	_, err := w.Write(Seal(file.Bytes()))
	return notice, err
}

// Rows implements spec.Details.
func (i Info) Rows() []spec.Row {
	ungrouped := ""
	if i.Ungrouped > 0 {
		ungrouped = fmt.Sprintf("%d: always on; in the patches folder, they make PCSX2 leave out its own patches for the game", i.Ungrouped)
	}
	return []spec.Row{
		{Name: "title", Value: i.Title},
		{Name: "serial", Value: i.Serial},
		{Name: "PCSX2 CRC", Value: i.CRC},
		{Name: "groups", Value: strings.Join(i.Groups, ", ")},
		{Name: "patch lines", Value: strconv.Itoa(i.Lines)},
		{Name: "in no group", Value: ungrouped},
	}
}
