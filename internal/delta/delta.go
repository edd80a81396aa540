// Package delta chooses among the patch formats: by extension to write, by content to read.
package delta

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"strings"

	"romgraft/internal/delta/bps"
	"romgraft/internal/delta/ips"
	"romgraft/internal/delta/vcdiff"
	"romgraft/internal/diag"
)

// Format is a patch format.
type Format string

// The formats.
const (
	IPS    Format = "IPS"
	BPS    Format = "BPS"
	XDelta Format = "xdelta"
	// PNACH is PCSX2's format. It holds addresses, not offsets, so it can be written only from a plan.
	PNACH Format = "pnach"
)

// FormatFor returns the format that a file's name asks for.
func FormatFor(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ips":
		return IPS, nil
	case ".bps":
		return BPS, nil
	case ".xdelta", ".xdelta3", ".vcdiff":
		return XDelta, nil
	case ".pnach":
		return PNACH, nil
	}
	return "", diag.Errorf("the name %s does not tell a patch format", path).Nextf("end it in .bps, .ips, .xdelta or .pnach")
}

// Create returns a patch that turns source into target.
func Create(format Format, source, target []byte) ([]byte, error) {
	switch format {
	case IPS:
		return ips.Create(source, target)
	case BPS:
		return bps.Create(source, target), nil
	case XDelta:
		return vcdiff.Create(source, target), nil
	}
	return nil, diag.Errorf("a pnach cannot be made from two files").Nextf("write it with `romgraft build --patch`")
}

// Info is what a patch says about itself.
type Info struct {
	Format  Format        `json:"format"`
	Source  *bps.Identity `json:"source,omitempty"`
	Target  *bps.Identity `json:"target,omitempty"`
	Records int           `json:"records,omitempty"`
	XDelta  *vcdiff.Info  `json:"xdelta,omitempty"`
}

// Patch is a patch that has been read and found whole.
type Patch struct {
	Info
	// Apply writes the patched source to target. After an error, what it wrote is to be thrown away.
	Apply func(ctx context.Context, target io.Writer, source *io.SectionReader) error
}

// MaxInMemory is the largest file that IPS and BPS work on, and that a patch is created from.
const MaxInMemory = 2 << 30

// ReadAll reads a file for work in memory.
func ReadAll(file *io.SectionReader) ([]byte, error) {
	if file.Size() > MaxInMemory {
		return nil, diag.Errorf("a file of %d bytes is too large for this; the limit is %d GiB", file.Size(), MaxInMemory>>30).
			Nextf("for a disc, use an xdelta patch, as `romgraft build --patch` writes it")
	}
	data := make([]byte, file.Size())
	_, err := io.ReadFull(io.NewSectionReader(file, 0, file.Size()), data)
	return data, err
}

func inMemory(info Info, apply func([]byte) ([]byte, error)) *Patch {
	return &Patch{info, func(_ context.Context, target io.Writer, source *io.SectionReader) error {
		data, err := ReadAll(source)
		if err == nil {
			data, err = apply(data)
		}
		if err == nil {
			_, err = target.Write(data)
		}
		return err
	}}
}

// Parse reads a patch of any format.
func Parse(data []byte) (*Patch, error) {
	switch {
	case bytes.HasPrefix(data, []byte(ips.Magic)):
		p, err := ips.Parse(data)
		if err != nil {
			return nil, err
		}
		return inMemory(Info{Format: IPS, Records: len(p.Records)}, func(source []byte) ([]byte, error) { return p.Apply(source), nil }), nil
	case bytes.HasPrefix(data, []byte(bps.Magic)):
		p, err := bps.Parse(data)
		if err != nil {
			return nil, err
		}
		return inMemory(Info{Format: BPS, Source: &p.Source, Target: &p.Target}, p.Apply), nil
	case bytes.HasPrefix(data, []byte(vcdiff.Magic)):
		info, err := vcdiff.Inspect(bytes.NewReader(data))
		return &Patch{Info{Format: XDelta, XDelta: &info}, func(ctx context.Context, target io.Writer, source *io.SectionReader) error {
			_, err := vcdiff.Apply(ctx, target, source, bytes.NewReader(data))
			return err
		}}, err
	}
	return nil, diag.Errorf("this is not an IPS, BPS or xdelta patch").Nextf("if it is an archive, unpack it; check that the image comes before the patch")
}
