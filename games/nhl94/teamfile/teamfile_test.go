package teamfile

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	rink "romgraft/games/nhl94/standin"
	"romgraft/games/nhl94/team"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/testenv"
)

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormat1StaysReadable(t *testing.T) {
	folder, err := Open("testdata/format1")
	if err != nil || folder.Check() != nil {
		t.Fatal(err, folder.Check())
	}
	f, o := folder.Find("HFD"), folder.Overrides.Players[0]
	got := f.Onto(team.Team{})
	want := [...]team.Line{
		{1, 16, 18, 6, 7, 8, 3}, {1, 15, 16, 3, 4, 5, 12}, {1, 17, 18, 6, 7, 8, 13}, {1, 19, 20, 9, 10, 11, 14},
		{1, 6, 16, 3, 4, 5, 7}, {1, 17, 18, 6, 7, 8, 3}, {1, 19, 18, 9, 10, 3, 4}, {1, 16, 17, 11, 12, 3, 4},
	}
	if diff := cmp.Diff(want, got.Lines); diff != "" {
		t.Error(diff)
	}
	for i, ratings := range []string{"74325601002143", "00000000000000", "5123456E123456", "25553420645352"} {
		if got.Players[i].Ratings.String() != ratings || f.Players[i].Unrated != (i == 1) {
			t.Errorf("player %d is %+v", i, f.Players[i])
		}
	}
	if p := f.Players[0]; f.Club != "CAR" || !f.Manual || got.Name() != "Hartford Whalers" || got.Arena != "Rink 2" || p.ID != 1001 || p.Source != "knn" || p.Note != "starts" {
		t.Errorf("%+v", f)
	}
	if o.ID != 1002 || o.Team != "CAR" || *o.Position != team.Defence || o.Ratings.String() != "75554532555343" || folder.Overrides.Alias("allan ash") != "Al Ash" {
		t.Errorf("%+v", folder.Overrides)
	}
}

func faultsOf(data []byte) diag.List {
	var folder Folder
	file := &parsed{path: "HFD.json", data: data}
	file.parse()
	folder.add(file)
	return folder.Check()
}

func TestFaultsAreReportedWithTheirPlace(t *testing.T) {
	extra := func(n int) string { return strings.Repeat(`{"name": "A B", "number": 50},`, n) }
	for _, c := range [][3]string{
		{`"Yan Yew"`, `"Yew"`, `HFD.json:23:14: error: HFD: the name "Yew" has no space`},
		{`"Yan Yew"`, `"Yew "`, `has no space with a surname after it`},
		{`"Yan Yew"`, `"Yän Yew"`, "cannot print\n  next: write \"Yan Yew\""},
		{`"Yan Yew"`, `"Yan [Yew]"`, `has '[', which the game's font may lack`},
		{`"Yan Yew"`, `"Yannick-Alexandre Yew"`, "has 21 characters, and 18 fit\n  next: write \"Y. Yew\""},
		{`"Yan Yew"`, `"Y. Yewyewyewyew"`, `warning: HFD: the surname of Y. Yewyewyewyew`},
		{`"number": 30`, `"number": 100`, `Yan Yew has the number 100`},
		{`"number": 30`, `"number": 5`, `warning: HFD: Yan Yew and Ed Elm both wear 5`},
		{`"number": 30, `, ``, `HFD: Yan Yew: he has no number`},
		{`"agility": 4`, `"agility": 7`, `Yan Yew has agility 7, and skills run from 0 to 6`},
		{`"agility": 4`, `"agility": 16`, `HFD.json:24:46: error: HFD: Yan Yew: agility cannot be "16"`},
		{`"agility": 4`, `"agilty": 4`, `HFD.json:24:35: error: unknown field "agilty"`},
		{`"agility": 4, `, ``, `his ratings lack agility`},
		{`"fighting": 14`, `"fighting": 3`, `an even number`},
		{`"25553420645352"`, `"2555342064535"`, `Bo Beech: expected a rating string of 14 hex digits`},
		{`"knn"`, `"nn"`, `did you mean knn?`},
		{`"CAR"`, `"XYZ"`, `the league has no club "XYZ"`},
		{`"Hartford"`, `"Hartford Connecticut"`, `the city "Hartford Connecticut" has 20 characters, and 17 fit`},
		{`"abbreviation": "HFD"`, `"abbreviation": "HART"`, `and 3 fit`},
		{`"Whalers"`, `"Whalers of the Sound"`, `and 14 fit`},
		{`"Rink 2"`, `"The Civic Center and Shopping Mall"`, `and 26 fit`},
		{`"goalies": [`, `"goalies": [` + extra(3), `expected at most 4 goalies, found 5`},
		{`"forwards": [`, `"forwards": [` + extra(4), `expected at most 15 forwards, found 16`},
		{`"defence": [`, `"defence": [` + extra(7), `expected at most 26 players, found 27`},
		{"}},\n    {\"name\": \"Zed Zelkova\", \"number\": 0}", "}}", `expected at least 2 goalies, found 1`},
		{`"extra": "Kapok"`, `"extra": "Beech"`, `Bo Beech is in two even-strength lines: scoring1.c and scoring2.extra`},
		{`"ld": "Pine", "rd": "Oak"`, `"ld": "Pine", "rd": "Pine"`, `Pat Pine is in penalty_kill1 twice`},
		{`"ld": "Pine", "rd": "Oak"`, `"ld": "Pine"`, `penalty_kill1.rd is missing`},
		{`"extra": "Kapok"`, `"extra": "Yew"`, `Yan Yew is a goalie, and cannot be scoring2.extra`},
		{`"extra": "Kapok"`, `"extra": "Kit Kapock"`, `did you mean Kit Kapok?`},
		{`"Sam Twin #13"`, `"Sam Twin"`, `write "Sam Twin #12" or "Sam Twin #13"`},
		{`"power_play2"`, `"powerplay2"`, `the line power_play2 is missing`},
		{`"starting-line", `, ``, `the starting line is not a copy of scoring1`},
	} {
		sample := string(read(t, "testdata/format1/HFD.json"))
		if got := faultsOf([]byte(strings.Replace(sample, c[0], c[1], 1))).Error(); !strings.Contains(got, c[2]) {
			t.Errorf("%s: expected %s, found\n%s", c[1], c[2], got)
		}
	}
}

