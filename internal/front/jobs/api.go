package jobs

import (
	"cmp"
	"context"

	"romgraft"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/mod/pack"
)

// This file joins the command line's words to the public API.

// openWithPack opens an image and its pack: the one that the user named or is standing in, or else the bundled one that knows it.
// Unless a pack is required, the pack is nil if it does not know the image. The caller defers Close.
func (a *App) openWithPack(ctx context.Context, named Game, required bool) (*romgraft.Image, *romgraft.Pack, error) {
	img, err := romgraft.Open(ctx, named.Image, a.apiOptions())
	if err != nil {
		return nil, nil, err
	}
	var p *romgraft.Pack
	if named.Pack != "" || hasLocalPack() {
		p, err = romgraft.LoadPack(cmp.Or(named.Pack, "."), a.Games...)
	} else {
		p, err = img.FindPack()
	}
	if !required && (isNoPack(err) || err == nil && !p.Knows(img)) {
		return img, nil, nil
	}
	if err != nil {
		img.Close()
		return nil, nil, err
	}
	return img, p, nil
}

func (a *App) apiOptions() romgraft.Options {
	return romgraft.Options{Games: a.Games, Output: a.Stderr, Notify: a.notifyOne, Progress: a.Progress, Confirm: a.Confirm}
}

func apiRequest(named Game, r pack.Request) romgraft.Request {
	return romgraft.Request{Release: named.Release, Mods: r.Mods, Without: r.Without, Set: r.Set, Words: r.Words}
}

func apiMachine(emulator string, console megadrive.Options, seed uint64) romgraft.Machine {
	return romgraft.Machine{Emulator: emulator, Region: string(console.Region), ThreeButtons: console.ThreeButtons, Adaptor: string(console.Adaptor), Seed: seed}
}
