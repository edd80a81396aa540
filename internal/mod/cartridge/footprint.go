package cartridge

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/footprint"
)

// Record plays each script from power-on, and returns what the games executed, read and wrote, and the number of their frames.
// If maxFrames is nil, a script may run for any time.
func (r *ROM) Record(ctx context.Context, scripts []Script, maxFrames *int, notify func(*diag.Message)) (*footprint.Recorder, int, error) {
	recorder, total := footprint.New(r.Cartridge.ROM()), 0
	for _, script := range scripts {
		console, err := r.OpenBuiltin(ctx, r.Cartridge)
		if err != nil {
			return nil, 0, err
		}
		recorder.Attach(console.Console)
		frames, err := r.Run(ctx, r.Migrating(ctx, console), script, maxFrames)
		if err != nil {
			return nil, 0, err
		}
		place := diag.Pos{File: script.Path}
		if frames == 0 {
			return nil, 0, diag.Errorf("the script played no frame").At(place).Nextf("call emu.frameadvance() once for each frame")
		}
		// A game that has crashed runs data as code, and writes anywhere.
		if crash, isFatal := console.Crash(); isFatal {
			return nil, 0, diag.Errorf("the game crashed, so its play cannot be trusted: %s", crash).At(place).Commandf("end the script earlier, as with --frames")
		} else if crash != "" {
			notify(diag.Warnf("the game seems to have crashed, so what play adds may be wrong: %s", crash).At(place))
		}
		total += frames
	}
	return recorder, total, nil
}
