// Package patcher applies patch files to dumps, and makes a patch from two files.
//
// Package patch knows the formats; this one knows the dumps. It finds the form of a dump that a patch was made for,
// warns when a patch seems to be for another game or overlaps an earlier one, and corrects a ROM's checksum on request.
// Results are staged in an outfile.Set, which the caller commits.
package patcher

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/srm"
	"romgraft/internal/image/dump"
)

// Patcher holds the callbacks that the work needs. None of them may be nil.
type Patcher struct {
	// Notify is given each warning and notice.
	Notify func(...*diag.Message)
	// Progress announces a long piece of work.
	Progress dump.Progress
	// NewOutputs starts a set of outputs that may not replace any of inputs.
	NewOutputs func(inputs ...string) *outfile.Set
	// Saves recognises the games' battery saves, so that a result does not replace one.
	Saves srm.GameSaves
	// Crash starts a ROM in a console, and says how it crashes in its first seconds, or returns "".
	Crash func(ctx context.Context, rom []byte) string
}
