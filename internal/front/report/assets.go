package report

import (
	"fmt"
	"io"
	"regexp"
	"strconv"

	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/asset/discover"
	"romgraft/internal/mod/pack"
)

// ExtractedAssets lists the assets that were written to files.
type ExtractedAssets struct {
	Assets []ExtractedAsset `json:"assets"`
	Written
}

// ExtractedAsset is one of them. SHA1 is the guard that it needs on a derivative.
type ExtractedAsset struct {
	Name string         `json:"name"`
	Kind pack.AssetKind `json:"kind"`
	At   uint32         `json:"at"`
	Size int            `json:"size"` // unpacked
	SHA1 string         `json:"sha1"`
	Path string         `json:"path"`
}

// WriteText implements Report.
func (e *ExtractedAssets) WriteText(w io.Writer) {
	t := Table{Align: "lllr"}
	for _, a := range e.Assets {
		t.Row(a.Path, string(a.Kind), fmt.Sprintf("$%06X", a.At), fmt.Sprintf("%d bytes", a.Size), fmt.Sprintf("sha1 = %q", a.SHA1))
	}
	t.Write(w)
}

// FoundAssets is what `assets` has found. Its text is a table for a manifest, with all else as comments.
type FoundAssets struct {
	*discover.Result
	Release string `json:"-"`
	// Reader reads the assets, for a front end that shows them.
	Reader *asset.Reader `json:"-"`
	Written
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// WriteText implements Report.
func (f *FoundAssets) WriteText(w io.Writer) {
	release := f.Release
	if !bareKey.MatchString(release) {
		release = strconv.Quote(release)
	}
	fmt.Fprintf(w, "\n# Of the %d different tiles that were shown, %d were traced to these.\n[release.%s.assets]\n", f.Shown, f.Traced, release)
	for _, a := range f.Assets {
		fmt.Fprintf(w, "%v  # %d bytes, from frame %d\n", a, a.Length, a.Frame)
	}
	for _, output := range f.Outputs {
		fmt.Fprintf(w, "# wrote %q\n", output.Path)
	}
}
