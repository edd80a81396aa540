// Package userfile reads text and JSON as people's editors save them, and knows where in the file each value stands.
package userfile

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// Text decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252. Lines end in \n.
func Text(data []byte) string {
	if utf8.Valid(data) && !bytes.ContainsAny(data[:min(len(data), 3)], "\x00\uFEFF") && !bytes.ContainsRune(data, '\r') {
		return string(data)
	}
	form := unicode.UTF8BOM
	switch wide := len(data) >= 2; {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), wide && data[0] != 0 && data[1] == 0:
		form = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), wide && data[0] == 0 && data[1] != 0:
		form = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		form, data = charmap.Windows1252, bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	text, _ := form.NewDecoder().Bytes(data) // these decoders replace what they cannot read
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

var (
	decimal  = regexp.MustCompile(`^[-+]?\d+(\.\d*)?([eE][-+]?\d+)?$`)
	thousand = regexp.MustCompile(`\.\d{3}$`)
)

// Whole reads a whole number as a spreadsheet may write it: 5, 05, 5.0, 5,00 or 5E+00. It refuses 5,000, which may be a thousand.
func Whole(text string) (int, bool) {
	if n, err := strconv.ParseUint(text, 10, 31); err == nil { // as nearly all are written
		return int(n), true
	}
	text = strings.Replace(strings.TrimSpace(norm.NFKC.String(text)), ",", ".", 1)
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) || thousand.MatchString(text) || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}
