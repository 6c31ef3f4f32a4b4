package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// An elementwise operation is a Go expression in x, or in x and y, and may have an AVX2 form.
// The name's suffix is the operands' type.
type elementwise struct {
	name   string
	cost   int    // nanoseconds for four elements
	result string // the function that turns the expression into a Word
	expr   string
	vector vectorForm // nil if there is none, or if expr is a call of a formula
}

type vectorForm func(args ...op) vec

const toFloat, toInt, toBool = "math.Float64bits", "Word", "truth"

var binaryOps = []elementwise{
	{"add.f", 1, toFloat, "x + y", plain(addF)},
	{"addsingle.f", 3, toFloat, "Single(x + y)", nil},
	{"sub.f", 1, toFloat, "x - y", plain(subF)},
	{"mul.f", 1, toFloat, "x * y", plain(mulF)},
	{"div.f", 2, toFloat, "x / y", plain(divF)},
	{"floordiv.f", 30, toFloat, "floorDivide(x, y)", nil},
	{"mod.f", 24, toFloat, "floorModulo(x, y)", nil},
	{"fmod.f", 20, toFloat, "remainder(x, y)", nil},
	{"round.f", 24, toFloat, "roundDecimal(x, y)", nil},
	{"pow.f", 16, toFloat, "Pow(x, y)", nil},
	{"min.f", 1, toFloat, "pick(x < y || x != x, x, y)", unlessNaN(0, minF)},
	{"max.f", 1, toFloat, "pick(x > y || x != x, x, y)", unlessNaN(0, maxF)},
	{"fmin.f", 1, toFloat, "pick(x < y || y != y, x, y)", unlessNaN(1, minF)},
	{"fmax.f", 1, toFloat, "pick(x > y || y != y, x, y)", unlessNaN(1, maxF)},
	{"atan2.f", 6, toFloat, "Atan2(x, y)", nil},
	{"hypot.f", 24, toFloat, "Hypot(x, y)", nil},
	{"copysign.f", 4, toFloat, "copySign(x, y)", nil},
	{"logaddexp.f", 70, toFloat, "logAddExp(x, y)", nil},
	{"lt.f", 1, toBool, "x < y", holds(compare(less))},
	{"le.f", 1, toBool, "x <= y", holds(compare(lessEqual))},
	{"gt.f", 1, toBool, "x > y", holds(compare(greater))},
	{"ge.f", 1, toBool, "x >= y", holds(compare(greaterEqual))},
	{"eq.f", 1, toBool, "x == y", holds(compare(equal))},
	{"ne.f", 1, toBool, "x != y", holds(compare(notEqual))},

	{"add.i", 1, toInt, "x + y", plain(addI)},
	{"sub.i", 1, toInt, "x - y", plain(subI)},
	{"mul.i", 2, toInt, "x * y", nil},
	{"floordiv.i", 12, toInt, "floorDivideInt(x, y)", nil},
	{"mod.i", 12, toInt, "floorModuloInt(x, y)", nil},
	{"fmod.i", 12, toInt, "remainderInt(x, y)", nil},
	{"pow.i", 40, toInt, "powInt(x, y)", nil},
	{"min.i", 1, toInt, "min(x, y)", plain(minI)},
	{"max.i", 1, toInt, "max(x, y)", plain(maxI)},
	{"and.i", 1, toInt, "x & y", plain(and)},
	{"or.i", 1, toInt, "x | y", plain(or)},
	{"xor.i", 1, toInt, "x ^ y", plain(xor)},
	{"shl.i", 2, toInt, "x << uint64(y)", nil},
	{"shr.i", 2, toInt, "x >> uint64(y)", nil},
	{"gcd.i", 200, toInt, "gcd(x, y)", nil},
	{"lt.i", 1, toBool, "x < y", swapped(holds(greaterI))},
	{"le.i", 1, toBool, "x <= y", fails(greaterI)},
	{"gt.i", 1, toBool, "x > y", holds(greaterI)},
	{"ge.i", 1, toBool, "x >= y", swapped(fails(greaterI))},
	{"eq.i", 1, toBool, "x == y", holds(equalI)},
	{"ne.i", 1, toBool, "x != y", fails(equalI)},
}

