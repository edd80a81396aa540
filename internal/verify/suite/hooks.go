package suite

import (
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/interp"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/image/loader"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
	"romgraft/internal/verify/live"
	"romgraft/internal/verify/prove"
)

// Hook is what a hook, or a patch of code, can change. It is worked out for the mods that have no proof.
type Hook struct {
	Mod     string   `json:"mod"`
	Site    string   `json:"site"`
	File    string   `json:"file,omitempty"` // the overlay that Address is an offset in
	Address uint32   `json:"address"`
	Pos     diag.Pos `json:"place"`
	Changes []Change `json:"changes"`
	Assumes []string `json:"assumes"`
	// Incomplete says why more may change than is listed.
	Incomplete *diag.Message `json:"incomplete,omitempty"`
}

// ChangeKind says where a change lies.
type ChangeKind string

// The kinds.
const (
	InRegister ChangeKind = "register"
	InMemory   ChangeKind = "memory"
	InExit     ChangeKind = "exit"
	InHardware ChangeKind = "hardware"
	InCalls    ChangeKind = "calls"
	Crash      ChangeKind = "crash"
)

// Change is one thing that can differ, and for a register or memory, what the game does with it next.
type Change struct {
	Kind ChangeKind `json:"kind"`
	Name string     `json:"name"`
	// Part says which bytes of a register can differ, if not all of them.
	Part string `json:"part,omitempty"`
	live.Answer
	// Instruction is the one at At, and Others counts the further ones that read the same memory.
	Instruction string `json:"instruction,omitempty"`
	Others      int    `json:"other_readers,omitempty"`
}

// describeHooks surveys the code of some mods. A mod that cannot be built is left out, with a notice.
func (s *Suite) describeHooks(ctx context.Context, mods []string) (hooks []Hook, err error) {
	hooks = []Hook{}
	for _, mod := range mods {
		c := s.asked
		modded, err := c.Target.Make(ctx, c.ModdedRequest([]string{mod}), c.Output)
		if ctx.Err() != nil {
			return hooks, ctx.Err()
		} else if err != nil {
			c.Notify(diag.Noticef("the hooks of %s are not listed, since it cannot be built", mod).Commandf("see why with build --dry-run --mod %s", mod).
				Pagef("tick it under “Mods”, and the plan says why"))
			continue
		}
		described, err := s.describeHooksOf(ctx, mod, modded)
		if err != nil {
			return hooks, err
		}
		hooks = append(hooks, described...)
	}
	return hooks, nil
}

func (s *Suite) describeHooksOf(ctx context.Context, mod string, modded *plan.Plan) (hooks []Hook, err error) {
	main, err := s.prepareBase(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.base.Mods, func(m pack.Chosen) bool { return m.Name == mod }) {
		return nil, nil // It is on both sides.
	}
	sites := slices.DeleteFunc(slices.Clone(modded.Edits), func(e plan.Edit) bool {
		space, _ := modded.Image.Space(e.File)
		return space != main && !space.IsOverlay() || !slices.Contains(e.Owners, mod) || e.Kind != plan.Hook && (e.Kind != plan.Patch || !e.HasCode())
	})
	if len(sites) == 0 {
		return nil, nil
	}
	c := s.asked
	c.Against = ""
	both, err := loadBuilds(ctx, c, loadedProof{}, s.base, modded)
	if err != nil {
		return nil, err
	}
	names := namesOf(c, modded)
	names.Loaded = both.placements()[0]
	sides, err := both.sides(names.Loaded)
	if err != nil {
		return nil, err
	}
	sides.Resolve, sides.Effort = names.Span, s.Effort
	game := main
	if names.Loaded != nil {
		game = sides.Old
	}
	d := describer{live.New(game), game, (&view.View{Symbols: sides.Symbols}).Style(game)}
	step, done := s.asked.Progress(mod, int64(len(sites)))
	defer done()
	for _, site := range sites {
		base, isInOverlay := loader.BaseOf(names.Loaded, site.File)
		survey, err := prove.SurveySite(ctx, sides, notation.Span(base+site.Address, len(site.New)))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sites, func(e plan.Edit) bool { return e.Site == site.Site && e.Address != site.Address }) {
			site.Site = d.style.Names(base + site.Address) // Each place of the site has a name of its own.
		}
		hook := Hook{
			Mod: mod, Site: site.Site, Address: site.Address, Pos: diag.Pos{File: site.Pos.File, Line: site.Pos.Line},
			Changes: d.changes(survey, base+site.Address), Assumes: d.assumptions(survey), Incomplete: survey.Incomplete,
		}
		if isInOverlay {
			hook.File, hook.Assumes = site.File, append(hook.Assumes, prove.LoadedOverlay{File: site.File, Bases: []uint32{base}}.String())
		}
		hooks = append(hooks, hook)
		step(1)
	}
	return hooks, nil
}

