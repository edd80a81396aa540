package measure

import (
	"context"
	"fmt"
	"image"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/lua/script"
)

// Still is the picture of one frame of a trial.
type Still struct {
	Frame int // from the trial's start
	image.Image
}

// Film is evenly spaced pictures of a trial on one build, and then its last.
type Film struct {
	Build  string
	Stills []Still

	stride int // the number of frames between two stills
}

// maxStills bounds a film. A trial's length is not known in advance, so a full film drops every other picture.
const maxStills = 12

// observeFrame takes a picture if the frame is a multiple of the stride. It does nothing on a nil film.
func (f *Film) observeFrame(frame int, console emu.Console) error {
	if f == nil || frame%f.stride != 0 {
		return nil
	}
	if len(f.Stills) == maxStills {
		f.stride *= 2
		f.Stills = slices.DeleteFunc(f.Stills, func(s Still) bool { return s.Frame%f.stride != 0 })
		return nil // This frame is the 13th multiple of the old stride, so it is no multiple of the new one.
	}
	return f.take(frame, console)
}

func (f *Film) take(frame int, console emu.Console) error {
	picture, err := console.Picture()
	f.Stills = append(slices.DeleteFunc(f.Stills, func(s Still) bool { return s.Frame == frame }), Still{frame, picture})
	return err
}

// film plays a trial on some builds, and takes pictures of it.
func (j *Job) film(ctx context.Context, t *Trial, starts [][]Start, builds ...int) (films []Film, err error) {
	consoles := j.newConsoles(nil)
	defer consoles.close()
	for _, build := range builds {
		film := Film{Build: j.Builds[build].Name, stride: 1}
		outcome, err := consoles.playAlone(ctx, t, build, starts, &film)
		if err != nil {
			return nil, err
		}
		t.Outcomes = append(t.Outcomes, outcome)
		films = append(films, film)
	}
	return films, ctx.Err()
}

// Replay runs one trial again, and returns it with each build's film.
func (j *Job) Replay(ctx context.Context, number int) (*Trial, []Film, error) {
	starts, err := j.starts(ctx)
	if err != nil {
		return nil, nil, err
	}
	total, err := j.Experiment.countTrials(len(starts[0]))
	if err != nil {
		return nil, nil, err
	}
	if j.Experiment.inRounds { // A goal of precision may have led to any number.
		total = max(total, maxPreciseTrials)
	}
	if number < 1 || number > total {
		return nil, nil, diag.Errorf("there is no trial %d", number).Nextf("give a number from 1 to %d", total)
	}
	builds := make([]int, len(j.Builds))
	for i := range builds {
		builds[i] = i
	}
	t := j.Experiment.trial(number, names(starts[0]), j.Seed)
	films, err := j.film(ctx, t, starts, builds...)
	for _, outcome := range t.Outcomes {
		fmt.Fprint(j.Output, outcome.printed)
	}
	return t, films, err
}

// Example is one trial on the first and the last build, to look at.
type Example struct {
	*Trial
	Films []Film
}

// countDifferences counts the results, other than numbers, in which a trial's first and last builds differ.
func (t *Trial) countDifferences() (count int) {
	first, last := t.Outcomes[0].Results, t.Outcomes[len(t.Outcomes)-1].Results
	for _, field := range first {
		if other := lookup(last, field.Name); other.Kind == field.Value.Kind && other.Kind != script.Number && other != field.Value {
			count++
		}
	}
	return count
}
