package native

var (
	intOpcodes   = [...]uint16{Add: opAdd, Sub: opSub, Mul: opMultiply, And: opAnd, Or: opOr, Xor: opXor}
	floatOpcodes = [...]vexOp{
		AddFloat: vAdd, SubFloat: vSub, MulFloat: vMul, DivFloat: vDiv, MinFloat: vMin, MaxFloat: vMax,
		Add: vAddInts, Sub: vSubInts, And: vAnd, Or: vOr, Xor: vXor,
	}
	shiftOpcodes = [...]vexOp{ShiftLeft: vShiftLeft, ShiftRight: vShiftRight, ShiftSigned: vShiftSigned}
	shiftDigits  = [...]uint8{ShiftLeft: 4, ShiftRight: 5, ShiftSigned: 7}

	// flagsOf numbers the conditions as the processor does, after compare. Floats are compared the other way
	// round, so that a NaN makes "above" false; their equality is read from a mask.
	flagsOf = [...]uint8{
		Equal: 0x4, NotEqual: 0x5, Less: 0xC, GreaterEqual: 0xD, LessEqual: 0xE, Greater: 0xF, Below: 0x2, AboveEqual: 0x3,
		Overflow: 0x0, NoOverflow: 0x1, Negative: 0x8, NotNegative: 0x9,
		LessFloat: 0x7, NotLessFloat: 0x6, LessEqualFloat: 0x3, NotLessEqualFloat: 0x2, EqualFloat: 0x5, NotEqualFloat: 0x5,
	}
	mirrored   = [16]uint8{0x4: 0x4, 0x5: 0x5, 0xC: 0xF, 0xF: 0xC, 0xD: 0xE, 0xE: 0xD, 0x2: 0x7, 0x3: 0x6}
	predicates = [...]uint8{EqualFloat: 0, LessFloat: 1, LessEqualFloat: 2, Unordered: 3, NotEqualFloat: 4, NotLessFloat: 5, NotLessEqualFloat: 6}
)

func (w *writer) encode(in *Instr) {
	class := w.vars[in.Dst].class
	switch in.Op {
	case Move:
		w.copy(in.Dst, in.A)
	case Add, Sub, Mul, And, Or, Xor:
		if class == Int {
			w.intArithmetic(in)
		} else {
			w.floatArithmetic(in, class)
		}
	case AddFloat, SubFloat, MulFloat, DivFloat, MinFloat, MaxFloat:
		w.floatArithmetic(in, class)
	case MulHigh, Quo:
		w.doubleWord(in)
	case ShiftLeft, ShiftRight, ShiftSigned:
		w.shift(in)
	case Sqrt, Round:
		w.floatUnary(in, class)
	case ToFloat:
		dst, source := w.floatTarget(in.Dst), w.intOperand(in.A, rax)
		w.vex(vXor, dst, dst, direct(dst), 0) // or it would wait for the register's last value
		w.vex(vToFloat, dst, dst, source, 0)
		w.assignFloat(in.Dst, dst)
	case ToInt:
		w.vex(vToInt, w.intTarget(in.Dst), 0, w.floatOperand(in.A, xmmA), 0)
		w.assignInt(in.Dst, w.intTarget(in.Dst))
	case Load, LoadByte, Address:
		w.load(in, class)
	case Store:
		w.store(in)
	case SetLane, Swap, Signs:
		w.lanes(in)
	case Set:
		if class == Vector {
			w.mask(in, class, w.floatTarget(in.Dst))
			w.assignFloat(in.Dst, w.floatTarget(in.Dst))
			return
		}
		flags := w.compare(in)
		w.out = append(w.out, 0x0F, 0x90|flags, 0xC0) // into al
		w.general(opLoadByte, w.intTarget(in.Dst), direct(rax), 0)
		w.assignInt(in.Dst, w.intTarget(in.Dst))
	case Select:
		w.choose(in, class)
	case Branch:
		w.jumpIf(w.compare(in), in.To)
	case Stop:
		w.setRegister(rax, uint64(in.N))
		w.setRegister(rdx, 0)
		w.out = append(w.out, opReturn)
	}
}

func (w *writer) copy(dst, source Var) {
	_, fromVector := w.inVector(source)
	_, toVector := w.inVector(dst)
	switch class := w.vars[dst].class; {
	case class == Vector && w.vars[source].class != Vector && w.vars[source].storage != constant:
		w.vex(vBroadcast|long, w.floatTarget(dst), 0, w.floatOperand(source, xmmA), 0)
		w.assignFloat(dst, w.floatTarget(dst))
	case fromVector || toVector || class == Vector:
		w.assignFloat(dst, w.floatRegister(source, class, w.floatTarget(dst)))
	default:
		w.assignInt(dst, w.intRegister(source, w.intTarget(dst)))
	}
}

