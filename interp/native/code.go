// Package native turns low-level code into machine code, and runs it. It knows nothing of gk: package interp
// translates bytecode into the instructions of this file.
//
// Code works on variables, each of which has a home in a frame that the host provides. Instructions come in
// groups. Between groups a variable is either in its home or in the register that it was given for the
// enclosing loop; within one, control may branch freely, and into cold code that is laid out apart.
//
// Machine code calls nothing and stores no Go pointer. When it needs the host it leaves with a number and an
// address to resume at, so Go's scheduler and collector see an ordinary short call of an assembly function.
//
// Only the files named for a CPU know its instructions and registers.
package native

// Var is a variable, a constant or a word of memory. The zero Var stands for none.
type Var int32

// Label is a place in the code. The zero Label stands for none.
type Label int32

// Class is the kind of register that suits a variable. An instruction takes Int and Float operands alike.
type Class uint8

// The classes.
const (
	Int Class = iota
	Float
	Vector // Lanes words
	classes
)

// Lanes is the number of words in a Vector.
const Lanes = 4

// Op says what an instruction does. Arithmetic on floats also applies to each lane of vectors, as do Add, Sub,
// the bit operations and ShiftRight by a constant. There Set gives all bits for 1, and of the relations
// between ints only Equal and Greater exist.
type Op uint8

// The operations, which give Dst unless said otherwise.
const (
	Move Op = iota // A; a word goes to every lane of a vector
	Add            // A + B; these three go to To if their result meets Cond
	Sub
	Mul
	MulHigh // the upper half of the unsigned product
	Quo     // unsigned
	And
	Or
	Xor
	ShiftLeft // by B, which must be below 64
	ShiftRight
	ShiftSigned
	AddFloat
	SubFloat
	MulFloat
	DivFloat
	MinFloat // A if A < B else B
	MaxFloat // A if A > B else B
	Sqrt
	Round    // as N says
	ToFloat  // of an int
	ToInt    // toward zero; the least int if it does not fit
	Load     // the word at A + 8 B + N; B may be none
	LoadByte // the byte at A + N
	Store    // the word at A + 8 B + N = C
	Address  // A + 8 B + N
	Set      // 1 if A Cond B else 0
	Select   // C if A Cond B else D
	SetLane  // lane N of Dst = the word at A + 8 B; lane 0 comes first, and sets the others too
	Swap     // the lanes of A, with each one at its own number xor N, for N of 1 or 2
	Signs    // the sign bits of the lanes of A, as an int
	Branch   // go to To if A Cond B
	Jump     // go to To
	Spill    // put A in its home
	Fill     // take Dst from its home
	Exit     // let the host do N, and go on
	Stop     // let the host do N, which never comes back
	mark     // the place of To
)

// The values of N for Round.
const (
	ToEven = iota
	Down
	Up
	TowardZero
)

// Cond is a relation between two operands, or a property of a result.
type Cond uint8

// Each condition stands beside its opposite.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	LessEqual
	Greater
	Below // unsigned
	AboveEqual
	Overflow
	NoOverflow
	Negative
	NotNegative
	LessFloat
	NotLessFloat
	LessEqualFloat
	NotLessEqualFloat
	EqualFloat
	NotEqualFloat
	Unordered // of vectors: one of the two is NaN
)

// Not gives the condition that holds where c does not.
func (c Cond) Not() Cond { return c ^ 1 }

// Instr is one instruction.
type Instr struct {
	Op              Op
	Cond            Cond
	cold            bool
	Dst, A, B, C, D Var
	N               int32
	To              Label
}

type storage uint8

const (
	inHome   storage = iota
	constant         // bits
	field            // the word at offset from the address in base
)

type variable struct {
	storage storage
	class   Class
	local   bool // it means nothing outside the group that assigns it
	saved   bool // each assignment also goes to its home
	base    Var
	offset  int32 // of its home in the frame, or of a field
	bits    uint64
}

// Frame stands for the address of the frame.
const Frame Var = 1

// group is a run of instructions that the register allocator takes as one. It must assign its results on
// every path through it, and in cold code only after reading its operands.
type group struct {
	first  int32 // instruction
	loop   int32
	weight float32 // how often it is thought to run
}

// Builder collects code.
type Builder struct {
	instrs    []Instr
	groups    []group
	vars      []variable
	constants map[uint64]Var
	heads     []int32 // the group that each label starts, or -1 for a label within a group
	parents   []int32 // of each loop; loop 0 is all that lies outside the loops
	loop      int32
	weight    float32
	cold      bool
	locals    [classes][]Var
	inUse     [classes]int // locals of the present group
	free, end int32        // the part of the frame that is left for homes
}

// NewBuilder starts a piece of code whose own variables may have their homes from the byte offset free to end.
func NewBuilder(free, end int32, size int) *Builder {
	return &Builder{
		instrs: make([]Instr, 0, 6*size), groups: make([]group, 0, 2*size), vars: make([]variable, 2, 4*size+2),
		constants: map[uint64]Var{}, heads: make([]int32, 1, 3*size+1), parents: []int32{0}, weight: 1, free: free, end: end,
	}
}

func (b *Builder) add(v variable) Var {
	b.vars = append(b.vars, v)
	return Var(len(b.vars) - 1)
}

