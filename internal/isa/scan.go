package isa

import (
	"iter"

	"romgraft/internal/notation"
)

// Code is bytes at an address, any of which may be instructions.
type Code struct {
	CPU     CPU
	Bytes   []byte
	Address uint32
}

// Range returns the addresses that the code takes.
func (c Code) Range() notation.Range { return notation.Span(c.Address, len(c.Bytes)) }

// From returns the bytes from an address in the code on.
func (c Code) From(address uint32) []byte { return c.Bytes[address-c.Address:] }

func (c Code) step() uint32 { return uint32(len(c.CPU.Nop())) }

func (c Code) decode(address uint32) (Instruction, bool) {
	if !c.Range().Has(address) {
		return Instruction{}, false
	}
	return c.CPU.Decode(c.From(address), address)
}

// Run yields the instructions from start on, up to the first invalid one or to end.
func (c Code) Run(start, end uint32) iter.Seq2[uint32, Instruction] {
	return func(yield func(uint32, Instruction) bool) {
		for address := start; address < end; {
			in, ok := c.decode(address)
			if !ok || !yield(address, in) {
				return
			}
			address += uint32(in.Len)
		}
	}
}

// RunStart returns the earliest address, at most window bytes back, from which
// valid instructions lead exactly to boundary. Decoding that starts at a wrong
// place falls into step within a few instructions, so the run is the true one.
func (c Code) RunStart(boundary, window uint32) uint32 {
	const longestGap = 16 // no instruction is longer
	step, start := c.step(), boundary
	leads := map[uint32]bool{boundary: true}
	for back := step; back <= min(window, boundary-c.Address) && start-(boundary-back) <= longestGap; back += step {
		address := boundary - back
		if in, ok := c.decode(address); ok && leads[address+uint32(in.Len)] {
			leads[address], start = true, address
		}
	}
	return start
}

// Entries returns the instructions that branch, jump or call to the inside of a
// site: past its first byte. site has to start on an instruction.
//
// Any word of data may look like a short branch, so those count only in the run
// of code around the site. A longer one, which chance hardly makes, counts from anywhere near.
func (c Code) Entries(site notation.Range) (found []uint32) {
	const routine = 2 << 10
	near := uint32(32 << 10) // as far as a branch reaches
	if hasWholeWords(c.CPU) {
		near *= wordLen
	}
	inside := notation.Range{Start: site.Start + 1, End: site.End}
	lands := func(address uint32, in Instruction) bool {
		to, ok := in.Destination()
		return ok && inside.Has(to.Address) && to.Address%c.step() == 0 && !site.Has(address)
	}
	run := notation.Range{Start: c.RunStart(site.Start, routine)}
	for address, in := range c.Run(run.Start, site.End+routine) {
		if run.End = address + uint32(in.Len); lands(address, in) {
			found = append(found, address)
		}
	}
	_, is68000 := c.CPU.(M68000)
	step, end := c.step(), min(site.End+near, c.Range().End)
	for address := site.Start - min(near, site.Start-c.Address); address < end; address += step {
		if is68000 {
			if address += uint32(untilFarBranch(c.From(address), int(end-address))); address >= end {
				break
			}
		}
		if in, ok := c.decode(address); ok && !run.Has(address) && lands(address, in) && c.credible(address, in) {
			found = append(found, address)
		}
	}
	return found
}

// credible reports whether a branch that lies in no known run of code is one, and
// not data. Where all instructions are as long, only their neighbours can tell.
func (c Code) credible(address uint32, in Instruction) bool {
	if !in.Delayed {
		return in.Len > 2
	}
	const company = 4 * wordLen
	after := address
	for at, next := range c.Run(address+wordLen, address+wordLen+company) {
		if after == address && next.Delayed {
			return false
		}
		after = at
	}
	return after == address+company || after != address && c.RunStart(address, company) == address-min(company, address-c.Address)
}

// Referrer is a place that refers to an address.
type Referrer struct {
	Address uint32
	Use     Use
}

// Referrers returns the instructions that refer to target. Nothing tells code
// from data here, so every position is tried; a one-word hit counts only where
// decoding from the start of the code is in step with it. An address that is
// built in halves is found at the second half.
func (c Code) Referrers(target uint32) (found []Referrer) {
	inStep, step, sweep := c.Address, c.step(), inOrder(c.CPU)
	for address := c.Address; c.Range().Has(address); address += step {
		in, _ := sweep.Decode(c.From(address), address)
		for _, r := range in.References {
			if r.Use != "" && target-r.Address < uint32(max(r.Size, 1)) && (in.Len > 2 || address == inStep) {
				found = append(found, Referrer{address, r.Use})
				break
			}
		}
		if address == inStep {
			inStep += max(uint32(in.Len), step)
		}
	}
	return found
}
