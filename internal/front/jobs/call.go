package jobs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/front/report"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/view"
	"romgraft/internal/verify/prove"
)

// CallJob is `romgraft call`.
type CallJob struct {
	Game
	pack.Request
	Memory
	File, Where                   string
	Inputs, Outputs, Stubs, Exits []string
	CSV                           string
}

// prepareCall builds the job's mods in, loads the overlays and the RAM dump that it needs, and resolves its addresses.
func (a *App) prepareCall(ctx context.Context, v *view.View, job CallJob, files *outfile.Set) (*prove.Call, error) {
	space, p, err := a.WithMods(ctx, v, job.Game, job.Request)
	if err != nil {
		return nil, err
	}
	files.Protect(v.Inputs(p, job.RAM)...)
	if v.Tree != nil && space.Program == nil {
		return nil, diag.Errorf("%s is not a program", job.Image).Nextf("give the disc, or its executable")
	}
	call := &prove.Call{Space: space, Resolve: v.Span, Inputs: job.Inputs, Outputs: job.Outputs, Stubs: job.Stubs}
	ends := append([]string{job.Where}, job.Exits...)
	var overlays []string
	if job.File != "" {
		file, err := v.Space(job.File)
		if err != nil {
			return nil, err
		}
		if file.File != space.File && !file.IsOverlay() {
			return nil, diag.Errorf("%s is neither the boot executable nor an overlay", file.File).Commandf("`romgraft disc ls` shows what each file is")
		}
		ends, overlays = inFile(v, file, ends), []string{file.File + ":0"}
	}
	if err := a.loadMemory(call, v, p, v.OverlaysOf(slices.Concat(overlays, ends, call.Places())), job.Memory); err != nil {
		return nil, err
	}
	var problems diag.List
	for i, where := range ends {
		at, err := v.Span(where)
		problems.Add(err)
		if i == 0 {
			call.Entry = at.Start
		} else {
			call.Exits = append(call.Exits, at.Start)
		}
	}
	return call, problems.Err()
}

// inFile returns some places with a file's path before each that is a number, or a name which that file has.
func inFile(v *view.View, space *image.Space, places []string) (found []string) {
	for _, where := range places {
		if at, err := v.Runnable(space.File, where); err == nil && at.Space == space && !strings.Contains(where, ".") && space.IsOverlay() {
			where = space.File + ":" + where
		}
		found = append(found, where)
	}
	return found
}

// Call runs one routine over a grid of inputs.
func (a *App) Call(ctx context.Context, job CallJob) (*report.Calls, error) {
	const maxPrinted = 1 << 20
	v, err := a.OpenView(ctx, job.Game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	files, rows := a.NewOutputs(), report.NewSheet(job.CSV != "")
	defer files.Discard()
	defer rows.Close()
	call, err := a.prepareCall(ctx, v, job, files)
	if err := cmp.Or(err, files.Check(ResultsKind(), job.CSV)); err != nil {
		return nil, err
	}
	result := &report.Calls{StandIn: v.Target != nil && v.Target.Release.StandIn, Overlays: v.Loaded}
	warning, err := call.Run(ctx, func(fields []script.Field) error {
		var row []float64
		for _, field := range fields {
			row = append(row, field.Value.Number)
			if result.Cases == 0 {
				result.Columns = append(result.Columns, field.Name)
			}
		}
		result.Cases++
		if rows == nil && result.Cases > maxPrinted {
			return diag.Errorf("more than %d cases are too many to print", maxPrinted).Commandf("write them to a file with --csv")
		}
		if rows == nil {
			result.Rows = append(result.Rows, row)
		}
		return rows.Add(fields)
	})
	a.Tell(warning)
	for _, overlay := range v.Loaded {
		a.Tell(diag.Noticef("%s is loaded at $%06X", overlay.File, overlay.Base))
	}
	if result.StandIn {
		a.Tell(diag.Noticef("these figures come from a stand-in, not from the real game"))
	}
	if err == nil && rows != nil {
		err = files.Write(ResultsKind(), job.CSV, rows.WriteCSV)
	}
	if err != nil {
		return nil, err
	}
	return result, Commit(ctx, files, &result.Written)
}
