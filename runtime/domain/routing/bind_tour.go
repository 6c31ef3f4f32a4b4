package routing

import (
	"math"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/internal/near"
)

// tourBinding binds a TSP, symmetric or not. The list is the tour.
type tourBinding struct {
	path
	next, previous []int32 // the partial tour of Reinsert; next is absent for a node that is out
	present        []int32
	around         [][]near.Neighbour // the candidates of each node, once a Round has listed them
	lastMemberFuel int64
}

const absent = -1

// Bind implements binding.Bindable.
func (t *TSP) Bind(meter *binding.Meter) binding.Binding { return newTour(t, meter) }

func newTour(inst *TSP, meter *binding.Meter) *tourBinding {
	node := make([]int32, inst.Size())
	for i := range node {
		node[i] = int32(i)
	}
	return &tourBinding{path: newPath(inst.Metric, node, 0, meter)}
}

func (t *tourBinding) Fast(a binding.Ability) bool {
	return a == binding.Swaps || a == binding.Inserts || a == binding.Links || a == binding.Locality ||
		a == binding.Reversals && t.symmetric || a == binding.Reinserts && t.matrix != nil
}

func (t *tourBinding) Evaluate(s []int64) float64 {
	if t.Meter.Add(len(s)); t.matrix == nil {
		t.Meter.Add(len(s) * t.metric.distFuel())
	}
	length, last := 0.0, s[len(s)-1]
	for _, e := range s {
		length += t.dist(int32(last), int32(e))
		last = e
	}
	return length
}

// Partial is the length of the closed tour through these nodes alone.
func (t *tourBinding) Partial(s []int64) float64 { return t.Evaluate(s) }

func (t *tourBinding) Delta(m binding.Move) float64 { return t.linkDelta(m) }

func (t *tourBinding) Apply(m binding.Move) float64 {
	delta := t.linkDelta(m)
	t.cutLinks(m)
	t.Rearrange(m)
	return delta
}

// Weight is the distance to the nearest node: a remote node is best placed early.
func (t *tourBinding) Weight(e int64) float64 {
	if nearest := t.index.Of(int32(e)); len(nearest) > 0 {
		return nearest[0].Distance
	}
	return 0
}

// Moves are improving 2-opt and 3-opt moves, Or-opt among them, that cut a link of the position.
func (t *tourBinding) Moves(i int) ([]binding.Move, []float64) {
	return t.everyMove(i, func(i int32) {
		if len(t.node) >= 3 && !t.offerExchange(i, -1) && t.symmetric {
			t.offerExchange(i, +1)
		}
	})
}

// How many neighbours are tried for the first and for the second new link.
const firstBreadth, secondBreadth = 16, 8

// candidates are the nodes that a new link from one may lead to, the nearest first.
func (t *tourBinding) candidates(node int32, breadth int) []near.Neighbour {
	if t.around != nil {
		return t.around[node]
	}
	nearest := t.index.Of(node)
	return nearest[:min(breadth, len(nearest))]
}

// exchange is a sequential exchange of links in Lin and Kernighan's terms: t1-t2 is cut, t2-t3
// is linked, t3-t4 cut, t4-t5 linked, t5-t6 cut, and t6-t1 closes the tour. Its fields are the
// positions of those nodes. Distances are read from even nodes to odd ones, so that a search
// against the tour's direction also serves asymmetric instances.
type exchange struct {
	direction      int32 // from t1 to t2
	p1, p2, p3, p4 int32
}

// offerExchange offers the first improving exchange that starts at position p1, if there is one.
func (t *tourBinding) offerExchange(p1, direction int32) bool {
	list, pos := t.Current.List, t.Current.Pos
	x := exchange{direction: direction, p1: p1, p2: t.wrap(p1 + direction)}
	t1, t2 := int32(list[p1]), int32(list[x.p2])
	cut := t.dist(t2, t1)
	t.Meter.Add(22)
	for _, t3 := range t.candidates(t2, firstBreadth) {
		gain := cut - t3.Distance
		if gain <= 0 {
			break
		}
		if x.p3 = pos[t3.Node]; x.p3 == t.wrap(x.p2+direction) {
			continue
		}
		t.Meter.Add(30)
		if x.p4 = t.wrap(x.p3 - direction); t.symmetric && t.offerAfterReversal(x, gain) {
			return true
		}
		if x.p4 = t.wrap(x.p3 + direction); t.offerAfterSubtour(x, gain) {
			return true
		}
	}
	return false
}

// offerAfterReversal goes on from a t4 that comes before t3, so that closing is a 2-opt move.
func (t *tourBinding) offerAfterReversal(x exchange, gain float64) bool {
	list, pos := t.Current.List, t.Current.Pos
	t1, t4 := int32(list[x.p1]), int32(list[x.p4])
	gain += t.dist(t4, int32(list[x.p3]))
	if gain > t.dist(t4, t1) {
		a, b := t.cutBetween(x.p1, x.p2), t.cutBetween(x.p3, x.p4)
		if t.offerIfImproving(binding.NewReverse(int(min(a, b)), int(max(a, b)-1))) {
			return true
		}
	}
	reversed := t.offset(x, x.p4)
	for _, t5 := range t.candidates(t4, secondBreadth) {
		if t5.Distance >= gain {
			break
		}
		p5, side := pos[t5.Node], -x.direction
		if t.offset(x, p5) < reversed {
			side = x.direction
		}
		if t.offerClosed(x, p5, side, gain-t5.Distance) {
			return true
		}
	}
	return false
}

