// Command console measures frames per CPU-second on the free games, in romgraft and in MAME, with one bot.
//
//	ROMGRAFT_TEST_ROMS=folder go run ./bench/console
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"romgraft/internal/testenv"
)

//go:embed bot.lua
var bot string

func main() {
	frames, rounds := flag.Int("frames", 3000, "frames in a run"), flag.Int("rounds", 3, "runs, of which the median counts")
	flag.Parse()
	if err := run(context.Background(), *frames, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, frames, rounds int) error {
	mame, err := testenv.FindPeer("mame")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program, script := filepath.Join(dir, "romgraft"), filepath.Join(dir, "ours.lua")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", program, "romgraft/cmd/romgraft").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	source := func(frames int) string { return fmt.Sprintf("local FRAMES = %d\n%s", frames, bot) }
	if err := os.WriteFile(script, []byte(source(frames)), 0o600); err != nil {
		return err
	}
	fmt.Printf("%-12s %9s %9s %6s\n", "game", "romgraft", "MAME", "ratio")
	for _, game := range []testenv.Game{testenv.Miniplanets, testenv.ProjectMD, testenv.Platformer} {
		rom, ok := game.Find()
		if !ok {
			return fmt.Errorf("%s is not in the folder ROMGRAFT_TEST_ROMS; see docs/testing.md", game.Name)
		}
		var ours, theirs []time.Duration
		for range rounds {
			command := exec.CommandContext(ctx, program, "run", rom, "--script", script, "--pad", "3")
			if out, err := command.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			// MAME's time to start is taken off; ours is not.
			idle, idleErr := testenv.RunMAME(ctx, mame, rom, source(0), dir, true)
			whole, err := testenv.RunMAME(ctx, mame, rom, source(frames), dir, true)
			if err := errors.Join(idleErr, err); err != nil {
				return err
			}
			ours, theirs = append(ours, command.ProcessState.UserTime()+command.ProcessState.SystemTime()), append(theirs, whole.CPU-idle.CPU)
		}
		a, b := float64(frames)/median(ours).Seconds(), float64(frames)/median(theirs).Seconds()
		fmt.Printf("%-12s %9.0f %9.0f %6.1f\n", game.Name, a, b, a/b)
	}
	return nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
