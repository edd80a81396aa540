package cli_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
)

// playing is `romgraft ui` with a game that has saved since the page last wrote its file.
type playing struct {
	writing
	program *exec.Cmd
	data    string // the user's data folder
}

func startPlaying(t *testing.T, save string) playing {
	p := playing{writing: writing{T: t}, program: exec.Command("romgraft", "ui", "--no-browser"), data: t.TempDir()}
	rom := filepath.Join(t.TempDir(), "game.bin")
	p.check(exec.Command("romgraft", "asm", "--cpu", "68000", "../ui/testdata/counter.s", "-o", rom).Run())
	p.program.Env = append(os.Environ(), "XDG_DATA_HOME="+p.data)
	printed, err := p.program.StdoutPipe()
	p.check(err)
	p.check(p.program.Start())
	t.Cleanup(func() { _ = p.program.Process.Kill() }) // it has ended unless the test failed
	line, err := bufio.NewReader(printed).ReadString('\n')
	p.check(err)
	link, err := url.Parse(strings.TrimSpace(line))
	p.check(err)
	response, err := http.Post(link.JoinPath("play/on").String(), "application/json", strings.NewReader(fmt.Sprintf(`{"image": %q, "battery": %q}`, rom, save)))
	p.check(err)
	_, err = io.Copy(io.Discard, response.Body)
	p.check(errors.Join(err, response.Body.Close()))
	// The socket stays open, since closing it would save the game too.
	socket, _, err := websocket.Dial(t.Context(), link.JoinPath("play/frames").String(), nil) //nolint:bodyclose // The socket owns the body.
	p.check(err)
	t.Cleanup(func() { _ = socket.CloseNow() }) // The program has closed its end.
	p.check(socket.Write(t.Context(), websocket.MessageText, []byte(`{"turn": 1, "frames": 2}`)))
	_, _, err = socket.Read(t.Context())
	p.check(err)
	return p
}

// hangUp closes the terminal, and checks that one file in the data folder then holds the game's save.
func (p playing) hangUp() {
	p.check(p.program.Process.Signal(syscall.SIGHUP))
	p.check(p.program.Wait())
	saves, err := filepath.Glob(filepath.Join(p.data, "romgraft", "saves", "*"))
	if err != nil || len(saves) != 1 {
		p.Fatalf("the saves are %v: %v", saves, err)
	}
	saved, err := os.ReadFile(saves[0])
	p.check(err)
	if saved[0] != 0 {
		p.Errorf("the save starts with $%02X", saved[0])
	}
}

func TestClosingTheTerminalSavesTheGame(t *testing.T) { startPlaying(t, "").hangUp() }

func TestASaveThatCannotBeWrittenGoesToTheDataFolder(t *testing.T) {
	stick := t.TempDir()
	p := startPlaying(t, filepath.Join(stick, "s.srm"))
	p.check(os.Remove(stick))
	p.hangUp()
}
