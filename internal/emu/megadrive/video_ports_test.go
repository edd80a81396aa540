package megadrive

import (
	"fmt"
	"strings"
	"testing"
)

// videoMacros are for programs that try the video chip. Such a program stores its results through a2, from $FF0000 on.
const videoMacros = `
VRAM_READ equ 0
VRAM equ 1
CRAM equ 3
VSRAM_READ equ 4
VSRAM equ 5
CRAM_READ equ 8
BYTE_READ equ 12
DMA equ $20
COPY equ $30
command	macro	; code, address
	move.l #(((\1)&3)<<30)|(((\2)&$3FFF)<<16)|(((\1)&$3C)<<2)|((\2)>>14),(a1)
	endm
set	macro	; register, value
	move.w #$8000|((\1)<<8)|(\2),(a1)
	endm
put	macro	; words
	rept narg
	move.w #\1,(a0)
	shift
	endr
	endm
get	macro	; how many words
	rept \1
	move.w (a0),(a2)+
	endr
	endm
status	macro	; mask
	move.w (a1),d0
	and.w #\1,d0
	move.w d0,(a2)+
	endm
length	macro
	set 19,(\1)&$FF
	set 20,(\1)>>8
	endm
source	macro
	set 21,((\1)>>1)&$FF
	set 22,((\1)>>9)&$FF
	set 23,(\1)>>17
	endm
until	macro	; a bit of the status's low byte, beq for set or bne for clear
.u\@:	btst #\1,1(a1)
	\2.s .u\@
	endm
line	macro
.l\@:	cmp.b #\1,8(a0)
	bne.s .l\@
	endm
	lea $FF0000,a2
	bra.w Program
Words:	dc.w $0102,$0304,$0506,$0708,$090A,$0B0C,$0D0E,$0F10
Program:
`

// videoResults runs such a program for some frames, and returns the words that it has stored.
func videoResults(t *testing.T, code string, options Options, frames int) (*Console, string) {
	t.Helper()
	console := consoleRunning(t, videoMacros+" "+code, options)
	for range frames {
		console.RunFrame()
	}
	var words []string
	for at := uint32(0xFF0000); at < console.cpu.R[8+2]; at += 2 {
		words = append(words, fmt.Sprintf("%04X", console.Read(at, 2)))
	}
	return console, strings.Join(words, " ")
}

