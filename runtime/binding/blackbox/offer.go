package blackbox

import (
	"cmp"
	"math"
	"slices"
)

// offer is a move that has been priced for an operator to choose.
type offer struct {
	move
	cost float64
}

// Sample prices up to count moves, of one element or of any if that is -1, and appends their deltas. It draws
// several times as many, and keeps those that it expects the most of. Moves that end on no solution are left out.
func (w *Walker) Sample(deltas []float64, count, element int) []float64 {
	const drawsForEach, choice = 40, 4
	w.offers = w.offers[:0]
	w.checkpoint()
	var seen []uint64
	f := &w.features
	for draws := 0; draws < drawsForEach*count && len(w.offers) < choice*count; draws++ {
		w.meter.Add(drawFuel + screenFuel + len(seen)/4)
		if w.meter.Settle(); !w.shape.draw(&w.move, &w.arms[w.wheel[w.random.Uint64()%wheelSize]], element, &w.random) {
			continue
		}
		f.nGained, f.nLost = 0, 0
		if w.shape.describe(&w.move, f); !slices.Contains(seen, f.key()) {
			seen, w.offers = append(seen, f.key()), append(w.offers, offer{w.move, w.model.expect(f)})
		}
	}
	w.meter.Add(40 * len(w.offers))
	slices.SortStableFunc(w.offers, func(a, b offer) int { return cmp.Compare(a.cost, b.cost) })
	kept := w.offers[:0]
	for k := range min(count, len(w.offers)) {
		expected := w.offers[k].cost
		w.move = w.offers[k].move
		o := offer{w.move, w.price(&w.move, math.Inf(1))}
		f.nGained, f.nLost = 0, 0
		w.shape.describe(&w.move, f)
		w.model.learn(f, expected, w.deltaTo(o.cost), w.scale)
		if w.meter.Add(screenFuel + learnFuel); !math.IsInf(o.cost, 1) {
			kept, deltas = append(kept, o), append(deltas, w.deltaTo(o.cost))
		}
	}
	w.offers = kept
	return deltas
}

// Offers is how many moves the last Sample gave, or 0 if the solution has changed since.
func (w *Walker) Offers() int { return len(w.offers) }

// Age is how many moves ago an element of one of those moves last took part in one.
func (w *Walker) Age(k int) int64 {
	m := &w.offers[k].move
	if m.partner < 0 {
		return w.clock - w.moved[m.element]
	}
	return w.clock - max(w.moved[m.element], w.moved[m.partner])
}

// Take makes one of those moves.
func (w *Walker) Take(k int) {
	o := &w.offers[k]
	w.bestCost, w.offers = math.Inf(-1), w.offers[:0]
	w.make(&o.move, o.cost)
	w.confirm(w.bestCost)
}

// Related appends some elements that go with one, from where partners have lately been of most use.
func (w *Walker) Related(elements []int64, element, count int) []int64 {
	start := len(elements)
	for draws := 0; draws < 8*count && len(elements) < start+count; draws++ {
		w.meter.Add(drawFuel + count/4)
		m := &w.move
		if w.shape.draw(m, &w.arms[w.wheel[w.random.Uint64()%wheelSize]], element, &w.random) &&
			m.partner >= 0 && int(m.partner) != element && !slices.Contains(elements[start:], int64(m.partner)) {
			elements = append(elements, int64(m.partner))
		}
	}
	return elements
}
