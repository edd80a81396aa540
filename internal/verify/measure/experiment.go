// Package measure runs an experiment's trials on several builds of a game, and compares them. Prepare makes the builds,
// and Job.Run plays each trial on all of them from the same state and seed. Package stats computes the intervals.
package measure

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/lua/script"
)

// DefaultMaxFrames is the number of frames after which a trial counts as hung. It is ten minutes of NTSC play.
const DefaultMaxFrames = 36_000

// Experiment is what an experiment's script declares.
type Experiment struct {
	Name      string
	About     string
	Mods      []string
	SetupEach bool // whether each build runs the setup itself, in place of sharing the states of the base
	Factors   []script.List
	Repeats   int
	MaxFrames int
	// HandlesExceptions is for a game that raises illegal instructions or address errors on purpose.
	HandlesExceptions bool
	Params            map[string]script.Scalar
	By                []Axis // the default breakdown, which the job may replace

	// inRounds is set if the number of repeats is not known in advance. Trials are then numbered one repeat after another.
	inRounds bool
	chunk    *script.Chunk
	library  *script.Library
}

var (
	experimentKeys = []string{"about", "mods", "setup", "setup_each", "factors", "repeats", "trial", "params", "max_frames", "handles_exceptions", "map", "by"}
	// reserved are the names that a factor cannot have, because the trial's argument and the CSV use them.
	reserved = []string{"build", "state", "repeat", "seed"}
)

// namesOn returns what the script finds in sym and param on a build.
func (e *Experiment) namesOn(build Build) script.Names {
	params := map[string]script.Scalar{}
	maps.Copy(params, build.Params)
	maps.Copy(params, e.Params)
	return script.Names{Symbols: build.Symbols, Params: params}
}

// sandbox returns fresh globals for the script on a build. The options need to hold only what is the caller's own.
func (e *Experiment) sandbox(ctx context.Context, build Build, options script.Options) *script.Sandbox {
	names := e.namesOn(build)
	options.Library, options.Symbols, options.Params, options.Steps = e.library, names.Symbols, names.Params, trialSteps
	return script.New(ctx, options)
}

// declarationSandbox returns a sandbox for reading what the script declares. A script may read memory
// as it loads, so it gets a console, but one that refuses to run frames.
func (e *Experiment) declarationSandbox(ctx context.Context, build Build) *script.Sandbox {
	sandbox := e.sandbox(ctx, build, script.Options{Output: io.Discard})
	sandbox.Drive(emu.Builtin{Console: megadrive.New(build.Cartridge, megadrive.Options{})}, script.Out{}).Before = func() error {
		return diag.Errorf("the script runs frames as it loads").At(diag.Pos{File: e.chunk.Path}).Nextf("move that into setup or trial")
	}
	return sandbox
}

// Load reads an experiment.
func Load(ctx context.Context, name string, chunk *script.Chunk, library *script.Library, base Build) (*Experiment, error) {
	e := &Experiment{Name: name, Params: map[string]script.Scalar{}, chunk: chunk, library: library}
	spec, err := e.declarationSandbox(ctx, base).ReadSpec(chunk, experimentKeys...)
	if err != nil {
		return nil, err
	}
	e.Mods = spec.Strings("mods")
	e.Factors = spec.Lists("factors")
	e.Repeats = spec.Count("repeats", 1)
	e.MaxFrames = spec.Count("max_frames", DefaultMaxFrames)
	var problem *diag.Message
	e.By, problem = ParseAxes(spec.Strings("by"))
	if problem != nil {
		spec.Errorf("by", "%s", problem.Text).TakeSteps(problem)
	}
	about, _ := script.Get[lua.LString](spec, "about", `"what it measures"`)
	each, _ := script.Get[lua.LBool](spec, "setup_each", "true")
	handles, _ := script.Get[lua.LBool](spec, "handles_exceptions", "true")
	e.About, e.SetupEach, e.HandlesExceptions = string(about), bool(each), bool(handles)
	script.Get[*lua.LFunction](spec, "setup", "function() ... end")
	if _, ok := script.Get[*lua.LFunction](spec, "trial", "function(t) ... end"); !ok && spec.Problems == nil {
		spec.Errorf("trial", "the experiment has no trial").Nextf("add trial = function(t) ... return { result = value } end")
	}
	if table, ok := script.Get[*lua.LTable](spec, "params", "{ name = default }"); ok {
		fields, err := script.Fields("params", table)
		spec.Problems.Add(diag.Place(err, diag.Pos{File: chunk.Path}).Err())
		for _, field := range fields {
			e.Params[field.Name] = field.Value
		}
	}
	for _, factor := range e.Factors {
		if slices.Contains(reserved, factor.Name) {
			spec.Errorf(factor.Name, "a factor cannot be called %s", factor.Name).Nextf("rename it; %s are taken", strings.Join(reserved, ", "))
		}
	}
	return e, spec.Problems.Err()
}

