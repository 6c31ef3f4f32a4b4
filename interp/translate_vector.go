package interp

import (
	"math"

	"geak/interp/native"
)

// borrower translates one loop on vectors, with variables that the next such loop may use again.
type borrower struct {
	*translator
	taken [3]int
}

// variable gives one that lasts to the end of this loop.
func (b *borrower) variable(class native.Class) native.Var {
	if b.taken[class] == len(b.spare[class]) {
		b.spare[class] = append(b.spare[class], b.New(class))
	}
	b.taken[class]++
	return b.spare[class][b.taken[class]-1]
}

// vector gives a word in every lane.
func (b *borrower) vector(x native.Var) native.Var {
	if _, known := b.Constant(x); known {
		return x
	}
	return b.Move(b.variable(native.Vector), x)
}

// swapped gives the lanes of x, each exchanged with the one at a distance of 1 or 2.
func (t *translator) swapped(dst, x native.Var, distance int32) native.Var {
	t.Emit(native.Instr{Op: native.Swap, Dst: dst, A: x, N: distance})
	return dst
}

// vectorKernels and vectorComparisons are the kernels that machine code applies to four elements at once.
var vectorKernels = map[string]inlineKernel{
	"add.f": plain(native.AddFloat), "sub.f": plain(native.SubFloat), "mul.f": plain(native.MulFloat), "div.f": plain(native.DivFloat),
	"add.i": plain(native.Add), "sub.i": plain(native.Sub), "and.i": plain(native.And), "or.i": plain(native.Or), "xor.i": plain(native.Xor),
	"neg.f": against(native.Xor, signBit), "abs.f": against(native.And, signBit-1),
	"sqrt.f": func(t *translator, dst, x, _ native.Var) { t.Do(native.Sqrt, dst, x, 0) },
	"min.f":  inlineKernels["min.f"], "max.f": inlineKernels["max.f"], "fmin.f": inlineKernels["fmin.f"], "fmax.f": inlineKernels["fmax.f"],
	"rint.f": inlineKernels["rint.f"], "floor.f": inlineKernels["floor.f"], "ceil.f": inlineKernels["ceil.f"], "trunc.f": inlineKernels["trunc.f"],
	"max.i": inlineKernels["max.i"],
	"min.i": func(t *translator, dst, x, y native.Var) { t.Select(dst, x, native.Greater, y, y, x) },
	"abs.i": func(t *translator, dst, x, _ native.Var) {
		negated := t.Do(native.Sub, t.Local(native.Vector), t.Int(0), x)
		t.Select(dst, x, native.Greater, negated, x, negated)
	},
	// Each half of the int is planted in the mantissa of a float, and the two are added.
	"float.i": func(t *translator, dst, x, _ native.Var) {
		low, high := t.Local(native.Vector), t.Local(native.Vector)
		t.Do(native.Or, low, t.Do(native.And, low, x, t.Bits(math.MaxUint32)), t.Bits(floatWord(0x1p52)))
		t.Do(native.Xor, high, t.Do(native.ShiftRight, high, x, t.Int(32)), t.Bits(floatWord(0x1p84+0x1p63)))
		t.Do(native.AddFloat, dst, t.Do(native.SubFloat, high, high, t.Bits(floatWord(0x1p84+0x1p63+0x1p52))), low)
	},
}

func plain(op native.Op) inlineKernel {
	return func(t *translator, dst, x, y native.Var) { t.Do(op, dst, x, y) }
}

func against(op native.Op, bits Word) inlineKernel {
	return func(t *translator, dst, x, _ native.Var) { t.Do(op, dst, x, t.Bits(bits)) }
}

// vectorComparison says how a kernel is one of the relations that vectors have.
type vectorComparison struct {
	cond             native.Cond
	swapped, negated bool
	withZero         bool
}

var vectorComparisons = map[string]*vectorComparison{
	"lt.f": {cond: native.LessFloat}, "gt.f": {cond: native.LessFloat, swapped: true},
	"le.f": {cond: native.LessEqualFloat}, "ge.f": {cond: native.LessEqualFloat, swapped: true},
	"eq.f": {cond: native.EqualFloat}, "ne.f": {cond: native.NotEqualFloat},
	"bool.f": {cond: native.NotEqualFloat, withZero: true}, "isnan.f": {cond: native.Unordered},
	"gt.i": {cond: native.Greater}, "lt.i": {cond: native.Greater, swapped: true},
	"le.i": {cond: native.Greater, negated: true}, "ge.i": {cond: native.Greater, swapped: true, negated: true},
	"eq.i": {cond: native.Equal}, "ne.i": {cond: native.Equal, negated: true},
	"not.i": {cond: native.Equal, withZero: true}, "bool.i": {cond: native.Equal, withZero: true, negated: true},
}

type vectorTest struct {
	test
	negated bool
}

func (c *vectorComparison) of(t *translator, x, y native.Var) vectorTest {
	if c.withZero {
		y = t.Int(0)
	} else if c.swapped {
		x, y = y, x
	}
	return vectorTest{test{x, c.cond, y}, c.negated}
}

func (c vectorTest) choose(t *translator, dst, yes, no native.Var) native.Var {
	if c.negated {
		yes, no = no, yes
	}
	return t.Select(dst, c.left, c.cond, c.right, yes, no)
}