// describer puts a survey into words, and adds what the game's own code does next.
type describer struct {
	game  *live.Program
	space *image.Space
	style isa.Style
}

func (d describer) changes(survey *prove.Survey, site uint32) []Change {
	changes := []Change{}
	for _, crash := range survey.Crashes {
		changes = append(changes, Change{Kind: Crash, Name: crash})
	}
	for _, exit := range survey.Exits {
		changes = append(changes, Change{Kind: InExit, Name: d.exitName(exit)})
	}
	for _, register := range survey.Registers {
		changes = append(changes, d.register(register, site))
	}
	for _, memory := range survey.Memory {
		changes = append(changes, d.memory(memory))
	}
	if survey.ThroughPointer {
		changes = append(changes, Change{Kind: InMemory, Name: "memory", Answer: live.Answer{Use: live.Unknown, Reason: "it is written through a pointer"}})
	}
	if survey.Hardware {
		changes = append(changes, Change{Kind: InHardware, Name: "the accesses to hardware"})
	}
	if survey.Calls {
		changes = append(changes, Change{Kind: InCalls, Name: "the calls to " + d.names(survey.Stubbed) + ", or their arguments"})
	}
	for i, c := range changes {
		if c.Use == live.Read && c.At != 0 {
			changes[i].Instruction = d.instruction(c.At)
		}
	}
	return changes
}

// instruction prints an instruction, with its delay slot if it has one.
func (d describer) instruction(address uint32) string {
	code, _ := d.space.Around(address)
	text, length := d.space.CPU.AppendText(nil, code.From(address), address, d.style)
	if in, _ := d.game.Decode(address); in.Delayed {
		slot := address + uint32(length)
		text, _ = d.space.CPU.AppendText(append(text, "; "...), code.From(slot), slot, d.style)
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

func (d describer) assumptions(survey *prove.Survey) []string {
	list := append([]string{}, survey.Assumes...)
	if survey.Stubbed != nil {
		list = append(list, "nothing is changed by "+d.names(survey.Stubbed)+", which was too much to follow")
	}
	return list
}

func (d describer) register(register prove.ChangedRegister, site uint32) Change {
	change := Change{Kind: InRegister, Name: register.Name, Answer: live.Answer{Use: live.Overwritten}}
	var all uint16
	for _, exit := range slices.Sorted(maps.Keys(register.Bytes)) {
		all |= register.Bytes[exit]
		switch bytes := live.Bytes(register.Bytes[exit]); exit {
		case prove.UnknownExit:
			change.Answer = change.Or(live.Answer{Use: live.Unknown, Reason: "the code leaves by a computed jump"})
		case interp.ReturnAddress:
			change.Answer = change.Or(d.game.RegisterAfterReturn(site, register.Number, bytes))
		default:
			change.Answer = change.Or(d.game.Register(exit, register.Number, bytes))
		}
	}
	const wholeRegister = 8 // Few instructions of the R5900 use the upper half of one.
	if low, high := bits.TrailingZeros16(all), bits.Len16(all); all != 0 && (low > 0 || high < min(register.Size, wholeRegister)) {
		change.Part = fmt.Sprintf("bits %d-%d", 8*low, 8*high-1)
	}
	return change
}

func (d describer) memory(memory notation.Range) Change {
	change := Change{Kind: InMemory, Name: d.name(memory.Start), Part: notation.Count(memory.Len(), "byte")}
	change.Answer = live.Answer{Use: live.Unknown, Reason: "no instruction reads it by its address, but one may through a pointer"}
	if readers := d.game.Readers(memory); readers != nil {
		change.Answer, change.Others = live.Answer{Use: live.Read, At: readers[0]}, len(readers)-1
	}
	return change
}

func (d describer) exitName(exit prove.Exit) string {
	switch exit {
	case prove.UnknownExit:
		return "a computed address"
	case interp.ReturnAddress:
		return "the routine's caller"
	}
	return d.name(exit)
}

func (d describer) name(address uint32) string {
	if name := d.style.Names(address); name != "" {
		return name
	}
	return fmt.Sprintf("$%06X", address)
}

func (d describer) names(addresses []uint32) string {
	names := make([]string, len(addresses))
	for i, address := range addresses {
		names[i] = d.name(address)
	}
	return strings.Join(names, ", ")
}