func (w *writer) intArithmetic(in *Instr) {
	dst, left, right, opcode := w.intTarget(in.Dst), in.A, in.B, intOpcodes[in.Op]
	if _, known := w.Constant(left); in.Op != Sub && (known || w.needs(right, dst)) {
		left, right = right, left
	}
	value, small := w.small(right)
	base, inRegister := w.inGeneral(left)
	switch {
	case small && in.Op == Mul && value == 1 && in.To == 0:
		w.loadInt(dst, left)
	case small && in.Op == Mul:
		w.general(0x69, dst, w.intOperand(left, rax), 4)
		w.int32(value)
	case small && in.Op == Add && in.To == 0 && inRegister:
		w.general(opAddress, dst, at(base, value), 0)
	case small:
		w.loadInt(dst, left)
		w.immediate(opcode, direct(dst), value)
	default:
		if w.needs(right, dst) && (!inRegister || base != dst) {
			dst = rax
		}
		w.loadInt(dst, left)
		w.general(opcode, dst, w.intOperand(right, rdx), 0)
	}
	if w.assignInt(in.Dst, dst); in.To != 0 {
		w.jumpIf(flagsOf[in.Cond], in.To)
	}
}

// doubleWord does the operations that take rdx and rax as a pair. B must be a constant or an Int variable.
func (w *writer) doubleWord(in *Instr) {
	const multiply, divide = 4, 6
	right := w.intOperand(in.B, rdx)
	if w.loadInt(rax, in.A); in.Op == MulHigh {
		w.general(0xF7, multiply, right, 0)
	} else {
		w.setRegister(rdx, 0)
		w.general(0xF7, divide, right, 0)
	}
	if in.Op != Quo {
		w.general(opLoad, rax, direct(rdx), 0)
	}
	w.assignInt(in.Dst, rax)
}

func (w *writer) shift(in *Instr) {
	dst := w.intTarget(in.Dst)
	if count, known := w.small(in.B); w.vars[in.Dst].class == Vector {
		const right = 2
		w.vex(vShiftInts|long, right, w.floatTarget(in.Dst), direct(w.floatRegister(in.A, Vector, xmmA)), 1)
		w.out = append(w.out, byte(count))
		w.assignFloat(in.Dst, w.floatTarget(in.Dst))
		return
	} else if known {
		w.loadInt(dst, in.A)
		w.general(0xC1, shiftDigits[in.Op], direct(dst), 1)
		w.out = append(w.out, byte(count))
	} else {
		w.vex(shiftOpcodes[in.Op], dst, w.intRegister(in.B, rdx), w.intOperand(in.A, rax), 0)
	}
	w.assignInt(in.Dst, dst)
}

func (w *writer) floatArithmetic(in *Instr, class Class) {
	dst, left, op := w.floatTarget(in.Dst), w.floatRegister(in.A, class, xmmA), floatOpcodes[in.Op]
	if in.Op < AddFloat {
		w.vex(op|width(class)&long, dst, left, w.wholeOperand(in.B, class, xmmB), 0)
	} else {
		w.vex(op|width(class), dst, left, w.floatOperand(in.B, xmmB), 0)
	}
	w.assignFloat(in.Dst, dst)
}

func (w *writer) floatUnary(in *Instr, class Class) {
	dst, source := w.floatTarget(in.Dst), w.floatRegister(in.A, class, xmmA)
	upper, round := source, vRound // a scalar operation takes its upper lane from a second operand
	if class == Vector {
		upper, round = 0, vRoundAll|long
	}
	if in.Op == Sqrt {
		w.vex(vSqrt|width(class), dst, upper, direct(source), 0)
	} else {
		w.vex(round, dst, upper, direct(source), 1)
		w.out = append(w.out, byte(in.N))
	}
	w.assignFloat(in.Dst, dst)
}

func (w *writer) lanes(in *Instr) {
	dst := w.floatTarget(in.Dst)
	switch {
	case in.Op == Signs:
		w.vex(vSigns|long, w.intTarget(in.Dst), 0, direct(w.floatRegister(in.A, Vector, xmmA)), 0)
		w.assignInt(in.Dst, w.intTarget(in.Dst))
		return
	case in.Op == Swap:
		w.vex([...]vexOp{1: vSwapPairs, 2: vPermute}[in.N]|long, dst, 0, w.floatOperand(in.A, xmmA), 1)
		w.out = append(w.out, [...]byte{1: 0b0101, 2: 0b01001110}[in.N])
	case in.N == 0: // loads and blends are faster than the gather instructions of AMD's cores
		w.vex(vBroadcast|long, dst, 0, w.address(&Instr{A: in.A, B: in.B}), 0)
	default:
		w.vex(vBroadcast|long, xmmB, 0, w.address(&Instr{A: in.A, B: in.B}), 0)
		w.vex(vBlendLanes|long, dst, w.floatRegister(in.Dst, Vector, xmmA), direct(xmmB), 1)
		w.out = append(w.out, 1<<in.N)
	}
	w.assignFloat(in.Dst, dst)
}

