package r5900

// xyz is the lanes of the outer product and of clipping, which cannot be chosen.
const xyz = 0xE << 21

// vectorRows are COP2: VU0 in macro mode, less its regular arithmetic.
var vectorRows = []row{
	// Transfers. With .i, they wait for a running microprogram.
	{"lqc2", primary(0x36), "vft,offset(base)", loads(16)},
	{"sqc2", primary(0x3E), "vft,offset(base)", stores(16)},
	{"qmfc2", cop(2, 0x01), "=rt,vfs", plain},
	{"qmfc2.i", cop(2, 0x01) | 1, "=rt,vfs", plain},
	{"qmtc2", cop(2, 0x05), "rt,vfs", plain},
	{"qmtc2.i", cop(2, 0x05) | 1, "rt,vfs", plain},
	{"cfc2", cop(2, 0x02), "=rt,vis", plain},
	{"cfc2.i", cop(2, 0x02) | 1, "=rt,vis", plain},
	{"ctc2", cop(2, 0x06), "rt,vis", plain},
	{"ctc2.i", cop(2, 0x06) | 1, "rt,vis", plain},
	{"bc2f", copBranch(2, 0x00), "near", branch},
	{"bc2t", copBranch(2, 0x01), "near", branch},
	{"bc2fl", copBranch(2, 0x02), "near", likely},
	{"bc2tl", copBranch(2, 0x03), "near", likely},
	{"vcallms", vu1(0x38), "micro", plain},
	{"vcallmsr", vu1(0x39), "vis", plain},

	// Floats.
	{"vitof0", vu2(0x10), "vft,vfs", lanes},
	{"vitof4", vu2(0x11), "vft,vfs", lanes},
	{"vitof12", vu2(0x12), "vft,vfs", lanes},
	{"vitof15", vu2(0x13), "vft,vfs", lanes},
	{"vftoi0", vu2(0x14), "vft,vfs", lanes},
	{"vftoi4", vu2(0x15), "vft,vfs", lanes},
	{"vftoi12", vu2(0x16), "vft,vfs", lanes},
	{"vftoi15", vu2(0x17), "vft,vfs", lanes},
	{"vabs", vu2(0x1D), "vft,vfs", lanes},
	{"vmove", vu2(0x30), "vft,vfs", lanes},
	{"vmr32", vu2(0x31), "vft,vfs", lanes},
	{"vopmula.xyz", vu2(0x2E) | xyz, "ACC,vfs,vft", plain},
	{"vopmsub.xyz", vu1(0x2E) | xyz, "vfd,vfs,vft", plain},
	{"vclipw.xyz", vu2(0x1F) | xyz, "vfs,vft.bc", plain},
	{"vdiv", vu2(0x38), "Q,vfs.fsf,vft.ftf", plain},
	{"vrsqrt", vu2(0x3A), "Q,vfs.fsf,vft.ftf", plain},
	{"vsqrt", vu2(0x39), "Q,vft.ftf", plain},
	// GNU as sets a bit of the unused fsf field.
	{"vsqrt", vu2(0x39) | 1<<21, "Q,vft.ftf", loose},
	{"vnop", vu2(0x2F), "", plain},
	{"vwaitq", vu2(0x3B), "", plain},

	// Integers, VU memory and random numbers.
	{"viadd", vu1(0x30), "vid,vis,vit", plain},
	{"visub", vu1(0x31), "vid,vis,vit", plain},
	{"viand", vu1(0x34), "vid,vis,vit", plain},
	{"vior", vu1(0x35), "vid,vis,vit", plain},
	{"viaddi", vu1(0x32), "vit,vis,small", plain},
	{"vmtir", vu2(0x3C), "vit,vfs.fsf", plain},
	{"vmfir", vu2(0x3D), "vft,vis", lanes},
	{"vlqi", vu2(0x34), "vft,(vis++)", lanes},
	{"vsqi", vu2(0x35), "vfs,(vit++)", lanes},
	{"vlqd", vu2(0x36), "vft,(--vis)", lanes},
	{"vsqd", vu2(0x37), "vfs,(--vit)", lanes},
	{"vilwr", vu2(0x3E), "vit,(vis)", lanes},
	{"viswr", vu2(0x3F), "vit,(vis)", lanes},
	{"vrnext", vu2(0x40), "vft,R", lanes},
	{"vrget", vu2(0x41), "vft,R", lanes},
	{"vrinit", vu2(0x42), "R,vfs.fsf", plain},
	{"vrxor", vu2(0x43), "R,vfs.fsf", plain},
}

// vectorArithmeticRows are the operations that come with several second
// sources: a vector, one lane of it for all four, or the register Q or I.
func vectorArithmeticRows() (rows []row) {
	const absent = 0xFF
	for _, op := range []struct {
		name                    string
		group                   func(uint32) uint32
		result                  string
		vector, broadcast, q, i uint32
	}{
		{"vadd", vu1, "vfd", 0x28, 0x00, 0x20, 0x22},
		{"vsub", vu1, "vfd", 0x2C, 0x04, 0x24, 0x26},
		{"vmadd", vu1, "vfd", 0x29, 0x08, 0x21, 0x23},
		{"vmsub", vu1, "vfd", 0x2D, 0x0C, 0x25, 0x27},
		{"vmax", vu1, "vfd", 0x2B, 0x10, absent, 0x1D},
		{"vmini", vu1, "vfd", 0x2F, 0x14, absent, 0x1F},
		{"vmul", vu1, "vfd", 0x2A, 0x18, 0x1C, 0x1E},
		{"vadda", vu2, "ACC", 0x28, 0x00, 0x20, 0x22},
		{"vsuba", vu2, "ACC", 0x2C, 0x04, 0x24, 0x26},
		{"vmadda", vu2, "ACC", 0x29, 0x08, 0x21, 0x23},
		{"vmsuba", vu2, "ACC", 0x2D, 0x0C, 0x25, 0x27},
		{"vmula", vu2, "ACC", 0x2A, 0x18, 0x1C, 0x1E},
	} {
		add := func(suffix string, function uint32, source string) {
			if function != absent {
				rows = append(rows, row{op.name + suffix, op.group(function), op.result + ",vfs," + source, lanes})
			}
		}
		add("", op.vector, "vft")
		add("q", op.q, "Q")
		add("i", op.i, "I")
		for lane, name := range LaneNames {
			add(string(name), op.broadcast+uint32(lane), "vft.bc")
		}
	}
	return rows
}
