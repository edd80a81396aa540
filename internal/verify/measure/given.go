package measure

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
)

// LeftOut is a file in the folder of start states that no trial starts from.
type LeftOut struct {
	Path string        `json:"path"`
	Why  *diag.Message `json:"why"`
}

// stateDoubts is what the user has to be told about the given states.
type stateDoubts struct {
	leftOut    []LeftOut
	unrecorded []string
}

// loadGivenStates returns the given states that every build can fairly start from. The others are left out, and named in the
// result. It fails if none is left.
func (j *Job) loadGivenStates(ctx context.Context) (starts []Start, err error) {
	console, err := j.Open(ctx, j.Builds[0])
	if err != nil {
		return nil, err
	}
	defer console.Close()
	j.doubts = stateDoubts{}
	for _, path := range j.States {
		name, problem := j.loadGivenState(console, path)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if problem != nil {
			j.doubts.leftOut = append(j.doubts.leftOut, LeftOut{path, diag.From(problem)[0]})
			continue
		}
		start, err := capture(name, console)
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
		if !console.History().IsComplete() {
			j.doubts.unrecorded = append(j.doubts.unrecorded, name)
		}
	}
	if starts == nil {
		return nil, j.doubts.aboutLeftOut(diag.Error, "cannot be used")
	}
	return starts, nil
}

// loadGivenState puts the base's console into the state in a file, and runs it on until every build can take over.
func (j *Job) loadGivenState(console emu.Console, path string) (name string, err error) {
	state, err := emu.ReadState(path)
	if err == nil {
		err = console.Load(state)
	}
	if err == nil {
		err = j.checkFairness(console)
	}
	if err != nil {
		return "", err
	}
	if what, fatal := console.Crash(); fatal || what != "" && !j.Experiment.HandlesExceptions {
		return "", diag.Errorf("the game had crashed before it was kept: %s", what).Nextf("remove it")
	}
	return state.Name(), j.runToSharedCode(console, console.RunFrame)
}

// checkFairness refuses a state of the base's console that another build has had a hand in. Whatever that build did, such as
// filling a table or changing the score, would be counted for the base too.
func (j *Job) checkFairness(console emu.Console) error {
	other, found := console.History().Other(j.DumpSHA1, j.Builds[0].SHA1)
	if !found {
		return nil
	}
	m := diag.Errorf("the position was reached on %v, whose effects would count for the base too", other).
		Commandf("keep positions in the game without mods").Pagef("under “Play”, untick “Play with these mods”, restart, and keep new positions")
	if other.Mods != "" {
		m.Commandf("or put those mods, with the same parameters, on every side with --base-mod")
	}
	return m
}

// checkFairnessFor checks a player's console if it plays the base. A modded build may go on from its own play.
func (j *Job) checkFairnessFor(p *player) error {
	if !p.build.sameAs(j.Builds[0]) {
		return nil
	}
	return j.checkFairness(p.console)
}

// aboutLeftOut returns one message for each reason why states were left out, which names them all.
func (d stateDoubts) aboutLeftOut(severity diag.Severity, outcome string) (messages diag.List) {
	var reasons []*diag.Message
	files := map[string][]string{}
	for _, state := range d.leftOut {
		if files[state.Why.Text] == nil {
			reasons = append(reasons, state.Why)
		}
		files[state.Why.Text] = append(files[state.Why.Text], filepath.Base(state.Path))
	}
	for _, why := range reasons {
		m := diag.Errorf("%s %s: %s", strings.Join(files[why.Text], ", "), outcome, why.Text)
		m.Severity, m.Notes = severity, slices.Clone(why.Notes)
		m.TakeSteps(why)
		messages = append(messages, m)
	}
	return messages
}

// StateWarnings names the given states that the last Run or Replay has left out, and those whose fairness is not known.
func (j *Job) StateWarnings() diag.List {
	const mostNamed = 10
	d := j.doubts
	warnings := d.aboutLeftOut(diag.Warning, "had to be left out")
	if d.unrecorded == nil {
		return warnings
	}
	named := strings.Join(d.unrecorded[:min(len(d.unrecorded), mostNamed)], ", ")
	if len(d.unrecorded) > mostNamed {
		named += " and " + notation.Count(len(d.unrecorded)-mostNamed, "other state")
	}
	return append(warnings, diag.Warnf("it is not known which build was played up to %s, since an earlier romgraft did not record that", named).
		Notef("the comparison is fair only if that was the game without mods").Nextf("to be sure, keep the positions again"))
}
