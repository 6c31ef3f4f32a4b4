package kernel

import "math"

func tanhSpecial(x float64) float64 { return sign(x) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if !(size < 22) {
		return math.Copysign(halfExp(size), x)
	}
	t := Expm1(size)
	return math.Copysign(0.5*(t+t/(t+1)), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if !(size < 22) {
		return halfExp(size)
	}
	e := Exp(size)
	return float64(0.5 * (e + 1/e))
}

// halfExp is finite a little further than Exp(x)/2.
func halfExp(x float64) float64 { return widen(min(x, 1000)).sub(wideLn2).exp() }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size < 0x1p-27 {
		return x
	}
	return math.Copysign(logOfSumWithRoot(size, 1), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	if x < 1 {
		return math.NaN()
	}
	return logOfSumWithRoot(x, -1)
}

// logOfSumWithRoot returns log(x + sqrt(x*x + c)) for a positive x.
func logOfSumWithRoot(x, c float64) float64 {
	switch {
	case !finite(x):
		return x
	case x > 0x1p40:
		return widen(x).log().add(wideLn2).hi
	}
	return exactProduct(x, x).add(widen(c)).sqrt().add(widen(x)).log().hi
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-27:
		return x
	case size == 1:
		return math.Copysign(math.Inf(1), x)
	case size < 1:
		return float64(0.5 * exactSum(1, x).div(exactSum(1, -x)).log().hi)
	}
	return math.NaN()
}
