package pnach

import (
	"encoding/hex"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"romgraft/internal/diag"
)

// Info is what a patch file holds.
type Info struct {
	Title  string   `json:"title,omitempty"`
	Groups []string `json:"groups,omitempty"`
	Lines  int      `json:"patch_lines"`
	// Serial and CRC are from the file's name, by which PCSX2 finds it.
	Serial string `json:"serial,omitempty"`
	CRC    string `json:"pcsx2_crc,omitempty"`
}

var (
	keyLine  = regexp.MustCompile(`(?im)^\x{FEFF}?[ \t]*(patch|gametitle)[ \t]*=`)
	fileName = regexp.MustCompile(`^(?:([A-Z]{4}-\d{5})_)?([0-9A-Fa-f]{8})`)
)

// Is reports whether the start of a file looks like a pnach.
func Is(start []byte) bool { return keyLine.Match(start) && !slices.Contains(start, 0) }

// Read checks the text of a file. Each bad line gets a message.
func Read(path, text string) (info Info, problems diag.List) {
	const most = 100
	if parts := fileName.FindStringSubmatch(filepath.Base(path)); parts != nil {
		info.Serial, info.CRC = parts[1], strings.ToUpper(parts[2])
	}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		code, _, _ := strings.Cut(line, "//")
		key, value, _ := strings.Cut(code, "=")
		switch name := strings.TrimSpace(key); {
		case strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]"):
			info.Groups = append(info.Groups, name[1:len(name)-1])
		case name == "gametitle":
			info.Title = strings.TrimSpace(value)
		case name == "patch":
			info.Lines++
			if m, column := checkPatch(value); m != nil && len(problems) < most {
				m.Source = strings.TrimRight(strings.Map(printable, line), " ")
				problems.Add(m.At(diag.Pos{File: path, Line: number, Col: len(key) + 2 + column}))
			}
		}
	}
	return info, problems
}

// checkPatch checks "when,cpu,address,type,value". It returns the first fault, and how far into the text it lies.
func checkPatch(text string) (*diag.Message, int) {
	fields := strings.Split(text, ",")
	if len(fields) != 5 {
		return diag.Errorf("a patch line has 5 fields, and this has %d", len(fields)).Nextf("write it as patch=1,EE,00AACC80,word,00003E81"), 0
	}
	unit := strings.TrimSpace(fields[3])
	column := 0
	for i, raw := range fields {
		var m *diag.Message
		switch field := strings.TrimSpace(raw); i {
		case 0:
			m = oneOf("time", field, []string{"0", "1", "2", "3"})
		case 1:
			m = oneOf("processor", field, []string{"EE", "IOP"})
		case 2:
			m = bareHex("address", field, 32)
		case 3:
			m = oneOf("type", field, []string{"byte", "short", "word", "double", "extended", "beshort", "beword", "bedouble", "bytes"})
		case 4:
			if m = bareHex("value", field, 64); unit == "bytes" {
				m = wholeBytes(field)
			}
		}
		if m != nil {
			return m, column + len(raw) - len(strings.TrimLeft(raw, " \t"))
		}
		column += len(raw) + 1
	}
	return nil, 0
}

func oneOf(what, field string, allowed []string) *diag.Message {
	if slices.Contains(allowed, field) {
		return nil
	}
	return diag.Errorf("%q is not a %s that PCSX2 knows", field, what).Nextf("write one of %s", strings.Join(allowed, ", "))
}

func bareHex(what, field string, bits int) *diag.Message {
	if _, err := strconv.ParseUint(field, 16, bits); err == nil {
		return nil
	}
	m := diag.Errorf("the %s %q is not bare hex of at most %d digits", what, field, bits/4)
	bare := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(field), "0X"), "$")
	if n, err := strconv.ParseUint(bare, 16, bits); err == nil {
		return m.Nextf("write %08X", n)
	}
	return m.Nextf("write only the digits 0-9 and A-F; a comment starts with //")
}

func wholeBytes(field string) *diag.Message {
	if data, err := hex.DecodeString(field); err == nil && len(data) > 0 {
		return nil
	}
	return diag.Errorf("the value %q is not bytes in bare hex", field).Nextf("write two digits for each byte")
}

func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return ' '
	}
	return r
}
