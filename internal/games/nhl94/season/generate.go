// Package season holds the tables and the save of season mode.
package season

import (
	"romgraft/internal/diag"
	"romgraft/internal/plan"
)

// Generate is the season mod.
func Generate(*plan.Editor) error { return diag.Errorf("the season mod is not written yet") }
