package lmast_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/games/lmast"
	"romgraft/internal/front/jobs/jobstest"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
)

func TestInjuryOddsAndCheck(t *testing.T) {
	disc := filepath.Join(t.TempDir(), "disc.iso")
	b := uitest.Open(t, ui.Start{}, lmast.Game{})
	b.Eval(`$("form[data-job=standin]").closest("details").open = true, standIn.fields.name.value = "lmast-pal"`)
	b.Fill("form[data-job=standin] [name=output]", disc+kb.Enter)
	b.Click("#to-mods")
	b.Click(".tick[value=lmaster-max]")
	b.Sees("#plan", "injury-odds")
	b.Sees(".param:has([name='injury-odds.factor']) .range", "1 to 2 on this disc")
	b.Fill("[name='injury-odds.factor']", "3")
	b.Sees("#plan", "Give a whole number: 1 to 2 on this disc.")
	b.Look("factor")
	b.Reload() // The range is found again, although the remembered value is outside it.
	b.Sees("#plan", "Give a whole number: 1 to 2 on this disc.")
	b.Click(".param:has([name='injury-odds.factor']) .reset")
	b.Sees("#plan", "Every guard holds")
	b.Click("#tab-injuries")
	b.Sees("#injuries .result", "two years")
	b.Fill("#injuries [name=fatigue]", "1000"+kb.Enter)
	b.Sees("#injuries .result", "fatigue 1000")
	b.Look("injuries")
	if got, want := b.Eval(`$$("#injuries path.pie").length`), fmt.Sprint(3*11*2); got != want {
		t.Errorf("%s bars, not %s", got, want)
	}
	b.Sees("#injuries .result", "kind 8")
	b.Fill("#injuries [name=age]", "35"+kb.Enter) // Without injury-row, this reads past the table.
	b.Sees("#injuries .result", "kind 8\t0.0\tunknown > 0.0\tunknown > 4.0")
	b.Look("injuries-unknown")

	b.Click("#tab-check")
	b.Click("#check .go")
	b.Sees("#check .result", "0 failed, 4 skipped")
	b.Click("#check .save-report")
	b.Until("browser.folder")
	b.Click("#browser-here")
	b.Sees("#check .saved", "disc-check.md")
	b.Look("check")
}

func TestThePlanListsWholeFiles(t *testing.T) {
	b := uitest.Open(t, ui.Start{Image: jobstest.StandIn(t, lmast.Game{}, "lmast-pal"), Pack: growingPack(t)}, lmast.Game{})
	b.Click("#to-mods")
	b.Click(".tick[value=grow]")
	b.Sees("#plan-total", "whole files")
	b.Click("#plan summary")
	b.Sees("#plan", "adds NEW/A.BIN, 110000 bytes")
	b.Look("files")
}
