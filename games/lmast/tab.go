package lmast

import (
	"embed"

	"romgraft/internal/front/ui"
)

//go:embed web
var web embed.FS

var _ ui.TabAdder = Game{}

// Tabs returns the tab that shows the odds of injuries.
func (Game) Tabs() []ui.Tab {
	return []ui.Tab{{Name: "injuries", Title: "Injury odds", Files: web, Jobs: map[string]ui.Job{"injuries": injuriesJob}}}
}

func injuriesJob(c ui.Choice) ui.CommandLine {
	return c.Command("lmast", "injuries").Mods(c).Flag("--age", c.Fields["age"]).Flag("--fatigue", c.Fields["fatigue"])
}
