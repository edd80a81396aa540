package megadrive

import (
	"bytes"
	"fmt"
	"testing"
)

var fourPads = [MaxPads]Buttons{Up | A, Left | B | X, Right | C | Y, Down | Start | Z | Mode}

// runWithFourPads runs some code for a frame, and returns the bytes that it has put at (a2)+.
func runWithFourPads(t *testing.T, code string, options Options) []byte {
	t.Helper()
	console := consoleRunning(t, "lea $FF0000,a2 | "+code, options)
	for i, held := range fourPads {
		console.SetPad(i+1, held)
	}
	console.RunFrame()
	end, _ := console.Register("A2")
	return console.RAM[:uint16(end)]
}

func TestTheFourWayPlayConnectsThePadThatIsChosen(t *testing.T) {
	const choose = "move.b #$40,$A10003 | move.b #$40,$A10009 | move.b #$7F,$A1000B | move.b #$%dC,$A10005 | "
	const cycle = "pulse 0 | pulse $40 | "
	if got := runWithFourPads(t, fmt.Sprintf(choose, 7)+"move.b $A10003,(a2)+", Options{Adaptor: FourWayPlay}); got[0]&3 != 0 {
		t.Errorf("asked whether it is there, it answers $%02X", got[0])
	}
	// Each pad gives Start and A, then its other usual buttons, and in the third cycle its extra ones.
	for socket, want := range [][]byte{{0x22, 0x7E, 0x20, 0x7F}, {0x33, 0x6B, 0x30, 0x6B}, {0x33, 0x57, 0x30, 0x5D}, {0x11, 0x7D, 0x10, 0x76}} {
		code := fmt.Sprintf(choose, socket) + cycle + "move.w d0,(a2)+ | " + cycle + cycle + "move.w d0,(a2)+"
		if got := runWithFourPads(t, code, Options{Adaptor: FourWayPlay}); !bytes.Equal(got, want) {
			t.Errorf("pad %d gives % X, want % X", socket+1, got, want)
		}
	}
}

func TestTheTeamPlayerSendsEveryPadInTurn(t *testing.T) {
	const read = `move.b #$60,$A10003 | move.b #$60,$A10009 | move.b $A10003,(a2)+ | moveq #$20,d1 | moveq #%d,d2
		.next: move.b d1,$A10003 | move.b $A10003,(a2)+ | eor.b #$20,d1 | dbf d2,.next | move.b #$60,$A10003 | move.b $A10003,(a2)+`
	for threeButtons, want := range map[bool]string{false: "3F001111EBFBEB7DDD763", true: "3F000000EBBE7DD73"} {
		var got string
		for i, b := range runWithFourPads(t, fmt.Sprintf(read, len(want)-3), Options{Adaptor: TeamPlayer, ThreeButtons: threeButtons}) {
			got += fmt.Sprintf("%X", b&0x0F)
			if b>>4&1 != b>>5&1 {
				t.Errorf("step %d is not answered: $%02X", i, b)
			}
		}
		if got != want {
			t.Errorf("it sends %s, want %s", got, want)
		}
	}
}

func TestAStateKeepsItsAdaptor(t *testing.T) {
	console := consoleRunning(t, "", Options{})
	console.Load(consoleRunning(t, "", Options{Adaptor: TeamPlayer}).Save())
	if console.Pads() != 4 {
		t.Errorf("there are %d pads", console.Pads())
	}
}
