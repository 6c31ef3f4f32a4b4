package custom

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"geak/runtime/binding/blackbox"
	"geak/runtime/internal/near"
	"geak/runtime/problem"
)

// This file guesses from the shapes of an instance's data which elements belong together. A search tries each
// guess, and keeps to those that pay.

// guess is a measure of how far apart two of some items are. An element e is item e + offset.
type guess struct {
	items, offset int
	distance      func(a, b int) float64
	fuel          int // of one distance
	rank          int // the likelier guesses have the lower
}

// Relations implements blackbox.Problem.
func (b *search) Relations(count int) (relations []blackbox.Relation) {
	const mostGuesses, mostWork = 5, 1e9
	if b.Relates() {
		return []blackbox.Relation{b.ownNeighbors()}
	}
	var guesses []guess
	for i := range b.problem.data {
		for _, g := range b.guessesFrom(i) {
			// A depot may come first, and an order may end in elements that stand for none of the items.
			for g.offset = range 2 {
				fits := g.items == count+g.offset || b.form.Kind == blackbox.Order && g.rank == 0 && g.items < count && 2*g.items > count
				if fits && float64(g.items)*float64(g.fuel) < mostWork/float64(min(count, 1000)) {
					guesses = append(guesses, g)
				}
			}
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.rank, b.rank) })
	for _, g := range guesses[:min(len(guesses), mostGuesses)] {
		relations = append(relations, func(e, k int) []int32 {
			if e+g.offset >= g.items {
				return nil
			}
			b.meter.Add(g.items * g.fuel)
			return near.Lowest(nil, g.items-g.offset, e, k, func(other int) float64 { return g.distance(e+g.offset, other+g.offset) })
		})
	}
	return relations
}

// ownNeighbors asks the document's neighbors about the elements of a valid order.
func (b *search) ownNeighbors() blackbox.Relation {
	order := slices.Clone(b.known)
	return func(e, k int) (elements []int32) {
		b.meter.Add(len(order) / 2)
		for _, j := range b.Related(order, slices.Index(order, int64(e)), min(k, len(order)-1)) {
			elements = append(elements, int32(order[j]))
		}
		return elements
	}
}

func number(v problem.Value, i int) float64 {
	if v.Ints != nil {
		return float64(v.Ints[i])
	}
	return v.Floats[i]
}

func (b *search) guessesFrom(field int) []guess {
	v := b.values[field]
	switch {
	case len(v.Shape) == 1 && b.isCoordinate(field, "x", "lat") && field+1 < len(b.problem.data) && b.isCoordinate(field+1, "y", "lon", "lng") &&
		slices.Equal(v.Shape, b.values[field+1].Shape):
		y := b.values[field+1]
		return []guess{{items: v.Shape[0], fuel: 8, distance: func(p, q int) float64 {
			dx, dy := number(v, p)-number(v, q), number(y, p)-number(y, q)
			return float64(dx*dx) + float64(dy*dy)
		}}}
	case len(v.Shape) == 1:
		return []guess{{items: v.Shape[0], fuel: 6, rank: 2, distance: func(p, q int) float64 { return math.Abs(number(v, p) - number(v, q)) }}}
	case len(v.Shape) == 2 && v.Shape[0] == v.Shape[1]: // distances, or else affinities
		n := v.Shape[0]
		both := func(p, q int) float64 { return number(v, p*n+q) + number(v, q*n+p) }
		return []guess{
			{items: n, fuel: 8, distance: both},
			{items: n, fuel: 8, rank: 1, distance: func(p, q int) float64 { return -both(p, q) }},
			{items: n, fuel: 8, rank: 1, distance: func(p, q int) float64 { return min(number(v, p*n+q), number(v, q*n+p)) }},
		}[:2+asymmetric(v)]
	case len(v.Shape) == 2: // a point in each row, or in each column
		rows, columns := v.Shape[0], v.Shape[1]
		return []guess{points(v, rows, columns, columns, 1), points(v, columns, rows, 1, columns)}
	}
	return nil
}

// asymmetric is 1 if the first row of a square matrix is not its first column, and else 0.
func asymmetric(v problem.Value) int {
	for i := range v.Shape[0] {
		if number(v, i) != number(v, i*v.Shape[0]) {
			return 1
		}
	}
	return 0
}

func (b *search) isCoordinate(field int, names ...string) bool {
	name := strings.ToLower(b.problem.data[field].Name)
	return slices.ContainsFunc(names, func(start string) bool { return strings.HasPrefix(name, start) || strings.HasSuffix(name, "_"+start) })
}

func points(v problem.Value, items, axes, itemStep, axisStep int) guess {
	g := guess{items: items, fuel: 6 + 2*axes, distance: func(p, q int) (sum float64) {
		for axis := range axes {
			d := number(v, p*itemStep+axis*axisStep) - number(v, q*itemStep+axis*axisStep)
			sum += float64(d * d)
		}
		return sum
	}}
	if axes > 3 {
		g.rank = 1
	}
	return g
}

// Widths implements blackbox.Gridded.
func (b *search) Widths() (widths []int) {
	const mostWidths = 3
	lengths := []int{}
	for _, f := range b.problem.data {
		for _, name := range f.Shape {
			lengths = append(lengths, lengthOf(name, b.lengths))
		}
		if isCount(&f) {
			lengths = append(lengths, b.lengths[f.Name])
		}
	}
	for _, width := range lengths {
		if width > 1 && width < b.size && b.size%width == 0 && slices.Contains(lengths, b.size/width) && !slices.Contains(widths, width) {
			widths = append(widths, width)
		}
	}
	return widths[:min(len(widths), mostWidths)]
}
