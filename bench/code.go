package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

// processor is a CPU, with its binutils and a routine that both assemblers take. In that, each R is any
// register of its kind, each N a number, and BACK and ON are the labels of this routine and of the next.
type processor struct {
	name, as, objdump string
	head              string
	registers         []string
	routine           []string
}

var processors = []processor{
	{
		name: "68000", as: "m68k-linux-gnu-as -m68000 --register-prefix-optional", objdump: "m68k-linux-gnu-objdump -m m68k:68000",
		registers: strings.Fields("0 1 2 3 4 5 6"),
		routine: []string{
			"move.w N(aR),dR", "add.w dR,dR", "cmpi.w #N,dR", "beq.s ON", "lea N(aR),aR", "move.l (aR)+,-(sp)", "andi.w #N,dR",
			"lsl.w #2,dR", "move.b 4(aR,dR.w),dR", "dbf dR,BACK",
		},
	},
	{
		name: "r5900", as: "mipsel-linux-gnu-as -march=r5900", objdump: "mipsel-linux-gnu-objdump -m mips:5900 -EL",
		head: "\t.set noreorder\n", registers: strings.Fields("v0 v1 a0 a1 a2 a3 s0 s1 s2 t8"),
		routine: []string{
			"lw $R,N($sp)", "addiu $R,$R,N", "beq $R,$zero,ON", "sll $R,$R,2", "addu $R,$R,$R", "lui $R,N", "sw $R,N($R)",
			"slt $R,$R,$R", "bne $R,$R,BACK", "andi $R,$R,N",
		},
	},
}

// assembly writes 100,000 instructions to code.s, and returns our command for them.
func (p processor) assembly(b *bench) (string, error) {
	const instructions = 100_000
	text, random := bytes.NewBufferString(p.head), rand.New(rand.NewPCG(3, 4))
	routines := instructions / len(p.routine)
	for n := range routines {
		fmt.Fprintf(text, "part%d:\n", n)
		labels := strings.NewReplacer("BACK", fmt.Sprint("part", n), "ON", fmt.Sprint("part", n+1))
		for _, line := range p.routine {
			for _, c := range "\t" + labels.Replace(line) + "\n" {
				switch c {
				case 'R':
					text.WriteString(p.registers[random.IntN(len(p.registers))])
				case 'N':
					text.WriteString(strconv.Itoa(4 + 4*random.IntN(2000)))
				default:
					text.WriteRune(c)
				}
			}
		}
	}
	fmt.Fprintf(text, "part%d:\n", routines)
	return "romgraft asm --cpu " + p.name + " code.s -o ", b.write("code.s", text)
}

func assemble(b *bench) error {
	for _, p := range processors {
		ours, err := p.assembly(b)
		if err != nil {
			return err
		}
		costs, err := b.sprint(ours+"out", p.as+" code.s -o out")
		if err != nil {
			return err
		}
		faster("`asm`, 100,000 instructions, "+p.name, costs[0], "GNU as", costs[1], 1).print()
	}
	return nil
}

// disassemble lists the assembled instructions, repeated, into a file.
func disassemble(b *bench) error {
	const size = 4 << 20
	for _, p := range processors {
		ours, err := p.assembly(b)
		if err != nil {
			return err
		}
		if err := b.do(ours + "code.bin"); err != nil {
			return err
		}
		code, err := os.ReadFile(b.path("code.bin"))
		if err != nil {
			return err
		}
		if err := b.write("code.bin", bytes.NewReader(bytes.Repeat(code, size/len(code)+1)[:size])); err != nil {
			return err
		}
		costs, err := b.sprint("romgraft dis --raw code.bin --cpu "+p.name, p.objdump+" -D -z -b binary code.bin")
		if err != nil {
			return err
		}
		faster("`dis --raw`, 4 MiB, "+p.name, costs[0], "objdump", costs[1], 4).print()
	}
	return nil
}
