package megadrive

import (
	"reflect"
	"testing"
)

func TestBreakpointsHitWhatTheyNameAndNothingElse(t *testing.T) {
	const code = `move.l #$52804E75,$FF1000 | moveq #9,d1 | jmp $1000 | org $1000
		.l: move.l d1,$FF2000 | move.b $FF2003,d2 | move.w $E02002,d2 | jsr $FF1000 | jsr $E01000 | dbf d1,.l`
	for _, c := range []struct {
		trigger Trigger
		address uint32
		want    int
	}{
		{OnExecute, 0x1000, 10}, {OnExecute, 0x1006, 10}, {OnExecute, 0x1002, 0}, // the last is an operand
		{OnExecute, 0xFF1000, 20}, {OnExecute, 0xFF1002, 20}, {OnExecute, 0xFF1004, 0},
		{OnWrite, 0xFF1FFF, 0}, {OnWrite, 0xFF2000, 10}, {OnWrite, 0xFF2003, 10}, {OnWrite, 0xFF2004, 0},
		{OnRead, 0xFF2001, 0}, {OnRead, 0xFF2002, 10}, {OnRead, 0xFF2003, 20}, {OnRead, 0x2003, 0},
	} {
		watched, plain, hits := consoleRunning(t, code, Options{}), consoleRunning(t, code, Options{}), 0
		watched.Break(c.trigger, c.address, func(Hit) { hits++ })
		watched.Break(c.trigger, c.address+6, func(Hit) { t.Error("a removed breakpoint was hit") })()
		watched.Load(watched.Save())
		plain.Load(plain.Save())
		watched.RunFrame()
		plain.RunFrame()
		if hits != c.want || !reflect.DeepEqual(watched.Save(), plain.Save()) {
			t.Errorf("%+v: %d hits, and d0 is %d", c, hits, watched.cpu.R[0])
		}
	}
}

func TestATraceHasEveryInstruction(t *testing.T) {
	const code, turn = "jmp $1000 | org $1000 | moveq #5,d3", 10 // then bra.s *, which takes that many cycles
	traced, plain := consoleRunning(t, code, Options{}), consoleRunning(t, code, Options{})
	var steps []Step
	traced.Trace(func(s Step) { steps = append(steps, s) })
	traced.RunFrame()
	traced.Trace(nil)
	end := traced.cpu.Cycles
	traced.RunFrame()
	plain.RunFrame()
	plain.RunFrame()
	if len(steps) < 6 || steps[4].PC != 0x1000 || steps[4].Registers[3] != 0 || steps[5].Registers[3] != 5 {
		t.Fatalf("the trace starts with %+v", steps[:min(len(steps), 6)])
	}
	if waited := int64(len(steps) - 5); steps[5].Cycles+turn*waited != end || !reflect.DeepEqual(traced.Save(), plain.Save()) {
		t.Errorf("%d turns from cycle %d to %d", waited, steps[5].Cycles, end)
	}
}
