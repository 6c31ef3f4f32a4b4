// Package near finds the nearest nodes of a routing instance, without a distance matrix.
package near

import (
	"cmp"
	"slices"

	"geak/runtime/problem"
)

// Index holds the nearest nodes of every node. A node's list is made when it is first asked for,
// so that a deadline holds on the largest instances. It serves one goroutine.
type Index struct {
	metric *problem.Metric
	charge func(fuel int)
	first  int
	width  int
	lists  [][]Neighbor
	store  []Neighbor
	tree   []treePoint // a k-d tree in one array, or nil if the metric is not planar
	found  shortlist
}

// Neighbor is a node and the distance to it.
type Neighbor struct {
	Node     int32
	Distance float64
}

type treePoint struct {
	at     [2]float64
	node   int32
	axis   int8 // of the split at this point
	sorted bool // the stretch whose middle this is has been split
}

const treeLeaf = 8

// New returns an index of up to width neighbours a node. Nodes below first, such as a depot, are
// nobody's neighbours. All work is told to charge, in units of about a nanosecond.
func New(metric *problem.Metric, first, width int, charge func(fuel int)) *Index {
	n := metric.Size()
	index := &Index{metric: metric, charge: charge, first: first, lists: make([][]Neighbor, n)}
	index.width = max(min(width, n-first-1), 0)
	if metric.Planar() {
		index.tree = make([]treePoint, 0, n)
		for node, p := range metric.Points()[first:] {
			index.tree = append(index.tree, treePoint{at: [2]float64{p.X, p.Y}, node: int32(first + node)})
		}
	}
	return index
}

// Width is the length of every list.
func (n *Index) Width() int { return n.width }

// Of lists the nodes nearest to one, the nearest first.
func (n *Index) Of(node int32) []Neighbor {
	if list := n.lists[node]; list != nil {
		return list
	}
	return n.find(node)
}

func (n *Index) find(node int32) []Neighbor {
	if len(n.store) <= n.width {
		n.store = make([]Neighbor, 1+n.width*min(len(n.lists), 1024))
	}
	list := n.store[:0:n.width]
	n.store = n.store[n.width:]
	if n.width > 0 {
		for _, entry := range n.candidates(node) {
			list = append(list, Neighbor{entry.index, n.metric.Dist(int(node), int(entry.index))})
		}
	}
	slices.SortStableFunc(list, func(a, b Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
	n.lists[node] = list
	return list
}

func (n *Index) candidates(node int32) shortlist {
	n.found = slices.Grow(n.found[:0], n.width)[:0:n.width]
	if n.tree != nil {
		n.charge(120 * n.width)
		p := n.metric.Points()[node]
		n.search(n.tree, [2]float64{p.X, p.Y}, node)
		return n.found
	}
	n.charge(len(n.lists) * DistanceFuel(n.metric))
	for other := n.first; other < len(n.lists); other++ {
		if d := n.metric.Dist(int(node), other); other != int(node) && d < n.found.bound() {
			n.found = n.found.with(scored{int32(other), d})
		}
	}
	return n.found
}

// DistanceFuel is the cost of Metric.Dist.
func DistanceFuel(metric *problem.Metric) int {
	if metric.Planar() || metric.Points() == nil {
		return 4
	}
	return 60
}

func (n *Index) search(tree []treePoint, at [2]float64, skip int32) {
	if len(tree) <= treeLeaf {
		for k := range tree {
			n.visit(&tree[k], at, skip)
		}
		return
	}
	mid := len(tree) / 2
	if !tree[mid].sorted {
		n.split(tree)
	}
	near, far := tree[:mid], tree[mid+1:]
	offset := at[tree[mid].axis] - tree[mid].at[tree[mid].axis]
	if offset > 0 {
		near, far = far, near
	}
	n.search(near, at, skip)
	n.visit(&tree[mid], at, skip)
	if offset*offset < n.found.bound() {
		n.search(far, at, skip)
	}
}

func (n *Index) visit(p *treePoint, at [2]float64, skip int32) {
	dx, dy := p.at[0]-at[0], p.at[1]-at[1]
	if d := float64(dx*dx) + float64(dy*dy); d < n.found.bound() && p.node != skip {
		n.found = n.found.with(scored{p.node, d})
	}
}

// split orders a stretch of the tree along its wider axis.
func (n *Index) split(tree []treePoint) {
	n.charge(60 * len(tree))
	lo, hi := tree[0].at, tree[0].at
	for _, p := range tree {
		lo = [2]float64{min(lo[0], p.at[0]), min(lo[1], p.at[1])}
		hi = [2]float64{max(hi[0], p.at[0]), max(hi[1], p.at[1])}
	}
	var axis int8
	if hi[1]-lo[1] > hi[0]-lo[0] {
		axis = 1
	}
	slices.SortFunc(tree, func(a, b treePoint) int {
		return cmp.Or(cmp.Compare(a.at[axis], b.at[axis]), cmp.Compare(a.node, b.node))
	})
	tree[len(tree)/2].axis, tree[len(tree)/2].sorted = axis, true
}
