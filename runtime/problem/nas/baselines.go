package nas

import (
	"slices"

	"geak/interp/rng"
	"geak/runtime/binding"
)

// Baseline searches until the history's budget is spent, or the meter stops it.
type Baseline func(h *History, random *rng.Stream, meter *binding.Meter)

// evaluationFuel is the price of one look-up, with its canonical form.
const evaluationFuel = 100

func evaluate(h *History, a []int64, meter *binding.Meter) float64 {
	meter.Add(evaluationFuel)
	meter.Settle()
	cost, _ := h.Evaluate(a)
	return cost
}

// RandomSearch draws every choice of every architecture uniformly.
func RandomSearch(h *History, random *rng.Stream, meter *binding.Meter) {
	a := make([]int64, len(h.Space.Choices))
	for h.Left() > 0 {
		h.Space.Random(a, random)
		evaluate(h, a, meter)
	}
}

// RegularizedEvolution is the aging evolution of Real et al. (2019): the winner of a tournament
// of 10 is changed in one position, and the child replaces the oldest of 50.
func RegularizedEvolution(h *History, random *rng.Stream, meter *binding.Meter) {
	const (
		size, tournament = 50, 10
		// A population that has met nothing new for so long is drawn afresh, or a large budget would never be spent.
		patience = 100 * size
	)
	var population [size]entry
	n, born, idle := len(h.Space.Choices), 0, 0
	for h.Left() > 0 {
		var child entry
		if born < size {
			h.Space.Random(child.architecture[:n], random)
		} else {
			child = population[random.IntN(size)]
			for range tournament - 1 {
				if rival := population[random.IntN(size)]; rival.cost < child.cost {
					child = rival
				}
			}
			h.Space.mutate(child.architecture[:n], random)
		}
		known := h.Len()
		child.cost = evaluate(h, child.architecture[:n], meter)
		population[born%size] = child
		if born, idle = born+1, idle+1; h.Len() > known {
			idle = 0
		} else if idle > patience {
			born, idle = 0, 0
		}
	}
}

// mutate gives one position another choice.
func (s *Space) mutate(a []int64, random *rng.Stream) {
	parent := slices.Clone(a)
	for again := true; again; again = s.empty(a) {
		copy(a, parent)
		i := random.IntN(len(a))
		a[i] = (a[i] + 1 + int64(random.IntN(s.Choices[i]-1))) % int64(s.Choices[i])
	}
}
