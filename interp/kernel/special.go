package kernel

import "math"

// Erf returns the error function of x.
func Erf(x float64) float64 {
	if math.Abs(x) < 0.5 {
		return smallErf(x)
	}
	return math.Copysign(1-largeErfc(math.Abs(x)), x)
}

// Erfc returns 1 - Erf(x), accurately for a large x too.
func Erfc(x float64) float64 {
	switch {
	case math.Abs(x) < 0.5:
		return 1 - smallErf(x)
	case x < 0:
		return 2 - largeErfc(-x)
	}
	return largeErfc(x)
}

// erfSeries holds (-1)^k / (k! (2k+1)) from k = 1.
var erfSeries = [...]float64{
	-1.0 / 3, 1.0 / 10, -1.0 / 42, 1.0 / 216, -1.0 / 1320, 1.0 / 9360, -1.0 / 75600, 1.0 / 685440,
	-1.0 / 6894720, 1.0 / 76204800, -1.0 / 918086400, 1.0 / 11975040000,
}

func smallErf(x float64) float64 {
	const slope = 2 / math.SqrtPi
	z := float64(x * x)
	return x + float64(x*(slope-1+float64(slope*z*horner(z, erfSeries[:]))))
}

// largeErfc applies the trapezoidal rule, with step 1/2, to erfc's integral over a Gaussian. With
// the term for the integrand's pole, the rule is good to exp(-4π²).
func largeErfc(x float64) float64 {
	if x > 28 {
		return 0
	}
	square, sum := exactProduct(x, x), 0.0
	for k := 13; k > 0; k-- {
		node := float64(float64(k*k) / 4)
		sum += Exp(-node) / (node + square.hi)
	}
	weight := widen(sum).add(widen(0.5).div(square)).mul(widen(x)).div(widePi)
	erfc := float64(weight.hi * square.neg().exp())
	if x < 2*math.Pi {
		erfc -= 2 / (widePi.mul(widen(float64(4*x))).exp() - 1)
	}
	return erfc
}

// Gamma returns the gamma function of x.
func Gamma(x float64) float64 {
	switch {
	case math.Abs(x) < 0x1p-60:
		return 1 / x
	case x > 172:
		return math.Inf(1)
	case math.IsNaN(x) || x < 0 && x == math.Floor(x):
		return math.NaN()
	case x < 0 && int64(math.Floor(x))&1 == 1:
		return -logGamma(x).exp()
	}
	return logGamma(x).exp()
}

// Lgamma returns the logarithm of |Gamma(x)|. Close to its zeros the error is about 1e-19, which
// is more than an ulp.
func Lgamma(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x == 1 || x == 2:
		return 0
	case x <= 0 && x == math.Floor(x):
		return math.Inf(1)
	case math.Abs(x) < 0x1p-60:
		return -Log(math.Abs(x))
	case x > 0x1p70:
		return float64(x * (Log(x) - 1))
	}
	return logGamma(x).hi
}

// stirlingSeries holds B(2k) / (2k (2k-1)) from k = 2.
var stirlingSeries = [...]float64{-1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156, -3617.0 / 122400}

func logGamma(x float64) wide {
	if x > 0 {
		return logGammaOfPositive(widen(x))
	}
	// The reflection formula: |Γ(x)| Γ(1-x) = π / |sin πx|.
	halfTurns := math.Abs(x - math.RoundToEven(x))
	quarter := math.RoundToEven(2 * halfTurns)
	sin := quarterSine(int64(quarter), widePi.mul(widen(halfTurns-float64(quarter/2))))
	return widePi.div(orderedSum(sin.hi, sin.lo)).log().sub(logGammaOfPositive(exactSum(1, -x)))
}

// logGammaOfPositive climbs by Γ(x+1) = xΓ(x) to where Stirling's series is accurate.
func logGammaOfPositive(x wide) wide {
	const halfLogTwoPi = 0.91893853320467274178032973640561763986
	climbed := widen(1)
	for ; x.hi < 16; x = x.add(widen(1)) {
		climbed = climbed.mul(x)
	}
	z := 1 / (x.hi * x.hi)
	series := widen(1).div(x.mul(widen(12))).add(widen(float64(z / x.hi * horner(z, stirlingSeries[:]))))
	series = series.add(wide{halfLogTwoPi, halfLogTwoPi - 0x1.d67f1c864beb5p-1})
	return x.sub(widen(0.5)).mul(x.log()).sub(x).add(series).sub(climbed.log())
}