var unaryOps = []elementwise{
	{"neg.f", 1, toFloat, "-x", against(signBit, plain(xor))},
	{"abs.f", 1, toFloat, "math.Abs(x)", against(signBit-1, plain(and))},
	{"sign.f", 4, toFloat, "sign(x)", nil},
	{"sqrt.f", 3, toFloat, "math.Sqrt(x)", single(asm.VSQRTPD)},
	{"cbrt.f", 16, toFloat, "Cbrt(x)", nil},
	{"exp.f", 4, toFloat, "Exp(x)", nil},
	{"exp2.f", 24, toFloat, "Exp2(x)", nil},
	{"expm1.f", 5, toFloat, "Expm1(x)", nil},
	{"log.f", 6, toFloat, "Log(x)", nil},
	{"log2.f", 40, toFloat, "Log2(x)", nil},
	{"log10.f", 40, toFloat, "Log10(x)", nil},
	{"log1p.f", 7, toFloat, "Log1p(x)", nil},
	{"sin.f", 6, toFloat, "Sin(x)", nil},
	{"cos.f", 6, toFloat, "Cos(x)", nil},
	{"tan.f", 70, toFloat, "Tan(x)", nil},
	{"asin.f", 9, toFloat, "Asin(x)", nil},
	{"acos.f", 9, toFloat, "Acos(x)", nil},
	{"atan.f", 6, toFloat, "Atan(x)", nil},
	{"sinh.f", 30, toFloat, "Sinh(x)", nil},
	{"cosh.f", 24, toFloat, "Cosh(x)", nil},
	{"tanh.f", 7, toFloat, "Tanh(x)", nil},
	{"asinh.f", 50, toFloat, "Asinh(x)", nil},
	{"acosh.f", 50, toFloat, "Acosh(x)", nil},
	{"atanh.f", 40, toFloat, "Atanh(x)", nil},
	{"erf.f", 200, toFloat, "Erf(x)", nil},
	{"erfc.f", 200, toFloat, "Erfc(x)", nil},
	{"gamma.f", 600, toFloat, "Gamma(x)", nil},
	{"lgamma.f", 600, toFloat, "Lgamma(x)", nil},
	{"rint.f", 1, toFloat, "math.RoundToEven(x)", rounded(0)},
	{"floor.f", 1, toFloat, "math.Floor(x)", rounded(1)},
	{"ceil.f", 1, toFloat, "math.Ceil(x)", rounded(2)},
	{"trunc.f", 1, toFloat, "math.Trunc(x)", rounded(3)},
	{"isnan.f", 1, toBool, "x != x", against(0, holds(compare(unordered)))},
	{"isinf.f", 1, toBool, "math.Abs(x) > math.MaxFloat64", sizeAgainstInfinity(equal)},
	{"isfinite.f", 1, toBool, "math.Abs(x) <= math.MaxFloat64", sizeAgainstInfinity(less)},
	{"bool.f", 1, toBool, "x != 0", against(0, holds(compare(notEqual)))},
	{"single.f", 3, toFloat, "Single(x)", nil},
	{"half.f", 12, toFloat, "half(x)", nil},
	{"int.f", 3, toInt, "truncate(x)", nil},

	{"neg.i", 1, toInt, "-x", against(0, swapped(plain(subI)))},
	{"abs.i", 2, toInt, "max(x, -x)", nil},
	{"sign.i", 2, toInt, "max(-1, min(x, 1))", nil},
	{"invert.i", 1, toInt, "^x", against(math.MaxUint64, plain(xor))},
	{"not.i", 1, toBool, "x == 0", against(0, holds(equalI))},
	{"bool.i", 1, toBool, "x != 0", against(0, fails(equalI))},
	{"float.i", 1, toFloat, "float64(x)", intToFloat},
}

// A surcharge is what an operation costs on top, in nanoseconds for one element, where a condition on its operands
// and its result r holds. For a formula, the condition may only hold where the AVX2 form stops.
type surcharge struct {
	when string
	cost int
}

// scalarSurcharge is the least that is worth a test at each call of a scalar form, whose own price is higher.
const scalarSurcharge = 16

