package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

// xdeltas has one GiB of random bytes, first with eight small edits, and then with 200 MiB moved to its end.
func xdeltas(b *bench) error {
	const size, create = 1 << 30, "romgraft patch create old new -o ours.xdelta"
	if err := b.write("old", randomBytes(size)); err != nil {
		return err
	}
	old, err := os.Open(b.path("old"))
	if err != nil {
		return err
	}
	defer old.Close()
	part := func(from, to int64) io.Reader { return io.NewSectionReader(old, from, to-from) }

	var edited []io.Reader
	for from := int64(0); from < size; from += size / 8 {
		const edit = "a small edit"
		at := from + size/23
		edited = append(edited, part(from, at), strings.NewReader(edit), part(at+int64(len(edit)), from+size/8))
	}
	if err := b.write("new", edited...); err != nil {
		return err
	}
	costs, err := b.race(b.rounds, create, "xdelta3 -e -f -s old new theirs", "xdelta3 -d -s old theirs out", "romgraft patch apply old ours.xdelta -o out")
	if err != nil {
		return err
	}
	if err := b.do("cmp out new"); err != nil {
		return err
	}
	faster("`patch create`, xdelta, 1 GiB with 8 edits", costs[0], "`xdelta3 -e`", costs[1], 1.5).print()
	faster("`patch apply` of that", costs[3], "`xdelta3 -d`", costs[2], 1.5).print()

	const from, to = 20<<20 + 1234, 220<<20 + 1234
	if err := b.write("new", part(0, from), part(to, size), part(from, to)); err != nil {
		return err
	}
	costs, ours, theirs, err := b.patches(b.rounds, create, fmt.Sprintf("xdelta3 -e -f -B %d -s old new theirs", size), "ours.xdelta")
	if err != nil {
		return err
	}
	if err := b.do("romgraft patch apply old ours.xdelta -o out", "cmp out new"); err != nil {
		return err
	}
	faster("`patch create`, xdelta, 1 GiB with 200 MiB moved", costs[0], "`xdelta3 -e -B` 1 GiB", costs[1], 3).
		and(mib(costs[0]), mib(costs[1]), "under 256 MiB", costs[0].peak < 256).and(inBytes(ours), inBytes(theirs), "under 8 KB", ours < 8000).print()
	return nil
}

// bps has 4 MiB of random bytes with 200 edits of up to 16 bytes, 64 KiB moved and 2 KiB new.
func bps(b *bench) error {
	const size, edits, perEdit = 4 << 20, 200, 12
	old, err := io.ReadAll(randomBytes(size))
	if err != nil {
		return err
	}
	changed, fresh, random := slices.Clone(old), 0, rand.New(rand.NewPCG(1, 2))
	edit := func(at, length int) {
		for i := range length {
			changed[at+i] ^= byte(1 + random.IntN(255))
		}
		fresh += length
	}
	for i := range edits {
		edit(i<<14+random.IntN(1<<13), 1+random.IntN(16))
	}
	copy(changed[0x380000:], old[0x123456:][:64<<10])
	edit(0x3C0000, 2<<10)
	if err := errors.Join(b.write("old", bytes.NewReader(old)), b.write("new", bytes.NewReader(changed))); err != nil {
		return err
	}
	costs, ours, theirs, err := b.patches(5*b.rounds, "romgraft patch create old new -o ours.bps", "xdelta3 -e -f -s old new theirs", "ours.bps")
	if err != nil {
		return err
	}
	if err := b.do("romgraft patch apply old ours.bps -o out", "cmp out new"); err != nil {
		return err
	}
	most := (fresh + perEdit*(edits+2)) * 105 / 100
	faster("`patch create`, BPS, 4 MiB with 202 edits", costs[0], "`xdelta3 -e`", costs[1], 1).and(inBytes(ours), inBytes(theirs), "at most "+inBytes(most), ours <= most).print()
	return nil
}
