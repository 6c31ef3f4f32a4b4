package binding

import (
	"geak/runtime/problem"
	"geak/runtime/problem/near"
)

const (
	largestMatrix = 1500 // up to this size, looking a distance up beats computing it
	keptNeighbors = 24
)

// path is what tours and routes have in common: the list is a closed walk through nodes, and
// its length is the sum of its links.
type path struct {
	base
	Permutations
	metric    *problem.Metric
	matrix    []float64 // nil on large instances
	nodes     int
	stride    int32
	symmetric bool
	node      []int32 // of each element
	depots    int     // 1 if the walk closes through node 0, and 0 if from its last node to its first
	index     *near.Index
}

func newPath(metric *problem.Metric, node []int32, depots int, meter *Meter) path {
	p := path{
		base: newBase(len(node), meter), Permutations: NewPermutations(len(node)),
		metric: metric, nodes: metric.Size(), symmetric: metric.Symmetric(), node: node, depots: depots,
		index: near.New(metric, depots, keptNeighbors, meter.Add),
	}
	if p.nodes <= largestMatrix || metric.Points() == nil {
		p.matrix, p.stride = metric.Matrix(), int32(p.nodes)
	}
	return p
}

func (p *path) dist(a, b int32) float64 {
	if p.matrix == nil {
		return p.far(a, b)
	}
	return p.matrix[a*p.stride+b]
}

// far is apart from dist so that dist stays small enough to be inlined.
//
//go:noinline
func (p *path) far(a, b int32) float64 { return p.metric.Dist(int(a), int(b)) }

// at is the node at a position from -1 to the list's length.
func (p *path) at(i int32) int32 {
	list := p.state.List
	switch {
	case uint(i) < uint(len(list)):
		return p.node[list[i]]
	case p.depots > 0:
		return 0
	case i < 0:
		return p.node[list[len(list)-1]]
	}
	return p.node[list[0]]
}

func (p *path) Link(a, b int64) float64 { return p.dist(p.node[a], p.node[b]) }

// Cost is the length of the two links of a position.
func (p *path) Cost(i int) float64 {
	here := int32(i)
	return p.dist(p.at(here-1), p.at(here)) + p.dist(p.at(here), p.at(here+1))
}

// linkDelta is the change that a move brings to the walk's length.
func (p *path) linkDelta(m Move) float64 {
	p.meter.Add(14)
	pieces, count := m.Pieces()
	wholeCycle := p.depots == 0 && m.Span() == len(p.node)
	last := p.at(m.Lo - 1)
	if wholeCycle {
		last = p.at(pieces[count-1].Last)
	}
	var added, removed float64
	for _, piece := range pieces[:count] {
		cut := min(piece.First, piece.Last)
		removed += p.dist(p.at(cut-1), p.at(cut))
		added += p.dist(last, p.at(piece.First))
		last = p.at(piece.Last)
		if !p.symmetric && piece.First > piece.Last {
			added += p.turningCost(piece)
		}
	}
	if !wholeCycle {
		next := p.at(m.Hi + 1)
		removed += p.dist(p.at(m.Hi), next)
		added += p.dist(last, next)
	}
	return added - removed
}

// turningCost is how much longer a piece is backwards.
func (p *path) turningCost(piece Piece) float64 {
	p.meter.Add(2 * int(piece.First-piece.Last))
	extra := 0.0
	for i := piece.Last; i < piece.First; i++ {
		extra += p.dist(p.at(i+1), p.at(i)) - p.dist(p.at(i), p.at(i+1))
	}
	return extra
}

// cutLinks records the links that a move gives up.
func (p *path) cutLinks(m Move) {
	p.history.tick()
	pieces, count := m.Pieces()
	for _, piece := range pieces[:count] {
		cut := min(piece.First, piece.Last)
		p.history.giveUp(p.linkAt(cut-1, cut))
	}
	p.history.giveUp(p.linkAt(m.Hi, m.Hi+1))
}

// Age is that of the youngest link that the move would bring back.
func (p *path) Age(m Move) int64 {
	pieces, count := m.Pieces()
	age, last := int64(Never), m.Lo-1
	for _, piece := range pieces[:count] {
		age, last = min(age, p.history.age(p.linkAt(last, piece.First))), piece.Last
	}
	return min(age, p.history.age(p.linkAt(last, m.Hi+1)))
}

func (p *path) linkAt(i, j int32) (a, b int64) {
	a, b = int64(p.at(i)), int64(p.at(j))
	return min(a, b), max(a, b)
}

// Neighbors are the elements of the nearest nodes. The depot is nobody's neighbour.
func (p *path) Neighbors(e int64, k int) []int32 {
	node, first := p.node[e], p.depots
	if k > p.index.Width() {
		p.meter.Add(p.nodes * near.DistanceFuel(p.metric))
		return p.ranked(e, p.nodes-first, k, func(other int) float64 { return p.dist(node, p.node[other]) })
	}
	p.meter.Add(k)
	p.related = p.related[:0]
	for _, other := range p.index.Of(node)[:k] {
		p.related = append(p.related, other.Node-int32(first))
	}
	return p.related
}

// everyMove gathers what offerMovesOf offers at position i, or Everywhere.
func (p *path) everyMove(i int, offerMovesOf func(i int32)) ([]Move, []float64) {
	p.clearOffers()
	if i != Everywhere {
		offerMovesOf(int32(i))
		return p.moves, p.estimates
	}
	for i := range p.state.List {
		offerMovesOf(int32(i))
		p.meter.Settle()
	}
	return p.moves, p.estimates
}
