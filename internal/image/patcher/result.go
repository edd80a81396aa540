package patcher

import "slices"

// Result says what Apply did.
type Result struct {
	// Form says what was patched, if that is not the image's own bytes.
	Form     string         `json:"form,omitempty"`
	Patches  []AppliedPatch `json:"patches"`
	Overlaps []Overlap      `json:"overlaps,omitempty"`
	Checksum *FixedChecksum `json:"fixed_checksum,omitempty"`
	// PCSX2 is the CRC of the executable, if it has changed.
	PCSX2 string `json:"pcsx2_crc,omitempty"`
}

// AppliedPatch is one patch that was applied.
type AppliedPatch struct {
	Path    string `json:"path"`
	Format  string `json:"format"`
	Checked bool   `json:"checks_source"`
	Fit     Fit    `json:"fit"`
}

// Fit is what is known of whether a patch was made for the file that it was applied to.
type Fit string

// The fits.
const (
	Verified  Fit = "verified"  // the patch has checked the file or the result
	Confirmed Fit = "confirmed" // the patch cannot check, but it writes a new checksum, and that is right
	Unknown   Fit = "unknown"   // nothing speaks for it or against it
	Doubtful  Fit = "doubtful"  // there is a sign that it is for another game
	Unchanged Fit = "unchanged" // the file already held what the patch writes
)

// IsInDoubt reports whether any of the patches seems to be for another game.
func (r Result) IsInDoubt() bool {
	return slices.ContainsFunc(r.Patches, func(p AppliedPatch) bool { return p.Fit == Doubtful })
}

// Overlap counts the bytes that two patches both change.
type Overlap struct {
	Earlier string `json:"earlier"`
	Later   string `json:"later"`
	Bytes   int64  `json:"bytes"`
	First   int64  `json:"first_offset"`
}

// FixedChecksum is the checksum in a ROM's header, as the patches left it and as corrected.
type FixedChecksum struct {
	Old uint16 `json:"old"`
	New uint16 `json:"new"`
}
