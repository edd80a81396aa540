package play

import (
	"bytes"
	"context"
	"fmt"
	"os"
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
func DefaultSave(folder string, rom []byte) string {
	return filepath.Join(folder, GameName(rom)+".srm")
}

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

// HasUnsaved reports whether battery RAM differs from the save file.
func (p *Player) HasUnsaved() bool {
	return p.save != nil && (p.isLost || !bytes.Equal(p.console.SaveBattery(), p.saved))
}

// SaveBattery writes the save file, if the game has changed battery RAM. It also fails if the folder has gone with an earlier
// save in it, since the console then has the only copy. Rescue or MoveSave is the next step after an error.
func (p *Player) SaveBattery(ctx context.Context) (wrote bool, err error) {
	if !p.HasUnsaved() && (p.save == nil || !p.save.HasLostFolder()) {
		return false, nil
	}
	err = p.saveTo(ctx, p.save)
	p.isLost = err != nil
	return err == nil, err
}

func (p *Player) saveTo(ctx context.Context, file *battery.File) error {
	ram := p.settledBattery()
	if _, err := file.Write(ctx, p.outputs(), ram); err != nil {
		return err
	}
	p.save, p.saved, p.isLost = file, ram, false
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
		_, err := p.SaveBattery(ctx)
		return err == nil, err
	case !file.IsNew():
		return false, nil
	}
	err = p.saveTo(ctx, file)
	return err == nil, err
}

// FreeSavePath returns a name for a save in the default folder that is not taken.
func (p *Player) FreeSavePath() string { return freeName(p.defaultSave, "") }

// freeName adds a suffix to a file's name, and a number too if that is taken.
func freeName(path, suffix string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + suffix
	for n, name := 2, stem+extension; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// Rescue writes battery RAM to a file of its own in the default folder, for when the save file cannot be written, as on a
// stick that has been pulled out. Later calls write the same file.
func (p *Player) Rescue(ctx context.Context) (path string, err error) {
	if p.rescue == nil {
		p.rescue = p.save.Spare(p.defaultSave)
	}
	return p.rescue.Path(), p.rescue.WriteWithFolder(ctx, p.outputs(), p.settledBattery())
}

// SaveOrRescue is SaveBattery for a console that is about to be switched off. It fails only if Rescue fails too.
func (p *Player) SaveOrRescue(ctx context.Context) error {
	_, failure := p.SaveBattery(ctx)
	if failure == nil {
		return nil
	}
	path, err := p.Rescue(ctx)
	if err != nil {
		return diag.Join(failure, err)
	}
	p.options.Notify(battery.Rescued(failure, path))
	return nil
}
