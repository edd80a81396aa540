package ui

import "path/filepath"

// These are the Jobs of the page's own forms.

func standInJob(c Choice) CommandLine {
	return CommandLine{"standin", c.Name, "-o", Absolute(c.Output)}
}

func infoJob(c Choice) CommandLine { return c.Command("info").Flag("--pack", c.Pack) }

func modsJob(c Choice) CommandLine { return CommandLine{"mods"}.Flag("--pack", c.Pack) }

func planJob(c Choice) CommandLine { return append(c.Command("build").Mods(c), "--dry-run") }

func buildJob(c Choice) CommandLine {
	return c.Command("build").Mods(c).Flag("-o", Absolute(c.Output)).Flag("--patch", c.patches()...)
}

func applyJob(c Choice) CommandLine {
	w := append(c.Command("patch", "apply"), Absolute(c.Fields["patch"])).Flag("--form", c.Fields["form"])
	if c.Fields["checksum"] != "" {
		w = append(w, "--fix-checksum")
	}
	return w.Flag("-o", Absolute(c.Fields["output"]))
}

func proveJob(c Choice) CommandLine {
	w := c.Command("prove")
	if name := c.Fields["name"]; name != "" {
		w = append(w, name)
	}
	return w.Mods(c).Flag("--effort", c.Fields["effort"])
}

func checkJob(c Choice) CommandLine {
	return c.Command("check").Pack(c).Flag("--report", Absolute(c.Output))
}

func measureJob(c Choice) CommandLine {
	w := append(c.Command("measure"), c.Name).Mods(c).Flag("--states", Absolute(c.States)).Flag("--repeats", c.Repeats).Flag("--precision", c.Precision)
	return w.Flag("--sweep", c.Sweep).Flag("--target", c.Target).Flag("--report", Absolute(c.Output)).Flag("--out", filepath.Dir(Absolute(c.Image)))
}

func (c Choice) patches() (paths []string) {
	for _, path := range c.Patches {
		if path = Absolute(path); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
