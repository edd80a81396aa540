package megadrive

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/base/testenv"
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

// TestWaitsRunTheSameWithAndWithoutSkipping joins instructions into loops in ROM and in RAM, of which some only wait. The
// interrupts change d6, d7 and a variable, on which some of the loops depend.
func TestWaitsRunTheSameWithAndWithoutSkipping(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Split("nop;moveq #8,d1;move.w d0,d2;move.b d2,d0;move.l d7,d3;and.w d1,d0;andi.b #$88,d0;and.w d7,d0;swap d2;"+
		"addq.w #1,d3;addx.w d1,d1;scs d4;tst.w d0;tst.b (a2);cmp.b d6,d7;btst #2,d0;btst #3,d0;btst #5,d2;btst d6,d0;btst #1,d7;"+
		"lea 4(a0),a3;movea.l a1,a3;move.w (a2),d2;move.b 0(a2,d1.w),d4;move.w sr,d4;move.w d0,ccr;moveq #20,d4 | dbf d4,*;"+
		"bmi.s *+4 | nop;bcs.s *+4 | moveq #0,d3;bne.w *+5", ";")
	reads := strings.Split("move.w (a1),d0;move.w $C00004,d0;move.b 1(a1),d0;btst #3,1(a1);move.w (a1),ccr;move.w (a2),d0;move.w 8(a0),d0", ";")
	for range 300 {
		body := []string{reads[random.IntN(len(reads))]}
		for range random.IntN(4) {
			body = slices.Insert(body, random.IntN(len(body)+1), pieces[random.IntN(len(pieces))])
		}
		code := fmt.Sprintf(`lea $FF2000,a2 | lea Wait,a4 | lea $FF1000,a5 | movem.l (a4),d0-d7 | movem.l d0-d7,(a5)
			move.w #$8164,(a1) | move.w #$%X,(a1) | move.w #$8014,(a1) | move.w #$2000,sr
			.again: jsr (%s) | add.l d0,4(a2) | move.w 8(a0),d5 | add.w d5,8(a2) | move.w d6,(a2) | bra.s .again
			Wait: %s | %s Wait | rts`,
			0x8A00+random.IntN(256)>>random.IntN(9), []string{"a4", "a4", "a5"}[random.IntN(3)],
			strings.Join(body, " | "), []string{"beq.s", "bne.s", "bpl.s", "bra.s"}[random.IntN(4)])
		skipping := consoleRunning(t, code, Options{})
		plain := skipping.Clone()
		withoutShortcuts(plain)
		for range 4 {
			skipping.RunFrame()
			plain.RunFrame()
			if skipping.cpu.State() != plain.cpu.State() || skipping.RAM != plain.RAM || skipping.vdp.SpriteFlags != plain.vdp.SpriteFlags {
				t.Fatalf("frame %d of %s:\n%+v\n%+v", plain.Frame, code, skipping.cpu.State(), plain.cpu.State())
			}
		}
	}
}

// TestEveryROMRunsTheSameWithAndWithoutShortcuts plays whatever else lies beside the free games.
func TestEveryROMRunsTheSameWithAndWithoutShortcuts(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(testenv.Miniplanets.Path(t)), "*.bin"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		rom, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		fast, plain := New(NewCartridge(rom), Options{}), New(NewCartridge(rom), Options{})
		withoutShortcuts(plain)
		for frame := 50; frame <= 1000; frame += 50 {
			play(fast, frame)
			play(plain, frame)
			if !reflect.DeepEqual(fast.Save(), plain.Save()) {
				t.Errorf("%s differs by frame %d", filepath.Base(path), frame)
				break
			}
		}
	}
}

func TestCodeInRAMMayChangeAtAnyTime(t *testing.T) {
	// The routine counts in the constant of its own next instruction, and adds that up.
	const code = `lea Routine,a2 | lea $FFFF1000,a3 | movem.l (a2),d0-d3 | movem.l d0-d3,(a3) | moveq #0,d0 | move.w #999,d1
		.l: jsr (a3) | dbf d1,.l | .again: jsr 14(a3) | bra.s .again
		Routine: addq.l #1,6(a3) | addi.l #0,d0 | rts | nop | rts`
	c := consoleRunning(t, code, Options{})
	c.RunFrame()
	if c.cpu.R[0] != 1000*1001/2 {
		t.Errorf("the sum is %d", c.cpu.R[0])
	}
	const addq, rts = 0x5284, 0x4E75 // addq.l #1,d4
	if err := c.Write(0xFF100E, 4, addq<<16|rts); err != nil {
		t.Fatal(err)
	}
	c.RunFrame()
	if c.cpu.R[4] < 1000 {
		t.Errorf("the new code ran %d times", c.cpu.R[4])
	}
}
