package megadrive

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strings"
)

// Build identifies a ROM that has been played. Its JSON names are part of the state file.
// The zero Build stands for whatever was played up to a state that has no history, such as one of the first release.
type Build struct {
	SHA1  string `json:"sha1,omitempty"`
	Title string `json:"title,omitempty"` // from the ROM's header
	Mods  string `json:"mods,omitempty"`  // their names, for people; empty if there were none or they are not known
}

// History lists the builds that were played from power-on up to a state, each once, and ends with the latest. A state carries
// over to other builds, but its RAM is the work of these. An experiment needs to know that, to keep its base free of the mods.
type History []Build

// IsComplete reports whether every build is known.
func (h History) IsComplete() bool { return len(h) > 0 && !slices.Contains(h, Build{}) }

// Other returns the latest known build that has none of some digests.
func (h History) Other(digests ...string) (other Build, found bool) {
	for _, build := range slices.Backward(h) {
		if build.SHA1 != "" && !slices.Contains(digests, build.SHA1) {
			return build, true
		}
	}
	return Build{}, false
}

// String names the build in a message, after "played on".
func (b Build) String() string {
	const shownDigits = 8
	if b.Mods != "" {
		return "a build with " + b.Mods
	}
	return "another ROM (" + strings.TrimPrefix(b.Title+", ", ", ") + "SHA-1 " + b.SHA1[:min(len(b.SHA1), shownDigits)] + ")"
}

// Build identifies the ROM. The digest is computed when it is first asked for, since most runs save no state.
func (cart *Cartridge) Build() Build {
	cart.identify.Do(func() {
		digest := sha1.Sum(cart.ROM())
		cart.build = Build{SHA1: hex.EncodeToString(digest[:]), Title: strings.Join(strings.Fields(cart.header.Overseas), " ")}
	})
	return cart.build
}

// History returns the builds that have been played up to now, with the one in the console as the last.
func (c *Console) History() History {
	own := c.cart.Build()
	own.Mods = c.options.Mods
	return append(slices.DeleteFunc(slices.Clone(c.earlier), func(b Build) bool { return b.SHA1 == own.SHA1 }), own)
}

// SetHistory says which builds were played up to a state that has just been loaded.
func (c *Console) SetHistory(history History) {
	c.earlier = history
	if len(history) == 0 {
		c.earlier = History{{}}
	}
}
