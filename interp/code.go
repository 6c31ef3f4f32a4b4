// Package interp runs gk bytecode, by interpreting it or as machine code.
//
// The machine has one bank of 64-bit registers. Types are static, so a register holds a bare int, float or
// bool, or the address of an object in the arena. Scalar work is done by the instructions of run.go. All
// that allocates or takes time in proportion to its operands is a native: a Go function that charges its
// fuel first. The interpreter is the reference. Once a program has run for long enough, the files named
// translate turn it into machine code that gives the same values, fuel and failures.
package interp

import (
	"slices"

	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

// Word is the content of a register, or one item of an object.
type Word = kernel.Word

// Reg is the number of a register.
type Reg = uint16

// Registers is the size of the bank. Every Reg is within it, so operands need no bounds check.
const Registers = 1 << 16

// MaxArgs is how many arguments a slot can have.
const MaxArgs = 256

const none Word = ir.NoneBits

// Opcode says what an instruction does.
type Opcode uint8

// The instructions. A is the destination unless said otherwise; jumps go to X.
const (
	OpMove   Opcode = iota // B
	OpSelect               // C if B else D
	OpAddInt               // B + C; these three fail on overflow
	OpSubInt
	OpMulInt
	OpFloorDivInt
	OpModInt
	OpAnd
	OpOr
	OpNot
	OpLessInt
	OpLessEqualInt
	OpEqualInt
	OpNotEqualInt
	OpToFloat
	OpAddFloat
	OpSubFloat
	OpMulFloat
	OpDivFloat
	OpMulAddFloat // B * C + D, rounded twice
	OpNegFloat
	OpAbsFloat
	OpSqrtFloat
	OpLessFloat
	OpLessEqualFloat
	OpUnary     // Kernels[X](B)
	OpBinary    // Kernels[X](B, C)
	OpLen       // the length of B along axis X
	OpIndex     // fail unless A is an index of B items
	OpLoadItem  // B[C] of a list, set or tuple
	OpLoad1     // B[C] of a vector
	OpLoad2     // B[C, D]
	OpLoad3     // B[C, D, E]
	OpStoreItem // B[C] = A, and so on
	OpStore1
	OpStore2
	OpStore3
	OpAppend   // B.append(A); if there is no room, the native Sites[X] does it
	OpContains // C in the int set B; if it has no bitmap yet, the native Sites[X] does it
	OpNative   // Sites[X]
	OpJump
	OpJumpIf // on A, or on A and B
	OpJumpIfNot
	OpJumpLessInt
	OpJumpLessEqualInt
	OpJumpEqualInt
	OpJumpNotEqualInt
	OpJumpLessFloat
	OpJumpLessEqualFloat
	OpJumpNotLessFloat
	OpJumpNotLessEqualFloat
	OpRepeat   // charge E ticks and go to the top of a loop
	OpNext     // charge E ticks; A += 1; if A < B, go to the top
	OpCall     // charge E ticks and call X; its result goes to A
	OpRecall   // if cache A has the keys B and C, restore its registers and jump
	OpCharge   // E ticks
	OpRemember // put the registers of cache A under the keys B and C
	OpForget   // empty cache A
	OpSave     // push the registers Sites[X].Args
	OpLeave    // return A from a call, and pop the registers
	OpReturn   // end with A, of result type X
	OpFail     // end with Strings[X] and status A
)

// Party says whose code an instruction is. Each party has its own fuel and random numbers.
type Party uint8

// The parties. A program that stands alone is all Main.
const (
	Main  Party = iota
	Guest       // a program that is linked into the main one
)

// Instr is one instruction.
type Instr struct {
	Op            Opcode
	Party         Party
	A, B, C, D, E Reg
	X             int32
}

// Site is one call of a native.
type Site struct {
	Run    func(*Call)
	Op     ir.Op
	Text   string // which variant of the native is meant
	Kernel *kernel.Op
	Args   []Reg
	Types  []*types.Type // of Args
	Out    Reg
	Result *types.Type
	Fuel   int64 // what a call takes before its work
	Live   []Reg // the registers that hold objects still needed
	Spare  int   // one more than the place of an array argument that the native may write over, or 0
	Reduce func(items []Word) Word
	Fusion *Fusion
	Buffer int  // one more than the number of the object that it may give again, or 0
	Rare   bool // it is seldom reached
	Host   int  // which argument of the program a method belongs to
}

// Cache describes the results of a piece of code that need not run twice with the same keys.
type Cache struct {
	Regs    []Reg
	Objects []bool // which of Regs hold objects
}

// Loop describes the instructions from Top to End, which is the only one that jumps to Top from within.
type Loop struct {
	Top, End int
	Live     []Reg // the registers that hold objects at End
	Chased   []Reg // the objects through which it follows a chain of indices
	Rounds   []Reg // of an outermost loop: its count, where that started and, if known, where it will stop
}

// Code is a compiled program. Machines can share it.
type Code struct {
	Instrs  []Instr
	Lines   []int32       // the source line of each instruction
	Prices  []uint16      // the ticks that each instruction adds to the charge that pays for it
	Loops   []Loop        // by Top, the outer ones first
	Types   []*types.Type // of each register
	Sites   []Site
	Kernels []*kernel.Op
	Caches  []Cache
	Strings []string
	Buffers int
	// Args gives the types of the host's arguments, which are in the first registers. Constants follow them.
	Args      []*types.Type
	Writable  []bool // which arguments the program may change in place
	Constants []Word
	Results   []*types.Type
	compiled  compilation
}

func (code *Code) loopEnding(pc int) *Loop {
	return &code.Loops[slices.IndexFunc(code.Loops, func(loop Loop) bool { return loop.End == pc })]
}
