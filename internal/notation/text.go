package notation

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// Text returns a text file without its byte order mark. If the mark says UTF-16, as Notepad
// and PowerShell may write, the text is turned into UTF-8. Other bytes stay as they are.
func Text(file []byte) []byte {
	if bytes.HasPrefix(file, []byte("\xFF\xFE")) || bytes.HasPrefix(file, []byte("\xFE\xFF")) {
		file, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(file) // what is not valid is replaced
	}
	return bytes.TrimPrefix(file, []byte("\uFEFF"))
}
