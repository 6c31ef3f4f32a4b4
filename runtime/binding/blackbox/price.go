package blackbox

import (
	"math"
	"slices"
)

// shortcuts are the ways to price a move without evaluating its whole outcome.
//
// Besides the problem's own deltas there is one guess: that the cost of lists is a sum over them, so that only
// those which a move changes need evaluating. It is tested on the first moves, now and then after them, and on
// whatever a walk ends on. A walk on which it has failed is taken back.
type shortcuts struct {
	pricer  Pricer
	outcome func() [][]int64 // of the move under trial
	pricing *move
	trying  bool // outcome has been called

	divisible Divisible
	division  division
	guesses   int
	parts     []float64 // the cost of each list alone, or NaN; the last is that of none
	shown     [][]int64

	estimated bool // Cost is a sum of deltas
	start     []int64
	startCost float64
}

// division is how some lists are shown alone.
type division uint8

const (
	undivided  division = iota
	inPlace             // the others are empty
	compressed          // the others are left out
)

func (w *Walker) findShortcuts() {
	w.pricer, _ = w.problem.(Pricer)
	w.start = make([]int64, w.Size())
	w.outcome = func() [][]int64 {
		w.trying = true
		w.meter.Add(w.shape.try(w.pricing))
		return w.shape.rows()
	}
	if w.divisible, _ = w.problem.(Divisible); w.divisible != nil && w.Kind == Lists && w.K > 2 && K[14] > 0 {
		w.division, w.parts, w.shown = compressed, make([]float64, w.K+1), make([][]int64, w.K)
	}
}

// price is the cost of a move's outcome, or +Inf if that is not valid. One above the limit may be given for an
// outcome that is not valid either.
func (w *Walker) price(m *move, limit float64) float64 {
	if w.pricer != nil {
		if cost, known := w.priceByDelta(m, limit); known {
			return cost
		}
	}
	if w.division == undivided {
		return w.evaluate(m)
	}
	const testedFirst, testedEvery = 100, 256
	guess := w.priceByParts(m)
	if w.guesses++; w.guesses > testedFirst && w.guesses%testedEvery != 0 && !math.IsNaN(guess) {
		w.estimated = true
		return guess
	}
	cost := w.evaluate(m)
	if !w.agree(guess, cost) {
		w.distrustParts()
	}
	return cost
}

func (w *Walker) evaluate(m *move) float64 {
	w.meter.Add(w.shape.try(m))
	cost := w.costOrInf(w.shape.rows())
	w.meter.Add(w.shape.undo(m))
	return cost
}

func (w *Walker) costOrInf(rows [][]int64) float64 {
	if !w.problem.Allows(rows) {
		return math.Inf(1)
	}
	return w.problem.Cost(rows)
}

func (w *Walker) priceByDelta(m *move, limit float64) (cost float64, known bool) {
	named, ok := w.shape.name(m)
	if !ok || !w.pricer.Prices(named.Name) {
		return 0, false
	}
	w.pricing, w.trying = m, false
	delta, known := w.pricer.Delta(w.shape.rows(), named, w.outcome)
	if cost = w.Cost + delta; known && !w.trying && cost <= limit && !w.problem.Allows(w.outcome()) {
		cost = math.Inf(1)
	}
	if w.trying {
		w.meter.Add(w.shape.undo(m))
	}
	w.estimated = w.estimated || known
	return cost, known
}

func (w *Walker) priceByParts(m *move) float64 {
	a, b := int(m.a), int(m.b)
	before := w.part(a)
	if a != b {
		before += w.part(b) - w.part(w.K)
	}
	if math.IsInf(before, 0) {
		return math.NaN()
	}
	w.meter.Add(w.shape.try(m))
	after := w.partCost(a, b)
	w.shape.undo(m)
	return w.Cost + (after - before)
}

func (w *Walker) part(a int) float64 {
	if math.IsNaN(w.parts[a]) {
		w.parts[a] = w.partCost(a, a)
	}
	return w.parts[a]
}

// partCost is that of one or two lists alone, or of none if they are K.
func (w *Walker) partCost(a, b int) float64 {
	rows, shown := w.shape.rows(), w.shown[:0]
	switch {
	case w.division == inPlace:
		shown = w.shown
		if clear(shown); a < w.K {
			shown[a], shown[b] = rows[a], rows[b]
		}
	case a != b:
		shown = append(shown, rows[a], rows[b])
	case a < w.K:
		shown = append(shown, rows[a])
	}
	return w.divisible.PartCost(shown)
}

func (w *Walker) forgetParts() {
	for a := range w.parts {
		w.parts[a] = math.NaN()
	}
}

func (w *Walker) forgetPartsOf(m *move) {
	if w.division != undivided {
		w.parts[m.a], w.parts[m.b] = math.NaN(), math.NaN()
	}
}

func (w *Walker) distrustParts() {
	w.division, w.guesses = max(w.division, inPlace)-1, 0
	w.forgetParts()
}

// agree reports whether two costs differ by no more than sums of deltas do by rounding.
func (w *Walker) agree(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-9*max(min(math.Abs(a), math.Abs(b)), math.Abs(w.startCost))
}

// checkpoint notes the solution that confirm may go back to.
func (w *Walker) checkpoint() {
	if w.estimated, w.startCost = false, w.Cost; w.division != undivided {
		w.Store(w.start)
	}
}

// confirm makes the cost of the solution in hand exact, and that of the best if it is below a record.
func (w *Walker) confirm(record float64) {
	if !w.estimated {
		return
	}
	w.estimated = false
	cost := w.costOrInf(w.shape.rows())
	sound := w.agree(cost, w.Cost)
	if w.Cost = cost; w.bestCost < record {
		cost = w.costOrInf(w.Rows(nil, w.best))
		sound, w.bestCost = sound && w.agree(cost, w.bestCost), cost
	}
	if !sound && w.division != undivided {
		w.distrustParts()
	}
	if math.IsInf(w.Cost, 1) {
		w.Load(slices.Clone(w.start), w.startCost)
	}
}
