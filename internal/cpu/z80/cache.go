package z80

// cache holds the blocks, and knows which bytes of RAM they were decoded from.
//
// When such a byte changes for the first time, all blocks are searched for it. From then on, an instruction with that byte can only be
// the first of a block. So when it changes again, the few blocks that have it are found by their address.
type cache struct {
	// These are the operands that only runBlocks has.
	until   int64       // the end of the run
	index   [2][2]uint8 // IX and IY
	scratch uint8       // a byte on its way from memory to an operation
	zero    [2]uint8    // the pair that an absolute address is added to

	isCode    [RAMSize]uint8 // 1 or 0; as numbers, the two bytes of a word are tested at once
	rewritten [RAMSize]bool
	chunks    [][]block // These hold the blocks.
	blocks    [places]*block
}

// blocksAtOnce is how many blocks are allocated together.
const blocksAtOnce = 128

// blockAt returns the block that starts at a place. It may not be decoded yet.
func (c *cache) blockAt(at place) *block {
	if c.blocks[at] == nil {
		if len(c.chunks) == 0 || len(c.chunks[len(c.chunks)-1]) == blocksAtOnce {
			c.chunks = append(c.chunks, make([]block, 0, blocksAtOnce))
		}
		chunk := &c.chunks[len(c.chunks)-1]
		*chunk = append(*chunk, block{place: at})
		c.blocks[at] = &(*chunk)[len(*chunk)-1]
	}
	return c.blocks[at]
}

// WriteRAM changes a byte of RAM for another CPU. If that is code, a new program is likely to follow, and all blocks are forgotten.
func (c *CPU) WriteRAM(address uint16, value uint8) {
	address %= RAMSize
	if c.isCode[address] != 0 && c.ram[address] != value {
		c.replace(address)
		c.rewritten[address] = true
	}
	c.ram[address] = value
}

// LoadRAM replaces all of RAM. Blocks stay if their code does.
func (c *CPU) LoadRAM(ram *[RAMSize]byte) {
	const stride = 64 // Most bytes are the same, and are passed over quickly.
	for start := uint16(0); start < RAMSize; start += stride {
		if [stride]byte(ram[start:]) == [stride]byte(c.ram[start:]) {
			continue
		}
		for address := start; address < start+stride; address++ {
			if c.isCode[address] != 0 && c.ram[address] != ram[address] {
				c.replace(address)
			}
		}
	}
	*c.ram = *ram
}

// replace forgets all blocks, unless the byte that changes is known to do so.
func (c *cache) replace(address uint16) {
	if c.rewritten[address] {
		c.forget(address)
		return
	}
	clear(c.isCode[:])
	for _, chunk := range c.chunks {
		for i := range chunk {
			chunk[i].shape, chunk[i].reach, chunk[i].restless = undecoded, 0, 0
		}
	}
}

// forget drops the blocks that were decoded from a byte.
func (c *cache) forget(address uint16) {
	c.isCode[address] = 0
	if c.rewritten[address] {
		for at := place(max(int(address)+1-longestInstruction, 0)); at <= place(address); at++ {
			c.blocks[at].forgetIfHas(address)
			c.blocks[otherBank+at].forgetIfHas(address)
		}
		return
	}
	c.rewritten[address] = true
	for _, chunk := range c.chunks {
		for i := range chunk {
			chunk[i].forgetIfHas(address)
		}
	}
}

// forgetIfHas makes a block undecoded if it may depend on a byte. It does nothing to nil.
func (b *block) forgetIfHas(address uint16) {
	if b != nil && b.lowest <= address && address <= b.highest {
		b.shape, b.reach = undecoded, 0
	}
}
