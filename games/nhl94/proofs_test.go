package nhl94_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"romgraft/games/nhl94"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/verify/prove"
)

func TestEveryProofHolds(t *testing.T) {
	for _, name := range []string{retail, v51w} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := jobs.Quiet(nhl94.Game{}).Prove(t.Context(), jobs.Comparison{Game: standIn(t, name)}, nil)
			must(t, err)
			for _, proof := range result.Proofs {
				if proof.Failed > 0 {
					t.Errorf("%s: %v", proof.Name, proof.Failure.Why)
				} else if proof.Verdict != prove.Proved {
					t.Errorf("%s is only tested: %v", proof.Name, proof.NotProved)
				}
			}
			for _, gap := range result.Unreached {
				t.Errorf("no case reaches %v: %s", gap.Pos, gap.Text)
			}
			// The one only takes out a call, and the other is all data.
			if want := []string{"boot-check", "rosters"}; !slices.Equal(result.Unproved, want) {
				t.Errorf("the mods without a proof are %v, not %v", result.Unproved, want)
			}
		})
	}
}

// A hook is covered if proofs that have exits, run without the others, reach the first line of its body.
func TestEveryHookHasAProofThatRunsOnThroughTheGame(t *testing.T) {
	t.Parallel()
	paths, err := fs.Glob(nhl94.Game{}.Pack(), "proofs/*.lua")
	must(t, err)
	var names []string
	for _, file := range paths {
		text, err := fs.ReadFile(nhl94.Game{}.Pack(), file)
		must(t, err)
		if regexp.MustCompile(`(?m)^ +exits +=`).Match(text) {
			names = append(names, strings.TrimSuffix(path.Base(file), ".lua"))
		}
	}
	result, err := jobs.Quiet(nhl94.Game{}).Prove(t.Context(), jobs.Comparison{Game: standIn(t, v51w)}, names)
	must(t, err)
	missed, hooks := slices.Concat(result.Unreached, result.Unchecked), 0
	for mod, sources := range sourcesByMod(t) {
		for file, text := range sources {
			for _, hook := range regexp.MustCompile(`(?m)^\s+\.hook\s+(\w+).*\n(?:;.*\n)*`).FindAllStringSubmatchIndex(text, -1) {
				hooks++
				first := diag.Pos{File: "nhl94:" + file, Line: 1 + strings.Count(text[:hook[1]], "\n")}
				isNamed := func(name string) bool { return strings.HasPrefix(name, mod) }
				if !slices.ContainsFunc(names, isNamed) || slices.ContainsFunc(missed, func(gap prove.Gap) bool { return gap.Pos == first }) {
					t.Errorf("no proof with exits runs the hook of %s at %s", mod, text[hook[2]:hook[3]])
				}
			}
		}
	}
	if hooks == 0 {
		t.Error("no hook was found in the pack's sources")
	}
}

// sourcesByMod returns the text of the NHL '94 pack's sources. A mod has a file or a folder of its own name.
func sourcesByMod(t *testing.T) map[string]map[string]string {
	t.Helper()
	sources := map[string]map[string]string{}
	for _, pattern := range []string{"*.s", "*/*.s"} {
		paths, err := fs.Glob(nhl94.Game{}.Pack(), pattern)
		must(t, err)
		for _, file := range paths {
			text, err := fs.ReadFile(nhl94.Game{}.Pack(), file)
			must(t, err)
			mod, _, _ := strings.Cut(strings.TrimSuffix(file, ".s"), "/")
			if sources[mod] == nil {
				sources[mod] = map[string]string{}
			}
			sources[mod][file] = string(text)
		}
	}
	return sources
}

// slip is a mistake that a hook's author could make.
type slip struct{ proof, file, old, new string }

