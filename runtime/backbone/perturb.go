package backbone

import (
	"context"
	"errors"
	"math"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// Perturbed is the job of solving an instance several times under noise: each score is multiplied
// by max(ε, 1 + Sigma·Z) for a standard normal Z of its own, as in Eq. 5 of the PIAC paper.
//
// The task's seed gives the program the same random stream as in a Heuristic task. Each of Seeds
// gives one solve its noise and its ants, so a Sigma of 0 shows what luck alone does. The result
// has no solution; its Detail is a Perturbations.
type Perturbed struct {
	Heuristic
	Sigma float64  `json:"sigma"`
	Seeds []uint64 `json:"seeds"`
}

// Perturbations is what a Perturbed job found.
type Perturbations struct {
	Costs  []float64 `json:"costs"`  // of the solves that succeeded
	Failed int       `json:"failed"` // the number of the others
}

// Kind implements eval.Job.
func (*Perturbed) Kind() string { return "perturbed" }

// Run implements eval.Job. It fails only if every solve does.
func (p *Perturbed) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	s, err := p.newSolver(ctx, w, inst, seed)
	if err != nil {
		return eval.Failed(err)
	}
	if !(p.Sigma >= 0 && p.Sigma <= 1000) {
		return eval.Failed(errors.New("sigma must be from 0 to 1000"))
	}
	var found Perturbations
	noise := eval.Scratch(w, func() *noise { return &noise{known: map[uint64][]contender{}} })
	noise.reset(p.Sigma)
	for _, solveSeed := range p.Seeds {
		if isGreedy(p.Slot) {
			s.restart()
		}
		var cost float64
		if cost, err = s.noisyCost(ctx, solveSeed, noise); err == nil {
			found.Costs = append(found.Costs, cost)
		} else if !isGreedy(p.Slot) || ctx.Err() != nil {
			break
		}
	}
	if found.Failed = len(p.Seeds) - len(found.Costs); len(found.Costs) > 0 {
		err = nil
	}
	return s.result(problem.Solution{}, err).WithDetail(found)
}

func (s *solver) noisyCost(ctx context.Context, seed uint64, noise *noise) (float64, error) {
	noise.random, noise.visited = rng.New(rng.Derive(seed, "noise")), 0
	solution, err := s.solve(ctx, seed, noise)
	if err != nil {
		return 0, err
	}
	return s.inst.Cost(solution)
}

const (
	// epsilon keeps a factor from changing a score's sign.
	epsilon = 1e-6
	// reach is a number of standard deviations that a draw passes less than once in 10^15.
	reach = 8
	// maxKnown bounds the contenders that are remembered.
	maxKnown = 1 << 18
)

type noise struct {
	sigma  float64
	random rng.Stream

	// Greedy solves under little noise pass through many of the same states, in which a program
	// without randomness gives the same scores.
	visited uint64 // a hash of the set of visited nodes
	known   map[uint64][]contender
	pool    []contender
}

// A contender is a candidate whose score is near enough to the top for noise to make it win.
type contender struct {
	node  int64
	score float64
}

func (z *noise) reset(sigma float64) {
	z.sigma, z.pool = sigma, z.pool[:0]
	clear(z.known)
}

func (z *noise) factor(normal float64) float64 { return max(epsilon, 1+float64(z.sigma*normal)) }

// perturb returns a noisy copy of a matrix, in dst's memory (Eqs. 13 and 14).
func (z *noise) perturb(dst, scores []float64) []float64 {
	dst = slices.Grow(dst[:0], len(scores))[:len(scores)]
	z.random.Normals(dst)
	for i, score := range scores {
		dst[i] = score * z.factor(dst[i])
	}
	return dst
}

// chooseNoisily is Eq. 12. Only contenders draw noise, which changes no probability.
func (b *builder) chooseNoisily(candidates []int64) (int64, error) {
	z, state := b.noise, b.state()
	contenders, known := z.known[state]
	if !known {
		node, scores, err := b.ask(candidates)
		if err != nil {
			return 0, err
		}
		contenders = z.contenders(node, candidates, scores)
		if !b.program.Random() && len(z.pool) < maxKnown {
			z.known[state] = contenders
		} else {
			z.pool = z.pool[:len(z.pool)-len(contenders)]
		}
	}
	node := z.pick(contenders)
	if node != 0 {
		z.visited ^= rng.Derive(uint64(node), "")
	}
	return node, nil
}

// state is a hash of all that the program can see at this step.
func (b *builder) state() uint64 {
	seen := b.walk[len(b.walk)-1:]
	switch {
	case b.routes == nil && b.program.Uses(tourArg):
		seen = b.walk
	case b.routes != nil && (b.program.Uses(routeArg) || b.routes.RouteLimit != 0):
		seen = b.route()
	}
	return rng.Derive(b.noise.visited+uint64(b.room), "", kernel.FromInts(seen)...)
}

// contenders adds to the pool, and returns, those of a step at which the program chose best.
func (z *noise) contenders(best int64, candidates []int64, scores []float64) []contender {
	start := len(z.pool)
	if scores == nil {
		z.pool = append(z.pool, contender{node: best})
		return z.pool[start:]
	}
	top, spread := scores[indexOf(candidates, best)], z.factor(reach)/z.factor(-reach)
	floor := math.Min(top/spread, top*spread)
	for i, score := range scores {
		if score >= floor {
			z.pool = append(z.pool, contender{candidates[i], score})
		}
	}
	return z.pool[start:]
}

func (z *noise) pick(contenders []contender) int64 {
	best := contender{contenders[0].node, math.Inf(-1)}
	if len(contenders) == 1 {
		return best.node
	}
	for _, c := range contenders {
		if c.score *= z.factor(z.random.Normal()); c.score > best.score {
			best = c
		}
	}
	return best.node
}
