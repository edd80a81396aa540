package jobs

import (
	"context"
	"path/filepath"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	cpus "romgraft/internal/cpu"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/front/report"
	"romgraft/internal/image/filekind"
)

// Assembly is what `asm` is asked for.
type Assembly struct {
	Input string
	// Output may be empty for a source that names its outputs. If it names several, this is their folder.
	Output  string
	CPU     isa.CPU   // nil if the source names it
	Dialect asm.Named // empty if the source shows it
	Origin  uint32
	Defines []string // each as NAME=VALUE
}

// Assemble assembles a source to plain bytes, or to the files that it opens.
func (a *App) Assemble(ctx context.Context, job Assembly) (written report.Written, err error) {
	files := &asm.Disk{Folder: filepath.Dir(job.Input)}
	program, err := job.run(files)
	if err != nil {
		return written, err
	}
	a.Tell(program.Warnings[:min(len(program.Warnings), 50)]...)
	outputs := program.Outputs
	if outputs == nil {
		outputs = []*asm.Output{{Bytes: program.Bytes}}
	}
	set := a.NewOutputs(append(files.Opened, job.Input)...)
	defer set.Discard()
	for _, output := range outputs {
		path, err := job.pathOf(output, len(outputs))
		if err == nil {
			err = a.stageAssembled(set, path, output.Bytes)
		}
		if err != nil {
			return written, err
		}
	}
	err = Commit(ctx, set, &written)
	return written, err
}

func (job Assembly) run(files asm.Files) (*asm.Program, error) {
	text, err := ReadFile(job.Input)
	if err == nil && job.CPU == nil {
		job.CPU, err = cpus.OfSource(job.Input, text)
	}
	if err != nil {
		return nil, err
	}
	options := asm.Options{CPU: job.CPU.Syntax(), Files: files, Origin: job.Origin, Dialect: job.Dialect}
	switch {
	case job.Dialect == "":
	case job.Dialect != asm.Asm68k && job.Dialect != asm.AS:
		return nil, diag.Usage(diag.Errorf("there is no dialect %q", job.Dialect).Commandf("give --dialect %s or %s", asm.Asm68k, asm.AS))
	case !options.CPU.Dialect().MayBeAS:
		return nil, diag.Usage(diag.Errorf("the dialect %s is not for the %s", job.Dialect, job.CPU.Name()).Commandf("leave out --dialect"))
	}
	for _, define := range job.Defines {
		name, value, hasValue := strings.Cut(define, "=")
		if !hasValue {
			value = "1"
		}
		options.Defines = append(options.Defines, name+" equ "+value)
	}
	return asm.Assemble(job.Input, text, options, 0)
}

// pathOf returns where one of a source's outputs goes. A source may come from a stranger, so the names that it gives have to
// stay inside the folder.
func (job Assembly) pathOf(output *asm.Output, count int) (string, error) {
	switch {
	case job.Output != "" && count == 1:
		return job.Output, nil
	case output.File == nil:
		return "", diag.Usage(diag.Errorf("the source names no output").Commandf("add -o FILE"))
	}
	name := filepath.FromSlash(strings.ReplaceAll(output.Name, `\`, "/"))
	const next = "add -o with the name of the new file or, if the source opens several, of a folder for them"
	switch {
	case job.Output != "" && !filepath.IsLocal(name):
		name = filepath.Base(name)
	case job.Output != "":
	case output.From == output.Name:
		return "", diag.Errorf("the source changes %s in place, and romgraft never changes its input", output.Name).At(output.Pos).Nextf(next)
	case !filepath.IsLocal(name):
		return "", diag.Errorf("the source writes %s, which lies outside the present folder", output.Name).At(output.Pos).Nextf(next)
	}
	if job.Output != "" {
		if err := outfile.Folder(job.Output); err != nil {
			return "", err
		}
	}
	return outfile.Inside(job.Output, name)
}

func (a *App) stageAssembled(set *outfile.Set, path string, data []byte) error {
	if err := filekind.CheckResultName(path, stream.Of(data), a.GameSaves()); err != nil {
		return err
	}
	own := filekind.ContentOf(stream.Of(data), a.GameSaves()) // a source may be a whole game
	if own == filekind.TextContent {
		own = filekind.BinaryContent
	}
	return set.Bytes(filekind.For(own, a.GameSaves()), path, data)
}
