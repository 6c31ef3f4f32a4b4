package kernel

import (
	"math"
	"math/bits"
)

// The elements of those operations that take more than one expression.

func truth(b bool) Word {
	if b {
		return 1
	}
	return 0
}

func pick(first bool, x, y float64) float64 {
	if first {
		return x
	}
	return y
}

func sign(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return float64(int64(truth(x > 0) - truth(x < 0)))
}

// copySign counts NaN as positive, since the sign of a computed NaN differs between CPUs.
func copySign(x, y float64) float64 { return math.Copysign(x, pick(math.IsNaN(y), 1, y)) }

func truncate(x float64) int64 {
	if math.Abs(x) < 0x1p63 {
		return int64(x)
	}
	return math.MinInt64
}

// Single rounds x to the nearest float32.
func Single(x float64) float64 { return float64(float32(x)) }

// half rounds x to the nearest float16.
func half(x float64) float64 {
	if math.Abs(x) >= 65520 {
		return math.Copysign(math.Inf(1), x)
	}
	// Beside shift, the last place of a float64 is the last place that x has in a float16.
	binade := max(floatOf(bitsOf(x)&(0x7ff<<52)), 0x1p-14)
	shift := float64(binade * 0x1.8p42)
	return math.Copysign(x+shift-shift, x)
}

// remainder is C's fmod. It is exact, so the shortcut cannot change a result.
func remainder(x, y float64) float64 {
	size, unit := math.Abs(x), math.Abs(y)
	if size < unit {
		return x
	}
	if !(size < 0x1p52*unit) || unit < 0x1p-900 {
		return math.Copysign(longRemainder(size, unit), x)
	}
	quotient := math.Trunc(size / unit)
	r := math.FMA(-quotient, unit, size)
	if r < 0 { // the quotient was rounded up to a whole number
		r += unit
	}
	return math.Copysign(r, x)
}

// longRemainder multiplies the dividend's mantissa by a power of two, modulo the divisor's. It finds that power
// by squaring, so the time hardly grows with the gap between the exponents.
func longRemainder(size, unit float64) float64 {
	if !(size <= math.MaxFloat64 && unit > 0) {
		return math.NaN()
	}
	dividend, high := mantissaOf(size)
	modulus, low := mantissaOf(unit)
	times := func(a, b uint64) uint64 {
		hi, lo := bits.Mul64(a, b)
		_, rest := bits.Div64(hi, lo, modulus)
		return rest
	}
	gap := uint(high - low)
	left := max(bits.Len(gap)-6, 0)
	power := uint64(1) << (gap >> left) % modulus
	for left--; left >= 0; left-- {
		power = times(power, power<<(gap>>left&1))
	}
	return fromMantissa(times(power, dividend), low)
}

// mantissaOf writes a positive float as mantissa * 2^(exponent - 1075).
func mantissaOf(x float64) (mantissa uint64, exponent int) {
	exponent = max(int(bitsOf(x)>>52), 1)
	return bitsOf(x) - uint64(exponent-1)<<52, exponent
}

// fromMantissa undoes mantissaOf, for a mantissa that may have leading zeros. It uses no float arithmetic, which is
// slow on subnormals.
func fromMantissa(mantissa uint64, exponent int) float64 {
	if mantissa == 0 {
		return 0
	}
	shift := min(bits.LeadingZeros64(mantissa)-11, exponent-1)
	return floatOf(mantissa<<shift + uint64(exponent-1-shift)<<52)
}

func floorModulo(x, y float64) float64 {
	r := remainder(x, y)
	switch {
	case r == 0:
		return math.Copysign(0, y)
	case (r < 0) != (y < 0):
		return r + y
	}
	return r
}

func floorDivide(x, y float64) float64 {
	if y == 0 {
		return x / y
	}
	r := remainder(x, y)
	quotient := (x - r) / y
	if r != 0 && (r < 0) != (y < 0) {
		quotient--
	}
	if quotient == 0 {
		return math.Copysign(0, x/y)
	}
	whole := math.Floor(quotient)
	return pick(quotient-whole > 0.5, whole+1, whole)
}

func floorDivideInt(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	return x/y - int64(truth(x%y != 0 && x^y < 0))
}

func floorModuloInt(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	r := x % y
	if r != 0 && r^y < 0 {
		return r + y
	}
	return r
}

func remainderInt(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	return x % y
}

// roundDecimal is Python's round(x, digits), which goes by the exact value of x. Past 22 digits either
// way, a power of ten is not exact, and the last bit may differ.
func roundDecimal(x, digits float64) float64 {
	switch {
	case digits > 308 || !finite(x):
		return x
	case digits < -308:
		return math.Copysign(0, x)
	}
	scale := math.Pow10(int(math.Abs(digits)))
	scaled := float64(x * scale)
	lost := math.FMA(x, scale, -scaled)
	if digits < 0 {
		scaled = x / scale
		lost = math.FMA(-scaled, scale, x)
	}
	if math.Abs(scaled) >= 0x1p53 {
		return x
	}
	whole := math.RoundToEven(scaled)
	if math.Abs(scaled-whole) == 0.5 && lost != 0 { // only rounding made it a tie
		whole = math.Copysign(scaled+math.Copysign(0.5, lost), x)
	}
	return pick(digits < 0, whole*scale, whole/scale)
}

// powInt truncates a negative power, which NumPy refuses.
func powInt(x, y int64) int64 {
	if y < 0 && x != 1 && x != -1 {
		return 0
	}
	power := int64(1)
	for e := uint64(y); e != 0; e >>= 1 {
		if e&1 != 0 {
			power *= x
		}
		x *= x
	}
	return power
}

// gcd is Stein's algorithm, which needs no division.
func gcd(x, y int64) int64 {
	a, b := uint64(max(x, -x)), uint64(max(y, -y))
	if a == 0 || b == 0 {
		return int64(a | b)
	}
	twos := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0; {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return int64(a << twos)
}
