package play

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/position"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/cartridge"
)

// maxFramesAhead is how long the game is given to leave the code that differs between two builds.
const maxFramesAhead = 60

// Keep writes the position to a new file in a folder, to play from or as a start state for experiments. A copy of the
// console first runs on until it is out of the mods' code. portable is false if it stays there, as on a mod's own screen.
func (p *Player) Keep(ctx context.Context, dir string) (path string, portable bool, err error) {
	state, ahead := p.console.Save(), p.console.Clone()
	portable = p.runOutOfMods(ahead)
	if portable {
		state = ahead.Save()
	}
	data, err := state.Encode()
	if err == nil {
		path, err = position.Folder(dir).NewPath()
	}
	if err != nil {
		return "", false, err
	}
	return path, portable, p.outputs().Save(ctx, filekind.UserData(), path, data)
}

// runOutOfMods runs a console until it is not in the code that the mods change and will not return into it, if that happens soon.
func (p *Player) runOutOfMods(console *megadrive.Console) bool {
	isInMod := func(address uint32) bool {
		return slices.ContainsFunc(p.modCode, func(r notation.Range) bool { return r.Has(address) })
	}
	for range maxFramesAhead {
		if !slices.ContainsFunc(console.CodeAddresses(), isInMod) {
			return true
		}
		console.RunFrame()
	}
	return false
}

// resume puts the console into a position.
func (p *Player) resume(ctx context.Context, rom *cartridge.ROM, path string) error {
	file, err := emu.ReadState(path)
	if err != nil {
		return err
	}
	state, err := p.adapt(ctx, rom, file)
	if err == nil {
		err = rom.Migrating(ctx, emu.Builtin{Console: p.console}).Load(state)
	}
	if err != nil {
		return err
	}
	// The position has the battery RAM of its own time. Saving on from there would undo what has been saved since.
	if p.save != nil && !p.save.IsNew() && !bytes.Equal(p.console.SaveBattery(), p.saved) {
		later := p.save.Path()
		p.save, p.saved = p.save.Another(freeName(later, "-from-"+file.Name())), p.console.SaveBattery()
		p.notice = diag.Noticef("the position has a save of its own time, so %s is left as it is", filepath.Base(later)).
			Notef("what the game saves from here goes to %s", filepath.Base(p.save.Path())).Nextf("restart to play from the usual save again")
	}
	return nil
}

// Notice returns what the user has to know about the position that the game was started from, or nil.
func (p *Player) Notice() *diag.Message { return p.notice }

// adapt refuses a position of another game. One from the unmodded game may be inside an instruction that a mod replaces, so it
// first runs on there.
func (p *Player) adapt(ctx context.Context, rom *cartridge.ROM, file emu.StateFile) (emu.StateFile, error) {
	state, err := emu.DecodeBuiltin(file)
	if err != nil || len(state.History) == 0 {
		return file, err
	}
	keptOn, dump := state.History[len(state.History)-1], rom.Cartridge
	if rom.Plan != nil {
		dump = megadrive.NewCartridge(rom.Plan.Image.ROM)
	}
	if keptOn.Title != dump.Build().Title && keptOn.Title != rom.Cartridge.Build().Title {
		return file, diag.Errorf("%s is a position of another game, %q", file.Name(), keptOn.Title).Nextf("open that game to play from it")
	}
	if keptOn.SHA1 != dump.Build().SHA1 || p.modCode == nil {
		return file, nil
	}
	unmodded, err := rom.OpenBuiltin(ctx, dump)
	if err != nil {
		return file, err
	}
	unmodded.Console.Load(state)
	if !p.runOutOfMods(unmodded.Console) {
		return file, diag.Errorf("at %s the game stays in code that the mods change", file.Name()).Nextf("play from it without the mods")
	}
	file.Data, err = unmodded.Console.Save().Encode()
	return file, err
}
