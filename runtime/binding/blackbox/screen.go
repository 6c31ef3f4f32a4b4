package blackbox

import (
	"math"
	"math/bits"
)

// A move is screened twice before it is evaluated: by what a linear model of its features expects it to cost,
// and by what it cost when it was last evaluated. Neither is trusted. Each sorts moves into classes, and a gate
// thins out a class only as far as its moves have proved less rewarding than others.

// model expects a move's delta to be the weights of the features that it gains, less those that it loses.
type model struct {
	weights []float32 // features past the end share them
	mask    uint32
}

func newModel(features int) model {
	size := 1 << min(bits.Len(uint(features)), 22)
	return model{make([]float32, size), uint32(size - 1)}
}

func (m *model) expect(f *features) float64 {
	var gained, lost float32
	for _, feature := range f.gained[:f.nGained] {
		gained += m.weights[feature&m.mask]
	}
	for _, feature := range f.lost[:f.nLost] {
		lost += m.weights[feature&m.mask]
	}
	return float64(gained - lost)
}

// learn takes a step of least mean squares. Beyond a multiple of the scale all deltas count alike, so that a large penalty
// does not drown the small costs beside it.
func (m *model) learn(f *features, expected, delta, scale float64) {
	bound := float64(12 * scale)
	miss := min(max(delta, -bound), bound) - min(max(expected, -bound), bound)
	if delta < bound && expected > bound {
		miss = max(delta-expected, -2*bound)
	}
	if miss == 0 || !(math.Abs(miss) < 1e30) {
		return
	}
	const rate, twinShare = 0.5, 0.6
	step := float32(rate * miss / float64(f.nGained+f.nLost))
	twinStep := float32(twinShare * step)
	for _, feature := range f.gained[:f.nGained] {
		m.weights[feature&m.mask] += step
		m.weights[(feature^1)&m.mask] += twinStep
	}
	for _, feature := range f.lost[:f.nLost] {
		m.weights[feature&m.mask] -= step
		m.weights[(feature^1)&m.mask] -= twinStep
	}
}

// memo is the delta that a move had when the walk had made so many moves.
type memo struct {
	delta float32
	tag   uint16
	when  uint16
}

const memoBits = 16

// excessClass sorts what a move is thought to cost above what the walk would accept, in units of its scale.
func excessClass(excess float64) int {
	if !(excess > 0) {
		return 0
	}
	return 1 + bits.Len(uint(min(excess, 32)))
}

const (
	excessClasses = 8
	ageClasses    = 4
	forgotten     = excessClasses * ageClasses // the class of a move that has no memo
)

// gate lets a share of each class of moves through.
type gate [forgotten + 1]struct {
	seen, tried, reward float32
	stops               uint16 // of each 65,536
}

// plan fades the records, and stops more of a class the further its mean reward is below a multiple of that of
// all. It lets at least some share of each through.
func (g *gate) plan(strictness, least float64) {
	const window, prior = 1000, 0.3 // as in mix.plan
	var seen, expected, reward float64
	for _, class := range g {
		if class.tried > 0 {
			seen, reward = seen+float64(class.seen), reward+float64(class.reward)
			expected += float64(class.seen) * float64(class.reward) / float64(class.tried)
		}
	}
	if seen == 0 {
		return
	}
	mean, fade := (expected+1)/seen, float32(min(1, window/(reward+1e-9), 1<<22/seen))
	best := 0.0
	var rates [len(g)]float64
	for i := range g {
		class := &g[i]
		class.seen, class.tried, class.reward = float32(fade*class.seen), float32(fade*class.tried), float32(fade*class.reward)
		rates[i] = (float64(class.reward) + prior) / (float64(class.tried) + prior/mean)
		best = max(best, rates[i])
	}
	bar := min(strictness*mean, best/2)
	for i := range g {
		g[i].stops = uint16(math.MaxUint16 * (1 - min(max(rates[i]/bar, least), 1)))
	}
}
