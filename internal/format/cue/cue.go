// Package cue reads the cue sheet of a CD image, as far as it takes to find the data track and to rename files.
package cue

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"romgraft/internal/diag"
)

// MaxSize is more than the sheet of 99 tracks takes.
const MaxSize = 64 << 10

var (
	fileLine  = regexp.MustCompile(`(?im)^([ \t]*FILE[ \t]+)(?:"([^"\r\n]+)"|([^"\r\n]+?))([ \t]+\w+[ \t]*\r?)$`)
	trackLine = regexp.MustCompile(`(?im)^[ \t]*TRACK[ \t]+\d+[ \t]+(AUDIO|CDG|MODE[12]/\d+|CDI/\d+)`)
)

// Sheet is a cue sheet.
type Sheet struct {
	// Data is the name of the file that holds the first data track, as the sheet has it.
	Data string
	// Others are the files of the other tracks.
	Others []string
	text   string
}

// Is reports whether data is a cue sheet.
func Is(data []byte) bool {
	text := decode(data)
	return len(data) <= MaxSize && !strings.Contains(strings.TrimRight(text, "\x00"), "\x00") && fileLine.MatchString(text) && trackLine.MatchString(text)
}

// decode takes what is not UTF-8 for the code page that Windows tools write in the West.
func decode(data []byte) string {
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte has a meaning
	}
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// Parse reads a sheet.
func Parse(data []byte) (*Sheet, error) {
	s := &Sheet{text: decode(data)}
	tracks := fileLine.Split(s.text, -1) // what follows each FILE line
	for i, line := range fileLine.FindAllStringSubmatch(s.text, -1) {
		track := trackLine.FindStringSubmatch(tracks[i+1])
		if name := line[2] + line[3]; s.Data == "" && track != nil && strings.HasPrefix(strings.ToUpper(track[1]), "MODE") {
			s.Data = name
		} else {
			s.Others = append(s.Others, name)
		}
	}
	if s.Data == "" {
		return nil, diag.Errorf("no file of the cue sheet starts with a data track").Nextf("give the image of a game disc")
	}
	return s, nil
}

// Renamed returns the sheet with the name of each file changed.
func (s *Sheet) Renamed(rename func(string) string) []byte {
	return []byte(fileLine.ReplaceAllStringFunc(s.text, func(text string) string {
		line := fileLine.FindStringSubmatch(text)
		return line[1] + `"` + rename(line[2]+line[3]) + `"` + line[4]
	}))
}

// Base returns a file's name without the folders, which are those of the computer that made the sheet.
func Base(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }
