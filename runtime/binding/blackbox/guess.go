package blackbox

import (
	"math"
	"slices"
)

// guess prices moves by an assumption about the problem that may be wrong.
type guess interface {
	// begin comes before each move is priced, in whatever way.
	begin()
	// cost is that of a move's outcome, or NaN if the assumption has failed. A guess may pass a move over.
	cost(m *move) (cost float64, guessed bool)
	// strain is what the move that was last priced adds to the parts of a cost which is only the largest of
	// them, or 0. Most moves leave such a cost as it is, and this tells the better of them from the worse.
	strain() float64
	// moved tells of a move that has been made, or with nil of any other change.
	moved(m *move)
}

// possibleGuesses lists those for the problem, the quickest first.
func (w *Walker) possibleGuesses() []func() guess {
	if divisible, ok := w.problem.(Divisible); ok && w.Kind == Lists && w.K > 1 {
		apart := func(inPlace, largest bool) func() guess {
			return func() guess {
				return &byParts{Walker: w, divisible: divisible, inPlace: inPlace, largest: largest, parts: make([]float64, w.K+1), shown: make([][]int64, w.K)}
			}
		}
		return []func() guess{apart(false, false), apart(true, false), apart(false, true), apart(true, true)}
	}
	incremental, ok := w.problem.(Incremental)
	if !ok || w.Kind == Lists {
		return nil
	}
	again := func(bold bool) func() guess {
		return func() guess {
			if r := incremental.Reevaluator(w.shape.rows()[0], bold); r != nil {
				return &byChanges{Walker: w, Reevaluator: r}
			}
			return nil
		}
	}
	return []func() guess{again(true), again(false)}
}

type noGuess struct{}

func (noGuess) begin()                     {}
func (noGuess) cost(*move) (float64, bool) { return 0, false }
func (noGuess) strain() float64            { return 0 }
func (noGuess) moved(*move)                {}

// byParts assumes that the cost of lists is the sum or the largest of theirs, so that only those which a move
// changes need evaluating.
type byParts struct {
	*Walker
	divisible Divisible
	inPlace   bool // the other lists are shown as empty, and not left out
	largest   bool
	strained  float64
	parts     []float64 // the cost of each list alone, or NaN; the last is that of none
	shown     [][]int64
}

func (g *byParts) begin()          { g.strained = 0 }
func (g *byParts) strain() float64 { return g.strained }

func (g *byParts) cost(m *move) (float64, bool) {
	a, b := int(m.a), int(m.b)
	if g.largest {
		return g.largestAfter(m), true
	}
	before := g.part(a)
	if a != b {
		before += g.part(b) - g.part(g.K)
	}
	if math.IsInf(before, 0) {
		return math.NaN(), true
	}
	g.meter.Add(g.shape.try(m))
	after := g.partCost(a, b)
	g.shape.undo(m)
	return g.Cost + (after - before), true
}

func (g *byParts) largestAfter(m *move) float64 {
	for a := range g.K {
		g.part(a)
	}
	a, b, parts := int(m.a), int(m.b), g.parts[:g.K]
	oldA, oldB, before := parts[a], parts[b], RootMeanSquare(parts)
	g.meter.Add(g.shape.try(m) + 3*g.K)
	if parts[a] = g.partCost(a, a); a != b {
		parts[b] = g.partCost(b, b)
	}
	g.shape.undo(m)
	cost := slices.Max(parts)
	if after := RootMeanSquare(parts); !math.IsInf(after, 0) && oldA >= 0 {
		g.strained = after - before
	}
	parts[a], parts[b] = oldA, oldB
	return cost
}

// RootMeanSquare is what strain is measured by: it falls as the parts get smaller, and as they even out.
func RootMeanSquare(parts []float64) float64 {
	squares := 0.0
	for _, x := range parts {
		squares += float64(x * x)
	}
	return math.Sqrt(squares / float64(len(parts)))
}

func (g *byParts) part(a int) float64 {
	if math.IsNaN(g.parts[a]) {
		g.parts[a] = g.partCost(a, a)
	}
	return g.parts[a]
}

// partCost is that of one or two lists alone, or of none if they are K.
func (g *byParts) partCost(a, b int) float64 {
	rows, shown := g.shape.rows(), g.shown[:0]
	switch {
	case g.inPlace:
		shown = g.shown
		if clear(shown); a < g.K {
			shown[a], shown[b] = rows[a], rows[b]
		}
	case a != b:
		shown = append(shown, rows[a], rows[b])
	case a < g.K:
		shown = append(shown, rows[a])
	}
	return g.divisible.PartCost(shown)
}

func (g *byParts) moved(m *move) {
	if m != nil {
		g.parts[m.a], g.parts[m.b] = math.NaN(), math.NaN()
		return
	}
	for a := range g.parts {
		g.parts[a] = math.NaN()
	}
}

// byChanges leaves the guessing to the problem's Reevaluator.
type byChanges struct {
	*Walker
	Reevaluator
	last    *move // that it guessed, unless another has been priced since
	changed []int64
}

func (g *byChanges) begin() { g.last = nil }

func (g *byChanges) strain() float64 {
	if g.last == nil {
		return 0
	}
	return g.Strain()
}

func (g *byChanges) cost(m *move) (cost float64, guessed bool) {
	g.meter.Add(g.shape.try(m))
	var before []int64
	if before, g.changed = g.shape.changes(m, g.changed[:0]); len(g.changed) <= g.N/4 {
		cost, guessed = g.CostAfter(before, g.shape.rows()[0], g.changed)
	}
	if g.meter.Add(len(g.changed) + g.shape.undo(m)); guessed {
		g.last = m
	}
	return cost, guessed
}

func (g *byChanges) moved(m *move) {
	g.Moved(m != nil && m == g.last)
	g.last = nil
}
