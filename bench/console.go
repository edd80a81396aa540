package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/testenv"
)

//go:embed bot.lua
var bot string

func botFor(frames int) string { return fmt.Sprintf("local FRAMES = %d\n%s", frames, bot) }

// breakpoints lie in the pages that a game uses most: the first of its ROM, and its RAM.
const breakpoints = `
for i = 1, 6 do event.on_bus_exec(function() end, 0x100 + 2 * i) end
for i = 1, 2 do event.on_bus_read(function() end, 0xFFB000 + 0x100 * i) end
for i = 1, 2 do event.on_bus_write(function() end, 0xFFC000 + 0x100 * i) end
`

const frames = 3000

// framesPerSecond plays a ROM with one bot in both consoles, and returns MAME's frames per CPU-second, and ours with each script.
// MAME's time to start is taken off, and ours is not.
func (b *bench) framesPerSecond(rom string, rounds int, scripts ...string) (theirs float64, ours []float64, err error) {
	mame, err := testenv.FindPeer("mame")
	err = errors.Join(err, os.RemoveAll(b.path("game.bin")), b.link(rom, "game.bin"))
	if err != nil {
		return 0, nil, err
	}
	var lines []string
	for i, script := range scripts {
		name := fmt.Sprint(i, ".lua")
		if err := b.write(name, strings.NewReader(script)); err != nil {
			return 0, nil, err
		}
		lines = append(lines, "romgraft run game.bin --pad 3 --script "+name)
	}
	peerTimes, times := []float64(nil), make([][]float64, len(scripts))
	for range rounds {
		costs, err := b.race(3, lines...)
		idle, idleErr := testenv.RunMAME(b.ctx, mame, rom, botFor(0), b.dir, true)
		whole, wholeErr := testenv.RunMAME(b.ctx, mame, rom, botFor(frames), b.dir, true)
		if err := errors.Join(err, idleErr, wholeErr); err != nil {
			return 0, nil, err
		}
		peerTimes = append(peerTimes, (whole.CPU - idle.CPU).Seconds())
		for i, c := range costs {
			times[i] = append(times[i], c.cpu)
		}
	}
	for _, took := range times {
		ours = append(ours, frames/median(took))
	}
	return frames / median(peerTimes), ours, nil
}

func consoleRow(job string, ours, theirs, times float64) row {
	return row{
		job, commas(int(ours)) + " frames/s", "MAME: " + commas(int(theirs)),
		fmt.Sprintf("%.1f times as fast", ours/theirs), fmt.Sprint(times), ours/theirs >= times,
	}
}

func console(b *bench) error {
	for _, game := range []struct {
		testenv.Game
		title string
	}{{testenv.Miniplanets, "Miniplanets"}, {testenv.ProjectMD, "Project MD"}, {testenv.Platformer, "SGDK platformer"}} {
		rom, ok := game.Find()
		if !ok {
			return fmt.Errorf("%s is not in the folder ROMGRAFT_TEST_ROMS; see docs/testing.md", game.title)
		}
		theirs, ours, err := b.framesPerSecond(rom, b.rounds, botFor(frames), breakpoints+botFor(frames))
		if err != nil {
			return err
		}
		consoleRow("Console, "+game.title, ours[0], theirs, 45).print()
		consoleRow("... with ten breakpoints", ours[1], theirs, 22).print()
	}
	return nil
}

// allROMs returns every *.bin in ROMGRAFT_TEST_ROMS.
func allROMs() ([]string, error) {
	roms, err := filepath.Glob(filepath.Join(os.Getenv("ROMGRAFT_TEST_ROMS"), "*.bin"))
	if err != nil || len(roms) == 0 {
		return nil, errors.New("there is no *.bin in the folder ROMGRAFT_TEST_ROMS; see docs/testing.md")
	}
	return roms, nil
}

// everyROM shows how far the console's speed depends on the game.
func everyROM(b *bench) error {
	roms, err := allROMs()
	if err != nil {
		return err
	}
	type result struct {
		name         string
		ours, theirs float64
	}
	var results []result
	for _, rom := range roms {
		theirs, ours, err := b.framesPerSecond(rom, 1, botFor(frames))
		if err != nil {
			return err
		}
		results = append(results, result{filepath.Base(rom), ours[0], theirs})
	}
	slices.SortFunc(results, func(x, y result) int { return cmp.Compare(x.ours/x.theirs, y.ours/y.theirs) })
	show := func(job string, r result, times float64) {
		consoleRow(job+": `"+r.name+"`", r.ours, r.theirs, times).print()
	}
	show(fmt.Sprintf("Console, the median of %d ROMs", len(results)), results[len(results)/2], 60)
	show("... the slowest", results[0], 20)
	return nil
}
