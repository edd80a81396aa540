package pnach

import "testing"

func TestFile(t *testing.T) {
	f := File{Title: "Game\npatch=1", Comment: "one\ntwo", Patches: []Patch{
		{Comment: "unaligned", Address: 0x100001, Bytes: []byte{1, 2, 3, 4, 5, 6, 7, 8}},
		{When: EveryFrame, Address: 0xAACC80, Bytes: []byte{0x81, 0x3E}},
	}}
	const want = `gametitle=Game patch=1
// one
// two

// unaligned
patch=0,EE,00100001,byte,00000001
patch=0,EE,00100002,short,00000302
patch=0,EE,00100004,word,07060504
patch=0,EE,00100008,byte,00000008
patch=1,EE,00AACC80,short,00003E81
`
	if got := string(f.Bytes()); got != want {
		t.Error(got)
	}
	if name := Name("SLES-54151", 0x3CB245D5) + " " + Name("", 0xAB); name != "SLES-54151_3CB245D5.pnach 000000AB.pnach" {
		t.Error(name)
	}
}
