package main

// A test and the conditional branch after it run as one case of the decoded loop. Each name stands for all variants of its kind.
//
// Pairing the common moves and sums with each other as well triples the loop's code, and makes games no faster.
var (
	pairedTests = []string{
		"cmp.b DataReg,DataReg", "cmp.w DataReg,DataReg", "cmp.l DataReg,DataReg", "cmpa.l AddrReg,AddrReg", "cmp.w Indirect,DataReg",
		"cmpi.b Immediate,DataReg", "cmpi.w Immediate,DataReg", "cmpi.l Immediate,DataReg",
		"cmpi.b Immediate,Indirect", "cmpi.w Immediate,Indirect", "cmpi.b Immediate,AbsLong", "cmpi.w Immediate,AbsLong",
		"btst.l Immediate,DataReg", "btst.b Immediate,Indirect", "andi.w Immediate,DataReg", "subq.w Immediate,DataReg",
	}
	pairedBranches = []string{
		"beq.w Target", "bne.w Target", "bhi.w Target", "bls.w Target", "bcc.w Target", "bcs.w Target",
		"bpl.w Target", "bmi.w Target", "bge.w Target", "blt.w Target", "bgt.w Target", "ble.w Target",
	}
)
