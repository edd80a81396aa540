package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/jobs"
	"romgraft/internal/mod/pack"
)

// ParsedFlag is a flag whose text is read by a function. It implements pflag.Value.
type ParsedFlag struct {
	Kind  string // what the help calls the value, such as "N"
	Text  string // the value as it was typed; at first, the default that the help shows
	Parse func(text string) error
}

// String returns the flag's text.
func (p *ParsedFlag) String() string { return p.Text }

// Type returns what the help calls the value.
func (p *ParsedFlag) Type() string { return p.Kind }

// Set parses the flag's text. The flag library prints one line, so an error's next steps are joined to it.
func (p *ParsedFlag) Set(text string) error {
	p.Text = text
	if err := p.Parse(text); err != nil {
		m := diag.From(err)[0]
		return errors.New(strings.Join(append([]string{m.Text}, m.Steps...), "; "))
	}
	return nil
}

// NumberFlag declares a flag for a number that is no less than least. It can be written as $BD44, 0xBD44 or in decimal.
func NumberFlag[T int | uint32 | uint64](command *cobra.Command, into *T, name string, least int64, usage string) {
	RangeFlag(command, into, name, least, math.MaxUint32, usage)
}

// RangeFlag is NumberFlag with an upper limit too.
func RangeFlag[T int | uint32 | uint64](command *cobra.Command, into *T, name string, least, most int64, usage string) {
	flag := &ParsedFlag{Kind: "N", Parse: func(text string) error {
		n, err := notation.Int(text)
		if err == nil && (n < least || n > most) {
			err = diag.Errorf("it must be from %d to %d", least, most)
		}
		*into = T(n)
		return err
	}}
	if int64(*into) >= max(least, 1) {
		flag.Text = strconv.FormatInt(int64(*into), 10)
	}
	command.Flags().Var(flag, name, usage)
}

// Require makes it an error to leave out these flags.
func Require(command *cobra.Command, names ...string) {
	for _, name := range names {
		_ = command.MarkFlagRequired(name) // This fails only if there is no such flag, which any test of the command would show.
	}
}

// OutputFlag declares -o and --output.
func OutputFlag(command *cobra.Command, into *string, usage string) {
	command.Flags().StringVarP(into, "output", "o", "", usage)
}

func gameFlags(command *cobra.Command, game *jobs.Game) {
	command.Flags().StringVar(&game.Pack, "pack", "", "a bundled `PACK`, or a pack's folder or zip file (default: this folder's, else the bundled one that fits)")
	command.Flags().StringVar(&game.Release, "release", "", "treat the image as the release `NAME`; its guards still apply")
}

// ModFlags declares --mod, --without and --set.
func ModFlags(command *cobra.Command, request *pack.Request) {
	command.Flags().StringSliceVar(&request.Mods, "mod", nil, "`MODS` and bundles, repeated or with commas")
	command.Flags().StringSliceVar(&request.Without, "without", nil, "`MODS` to drop from a bundle")
	command.Flags().StringArrayVar(&request.Set, "set", nil, "set a parameter, as `MOD.PARAM=V`")
}

func comparisonFlags(command *cobra.Command, c *jobs.Comparison) {
	gameFlags(command, &c.Game)
	ModFlags(command, &c.Request)
	command.Flags().Lookup("mod").Usage += ", in place of those that the script names"
	command.Flags().StringSliceVar(&c.BaseMods, "base-mod", nil, "`MODS` to have on both sides")
	command.Flags().StringVar(&c.Against, "against", "", "compare with an `IMAGE` that was built by other means")
}

func fileFlag(command *cobra.Command, into *string) {
	command.Flags().StringVar(into, "file", "", "the `PATH` of a file on the disc (default: the boot executable)")
}

func cpuFlag(command *cobra.Command, into *isa.CPU) {
	command.Flags().Var(&ParsedFlag{Kind: "CPU", Parse: func(text string) (err error) {
		*into, err = cpu.ByName(strings.ToLower(text))
		return err
	}}, "cpu", cpu.Choices())
}

func consoleFlags(command *cobra.Command, options *megadrive.Options) {
	command.Flags().Var(&ParsedFlag{Kind: "REGION", Parse: func(text string) (err error) {
		options.Region, err = megadrive.ParseRegion(text)
		return err
	}}, "region", "us, jp or eu; also ntsc or pal (default: by the ROM's header)")
	command.Flags().Var(&ParsedFlag{Kind: "BUTTONS", Text: "6", Parse: func(text string) error {
		options.ThreeButtons = text == "3"
		if text != "3" && text != "6" {
			return diag.Errorf("pads have 3 or 6 buttons")
		}
		return nil
	}}, "pad", "3 or 6")
	command.Flags().Var(&ParsedFlag{Kind: "MAKER", Parse: func(text string) (err error) {
		options.Adaptor, err = megadrive.ParseAdaptor(text)
		return err
	}}, "adaptor", "connect four pads through ea's 4 Way Play or sega's Team Player")
}

func emulatorFlag(command *cobra.Command, into *string) {
	command.Flags().StringVar(into, "emulator", "", "run in `mame`, or in the MAME at a path (default: romgraft, our own console)")
}