func (w *writer) load(in *Instr, class Class) {
	place := w.address(in)
	if class != Int && in.Op == Load {
		w.vex(vLoad|width(class), w.floatTarget(in.Dst), 0, place, 0)
		w.assignFloat(in.Dst, w.floatTarget(in.Dst))
		return
	}
	w.general([...]uint16{Load: opLoad, LoadByte: opLoadByte, Address: opAddress}[in.Op], w.intTarget(in.Dst), place, 0)
	w.assignInt(in.Dst, w.intTarget(in.Dst))
}

func (w *writer) store(in *Instr) {
	place, class := w.address(in), w.vars[in.C].class
	if value, small := w.small(in.C); small {
		w.general(0xC7, 0, place, 4)
		w.int32(value)
		return
	}
	if _, ok := w.inVector(in.C); ok || class == Vector {
		w.vex(vStore|width(class), w.floatRegister(in.C, class, xmmA), 0, place, 0)
		return
	}
	if _, ok := w.inGeneral(in.C); !ok && place.index == rdx {
		w.general(opAddress, rax, place, 0)
		place = at(rax, 0)
	}
	w.general(opStore, w.intRegister(in.C, rdx), place, 0)
}

// compare sets the flags, and gives the processor's condition for A Cond B.
func (w *writer) compare(in *Instr) uint8 {
	left, right, flags := in.A, in.B, flagsOf[in.Cond]
	switch {
	case in.Cond >= EqualFloat:
		w.mask(in, Float, xmmB)
		w.vex(vToGeneral, xmmB, 0, direct(rax), 0)
		w.general(opTest, rax, direct(rax), 0)
		return flags
	case in.Cond >= LessFloat:
		w.vex(vOrder, w.floatRegister(right, Float, xmmA), 0, w.floatOperand(left, xmmB), 0)
		return flags
	}
	if _, known := w.Constant(left); known {
		left, right, flags = right, left, mirrored[flags]
	}
	if value, small := w.small(right); small {
		w.immediate(opCompare, w.intOperand(left, rax), value)
	} else {
		w.general(opCompare, w.intRegister(left, rax), w.intOperand(right, rdx), 0)
	}
	return flags
}

// mask sets all bits of a vector register where A Cond B holds, and clears them elsewhere.
func (w *writer) mask(in *Instr, class Class, dst uint8) {
	if in.Cond >= LessFloat {
		w.vex(vCompare|width(class), dst, w.floatRegister(in.A, class, xmmA), w.floatOperand(in.B, xmmB), 1)
		w.out = append(w.out, predicates[in.Cond])
		return
	}
	if class == Vector {
		op := [...]vexOp{Equal: vEqualInts, Greater: vGreaterInts}[in.Cond]
		w.vex(op|long, dst, w.floatRegister(in.A, class, xmmA), w.floatOperand(in.B, xmmB), 0)
		return
	}
	flags := w.compare(in)
	w.setRegister(rax, 0)
	w.setRegister(rdx, ^uint64(0))
	w.general(opMoveIf|uint16(flags), rax, direct(rdx), 0)
	w.vex(vFromGeneral, dst, 0, direct(rax), 0)
}

func (w *writer) choose(in *Instr, class Class) {
	if class != Int {
		w.chooseFloat(in, class)
		return
	}
	dst, flags, yes, no := w.intTarget(in.Dst), w.compare(in), in.C, in.D
	if w.needs(yes, dst) {
		yes, no, flags = no, yes, flags^1
	}
	if w.needs(yes, dst) {
		dst = rax
	}
	w.loadInt(dst, no)
	w.general(opMoveIf|uint16(flags), dst, w.intOperand(yes, rdx), 0)
	w.assignInt(in.Dst, dst)
}

// chooseFloat may read the word after C, which therefore must not be a field.
func (w *writer) chooseFloat(in *Instr, class Class) {
	dst := w.floatTarget(in.Dst)
	w.mask(in, class, xmmB)
	no, yes := w.floatRegister(in.D, class, xmmA), at(rbx, w.vars[in.C].offset)
	if code, ok := w.inGeneral(in.C); ok { // no scratch register is left
		w.general(opStore, code, yes, 0)
	} else {
		yes = w.floatOperand(in.C, 0)
	}
	w.vex(vBlend|width(class)&long, dst, no, yes, 1)
	w.out = append(w.out, xmmB<<4)
	w.assignFloat(in.Dst, dst)
}