var (
	longQuotient = surcharge{"!(math.Abs(x) < 0x1p52*math.Abs(y)) || math.Abs(y) < 0x1p-900", 40}
	hugeAngle    = surcharge{"!(math.Abs(x) <= 0x1p19)", 24}
	pastExp      = surcharge{"!(math.Abs(x) <= expLimit)", 8}
)

var surcharges = map[string]surcharge{
	"floordiv.f": longQuotient, "mod.f": longQuotient, "fmod.f": longQuotient,
	"sin.f": hugeAngle, "cos.f": hugeAngle, "exp.f": pastExp, "expm1.f": pastExp,
	"tanh.f":  {"!(math.Abs(x) <= expLimit/2)", 4},
	"log.f":   {"!(x >= minNormal && finite(x))", 6},
	"log1p.f": {"!(x > -1 && finite(x) && math.Abs(x) > 0x1p-40)", 8},
	"cbrt.f":  {"!(math.Abs(x) >= minNormal && finite(x))", 30},
	"atan.f":  {"!finite(x)", 16},
	"atan2.f": {"!finite(x) || !finite(y) || x == 0 && y == 0", 16},
	"pow.f":   {"!(x >= minNormal && r > 1e-305 && r < 1e305)", 16},
	"pow.i":   {"uint64(y) > 1<<16", 30},
	"hypot.f": {"r > 0x1p400 || r < 0x1p-400", 24},
	"exp2.f":  {"math.Abs(x) < 0x1p-500", 20},
	"sinh.f":  {"math.Abs(x) < 0x1p-200", 20},
	"cosh.f":  {"math.Abs(x) < 0x1p-500", 16},
	"tan.f":   {"math.Abs(x) < 0x1p-200 || math.Abs(x) > 0x1p20", 32},
}

func plain(in instruction) vectorForm {
	return func(v ...op) vec { return apply(in, v[0], v[1]) }
}

func single(in func(...op)) vectorForm {
	return func(v ...op) vec {
		dst := asm.YMM()
		in(v[0], dst)
		return dst
	}
}

func rounded(mode operand.U8) vectorForm {
	return single(func(v ...op) { asm.VROUNDPD(mode, v[0], v[1]) })
}

// holds and fails turn a comparison's mask into 0 or 1.
func holds(in instruction) vectorForm {
	return func(v ...op) vec { return apply(shiftRight, apply(in, v[0], v[1]), operand.U8(63)) }
}

func fails(in instruction) vectorForm {
	return func(v ...op) vec { return apply(andNot, apply(in, v[0], v[1]), words(1)) }
}

func swapped(form vectorForm) vectorForm {
	return func(v ...op) vec { return form(v[1], v[0]) }
}

func against(w uint64, form vectorForm) vectorForm {
	return func(v ...op) vec { return form(v[0], words(w)) }
}

func sizeAgainstInfinity(predicate operand.U8) vectorForm {
	return func(v ...op) vec {
		return holds(compare(predicate))(apply(and, v[0], words(signBit-1)), floats(math.Inf(1)))
	}
}

// unlessNaN gives x where the tested operand is NaN.
func unlessNaN(tested int, in instruction) vectorForm {
	return func(v ...op) vec {
		v = []op{inRegister(v[0]), inRegister(v[1])}
		return choose(apply(compare(unordered), v[tested], v[tested]), v[0], apply(in, v[0], v[1]))
	}
}

func minI(second, first, dst op) { asm.VBLENDVPD(apply(greaterI, first, second), second, first, dst) }
func maxI(second, first, dst op) { asm.VBLENDVPD(apply(greaterI, second, first), second, first, dst) }

// intToFloat plants each half of the integer in the mantissa of a float, and adds the two.
func intToFloat(v ...op) vec {
	x := inRegister(v[0])
	low := apply(or, apply(and, x, words(math.MaxUint32)), floats(0x1p52))
	high := apply(xor, apply(shiftRight, x, operand.U8(32)), floats(0x1p84+0x1p63))
	return apply(addF, apply(subF, high, floats(0x1p84+0x1p63+0x1p52)), low)
}
