// Package cpu lists the CPUs that romgraft can assemble for, list, patch and run proofs on.
// Each has a folder of its own below this one, and implements isa.CPU there.
package cpu

import (
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/cpu/m68k/m68kisa"
	"romgraft/internal/cpu/r5900/r5900isa"
)

// All returns every CPU. To add one, add its line here.
func All() []isa.CPU {
	return []isa.CPU{
		m68kisa.CPU{},
		r5900isa.CPU{},
	}
}

// ByName returns the CPU that has a name or an alias.
func ByName(name string) (isa.CPU, error) {
	for _, cpu := range All() {
		if name == cpu.Name() || slices.Contains(cpu.Aliases(), name) {
			return cpu, nil
		}
	}
	return nil, diag.Errorf("there is no CPU %q", name).Suggest(name, slices.Values(names()))
}

// OfSource returns the CPU that the source at path names.
func OfSource(path string, text []byte) (isa.CPU, error) {
	name := asm.DeclaredCPU(text)
	if name == "" {
		return nil, diag.Errorf("the source does not say which CPU it is for").At(diag.Pos{File: path}).
			Commandf("add --cpu with %s, or start the source with a line such as `cpu 68000`", Choices())
	}
	return ByName(name)
}

// Choices returns the CPUs' names as a phrase for help texts, such as "68000 or r5900".
func Choices() string {
	all := names()
	last := len(all) - 1
	return strings.Join(all[:last], ", ") + " or " + all[last]
}

func names() (list []string) {
	for _, cpu := range All() {
		list = append(list, cpu.Name())
	}
	return list
}
