// Package cli is the command line: flags, help and printing. The work is in package jobs.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/game"
)

// The exit statuses.
const (
	exitDone    = 0
	exitRefused = 1
	exitUsage   = 2
)

// scriptMemory is how many bytes the program may have in use while a script runs.
const scriptMemory = 1 << 30

// errShown makes a command fail without a further message, because its report has already said why.
var errShown = errors.New("failed")

// Shell is one run of the program. Commands are made through it, and their jobs run in its App.
type Shell struct {
	*jobs.App
	asJSON   bool
	accepted bool // the command line has been accepted
	// deliver, if set, receives the command's report, which is then not printed.
	deliver func(report.Report)
}

// Main runs the program, and returns its exit status.
func Main(games ...game.Game) (status int) {
	spareMemory := tuneCollector()
	ctx, stop := untilSignal()
	defer stop()
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintln(os.Stderr, diag.Errorf("romgraft has a bug: %v", fault).Nextf("please report it, with the command that you ran"))
			status = exitRefused
		}
	}()
	s := &Shell{App: &jobs.App{
		Games:  games,
		Stdout: os.Stdout, Stderr: os.Stderr, Progress: progressOn(os.Stderr), SpareMemory: spareMemory,
		Notify: func(m *diag.Message) { fmt.Fprintln(os.Stderr, m) },
	}}
	root := s.root()
	if mousetrap.StartedByExplorer() { // The user double-clicked the program, or dropped a file on it.
		cobra.MousetrapHelpText = ""
		root.SetArgs(append([]string{"ui"}, os.Args[1:]...))
	}
	command, err := root.ExecuteContextC(script.WithMemoryLimit(ctx, scriptMemory))
	return s.finish(command, err, os.Stderr)
}

func (s *Shell) finish(command *cobra.Command, err error, w io.Writer) int {
	_, misused := errors.AsType[diag.UsageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errShown):
	case command.Context() != nil && command.Context().Err() != nil:
		fmt.Fprintln(w, "interrupted; no unfinished file was left")
	case misused || !s.accepted:
		fmt.Fprintln(w, diag.From(err)[0].Nextf("see `%s --help`", command.CommandPath()))
		return exitUsage
	default:
		fmt.Fprintln(w, diag.From(err))
	}
	return exitRefused
}

// Commands returns the tree of commands, to write manuals from.
func Commands(games ...game.Game) *cobra.Command { return (&Shell{App: jobs.Quiet(games...)}).root() }

// The groups in which the help lists the commands. Each is a cobra GroupID, and also the group's title.
const (
	MakingMods   = "Making mods"
	TestingThem  = "Testing them"
	ReadingAGame = "Reading a game"
	ForOneGame   = "For one game"
)

// addToGroup adds commands to the root command, and their group too if it is new.
func addToGroup(root *cobra.Command, group string, commands ...*cobra.Command) {
	if !root.ContainsGroup(group) {
		root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
	}
	for _, command := range commands {
		command.GroupID = group
		root.AddCommand(command)
	}
}

func (s *Shell) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "romgraft",
		Short:         "Graft mods onto Mega Drive and PS2 games, prove what they change, and measure them with bots",
		Example:       "  romgraft info game.bin",
		Version:       jobs.Version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(s.version())
	root.PersistentFlags().BoolVar(&s.asJSON, "json", false, "print the result as JSON")
	addToGroup(root, MakingMods, s.ui(), s.info(), s.mods(), s.newPack(), s.extract(), s.build(), s.patch(), s.publish())
	addToGroup(root, TestingThem, s.prove(), s.check(), s.call(), s.measure(), s.run(), s.standIn())
	addToGroup(root, ReadingAGame, s.codeMap(), s.asm(), s.dis(), s.diff(), s.xref(), s.port(), s.find(), s.assets(), s.symbols(), s.dump(), s.search(), s.disc())
	s.addGameCommands(root)
	s.useGameExamples(root)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() { // Cobra's help and completion commands come without examples.
		switch command.Name() {
		case "help":
			command.Example = "  romgraft help patch apply"
		case "completion":
			command.Example = "  source <(romgraft completion bash)"
			for _, shell := range command.Commands() {
				shell.Example = "  " + shell.CommandPath() + " > FILE"
			}
		}
	}
	return root
}

// Run runs a command line in an App, and returns its report without printing it.
func Run(ctx context.Context, app *jobs.App, args []string) (result report.Report, err error) {
	root := (&Shell{App: app, deliver: func(r report.Report) { result = r }}).root()
	root.SetArgs(args)
	err = root.ExecuteContext(ctx)
	return result, err
}
