package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"romgraft/internal/base/testenv"
)

func measure(b *bench) error {
	const shots = "romgraft measure rink.bin blue-line-shots "
	if err := b.do("romgraft standin nhl94-retail -o rink.bin"); err != nil {
		return err
	}
	costs, err := b.race(b.rounds, shots+"--repeats 10 --jobs 2", "env GOMAXPROCS=1 "+b.program+shots[len("romgraft"):]+"--repeats 10 --jobs 1", shots+"--repeats 1 --jobs 2")
	if err != nil {
		return err
	}
	two, one, tenth := costs[0], costs[1], costs[2]
	faster("`measure`, 5,760 shots on each of two builds of a stand-in, two cores", two, "one core", one, 1.8).
		and(mib(two), "a tenth of the trials: "+mib(tenth), "memory flat", 4*two.peak <= 5*tenth.peak).print()
	return sharedPlay(b)
}

//go:embed late.lua
var late string

// sharedPlay compares ten builds with two, under a mod that first acts late in each trial.
func sharedPlay(b *bench) error {
	const (
		two       = "romgraft measure game.bin late.lua --pack pack"
		ten       = two + " --sweep more-lives.lives=1,2,3,4,6,7,8,9,10"
		mostTimes = 1.5
	)
	rom, ok := testenv.Miniplanets.Find()
	if !ok {
		return errors.New("the game Miniplanets is not in the folder ROMGRAFT_TEST_ROMS; see docs/testing.md")
	}
	if err := errors.Join(b.link(rom, "game.bin"), b.link("examples/miniplanets", "pack"), b.write("late.lua", strings.NewReader(late))); err != nil {
		return err
	}
	for _, variant := range []struct{ job, flags string }{
		{"`measure`, ten builds of Miniplanets that part after 95 % of a trial", ""},
		{"... with a script that reads 300 bytes in each frame", " --set reads=300"},
	} {
		costs, err := b.race(b.rounds, ten+variant.flags, two+variant.flags)
		if err != nil {
			return err
		}
		times := costs[0].cpu / costs[1].cpu
		row{
			variant.job, seconds(costs[0].cpu), "two builds: " + seconds(costs[1].cpu),
			fmt.Sprintf("%.2f times as long", times), fmt.Sprint("at most ", mostTimes), times <= mostTimes,
		}.print()
	}
	return nil
}

//go:embed injury-row.lua
var injuryRow string

func prove(b *bench) error {
	if err := errors.Join(b.do("romgraft standin lmast-pal -o disc.iso"), b.write("row.lua", strings.NewReader(injuryRow))); err != nil {
		return err
	}
	costs, err := b.race(b.rounds, "romgraft prove disc.iso row.lua --json")
	if err != nil {
		return err
	}
	text, err := os.ReadFile(b.path(printed))
	if err != nil {
		return err
	}
	var result struct{ Proofs [1]struct{ Cases float64 } }
	if err := json.Unmarshal(text, &result); err != nil {
		return err
	}
	rate := fmt.Sprintf("%.1f million cases a CPU-second", result.Proofs[0].Cases/1e6/costs[0].cpu)
	row{job: "`prove`, a stand-in's `injury-row` site", ours: rate, target: "-", met: true}.print()
	return provePacks(b)
}

func provePacks(b *bench) error {
	const mostSeconds = 30
	if err := b.do("romgraft standin nhl94-v51w -o rink.bin"); err != nil {
		return err
	}
	costs, err := b.race(b.rounds, "romgraft prove disc.iso", "romgraft prove rink.bin")
	if err != nil {
		return err
	}
	for i, pack := range []string{"lmast", "nhl94"} {
		ours := fmt.Sprintf("%.1f CPU-seconds, %s", costs[i].cpu, mib(costs[i]))
		row{job: "`prove`, all of `" + pack + "` on a stand-in", ours: ours, target: "under 30 s", met: costs[i].cpu < mostSeconds}.print()
	}
	return nil
}

const buildWholePack = "romgraft build rink.bin --mod everything,rosters --set rosters.dir=teams -o out"

func rinkWithTeams() []string {
	return []string{"romgraft standin nhl94-v51w -o rink.bin", "romgraft nhl94 roster export rink.bin -o teams"}
}

func wholePack(b *bench) error {
	if err := b.do(rinkWithTeams()...); err != nil {
		return err
	}
	costs, err := b.sprint(buildWholePack)
	if err != nil {
		return err
	}
	row{job: "`build` of the whole NHL '94 pack on a stand-in", ours: seconds(costs[0].wall), target: "under 200 ms", met: costs[0].wall < 0.2}.print()
	return nil
}
