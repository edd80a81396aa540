package jobs

import (
	"context"
	"errors"
	"maps"
	"path/filepath"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
)

// Watch builds, and again after each change to the image, the pack or a path parameter, until ctx ends.
func (a *App) Watch(ctx context.Context, job BuildJob, each func(*report.Build, error)) error {
	outputs := map[string]bool{}
	inputs := Inputs{roots: map[string]bool{}, Ignore: func(path string) bool { return outputs[path] }}
	for ctx.Err() == nil {
		// Earlier folders stay, since a broken manifest hides those that it extends.
		maps.Copy(inputs.roots, a.BuildInputs(job.Game, job.Request).roots)
		seen := inputs.Stamps()
		a.notified = nil
		built, err := a.Build(ctx, job)
		if _, misused := errors.AsType[diag.UsageError](err); misused {
			return err
		} else if ctx.Err() != nil {
			break
		}
		each(built, err)
		if err == nil {
			for _, output := range built.Outputs {
				path, _ := filepath.Abs(output.Path) // Stamps has done the same.
				outputs[path] = true
			}
		}
		inputs.WaitForChange(ctx, seen)
	}
	return nil //nolint:nilerr // Ctrl-C is how watching ends
}
