// Package roster is the rosters mod, which puts a folder of team files into a ROM.
package roster

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/mod/plan"
)

// Generate checks every file, writes its team into free space, and reads the teams back.
func Generate(e *plan.Editor) error {
	dir, err := e.Folder("dir")
	if err != nil {
		return err
	}
	rom := e.ROM()
	old, err := team.Read(rom)
	if err != nil {
		return err
	}
	folder, err := teamfile.Open(dir)
	if err != nil {
		return err
	}
	e.Protect(folder.Paths()...)
	messages := folder.Check()
	for _, f := range folder.Files {
		if team.Find(old, f.Team) == nil {
			messages.Add(NoSuchTeam("this ROM", f.Team, team.Codes(old)).At(f.Place()).Nextf("or move the file out of the folder"))
		}
	}
	if err := messages.Err(); err != nil {
		return err
	}
	e.Notify(messages...)

	teams, replaced := slices.Clone(old), []int(nil)
	for i, t := range old {
		if f := folder.Find(t.Code); f != nil {
			e.Notify(RateFromROM(f, old)...)
			teams[i] = f.Onto(t)
			replaced = append(replaced, i)
		}
	}
	if err := writeBlocks(e, rom, teams, replaced); err != nil {
		return err
	}
	if err := newPhotoLists(rom, old, teams).write(e, replaced); err != nil {
		return err
	}
	return readBack(e.ROM(), teams)
}

// NoSuchTeam is the error for a team that a ROM or a folder lacks. It lists the teams that there are.
func NoSuchTeam(source, code string, codes []string) *diag.Message {
	return diag.Errorf("%s has no team %s", source, code).Nextf("choose one of: %s", strings.Join(codes, " "))
}

// RateFromROM fills in the ratings that a file leaves out. A player gets those that he has on any team of the ROM, or else a rookie's.
func RateFromROM(f *teamfile.File, rom []team.Team) diag.List {
	if !slices.ContainsFunc(f.Players, func(p teamfile.Player) bool { return p.Unrated }) {
		return nil
	}
	entries, seats := names.Entries(rom)
	for _, pair := range names.Match(entries, names.People(f.Entries()), names.SameClues) {
		own, p := rom[seats[pair.Entry].Team].Players[seats[pair.Entry].Index], &f.Players[pair.Person]
		if p.Unrated && !own.Ratings.Placeholder(own.Position) {
			p.Ratings, p.Unrated = own.Ratings, false
		}
	}
	var rookies []string
	model := rating.Train(rom, nil, nil)
	for i := range f.Players {
		if p := &f.Players[i]; p.Unrated {
			p.Ratings, _ = model.Rate(rating.Player{Position: p.Position})
			rookies = append(rookies, p.Name)
		}
	}
	if rookies == nil {
		return nil
	}
	return diag.List{diag.Warnf("%s: neither the file nor the ROM rates these players, so they get a rookie's ratings", f.Team).At(diag.Pos{File: f.Path}).
		Notef("%s", strings.Join(rookies, ", ")).Nextf(`give them "ratings"`)}
}

// replace overwrites some bytes, with the ROM's present bytes as their guard.
func replace(e *plan.Editor, rom []byte, address uint32, data []byte) error {
	old := rom[address:][:len(data)]
	if bytes.Equal(old, data) {
		return nil
	}
	if err := e.Expect(address, old); err != nil {
		return err
	}
	return e.Write(address, data)
}

// place puts data into free space.
func place(e *plan.Editor, data []byte) (uint32, error) {
	address, err := e.Alloc(len(data), "")
	if err != nil {
		return 0, err
	}
	return address, e.Write(address, data)
}

func long(value uint32) []byte { return binary.BigEndian.AppendUint32(nil, value) }

// writeBlocks writes the team blocks one after another, in the order of the pointer table, as ROM editors expect. The old
// blocks stay where they are.
func writeBlocks(e *plan.Editor, rom []byte, teams []team.Team, replaced []int) error {
	var blocks []byte
	for _, i := range replaced {
		teams[i].Address = uint32(len(blocks))
		blocks = append(blocks, teams[i].Block()...)
	}
	start, err := place(e, blocks)
	for _, i := range replaced {
		teams[i].Address += start
		if err == nil {
			err = replace(e, rom, team.PointerAt(i), long(teams[i].Address))
		}
	}
	return err
}

// readBack reads every team as the game will, including those that were not written, and compares it with what was meant.
func readBack(rom []byte, want []team.Team) error {
	found, err := team.Read(rom)
	if err != nil {
		return err
	}
	for i, t := range want {
		same := i < len(found) && found[i].Address == t.Address && slices.Equal(found[i].Players, t.Players) && found[i].Lines == t.Lines
		if !same || !bytes.Equal(found[i].Block(), t.Block()) {
			return diag.Errorf("romgraft has a bug: %s does not read back from $%X as it was written", t.Code, t.Address).
				Nextf("please report it, with the team's file")
		}
	}
	return nil
}
