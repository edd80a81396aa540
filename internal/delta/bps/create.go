package bps

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

const (
	// Source positions are indexed by the hash of keyLen bytes, every stride bytes,
	// so any moved stretch of keyLen+stride bytes is found.
	keyLen = 8
	stride = 8
	// Shorter matches cost more to describe than their bytes do.
	minRead = 3
	minCopy = 8
)

// Create returns a patch that turns source into target.
func Create(source, target []byte) []byte {
	w := writer{source: source, target: target, patch: []byte(Magic)}
	w.number(len(source))
	w.number(len(target))
	w.number(0)
	for at := 0; at < len(target); {
		if m := w.best(at); m.length > 0 {
			w.emit(m)
			at = w.done
		} else {
			at++
		}
	}
	w.literals(len(target))
	for _, data := range [][]byte{source, target} {
		w.patch = binary.LittleEndian.AppendUint32(w.patch, crc32.ChecksumIEEE(data))
	}
	return binary.LittleEndian.AppendUint32(w.patch, crc32.ChecksumIEEE(w.patch))
}

type writer struct {
	source, target, patch []byte
	done                  int    // the target is described up to here
	cursors               [4]int // where the last copy of each kind ended
	shift                 int    // source minus target position, in the last source copy
	index                 []int32
}

type match struct{ action, at, from, length int }

func common(a, b []byte) (n int) {
	for ; n+8 <= min(len(a), len(b)); n += 8 {
		if x := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); x != 0 {
			return n + bits.TrailingZeros64(x)/8
		}
	}
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// best returns the longest useful way to copy what the target has at a position.
func (w *writer) best(at int) (best match) {
	try := func(action, from int, data []byte, least int) {
		if from < 0 || from >= len(data) {
			return
		}
		m := match{action, at, from, common(data[from:], w.target[at:])}
		for m.length > 0 && m.at > w.done && m.from > 0 && data[m.from-1] == w.target[m.at-1] {
			m.at, m.from, m.length = m.at-1, m.from-1, m.length+1
		}
		if m.length >= least && m.length > best.length {
			best = m
		}
	}
	const longEnough = 64
	if try(sourceRead, at, w.source, minRead); best.length >= longEnough {
		return best
	}
	try(sourceCopy, at+w.shift, w.source, minCopy)
	try(targetCopy, at-1, w.target, minCopy)
	if best.length < longEnough && at+keyLen <= len(w.target) && len(w.source) >= keyLen {
		try(sourceCopy, int(*w.slot(w.target[at:]))*stride, w.source, minCopy+best.length)
	}
	return best
}

func (w *writer) slot(key []byte) *int32 {
	if w.index == nil {
		w.index = make([]int32, 1<<bits.Len(uint(len(w.source)/stride)))
		for i := (len(w.source) - keyLen) / stride; i >= 0; i-- { // backwards, so that the first of equals stays
			*w.slot(w.source[i*stride:]) = int32(i)
		}
	}
	return &w.index[binary.LittleEndian.Uint64(key)*0x9E3779B97F4A7C15>>(65-bits.Len(uint(len(w.index))))]
}

func (w *writer) number(n int) {
	for ; n > 0x7F; n = n>>7 - 1 {
		w.patch = append(w.patch, byte(n&0x7F))
	}
	w.patch = append(w.patch, byte(n)|0x80)
}

func (w *writer) literals(end int) {
	if end > w.done {
		w.number((end-w.done-1)<<2 | targetRead)
		w.patch = append(w.patch, w.target[w.done:end]...)
	}
}

func (w *writer) emit(m match) {
	w.literals(m.at)
	w.number((m.length-1)<<2 | m.action)
	if w.done = m.at + m.length; m.action == sourceRead {
		return
	}
	if distance := m.from - w.cursors[m.action]; distance < 0 {
		w.number(-distance<<1 | 1)
	} else {
		w.number(distance << 1)
	}
	if w.cursors[m.action] = m.from + m.length; m.action == sourceCopy {
		w.shift = m.from - m.at
	}
}
