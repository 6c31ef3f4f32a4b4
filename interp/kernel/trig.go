package kernel

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	quarter, r := reduceAngle(x)
	return quarterSine(quarter, r).float()
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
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

// Taylor coefficients: of sin(r) after r, of cos(r) after 1 - r*r/2, and of atan(t) after t.
var (
	sinSeries  = [...]float64{-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000}
	cosSeries  = [...]float64{1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000}
	atanSeries = [...]float64{-1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11}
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

// Atan returns the arctangent of x, in radians.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	rise, run := math.Abs(y), math.Abs(x)
	switch size := rise + run; {
	case size > 0x1p-900 && size < 0x1p900:
	case math.IsNaN(size):
		return size
	case size == 0:
		run = 1
	case !finite(rise) || !finite(run):
		rise, run = pick(finite(rise), 0, 1), pick(finite(run), 0, 1)
	default:
		scale := pick(size > 1, 0x1p-200, 0x1p200)
		rise, run = float64(rise*scale), float64(run*scale)
	}
	return math.Copysign(angle(widen(rise), widen(run), math.Signbit(x)), y)
}

// Asin returns the arcsine of x, in radians.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return math.Copysign(angle(widen(math.Abs(x)), otherLeg(x), false), x)
}

// Acos returns the arccosine of x, in radians.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return math.NaN()
	}
	return angle(otherLeg(x), widen(math.Abs(x)), x < 0)
}

func otherLeg(x float64) wide { return widen(1).sub(exactProduct(x, x)).sqrt() }

// angle returns the angle of (run, rise), or of (-run, rise) if leftward. Neither is negative.
func angle(rise, run wide, leftward bool) float64 {
	var a wide
	if rise.hi <= run.hi {
		a = atanOfFraction(rise.div(run))
	} else {
		a = wideHalfPi.sub(atanOfFraction(run.div(rise)))
	}
	if leftward {
		a = widePi.sub(a)
	}
	return a.float()
}

// atanOfFraction takes x from 0 to 1, and expands around the nearest sixteenth c.
func atanOfFraction(x wide) wide {
	i := int(float64(x.hi*16) + 0.5)
	c := float64(float64(i) / 16)
	t := (x.hi - c) / (1 + float64(x.hi*c))
	z := float64(t * t)
	sum := orderedSum(atanTable[i].hi, t)
	sum.lo += atanTable[i].lo + x.lo/(1+float64(x.hi*x.hi)) + float64(t*z*horner(z, atanSeries[:]))
	return sum
}
