package unpacker

import (
	"bytes"
	"context"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/interp"
	"romgraft/internal/image"
)

// A routine may run for this many instructions, and for so many more with each byte that it gives. The slowest unpackers, which
// decode bit by bit, need about a hundred for a byte.
const (
	firstSteps   = 2_000_000
	stepsPerByte = 300
	mostSteps    = 200_000_000
	mostStray    = 128 << 10 // bytes of working memory
)

// Job is packed data, and the routine to unpack it with.
type Job struct {
	Call
	Program *image.Space
	At      uint32
	// Packed, if it is set, is put in spare memory and unpacked in place of what the program has at At.
	Packed []byte
	Limit  int // the most bytes that the result may have
}

// Limit returns the most that a routine can unpack on a platform: all of a small RAM, and otherwise what fits in spare memory.
func Limit(rules image.Rules) int { return min(rules.MainRAM.Len(), 6<<20) }

// Result is what a routine has done.
type Result struct {
	Data   []byte
	Stored int // how many packed bytes it read
	// Borrowed spans the bytes before those that it also read. Some formats copy from whatever lies there.
	Borrowed notation.Range
	Effects  []Effect
	// Obstacle, if it is not empty, says why no hook can stand in for the routine. It completes "the routine ...".
	Obstacle string
}

// trial is one run of a routine.
type trial struct {
	memory        *memory
	from, to      uint32
	before, after map[Operand]uint32 // the registers
	end           interp.Position
	stackMoved    bool
}

// Unpack runs the routine three times, with different junk in all that the call does not set. That shows whether the result depends
// on anything else, and what becomes of each register.
func Unpack(ctx context.Context, job Job) (*Result, error) {
	if !holdsInstruction(job.Program, job.Routine) {
		return nil, diag.Errorf("there is no code at $%06X", job.Routine).Commandf("check the routine's address with `romgraft dis`").
			Pagef("check the routine's address")
	}
	var trials []*trial
	for n := range 3 {
		t, m := job.run(ctx, n)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if m == nil && n > 0 && !bytes.Equal(t.memory.output, trials[0].memory.output) {
			m = diag.Errorf("gives a result that depends on other registers, or on RAM").Nextf(`give its further arguments, as in set = { "d0.w" = 0 }`)
		}
		if m == nil && n == 0 && t.memory.readEnd == t.memory.start && job.ignoresSource(ctx, t) {
			m = diag.Errorf("reads nothing at %s, which %s points to", hexAddress(job.At), job.From)
		}
		if m != nil {
			m.Text = "the routine at " + hexAddress(job.Routine) + " " + m.Text
			return nil, m.Commandf("check routine, from, to and at; `romgraft assets` finds them by playing the game").Pagef("check routine, from, to and at")
		}
		trials = append(trials, t)
	}
	first := trials[0].memory
	result := &Result{Data: first.output, Stored: int(first.readEnd - first.start), Borrowed: first.borrowed}
	result.Effects, result.Obstacle = effectsOf(trials, job.Call)
	return result, nil
}

// ignoresSource reports whether a routine gives the same for another address. One that has been hooked knows its data by the address
// alone, without reading there.
func (job Job) ignoresSource(ctx context.Context, first *trial) bool {
	job.At += 2
	other, failed := job.run(ctx, 0)
	return failed == nil && bytes.Equal(other.memory.output, first.memory.output)
}

func holdsInstruction(program *image.Space, address uint32) bool {
	code, inside := program.Around(address)
	if !inside || address%uint32(len(program.CPU.Nop())) != 0 {
		return false
	}
	_, valid := program.CPU.Decode(code.From(address), address)
	return valid
}

// registersOf returns the general registers and the flags, without those that the calling itself takes.
func registersOf(cpu interp.CPU) (registers []Operand) {
	stack := cpu.Named("sp")
	for i, name := range cpu.Names() {
		switch width := cpu.Width([]int{i}); {
		case slices.Contains(stack, i) || slices.Contains([]string{"sr", "ra", "sa", "acc", "hi", "lo"}, name) || name[0] == 'f' && name != "fp":
		case width == 1:
			registers = append(registers, Operand{Register: name})
		case width == 32:
			registers = append(registers, Operand{Register: name, Size: 4})
		}
	}
	return registers
}

func snapshot(cpu interp.CPU) map[Operand]uint32 {
	values := map[Operand]uint32{}
	for _, register := range registersOf(cpu) {
		values[register] = uint32(cpu.Get(cpu.Named(register.Register)[0]))
	}
	return values
}

