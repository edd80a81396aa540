package romgraft

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/outline"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/view"
)

// MapOptions says which program to map, and which bots play it. Every field may be left out.
type MapOptions struct {
	// File is the path of a program on a disc. If it is empty, that is the boot executable.
	File string
	// Pack gives names to functions, and symbols and modules to the scripts. It does not change what is found.
	Pack *Pack
	// Release treats the image as that release of the pack.
	Release string

	// Scripts are the paths of Lua scripts, each of which plays from power-on. They need a Mega Drive image, and romgraft's own console.
	Scripts []string
	// Frames ends each script after that many frames. If it is nil, they run to their ends.
	Frames *int
	// Folder is where the scripts may write screenshots and states. Empty means the current folder.
	Folder string
	Machine
}

// Map holds a program's Ranges of code and data, its Functions with their callers, and its Tables. After play, it also holds
// the RAM that nothing names or touches.
type Map = outline.Outline

// Map tells a program's code from its data. It needs no pack and no script.
func (img *Image) Map(ctx context.Context, options MapOptions) (*Map, error) {
	if options.Frames != nil && (len(options.Scripts) == 0 || *options.Frames < 1) {
		return nil, diag.Usage(diag.Errorf("a number of frames needs a script to end, and must be 1 or more").Commandf("add --script, or leave out --frames"))
	}
	v, err := img.viewThrough(options.Pack, options.Release)
	if err != nil {
		return nil, err
	}
	space, err := v.Space(options.File)
	if err != nil {
		return nil, err
	}
	if img.image.ROM == nil && space.Program == nil {
		return nil, diag.Errorf("%s is not an executable or an overlay, so nothing says where it is loaded or where it starts", space.File).
			Commandf("if it holds plain code, extract it and list it with dis --raw")
	}
	if len(options.Scripts) > 0 && !img.image.Platform.Rules().Emulated {
		return nil, diag.Errorf("romgraft has no console for %s images, so no script can play", img.Platform()).Commandf("leave out --script")
	}
	names := view.SpaceNamer(space, view.Namer(v.Symbols))
	if len(options.Scripts) == 0 {
		result := outline.Of(space.Map(), names)
		result.File = space.File
		imports, _ := v.ImportsOf(space) // A program that cannot be read calls nothing.
		result.AddCallers(imports)
		return result, ctx.Err()
	}
	rom, err := img.loadROM(ctx, ConsoleOptions{Pack: options.Pack, Request: Request{Release: options.Release}, Machine: options.Machine})
	if err != nil {
		return nil, err
	}
	if !rom.Emulator.IsBuiltin() {
		return nil, diag.Usage(diag.Errorf("only romgraft's own console records play for a map").Nextf("leave Emulator empty"))
	}
	scripts := make([]cartridge.Script, len(options.Scripts))
	for i, path := range options.Scripts {
		scripts[i] = cartridge.Script{Path: path, Out: options.Folder}
	}
	recorder, frames, err := rom.Record(ctx, scripts, options.Frames, img.options.Notify)
	if err != nil {
		return nil, err
	}
	return outline.WithPlay(space.Map(), names, recorder, frames), nil
}

// viewThrough returns the image with the names that a pack gives it. The pack may be nil.
func (img *Image) viewThrough(p *Pack, release string) (*view.View, error) {
	switch {
	case p != nil:
		return game.View(img.image, p.pack, release, pack.Request{})
	case release != "":
		return nil, diag.Usage(diag.Errorf("a release is asked for, but no pack is given").Nextf("set MapOptions.Pack"))
	}
	return &view.View{Image: img.image}, nil
}