var slips = []slip{
	{"pass-target", "pass-target.s", "btst    #HUMAN,oFlags(a3)", "btst    #HUMAN,oFlags(a1)"},
	{"pass-target", "pass-target.s", "moveq   #0,d2", "clr.w   d2"},
	{"pass-receive", "pass-receive.s", "cmp.w   oNumber(a2),d2", "cmp.b   oNumber+1(a2),d2"},
	{"pass-receive", "pass-receive.s", "add.w   oY(a2),d1", "nop"},
	{"pass-receive", "pass-receive.s", "move.w  PassTarget,d2", "move.w  PassTarget,d3\n move.w d3,d2"},
	{"pass-assist", "pass-assist.s", "or.b    d0,3(sp)", "move.b  d0,3(sp)"},
	{"pass-assist", "pass-assist.s", "move.w  d0,PadDirection", "nop"},
	{"pass-assist", "pass-assist.s", "not.l   d4", "nop"},
	{"goalie-pass-receiver", "goalie-pass.s", "ble.s   .next", "beq.s   .next"},
	{"goalie-pass-receiver", "goalie-pass.s", "neg.w   d1", "nop"},
	{"goalie-pass-receiver", "goalie-pass.s", "moveq   #-1,d4", "moveq   #-1,d6"},
	{"goalie-pass-flight", "goalie-pass.s", ".most:  cmp.w   #MOST_FLIGHT,d2", ".most:  cmp.w   #MOST_FLIGHT+1,d2"},
	{"blue-line-roll", "blue-line.s", "cmp.w   #blp,d1", "cmp.l   #blp,d1"},
	{"blue-line-roll", "blue-line.s", ".done:  .displaced", ".done:  .displaced\n tst.w d3"},
	{"blue-line-lift", "blue-line.s", "lsr.w   #blz,d0", "lsr.w   #blz+1,d0"},
	{"blue-line-reach", "blue-line.s", "movea.l (sp)+,a0", "nop"},
	{"blue-line-stick", "blue-line.s", "tst.w   oRole(a2)", "move.w  oRole(a2),d0"},
	{"arrow", "arrow.s", "equ 320", "equ 288"},
	{"fighting-check", "fighting.s", "tst.w   (FightSetting).w", "tst.w   (FightSetting+2).w"},
	{"fighting-menu", "fighting.lua", "sym.Options - ROW", "sym.Options - ROW + 2"},
	{"fighting-na-label", "fighting-na.s", "jmp     Print", "jsr     Print"},
	{"fighting-na-label", "fighting-na.s", "equ $12", "equ $10"},
	{"fighting-na-check", "fighting-na.s", "beq.s   .none", "bne.s   .none"},
	{"y-goalie-reader", "y-goalie.s", "bset    #BUTTON_B,d0", "nop"},
	{"y-goalie-reader", "y-goalie.s", "not.b   d2", "clr.b   d2"},
	{"y-goalie-reader", "y-goalie.s", "tst.w   GoalieControl(a0)", "tst.w   GoalieControl"},
	{"blue-line-lift", "blue-line.s", "cmp.w   #bld,ShotLength", "cmp.w   #bld+1,ShotLength"},
	{"blue-line-roll", "blue-line.s", "moveq   #100,d0", "moveq   #99,d0"},
	{"blue-line-roll-onward", "blue-line.s", ".done:  .displaced", ".done:  .displaced\n tst.w d3"},
	{"blue-line-stick-onward", "blue-line.s", ".ends:  clr.w   ShotLength", ".ends:  clr.w   ShotLength\n moveq #0,d0"},
	{"y-goalie-switch", "y-goalie.s", "movea.l (sp)+,a0", "addq.l  #4,sp"},
	{"y-goalie-switch", "y-goalie.s", "cmp.w   #TEAM_OBJECTS,d6", "cmp.w   #TEAM_OBJECTS-1,d6"},
}

// retailSlips are in the pad reader that only the retail game gets.
var retailSlips = []slip{
	{"y-goalie-reader", "y-goalie.s", "move.w  #0,(Z80_BUS).l", "nop"},
	{"y-goalie-reader", "y-goalie.s", "equ $0F02", "equ $0002"},
	{"y-goalie-reader", "y-goalie.s", "bsr     Cycle                   ; the fourth", "nop ;"},
	{"y-goalie-reader", "y-goalie.s", "and.w   #%0010,d1", "moveq #0,d1"},
}

func TestEveryProofFailsOnABrokenHook(t *testing.T) {
	failOnEach(t, standIn(t, v51w), slips)
	failOnEach(t, standIn(t, retail), retailSlips)
}

func failOnEach(t *testing.T, game jobs.Game, slips []slip) {
	t.Helper()
	for _, slip := range slips {
		t.Run(slip.proof, func(t *testing.T) {
			t.Parallel()
			source, err := fs.ReadFile(nhl94.Game{}.Pack(), slip.file)
			must(t, err)
			if !bytes.Contains(source, []byte(slip.old)) {
				t.Fatalf("%s has no %s", slip.file, slip.old)
			}
			broken, key := jobs.Game{Image: game.Image, Pack: t.TempDir()}, map[string]string{".s": "source", ".lua": "script"}[path.Ext(slip.file)]
			manifest := fmt.Sprintf("format = 1\nname = 'broken'\nextends = 'nhl94'\nmod.%s.%s = %q", strings.TrimSuffix(slip.file, path.Ext(slip.file)), key, slip.file)
			must(t, os.WriteFile(filepath.Join(broken.Pack, "pack.toml"), []byte(manifest), 0o600))
			must(t, os.WriteFile(filepath.Join(broken.Pack, slip.file), bytes.Replace(source, []byte(slip.old), []byte(slip.new), 1), 0o600))
			result, err := jobs.Quiet(nhl94.Game{}).Prove(t.Context(), jobs.Comparison{Game: broken}, []string{slip.proof})
			must(t, err)
			if result.Proofs[0].Failed == 0 {
				t.Errorf("it holds with %q in place of %q", slip.new, slip.old)
			}
		})
	}
}
