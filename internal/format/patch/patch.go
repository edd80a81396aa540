// Package patch reads and writes patch files. It chooses a format by content when reading, and by extension when writing.
//
// To add a format, give it a package with a function that returns a spec.Format, and add that to the list in formats.go.
// Detection, help texts, messages and the web page all come from that list.
package patch

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/patch/fault"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/format/patch/spec"
)

// These types are defined in package spec, so that the formats can use them without importing this package.
type (
	// Format describes one patch format.
	Format = spec.Format
	// Patch is a parsed and validated patch.
	Patch = spec.Patch
	// Info is what a patch says about itself.
	Info = spec.Info
)

// FormatByExtension returns the format that has the extension of path, or nil.
func FormatByExtension(path string) *Format {
	for _, format := range Formats() {
		if slices.Contains(format.Extensions, strings.ToLower(filepath.Ext(path))) {
			return format
		}
	}
	return nil
}

// IsWritable reports whether romgraft writes patches in a format.
func IsWritable(format *Format) bool {
	return format != nil && (format.Create != nil || format.CreateForMemory != nil)
}

// FormatFor returns the format in which to write a file of this name.
func FormatFor(path string) (*Format, error) {
	format := FormatByExtension(path)
	switch {
	case format == nil:
		return nil, diag.Errorf("the name %s does not tell a patch format", path).Nextf("end it in %s", BuildExtensions())
	case !IsWritable(format):
		return nil, diag.Errorf("romgraft applies %s patches, but does not write them", format.Name).Nextf("for a disc, end the name in .xdelta")
	}
	return format, nil
}

// Create writes a patch that turns the source into the target.
func Create(ctx context.Context, w io.Writer, format *Format, pair match.Pair) error {
	if size := pair.Target.Size(); size > fault.MaxSize {
		return diag.Errorf("the new file has %d bytes; the limit for a patch is %d GiB", size, fault.MaxSize>>30).Nextf("check that this is the right file")
	}
	if format.Create == nil {
		return diag.Errorf("a %s cannot be made from two files", format.Name).Commandf("write it with `romgraft build --patch`")
	}
	return format.Create(ctx, w, pair)
}

// IsUnedited reports whether a file is a patch in a text format, exactly as romgraft wrote it.
func IsUnedited(file *io.SectionReader) bool {
	return slices.ContainsFunc(Formats(), func(format *Format) bool { return format.Text != nil && format.Text.IsUnedited(file) })
}
