package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

func randomBytes(size int64) io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }

// discs builds on a disc of the PAL stand-in's files and one of random bytes. That comes first, so that the game lies beyond 2 GiB.
func discs(b *bench) error {
	const build = "romgraft build big.iso --mod lmaster-max "
	if err := b.do("romgraft standin lmast-pal -o small.iso", "romgraft disc extract small.iso -o files"); err != nil {
		return err
	}
	if err := b.write("files/AAA.BIN", randomBytes(3_540_000_000)); err != nil {
		return err
	}
	if err := b.do("genisoimage -quiet -o big.iso files", "rm -r files"); err != nil {
		return err
	}
	if err := b.raceCopy("`build` of a 3.5 GB stand-in disc", build); err != nil {
		return err
	}
	return b.raceXdelta(build)
}

// grownDisc builds on a disc like the real PAL one, which has UDF and ends with a DATA.CVM of 2 GB. Files grow inside that, and outside it.
func grownDisc(b *bench) error {
	const manifest = `format = 1
extends = "lmast"
mod.outer.files = { "AAA.BIN" = "outer.bin" }
mod.inner.files = { "DATA.CVM/AAA.BIN" = "inner.bin" }
mod.grow.files = { "DATA.CVM/PARAM/REGULATION.TBB" = "new.bin", "STANDIN.TXT" = "new.bin" }
`
	const build = "romgraft build big.iso --pack . --mod lmaster-max,grow "
	err := errors.Join(b.write("pack.toml", strings.NewReader(manifest)), b.write("new.bin", randomBytes(64_000)),
		b.write("outer.bin", randomBytes(1_560_000_000)), b.write("inner.bin", io.LimitReader(rand.NewChaCha8([32]byte{1}), 1_970_000_000)))
	if err == nil {
		err = b.do("romgraft standin lmast-pal -o small.iso", "romgraft build small.iso --pack . --mod outer -o half.iso",
			"romgraft build half.iso --pack . --mod inner -o big.iso", "rm half.iso outer.bin inner.bin")
	}
	if err == nil {
		err = b.raceCopy("`build` of a 3.5 GB stand-in disc, with files that grow", build)
	}
	if err == nil {
		err = b.raceXdelta(build)
	}
	if err != nil {
		return err
	}
	took, err := b.time("romgraft publish big.iso --pack . --edition All=lmaster-max,grow -o site")
	if err != nil {
		return err
	}
	row{"`publish` of that disc, with one edition", seconds(took.wall) + "; " + mib(took), "", "", "under 256 MiB", took.peak < 256}.print()
	return nil
}

// raceCopy races a build of big.iso against a copy of it.
func (b *bench) raceCopy(job, build string) error {
	// Both sides spend their time in the kernel, which can take twice as long from one copy to the next.
	costs, err := b.sprint("cp big.iso out", build+"-o out")
	if err != nil {
		return err
	}
	ours, ratio := costs[1], costs[1].wall/costs[0].wall
	row{job, seconds(ours.wall), "`cp`: " + seconds(costs[0].wall), fmt.Sprintf("%.2f of its time", ratio), "at most 1.2", ratio <= 1.2}.
		and(mib(ours), "", "under 64 MiB", ours.peak < 64).print()
	return nil
}

// raceXdelta races the patch of the build that raceCopy has left against that of xdelta3.
func (b *bench) raceXdelta(build string) error {
	if err := b.do("mv out new.iso"); err != nil {
		return err
	}
	costs, size, peerSize, err := b.patches(b.rounds, build+"--patch ours.xdelta", "xdelta3 -e -f -s big.iso new.iso theirs", "ours.xdelta")
	if err != nil {
		return err
	}
	faster("`build --patch x.xdelta` of that disc", costs[0], "`xdelta3 -e`", costs[1], 3).and(inBytes(size), inBytes(peerSize), "no larger", size <= peerSize).print()
	return nil
}

// patches races our command, which writes the file patch, against a peer's, which writes "theirs".
func (b *bench) patches(rounds int, ours, theirs, patch string) (costs []cost, size, peerSize int, err error) {
	costs, err = b.race(rounds, ours, theirs)
	size, sizeErr := b.size(patch)
	peerSize, peerErr := b.size("theirs")
	return costs, size, peerSize, cmp.Or(err, sizeErr, peerErr)
}

func inBytes(size int) string { return commas(size) + " bytes" }
