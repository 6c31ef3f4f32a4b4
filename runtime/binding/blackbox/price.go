package blackbox

import (
	"math"
	"slices"
)

// shortcuts are the ways to price a move without evaluating its whole outcome: the problem's own deltas, and
// guesses (guess.go). A guess is tested on the first moves, now and then after them, and on whatever a walk ends
// on. One that has been wrong or slow makes way for the next, and at last for none.
type shortcuts struct {
	pricer  Pricer
	outcome func() [][]int64 // of the move under trial
	pricing *move
	trying  bool // outcome has been called

	guess      guess
	untried    []func() guess // each may give nil
	guesses    int            // since it was taken up
	saved      int64          // the fuel that it saved in its first tests
	strains    bool           // it tells of strain, which is worth more than speed
	evaluation int64          // the fuel of a whole one, lately

	estimated bool // Cost is a sum of deltas
	start     []int64
	startCost float64
}

func (w *Walker) findShortcuts() {
	for name := range Names {
		if pricer, ok := w.problem.(Pricer); ok && pricer.Prices(name) {
			w.pricer = pricer
		}
	}
	w.start, w.guess, w.untried = make([]int64, w.Size()), noGuess{}, w.possibleGuesses()
	w.outcome = func() [][]int64 {
		w.trying = true
		w.meter.Add(w.shape.try(w.pricing))
		return w.shape.rows()
	}
}

// Stretch is the fuel of a Walk that makes the work at its ends negligible.
func (w *Walker) Stretch() int64 {
	if w.guess == (noGuess{}) && w.pricer == nil {
		return int64(200_000 + 200*w.N)
	}
	return min(200_000+100*w.evaluation, 2e7) + int64(200*w.N)
}

// price is the cost of a move's outcome, or +Inf if that is not valid. One above the limit may be given for an
// outcome that is not valid either.
func (w *Walker) price(m *move, limit float64) float64 {
	const testedFirst, testedEvery = 50, 512
	w.guess.begin()
	if w.pricer != nil {
		if cost, known := w.priceByDelta(m, limit); known {
			return cost
		}
	}
	began := w.meter.Total()
	guess, guessed := w.guess.cost(m)
	if !guessed {
		return w.evaluate(m)
	}
	if w.guesses++; w.guesses > testedFirst && w.guesses%testedEvery != 0 && !math.IsNaN(guess) {
		w.estimated = true
		return guess
	}
	middle := w.meter.Total()
	cost := w.evaluate(m)
	if w.guesses > testedFirst/5 { // the first have tables to fill
		w.saved += (w.meter.Total()-middle)*4/5 - (middle - began)
	}
	w.strains = w.strains || w.guess.strain() != 0
	if !w.agree(guess, cost) || w.guesses == testedFirst && w.saved <= 0 && !w.strains {
		w.guess = noGuess{}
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
	began := w.meter.Total()
	if !w.problem.Allows(rows) {
		return math.Inf(1)
	}
	cost := w.problem.Cost(rows)
	w.evaluation = w.meter.Total() - began
	return cost
}

func (w *Walker) priceByDelta(m *move, limit float64) (cost float64, known bool) {
	named, ok := w.shape.name(m)
	if !ok || !w.pricer.Prices(named.Name) {
		return 0, false
	}
	w.pricing, w.trying = m, false
	delta, known := w.pricer.Delta(w.shape.rows(), named, w.outcome)
	if cost = w.Cost + delta; known && !w.trying && cost <= limit+float64(1e-9*math.Abs(limit)) && !w.problem.Allows(w.outcome()) {
		cost = math.Inf(1)
	}
	if w.trying {
		w.meter.Add(w.shape.undo(m))
	}
	w.estimated = w.estimated || known
	return cost, known
}

// agree reports whether two costs differ by no more than sums of deltas do by rounding.
func (w *Walker) agree(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-9*max(min(math.Abs(a), math.Abs(b)), math.Abs(w.startCost))
}

// checkpoint takes up the next guess if there is none, and notes the solution that confirm may go back to.
func (w *Walker) checkpoint() {
	// Taking one up may mean compiling, which a search must be long enough, and its evaluations dear enough, to repay.
	const leastFuel, leastEvaluation = 8e6, 60
	for w.guess == (noGuess{}) && len(w.untried) > 0 && w.meter.Total() > leastFuel && w.evaluation > leastEvaluation {
		next := w.untried[0]
		w.untried, w.guesses, w.saved, w.strains = w.untried[1:], 0, 0, false
		w.meter.Unbroken(func() {
			if g := next(); g != nil {
				w.guess = g
				g.moved(nil)
			}
		})
	}
	w.estimated, w.startCost = false, w.Cost
	w.Store(w.start)
}

// confirm makes the cost of the solution in hand exact, and that of the best if it is below a record.
func (w *Walker) confirm(record float64) {
	if !w.estimated {
		return
	}
	w.estimated = false
	cost := w.costOrInf(w.shape.rows())
	sound := w.agree(cost, w.Cost)
	if math.Abs(cost-w.Cost) > 1e-13*math.Abs(cost) { // its sums have drifted
		w.guess.moved(nil)
	}
	if w.Cost = cost; w.bestCost < record {
		cost = w.costOrInf(w.Rows(nil, w.best))
		sound, w.bestCost = sound && w.agree(cost, w.bestCost), cost
	}
	if !sound {
		w.guess = noGuess{}
	}
	if math.IsInf(w.Cost, 1) {
		w.Load(slices.Clone(w.start), w.startCost)
	}
}
