package m68k

// Row is one line of the instruction table.
type Row struct {
	// Name is the mnemonic. A trailing * stands for each of the conditions.
	Name string
	// Bits is the first word as the manual prints it. Besides 0 and 1:
	//	s  size       c  condition     e  effective address    m  the same, mirrored (move)
	//	x  register or count in bits 11-9    y  register in bits 2-0    n  number
	Bits string
	// Size is the row's one size, where Bits has no s.
	Size       Size
	Fields     []Field
	Cycles     Cycles
	Flow       Flow
	Privileged bool
}

// Field says where an operand is kept, and which modes it may have.
type Field struct {
	Place Place
	Modes Modes
}

// Place is a part of an encoding that holds an operand.
type Place uint8

// The places.
const (
	InEA       Place = iota // mode in bits 5-3, register in bits 2-0
	InMoveEA                // register in bits 11-9, mode in bits 8-6
	InX                     // register in bits 11-9
	InY                     // register in bits 2-0
	InCount                 // 1 to 8 in bits 11-9
	InLowByte               // signed, in bits 7-0
	InVector                // 0 to 15 in bits 3-0
	InSized                 // extension words of the operation's size
	InByte                  // the low half of an extension word
	InWord                  // an extension word
	InMask                  // the first extension word, wherever the operand stands
	InMnemonic              // nowhere: the row implies it
)

// Cycles is a row's cost in clock cycles. What depends on data (a branch taken,
// a shift count, a divisor) is added by the core.
type Cycles struct {
	Reg, RegLong int // no operand is in memory
	Mem, MemLong int
	EA           *EACycles // added for the effective address; nil means operandCycles
}

// EACycles is the cost of each effective-address mode.
type EACycles [Immediate + 1]int

var (
	// A byte or word operand. A long one costs 4 more, unless it is in a register.
	operandCycles = EACycles{Indirect: 4, PostInc: 4, PreDec: 6, Disp: 8, Indexed: 10, AbsShort: 8, AbsLong: 12, PCDisp: 8, PCIndexed: 10, Immediate: 4}
	leaCycles     = EACycles{Disp: 4, Indexed: 8, AbsShort: 4, AbsLong: 8, PCDisp: 4, PCIndexed: 8}
	jumpCycles    = EACycles{Disp: 2, Indexed: 6, AbsShort: 2, AbsLong: 4, PCDisp: 2, PCIndexed: 6}
	movemCycles   = EACycles{Disp: 4, Indexed: 6, AbsShort: 4, AbsLong: 8, PCDisp: 4, PCIndexed: 6}
)

// The fields that the table is written with.
var (
	dx       = Field{InX, 1 << DataReg}
	dy       = Field{InY, 1 << DataReg}
	ax       = Field{InX, 1 << AddrReg}
	ay       = Field{InY, 1 << AddrReg}
	incX     = Field{InX, 1 << PostInc}
	incY     = Field{InY, 1 << PostInc}
	decX     = Field{InX, 1 << PreDec}
	decY     = Field{InY, 1 << PreDec}
	dispY    = Field{InY, 1 << Disp}
	count    = Field{InCount, 1 << Immediate}
	quick    = Field{InLowByte, 1 << Immediate}
	vector   = Field{InVector, 1 << Immediate}
	imm      = Field{InSized, 1 << Immediate}
	immByte  = Field{InByte, 1 << Immediate}
	immWord  = Field{InWord, 1 << Immediate}
	near     = Field{InLowByte, 1 << Target}
	far      = Field{InWord, 1 << Target}
	regList  = Field{InMask, 1 << RegList}
	ccr      = Field{InMnemonic, 1 << CCR}
	sr       = Field{InMnemonic, 1 << SR}
	usp      = Field{InMnemonic, 1 << USP}
	moveDest = Field{InMoveEA, dataAlterable}
)

func ea(modes Modes) Field { return Field{InEA, modes} }

func args(fields ...Field) []Field { return fields }

func flat(n int) Cycles { return Cycles{Reg: n, RegLong: n, Mem: n, MemLong: n} }

func regMem(reg, mem int) Cycles { return Cycles{Reg: reg, RegLong: reg, Mem: mem, MemLong: mem} }

func flatWith(n int, table *EACycles) Cycles { return Cycles{Mem: n, MemLong: n, EA: table} }

// Costs that several rows share.
var (
	toRegister   = Cycles{Reg: 4, RegLong: 8, Mem: 4, MemLong: 6}
	toAddress    = Cycles{Reg: 8, RegLong: 8, Mem: 8, MemLong: 6}
	toEA         = Cycles{Reg: 4, RegLong: 8, Mem: 8, MemLong: 12}
	withConstant = Cycles{Reg: 8, RegLong: 16, Mem: 12, MemLong: 20}
	oneOperand   = Cycles{Reg: 4, RegLong: 6, Mem: 8, MemLong: 12}
	comparing    = Cycles{Reg: 4, RegLong: 6, Mem: 4, MemLong: 6}
	shifting     = Cycles{Reg: 6, RegLong: 8}
	extending    = Cycles{Reg: 4, RegLong: 8, Mem: 18, MemLong: 30}
	peripheral   = Cycles{Mem: 16, MemLong: 24}
)
