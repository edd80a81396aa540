package z80

// baseCycles is the cost of each first byte. A branch taken, and what follows a prefix, add their own.
var baseCycles = [256]uint8{
	4, 10, 7, 6, 4, 4, 7, 4, 4, 11, 7, 6, 4, 4, 7, 4,
	8, 10, 7, 6, 4, 4, 7, 4, 7, 11, 7, 6, 4, 4, 7, 4,
	7, 10, 16, 6, 4, 4, 7, 4, 7, 11, 16, 6, 4, 4, 7, 4,
	7, 10, 13, 6, 11, 11, 10, 4, 7, 11, 13, 6, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	7, 7, 7, 7, 7, 7, 4, 7, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	4, 4, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 4, 7, 4,
	5, 10, 10, 10, 10, 11, 7, 11, 5, 10, 10, 8, 10, 10, 7, 11,
	5, 10, 10, 11, 10, 11, 7, 11, 5, 4, 10, 11, 10, 4, 7, 11,
	5, 10, 10, 19, 10, 11, 7, 11, 5, 4, 10, 4, 10, 8, 7, 11,
	5, 10, 10, 4, 10, 11, 7, 11, 5, 6, 10, 4, 10, 4, 7, 11,
}

// execute runs instructions until limit, or until one of them changes how interrupts are taken.
// It is one switch in one loop because a call for each instruction would cost more than most of them do.
func (c *CPU) execute(limit int64) {
	for c.limit = limit; c.Cycles < c.limit; {
		op := c.ram[c.PC%RAMSize]
		if c.PC >= c.ramEnd {
			op = c.bus.Read(c.PC)
		}
		c.PC++
		c.Fetches++
		c.Cycles += int64(baseCycles[op])
		y := op >> 3 & 7
		switch op {
		case 0x00: // nop
		case 0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x47, 0x48, 0x49, 0x4A, 0x4B, 0x4C, 0x4D, 0x4F,
			0x50, 0x51, 0x52, 0x53, 0x54, 0x55, 0x57, 0x58, 0x59, 0x5A, 0x5B, 0x5C, 0x5D, 0x5F,
			0x60, 0x61, 0x62, 0x63, 0x64, 0x65, 0x67, 0x68, 0x69, 0x6A, 0x6B, 0x6C, 0x6D, 0x6F,
			0x78, 0x79, 0x7A, 0x7B, 0x7C, 0x7D, 0x7F: // ld r,r
			c.R[y] = c.R[op&7]
		case 0x46, 0x4E, 0x56, 0x5E, 0x66, 0x6E, 0x7E: // ld r,(hl)
			c.R[y] = c.read(c.pair(H))
		case 0x70, 0x71, 0x72, 0x73, 0x74, 0x75, 0x77: // ld (hl),r
			c.write(c.pair(H), c.R[op&7])
		case 0x06, 0x0E, 0x16, 0x1E, 0x26, 0x2E, 0x3E: // ld r,n
			c.R[y] = c.fetch()
		case 0x36: // ld (hl),n
			c.write(c.pair(H), c.fetch())
		case 0x0A, 0x1A: // ld a,(bc)
			c.R[A] = c.read(c.pair(y))
		case 0x02, 0x12: // ld (bc),a
			c.write(c.pair(y), c.R[A])
		case 0x3A: // ld a,(nn)
			c.R[A] = c.read(c.fetch16())
		case 0x32: // ld (nn),a
			c.write(c.fetch16(), c.R[A])
		case 0x01, 0x11, 0x21, 0x31: // ld rr,nn
			c.setWide(op, c.fetch16())
		case 0x2A: // ld hl,(nn)
			c.setPair(H, c.read16(c.fetch16()))
		case 0x22: // ld (nn),hl
			c.write16(c.fetch16(), c.pair(H))
		case 0xF9: // ld sp,hl
			c.SP = c.pair(H)
		case 0xC5, 0xD5, 0xE5: // push rr
			c.push(c.pair(y))
		case 0xF5: // push af
			c.push(uint16(c.R[A])<<8 | uint16(c.R[F]))
		case 0xC1, 0xD1, 0xE1: // pop rr
			c.setPair(y, c.pop())
		case 0xF1: // pop af
			af := c.pop()
			c.R[A], c.R[F] = uint8(af>>8), uint8(af)
		case 0x08: // ex af,af'
			c.R[A], c.R[F], c.Shadow[A], c.Shadow[F] = c.Shadow[A], c.Shadow[F], c.R[A], c.R[F]
		case 0xD9: // exx
			main, shadow := (*[F]uint8)(c.R[:]), (*[F]uint8)(c.Shadow[:])
			*main, *shadow = *shadow, *main
		case 0xEB: // ex de,hl
			c.R[D], c.R[E], c.R[H], c.R[L] = c.R[H], c.R[L], c.R[D], c.R[E]
		case 0xE3: // ex (sp),hl
			top := c.pop()
			c.push(c.pair(H))
			c.setPair(H, top)

		case 0x80, 0x81, 0x82, 0x83, 0x84, 0x85, 0x87, 0x88, 0x89, 0x8A, 0x8B, 0x8C, 0x8D, 0x8F,
			0x90, 0x91, 0x92, 0x93, 0x94, 0x95, 0x97, 0x98, 0x99, 0x9A, 0x9B, 0x9C, 0x9D, 0x9F,
			0xA0, 0xA1, 0xA2, 0xA3, 0xA4, 0xA5, 0xA7, 0xA8, 0xA9, 0xAA, 0xAB, 0xAC, 0xAD, 0xAF,
			0xB0, 0xB1, 0xB2, 0xB3, 0xB4, 0xB5, 0xB7, 0xB8, 0xB9, 0xBA, 0xBB, 0xBC, 0xBD, 0xBF: // add a,r and its kin
			c.arithmetic(op, c.R[op&7])
		case 0x86, 0x8E, 0x96, 0x9E, 0xA6, 0xAE, 0xB6, 0xBE: // add a,(hl)
			c.arithmetic(op, c.read(c.pair(H)))
		case 0xC6, 0xCE, 0xD6, 0xDE, 0xE6, 0xEE, 0xF6, 0xFE: // add a,n
			c.arithmetic(op, c.fetch())
		case 0x04, 0x0C, 0x14, 0x1C, 0x24, 0x2C, 0x3C: // inc r
			c.R[y] = c.inc(c.R[y])
		case 0x05, 0x0D, 0x15, 0x1D, 0x25, 0x2D, 0x3D: // dec r
			c.R[y] = c.dec(c.R[y])
		case 0x34: // inc (hl)
			c.write(c.pair(H), c.inc(c.read(c.pair(H))))
		case 0x35: // dec (hl)
			c.write(c.pair(H), c.dec(c.read(c.pair(H))))
		case 0x03, 0x13, 0x23, 0x33: // inc rr
			c.setWide(op, c.wide(op)+1)
		case 0x0B, 0x1B, 0x2B, 0x3B: // dec rr
			c.setWide(op, c.wide(op)-1)
		case 0x09, 0x19, 0x29, 0x39: // add hl,rr
			c.addHL(c.wide(op))
		case 0x07, 0x0F, 0x17, 0x1F: // rlca, rrca, rla, rra
			r, carry := c.shift(op, c.R[A])
			c.R[A] = r
			c.keepingSZP(r&copied | carry)
		case 0x27:
			c.daa()
		case 0x2F: // cpl
			c.R[A] = ^c.R[A]
			c.keepingSZP(c.R[A]&copied | c.R[F]&flagC | flagH | flagN)
		case 0x37: // scf
			c.keepingSZP(c.R[A]&copied | flagC)
		case 0x3F: // ccf
			c.keepingSZP(c.R[A]&copied | c.R[F]&flagC*flagH | ^c.R[F]&flagC)

		case 0x18: // jr
			c.jumpRelative(true)
		case 0x20, 0x28, 0x30, 0x38: // jr cc
			c.jumpRelative(c.holds(y & 3))
		case 0x10: // djnz
			c.R[B]--
			c.jumpRelative(c.R[B] != 0)
		case 0xC3: // jp
			c.PC = c.fetch16()
		case 0xC2, 0xCA, 0xD2, 0xDA, 0xE2, 0xEA, 0xF2, 0xFA: // jp cc
			if target := c.fetch16(); c.holds(y) {
				c.PC = target
			}
		case 0xE9: // jp (hl)
			c.PC = c.pair(H)
		case 0xCD, 0xC4, 0xCC, 0xD4, 0xDC, 0xE4, 0xEC, 0xF4, 0xFC: // call, call cc
			if target := c.fetch16(); op == 0xCD || c.holds(y) {
				c.push(c.PC)
				c.PC, c.Cycles = target, c.Cycles+7
			}
		case 0xC7, 0xCF, 0xD7, 0xDF, 0xE7, 0xEF, 0xF7, 0xFF: // rst
			c.push(c.PC)
			c.PC = uint16(op & 0x38)
		case 0xC9: // ret
			c.PC = c.pop()
		case 0xC0, 0xC8, 0xD0, 0xD8, 0xE0, 0xE8, 0xF0, 0xF8: // ret cc
			if c.holds(y) {
				c.PC, c.Cycles = c.pop(), c.Cycles+6
			}

		case 0x76: // halt
			c.Halted, c.limit = true, 0
		case 0xF3: // di
			c.IFF1, c.IFF2 = false, false
		case 0xFB: // ei
			c.IFF1, c.IFF2, c.Defers, c.limit = true, true, true, 0
		case 0xDB: // in a,(n)
			c.R[A] = c.bus.In(uint16(c.R[A])<<8 | uint16(c.fetch()))
		case 0xD3: // out (n),a
			c.bus.Out(uint16(c.R[A])<<8|uint16(c.fetch()), c.R[A])

		case 0xCB:
			c.bitInstruction()
		case 0xED:
			c.extended()
		case 0xDD:
			c.indexed(&c.IX)
		case 0xFD:
			c.indexed(&c.IY)
		}
	}
}

func (c *CPU) jumpRelative(taken bool) {
	if c.PC++; taken {
		c.PC += uint16(int8(c.read(c.PC - 1)))
		c.Cycles += 5
	}
}
