package main

import "math"

// The elementary functions that matter for speed are written once, against the lanes interface,
// and come out both as scalar Go and as AVX2. Neither form fuses a multiplication with an
// addition, so they give the same bits on every CPU.

// A formula computes a function for ordinary arguments. For the others, the Go form calls a
// function of the same name with the suffix Special, and the AVX2 form stops.
type formula struct {
	name, doc string
	params    []string
	body      func(l lanes, args []value) value
}

var formulas = []formula{
	{"Exp", "returns e to the power x.", []string{"x"}, exp},
	{"Expm1", "returns Exp(x) - 1, accurately near zero too.", []string{"x"}, expm1},
	{"Tanh", "returns the hyperbolic tangent of x.", []string{"x"}, tanh},
	{"Log", "returns the natural logarithm of x.", []string{"x"}, logarithm},
	{"Log1p", "returns Log(1 + x), accurately near zero too.", []string{"x"}, log1p},
	{"Cbrt", "returns the cube root of x.", []string{"x"}, cbrt},
	{"Sin", "returns the sine of x radians.", []string{"x"}, sin},
	{"Cos", "returns the cosine of x radians.", []string{"x"}, cos},
	{"Asin", "returns the arcsine of x, in radians.", []string{"x"}, asin},
	{"Acos", "returns the arccosine of x, in radians.", []string{"x"}, acos},
	{"Atan", "returns the arctangent of x, in radians.", []string{"x"}, atan},
	{"Atan2", "returns the angle of the point (x, y), from -π to π.", []string{"y", "x"}, atan2},
	{"Pow", "returns x to the power y. A result that a float64 can hold is exact, and the powers\n// 2, 0.5 and -1 are x*x, the square root and 1/x.", []string{"x", "y"}, pow},
}

const (
	expLimit  = 700 // within it, neither the result nor its low part leaves the normal range
	minNormal = 0x1p-1022
	// roundShift, added to a small number, rounds it and leaves the integer in the low bits.
	roundShift = 0x1.8p52
)

func exp(l lanes, args []value) value {
	l.require(magnitude(args[0]), lessEqual, expLimit)
	scale, rest := expParts(args[0])
	return scale.add(scale.mul(rest))
}

// expParts returns e^(x + low...) as scale * (1 + rest).
func expParts(x value, low ...value) (scale, rest value) {
	scale, tail, r := expReduce(x)
	for _, part := range low {
		r = r.add(part)
	}
	return scale, tail.add(r).add(r.mul(r).mul(polynomial(r, 1.0/2, 1.0/6, 1.0/24, 1.0/120)))
}

// expReduce writes e^x as scale * (1 + tail) * e^r, with |r| at most ln2/256.
func expReduce(x value) (scale, tail, r value) {
	stepHi, stepLo := split(ratio(ln2, number(tableSize)), 0x1p-42)
	shifted := x.times(tableSize / math.Ln2).plus(roundShift)
	k := shifted.plus(-roundShift)
	r = x.sub(k.times(stepHi)).sub(k.times(stepLo))
	row := x.row("expTable", shifted.mask(tableSize-1), 2)
	return row[1].addBits(shifted.shiftLeft(52 - tableBits)), row[0], r
}

func expm1(l lanes, args []value) value {
	size := magnitude(args[0])
	l.require(size, lessEqual, expLimit)
	l.require(size, greater, 0)
	return expMinusOne(args[0])
}

func expMinusOne(x value) value {
	scale, tail, r := expReduce(x)
	small := tail.add(r.mul(r).mul(polynomial(r, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720)))
	return scale.plus(-1).add(scale.mul(r)).add(scale.mul(small))
}

func tanh(l lanes, args []value) value {
	size := magnitude(args[0])
	l.require(size, lessEqual, expLimit/2)
	t := expMinusOne(size.add(size))
	return t.div(t.plus(2)).orBits(args[0].mask(signBit))
}

func logarithm(l lanes, args []value) value {
	requirePositive(l, args[0])
	hi, lo := logParts(args[0])
	return hi.add(lo)
}

func log1p(l lanes, args []value) value {
	x, u := args[0], args[0].plus(1)
	requirePositive(l, u)
	l.require(magnitude(x), greater, 0x1p-40)
	lost := x.sub(u.plus(-1)).div(u)
	hi, lo := logParts(u)
	return hi.add(lo.add(lost))
}

