package editor

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"romgraft/games/nhl94/standin"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/outfile"
)

var romTeams = sync.OnceValues(func() ([]team.Team, error) {
	rom, err := standin.Retail.Build()
	if err != nil {
		return nil, err
	}
	return team.Read(rom)
})

// desk is a user with the retail stand-in. Each step opens the folder anew, as each of the page's requests does.
type desk struct {
	*testing.T
	Workspace
}

func newDesk(t *testing.T) desk {
	d := desk{t, Workspace{Room: 1 << 16, Dir: filepath.Join(t.TempDir(), "teams"), Journal: filepath.Join(t.TempDir(), "edits.json")}}
	var err error
	d.ROM, err = romTeams()
	d.must(err)
	return d
}

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) refused(err error, text string) {
	d.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		d.Errorf("expected a refusal with %q, found %v", text, err)
	}
}

func (d desk) open() *Session {
	d.Helper()
	s, err := Open(d.Workspace)
	d.must(err)
	return s
}

func (d desk) do(edits ...Edit) {
	d.Helper()
	for _, e := range edits {
		d.must(d.open().Do(d.Context(), e))
	}
}

func (d desk) save() error { return d.open().Save(d.Context(), outfile.NewSet()) }

func (d desk) team(code string) Team {
	teams := d.open().View().Teams
	return teams[slices.IndexFunc(teams, func(t Team) bool { return t.Code == code })]
}

func (d desk) label(code string, index int) string { return d.team(code).Players[index].Label }

func (d desk) set(code string, index int, field, value string) Edit {
	return Edit{Do: Set, Team: code, Player: d.label(code, index), Field: field, Value: value}
}

func (d desk) files() map[string]string {
	contents, err := teamfile.ReadOrEmpty(d.Dir)
	d.must(err)
	files := map[string]string{}
	for name, content := range contents {
		files[name] = string(content.Data)
	}
	return files
}

func (d desk) write(name, text string) {
	d.must(os.MkdirAll(d.Dir, 0o700))
	d.must(os.WriteFile(filepath.Join(d.Dir, name), []byte(text), 0o600))
}

// change edits a team's file as another program would.
func (d desk) change(code string, how func(*teamfile.File)) {
	folder, err := teamfile.OpenOrEmpty(d.Dir)
	d.must(err)
	f := folder.Find(code)
	if f == nil {
		f = teamfile.From(*team.Find(d.ROM, code))
	}
	how(f)
	d.write(code+".json", string(f.JSON()))
}

func (d desk) trade() Edit {
	return Edit{Do: Trade, Team: "BOS", With: "MTL", Give: []string{d.label("BOS", 5)}, Get: []string{d.label("MTL", 5)}}
}

func TestKeystrokesMakeOneEdit(t *testing.T) {
	d := newDesk(t)
	old := d.label("BOS", 4)
	for text, fault := range map[string]string{"Zoë": "no space", "Zoë Wolfeschlegelstein": "has 22 characters", "Zoë Ørsted": ""} {
		e := d.set("BOS", 4, "name", text)
		e.Typing = "once"
		d.do(e)
		faults := d.team("BOS").Faults
		if fault == "" && faults != nil || fault != "" && (!strings.Contains(faults[0].Text, fault) || faults[0].Player != 4 || faults[0].Field != "name") {
			t.Errorf("%s gives %+v", text, faults)
		}
		if edits := d.open().View().Edits; len(edits) != 1 || !strings.Contains(edits[0], old+" → Zoe") {
			t.Errorf("the edits are %q", edits)
		}
	}
	e := d.set("BOS", 4, "name", " ")
	e.Typing = "once"
	d.refused(d.open().Do(t.Context(), e), "needs a name")
	if v := d.open().View(); v.Unsaved || d.label("BOS", 4) != old {
		t.Errorf("a refused keystroke has left %q", v.Edits)
	}
}

func TestNewcomersTakeTheLeaversPlaces(t *testing.T) {
	d := newDesk(t)
	ours, theirs := d.team("BOS"), d.team("MTL")
	last := func(t Team) string { return t.Players[len(t.Players)-1].Label }
	d.do(Edit{Do: Trade, Team: "BOS", With: "MTL", Give: []string{ours.Players[0].Label, ours.Players[3].Label, last(ours)},
		Get: []string{theirs.Players[0].Label, theirs.Players[4].Label, last(theirs)}})
	now := d.team("BOS")
	if diff := cmp.Diff(ours.Lines, now.Lines) + cmp.Diff(theirs.Lines, d.team("MTL").Lines); diff != "" || now.Faults != nil {
		t.Error(diff, now.Faults)
	}
	if now.Players[0].Name != theirs.Players[0].Name || now.Players[3].Name != theirs.Players[4].Name {
		t.Errorf("Boston has %+v", now.Players)
	}
}

