package vcdiff

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"romgraft/internal/diag"
)

// maxWindow is twice what any xdelta3 writes. A window has to be held in memory.
const maxWindow = 128 << 20

// Info is what a patch says about itself.
type Info struct {
	Windows    int   `json:"windows"`
	TargetSize int64 `json:"target_size"`
	// SourceSize is the least that the source must have.
	SourceSize int64 `json:"source_size_at_least"`
	// Checksums is set if every window has one. Without them, a wrong source goes unnoticed.
	Checksums bool `json:"checksums"`
	// Compressed is set if the patch uses secondary compression, which Apply refuses.
	Compressed bool `json:"compressed"`
}

// window is one window of a patch. Its sections are valid until the next is read.
type window struct {
	flags                         byte
	compressed                    bool
	segmentSize, segmentAt        int64 // the stretch of the source that it copies from
	at, size                      int64 // the stretch of the target that it makes
	sum                           adler
	data, instructions, addresses cursor
}

func damaged(why string) error {
	return diag.Errorf("the patch is damaged: %s", why).Nextf("download it again")
}

// cursor reads from memory. Past the end it gives zeros, and remembers that.
type cursor struct {
	rest    []byte
	overrun bool
}

func (c *cursor) take(n int64) []byte {
	if n > int64(len(c.rest)) {
		c.rest, c.overrun = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) byte() byte {
	if b := c.take(1); b != nil {
		return b[0]
	}
	return 0
}

// int reads at most 56 bits, so that sums of a few cannot overflow.
func (c *cursor) int() (n int64) {
	for range 8 {
		b := c.byte()
		if n = n<<7 | int64(b&0x7F); b < 0x80 {
			return n
		}
	}
	c.overrun = true
	return 0
}

// reader splits a patch into windows.
type reader struct {
	patch *bufio.Reader
	body  bytes.Buffer
}

func cutOff(err error) error {
	if errors.Is(err, io.EOF) {
		return diag.Errorf("the patch is cut off").Nextf("download it again")
	}
	return diag.File("read", "the patch", err)
}

// fields lets parse read a header, and moves on by as much as it took.
func (r *reader) fields(parse func(*cursor)) error {
	const longest = 32
	ahead, err := r.patch.Peek(longest)
	c := cursor{rest: ahead}
	if parse(&c); c.overrun && err != nil {
		return cutOff(err)
	} else if c.overrun {
		return damaged("a number is too long")
	}
	_, err = r.patch.Discard(len(ahead) - len(c.rest))
	return err
}

func (r *reader) header() error {
	if start, _ := r.patch.Peek(len(Magic)); string(start) != Magic {
		return diag.Errorf("this is not an xdelta (VCDIFF) patch").Nextf("if it is an archive, unpack it")
	}
	var flags byte
	var skipped int64
	err := r.fields(func(c *cursor) {
		c.take(int64(len(Magic)))
		if flags = c.byte(); flags&hasCompressor != 0 {
			c.byte()
		}
		if flags&hasApplicationHeader != 0 {
			skipped = c.int()
		}
	})
	switch {
	case err != nil:
		return err
	case flags&hasCodeTable != 0:
		return diag.Errorf("the patch has a code table of its own, which romgraft cannot read").Nextf("apply it with the program that made it")
	case flags >= hasApplicationHeader<<1:
		return damaged("its header has unknown flags")
	}
	// xdelta3 keeps file names here. They must never choose where output goes.
	if _, err := io.CopyN(io.Discard, r.patch, skipped); err != nil {
		return cutOff(err)
	}
	return nil
}

func (r *reader) window() (w window, err error) {
	var length int64
	err = r.fields(func(c *cursor) {
		if w.flags = c.byte(); w.flags&(fromSource|fromTarget) != 0 {
			w.segmentSize, w.segmentAt = c.int(), c.int()
		}
		length = c.int()
	})
	if err != nil {
		return w, err
	}
	if w.flags >= hasChecksum<<1 || w.flags&fromSource != 0 && w.flags&fromTarget != 0 || length > 2*maxWindow {
		return w, damaged("a window's header is not valid")
	}
	r.body.Reset()
	if _, err := io.CopyN(&r.body, r.patch, length); err != nil {
		return w, cutOff(err)
	}
	c := cursor{rest: r.body.Bytes()}
	w.size, w.compressed = c.int(), c.byte() != 0
	data, instructions, addresses := c.int(), c.int(), c.int()
	if w.flags&hasChecksum != 0 {
		if sum := c.take(4); sum != nil {
			w.sum = adler(binary.BigEndian.Uint32(sum))
		}
	}
	w.data.rest, w.instructions.rest, w.addresses.rest = c.take(data), c.take(instructions), c.take(addresses)
	if c.overrun || len(c.rest) > 0 || w.size > maxWindow {
		return w, damaged("a window's sizes do not add up")
	}
	return w, nil
}

// eachWindow reads a whole patch.
func eachWindow(patch io.Reader, visit func(*window) error) (Info, error) {
	r := reader{patch: bufio.NewReader(patch)}
	if err := r.header(); err != nil {
		return Info{}, err
	}
	info := Info{Checksums: true}
	for {
		if _, err := r.patch.Peek(1); errors.Is(err, io.EOF) {
			return info, nil
		}
		w, err := r.window()
		if err != nil {
			return info, err
		}
		w.at = info.TargetSize
		if err := visit(&w); err != nil {
			return info, err
		}
		info.Windows++
		info.TargetSize += w.size
		info.Checksums = info.Checksums && w.flags&hasChecksum != 0
		info.Compressed = info.Compressed || w.compressed
		if w.flags&fromSource != 0 {
			info.SourceSize = max(info.SourceSize, w.segmentAt+w.segmentSize)
		}
	}
}

// Inspect reads a patch without applying it.
func Inspect(patch io.Reader) (Info, error) {
	return eachWindow(patch, func(*window) error { return nil })
}