func requirePositive(l lanes, x value) {
	l.require(x, greaterEqual, minNormal)
	l.require(x, lessEqual, math.MaxFloat64)
}

func logParts(x value) (hi, lo value) {
	hi, lo, rHi, rLo := logReduce(x)
	r := rHi.add(rLo)
	return hi, lo.add(r.mul(r).mul(polynomial(r, -1.0/2, 1.0/3, -1.0/4, 1.0/5, -1.0/6, 1.0/7, -1.0/8)))
}

// wideLogParts keeps about 68 bits, by treating the series' square term exactly.
func wideLogParts(x value) (hi, lo value) {
	linear, lo, rHi, rLo := logReduce(x)
	r := rHi.add(rLo)
	square := rHi.mul(rHi).times(-0.5)
	hi = linear.add(square)
	lo = lo.add(rLo.mul(r.add(rHi)).times(-0.5)).add(linear.sub(hi).add(square))
	series := polynomial(r, 1.0/3, -1.0/4, 1.0/5, -1.0/6, 1.0/7, -1.0/8, 1.0/9)
	return hi, lo.add(r.mul(r).mul(r).mul(series))
}

// logReduce writes x as 2^k * c * (1 + r), with r = rHi + rLo exactly, and returns
// k*ln2 + log(c) + r as hi + lo.
func logReduce(x value) (hi, lo, rHi, rLo value) {
	const bias = 1024
	ln2Hi, ln2Lo := split(ln2, logUnit)
	offset := x.addBits(x.word(bias<<52 - logStart))
	k := offset.shiftRight(52).orBits(x.float(0x1p52)).plus(-0x1p52 - bias)
	z := offset.mask(1<<52 - 1).addBits(x.word(logStart))
	row := x.row("logTable", offset.shiftRight(52-tableBits).mask(tableSize-1), 3)

	zHi := z.addBits(x.word(1 << 31)).mask(math.MaxUint32 << 32)
	rHi, rLo = zHi.mul(row[0]).plus(-1), z.sub(zHi).mul(row[0])
	base, r := k.times(ln2Hi).add(row[1]), rHi.add(rLo)
	hi = base.add(r)
	return hi, k.times(ln2Lo).add(row[2]).add(base.sub(hi).add(r)), rHi, rLo
}

func pow(l lanes, args []value) value {
	x, y := args[0], args[1]
	for _, shortcut := range []float64{2, 0.5, -1} {
		l.require(y, notEqual, shortcut)
	}
	yHi := y.mask(upperHalf)
	return power(l, x, y, yHi, y.sub(yHi))
}

// upperHalf leaves 26 bits of a float. Two such halves multiply exactly.
const upperHalf = math.MaxUint64 &^ (1<<27 - 1)

// power gives x to the power yHi + yLo, which is about y.
func power(l lanes, x, y, yHi, yLo value) value {
	requirePositive(l, x)
	hi, lo := wideLogParts(x)
	logHi := hi.add(lo).mask(upperHalf)
	logLo := hi.sub(logHi).add(lo)
	exponent := yHi.mul(logHi)
	l.require(magnitude(exponent), lessEqual, expLimit)
	scale, rest := expParts(exponent, yLo.mul(logHi).add(y.mul(logLo)))
	return scale.add(scale.mul(rest))
}

func cbrt(l lanes, args []value) value {
	const thirdHi = 0x1555555p-26
	x := args[0]
	return power(l, magnitude(x), x.float(1.0/3), x.float(thirdHi), x.float(1.0/3-thirdHi)).orBits(x.mask(signBit))
}

func magnitude(x value) value { return x.mask(signBit - 1) }

// polynomial evaluates c[0] + c[1]*x + ... by Estrin's scheme, whose chains are short.
func polynomial(x value, c ...float64) value {
	var terms []value
	for ; len(c) >= 2; c = c[2:] {
		terms = append(terms, x.times(c[1]).plus(c[0]))
	}
	if len(c) == 1 {
		terms = append(terms, x.float(c[0]))
	}
	for len(terms) > 1 {
		x = x.mul(x)
		var pairs []value
		for ; len(terms) >= 2; terms = terms[2:] {
			pairs = append(pairs, terms[0].add(x.mul(terms[1])))
		}
		terms = append(pairs, terms...)
	}
	return terms[0]
}
