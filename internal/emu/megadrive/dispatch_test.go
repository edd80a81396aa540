package megadrive

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkDispatch times simple 68000 instructions in a loop whose jumps the host can predict, in one that is too long for that,
// and in a short one in RAM.
func BenchmarkDispatch(b *testing.B) {
	simple := strings.Split("add.w d0,d1|move.w (a0),d2|moveq #3,d3|cmp.w d1,d2|and.w #5,d4|move.l d1,4(a0)|"+
		"lsl.w #2,d5|lea 4(a0),a1|sub.l d1,d6|tst.b (a0)|swap d1|or.w d2,d3", "|")
	for _, c := range []struct {
		length int
		start  string
	}{{12, "$1000"}, {4000, "$1000"}, {12, "$FF2000"}} {
		length, start := c.length, c.start
		b.Run(fmt.Sprint(length, "@", start), func(b *testing.B) {
			random, loop := rand.New(rand.NewPCG(1, 2)), []string{".l: addq.l #1,d7"}
			for len(loop) < length-1 {
				loop = append(loop, simple[random.IntN(len(simple))])
			}
			c := consoleRunning(b, "lea $FF1000,a0 | jmp "+start+" | org $1000 | "+strings.Join(loop, " | ")+" | bra .l", Options{})
			copy(c.RAM[0x2000:], c.cart.rom[0x1000:])
			turnsBefore := c.cpu.R[7]
			for b.Loop() {
				c.RunFrame()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(c.cpu.R[7]-turnsBefore)/float64(length), "ns/instruction")
		})
	}
}
