package task

import (
	"math"
	"slices"

	"geak/interp"
	"geak/interp/kernel"
	"geak/interp/rng"
)

const (
	// epsilon keeps a factor from changing a score's sign.
	epsilon = 1e-6
	// reach is a number of standard deviations that a draw passes less than once in 10^15.
	reach = 8
	// maxContenders bounds what is remembered of earlier solves.
	maxContenders = 1 << 20
)

// noise perturbs the scores of a solve. Solves under little noise begin with the same choices, after which a
// program with no state and no randomness gives the same scores. So it keeps them, as a tree of calls.
type noise struct {
	sigma   float64
	random  rng.Stream
	normals []float64

	contenders []contender
	calls      []call
	at         int  // the call that the solve has reached, or -1 once it is outside the tree
	asked      bool // the program is answering that call
}

// A contender is a candidate whose score is near enough to the top for noise to make it win.
type contender struct {
	score float64
	place int32
	next  int32 // the call that follows its win, or 0
}

// A call has the contenders from first to end. It has none until the program has given scores for it.
type call struct{ first, end int }

func (z *noise) forget() { z.contenders, z.calls = z.contenders[:0], append(z.calls[:0], call{}) }

func (z *noise) rewind() { z.at, z.asked = 0, false }

// factor does without max, whose care for NaN would double the cost of a long vector.
func (z *noise) factor(normal float64) float64 {
	if factor := 1 + float64(z.sigma*normal); factor > epsilon {
		return factor
	}
	return epsilon
}

// perturbScores gives a noisy copy of scores (Eqs. 13 and 14).
func perturbScores(c *interp.Call) {
	z, scores := &c.Host().(*host).noise, c.Floats(0)
	c.Charge(int64(len(scores)))
	noisy := c.ReturnFloats(len(scores))
	z.random.Normals(noisy)
	for i, score := range scores {
		noisy[i] = score * z.factor(noisy[i])
	}
}

// recallArgmax is noisyArgmax for a call whose scores are known, and otherwise gives -1.
func recallArgmax(c *interp.Call) {
	z := &c.Host().(*host).noise
	if z.asked { // the last call gave a choice, and no scores
		z.at = -1
	}
	if z.asked = z.at < 0 || z.calls[z.at].end == 0; z.asked {
		c.ReturnInt(-1)
		return
	}
	known := z.calls[z.at]
	c.Charge(int64(known.end - known.first))
	c.ReturnInt(z.follow(z.winner(z.contenders[known.first:known.end])))
}

// noisyArgmax is the argmax of perturbScores (Eq. 12). Only the contenders draw noise, which changes no probability.
func noisyArgmax(c *interp.Call) {
	z, scores := &c.Host().(*host).noise, c.Floats(0)
	if c.Charge(int64(len(scores) / 2)); len(scores) == 0 {
		c.Failf("there is no score to choose by")
	}
	best := kernel.ArgMaxF(kernel.FromFloats(scores))
	top, spread := scores[best], z.factor(reach)/z.factor(-reach)
	floor, first := math.Min(top/spread, top*spread), len(z.contenders)
	for i, score := range scores {
		if score >= floor || i == best {
			z.contenders = append(z.contenders, contender{score: score, place: int32(i)})
		}
	}
	winner := z.winner(z.contenders[first:])
	if z.asked && z.at >= 0 && len(z.contenders) < maxContenders {
		z.calls[z.at], z.asked = call{first, len(z.contenders)}, false
		c.ReturnInt(z.follow(winner))
		return
	}
	z.contenders = z.contenders[:first]
	c.ReturnInt(int64(winner.place))
}

func (z *noise) winner(contenders []contender) *contender {
	best, top := &contenders[0], math.Inf(-1)
	if len(contenders) == 1 {
		return best
	}
	z.normals = slices.Grow(z.normals[:0], len(contenders))[:len(contenders)]
	z.random.Normals(z.normals)
	for i, normal := range z.normals {
		if score := contenders[i].score * z.factor(normal); score > top {
			best, top = &contenders[i], score
		}
	}
	return best
}

// follow moves on to the call after a win, and gives the winner's place.
func (z *noise) follow(winner *contender) int64 {
	if winner.next == 0 {
		winner.next, z.calls = int32(len(z.calls)), append(z.calls, call{})
	}
	z.at = int(winner.next)
	return int64(winner.place)
}
