package main

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"romgraft/internal/testenv"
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

// console counts frames per CPU-second with one bot in both consoles. MAME's time to start is taken off, and ours is not.
func console(b *bench) error {
	const frames = 3000
	mame, err := testenv.FindPeer("mame")
	if err != nil {
		return err
	}
	if err := errors.Join(b.write("plain.lua", strings.NewReader(botFor(frames))), b.write("watching.lua", strings.NewReader(breakpoints+botFor(frames)))); err != nil {
		return err
	}
	for _, game := range []struct {
		testenv.Game
		title string
	}{{testenv.Miniplanets, "Miniplanets"}, {testenv.ProjectMD, "Project MD"}, {testenv.Platformer, "SGDK platformer"}} {
		rom, ok := game.Find()
		if !ok {
			return fmt.Errorf("%s is not in the folder ROMGRAFT_TEST_ROMS; see docs/testing.md", game.title)
		}
		if err := b.link(rom, game.Name+".bin"); err != nil {
			return err
		}
		var plain, watching, theirs []float64
		for range b.rounds {
			run := "romgraft run " + game.Name + ".bin --pad 3 --script "
			ours, err := b.race(3, run+"plain.lua", run+"watching.lua")
			idle, idleErr := testenv.RunMAME(b.ctx, mame, rom, botFor(0), b.dir, true)
			whole, wholeErr := testenv.RunMAME(b.ctx, mame, rom, botFor(frames), b.dir, true)
			if err := errors.Join(err, idleErr, wholeErr); err != nil {
				return err
			}
			plain, watching, theirs = append(plain, ours[0].cpu), append(watching, ours[1].cpu), append(theirs, (whole.CPU-idle.CPU).Seconds())
		}
		show := func(job string, ours []float64, times float64) {
			speed, peer := frames/median(ours), frames/median(theirs)
			row{
				job, commas(int(speed)) + " frames/s", "MAME: " + commas(int(peer)),
				fmt.Sprintf("%.1f times as fast", speed/peer), fmt.Sprint(times), speed/peer >= times,
			}.print()
		}
		show("Console, "+game.title, plain, 25)
		show("... with ten breakpoints", watching, 22)
	}
	return nil
}
