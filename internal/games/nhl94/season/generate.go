package season

import (
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/plan"
)

// Generate gives the mod's source the tables and the symbols that season.s lists.
func Generate(e *plan.Editor) error {
	// The source guards only what it changes. These it calls.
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
	if len(l.Guests) > 0 {
		e.Notify(diag.Noticef("season: no division is known for %s, so each joins the smallest", strings.Join(l.Guests, ", ")))
	}
	e.Define("TEAMS", uint32(len(l.Teams)))
	e.Define("DIVISIONS", uint32(len(l.Divisions)))
	e.Define("ROSTER_HASH", l.Hash())
	defineMenu(e)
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

func defineMenu(e *plan.Editor) {
	if e.Holds("OptionChanger") && e.Holds("ValuePrinter") {
		e.Define("MENU", 1)
		return
	}
	e.Define("MENU", 0)
	e.Notify(diag.Noticef("season: this ROM's main menu has other code, so Continue Season, New Season and Exhibition are offered after Start"))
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