// offerAfterSubtour goes on from a t4 that comes after t3: t5 must open the subtour t2..t3.
func (t *tourBinding) offerAfterSubtour(x exchange, gain float64) bool {
	list, pos := t.Current.List, t.Current.Pos
	t4 := int32(list[x.p4])
	gain += t.dist(t4, int32(list[x.p3]))
	subtour := t.offset(x, x.p3)
	for _, t5 := range t.candidates(t4, secondBreadth) {
		if t5.Distance >= gain {
			break
		}
		p5 := pos[t5.Node]
		if t.offset(x, p5) <= subtour && (t.offerClosed(x, p5, x.direction, gain-t5.Distance) ||
			t.symmetric && t.offerClosed(x, p5, -x.direction, gain-t5.Distance)) {
			return true
		}
	}
	return false
}

// offerClosed closes the exchange at the t6 on one side of t5.
func (t *tourBinding) offerClosed(x exchange, p5, side int32, gain float64) bool {
	t.Meter.Add(10)
	list := t.Current.List
	p6 := t.wrap(p5 + side)
	t6 := int32(list[p6])
	if gain+t.dist(t6, int32(list[p5])) <= t.dist(t6, int32(list[x.p1])) {
		return false
	}
	return t.offerReconnection(t.cutBetween(x.p1, x.p2), t.cutBetween(x.p3, x.p4), t.cutBetween(p5, p6))
}

// offerReconnection offers the improving ways to join the tour again after three cuts.
func (t *tourBinding) offerReconnection(a, b, c int32) bool {
	lo, hi := min(a, b, c), max(a, b, c)
	m := binding.Move{Kind: binding.Rotate, Lo: lo, Mid: a + b + c - lo - hi, Hi: hi - 1}
	if m.Mid == lo || m.Mid == hi {
		return false
	}
	found := t.offerIfImproving(m)
	for m.Kind++; t.symmetric && m.Kind <= binding.FlipBoth; m.Kind++ {
		found = t.offerIfImproving(m) || found
	}
	return found
}

func (t *tourBinding) offerIfImproving(m binding.Move) bool {
	delta := t.linkDelta(m)
	if delta < 0 {
		t.Offer(m, delta)
	}
	return delta < 0
}

// wrap brings a position that is less than one lap off into the list.
func (t *tourBinding) wrap(i int32) int32 {
	n := int32(len(t.node))
	if i >= n {
		i -= n
	}
	return i + n&(i>>31)
}

// offset is the number of steps from t2 to a position, in the exchange's direction.
func (t *tourBinding) offset(x exchange, i int32) int32 { return t.wrap((i - x.p2) * x.direction) }

// cutBetween names the link of two adjacent positions by the later one.
func (t *tourBinding) cutBetween(i, j int32) int32 {
	if t.wrap(i+1) == j {
		return j
	}
	return i
}

// Reinsert tries each element beside those of its neighbours that are in the tour, or
// everywhere if none is.
func (t *tourBinding) Reinsert(dst, elements []int64, _ *rng.Stream) float64 {
	t.linkAllBut(elements)
	for _, e := range elements {
		t.insert(int32(e))
		t.Meter.Settle()
	}
	node := int32(t.Current.List[0])
	for i := range dst {
		dst[i], node = int64(node), t.next[node]
	}
	return t.Evaluate(dst)
}

func (t *tourBinding) linkAllBut(elements []int64) {
	n := len(t.node)
	t.Meter.Add(3 * n)
	if t.next == nil {
		t.next, t.previous = make([]int32, n), make([]int32, n)
	}
	clear(t.next)
	for _, e := range elements {
		t.next[e] = absent
	}
	t.present = t.present[:0]
	for _, e := range t.Current.List {
		if t.next[e] != absent {
			t.present = append(t.present, int32(e))
		}
	}
	for k, node := range t.present {
		if k == 0 {
			k = len(t.present)
		}
		t.join(t.present[k-1], node)
	}
}

func (t *tourBinding) join(a, b int32) { t.next[a], t.previous[b] = b, a }

func (t *tourBinding) insert(node int32) {
	t.Meter.Add(8 * keptNeighbors)
	after, least := node, math.Inf(1)
	try := func(a int32) {
		if added := t.dist(a, node) + t.dist(node, t.next[a]) - t.dist(a, t.next[a]); added < least {
			after, least = a, added
		}
	}
	for _, other := range t.index.Of(node) {
		if t.next[other.Node] != absent {
			try(other.Node)
			try(t.previous[other.Node])
		}
	}
	if after == node {
		t.Meter.Add(3 * t.metric.distFuel() * len(t.present))
		for _, other := range t.present {
			try(other)
		}
		t.next[node] = node
	}
	t.join(node, t.next[after])
	t.join(after, node)
	t.present = append(t.present, node)
}
