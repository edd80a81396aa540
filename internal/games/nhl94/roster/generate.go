// Package roster holds NHL '94 teams as files.
package roster

import (
	"romgraft/internal/diag"
	"romgraft/internal/plan"
)

// Generate is the rosters mod.
func Generate(*plan.Editor) error { return diag.Errorf("the rosters mod is not written yet") }
