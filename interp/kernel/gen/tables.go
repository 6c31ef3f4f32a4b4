package main

import (
	"math"
	"math/big"
)

// The tables are worked out here in 1,400-bit arithmetic, from series alone.

const precision = 1400

func number(x float64) *big.Float        { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func sum(a, b *big.Float) *big.Float     { return number(0).Add(a, b) }
func minus(a, b *big.Float) *big.Float   { return number(0).Sub(a, b) }
func product(a, b *big.Float) *big.Float { return number(0).Mul(a, b) }
func ratio(a, b *big.Float) *big.Float   { return number(0).Quo(a, b) }

func nearest(a *big.Float) float64 {
	x, _ := a.Float64()
	return x
}

func negligible(term *big.Float) bool { return term.Sign() == 0 || term.MantExp(nil) < -precision }

func bigExp(x *big.Float) *big.Float {
	total, term := number(0), number(1)
	for k := 1.0; !negligible(term); k++ {
		total, term = sum(total, term), ratio(product(term, x), number(k))
	}
	return total
}

func bigLog(x *big.Float) *big.Float {
	s := ratio(minus(x, number(1)), sum(x, number(1)))
	total, power := number(0), sum(s, s)
	for k := 1.0; !negligible(power); k += 2 {
		total, power = sum(total, ratio(power, number(k))), product(power, product(s, s))
	}
	return total
}

// bigAtan uses Euler's series, which converges for every x.
func bigAtan(x *big.Float) *big.Float {
	norm := sum(number(1), product(x, x))
	total, term := number(0), ratio(x, norm)
	for k := 2.0; !negligible(term); k += 2 {
		total = sum(total, term)
		term = ratio(product(term, product(number(k), product(x, x))), product(number(k+1), norm))
	}
	return total
}

// split returns x as a multiple of unit, and the remainder.
func split(x *big.Float, unit float64) (hi, lo float64) {
	hi = math.Round(nearest(x)/unit) * unit
	return hi, nearest(minus(x, number(hi)))
}

var ln2 = bigLog(number(2))

const (
	tableBits = 7
	tableSize = 1 << tableBits
	// logStart is the first mantissa of the log table's range, about [0.71, 1.41). It puts 1 in the
	// middle of a row, so that arguments near 1 lose nothing to cancellation.
	logStart = 0x3fe6955500000000
	// logUnit leaves room for k*ln2 + log(c) to be exact.
	logUnit = 0x1p-42
)

func writeTables() {
	f := newGoFile("")
	f.line("// expTable holds, for t = 2^(i/128): t's relative rounding error, and t's bits less i<<45.")
	f.line("var expTable = [%d][2]Word{", tableSize)
	for i := range uint64(tableSize) {
		t := bigExp(product(ln2, number(float64(i)/tableSize)))
		rounded := number(nearest(t))
		tail := nearest(ratio(minus(t, rounded), rounded))
		f.line("{%#016x, %#016x},", math.Float64bits(tail), math.Float64bits(nearest(t))-i<<(52-tableBits))
	}
	f.line("}\n\n// logTable holds, for a c near each row's mantissas: 1/c in 8 bits, and log(c) in two parts.")
	f.line("var logTable = [%d][4]Word{", tableSize)
	for i := range uint64(tableSize) {
		inverse := shortInverse(i)
		hi, lo := split(bigLog(ratio(number(1), number(inverse))), logUnit)
		f.line("{%#016x, %#016x, %#016x},", math.Float64bits(inverse), math.Float64bits(hi), math.Float64bits(lo))
	}
	f.line("}\n\n// atanTable holds atan(i/16) in two parts. Its length is a mask's.\nvar atanTable = [32][2]Word{")
	for i := range 17 {
		angle := bigAtan(number(float64(i) / 16))
		f.line("{%#016x, %#016x},", math.Float64bits(nearest(angle)), math.Float64bits(nearest(minus(angle, number(nearest(angle))))))
	}
	f.line("}\n\n// twoOverPi holds the bits of 2/π, after one word for those before the point.\nvar twoOverPi = [...]uint64{\n0,")
	rest := ratio(number(0.5), bigAtan(number(1)))
	for range 19 {
		rest = product(rest, number(0x1p64))
		word, _ := rest.Uint64()
		rest = minus(rest, number(0).SetUint64(word))
		f.line("%#016x,", word)
	}
	f.line("}")
	f.save("tables_gen.go")
}

// shortInverse has so few bits that z*shortInverse - 1 is exact for each z of the row.
func shortInverse(row uint64) float64 {
	low := math.Float64frombits(logStart + row<<(52-tableBits))
	high := math.Float64frombits(logStart + (row+1)<<(52-tableBits))
	centre := (low + high) / 2
	switch {
	case high < 1:
		return math.Round(tableSize/centre) / tableSize
	case low > 1:
		return math.Round(2*tableSize/centre) / (2 * tableSize)
	}
	return 1
}
