package ui

import (
	"path/filepath"
	"strings"
)

// These are the Jobs of the page's own forms.

func standInJob(c Choice) CommandLine {
	return CommandLine{"standin", c.Name, "-o", Absolute(c.Output)}
}

// infoJob names no pack, so that a broken one does not keep a game from being opened.
func infoJob(c Choice) CommandLine { return c.Command("info") }

func planJob(c Choice) CommandLine { return append(c.Command("build").Mods(c), "--dry-run") }

func buildJob(c Choice) CommandLine {
	return c.Command("build").Mods(c).Flag("-o", Absolute(c.Output)).Flag("--patch", c.patches()...)
}

func proveJob(c Choice) CommandLine {
	w := c.Command("prove")
	if name := c.Fields["name"]; name != "" {
		w = append(w, name)
	}
	return w.Mods(c).Flag("--effort", c.Fields["effort"])
}

func checkJob(c Choice) CommandLine { return c.Command("check").Pack(c) }

func measureJob(c Choice) CommandLine {
	w := append(c.Command("measure"), c.Name).Mods(c).Flag("--states", Absolute(c.States)).Flag("--repeats", c.Repeats).Flag("--precision", c.Precision)
	return w.Flag("--sweep", c.Sweep).Flag("--target", c.Target).Flag("--report", Absolute(c.Output)).Flag("--out", filepath.Dir(Absolute(c.Image)))
}

func publishJob(c Choice) CommandLine {
	edition := strings.TrimSpace(c.Fields["edition"]) + "="
	w := c.Command("publish").Pack(c).Flag("--edition", edition+strings.Join(c.Mods, ","))
	if about := c.Fields["about"]; about != "" {
		w = w.Flag("--about", edition+about)
	}
	return w.Flag("--without", strings.Join(c.Without, ",")).Flag("--set", c.Set...).Flag("--title", c.Fields["title"]).Flag("-o", Absolute(c.Fields["output"]))
}

func (c Choice) patches() (paths []string) {
	for _, path := range c.Patches {
		if path = Absolute(path); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
