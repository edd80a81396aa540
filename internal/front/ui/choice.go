package ui

import (
	"context"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/front/jobs"
	"romgraft/internal/mod/pack"
)

// Choice holds the values of the page's controls for one job. A Route's request can embed it, to take what game() or
// withMods() gives in the page's script.
type Choice struct {
	Job     string   `json:"job"`
	Image   string   `json:"image"`
	Pack    string   `json:"pack"`
	Release string   `json:"release"`
	Mods    []string `json:"mods"`
	Without []string `json:"without"`
	Set     []string `json:"set"`
	// Name is an experiment or a stand-in.
	Name      string   `json:"name"`
	Patches   []string `json:"patches"` // to write
	Output    string   `json:"output"`  // an image or a report
	Replace   []string `json:"replace"` // the files that the user has agreed to replace
	States    string   `json:"states"`
	Repeats   string   `json:"repeats"`
	Precision string   `json:"precision"`
	Sweep     string   `json:"sweep"`
	Target    string   `json:"target"`
	// Fields holds the values of a form that has fields of its own, by their names.
	Fields map[string]string `json:"fields"`
}

// Game returns the chosen dump and pack.
func (c Choice) Game() jobs.Game {
	return jobs.Game{Image: Absolute(c.Image), Pack: c.Pack, Release: c.Release}
}

// Request returns the chosen mods.
func (c Choice) Request() pack.Request {
	return pack.Request{Mods: c.Mods, Without: c.Without, Set: c.Set}
}

// Job turns a Choice into the command line that does it. The tabs' Jobs are all the commands and flags that the page can reach.
type Job func(Choice) CommandLine

// CommandLine is a command line without the program's name.
type CommandLine []string

// Flag adds a flag for each of the values that is not empty.
func (w CommandLine) Flag(name string, values ...string) CommandLine {
	for _, value := range values {
		if value != "" {
			w = append(w, name, value)
		}
	}
	return w
}

// Pack adds the flags for the chosen pack and release.
func (w CommandLine) Pack(c Choice) CommandLine {
	return w.Flag("--pack", c.Pack).Flag("--release", c.Release)
}

// Mods adds the flags for the chosen pack, release, mods and parameters.
func (w CommandLine) Mods(c Choice) CommandLine {
	return w.Pack(c).Flag("--mod", strings.Join(c.Mods, ",")).Flag("--without", strings.Join(c.Without, ",")).Flag("--set", c.Set...)
}

// Command starts a command line with some words, followed by the chosen dump.
func (c Choice) Command(words ...string) CommandLine {
	return append(append(CommandLine{}, words...), Absolute(c.Image))
}

// commandLine returns the command line of the chosen job.
func (s *Server) commandLine(c Choice) (CommandLine, error) {
	for _, name := range []string{c.Name, c.Fields["name"]} {
		if strings.HasPrefix(name, "-") {
			return nil, diag.Errorf("the name %s looks like a flag", name).Nextf("rename it")
		}
	}
	for _, tab := range s.tabs {
		if job, ok := tab.Jobs[c.Job]; ok {
			return job(c), nil
		}
	}
	return nil, diag.Errorf("the page has no job %q", c.Job).Nextf("reload it")
}

type preview struct {
	Command string `json:"command"`
}

func (s *Server) commandOf(_ context.Context, c Choice) (preview, error) {
	args, err := s.commandLine(c)
	return preview{notation.CommandLine(append([]string{"romgraft"}, args...)...)}, err
}
