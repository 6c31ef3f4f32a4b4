package kernel

import (
	"math"
	"math/bits"
)

// Sin, Cos, Asin, Acos, Atan and Atan2 are generated from gen/trig.go. The slower, wider forms here serve
// their other arguments, and the functions that need more than 53 bits of them.

func sinSpecial(x float64) float64 {
	if x == 0 {
		return x
	}
	return quarterSine(reduceAngle(x)).float()
}

func cosSpecial(x float64) float64 {
	quarter, r := reduceAngle(x)
	return quarterSine(quarter+1, r).float()
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	if x == 0 {
		return x
	}
	quarter, r := reduceAngle(x)
	sin, cos := quarterSine(quarter, r), quarterSine(quarter+1, r)
	return orderedSum(sin.hi, sin.lo).div(orderedSum(cos.hi, cos.lo)).hi
}

// Taylor coefficients: of sin(r) after r, and of cos(r) after 1 - r*r/2.
var (
	sinSeries = [...]float64{-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000}
	cosSeries = [...]float64{1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000}
)

// quarterSine returns sin(quarter*π/2 + r) for |r| up to π/4, as a large and a small term.
func quarterSine(quarter int64, r wide) wide {
	var y wide
	z := float64(r.hi * r.hi)
	half := float64(0.5 * z)
	if quarter&1 == 0 {
		y = wide{r.hi, float64(r.hi*z*horner(z, sinSeries[:])) + float64(r.lo*(1-half))}
	} else {
		y = orderedSum(1, -half)
		y.lo += float64(z*z*horner(z, cosSeries[:])) - float64(r.hi*r.lo)
	}
	if quarter&2 != 0 {
		return y.neg()
	}
	return y
}

// reduceAngle writes x as quarter*π/2 + r, with |r| up to about π/4.
func reduceAngle(x float64) (quarter int64, r wide) {
	// π/2 in parts of 33 bits, whose products with k are exact.
	const (
		first  = 0x1.921fb544p+0
		second = 0x1.0b4611a6p-34
		third  = 0x1.3198a2ep-69
		rest   = math.Pi/2 - first - second - third
	)
	switch {
	case !finite(x):
		return 0, widen(math.NaN())
	case math.Abs(x) > 0x1p20:
		return reduceHugeAngle(x)
	}
	k := math.RoundToEven(x * (2 / math.Pi))
	r = exactSum(x-float64(k*first), -float64(k*second))
	next := exactSum(r.hi, -float64(k*third))
	return int64(k), wide{next.hi, (r.lo + next.lo) - float64(k*rest)}
}

// reduceHugeAngle is Payne and Hanek's method: x's mantissa times those 192 bits of 2/π that
// decide the product modulo 4.
func reduceHugeAngle(x float64) (quarter int64, r wide) {
	mantissa := bitsOf(x)&(1<<52-1) | 1<<52
	start := uint(bitsOf(x)>>52&0x7ff) - 1075 + 62
	window := func(i uint) uint64 {
		return twoOverPi[start/64+i]<<(start%64) | twoOverPi[start/64+i+1]>>(64-start%64)
	}
	carried, low := bits.Mul64(mantissa, window(2))
	top, middle := bits.Mul64(mantissa, window(1))
	middle, carry := bits.Add64(middle, carried, 0)
	top += mantissa*window(0) + carry

	quarter = int64((top + 1<<61) >> 62)
	fraction, unit := widen(float64(float64(int64(top<<2)>>34)*0x1p-30)), 0x1p-62
	for _, digit := range [...]uint64{top & math.MaxUint32, middle >> 32, middle & math.MaxUint32, low >> 32} {
		fraction = fraction.add(widen(float64(float64(digit) * unit)))
		unit *= 0x1p-32
	}
	if r = fraction.mul(wideHalfPi); x < 0 {
		return -quarter, r.neg()
	}
	return quarter, r
}

func atanSpecial(x float64) float64 { return Atan2(x, 1) }

// atan2Special gives zeros, infinities and huge numbers a stand-in with the same angle.
func atan2Special(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case x == 0 && y == 0:
		return Atan2(y, math.Copysign(1, x))
	case finite(x) && finite(y):
		return Atan2(float64(y/2), float64(x/2))
	}
	return Atan2(math.Copysign(pick(finite(y), 0, 1), y), math.Copysign(pick(finite(x), 0, 1), x))
}

func asinSpecial(float64) float64 { return math.NaN() }
func acosSpecial(float64) float64 { return math.NaN() }
