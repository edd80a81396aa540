package season

import (
	"bytes"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/mod/plan"
)

// Generate gives the mod's source the tables and the symbols that season.s lists.
func Generate(e *plan.Editor) error {
	// The source guards only the sites that it changes. It also calls these, or relies on them for the game's checksum.
	for _, routine := range []string{"BatteryRead", "BatteryWrite", "BatterySum", "PlainVBlank"} {
		if _, err := e.Site(routine); err != nil {
			return err
		}
	}
	rom := e.ROM()
	l, err := ReadLeague(rom)
	if err != nil {
		return err
	}
	if err := checkEditorLines(rom, len(l.Teams)); err != nil {
		return err
	}
	if len(l.Guests) > 0 {
		e.Notify(diag.Noticef("season: no division is known for %s, so each joins the smallest", strings.Join(l.Guests, ", ")))
	}
	e.Define("TEAMS", uint32(len(l.Teams)))
	e.Define("DIVISIONS", uint32(len(l.Divisions)))
	e.Define("ROSTER_HASH", l.Hash())
	defineMenu(e)
	defineStreaks(e)
	defineBanners(e, rom, len(l.Teams))
	for _, table := range []struct {
		label string
		data  []byte
	}{{"Teams", l.teamTable()}, {"Schedule", l.scheduleTable()}, {"DivisionNames", l.divisionTable()}, {"Font", font()}} {
		address, err := e.Alloc(len(table.data), table.label)
		if err == nil {
			err = e.Write(address, table.data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkEditorLines refuses a ROM in which an option of the editor NOSE4Web saves lines inside the season's save.
// With the option, the routine that saves lines starts with a call of the editor's code, and a nop.
func checkEditorLines(rom []byte, teams int) error {
	const routineAt, linesAt, linesEnd = 0x8928, 0x1EC0, journalAt
	start := rom[routineAt:][:8] // The ROM is long enough, since the league was read from beyond this address.
	hasOption := bytes.HasPrefix(start, []byte{0x4E, 0xB9}) && bytes.HasSuffix(start, []byte{0x4E, 0x71})
	saveEnd := saveOffset + figuresAt + teams*figuresSize
	if !hasOption || saveEnd <= linesAt {
		return nil
	}
	return diag.Errorf("this ROM saves lines in battery RAM that a season of %d teams needs, so each would overwrite the other", teams).
		Notef("it has NOSE4Web's option \"Any skater at any position in Edit Lines\" (anyPosition): $%06X holds %v", routineAt, notation.Hex(start)).
		Notef("that option uses $%X-$%X of battery RAM, and the season $%X-$%X", linesAt, linesEnd-1, saveOffset, saveEnd-1).
		Commandf("make the ROM again with that option off, or build the rest with --without season").
		Pagef("make the ROM again with that option off, or untick season")
}

func defineMenu(e *plan.Editor) {
	if e.Holds("OptionChanger") && e.Holds("ValuePrinter") && e.Holds("Print") {
		e.Define("MENU", 1)
		return
	}
	e.Define("MENU", 0)
	e.Notify(diag.Noticef("season: this ROM's main menu has other code, so Continue Season, New Season and Exhibition are offered after Start"))
}

func defineStreaks(e *plan.Editor) {
	if e.Holds("RollStreaks") {
		e.Define("STREAKS", 1)
		return
	}
	e.Define("STREAKS", 0)
	e.Notify(diag.Noticef("season: the routine that rolls the players' streaks was not found in this ROM, so season games have none"))
}

func defineBanners(e *plan.Editor, rom []byte, teams int) {
	b, err := findBanners(rom, teams)
	if err != nil {
		e.Define("BANNERS", 0)
		e.Notify(diag.Noticef("season: the screens have team names in place of banners: %v", err))
		return
	}
	e.Define("BANNERS", 1)
	e.Define("BANNER_TILES", uint32(b.count))
	e.Define("BannerTiles", uint32(b.tiles))
	e.Define("BannerCells", uint32(b.cells))
	e.Define("BannerPalette", uint32(b.palette))
}