// At makes a variable whose home is at a byte offset of the frame. If saved, its home is always up to date.
func (b *Builder) At(offset int32, class Class, saved bool) Var {
	return b.add(variable{class: class, offset: offset, saved: saved})
}

// New makes a variable with a home of its own.
func (b *Builder) New(class Class) Var {
	v := b.At(b.free, class, false)
	if b.free += 8; class == Vector {
		b.free += 8 * (Lanes - 1)
	}
	return v
}

// Local gives a variable for use within the present group.
func (b *Builder) Local(class Class) Var {
	if b.inUse[class] == len(b.locals[class]) {
		v := b.New(class)
		b.vars[v].local, b.locals[class] = true, append(b.locals[class], v)
	}
	b.inUse[class]++
	return b.locals[class][b.inUse[class]-1]
}

// Bits gives a constant.
func (b *Builder) Bits(bits uint64) Var {
	v, known := b.constants[bits]
	if !known {
		v = b.add(variable{storage: constant, bits: bits})
		b.constants[bits] = v
	}
	return v
}

// Int gives a constant.
func (b *Builder) Int(n int) Var { return b.Bits(uint64(n)) }

// Constant gives the value of v, if it is a constant.
func (b *Builder) Constant(v Var) (value int64, known bool) {
	return int64(b.vars[v].bits), b.vars[v].storage == constant
}

// ClassOf gives Vector if v is one, and else a class for words.
func (b *Builder) ClassOf(v Var, word Class) Class {
	if b.vars[v].class == Vector {
		return Vector
	}
	return word
}

// Field gives the word at a byte offset from the address in a variable, to read or to assign.
func (b *Builder) Field(base Var, offset int32) Var {
	return b.add(variable{storage: field, base: base, offset: offset})
}

// NewLabel makes a label, for Start or Mark to place.
func (b *Builder) NewLabel() Label {
	b.heads = append(b.heads, -1)
	return Label(len(b.heads) - 1)
}

// Start begins a group. Other groups can go to it by label, which may be none.
func (b *Builder) Start(label Label) {
	b.groups = append(b.groups, group{first: int32(len(b.instrs)), loop: b.loop, weight: b.weight})
	b.cold, b.inUse = false, [classes]int{}
	if label != 0 {
		b.heads[label] = int32(len(b.groups) - 1)
	}
}

// Mark places a label for the present group's own use.
func (b *Builder) Mark(label Label) { b.Emit(Instr{Op: mark, To: label}) }

// Cold adds code that is rarely run, and that control enters at label.
func (b *Builder) Cold(label Label, write func()) {
	was := b.cold
	b.cold = true
	b.Mark(label)
	write()
	b.cold = was
}

// Weigh says how often the groups from here on are thought to run, and gives the weight that held before.
func (b *Builder) Weigh(weight float32) (before float32) {
	before, b.weight = b.weight, weight
	return before
}

// EnterLoop gives the groups from here up to LeaveLoop registers of their own.
func (b *Builder) EnterLoop() {
	b.parents = append(b.parents, b.loop)
	b.loop = int32(len(b.parents) - 1)
}

// LeaveLoop ends what EnterLoop began.
func (b *Builder) LeaveLoop() { b.loop = b.parents[b.loop] }

// Emit adds an instruction to the present group.
func (b *Builder) Emit(in Instr) {
	in.cold = b.cold
	b.instrs = append(b.instrs, in)
}

// Do adds dst = x op y, and gives dst.
func (b *Builder) Do(op Op, dst, x, y Var) Var {
	b.Emit(Instr{Op: op, Dst: dst, A: x, B: y})
	return dst
}

// Move adds dst = x, and gives dst.
func (b *Builder) Move(dst, x Var) Var { return b.Do(Move, dst, x, 0) }

// Branch adds a jump that is taken if x cond y.
func (b *Builder) Branch(x Var, cond Cond, y Var, to Label) {
	b.Emit(Instr{Op: Branch, A: x, Cond: cond, B: y, To: to})
}

// Jump adds a jump.
func (b *Builder) Jump(to Label) { b.Emit(Instr{Op: Jump, To: to}) }

// Select adds dst = yes if x cond y else no, and gives dst.
func (b *Builder) Select(dst, x Var, cond Cond, y, yes, no Var) Var {
	b.Emit(Instr{Op: Select, Dst: dst, A: x, Cond: cond, B: y, C: yes, D: no})
	return dst
}

// body gives the instructions of group g.
func (b *Builder) body(g int32) []Instr {
	if int(g)+1 < len(b.groups) {
		return b.instrs[b.groups[g].first:b.groups[g+1].first]
	}
	return b.instrs[b.groups[g].first:]
}

// accesses visits the variables that an instruction reads, then the one that it assigns.
func (b *Builder) accesses(in *Instr, visit func(v Var, assigned bool)) {
	for i, v := range [...]Var{in.A, in.B, in.C, in.D, in.Dst} {
		switch info := &b.vars[v]; {
		case v <= Frame || info.storage == constant:
		case info.storage == inHome:
			visit(v, i == 4)
		case info.base != Frame:
			visit(info.base, false)
		}
	}
}
