package jobs

import (
	"context"

	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/report"
	"romgraft/internal/image/patcher"
)

func (a *App) patcher() patcher.Patcher {
	return patcher.Patcher{Notify: a.Tell, Progress: a.Progress, NewOutputs: a.NewOutputs, Saves: a.GameSaves(), Crash: crashAtStart}
}

// crashAtStart runs a ROM's first ten seconds with no button held, and says how it crashed, if it did.
func crashAtStart(ctx context.Context, rom []byte) (crash string) {
	const frames = 600
	console := megadrive.New(megadrive.NewCartridge(rom), megadrive.Options{})
	for frame := 0; frame < frames && crash == "" && ctx.Err() == nil; frame++ {
		console.RunFrame()
		crash, _ = console.Crash()
	}
	return crash
}

// PatchedPath returns the path that ApplyPatches writes to if the request names none.
func (a *App) PatchedPath(ctx context.Context, request patcher.ApplyRequest) (string, error) {
	return a.patcher().DefaultOutput(ctx, request)
}

// CreatePatch is `romgraft patch create`.
func (a *App) CreatePatch(ctx context.Context, request patcher.CreateRequest) (written report.Written, err error) {
	files, err := a.patcher().Create(ctx, request)
	if err != nil {
		return written, err
	}
	defer files.Discard()
	err = Commit(ctx, files, &written)
	return written, err
}

// ApplyPatches is `romgraft patch apply`.
func (a *App) ApplyPatches(ctx context.Context, request patcher.ApplyRequest) (*report.Applied, error) {
	result, files, err := a.patcher().Apply(ctx, request)
	if err != nil {
		return nil, err
	}
	defer files.Discard()
	applied := &report.Applied{Result: result}
	return applied, Commit(ctx, files, &applied.Written)
}

// PatchInfo is `romgraft patch info`.
func (a *App) PatchInfo(ctx context.Context, path string) (report.PatchInfo, error) {
	info, err := a.patcher().Info(ctx, path)
	return report.PatchInfo{Info: info}, err
}
