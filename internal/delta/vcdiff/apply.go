package vcdiff

import (
	"context"
	"errors"
	"io"
	"slices"

	"romgraft/internal/diag"
)

// Apply writes the patched source to target, a window at a time. After an error, what was written is to be thrown away.
// The rare patch that copies from its own earlier windows needs a target that is also an io.ReaderAt.
func Apply(ctx context.Context, target io.Writer, source io.ReaderAt, patch io.Reader) (Info, error) {
	d := decoder{table: codeTable()}
	return eachWindow(patch, func(w *window) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if w.compressed {
			return diag.Errorf("the patch uses secondary compression, which romgraft cannot read").
				Nextf("apply it with `xdelta3 -d -s IMAGE PATCH OUT`, or have it made again with `xdelta3 -S none`")
		}
		d.segment = source
		if w.flags&fromTarget != 0 {
			var ok bool
			if d.segment, ok = target.(io.ReaderAt); !ok {
				return diag.Errorf("the patch copies from its own output, which cannot be read back here").Nextf("apply it with the program that made it")
			}
		}
		if err := d.decode(w); err != nil {
			return err
		}
		if w.flags&hasChecksum != 0 {
			if sum := adlerStart.add(d.out); sum != w.sum {
				return wrongSource().Notef("bytes %#x to %#x of the result should have the checksum %08x, and have %08x", w.at, w.at+w.size-1, w.sum, sum)
			}
		}
		_, err := target.Write(d.out)
		return err
	})
}

func wrongSource() *diag.Message {
	return diag.Errorf("the patch is not for this image").Nextf("use the clean dump that the patch's author names; this one may be another release, or already patched")
}

type decoder struct {
	table   [][2]instruction
	segment io.ReaderAt
	cache   addressCache
	out     []byte
}

func (d *decoder) decode(w *window) error {
	d.out, d.cache = d.out[:0], addressCache{}
	for len(w.instructions.rest) > 0 {
		for _, in := range d.table[w.instructions.byte()] {
			if in.op == opNone {
				continue
			}
			if err := d.execute(w, in); err != nil {
				return err
			}
		}
	}
	if int64(len(d.out)) != w.size || w.data.overrun || w.instructions.overrun || w.addresses.overrun {
		return damaged("a window's instructions do not match its size")
	}
	return nil
}

func (d *decoder) execute(w *window, in instruction) error {
	size := int64(in.size)
	if size == 0 {
		size = w.instructions.int()
	}
	start := len(d.out)
	if size > w.size-int64(start) {
		return damaged("an instruction runs past its window")
	}
	d.out = slices.Grow(d.out, int(size))[:start+int(size)]
	switch out := d.out[start:]; in.op {
	case opAdd:
		copy(out, w.data.take(size))
	case opRun:
		value := w.data.byte()
		for i := range out {
			out[i] = value
		}
	default:
		return d.copy(w, in.mode, start)
	}
	return nil
}

// copy fills the output from start. Addresses count through the window's segment, and on through its output.
func (d *decoder) copy(w *window, mode uint8, start int) error {
	here := w.segmentSize + int64(start)
	var from int64
	switch {
	case mode == modeSelf:
		from = w.addresses.int()
	case mode == modeHere:
		from = here - w.addresses.int()
	case mode < modeSame:
		from = d.cache.near[mode-modeNear] + w.addresses.int()
	default:
		from = d.cache.same[int(mode-modeSame)*256+int(w.addresses.byte())]
	}
	if from < 0 || from >= here && start < len(d.out) {
		return damaged("an instruction copies from bytes that do not exist yet")
	}
	d.cache.remember(from)
	if from < w.segmentSize {
		want := int(min(int64(len(d.out)-start), w.segmentSize-from))
		if n, err := d.segment.ReadAt(d.out[start:start+want], w.segmentAt+from); n < want {
			if errors.Is(err, io.EOF) {
				return wrongSource().Notef("the image is too short: the patch needs at least %d bytes", w.segmentAt+w.segmentSize)
			}
			return diag.File("read", "the image", err)
		}
		start, from = start+want, from+int64(want)
	}
	// A copy that overlaps itself repeats its first bytes, so each round can take all that is made so far.
	for start < len(d.out) {
		start += copy(d.out[start:], d.out[from-w.segmentSize:start])
	}
	return nil
}
