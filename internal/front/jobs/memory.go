package jobs

import (
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/dump/ramdump"
	"romgraft/internal/image"
	"romgraft/internal/image/loader"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
	"romgraft/internal/verify/prove"
)

// Memory says what a command takes the console's memory to hold, besides the image's own programs.
type Memory struct {
	RAM  string // the path of a dump, or ""
	Base string // the load address of the first overlay, or ""
}

// ReadRAM reads a dump of a console's main memory, and returns where that starts.
func ReadRAM(path string, platform image.Platform) (ram []byte, start uint32, err error) {
	main := platform.Rules().MainRAM
	ram, err = readLimited(path)
	if err == nil {
		ram, err = ramdump.Read(ram, main.Len())
	}
	return ram, main.Start, diag.Place(err, diag.Pos{File: path}).Err()
}

// loadMemory gives a call its program, with some overlays and the dump of RAM, and tells the view where the overlays lie.
// The plan may be nil.
func (a *App) loadMemory(call *prove.Call, v *view.View, p *plan.Plan, files []string, memory Memory) error {
	files, err := loader.WithProviders(v.Image, files)
	if err != nil {
		return err
	}
	clean, err := view.ProgramsOf(v.Image, nil, files)
	if err != nil {
		return err
	}
	modded, err := view.ProgramsOf(v.Image, p, files)
	if err == nil && memory.RAM != "" {
		call.RAM, call.RAMAt, err = ReadRAM(memory.RAM, v.Platform)
	}
	if err != nil {
		return err
	}
	inDump, err := placeOverlays(v, clean, modded, call.RAM, memory.Base)
	if err != nil {
		return err
	}
	call.Space = loader.Load(modded.Main, modded.Overlays, v.Loaded)
	for i, overlay := range modded.Overlays {
		if inDump[i] {
			continue
		}
		if call.RAM != nil {
			a.Tell(diag.Warnf("%s does not have %s loaded, so its code and data are taken from the image", memory.RAM, overlay.File).
				Nextf("for its variables too, take the dump while the game is in that part"))
		}
		if start := overlay.Program.Links.Constructor; start != 0 {
			a.Tell(prove.Construct(call.Space, v.Loaded[i].Base+start, overlay.File))
		}
	}
	if call.RAM == nil {
		return nil
	}
	if p != nil {
		loader.ApplyMods(call.RAM, call.RAMAt, loader.Load(clean.Main, clean.Overlays, v.Loaded), call.Space)
	}
	if address, differs := loader.FirstOtherCode(call.RAM, call.RAMAt, modded.Main); differs {
		a.Tell(diag.Warnf("%s has other code than the image, first at $%06X, and that is the code which runs", memory.RAM, address).
			Nextf("take the dump from this very build, with no cheats or patches on"))
	}
	return nil
}

// placeOverlays sets where the overlays lie: at a base that the user gives, where a dump has them, or in memory of romgraft's
// choosing. It reports for each whether the dump has it.
func placeOverlays(v *view.View, clean, modded view.Programs, ram []byte, baseText string) (inDump []bool, err error) {
	var files []string
	for _, overlay := range clean.Overlays {
		files = append(files, overlay.File)
	}
	if files == nil && baseText != "" {
		return nil, diag.Usage(diag.Errorf("--base is the load address of an overlay, and no place is in one").Commandf("name the overlay with --file, or leave out --base"))
	}
	if files == nil {
		return nil, nil
	}
	v.Loaded = loader.Place(modded.Main, v.Platform.Rules().MainRAM, files, modded.Sizes(clean))
	if ram != nil || baseText != "" {
		v.Loaded, _ = loader.PlaceFrom(loader.PastMemory, files, modded.Sizes(clean))
	}
	inDump = make([]bool, len(files))
	for i := range files {
		base, found := v.Loaded[i].Base, false
		if i == 0 && baseText != "" {
			base, err = givenBase(baseText, modded)
			found, inDump[i] = true, ram != nil
		} else if ram != nil {
			base, found, err = loader.Find(ram, clean.Overlays[i], modded.Overlays[i])
			inDump[i] = found
		}
		if err != nil {
			return nil, err
		}
		if found {
			v.Loaded[i].Base = base
		}
	}
	return inDump, nil
}

// givenBase reads the load address that the user has given to the first overlay.
func givenBase(text string, programs view.Programs) (uint32, error) {
	base, err := notation.Address(text)
	if err != nil {
		return 0, diag.Usage(diag.From(err)[0])
	}
	overlay := programs.Overlays[0]
	taken, boundary := notation.Span(base, len(overlay.Data)), max(overlay.Program.Links.Alignment, 4)
	overlaps := slices.ContainsFunc(programs.Main.Segments, func(s image.Segment) bool { return s.Range().Overlaps(taken) })
	if base == 0 || base%boundary != 0 || overlaps || taken.End < base || taken.End > ramdump.PS2Size {
		return 0, diag.Errorf("%s cannot be loaded at $%06X", overlay.File, base).
			Nextf("give a multiple of %d in the console's memory, clear of the executable's %s", boundary, programs.Main.Extent())
	}
	return base, nil
}