func TestUndoGoesBeyondASave(t *testing.T) {
	d := newDesk(t)
	before := d.open().View().Teams
	d.do(d.trade(), d.set("BOS", 3, "number", "98"))
	d.must(d.save())
	saved := d.files()
	if got := slices.Sorted(maps.Keys(saved)); !slices.Equal(got, []string{"BOS.json", "MTL.json", "overrides.json"}) || d.open().View().Unsaved {
		t.Fatalf("it has written %q", got)
	}
	for range 3 {
		d.must(d.open().Undo(t.Context()))
	}
	d.must(d.save())
	if diff := cmp.Diff(before, d.open().View().Teams); diff != "" || strings.Contains(d.files()["overrides.json"], "plays_for") {
		t.Error(diff, d.files()["overrides.json"])
	}
	for range 3 {
		d.must(d.open().Redo(t.Context()))
	}
	d.must(d.save())
	if diff := cmp.Diff(saved, d.files()); diff != "" {
		t.Error(diff)
	}
}

func TestChangesFromOutsideAreKept(t *testing.T) {
	for _, mine := range []bool{false, true} {
		d := newDesk(t)
		d.do(d.set("BOS", 3, "number", "98"))
		d.must(d.save())
		d.do(d.set("BOS", 4, "number", "97"), d.set("BOS", 5, "number", "96"))
		d.change("BOS", func(f *teamfile.File) { f.Note, f.Players[3].Jersey, f.Players[5].Jersey = "mine", 94, 95 })
		if clashes := d.open().View().Clashes; len(clashes) != 1 || !strings.Contains(clashes[0], "95 → 96") {
			t.Errorf("the clashes are %q", clashes)
		}
		d.refused(d.save(), "clash")
		d.must(d.open().Settle(t.Context(), mine))
		d.must(d.save())
		got, want := d.team("BOS"), map[bool]string{false: "mine 94 97 95", true: "mine 94 97 96"}[mine]
		if text := fmt.Sprint(got.Values["note"], " ", got.Players[3].Number, got.Players[4].Number, got.Players[5].Number); text != want || got.Unsaved {
			t.Errorf("expected %s, found %s", want, text)
		}
	}
}

func TestAnOverrideThatIsWrittenMeanwhileClashes(t *testing.T) {
	d := newDesk(t)
	d.do(d.set("BOS", 4, "speed", "0"))
	d.write(teamfile.OverridesName, fmt.Sprintf(`{"players": [{"name": %q, "team": "BOS", "ratings": "75554532555343"}]}`, d.label("BOS", 4)))
	d.refused(d.save(), "clash")
}

func TestAFileThatChangesDuringASaveStopsIt(t *testing.T) {
	d := newDesk(t)
	d.do(d.trade())
	s := d.open()
	d.change("MTL", func(f *teamfile.File) { f.Note = "just now" })
	before := d.files()
	d.refused(s.Save(t.Context(), outfile.NewSet()), "changed meanwhile")
	if !maps.Equal(before, d.files()) {
		t.Error("it has written something")
	}
	d.must(d.save())
	if mtl := d.team("MTL"); mtl.Values["note"] != "just now" || mtl.Players[5].Kept == nil {
		t.Errorf("%+v", mtl)
	}
}

func TestATradeWritesBothTeamsOrNeither(t *testing.T) {
	d := newDesk(t)
	d.change("MTL", func(*teamfile.File) {})
	d.write(teamfile.Earlier, "This file is in the way of the copy of MTL.json, which is made after BOS.json has been written.")
	d.do(d.trade())
	before := d.files()
	d.refused(d.save(), teamfile.Earlier)
	if !maps.Equal(before, d.files()) || len(d.open().View().Edits) != 1 {
		t.Errorf("the folder has %q", slices.Collect(maps.Keys(d.files())))
	}

	// After a power cut between the two files, the trade is still there, once.
	want := d.open().View().Teams
	d.write("BOS.json", string(d.open().unsaved()["BOS.json"]))
	d.must(os.Remove(filepath.Join(d.Dir, teamfile.Earlier)))
	d.must(d.save())
	for i, got := range d.open().View().Teams {
		if diff := cmp.Diff(want[i].Players, got.Players); diff != "" || got.Unsaved {
			t.Error(diff)
		}
	}
}

func TestWhatIsNotEditedStays(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"HFD.json", "overrides.json"} {
		data, err := os.ReadFile(filepath.Join("..", "teamfile", "testdata", "format1", name))
		d.must(err)
		d.write(name, string(data))
	}
	d.write("BOS.json", `{"goalies": [], "colour": "gold"}`)
	d.write("QUE.json", string(teamfile.From(*team.Find(d.ROM, "DAL")).JSON()))
	before, err := teamfile.Open(d.Dir)
	d.must(err)
	d.refused(d.open().Do(t.Context(), Edit{Do: Add, Team: "BOS", Value: "F"}), "colour")
	d.refused(d.open().Do(t.Context(), Edit{Do: Add, Team: "QUE", Value: "F"}), "holds another team")
	d.do(d.set("HFD", 0, "number", "98"))
	d.must(d.save())

	after, err := teamfile.Open(d.Dir)
	d.must(err)
	before.Find("HFD").Players[0].Jersey = 98
	after.Overrides.Players = after.Overrides.Players[:len(after.Overrides.Players)-1]
	if diff := cmp.Diff(string(before.Find("HFD").JSON())+string(before.Overrides.JSON()), string(after.Find("HFD").JSON())+string(after.Overrides.JSON())); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"BOS.json", "QUE.json"} {
		if string(before.Contents[name].Data) != d.files()[name] {
			t.Errorf("%s has changed", name)
		}
	}
}

