// Package userfile reads text and JSON as people's editors save them, and knows where in the file each value stands.
package userfile

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Text decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252. Lines end in \n.
func Text(data []byte) string {
	var form encoding.Encoding = unicode.UTF8BOM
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

// Whole reads a whole number, which a spreadsheet may have given a fraction of 0: 5, 05, 5.0 or 5,00.
func Whole(text string) (int, bool) {
	whole, fraction, _ := strings.Cut(strings.Replace(strings.TrimSpace(text), ",", ".", 1), ".")
	n, err := strconv.Atoi(whole)
	// Three zeros could as well be a thousand.
	return n, err == nil && n >= math.MinInt32 && n <= math.MaxInt32 && strings.Trim(fraction, "0") == "" && len(fraction) != 3
}
