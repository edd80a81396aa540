package patch

import (
	"bytes"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/patch/spec"
)

// lfsPointer starts the few lines that Git LFS leaves in place of a large file.
const lfsPointer = "version https://git-lfs"

// notAPatch returns the error for a file in none of the formats. It names the files that people commonly mistake for one.
func notAPatch(start []byte) error {
	const download = "download the patch itself; on GitHub, that is the Raw button"
	if notation.IsWebPage(start) {
		return diag.Errorf("this is a web page, and not a patch").Nextf(download)
	}
	for _, other := range []struct{ mark, name, step string }{
		{"%XDZ", "a patch of xdelta 1", "apply it with xdelta 1.1"},
		{"%XDELTA", "a patch of xdelta 1", "apply it with xdelta 1.1"},
		{"\xD6\xC3\xC4", "a VCDIFF patch of another dialect than xdelta3's", "apply it with the program that made it"},
		{"IPS32", "an IPS32 patch", "apply it with the program that made it"},
		{"NINJA", "a NINJA (RUP) patch", "apply it with NINJA or Rom Patcher JS"},
		{"APS1", "an APS patch", "apply it with Rom Patcher JS"},
		{"BSDIFF4", "a bsdiff patch", "apply it with bspatch"},
		{"Rar!", "a RAR archive", "unpack it with 7-Zip or unrar"},
		{"\x1F\x8B", "compressed with gzip", "unpack it with 7-Zip or `gzip -dk`"},
		{"\xFD7zXZ", "compressed with xz", "unpack it with 7-Zip or `xz -dk`"},
		{lfsPointer, "a Git LFS pointer to a file", download},
	} {
		if bytes.HasPrefix(start, []byte(other.mark)) {
			return diag.Errorf("this is %s, which romgraft does not read", other.name).Nextf("%s", other.step)
		}
	}
	if len(start) == 0 {
		return diag.Errorf("the patch is an empty file").Nextf("download it again")
	}
	m := diag.Errorf("this is not an %s patch", ApplyNames())
	if spec.IsText(start) {
		line, _, _ := bytes.Cut(bytes.TrimSpace(notation.Text(start)), []byte("\n"))
		return m.Notef("it is a text that starts with %.60q", bytes.TrimSpace(line)).Nextf(download)
	}
	return m.Commandf("check that the image comes before the patch").
		Pagef("check that the game is “Game file”, and the patch is “Patch file”")
}
