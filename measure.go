package romgraft

import (
	"context"

	"romgraft/internal/image"
	"romgraft/internal/mod/summary"
	"romgraft/internal/verify/measure"
)

// MeasureOptions says which experiment to run, on which builds, and what to ask of it. Only Experiment is required.
type MeasureOptions struct {
	Comparison
	Machine
	// Experiment is the name of one of the pack's experiments, or the path of a .lua file.
	Experiment string
	// Sweep makes a build for each value of a parameter. It is written "mod.param=A,B,C".
	Sweep string
	// Target asks which value of the swept parameter gives a result. It is written "metric=value".
	Target string
	// Precision asks for repeats until some intervals are narrow enough. Each is written "figure=halfwidth". Repeats is then the first stage.
	Precision []string
	// By breaks the results down by factors, by "state", or by fields of recorded events.
	By []string
	// Repeats and MaxFrames replace the experiment's own values, unless they are zero.
	Repeats, MaxFrames int
	// States is a folder of saved states to start from, in place of the experiment's setup.
	States string
	// Workers is the number of trials to run at once, or zero for one on each core. The results do not depend on it.
	Workers int
	// NoShare makes every build play every frame by itself, even where it cannot differ from another. The results are the same.
	NoShare bool
	// Folder takes the files that the experiment writes, and screenshots of failed trials. Empty means the current folder.
	Folder string
	// Illustrate adds pictures of one trial to the results.
	Illustrate bool
	// BeforeTrials, if it is set, is called once the builds are made, with the paths of all files that were read.
	// A caller can refuse there, before the long part of the work, an output that would replace one of them.
	BeforeTrials func(inputs []string) error
	// OnTrial, if it is set, is given each finished trial, in order. An error ends the measurement.
	OnTrial func(*Trial) error
}

// Results is what an experiment found.
type Results struct {
	Subject
	ImageSHA1 string
	*Figures
}

// Figures holds the totals of the Builds, and the Metrics: each result on each build, with its 95 % interval and
// its difference from the base. Its method Passed reports whether every build was measured, any target was found and any precision was reached.
type Figures = measure.Result

// Trial is one combination of start state, factors and repeat, with its Outcomes on each build.
type Trial = measure.Trial

// Film is pictures of one trial on one build.
type Film = measure.Film

// Replay is one trial that was run again, with a film for each build.
type Replay struct {
	Subject
	Trial *Trial
	Films []Film
}

// Measure plays an experiment's trials on the base and on each modded build, and compares them trial by trial.
func (p *Pack) Measure(ctx context.Context, img *Image, options MeasureOptions) (*Results, error) {
	job, subject, err := p.prepareExperiment(ctx, img, options)
	if err != nil {
		return nil, err
	}
	figures, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	img.options.notifyAll(figures.Messages()...)
	return &Results{subject, image.DigestsOf(img.image.ROM).SHA1, figures}, nil
}

// Replay runs again one trial of the measurement that has the same options. Trials are numbered from 1.
func (p *Pack) Replay(ctx context.Context, img *Image, options MeasureOptions, number int) (*Replay, error) {
	job, subject, err := p.prepareExperiment(ctx, img, options)
	if err != nil {
		return nil, err
	}
	trial, films, err := job.Replay(ctx, number)
	if err != nil {
		return nil, err
	}
	img.options.notifyAll(job.StateWarnings()...)
	return &Replay{subject, trial, films}, nil
}

func (p *Pack) prepareExperiment(ctx context.Context, img *Image, o MeasureOptions) (*measure.Job, Subject, error) {
	c, err := p.comparison(img, o.Comparison)
	if err != nil {
		return nil, Subject{}, err
	}
	consoles, err := o.launchOptions(img)
	if err != nil {
		return nil, Subject{}, err
	}
	job, err := measure.Prepare(ctx, c, measure.Options{
		Experiment: o.Experiment, Sweep: o.Sweep, Target: o.Target, Precision: o.Precision, By: o.By, Repeats: o.Repeats, MaxFrames: o.MaxFrames,
		States: o.States, Workers: o.Workers, NoShare: o.NoShare, Folder: o.Folder, Consoles: consoles,
	})
	if err != nil {
		return nil, Subject{}, err
	}
	job.Illustrate, job.Observe, job.Progress = o.Illustrate, o.OnTrial, img.options.Progress
	if o.BeforeTrials != nil {
		err = o.BeforeTrials(job.Out.Inputs)
	}
	return job, summary.SubjectOf(c.Target), err
}