func TestVideoPorts(t *testing.T) {
	const (
		fill     = "set 15,1 | set 23,$80 | "
		readBack = " | until 1,bne | set 15,2 | command VRAM_READ,0 | get "
	)
	for name, c := range map[string]struct{ code, want string }{
		"narrow reads show the FIFO's oldest word": {
			"command VRAM,0 | put $1111,$F999,$3333,$4444,$5555 | command CRAM_READ,0 | get 2 | command VSRAM_READ,0 | get 1 | command BYTE_READ,2 | get 1",
			"F111 F111 F800 F999"},
		"a write to no memory takes an entry": {
			"command VRAM,0 | put $1000,$2000,$3000,$4000 | command 7,0 | put $5000 | command CRAM_READ,0 | get 1 | command VRAM_READ,0 | get 1", "2000 1000"},
		"a transfer passes through the FIFO": {
			"length 6 | source Words | command VRAM+DMA,0 | command VSRAM_READ,0 | get 1 | command BYTE_READ,0 | get 1", "0000 0502"},
		"bytes swap at an odd address of VRAM only": {
			"command VRAM,1 | put $1234 | command CRAM,1 | put $0246 | command VRAM_READ,1 | get 1 | command CRAM_READ,1 | get 1", "3412 0246"},
		"VSRAM has 40 words":                   {"command VSRAM,0 | put $123 | command VSRAM,80 | put $456 | command VSRAM_READ,78 | get 2", "0000 0123"},
		"mode 4 has no register above 10":      {"set 1,$70 | set 15,4 | set 1,$74 | command VRAM,0 | put 1,2" + readBack + "3", "0001 0002 0000"},
		"a register write spoils the code":     {"command VRAM,0 | set 15,2 | put 1" + readBack + "1", "0000"},
		"half a command keeps the other half":  {"command VSRAM,0 | move.w #$4002,(a1) | put $77 | command VSRAM_READ,2 | get 1", "0077"},
		"the status ends half a command":       {"move.w #$C000,(a1) | tst.w (a1) | command VRAM,0 | put 5" + readBack + "1", "0005"},
		"a fill writes the high byte":          {fill + "length 4 | command VRAM+DMA,0 | put $1234" + readBack + "4", "1234 1212 0012 0000"},
		"a fill of CRAM takes the oldest word": {"command VRAM,0 | put 2,4,6,8 | set 23,$80 | length 2 | command CRAM+DMA,0 | put $E | until 1,bne | command CRAM_READ,0 | get 4", "000E 0004 0004 0000"},
		"a word changes a running fill": {
			fill + "length $100 | command VRAM+DMA,0 | put $1234 | moveq #9,d0 | dbf d0,* | put $5678" + readBack + "2 | command VRAM_READ,$FE | get 3",
			"1234 1212 5656 5656 0000"},
		"a fill is busy from its command to its end": {
			fill + "length $100 | status 2 | command VRAM+DMA,0 | status 2 | put 0 | status 2 | line 0 | status 2", "0000 0002 0002 0000"},
		"no DMA starts while it is disabled": {
			fill + "length 2 | set 1,$64 | command VRAM+DMA,0 | set 1,$74 | status 2 | move.w #$4000,(a1) | put $1234" + readBack + "2", "0000 1234 0000"},
		"disabling DMA leaves a fill waiting":  {fill + "length 3 | command VRAM+DMA,0 | set 1,$64 | command VRAM,0 | put $1234" + readBack + "2", "1234 1212"},
		"a plain command cancels a fill":       {fill + "length 3 | command VRAM+DMA,0 | command VRAM,0 | status 2 | put $1234" + readBack + "2", "0000 1234 0000"},
		"a fill moves the source register too": {"source Words | " + fill + "length 2 | command VRAM+DMA,8 | put 0 | until 1,bne | set 23,0 | length 1 | command VRAM+DMA,0" + readBack + "1", "0506"},
		"a copy ignores the code's target": {
			"command VRAM,4 | put $1234,$5678 | set 15,1 | length 3 | source 8 | set 23,$C0 | command CRAM+COPY,0 | status 2" + readBack + "2", "0002 1234 0078"},
		"the FIFO fills during the picture": {
			"command VRAM,0 | line 10 | status $300 | move.l d0,(a0) | move.l d0,(a0) | move.l d0,(a0) | status $200 | line 12 | status $300", "0200 0000 0200"},
		"but not in the blank": {"command VRAM,0 | move.l d0,(a0) | move.l d0,(a0) | move.l d0,(a0) | status $300", "0200"},
		"a transfer leaves the FIFO full": {
			"length 8 | source Words | line 10 | command VRAM+DMA,0 | status $300 | line 13 | status $300", "0100 0200"},
		"a read waits until it is empty": {"command VRAM,0 | line 10 | move.l d0,(a0) | move.l d0,(a0) | command VRAM_READ,0 | tst.w (a0) | status $300", "0200"},
		// A line has 16 free slots, and a word takes two. The last four words are still in the FIFO.
		"a line takes eight words": {"command VRAM,0 | line 10 | moveq #87,d0 | .w: move.w d0,(a0) | dbf d0,.w | clr.b (a2)+ | move.b 8(a0),(a2)+", "0014"},
		"or nine with 40 columns":  {"set 12,$81 | command VRAM,0 | line 10 | moveq #97,d0 | .w: move.w d0,(a0) | dbf d0,.w | clr.b (a2)+ | move.b 8(a0),(a2)+", "0014"},
		"the counter latches once": {"line 10 | set 0,2 | until 3,beq | set 0,6 | move.b 8(a0),(a2)+ | set 0,4 | move.b 8(a0),(a2)+", "0AE0"},
	} {
		if _, got := videoResults(t, c.code, Options{}, 2); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// TestFreeSlotsAreUneven times the FIFO. With a VRAM word in every two slots, the longest wait spans the horizontal blank, and is
// over twice the shortest.
func TestFreeSlotsAreUneven(t *testing.T) {
	console, _ := videoResults(t, "set 12,$81 | command VRAM,0", Options{}, 1)
	chip, shortest, longest := console.vdp, int64(1<<62), int64(0)
	now := chip.LineStart + 50*3420
	for word := range 100 {
		resume := chip.WriteData(now, 0)
		if word > 4 {
			shortest, longest = min(shortest, resume-now), max(longest, resume-now)
		}
		now = resume
	}
	if shortest > 260 || longest < 2*shortest {
		t.Errorf("the waits are from %d to %d clocks", shortest, longest)
	}
}
