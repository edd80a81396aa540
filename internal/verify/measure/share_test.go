package measure

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/base/testenv"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/m68k/motorola"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/lua/script"
)

//go:embed testdata/share.s
var sharedGame string

// variant is the constants of testdata/share.s in which a build differs from the base. Those named sym.X and param.X are for scripts.
type variant map[string]int

func (v variant) build(t testing.TB, name string) Build {
	t.Helper()
	values := variant{"A": 1, "B": 1, "C": 1, "D": 1, "E": 1, "F": 1, "G": 0, "STEP": 128, "FATAL": 0, "LOOPS": 60, "sym.Score": 0xFF0006, "sym.Watched": 0xFF0000, "param.level": 1}
	maps.Copy(values, v)
	build, source := Build{Name: name, Symbols: map[string]uint32{}, Params: map[string]script.Scalar{}}, ""
	for key, value := range values {
		switch table, name, _ := strings.Cut(key, "."); table {
		case "sym":
			build.Symbols[name] = uint32(value)
		case "param":
			build.Params[name] = script.Scalar{Kind: script.Number, Number: float64(value)}
		default:
			source += fmt.Sprintf("%s equ %d\n", key, value)
		}
	}
	program, err := asm.Assemble("share.s", []byte(source+sharedGame), asm.Options{CPU: motorola.Syntax{}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return withROM(build, program.Bytes)
}

func withROM(build Build, rom []byte) Build {
	build.Cartridge = megadrive.NewCartridge(rom)
	build.SHA1 = build.Cartridge.Build().SHA1
	return build
}

// record is all that a measurement leaves behind.
type record struct {
	result    *Result
	framesRun int64
	err       string
	trials    []*Trial
	printed   string
	files     map[string]string
}

// buildsOf returns the base and some variants of it.
func buildsOf(t testing.TB, variants []variant) (builds []Build) {
	t.Helper()
	for i, v := range append([]variant{nil}, variants...) {
		builds = append(builds, v.build(t, fmt.Sprint("build ", i, v)))
	}
	return builds
}

func jobFor(t testing.TB, experiment string, builds []Build) *Job {
	t.Helper()
	j := &Job{Builds: builds, Seed: 1, Workers: 1, Output: new(bytes.Buffer), Out: script.Out{Folder: t.TempDir()}}
	chunk, err := script.Compile("e.lua", []byte(experiment))
	if err == nil {
		j.Experiment, err = Load(t.Context(), "e", chunk, nil, j.Builds[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	j.Open = func(_ context.Context, b Build) (emu.Console, error) {
		return emu.Builtin{Console: megadrive.New(b.Cartridge, megadrive.Options{})}, nil
	}
	j.OpenGuarded = func(_ context.Context, b Build, others []*megadrive.Cartridge, used func(int)) (emu.Console, error) {
		console := megadrive.New(b.Cartridge, megadrive.Options{})
		console.Guard(others, used)
		return emu.Builtin{Console: console}, nil
	}
	return j
}

func run(t testing.TB, j *Job) (r record) {
	t.Helper()
	j.Observe = func(trial *Trial) error {
		r.trials = append(r.trials, trial)
		return nil
	}
	var err error
	if r.result, err = j.Run(t.Context()); err == nil {
		r.framesRun, r.result.FramesRun = r.result.FramesRun, 0
	}
	r.err, r.printed, r.files = strings.ReplaceAll(fmt.Sprint(err), j.Out.Folder, ""), fmt.Sprint(j.Output), map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(j.Out.Folder, "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		r.files[filepath.Base(path)] = string(data)
	}
	return r
}

// runBothWays requires the same of an experiment with sharing as without, and returns both records.
func runBothWays(t *testing.T, experiment string, builds []Build, workers int) (shared, apart record) {
	t.Helper()
	j := jobFor(t, experiment, builds)
	j.Workers = workers
	shared = run(t, j)
	j = jobFor(t, experiment, builds)
	j.OpenGuarded = nil
	apart = run(t, j)
	for i := range min(len(shared.trials), len(apart.trials)) {
		for build, got := range shared.trials[i].Outcomes {
			if want := apart.trials[i].Outcomes[build]; !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\ntrial %d with sharing:\n%+v\nwithout:\n%+v", experiment, i+1, got, want)
			}
		}
	}
	if shared.err != apart.err || shared.printed != apart.printed || !reflect.DeepEqual(shared.result, apart.result) {
		t.Fatalf("%s\nwith sharing: %s\n%s\n%+v\nwithout: %s\n%s\n%+v", experiment, shared.err, shared.printed, shared.result, apart.err, apart.printed, apart.result)
	}
	if !maps.Equal(shared.files, apart.files) {
		t.Fatalf("%s\nthe files differ", experiment)
	}
	return shared, apart
}

// stepsAt returns nine variants, which first differ from the base, and from each other, in about the given frame.
func stepsAt(frame int) (variants []variant) {
	for i := range 9 {
		variants = append(variants, variant{"STEP": frame + i/3, "param.level": i})
	}
	return variants
}

func TestWhatIsShared(t *testing.T) {
	const frames = `for _ = 1, 120 do emu.frameadvance() end `
	const score = `return { score = memory.read_u16_be(sym.Score) }`
	for name, c := range map[string]struct {
		trial    string
		variants []variant
		most     int64 // frames that are run, of 120 on each build
	}{
		"a change that is never used":              {frames + score, []variant{{"F": 2}, {"F": 3}}, 120},
		"a late change":                            {frames + score, stepsAt(112), 200},
		"a parameter that is read late":            {frames + `local level = param.level ` + `emu.frameadvance() return { level = level }`, stepsAt(125), 170},
		"a parameter that is read early":           {`local _ = param.level ` + frames, stepsAt(125), 9 * 120},
		"builds that leave the base":               {`local _ = sym.New ` + frames, []variant{{"sym.New": 1}, {"sym.New": 1, "F": 2}, {"sym.New": 1, "F": 3}}, 2 * 120},
		"a change that is used at once, and often": {frames + score, []variant{{"LOOPS": 50}, {"LOOPS": 50, "STEP": 112}}, 2*120 + 50},
		"frames in a pcall":                        {`pcall(function() ` + frames + ` end) ` + score, []variant{{"F": 2}, {"STEP": 112}}, 2 * 120},
		"a coroutine that gives the keys":          {`local keys = coroutine.wrap(function() while true do coroutine.yield({}) end end) for _ = 1, 120 do joypad.set(keys()) emu.frameadvance() end`, stepsAt(112), 200},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shared, apart := runBothWays(t, `return { trial = function(t) `+c.trial+` end }`, buildsOf(t, c.variants), 1)
			if shared.result == nil || shared.result.Failures != nil || shared.framesRun > c.most || apart.framesRun < int64(120*(1+len(c.variants))) {
				t.Errorf("%d frames are run with sharing, and %d without: %s", shared.framesRun, apart.framesRun, shared.err)
			}
		})
	}
}

// steps are the statements of random scripts. They run between frames, and add what they see to `seen`.
var steps = []string{
	`seen = seen + memory.read_u16_be(sym.Score)`,
	`seen = seen + memory.read_u16_be(sym.Watched) + emu.getregister("D1")`,
	`seen = seen + memory.read_u8(0x1005)`,
	`seen = seen + memory.read_u16_be(0x11000) + memory.read_u8(0x200001)`,
	`seen = seen + memory.read_u32_be(0, "VRAM") % 1000 + memory.read_u8(0x1001, "Z80 RAM")`,
	`seen = seen + (sym.New or 0) + math.random(100)`,
	`seen = seen + param.level`,
	`for name, value in pairs(sym) do text = text .. name .. value end`,
	`seen = seen + (rawget(sym, "New") or 0)`,
	`seen = seen + (next(param) and 1 or 0) + (getmetatable(sym).__newindex and 1 or 0)`,
	`sym.New = (sym.New or 0) + 1`,
	`sym.Score = 0xFF0002`,
	`seen = seen + setmetatable({}, { __index = param }).level`,
	`record(param)`,
	`record { frame = emu.framecount(), seen = seen }`,
	`print(seen, text)`,
	`memory.write_u32_be(0xFF0002, seen)`,
	`memory.usememorydomain("68K RAM") seen = seen + memory.read_u8(0x20000) + memory.read_u8(7) memory.usememorydomain("M68K BUS")`,
	`ids[#ids + 1] = event.on_bus_write(function(_, value) seen = (seen * 3 + value) % 9973 end, sym.Score)`,
	`ids[#ids + 1] = event.on_bus_read(function() seen = seen + 1 end, 0x1006 + math.random(0, 127))`,
	`do local n = 0 ids[#ids + 1] = event.on_bus_exec(function() n = n + 1 seen = seen + n end, 0x202) end`,
	`do local n = 0 event.onframeend(function() n = n + 1 seen = seen + n end, "named") end`,
	`event.onframestart(function() seen = seen + memory.read_u8(0x1005) end, "named")`,
	`event.unregisterbyid(table.remove(ids, 1) or 0) event.unregisterbyname("named")`,
	`saved = memorysavestate.savecorestate()`,
	`if saved then memorysavestate.loadcorestate(saved) end`,
	`seen = seen + counter() + #(words() or "")`,
	`seen = seen + emu.lagcount() + (joypad.get(1).Up and 1 or 0)`,
	`gui.drawPixel(seen % 100, 5, "red")`,
	`if math.random(4) == 1 then client.screenshot("picture") end`,
	`if math.random(4) == 1 then savestate.save("a.state") emu.frameadvance() savestate.load("a.state") end`,
	`if saved then memorysavestate.loadcorestate(saved) savestate.save("b.state") else saved = memorysavestate.savecorestate() end`,
	`pcall(function() for _ = 1, 20 do emu.frameadvance() end error("caught") end)`,
	`pcall(memory.write_u8, 0x1000, 0)`,
	`coroutine.wrap(function() for _ = 1, 20 do emu.frameadvance() end end)()`,
	`do local function deep(n) if n > 0 then deep(n - 1) end emu.frameadvance() end deep(20) end`,
	`string.rep, globalCount = nil, (globalCount or 0) + 1 seen = seen + globalCount`,
	`if seen % 5 == 0 then error("unlucky " .. seen) end`,
	`if seen % 5 == 0 then return { early = sym.Nev + 1 } end`,
	`if seen % 5 == 0 then client.exit() end`,
	`if seen % 5 == 0 then return param end`,
}

func randomPlay(random *rand.Rand, stretches int) string {
	play := `local seen, text, ids, saved = 0, "", {}, nil
		local words, counter = ("a bb ccc dddd"):gmatch("%a+"), coroutine.wrap(function() for n = 1, 1e9 do coroutine.yield(n) end end)
`
	chosen := []string{steps[random.IntN(len(steps))], steps[random.IntN(len(steps))], steps[random.IntN(len(steps))], steps[random.IntN(len(steps))]}
	for range stretches {
		play += fmt.Sprintf("for _ = 1, %d do joypad.set({ Up = math.random(2) == 1 }) emu.frameadvance() end\n%s\n", random.IntN(25), chosen[random.IntN(len(chosen))])
	}
	return play
}

func randomVariant(random *rand.Rand) variant {
	choices := []variant{
		{"A": 2}, {"A": 3}, {"B": 2}, {"C": 2}, {"D": 2}, {"E": 2}, {"F": 2}, {"F": 3}, {"G": 1}, {"G": 2}, {"FATAL": 1}, {"LOOPS": 50}, {"STEP": 20 + random.IntN(100)},
		{"sym.New": 1}, {"sym.New": 2}, {"sym.Nevv": 1}, {"sym.Watched": 0xFF0004}, {"param.level": 2}, {"param.other": 1},
	}
	v := variant{}
	for range random.IntN(4) {
		maps.Copy(v, choices[random.IntN(len(choices))])
	}
	return v
}

// FuzzSharing plays random scripts on random builds, with sharing and without.
func FuzzSharing(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		setup := "setup = function() " + strings.NewReplacer("record(", "type(", "record {", "type {").Replace(randomPlay(random, 3)) +
			` keep("first") for _ = 1, 20 do emu.frameadvance() end keep("second") end,`
		experiment := fmt.Sprintf("return { repeats = 2, max_frames = %d, %s\ntrial = function()\n%s return { seen = seen, text = text } end }",
			60+random.IntN(200), []string{"", setup, "setup_each = true, " + setup}[random.IntN(3)], randomPlay(random, 8))
		variants := make([]variant, 1+random.IntN(4))
		for i := range variants {
			variants[i] = randomVariant(random)
		}
		workers := 1 // Several workers would write a file of one name in any order.
		if !slices.ContainsFunc([]string{"savestate.save(", "screenshot"}, func(call string) bool { return strings.Contains(experiment, call) }) {
			workers += 3 * random.IntN(2)
		}
		shared, apart := runBothWays(t, experiment, buildsOf(t, variants), workers)
		t.Logf("%d frames are run with sharing, and %d without: %s", shared.framesRun, apart.framesRun, shared.err)
	})
}

