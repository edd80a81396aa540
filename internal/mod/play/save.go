package play

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu/battery"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/image"
)

var wordInTitle = regexp.MustCompile(`[a-z0-9]+`)

// GameName names a dump by its content alone, so that its files are found again with other mods, and after the dump is moved or renamed.
func GameName(rom []byte) string {
	words := wordInTitle.FindAllString(strings.ToLower(mdrom.ReadHeader(rom).Overseas), -1)
	return strings.Join(append(words, image.DigestsOf(rom).SHA1[:12]), "-")
}

// DefaultSave returns the file in a folder that a dump is saved in, if none is named.
func DefaultSave(folder string, rom []byte) string { return filepath.Join(folder, GameName(rom)+".srm") }

func (p *Player) openSaveOrDefault(path string) (*battery.File, error) {
	if path == "" {
		path = p.defaultSave
		if err := outfile.Folder(filepath.Dir(path)); err != nil {
			return nil, diag.From(err)[0].Nextf("or name a battery save file in another folder")
		}
	}
	return battery.Open(p.outputs(), path, p.rom, p.options.GameSaves)
}

// SavePath returns the file that battery RAM is saved in, or "" if the cartridge has none.
func (p *Player) SavePath() string {
	if p.save == nil {
		return ""
	}
	return p.save.Path()
}

// settledBattery returns battery RAM once the game has finished any save that it is in the middle of. A game
// takes several frames to save, and at power-on it erases a save that was left half done. A copy of the console runs ahead for this.
func (p *Player) settledBattery() []byte {
	const quietFrames, maxFrames = 15, 120
	ahead := p.console.Clone()
	ram := ahead.SaveBattery()
	for frame, quiet := 0, 0; frame < maxFrames && quiet < quietFrames; frame++ {
		ahead.RunFrame()
		quiet++
		if next := ahead.SaveBattery(); !bytes.Equal(next, ram) {
			ram, quiet = next, 0
		}
	}
	return ram
}

// SaveBattery writes the save file, if the game has changed battery RAM.
func (p *Player) SaveBattery(ctx context.Context) error {
	if p.save == nil || bytes.Equal(p.console.SaveBattery(), p.saved) {
		return nil
	}
	return p.writeTo(ctx, p.save)
}

func (p *Player) writeTo(ctx context.Context, file *battery.File) error {
	ram := p.settledBattery()
	if _, err := file.Write(ctx, p.outputs(), ram); err != nil {
		return err
	}
	p.save = file
	p.saved = ram
	return nil
}

// MoveSave makes the running game save to another file from here on, or to its default one if path is empty. A file
// that holds a save already is left alone, since the game has not read it, and moved is then false.
func (p *Player) MoveSave(ctx context.Context, path string) (moved bool, err error) {
	file, err := p.openSaveOrDefault(path)
	switch {
	case err != nil:
		return false, err
	case file.Path() == p.SavePath():
		return true, nil
	case !file.IsNew():
		return false, nil
	}
	return true, p.writeTo(ctx, file)
}

// SaveOrRescue is SaveBattery for a console that is about to be switched off. If the save file cannot be
// written, as on a stick that has been pulled out, battery RAM goes to a new file beside the default one.
func (p *Player) SaveOrRescue(ctx context.Context) error {
	failure := p.SaveBattery(ctx)
	if failure == nil {
		return nil
	}
	path, _ := outfile.FreeCopyName(p.defaultSave, func(string) bool { return false })
	err := outfile.Folder(filepath.Dir(path))
	if err == nil {
		err = p.writeTo(ctx, p.save.Another(path))
	}
	if err != nil {
		return diag.Join(failure, err)
	}
	p.options.Notify(diag.Warnf("%s; what the game saved is in %s instead", diag.From(failure)[0].Text, path).Nextf("to go on from there, name that file as the battery save"))
	return nil
}
