// Package mame implements emu.Console with an installed MAME. MAME runs only relay.lua, which takes commands on standard input
// and answers on standard output.
package mame

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
)

//go:embed relay.lua
var relay []byte

// minRelease is the first release of MAME in which the relay is known to work.
const minRelease = 251

// Program is an installed MAME.
type Program struct {
	Path    string
	Version string // such as 0.251
}

// Find looks for a program on the PATH and where Debian puts games, or takes the path that it is given.
func Find(ctx context.Context, name string) (*Program, error) {
	path, err := exec.LookPath(name)
	if err != nil && name == filepath.Base(name) {
		path, err = exec.LookPath(filepath.Join("/usr/games", name))
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, diag.Errorf("cannot find the program %s", name).Commandf("install MAME 0.%d or later, or give its path to --emulator", minRelease)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var release int
	printed, _ := exec.CommandContext(ctx, path, "-version").Output() // Only the output matters, not the exit status.
	if _, err := fmt.Sscanf(string(printed), "0.%d", &release); err != nil || release < minRelease {
		line, _, _ := strings.Cut(string(printed), "\n")
		return nil, diag.Errorf("%s is not a MAME that romgraft can drive", path).
			Notef("expected version 0.%d or later", minRelease).Notef("found    %.60q", line).Commandf("install a newer one, or give its path to --emulator")
	}
	return &Program{path, fmt.Sprint("0.", release)}, nil
}

// answerTimeout is how long MAME may take to answer. No command needs more than one frame of emulation.
const answerTimeout = 2 * time.Minute

// process is a running MAME, with a folder of its own.
type process struct {
	ctx      context.Context
	folder   *outfile.Scratch
	command  *exec.Cmd
	input    io.Closer
	commands *bufio.Writer
	answers  *bufio.Reader
	log      logTail
	timeout  *time.Timer
	err      error // once it is set, MAME has ended
}

// logTail keeps the end of MAME's standard error, for messages.
type logTail []byte

func (t *logTail) Write(data []byte) (int, error) {
	const kept = 600
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(data), nil
}

// start runs a system, such as genesis. MAME reads none of the user's settings, and writes only in its folder.
func (program *Program) start(ctx context.Context, system, pad string, rom []byte) (*process, error) {
	folder, err := outfile.NewScratch()
	if err != nil {
		return nil, err
	}
	p := &process{ctx: ctx, folder: folder, command: exec.CommandContext(ctx, program.Path, system, "-noreadconfig", "-noplugins",
		"-cart", "game.bin", "-ctrl1", pad, "-ctrl2", pad, "-video", "none", "-sound", "none", "-nothrottle", "-skip_gameinfo", "-update_in_pause",
		"-debug", "-debugger", "none", "-autoboot_delay", "0", "-autoboot_script", "relay.lua", "-snapshot_directory", ".")}
	p.command.Dir = folder.Path
	p.command.Env = append(os.Environ(), "SDL_VIDEODRIVER=dummy")
	p.command.Stderr = &p.log
	p.command.WaitDelay = time.Second
	input, inputErr := p.command.StdinPipe()
	output, outputErr := p.command.StdoutPipe()
	err = cmp.Or(inputErr, outputErr, p.putFile("game.bin", rom), p.putFile("relay.lua", relay))
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		folder.Remove()
		return nil, diag.File("start", program.Path, err)
	}
	p.input = input
	p.commands = bufio.NewWriter(input)
	p.answers = bufio.NewReader(output)
	p.timeout = time.AfterFunc(answerTimeout, func() { _ = output.Close() }) // Closing the pipe ends the read in await.
	return p, nil
}

func (p *process) putFile(name string, data []byte) error {
	return os.WriteFile(filepath.Join(p.folder.Path, name), data, 0o600)
}

// takeFile reads a file that the relay wrote, and removes it so that it cannot be mistaken for a later one.
func (p *process) takeFile(name string) ([]byte, error) {
	path := filepath.Join(p.folder.Path, name)
	data, err := os.ReadFile(path)
	err = cmp.Or(err, os.Remove(path))
	if err != nil {
		return nil, p.fail(err.Error())
	}
	return data, nil
}

// send queues a command. It goes out when an answer is next awaited.
func (p *process) send(format string, args ...any) {
	fmt.Fprintf(p.commands, format+"\n", args...)
}

// await returns the first word of the next answer, and the rest.
func (p *process) await() (kind, rest string, err error) {
	if p.err != nil {
		return "", "", p.err
	}
	p.timeout.Reset(answerTimeout)
	defer p.timeout.Stop()
	_ = p.commands.Flush() // If MAME has exited, the read below gives a better error.
	for {
		line, err := p.answers.ReadString('\n')
		if err != nil {
			return "", "", p.fail("it ended, or stopped answering")
		}
		if answer, ours := strings.CutPrefix(line, "@@ "); ours {
			kind, rest, _ = strings.Cut(strings.TrimSpace(answer), " ")
			if kind == "error" {
				return "", "", p.fail(rest)
			}
			return kind, rest, nil
		}
	}
}

// ask sends a command that has an answer.
func (p *process) ask(format string, args ...any) (string, error) {
	p.send(format, args...)
	_, answer, err := p.await()
	return answer, err
}

// fail ends MAME, and returns the error that every later call gets.
func (p *process) fail(why string) error {
	if p.err != nil {
		return p.err
	}
	p.Close()
	m := diag.Errorf("MAME failed: %s", why)
	for line := range strings.Lines(string(p.log)) {
		m.Notef("it said: %s", strings.TrimSpace(line))
	}
	p.err = cmp.Or(p.ctx.Err(), error(m.Commandf("see whether `%s genesis -cart ROM` runs, or leave out --emulator", p.command.Path)))
	return p.err
}

// Close implements emu.Console. MAME has nothing to save, and often crashes if it is asked to exit.
func (p *process) Close() {
	if p.err != nil {
		return
	}
	p.err = os.ErrClosed
	p.timeout.Stop()
	// These fail only if MAME has already gone.
	_ = p.input.Close()
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
	p.folder.Remove()
}
