package kernel

import "math"

// Cbrt, Exp, Expm1, Log, Log1p, Pow and Tanh are generated from gen/formulas.go. They hand arguments
// at the edges of their range to the functions here whose names end in Special.

const (
	expLimit  = 700 // the range of expParts
	minNormal = 0x1p-1022
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func expSpecial(x float64) float64 { return widen(x).exp() }

func expm1Special(x float64) float64 { return pick(x == 0, x, Exp(x)-1) }

// Exp2 returns 2 to the power x.
func Exp2(x float64) float64 {
	if math.Abs(x) > 2000 {
		return Exp(x)
	}
	return wideLn2.mul(widen(x)).exp()
}

func logSpecial(x float64) float64 { return scaledLog(x, widen(1)) }

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return scaledLog(x, wideLog2E) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return scaledLog(x, wideLog10E) }

func scaledLog(x float64, factor wide) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !finite(x):
		return x
	}
	return widen(x).log().mul(factor).hi
}

func log1pSpecial(x float64) float64 {
	if math.Abs(x) < 0.5 { // tiny, in fact
		return x - float64(0.5*x*x)
	}
	return Log(1 + x)
}

func logAddExp(x, y float64) float64 {
	if x == y { // equal infinities too
		return x + math.Ln2
	}
	return max(x, y) + Log1p(Exp(-math.Abs(x-y)))
}

func powSpecial(x, y float64) float64 {
	switch {
	case y == 2:
		return float64(x * x)
	case y == -1:
		return 1 / x
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case math.Signbit(x):
		return powOfNegative(x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case x == 0 || !finite(x) || math.Abs(y) > 0x1p70:
		return pick((x > 1) == (y > 0), math.Inf(1), 0)
	}
	return widen(x).log().mul(widen(y)).exp()
}

func powOfNegative(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case whole && math.Abs(y) < 0x1p53 && int64(y)&1 == 1:
		return -Pow(-x, y)
	case whole || x == 0 || !finite(x):
		return Pow(-x, y)
	}
	return math.NaN()
}

// powShortcut raises an array to one of the powers that need no logarithm, if y is one.
func powShortcut(dst, a []Word, y Word) bool {
	switch floatOf(y) {
	case 1:
		copy(dst, a)
	case 2:
		mulFVV(dst, a, a)
	case -1:
		divFSV(dst, bitsOf(1), a)
	case 0.5:
		if Index(a, bitsOf(math.Inf(-1))) >= 0 {
			return false
		}
		addFVS(dst, a, bitsOf(0)) // turns -0 into 0
		sqrtFMap(dst, dst)
	default:
		return false
	}
	return true
}

func cbrtSpecial(x float64) float64 {
	if x == 0 || !finite(x) {
		return x
	}
	third := wide{1.0 / 3, 0x1p-54 / 3}
	return math.Copysign(widen(math.Abs(x)).log().mul(third).exp(), x)
}

// Hypot returns the length of the vector (x, y), without needless overflow or underflow.
func Hypot(x, y float64) float64 {
	switch size := math.Abs(x) + math.Abs(y); {
	case size > 0x1p-400 && size < 0x1p400:
		xx, yy := exactProduct(x, x), exactProduct(y, y)
		sum := exactSum(xx.hi, yy.hi)
		return wide{sum.hi, sum.lo + (xx.lo + yy.lo)}.sqrt().hi
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Inf(1)
	case size == 0 || math.IsNaN(size):
		return size
	default:
		scale := pick(size > 1, 0x1p700, 0x1p-700)
		return float64(Hypot(x/scale, y/scale) * scale)
	}
}
