package nhl94_test

import (
	"os"
	"testing"

	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/m68k/motorola"
	"romgraft/internal/front/jobs"
)

// otherReader is one that v5.1W could have. It is called, not jumped to, and for it X is A, Y is B, Z is C, and Mode is Start.
const otherReader = `
	org $1A49A
	jsr ($1FFBC4).l
	move.w #0,($A11100).l
	movem.l (sp)+,d1/a0
	rts
	org $1FFBC4
	bsr.s .cycle
	moveq #$3F,d0
	and.b d1,d0
	lsr.w #6,d1
	and.b #$C0,d1
	or.b d1,d0
	bsr.s .cycle
	bsr.s .cycle
	and.w #$0F,d1
	and.b .buttons(pc,d1.w),d0
	rts
.cycle:	move.b #0,(a0)
	move.b (a0),d1
	move.b #$40,(a0)
	lsl.w #8,d1
	move.b (a0),d1
	rts
.buttons: dc.b $0F,$2F,$1F,$3F,$4F,$6F,$5F,$7F,$8F,$AF,$9F,$BF,$CF,$EF,$DF,$FF`

func TestYGoalieKeepsWhatTheHacksReaderDoes(t *testing.T) {
	game := standIn(t, v51w)
	rom, err := os.ReadFile(game.Image)
	must(t, err)
	reader, err := asm.Assemble("reader.s", []byte(otherReader), asm.Options{CPU: motorola.Syntax{}}, 0)
	must(t, err)
	const call, callSize, body = 0x1A49A, 20, 0x1FFBC4
	copy(rom[call:], reader.Bytes[:callSize])
	copy(rom[body:], reader.Bytes[body-call:])
	game.Image = t.TempDir() + "/hack.bin"
	must(t, os.WriteFile(game.Image, rom, 0o600))

	const bot = `game.start {}
		local RAW_PAD = 0xFFBEF6
		local function defending() return game.carrier() ~= nil and game.side(game.carrier()) == game.VISITOR and not game.is_goalie(game.player(1)) end
		game.play("the visitors to have the puck", sym.Carrier, 20000, defending)
		local start = memorysavestate.savecorestate()
		for _, button in ipairs { "X", "Z", "Mode", "B", "Y" } do
			memorysavestate.loadcorestate(start)
			game.hold(3, { [button] = true })
			print(string.format("%s %02X %s", button, memory.read_u8(RAW_PAD), tostring(game.is_goalie(game.player(1)))))
		end`
	const kept = "X BF false\nZ DF false\nMode 7F false\nB EF false\n"
	for mod, want := range map[string]string{"boot-check": kept + "Y EF false", "y-goalie": kept + "Y FF true"} {
		if got, _ := play(t, jobs.RunJob{Game: game}, bot, mod); got != want {
			t.Errorf("with %s:\n%s", mod, got)
		}
	}
}