// TestSharingInFreeGames changes random bytes of real games, whose sound drivers and transfers read the ROM in their own ways.
func TestSharingInFreeGames(t *testing.T) {
	const experiment = `return {
		setup = function() for frame = 1, 600 do joypad.set({ Start = frame % 100 >= 90 }) emu.frameadvance() end end,
		trial = function()
			for frame = 1, 400 do joypad.set({ Start = frame % 100 == 50, Right = frame % 90 < 60, B = frame % 30 < 9 }) emu.frameadvance() end
			local sum = 0
			for at = 0, 0xFFFC, 4 do sum = (sum * 31 + memory.read_u32_be(at, "VRAM") + memory.read_u8(at / 8, "Z80 RAM")) % 999983 end
			return { sum = sum }
		end }`
	for name, game := range map[string]testenv.Game{"Miniplanets": testenv.Miniplanets, "Project MD": testenv.ProjectMD, "platformer": testenv.Platformer} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rom, err := os.ReadFile(game.Path(t))
			if err != nil {
				t.Fatal(err)
			}
			builds, random := []Build{withROM(Build{Name: "base"}, rom)}, rand.New(rand.NewPCG(1, 2))
			for range 40 {
				changed, places := slices.Clone(rom), ""
				for range 4 {
					at := random.IntN(len(rom) >> random.IntN(4))
					changed[at] ^= 1
					places += fmt.Sprintf(" $%X", at)
				}
				builds = append(builds, withROM(Build{Name: places}, changed))
			}
			shared, apart := runBothWays(t, experiment, builds, 1)
			if shared.result == nil {
				t.Fatal(shared.err)
			}
			differing := slices.DeleteFunc(shared.result.Builds[1:], func(b Totals) bool { return b.PlayedAsBase })
			if t.Logf("%d frames of %d; %d builds differ", shared.framesRun, apart.framesRun, len(differing)); shared.framesRun >= apart.framesRun || len(differing) == 0 {
				t.Fail()
			}
		})
	}
}

// BenchmarkShortTrial shows what a trial costs apart from its frames.
func BenchmarkShortTrial(b *testing.B) {
	for _, name := range []string{"shared", "apart"} {
		b.Run(name, func(b *testing.B) {
			j := jobFor(b, `return { trial = function() return { score = memory.read_u16_be(sym.Score) } end }`, buildsOf(b, nil))
			if j.Experiment.Repeats = b.N; name == "apart" {
				j.OpenGuarded = nil
			}
			b.ReportAllocs()
			if _, err := j.Run(b.Context()); err != nil {
				b.Fatal(err)
			}
		})
	}
}
