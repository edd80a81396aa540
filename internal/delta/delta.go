// Package delta chooses among the patch formats: by extension to write, by content to read.
package delta

import (
	"bytes"
	"path/filepath"
	"strings"

	"romgraft/internal/delta/bps"
	"romgraft/internal/delta/ips"
	"romgraft/internal/diag"
)

// Format is a patch format.
type Format string

// The formats.
const (
	IPS Format = "IPS"
	BPS Format = "BPS"
)

// FormatFor returns the format that a file's name asks for.
func FormatFor(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ips":
		return IPS, nil
	case ".bps":
		return BPS, nil
	}
	return "", diag.Errorf("the name %s does not tell a patch format", path).Nextf("end it in .bps or .ips")
}

// Create returns a patch that turns source into target.
func Create(format Format, source, target []byte) ([]byte, error) {
	if format == IPS {
		return ips.Create(source, target)
	}
	return bps.Create(source, target), nil
}

// Info is what a patch says about itself.
type Info struct {
	Format  Format        `json:"format"`
	Source  *bps.Identity `json:"source,omitempty"`
	Target  *bps.Identity `json:"target,omitempty"`
	Records int           `json:"records,omitempty"`
}

// Patch is a patch that has been read and found whole.
type Patch struct {
	Info
	// Apply returns the patched copy of source.
	Apply func(source []byte) ([]byte, error)
}

// Parse reads a patch of any format.
func Parse(data []byte) (*Patch, error) {
	switch {
	case bytes.HasPrefix(data, []byte(ips.Magic)):
		p, err := ips.Parse(data)
		if err != nil {
			return nil, err
		}
		return &Patch{Info{Format: IPS, Records: len(p.Records)}, func(source []byte) ([]byte, error) { return p.Apply(source), nil }}, nil
	case bytes.HasPrefix(data, []byte(bps.Magic)):
		p, err := bps.Parse(data)
		if err != nil {
			return nil, err
		}
		return &Patch{Info{Format: BPS, Source: &p.Source, Target: &p.Target}, p.Apply}, nil
	}
	return nil, diag.Errorf("this is not an IPS or BPS patch").Nextf("if it is an archive, unpack it; check that the image comes before the patch")
}
