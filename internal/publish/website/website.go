// Package website writes the static site that players mod their own dumps with: one page, its scripts, and the patches.
//
// The page is complete without its scripts, which only add the part that applies a patch. They are in the folder web.
// Every string of a Site is plain text, and is escaped when it is written.
package website

import (
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
	"romgraft/internal/verify/prove"
)

// Site is all that a site says. It holds nothing of the author's machine, such as paths.
type Site struct {
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Pack        string    `json:"pack"`
	Dumps       []*Dump   `json:"dumps"`
	Editions    []Edition `json:"editions"`
}

// Medium is what kind of file a dump is. It decides which forms the page looks for.
type Medium string

// The media.
const (
	ROM   Medium = "rom"
	Disc  Medium = "disc"
	Other Medium = "file" // such as an executable by itself
)

// Dump is a dump that players may bring.
type Dump struct {
	Release string `json:"release"`
	// Title tells the dump from the site's others.
	Title   string `json:"title"`
	Exact   bool   `json:"exact"` // false for a derivative
	StandIn bool   `json:"stand_in"`
	Medium  Medium `json:"medium"`
	Form    string `json:"form"` // the form that Size, Digests and the patch files are for
	// Name, Serial and Region are what the dump says about itself.
	Name    string        `json:"name,omitempty"`
	Serial  string        `json:"serial,omitempty"`
	Region  string        `json:"region,omitempty"`
	Size    int64         `json:"size"`
	Digests image.Digests `json:"digests"`
	// Data is what the page knows the dump by: all of it, but of a raw CD only the data in its sectors.
	Data Content `json:"-"`
}

// Content identifies some bytes.
type Content struct {
	Size int64  `json:"size"`
	SHA1 string `json:"sha1"`
	// Fingerprint is what the page checks. See [Identify].
	Fingerprint string `json:"-"`
}

// Edition is a choice of mods that a player can pick.
type Edition struct {
	Name  string `json:"name"`
	About string `json:"about,omitempty"`
	// Builds has one for each dump that the edition can be built on.
	Builds []*Build `json:"builds"`
}

// Build is an edition on one dump.
type Build struct {
	Dump int `json:"dump"` // its position in Site.Dumps
	Content
	Mods []Mod `json:"mods"`
	// Proofs is nil if none was looked for.
	Proofs       *Proofs       `json:"evidence,omitempty"`
	Measurements []Measurement `json:"measurements,omitempty"`
	Patches      []File        `json:"patches"`
	// Data is to the build what Dump.Data is to the dump. Scripts are the paths of the files that hold the patch between the two.
	Data    Content  `json:"-"`
	Scripts []string `json:"-"`
	// Sectors are those of a disc that the build writes, even with the data that they had. A raw CD gets new error codes there.
	Sectors []Sectors `json:"-"`
}

// Sectors is a span of sectors. End is the first after it.
type Sectors struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// Mod is one mod of a build.
type Mod struct {
	Name     string        `json:"name"`
	About    string        `json:"about,omitempty"`
	Params   []Param       `json:"params,omitempty"`
	Evidence pack.Evidence `json:"evidence"` // as the pack states it
}

// Param is a parameter, with the value that it has in a build.
type Param struct {
	Name  string `json:"name"`
	About string `json:"about,omitempty"`
	Value string `json:"value"`
}

// Proofs is what the proofs have established for a build. None has failed.
type Proofs struct {
	Proofs    []Proof     `json:"proofs"`
	Unchecked []Unchecked `json:"unchecked"`
}

// Count returns the number of proofs that have a verdict.
func (p *Proofs) Count(verdict prove.Verdict) (n int) {
	for _, proof := range p.Proofs {
		if proof.Verdict == verdict {
			n++
		}
	}
	return n
}

// Proof is the verdict of one proof.
type Proof struct {
	Name    string        `json:"name"`
	About   string        `json:"about,omitempty"`
	Verdict prove.Verdict `json:"verdict"`
	Cases   int           `json:"cases"`
	Assumes []string      `json:"assumes"`
	// NotProved says why the verdict is only tested.
	NotProved string `json:"not_proved,omitempty"`
}

// Unchecked is a mod, or a part of one, that the proofs say nothing about.
type Unchecked struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Measurement is the figures of an experiment, on the dump and on a build.
type Measurement struct {
	Experiment string     `json:"experiment"`
	About      string     `json:"about,omitempty"`
	Header     []string   `json:"header"`
	Rows       [][]string `json:"rows"`
	Notes      []string   `json:"notes"`
}

// File is a patch to download.
type File struct {
	Format string `json:"format"`
	Path   string `json:"path"` // within the site, with slashes
	Size   int64  `json:"size"`
}
