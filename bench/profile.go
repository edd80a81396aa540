package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// profile runs the jobs that are bound by the CPU, and merges their profiles into one for the compiler.
// The console plays every *.bin in ROMGRAFT_TEST_ROMS: the more games, the less it is tuned to any one.
func profile(b *bench, output string) error {
	roms, err := allROMs()
	if err != nil {
		return err
	}
	if err := errors.Join(b.write("bot.lua", strings.NewReader(botFor(48_000/len(roms)))), b.write("row.lua", strings.NewReader(injuryRow))); err != nil {
		return err
	}
	lines := append(rinkWithTeams(), "romgraft standin lmast-pal -o disc.iso", "romgraft prove disc.iso row.lua", "romgraft prove disc.iso",
		"romgraft prove rink.bin", "romgraft measure rink.bin blue-line-shots --repeats 3")
	for i, rom := range roms {
		name := fmt.Sprint(i, ".bin")
		if err := b.link(rom, name); err != nil {
			return err
		}
		lines = append(lines, "romgraft run --pad 3 --script bot.lua "+name)
	}
	if err := b.do(lines...); err != nil {
		return err
	}
	for _, p := range processors {
		assemble, err := p.assembly(b)
		if err != nil {
			return err
		}
		if _, err := b.race(20, assemble+"code.bin", "romgraft dis --raw code.bin --cpu "+p.name, buildWholePack); err != nil {
			return err
		}
	}
	profiles, err := filepath.Glob(b.path("*.pprof"))
	if err != nil {
		return err
	}
	merged, err := b.command("go", append([]string{"tool", "pprof", "-proto"}, profiles...)...).Output()
	if err != nil {
		return err
	}
	return os.WriteFile(output, merged, 0o644)
}
