package filekind

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/compressed"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/srm"
)

// Extensions by which people and other programs tell what a file holds.
const (
	archiveExtensions = ".zip .7z .gz .tgz .xz .bz2 .zst .rar .tar .lz4 .lzma .ecm"
	pictureExtensions = ".jpg .jpeg .gif .bmp .webp .tif .tiff .svg .pdf"
	soundExtensions   = ".mp3 .ogg .oga .opus .flac .aac .m4a .wma .aif .aiff .au .mid .vgm .vgz .gym .mp4 .avi"
	textExtensions    = ".txt .json .toml .lua .s .asm .inc .csv .html .cue .sym .lst"
	// discFormExtensions are those of disc images in forms that romgraft does not read.
	discFormExtensions = ".dax .jso .isz .nrg .mds .ccd .pbp .rvz"
)

// CheckImageName refuses to write an image, or other plain bytes, under a name that promises something else.
// patchStep is the terminal's next step for a name that belongs to a patch.
func CheckImageName(path string, own Content, patchStep string) error {
	wrong := archiveExtensions + " " + strings.Join(slices.Concat(patch.Extensions(), compressed.Extensions()), " ") + " " + pictureExtensions + " " + discFormExtensions + " " + SaveExtensions + " .png .state .smd .cue"
	suits := ".bin"
	switch own {
	case ROMContent:
		wrong += " .iso .elf " + textExtensions
	case DiscContent:
		wrong, suits = wrong+" .md .gen .elf "+textExtensions, ".iso"
	case ProgramContent:
		wrong, suits = wrong+" .md .gen .iso "+textExtensions, ".elf"
	}
	if !HasExtension(path, wrong) {
		return nil
	}
	extension := strings.ToLower(filepath.Ext(path))
	m := diag.Errorf("cannot write %s as a %s file", own, extension).At(diag.Pos{File: path})
	if patch.FormatByExtension(path) != nil {
		m.Commandf("%s", patchStep).Pagef("a patch is written by “Build”, as “And a patch to share”")
		return m.Nextf("or name the output %s", WithExtension(path, suits))
	}
	return m.Nextf("name the output %s", WithExtension(path, suits))
}

// CheckResultName is like CheckImageName, but looks at the finished result. That may really be what its name says: a patch can
// apply to a zip or an SMD file, and a source file can assemble to a patch.
func CheckResultName(path string, result *io.SectionReader, saves srm.GameSaves) error {
	own := ContentOf(result, saves)
	form, _ := mdrom.FormOf(headOf(result))
	compression := compressed.FormatOf(result)
	patchFormat := patch.FormatByExtension(path)
	switch {
	case own == ArchiveContent && HasExtension(path, archiveExtensions),
		own == PatchContent && patchFormat != nil,
		own == TextContent && patchFormat != nil && patchFormat.Text != nil,
		own == PictureContent && HasExtension(path, ".png"),
		own.IsSaveOf(saves) && HasExtension(path, SaveExtensions),
		own == TextContent && HasExtension(path, ".cue .svg"),
		compression != nil && HasExtension(path, compression.Extension),
		own == ROMContent && form.Order == mdrom.SMD && HasExtension(path, ".smd"):
		return nil
	}
	return CheckImageName(path, own, "make a patch from the result with `romgraft patch create`")
}

// CheckPictureName refuses a name for a screenshot that promises another format.
func CheckPictureName(path string) error {
	if HasExtension(path, pictureExtensions) {
		return diag.Errorf("a screenshot is a PNG file").At(diag.Pos{File: path}).Nextf("name it %s", WithExtension(path, ".png"))
	}
	return nil
}

// CheckRecordingName refuses a name for a recording that promises another format.
func CheckRecordingName(path string) error {
	if HasExtension(path, strings.Join([]string{soundExtensions, pictureExtensions, archiveExtensions, SaveExtensions, ".png .state"}, " ")) {
		return diag.Errorf("a recording is a WAV file").At(diag.Pos{File: path}).Nextf("name it %s", WithExtension(path, ".wav"))
	}
	return nil
}

// WithExtension returns a path with its extension replaced.
func WithExtension(path, extension string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}
