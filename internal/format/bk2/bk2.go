// Package bk2 reads and writes BizHawk's movies of the Mega Drive. A movie is a zip file of texts, one of which lists the buttons
// that were held in each frame since power-on. The format is described at tasvideos.org/Bizhawk/BK2Format.
package bk2

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
)

// Movie is the input of a game, from power-on.
type Movie struct {
	Frames       []Frame
	ThreeButtons bool
	Region       string // "us", "eu" or "jp"; empty if the ROM decides
	Adaptor      string // "ea" or "sega" for four pads; empty for two
	// Digest identifies the ROM, in hex. Its key in the header is SHA1, but it may be an MD5 or a CRC-32 too.
	Digest string
}

const (
	headerName   = "Header.txt"
	logName      = "Input Log.txt"
	settingsName = "SyncSettings.json"
	platform     = "GEN"
	// maxText allows some ten hours of play.
	maxText = 64 << 20
)

// regions lists the regions as BizHawk's core numbers them.
var regions = [...]string{"", "us", "eu", "jp"}

// controls has BizHawk's numbers for what is in each port, by the adaptor.
var controls = map[string][2]int{"": {1, 1}, "sega": {4, 0}, "ea": {5, 5}}

// settings is what a movie says about the console.
type settings struct {
	Core struct {
		Type                              string `json:"$type"`
		UseSixButton                      bool
		ControlTypeLeft, ControlTypeRight int
		Region                            uint
	} `json:"o"`
}

// Parse reads a movie. It refuses one that needs more than pads and power-on.
func Parse(file []byte) (*Movie, error) {
	texts, err := unzip(file)
	if err != nil {
		return nil, diag.Errorf("this is not a BizHawk movie, or it is damaged").Notef("%v", err).Commandf("give a .bk2 file, as BizHawk or `run --record` writes it")
	}
	header := map[string]string{}
	for line := range strings.Lines(texts[headerName]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		header[strings.ToLower(key)] = strings.TrimSpace(value)
	}
	if !strings.EqualFold(header["platform"], platform) {
		return nil, diag.Errorf("the movie is for the platform %q", header["platform"]).Nextf("give one for the Mega Drive, which BizHawk calls %s", platform)
	}
	if strings.EqualFold(header["startsfromsavestate"], "true") || strings.EqualFold(header["startsfromsaveram"], "true") {
		return nil, diag.Errorf("the movie starts from one of BizHawk's states or saves").Nextf("record it from power-on")
	}
	m := &Movie{Digest: header["sha1"]}
	if text := texts[settingsName]; strings.TrimSpace(text) != "" {
		var s settings
		if err := json.Unmarshal([]byte(text), &s); err != nil || s.Core.Region >= uint(len(regions)) {
			return nil, diag.Errorf("the movie's %s is damaged, or names a region that romgraft lacks", settingsName).Nextf("record it as USA, Europe or NTSC Japan")
		}
		m.Region = regions[s.Core.Region]
		for adaptor, ports := range controls {
			if ports[0] == s.Core.ControlTypeLeft {
				m.Adaptor = adaptor
			}
		}
	}
	if err := m.parseLog(texts[logName]); err != nil {
		return nil, err
	}
	return m, nil
}

func unzip(file []byte) (map[string]string, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, name := range []string{headerName, logName, settingsName} {
		member, err := archive.Open(name)
		if name == settingsName && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(member, maxText+1))
		if err = errors.Join(err, member.Close()); err != nil {
			return nil, err
		}
		if len(data) > maxText {
			return nil, fmt.Errorf("%s has more than %d MiB", name, maxText>>20)
		}
		texts[name] = notation.Decode(data)
	}
	return texts, nil
}

// Write writes a movie. The same movie always gives the same bytes.
func (m *Movie) Write(w io.Writer) error {
	var s settings
	s.Core.Type = "BizHawk.Emulation.Cores.Consoles.Sega.gpgx.GPGX+GPGXSyncSettings, BizHawk.Emulation.Cores"
	s.Core.UseSixButton, s.Core.ControlTypeLeft, s.Core.ControlTypeRight = !m.ThreeButtons, controls[m.Adaptor][0], controls[m.Adaptor][1]
	s.Core.Region = uint(max(slices.Index(regions[:], m.Region), 0))
	var encoded strings.Builder
	if err := json.NewEncoder(&encoded).Encode(s); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	for _, member := range []struct{ name, text string }{
		{headerName, fmt.Sprintf("MovieVersion BizHawk v2.0.0\nPlatform %s\nCore Genplus-gx\nSHA1 %s\nrerecordCount 0\n", platform, m.Digest)},
		{settingsName, encoded.String()},
		{logName, m.log()},
	} {
		out, err := archive.Create(member.name)
		if err == nil {
			_, err = io.WriteString(out, member.text)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
