package jobs

import (
	"cmp"
	"context"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/front/report/page"
	"romgraft/internal/verify/check"
)

// CheckJob is `romgraft check`.
type CheckJob struct {
	Game
	Set      []string // parameters, for mods that need a path
	Emulator string
	Report   string
	Out      string // for the screenshots of failed runs; without it they are dropped
}

// Check tries all that a pack knows on a dump.
func (a *App) Check(ctx context.Context, job CheckJob) (*report.Check, error) {
	write := (*page.Page).WriteMarkdown
	if job.Report != "" {
		var err error
		write, err = page.FormatOf(job.Report)
		if err != nil {
			return nil, diag.Usage(err)
		}
	}
	v, err := a.OpenView(ctx, job.Game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	_, unknown := a.identify(v.Image, job.Game)
	if v.Target == nil {
		return nil, unknown
	}
	files := a.NewOutputs(v.Target.InputFiles()...)
	defer files.Discard()
	if err := files.Check(ReportKind(), job.Report); err != nil {
		return nil, err
	}
	found, err := check.Run(ctx, v.Target, check.Options{
		Unidentified: unknown != nil, Set: job.Set, Emulator: job.Emulator, Folder: job.Out, Progress: a.Progress,
	})
	if found == nil {
		return nil, err
	}
	result := &report.Check{Version: Version(), Result: found}
	if err == nil && job.Report != "" {
		err = files.Write(ReportKind(), job.Report, func(w io.Writer) error { return write(result.Page(), w) })
	}
	return result, cmp.Or(err, files.Commit(ctx))
}
