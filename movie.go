package romgraft

import (
	"cmp"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/movie"
	"romgraft/internal/format/bk2"
)

// readMovie returns the movie to play, or nil, and makes the machine the one that it was recorded on.
func (o *ConsoleOptions) readMovie() (*bk2.Movie, error) {
	if o.Movie == "" {
		return nil, nil
	}
	played, err := movie.Read(o.Movie)
	if err != nil {
		return nil, err
	}
	o.Region, o.ThreeButtons = cmp.Or(o.Region, played.Region), o.ThreeButtons || played.ThreeButtons
	o.Adaptor = cmp.Or(o.Adaptor, played.Adaptor)
	return played, nil
}

func (c *Console) startMovies(played *bk2.Movie, options ConsoleOptions, notify func(*diag.Message)) error {
	if options.Record {
		if err := c.console.Record(); err != nil {
			return err
		}
	}
	if played == nil {
		return nil
	}
	c.rom.Inputs = append(c.rom.Inputs, options.Movie)
	if sameROM := c.console.Play(played); !sameROM {
		notify(diag.Warnf("the movie was made on another ROM, so the game may go differently").At(diag.Pos{File: options.Movie}))
	}
	return nil
}

// WriteMovie writes the buttons since power-on as a BizHawk movie. It needs [ConsoleOptions].Record.
func (c *Console) WriteMovie(w io.Writer) error { return c.console.WriteMovie(w) }