// Set applies the settings that name the experiment's own parameters, as NAME=V or EXPERIMENT.NAME=V, and returns the others.
func (e *Experiment) Set(settings []string) (others []string, err error) {
	var problems diag.List
	for _, setting := range settings {
		key, text, _ := strings.Cut(setting, "=")
		name := strings.TrimPrefix(key, e.Name+".")
		value, ok := e.Params[name]
		if !ok {
			if near := diag.Nearest(name, maps.Keys(e.Params)); near != "" {
				problems.Add(diag.Errorf("the experiment has no parameter %s", name).Nextf("did you mean %s?", near))
			}
			others = append(others, setting)
			continue
		}
		e.Params[name], ok = script.ParseScalar(value.Kind, text)
		if !ok {
			problems.Add(diag.Errorf("%s cannot be %q", key, text).At(diag.Pos{File: e.chunk.Path}).Nextf("give a value like its default, %v", value))
		}
	}
	return others, problems.Err()
}

// Build is one ROM that trials run on.
type Build struct {
	Name      string
	SHA1      string
	Cartridge *megadrive.Cartridge
	Symbols   map[string]uint32
	Params    map[string]script.Scalar
	Changes   []Change // where it differs from the base
}

// Trial is one combination of start state, factors and repeat, with its outcome on each build.
type Trial struct {
	Number   int // from 1
	State    string
	Factors  []script.Field
	Repeat   int // from 1
	Seed     uint32
	Outcomes []Outcome

	start int // the position of its state
	// lane tells apart the combinations of state and factors whose repeats take turns. It is 0 where each has all its repeats in a row.
	lane int
}

// maxTrials is the most trials that one build may be given.
const maxTrials = 1 << 31

// combinations counts those of the factors. In floating point the product cannot overflow, and it is exact within maxTrials.
func (e *Experiment) combinations() float64 {
	combinations := 1.0
	for _, factor := range e.Factors {
		combinations *= float64(len(factor.Values))
	}
	return combinations
}

// countTrials returns the number of trials on each build, from some number of start states.
func (e *Experiment) countTrials(states int) (int, error) {
	combinations := e.combinations()
	trials := float64(states) * combinations * float64(e.Repeats)
	if trials > maxTrials {
		return 0, diag.Errorf("the experiment comes to more than the limit of 2,147,483,648 trials").At(diag.Pos{File: e.chunk.Path}).
			Notef("states × combinations of factors × repeats is at least %d × %.0f × %d", states, combinations, e.Repeats).Nextf("use fewer repeats, factors or states")
	}
	return int(trials), nil
}

// trial works out a trial from its number. Repeats change fastest, or in rounds slowest, then the last
// factor. The seed does not depend on the number, so more repeats or states leave earlier trials as they were.
func (e *Experiment) trial(number int, states []string, seed uint64) *Trial {
	t := &Trial{Number: number, Repeat: (number-1)%e.Repeats + 1, Factors: make([]script.Field, len(e.Factors))}
	rest := (number - 1) / e.Repeats
	if e.inRounds {
		cells := len(states) * int(e.combinations())
		rest = (number - 1) % cells
		t.Repeat, t.lane = (number-1)/cells+1, rest
	}
	hash := fnv.New64a()
	for i, factor := range slices.Backward(e.Factors) {
		level := rest % len(factor.Values)
		t.Factors[i] = script.Field{Name: factor.Name, Value: factor.Values[level]}
		rest /= len(factor.Values)
		_, _ = hash.Write(binary.BigEndian.AppendUint32(nil, uint32(level))) // Writing to a hash never fails.
	}
	t.start, t.State = rest, states[rest]
	_, _ = hash.Write(binary.BigEndian.AppendUint64([]byte(t.State), uint64(t.Repeat)))
	t.Seed = uint32(rand.NewPCG(hash.Sum64(), seed).Uint64() >> 33)
	return t
}
