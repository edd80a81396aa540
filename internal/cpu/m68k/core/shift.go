package core

// throughX rotates the value and the X flag left together, by places. n is the instruction's count, which decides the cycles.
func (c *CPU) throughX(w width, n, places, value uint32) uint32 {
	size := 32 - w
	ring := uint64(c.x)<<size | uint64(value<<w>>w)
	ring = ring<<places | ring>>(size+1-places)
	c.Cycles += 2 * int64(n)
	c.logic(w, uint32(ring))
	c.x = uint32(ring>>size) & 1
	c.c = c.x
	return uint32(ring)
}

func (c *CPU) roxl(w width, n, value uint32) uint32 {
	return c.throughX(w, n&63, n&63%(33-w), value)
}

func (c *CPU) roxr(w width, n, value uint32) uint32 {
	return c.throughX(w, n&63, 33-w-n&63%(33-w), value)
}
