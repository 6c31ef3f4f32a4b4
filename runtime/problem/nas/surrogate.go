package nas

import (
	"math"
	"slices"

	"geak/interp/kernel"
)

const (
	surrogateMemory = 200  // it learns of the best so many, and starts afresh when it holds twice as many
	surrogatePoints = 8192 // it keeps its work on so many candidates
	surrogateDecay  = 0.96 // the covariance falls by this factor with each trait that differs
	surrogateTrend  = 0.16 // and rises by this much with each operation in common
	surrogateNoise  = 0.2
)

// surrogate is a Gaussian process on the ranks of what a search has evaluated. Its kernel is fixed,
// so a new evaluation only adds a row to the Cholesky factor, and a candidate that it has met
// before needs only the rows added since.
type surrogate struct {
	history *History
	known   []*point       // the rows of the factor
	points  map[int]*point // by key
	decay   [maxDistance + 1]float64
}

// point is an architecture as the surrogate sees it.
type point struct {
	traits   traits
	solved   []float64 // its covariances with the known points, divided by the factor
	variance float64   // what those leave unexplained

	// Of a known point only.
	cost, pivot float64 // pivot is 1 over the factor's diagonal
}

func newSurrogate(h *History) *surrogate {
	m := &surrogate{history: h, points: map[int]*point{}}
	m.decay[0] = 1
	for d := range maxDistance {
		m.decay[d+1] = m.decay[d] * surrogateDecay
	}
	return m
}

// predict scores each row of candidates by its expected worth plus optimism times the standard
// deviation of that. It calls charge before each piece of work, with the price in fuel.
func (m *surrogate) predict(scores []float64, candidates []int64, optimism float64, charge func(int64)) {
	m.catchUp(charge)
	weights, size := m.weights(), len(m.history.Space.Choices)
	for i := range scores {
		p := m.point(candidates[i*size:][:size], charge)
		scores[i] = dot(p.solved, weights) + float64(optimism*math.Sqrt(p.variance))
	}
}

// catchUp learns of the architectures evaluated since the last call.
func (m *surrogate) catchUp(charge func(int64)) {
	if len(m.known) >= 2*surrogateMemory || len(m.points) >= surrogatePoints {
		m.known = m.known[:0]
		clear(m.points)
	}
	count := min(m.history.Len(), surrogateMemory)
	charge(int64(count * 2 * evaluationFuel))
	for i := range count {
		a, cost := m.history.Ranked(i)
		if p := m.points[m.history.Space.key(a)]; p == nil || p.pivot == 0 {
			p = m.point(a, charge)
			p.cost, p.pivot = cost, 1/math.Sqrt(p.variance+surrogateNoise)
			m.known = append(m.known, p)
		}
	}
}

// point returns an architecture's point, up to date with all that is known.
func (m *surrogate) point(a []int64, charge func(int64)) *point {
	space := m.history.Space
	key := space.key(a)
	p := m.points[key]
	if p == nil {
		var form [maxPositions]int64
		space.decode(key, form[:])
		p = &point{traits: space.traits(form[:len(a)])}
		p.variance = m.covariance(p, p)
		m.points[key] = p
	}
	missing := m.known[len(p.solved):]
	charge(int64(evaluationFuel + len(missing)*(12+len(m.known)/12)))
	p.solved = slices.Grow(p.solved, len(missing))
	for _, q := range missing {
		x := (m.covariance(p, q) - dot(q.solved[:len(p.solved)], p.solved)) * q.pivot
		p.solved, p.variance = append(p.solved, x), p.variance-float64(x*x)
	}
	return p
}

func (m *surrogate) covariance(p, q *point) float64 {
	return m.decay[p.traits.distance(&q.traits)] + float64(surrogateTrend*float64(p.traits.all.shared(q.traits.all)))
}

// weights divides the worth of the known points by the factor. Worth is the square of the share of
// them that are no better, which tells the good ones apart most, at a mean of 0 and a variance of 1.
func (m *surrogate) weights() []float64 {
	const mean, deviation = 1.0 / 3, 0.3 // of the square of a uniform number
	costs, weights := make([]float64, len(m.known)), make([]float64, len(m.known))
	for i, p := range m.known {
		costs[i] = p.cost
	}
	slices.Sort(costs)
	for i, p := range m.known {
		better, _ := slices.BinarySearch(costs, p.cost)
		share := 1 - (float64(better)+0.5)/float64(len(costs))
		weights[i] = ((float64(share*share)-mean)/deviation - dot(p.solved[:i], weights[:i])) * p.pivot
	}
	return weights
}

func dot(a, b []float64) float64 { return kernel.DotF(kernel.FromFloats(a), kernel.FromFloats(b)) }