func TestTheSchemaFitsWhatIsWritten(t *testing.T) {
	root := testenv.Root(t)
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(root, "docs", "schema", "team.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(data []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	sample := read(t, "testdata/format1/HFD.json")
	files := [][]byte{sample, read(t, "testdata/format1/overrides.json"), read(t, "testdata/format2/overrides.json"), ShippedOverrides, read(t, root, "examples/rosters/EDM.json")}
	rom, err := rink.Retail.Build()
	if err != nil {
		t.Fatal(err)
	}
	teams, _ := team.Read(rom)
	teams[0].Players[0].Ratings, _ = team.ParseRatings("FFFFFFFFFFFFFF")
	for _, one := range teams {
		files = append(files, From(one).JSON())
	}
	for _, data := range files {
		if err := validate(data); err != nil {
			t.Errorf("%v in\n%s", err, data)
		}
	}
	for _, slip := range [][2]string{{`"agility"`, `"agilty"`}, {`"number": 30`, `"number": 100`}, {`"scoring2"`, `"scoring"`}, {`"25553420645352"`, `"2555"`}} {
		if validate(bytes.Replace(sample, []byte(slip[0]), []byte(slip[1]), 1)) == nil {
			t.Errorf("the schema takes %s", slip[1])
		}
	}
}

// What retail and the hacks do against the rules has to come through an export and a build as it is.
func TestAROMsOwnFaultsAreKept(t *testing.T) {
	f, _ := Parse("HFD.json", read(t, "testdata/format1/HFD.json"))
	odd := f.Onto(team.Team{Code: "HFD"})
	odd.Players[3], odd.Players[4].Name, odd.Players[5].Ratings[team.Speed] = odd.Players[2], "Empty  Slot #1", 15
	odd.Lines[team.Scoring2][team.Extra], odd.Lines[team.Checking][team.Extra] = 3, 9
	again, err := Parse("HFD.json", From(odd).JSON())
	if err != nil || again.Check() != nil {
		t.Fatal(err, again.Check())
	}
	if diff := cmp.Diff(odd, again.Onto(team.Team{Code: "HFD"})); diff != "" {
		t.Error(diff)
	}
	again.Lines[team.Scoring2][team.Centre] = 4
	if again.Check().Err() == nil {
		t.Error("a new fault passed among the old")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "testdata/format1/HFD.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse("HFD.json", data)
		if file == nil || file.Check().Err() != nil || err != nil {
			return
		}
		want := file.Onto(team.Team{})
		again, err := Parse("HFD.json", file.JSON())
		if err != nil || !cmp.Equal(want, again.Onto(team.Team{})) {
			t.Fatalf("it does not come back from its own JSON: %v", err)
		}
		pointer := []byte{0, 0, 4, 0}
		built, err := team.Read(slices.Concat(make([]byte, team.PointerAt(0)), pointer, make([]byte, 0x400-team.PointerAt(1)), want.Block()))
		if err != nil || !slices.Equal(built[0].Players, want.Players) || built[0].Lines != want.Lines {
			t.Fatalf("it passed the check, and does not read back: %v", err)
		}
	})
}

func TestOverridesAreWrittenWhole(t *testing.T) {
	for format, path := range map[string]string{`"format": 1`: "testdata/format1/overrides.json", `"format": 2`: "testdata/format2/overrides.json"} {
		data := read(t, path)
		o, err := ParseOverrides(path, data)
		if err != nil {
			t.Fatal(err)
		}
		if squeezed := func(text []byte) []byte { return bytes.Join(bytes.Fields(text), nil) }; len(squeezed(o.JSON())) != len(squeezed(data)) || !bytes.Contains(o.JSON(), []byte(format)) {
			t.Errorf("%s is written as\n%s", path, o.JSON())
		}
	}
}

func FuzzParseOverrides(f *testing.F) {
	f.Add(read(f, "testdata/format1/overrides.json"))
	f.Add(read(f, "testdata/format2/overrides.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		o, err := ParseOverrides(OverridesName, data)
		if (o == nil) == (err == nil) || slices.ContainsFunc(diag.From(err), func(m *diag.Message) bool { return m.Pos.Line == 0 }) {
			t.Fatalf("expected overrides, or errors that have a line: %v", err)
		}
		if o == nil {
			return
		}
		if again, err := ParseOverrides(OverridesName, o.JSON()); err != nil || !bytes.Equal(again.JSON(), o.JSON()) {
			t.Errorf("they do not read back: %v\n%s", err, o.JSON())
		}
	})
}
