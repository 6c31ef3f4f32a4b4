package nas

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"geak/interp/rng"
	"geak/runtime/binding"
)

const (
	bayesWarmUp     = 10  // random architectures before the first fit
	bayesMemory     = 200 // the model is fitted to so many of the best, which bounds the cubic cost
	bayesRandom     = 100 // random candidates at each step
	bayesIncumbents = 5   // the neighbours of so many of the best are candidates too
	bayesDecay      = 0.7 // the covariance falls by this factor with each position that differs
	bayesNoise      = 0.05
)

// BayesianOptimization fits a Gaussian process with a Hamming kernel to the ranks of what it has
// evaluated, and evaluates the candidate with the highest expected improvement.
func BayesianOptimization(h *History, random *rng.Stream, meter *binding.Meter) {
	n := len(h.Space.Choices)
	for h.Left() > 0 {
		candidates := h.candidates(random)
		if len(candidates) == 0 {
			meter.Add(bayesRandom * evaluationFuel)
			meter.Settle()
			continue
		}
		if h.Len() >= bayesWarmUp {
			known := min(h.Len(), bayesMemory)
			meter.Add(known * known * (known + len(candidates)/n) / 4)
			meter.Settle()
			improvements := expectedImprovements(h, known, candidates)
			candidates = candidates[n*slices.Index(improvements, slices.Max(improvements)):]
		}
		evaluate(h, candidates[:n], meter)
	}
}

// candidates returns new architectures, row by row: random ones first.
func (h *History) candidates(random *rng.Stream) (rows []int64) {
	a := make([]int64, len(h.Space.Choices))
	for range bayesRandom {
		if h.Space.Random(a, random); !h.Seen(a) {
			h.Space.canonicalise(a)
			rows = append(rows, a...)
		}
	}
	return h.AppendNeighbors(rows, h.AppendBest(nil, bayesIncumbents))
}

func covariance(a, b []int64) float64 {
	k := 1.0
	for i := range a {
		if a[i] != b[i] {
			k *= bayesDecay
		}
	}
	return k
}

// expectedImprovements scores the candidates. Single precision hides the last bits of gonum's
// sums, which differ between processors, from the choice.
func expectedImprovements(h *History, known int, candidates []int64) []float32 {
	n := len(h.Space.Choices)
	count := len(candidates) / n
	// The last column of the right side holds the targets: ranks, spread to a variance of 1.
	gram, right := mat.NewSymDense(known, nil), mat.NewDense(known, count+1, nil)
	for i := range known {
		a, _ := h.Ranked(i)
		for j := range i {
			b, _ := h.Ranked(j)
			gram.SetSym(i, j, covariance(a, b))
		}
		gram.SetSym(i, i, 1+bayesNoise)
		for j := range count {
			right.Set(i, j, covariance(a, candidates[j*n:][:n]))
		}
		right.Set(i, count, math.Sqrt(12)*(0.5-(float64(i)+0.5)/float64(known)))
	}
	incumbent := right.At(0, count)
	var factor mat.Cholesky
	factor.Factorize(gram) // the noise keeps it positive definite
	blas64.Trsm(blas.Left, blas.Trans, 1, factor.RawU().(*mat.TriDense).RawTriangular(), right.RawMatrix())

	improvements := make([]float32, count)
	for j := range improvements {
		column := right.ColView(j)
		lead := mat.Dot(column, right.ColView(count)) - incumbent
		spread := math.Sqrt(max(1-mat.Dot(column, column), 1e-9))
		z := lead / spread
		improvements[j] = float32(lead*math.Erfc(-z/math.Sqrt2)/2 + spread*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi))
	}
	return improvements
}
