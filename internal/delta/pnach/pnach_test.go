package pnach

import (
	"fmt"
	"regexp"
	"testing"
)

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

func TestRead(t *testing.T) {
	written := File{Title: "Game", Comment: "patch=not a patch", Patches: []Patch{{Address: 0x100001, Bytes: []byte{1, 2, 3}}}}.Bytes()
	info, problems := Read("cheats/SLES-54151_3cb245d5.pnach", "\uFEFF"+string(written)+"[Wide]\r\npatch = 1, IOP, 10, bytes, 0102 // two\r\n")
	if !Is(written) || problems != nil || fmt.Sprint(info) != "{Game [Wide] 3 SLES-54151 3CB245D5}" {
		t.Errorf("%v, %v", info, problems)
	}
	for line, want := range map[string]string{
		"patch=1,EE,00100000,word,0xAACC80": `x.pnach:2:26: error: the value "0xAACC80" is not bare hex.*\n.*\n.*\n  next: write 00AACC80`,
		"patch=1,EE, $100000,word,1":        `2:13: error: the address "\$100000".*\n.*\n.*\n  next: write 00100000`,
		"patch=1,EE,100000,word,1 ; one":    "a comment starts with //",
		"patch=1,EE,100000,long,1":          `2:19: error: "long" is not a type`,
		"patch=1,ee,100000,word,1":          `"ee" is not a processor`,
		"patch=9,EE,100000,word,1":          `"9" is not a time`,
		"patch=1,EE,100000,bytes,123":       "two digits for each byte",
		"patch=1,EE,100000,1":               "this has 4",
	} {
		if _, problems := Read("x.pnach", "// first\n"+line); !regexp.MustCompile(want).MatchString(problems.Error()) {
			t.Errorf("%s gave %v", line, problems)
		}
	}
}
