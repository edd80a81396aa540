package cartridge

import (
	"crypto/md5"
	"crypto/sha1"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/movie"
	"romgraft/internal/format/bk2"
)

// Record makes the session note the buttons of each frame. Call it before the first frame, and before Play.
func (s *Session) Record() error {
	if s.debugger != nil {
		return diag.Usage(diag.Errorf("a movie cannot record what GDB changes").Commandf("record it first, and then debug it with --movie"))
	}
	s.recorder = movie.Record(s.Console)
	s.Console = s.recorder
	return nil
}

// Play gives the pads to a movie. It reports false if the movie was made on another ROM than this one, with or without its mods.
func (s *Session) Play(m *bk2.Movie) (sameROM bool) {
	s.Console, s.movie = movie.Play(s.Console, m), m
	isOf := func(rom []byte) bool {
		digests := fmt.Sprintf("%X %X %08X", sha1.Sum(rom), md5.Sum(rom), crc32.ChecksumIEEE(rom))
		return slices.Contains(strings.Fields(digests), strings.ToUpper(m.Digest))
	}
	return m.Digest == "" || isOf(s.rom.Cartridge.ROM()) || s.rom.Plan != nil && isOf(s.rom.Plan.Image.ROM)
}

// WriteMovie writes what has been recorded.
func (s *Session) WriteMovie(w io.Writer) error {
	if s.recorder == nil {
		return diag.Usage(diag.Errorf("the console has recorded nothing").Nextf("set ConsoleOptions.Record"))
	}
	recorded := bk2.Movie{
		Frames: s.recorder.Frames(), ThreeButtons: s.rom.options.ThreeButtons, Region: string(s.rom.options.Region),
		Adaptor: string(s.rom.options.Adaptor),
		Digest:  fmt.Sprintf("%X", sha1.Sum(s.rom.Cartridge.ROM())),
	}
	return recorded.Write(w)
}
