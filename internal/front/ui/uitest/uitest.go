// Package uitest serves the page and drives it in headless Chromium. The engine's tests and each game's tests use it.
package uitest

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/adrg/xdg"

	"romgraft/internal/front/cli"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui"
	"romgraft/internal/mod/game"
)

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// OwnFolders gives a test its own data folder, where games are saved and choices are remembered. All its servers share it.
func OwnFolders(t *testing.T) {
	t.Helper()
	const owner = "ROMGRAFT_TEST_FOLDERS_OF"
	if os.Getenv(owner) != t.Name() {
		t.Setenv(owner, t.Name())
		t.Setenv("XDG_DATA_HOME", t.TempDir())
		xdg.Reload()
	}
}

// Serve starts a server for the length of the test, and returns its link.
func Serve(t *testing.T, start ui.Start, games ...game.Game) *url.URL {
	t.Helper()
	OwnFolders(t)
	server, err := ui.Listen(0, start, cli.Run, games...)
	Must(t, err)
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context()) }()
	t.Cleanup(func() { Must(t, <-ended) })
	link, err := url.Parse(server.Link())
	Must(t, err)
	return link
}

// Command runs a command line with a game built in, as a user would type it beside the page.
func Command(t *testing.T, g game.Game, args ...string) {
	t.Helper()
	_, err := cli.Run(t.Context(), jobs.Quiet(g), args)
	Must(t, err)
}

// Read returns the contents of a file.
func Read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return data
}

// StandIn writes one of a game's stand-ins to a file of some name in a temporary folder, and returns its path.
func StandIn(t *testing.T, g game.Game, name, file string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), file)
	Command(t, g, "standin", name, "-o", path)
	return path
}

// NamesACommand reports whether a text names a flag or a command of romgraft. Other programs' commands do not count, and
// neither does the one that starts the page.
func NamesACommand(text string) bool {
	text = regexp.MustCompile("`(romgraft ui|chdman |maxcso )[^`]*`").ReplaceAllString(text, "")
	return regexp.MustCompile("(^|[\\s(`\"])--[a-z]{2}|\\s-o\\b|`romgraft ").MatchString(text)
}