func TestASaveIsHeldToTheRulesAndTheRoom(t *testing.T) {
	d := newDesk(t)
	d.do(d.set("BOS", 4, "speed", "9"))
	d.refused(d.save(), "BOS breaks a rule")
	d.do(Edit{Do: Allow, Team: "BOS", Value: d.team("BOS").Faults[0].Allow})
	d.Room = d.open().View().Room.Used - 1
	d.refused(d.save(), "free in one piece")
	d.Room++
	d.must(d.save())
}

func TestAnAllStarIsNotTheLeaguesPlayer(t *testing.T) {
	d := newDesk(t)
	d.do(d.set("ASE", 4, "number", "98"))
	d.must(d.save())
	for _, shown := range d.open().View().Teams {
		if edited := slices.ContainsFunc(shown.Players, func(p Player) bool { return p.Kept != nil }); edited != (shown.Code == "ASE") {
			t.Errorf("%s: edited is %v", shown.Code, edited)
		}
	}
}

// randomEdit may well be refused, or break a rule.
func randomEdit(r *rand.Rand, v *View) Edit {
	pick := func(words string) string { list := strings.Fields(words); return list[r.IntN(len(list))] }
	ours, theirs := v.Teams[r.IntN(3)], v.Teams[r.IntN(3)]
	someone := func(t Team) string { return t.Players[r.IntN(len(t.Players))].Label }
	e := Edit{Do: Action(pick("set set set add remove sign trade trade start place place place release")), Team: ours.Code, Player: someone(ours), With: theirs.Code}
	switch e.Do {
	case Set:
		e.Field, e.Value, _ = strings.Cut(pick("name=Al_Ash name=Bo_Birch number=7 position=G position=F position=D speed=6 hand=L weight=200"), "=")
		e.Value = strings.ReplaceAll(e.Value, "_", " ")
	case Add:
		e.Value = pick("G F D")
	case Sign:
		if v.Free != nil {
			e.Player = v.Free[0].Label
		}
	case Trade:
		e.Give, e.Get = []string{e.Player, someone(ours)}[:1+r.IntN(2)], []string{someone(theirs)}
	case Place:
		e.Field = pick("scoring1 scoring2 checking power_play1 penalty_kill2") + "." + pick("lw c rw ld rd extra")
	}
	return e
}

// Whatever is saved passes the commands' check, and opens again as it was shown, with each override on its player.
func TestRandomEdits(t *testing.T) {
	d, r := newDesk(t), rand.New(rand.NewPCG(1, 2))
	d.ROM = d.ROM[:3]
	saves := 0
	for range 100 {
		s := d.open()
		e := randomEdit(r, s.View())
		if s.Do(t.Context(), e) != nil || !s.View().Unsaved {
			continue
		}
		shown := s.View()
		if s.Save(t.Context(), outfile.NewSet()) != nil {
			d.must(s.Discard(t.Context()))
			continue
		}
		saves++
		d.must(s.Discard(t.Context()))
		folder, err := teamfile.Open(d.Dir)
		d.must(err)
		d.must(folder.Check().Err())
		again := d.open().View()
		for i := range 3 {
			shown.Teams[i].Unsaved = false
		}
		if diff := cmp.Diff(shown.Teams, again.Teams) + cmp.Diff(shown.Free, again.Free); diff != "" {
			t.Fatalf("after %+v: %s", e, diff)
		}
	}
	if saves < 40 {
		t.Errorf("only %d edits could be saved", saves)
	}
}

func TestAJournalOfFormat1Opens(t *testing.T) {
	d := newDesk(t)
	d.Journal = filepath.Join("testdata", "format1", "edits.json")
	if v := d.open().View(); len(v.Edits) != 2 || v.Clashes != nil || v.Redo == "" || !v.Unsaved {
		t.Errorf("the edits are %q, and the clashes %q", v.Edits, v.Clashes)
	}
}

func FuzzJournal(f *testing.F) {
	sample, _ := os.ReadFile(filepath.Join("testdata", "format1", "edits.json")) // The test above needs it too.
	f.Add(sample)
	rom, err := romTeams()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		j, err := parseJournal("edits.json", data)
		if err != nil {
			return
		}
		s := &Session{Workspace: Workspace{ROM: rom[:3]}, disk: teamfile.Contents{}, journal: j}
		s.replay()
		if v := s.View(); len(v.Teams) != 3 {
			t.Errorf("there are %d teams", len(v.Teams))
		}
	})
}
