package jobs

import (
	"context"
	"slices"
	"strings"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
)

// PublishJob is `romgraft publish`.
type PublishJob struct {
	Game   // its Image is not used
	Images []string
	Output string
	// Editions are written NAME=MOD,MOD, and Abouts NAME=TEXT.
	Editions, Abouts []string
	// Each of these is for all editions, unless it starts with the name of one and a colon.
	Set, Without, Experiments []string
	Title, Description        string
	SkipProofs                bool
	Effort                    float64
	Repeats                   int
}

// Publish writes a site on which players mod their own dumps.
func (a *App) Publish(ctx context.Context, job PublishJob) (*report.Published, error) {
	editions, err := job.editions()
	if err != nil {
		return nil, err
	}
	job.Image = job.Images[0]
	first, p, err := a.openWithPack(ctx, job.Game, true)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	images := []*romgraft.Image{first}
	for _, path := range job.Images[1:] {
		img, err := romgraft.Open(ctx, path, a.apiOptions())
		if err != nil {
			return nil, err
		}
		defer img.Close()
		images = append(images, img)
	}
	if err := job.shareSettings(editions, p, images); err != nil {
		return nil, err
	}
	site, files, err := p.Publish(ctx, images, job.Output, romgraft.PublishOptions{
		Editions: editions, Title: job.Title, Description: job.Description, Release: job.Release,
		SkipProofs: job.SkipProofs, Effort: job.Effort, Repeats: job.Repeats,
	})
	if err != nil {
		return nil, err
	}
	result := &report.Published{Site: site, Folder: job.Output}
	for _, file := range files {
		result.Add(file.Path, file.Size)
	}
	return result, nil
}

// editions reads the flags, all but the settings that name no edition.
func (job PublishJob) editions() (editions []romgraft.Edition, err error) {
	for _, text := range job.Editions {
		// A name may have an equals sign, and a mod's cannot. A bundle or a mod by itself gives the edition its name.
		name, mods := text, text
		if at := strings.LastIndex(text, "="); at >= 0 {
			name, mods = text[:at], text[at+1:]
		}
		editions = append(editions, romgraft.Edition{Name: strings.TrimSpace(name), Mods: namesIn(mods)})
	}
	for _, text := range job.Abouts {
		e, about := editionBefore(editions, text, "=")
		if e == nil {
			return nil, unknownEdition(editions, "--about", text, "NAME=TEXT")
		}
		e.About = about
	}
	for _, text := range job.Set {
		key, _, _ := strings.Cut(text, "=")
		if e, setting := editionBefore(editions, text, ":"); e != nil {
			e.Set = append(e.Set, setting)
		} else if strings.Contains(key, ":") {
			return nil, unknownEdition(editions, "--set", text, "NAME:MOD.PARAM=V")
		}
	}
	for _, text := range job.Without {
		if e, mods := editionBefore(editions, text, ":"); e != nil {
			e.Without = append(e.Without, namesIn(mods)...)
			continue
		} else if strings.Contains(text, ":") {
			return nil, unknownEdition(editions, "--without", text, "NAME:MOD,MOD")
		}
		for i := range editions {
			editions[i].Without = append(editions[i].Without, namesIn(text)...)
		}
	}
	for _, text := range job.Experiments {
		named, experiment := editionBefore(editions, text, ":")
		for i := range editions {
			if e := &editions[i]; (named == nil || named == e) && !slices.Contains(e.Experiments, experiment) {
				e.Experiments = append(e.Experiments, experiment)
			}
		}
	}
	return editions, nil
}

func namesIn(list string) []string {
	return strings.Fields(strings.ReplaceAll(list, ",", " "))
}

// editionBefore returns the edition whose name and a separator start a text, and the rest of the text. It is nil if there is none.
func editionBefore(editions []romgraft.Edition, text, separator string) (found *romgraft.Edition, rest string) {
	rest = text
	for i, e := range editions {
		if after, ok := strings.CutPrefix(text, e.Name+separator); ok && len(after) < len(rest) {
			found, rest = &editions[i], after
		}
	}
	return found, strings.TrimSpace(rest)
}

func unknownEdition(editions []romgraft.Edition, flag, text, form string) error {
	m := diag.Errorf("%s %q does not start with the name of an edition", flag, text)
	for _, e := range editions {
		m.Notef("there is %q", e.Name)
	}
	return diag.Usage(m.Nextf("write %s %s", flag, form))
}

// shareSettings gives each setting that names no edition to those that have its mod, unless they set the parameter themselves.
func (job PublishJob) shareSettings(editions []romgraft.Edition, p *romgraft.Pack, images []*romgraft.Image) error {
	own := slices.Clone(editions)
	for _, setting := range job.Set {
		if e, _ := editionBefore(editions, setting, ":"); e != nil {
			continue
		}
		key, _, _ := strings.Cut(setting, "=")
		mod, _, _ := strings.Cut(key, ".")
		isUsed := false
		for i, e := range own {
			var mods []string
			for _, img := range images {
				more, err := p.ModsOf(img, romgraft.Request{Release: job.Release, Mods: e.Mods, Without: e.Without})
				if err != nil {
					return err
				}
				mods = append(mods, more...)
			}
			isUsed = isUsed || slices.Contains(mods, mod)
			if slices.Contains(mods, mod) && !slices.ContainsFunc(e.Set, func(other string) bool { return strings.HasPrefix(other, key+"=") }) {
				editions[i].Set = append(editions[i].Set, setting)
			}
		}
		if !isUsed { // Publishing then says what is wrong with it.
			editions[0].Set = append(editions[0].Set, setting)
		}
	}
	return nil
}
