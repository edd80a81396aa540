package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"romgraft/internal/app"
	"romgraft/internal/diag"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
	"romgraft/internal/report"
)

func (s *shell) asm() *cobra.Command {
	var cpu isa.CPU
	var origin uint32
	var output string
	command := s.command(help{"asm --cpu CPU IN -o OUT", "Assemble a source to plain bytes", "romgraft asm --cpu 68000 --org 0x200 code.s -o code.bin"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) {
			return s.Assemble(ctx, cpu, origin, args[0], output)
		})
	cpuFlag(command, &cpu)
	number(command, &origin, "org", 0, "the address of the first byte")
	outputFlag(command, &output, "write the bytes to `OUT`")
	require(command, "cpu", "output")
	return command
}

func (s *shell) dis() *cobra.Command {
	var (
		game        app.Game
		cpu         isa.CPU
		file        string
		origin      uint32
		count       int
		raw, source bool
	)
	command := s.command(help{
		"dis IMAGE WHERE... | --cpu CPU --raw FILE", "Disassemble at symbols, sites or addresses, or a whole raw file",
		"romgraft dis game.bin 0xC408 --count 12\nromgraft dis game.iso judgeKegaKind calcKegav\nromgraft dis --cpu 68000 --raw code.bin --org 0x200 --source",
	}, 1, many, func(ctx context.Context, args []string) (report.Report, error) {
		switch game.Image = args[0]; {
		case raw && (cpu == nil || len(args) > 1):
			return nil, usage(diag.Errorf("--raw takes one file, and needs --cpu"))
		case raw:
			return nil, s.DisassembleRaw(os.Stdout, cpu, origin, args[0], source, s.asJSON)
		case source || origin != 0 || len(args) == 1:
			return nil, usage(diag.Errorf("dis needs a place to list, or else --raw, which --source and --org go with"))
		}
		return s.Disassemble(ctx, game, file, args[1:], count)
	})
	gameFlags(command, &game)
	fileFlag(command, &file)
	cpuFlag(command, &cpu)
	number(command, &count, "count", 1, "instructions at each place (default: a whole site or function, else 20)")
	number(command, &origin, "org", 0, "with --raw, the address of the first byte")
	command.Flags().BoolVar(&raw, "raw", false, "list a whole file of plain code")
	command.Flags().BoolVar(&source, "source", false, "with --raw, print text that assembles to the same bytes")
	return command
}

// reader makes a command that reads an image with the names that a pack gives it.
func (s *shell) reader(h help, least, most int, job func(ctx context.Context, game app.Game, args []string) (report.Report, error)) *cobra.Command {
	var game app.Game
	command := s.command(h, least, most, func(ctx context.Context, args []string) (report.Report, error) {
		game.Image = args[0]
		return job(ctx, game, args[1:])
	})
	gameFlags(command, &game)
	return command
}

func (s *shell) diff() *cobra.Command {
	return s.reader(help{"diff OLD NEW", "Show what differs between two images", "romgraft diff game.bin new.bin"},
		2, 2, func(ctx context.Context, game app.Game, args []string) (report.Report, error) {
			return s.Diff(ctx, game, args[0])
		})
}

func (s *shell) xref() *cobra.Command {
	var file string
	command := s.reader(help{"xref IMAGE WHERE", "Find the code and the pointers that refer to a place", "romgraft xref game.bin 0xFFB7AA"},
		2, 2, func(ctx context.Context, game app.Game, args []string) (report.Report, error) {
			return s.Xref(ctx, game, file, args[0])
		})
	fileFlag(command, &file)
	return command
}

func (s *shell) symbols() *cobra.Command {
	var file string
	command := s.reader(help{"symbols IMAGE [PATTERN]", "List the names in a program and in its pack", "romgraft symbols game.iso kega"},
		1, 2, func(ctx context.Context, game app.Game, args []string) (report.Report, error) {
			return s.Symbols(ctx, game, file, optional(args, 0, ""))
		})
	fileFlag(command, &file)
	return command
}

func (s *shell) dump() *cobra.Command {
	var job app.DumpJob
	command := s.reader(help{"dump IMAGE WHERE [--as TYPE]", "Show data as a table of numbers", "romgraft dump game.iso 0x532c90 --as u8 --cols 9 --count 99"},
		2, 2, func(ctx context.Context, game app.Game, args []string) (report.Report, error) {
			job.Game, job.Where = game, args[0]
			return s.Dump(ctx, job)
		})
	fileFlag(command, &job.File)
	command.Flags().StringVar(&job.As, "as", "x8", "the `TYPE` of a value: u, s or x (unsigned, signed, hex), then 8, 16 or 32")
	number(command, &job.Columns, "cols", 1, "values in a row (default: 16 bytes' worth)")
	number(command, &job.Count, "count", 1, "values in all (default: a whole site, else eight rows)")
	return command
}

func (s *shell) search() *cobra.Command {
	var text, file string
	command := s.command(help{
		"search IMAGE HEX | --text TEXT", "Find where bytes or text occur", "romgraft search game.bin '13FC 00?? 00FF'\nromgraft search game.iso --text Verletzung",
	}, 1, many, func(ctx context.Context, args []string) (report.Report, error) {
		if (text == "") == (len(args) == 1) {
			return nil, usage(diag.Errorf("search takes either hex bytes or --text"))
		}
		pattern := notation.Exactly([]byte(text))
		if text == "" {
			var err error
			if pattern, err = notation.ParsePattern(strings.Join(args[1:], " ")); err != nil {
				return nil, usage(diag.From(err)[0])
			}
		}
		return s.Search(ctx, args[0], file, pattern)
	})
	command.Flags().StringVar(&text, "text", "", "search for the bytes of `TEXT`")
	command.Flags().StringVar(&file, "file", "", "search only the file or folder at `PATH` on the disc")
	return command
}

func (s *shell) disc() *cobra.Command {
	var output string
	var recursive bool
	ls := s.command(help{"ls IMAGE [PATH]", "List a folder or an archive", "romgraft disc ls game.iso DATA.CVM/MESSAGE/MES.PAC"},
		1, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return s.List(ctx, args[0], optional(args, 1, ""), recursive)
		})
	ls.Flags().BoolVarP(&recursive, "recursive", "r", false, "list all that lies beneath, in archives too")
	cat := s.command(help{"cat IMAGE PATH", "Write one file to standard output", "romgraft disc cat game.iso SYSTEM.CNF"},
		2, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return nil, s.Cat(ctx, os.Stdout, args[0], args[1])
		})
	extract := s.command(help{"extract IMAGE [PATH] -o DIR", "Copy files out of a disc", "romgraft disc extract game.iso DATA.CVM/MESSAGE -o messages"},
		1, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return s.Extract(ctx, args[0], optional(args, 1, ""), output, recursive)
		})
	extract.Flags().BoolVarP(&recursive, "recursive", "r", false, "also unpack the archives inside, as folders")
	outputFlag(extract, &output, "write the files into `DIR`")
	require(extract, "output")
	return parent(help{"disc", "List and copy the files of a disc, through its archives", "romgraft disc ls game.iso"}, ls, cat, extract)
}

func (s *shell) text() *cobra.Command {
	category, language := app.Any, app.Any
	command := s.command(help{"text IMAGE [--category N] [--lang N]", "Show a game's messages", "romgraft text game.iso --category 200 --lang 1"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) {
			return s.Text(ctx, args[0], category, language)
		})
	number(command, &category, "category", 0, "only this category")
	number(command, &language, "lang", 0, "only this language: 0 Japanese, 1 English, 2 French, 3 German, 4 Italian, 5 Spanish")
	return command
}
