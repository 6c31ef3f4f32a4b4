package rng

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var _ rand.Source = (*Stream)(nil)

func TestDeriveSeparatesEveryArgument(t *testing.T) {
	seeds := []uint64{
		Derive(0, ""), Derive(1, ""), Derive(0, "a"), Derive(0, "a\x00"), Derive(0, "a", 0),
		Derive(0, "a", 0, 0), Derive(0, "a", 1, 2), Derive(0, "a", 2, 1), Derive(1, "a", 0), Derive(0, "a", 1),
	}
	slices.Sort(seeds)
	if n := len(seeds); len(slices.Compact(seeds)) != n {
		t.Error("two derivations gave one seed")
	}
}

// checkDistribution applies the Kolmogorov-Smirnov test at the 0.1% level.
func checkDistribution(t *testing.T, draw func() float64, cdf func(float64) float64) {
	t.Helper()
	const n = 200_000
	sample := make([]float64, n)
	for i := range sample {
		sample[i] = draw()
	}
	slices.Sort(sample)
	worst := 0.0
	for i, x := range sample {
		worst = max(worst, math.Abs(cdf(x)-float64(i)/n))
	}
	if worst > 1.95/math.Sqrt(n) {
		t.Errorf("the distribution is off by %g", worst)
	}
}

func TestDistributions(t *testing.T) {
	s := New(1)
	checkDistribution(t, s.Float64, func(x float64) float64 { return x })
	checkDistribution(t, s.Exp, func(x float64) float64 { return -math.Expm1(-x) })
	checkDistribution(t, s.Normal, func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 })
	checkDistribution(t, func() float64 { return float64(s.IntN(7)) + s.Float64() }, func(x float64) float64 { return x / 7 })
}

func TestNormalsMatchesNormalAndReachesTheTail(t *testing.T) {
	a, b := New(2), New(2)
	sample := make([]float64, 2_000_000)
	a.Normals(sample)
	beyond := 0
	for i, x := range sample {
		if y := b.Normal(); x != y {
			t.Fatalf("draw %d: %v in bulk, %v alone", i, x, y)
		}
		if math.Abs(x) > 3.8 {
			beyond++
		}
	}
	if beyond < 230 || beyond > 350 { // 289 expected
		t.Errorf("%d draws beyond 3.8", beyond)
	}
}

func TestOrdersAreUniform(t *testing.T) {
	s := New(3)
	counts := map[[3]int]int{}
	for range 6000 {
		counts[[3]int(s.Perm(3))]++
		p := [3]int{0, 1, 2}
		s.Shuffle(3, func(i, j int) { p[i], p[j] = p[j], p[i] })
		counts[p]++
	}
	for order, n := range counts {
		if len(counts) != 6 || n < 1850 || n > 2150 {
			t.Errorf("%v came %d times, among %d orders", order, n, len(counts))
		}
	}
}

func BenchmarkNormals200(b *testing.B) {
	s, dst := New(1), make([]float64, 200)
	for b.Loop() {
		s.Normals(dst)
	}
}
