package jobs

import (
	"context"
	"path/filepath"

	"github.com/adrg/xdg"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/emu/battery"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/play"
)

// PlayJob is a game for a person to play.
type PlayJob struct {
	Game
	pack.Request
	// Save is the battery save file. If it is empty, the game has one of its own in SaveFolder.
	Save    string
	From    string // a position to start from
	Adaptor string
}

// SaveFolder returns the folder in which a game is saved if no file is named, or if the named one cannot be written.
func SaveFolder() string { return filepath.Join(xdg.DataHome, "romgraft", "saves") }

// Play switches on a console with a build, and with the battery RAM in its save file.
func (a *App) Play(ctx context.Context, job PlayJob) (*romgraft.Player, error) {
	img, p, err := a.openWithPack(ctx, job.Game, job.needsPack(job.Request))
	if err != nil {
		return nil, err
	}
	defer img.Close()
	return img.Play(ctx, romgraft.PlayOptions{
		Pack: p, Request: apiRequest(job.Game, job.Request), Machine: romgraft.Machine{Adaptor: job.Adaptor},
		Save: job.Save, SaveFolder: SaveFolder(), From: job.From,
	})
}

// rescueSave keeps what a game has saved in SaveFolder, after its own file could not be written. It returns the error to report.
func (a *App) rescueSave(ctx context.Context, save *battery.File, rom, ram []byte, failure error) error {
	if ctx.Err() != nil {
		return failure
	}
	spare := save.Spare(play.DefaultSave(SaveFolder(), rom))
	if err := spare.WriteWithFolder(ctx, a.NewOutputs(), ram); err != nil {
		return diag.Join(failure, err)
	}
	rescued := battery.Rescued(failure, spare.Path())
	rescued.Severity = diag.Error
	return rescued
}