func put(cpu interp.CPU, m *memory, operand Operand, value uint32) {
	switch operand.Where {
	case InRegister:
		register := cpu.Named(operand.Register)[0]
		cpu.Set(register, int64(int32(uint32(cpu.Get(register))&^mask(operand.Size)|value)))
	case OnStack:
		m.Poke(cpu.Unmirror(cpu.Position().Stack+operand.Address), operand.Size, value)
	default:
	}
}

// prepare sets up the call of trial n. Each has its buffer at another address, so that a pointer into it can be told from a constant.
func (job Job) prepare(n int) (*trial, interp.CPU) {
	const bufferStep, stackRoom, overshoot = 0x1230, 0x4000, 0x100
	m := &memory{program: job.Program, seed: uint64(n + 1)}
	cpu := job.Program.CPU.NewInterpreter(m)
	cpu.Reset(interp.Junk{Seed: interp.Mix(m.seed), Aligned: true, Avoid: &job.Program.Hardware.Pages})
	t := &trial{memory: m, from: job.At, to: cpu.SpareMemory() + uint32(n+1)*bufferStep}
	if job.Packed != nil {
		t.from = cpu.SpareMemory() + uint32(job.Limit) + 0x10000 + job.At%16
		m.packed, m.foreign = job.Packed, notation.Span(t.from, min(len(job.Packed), job.Limit))
	}
	if job.To.Where == AtAddress {
		t.to = job.To.Address
	}
	if job.To.Where != ToVideo {
		m.buffer = notation.Span(t.to, job.Limit+overshoot)
	}
	stack := cpu.Unmirror(cpu.Position().Stack)
	m.start, m.readEnd, m.stack = t.from, t.from, notation.Span(stack-stackRoom, 2*stackRoom)
	for _, register := range registersOf(cpu) {
		if register.Size == 0 { // Each flag has to be seen both ways.
			cpu.Set(cpu.Named(register.Register)[0], int64(n&1))
		}
	}
	put(cpu, m, job.From, t.from)
	put(cpu, m, job.To, t.to)
	for _, setting := range job.Set {
		put(cpu, m, setting.Operand, setting.Value)
	}
	t.before = snapshot(cpu)
	// Returning at once shows where the routine has to end.
	entry := cpu.Position().Stack
	t.end = cpu.Return()
	cpu.Set(cpu.Named("sp")[0], int64(int32(entry)))
	return t, cpu
}

type anyBlock struct{}

func (anyBlock) Allows(uint32, bool) bool { return true }

// run returns a message that completes "the routine ...", if the trial fails.
func (job Job) run(ctx context.Context, n int) (*trial, *diag.Message) {
	t, cpu := job.prepare(n)
	m, blocks := t.memory, map[uint32]interp.Block{}
	at, block := cpu.Jump(job.Routine), interp.Block(nil)
	for steps, rounds := 0, 0; at.PC != t.end.PC; rounds++ {
		if !job.Program.CPU.HasFixedLength() {
			block = cpu.Prepare(at.PC, anyBlock{}, block)
		} else if block = blocks[at.PC]; block == nil {
			block = cpu.Prepare(at.PC, anyBlock{}, nil)
			blocks[at.PC] = block
		}
		next, completed, fault := block.Run(at.InDelaySlot)
		steps += completed
		switch {
		case fault != nil:
			return nil, diag.Errorf("crashes near %s: %v", hexAddress(at.PC), fault)
		case len(m.output) > job.Limit:
			return nil, diag.Errorf("does not stop: it has unpacked more than %d KiB", job.Limit>>10)
		case m.stray > mostStray:
			return nil, diag.Errorf("does not stop: it has written %d KiB to other places than to", mostStray>>10)
		case steps > min(firstSteps+stepsPerByte*len(m.output), mostSteps) || rounds%4096 == 0 && ctx.Err() != nil:
			return nil, diag.Errorf("does not return: after %d instructions it is at %s, and has unpacked %s", steps, hexAddress(at.PC), notation.Count(len(m.output), "byte"))
		}
		at = next
	}
	t.after, t.stackMoved = snapshot(cpu), at.Stack != t.end.Stack
	if gap := slices.Index(m.filled, false); gap >= 0 && job.To.Where == AtAddress { // The game's other variables follow a fixed buffer.
		m.output, m.filled = m.output[:gap], nil
	}
	switch gap := slices.Index(m.filled, false); {
	case len(m.output) == 0:
		return nil, diag.Errorf("writes nothing to %s, given %s in %s", job.To, hexAddress(job.At), job.From)
	case gap >= 0:
		return nil, diag.Errorf("leaves a gap in what it writes, %s after %s", notation.Count(gap, "byte"), job.To)
	}
	return t, nil
}
