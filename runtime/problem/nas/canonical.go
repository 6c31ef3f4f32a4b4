package nas

import (
	"errors"
	"slices"
)

// nodes is the number of nodes in a NAS-Bench-Graph architecture, without the input, which is node 0.
const nodes = 4

var errAllSkips = errors.New("a graph of four skips has nothing to train, and no row")

// graph holds the parent and the operation of nodes 1 to 4, at indices 0 to 3.
type graph struct{ parent, op [nodes]int8 }

// shapes are the benchmark's nine standard link vectors, in the order of their numbers in its keys.
var shapes = [...][nodes]int8{
	{0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, 1, 2}, {0, 0, 1, 3}, {0, 1, 1, 1}, {0, 1, 1, 2}, {0, 1, 2, 2}, {0, 1, 2, 3},
}

// relabelling turns a link vector into a standard shape; from names the old node behind each new one.
type relabelling struct {
	shape int8
	from  [nodes]int8
}

// relabellings is indexed by the parents of nodes 2, 3 and 4.
var relabellings = [2][3][4]relabelling{{
	{{0, [4]int8{1, 2, 3, 4}}, {1, [4]int8{1, 2, 3, 4}}, {1, [4]int8{2, 1, 3, 4}}, {1, [4]int8{3, 1, 2, 4}}},
	{{1, [4]int8{1, 2, 4, 3}}, {2, [4]int8{1, 2, 3, 4}}, {3, [4]int8{1, 2, 3, 4}}, {4, [4]int8{1, 2, 3, 4}}},
	{{1, [4]int8{2, 1, 4, 3}}, {3, [4]int8{2, 1, 3, 4}}, {2, [4]int8{2, 1, 3, 4}}, {4, [4]int8{2, 1, 3, 4}}},
}, {
	{{1, [4]int8{1, 3, 4, 2}}, {2, [4]int8{1, 3, 2, 4}}, {4, [4]int8{1, 3, 2, 4}}, {3, [4]int8{1, 3, 2, 4}}},
	{{2, [4]int8{1, 4, 2, 3}}, {5, [4]int8{1, 2, 3, 4}}, {6, [4]int8{1, 2, 3, 4}}, {6, [4]int8{1, 3, 2, 4}}},
	{{4, [4]int8{1, 4, 2, 3}}, {6, [4]int8{1, 2, 4, 3}}, {7, [4]int8{1, 2, 3, 4}}, {8, [4]int8{1, 2, 3, 4}}},
}}

// empty reports whether a is a graph of skips alone.
func (s *Space) empty(a []int64) bool {
	return s.Links > 0 && !slices.ContainsFunc(a[s.Links:], func(op int64) bool { return op != int64(s.Skip) })
}

// canonicalise rewrites a as the one encoding of its architecture that has a row in the table.
func (s *Space) canonicalise(a []int64) {
	if s.Links == 0 {
		return
	}
	links, ops, skip := a[:s.Links], a[s.Links:], int8(s.Skip)
	var g graph
	for i, parent := range links {
		g.parent[i+1] = int8(parent)
	}
	for i, op := range ops {
		g.op[i] = int8(op)
	}
	g.standardise()
	for k := int8(1); k <= nodes; k++ {
		if g.op[k-1] == skip && !g.tapsHiddenState(k, skip) {
			g.moveToFront(k)
		}
	}
	g.sortTwins(g.standardise())
	for i := range links {
		links[i] = int64(g.parent[i+1])
	}
	for i := range ops {
		ops[i] = int64(g.op[i])
	}
}

// standardise renumbers the nodes so that the links are a standard shape, and returns its number.
func (g *graph) standardise() int8 {
	r, old := relabellings[g.parent[1]][g.parent[2]][g.parent[3]], g.op
	g.parent = shapes[r.shape]
	for i, from := range r.from {
		g.op[i] = old[from-1]
	}
	return r.shape
}

// tapsHiddenState reports whether skip k brings an inner node's output to the readout, and so must stay.
func (g *graph) tapsHiddenState(k, skip int8) bool {
	sibling := false
	for i, parent := range g.parent {
		if parent == k {
			return false
		}
		sibling = sibling || int8(i+1) != k && parent == g.parent[k-1]
	}
	for ancestor := g.parent[k-1]; sibling && ancestor != 0; ancestor = g.parent[ancestor-1] {
		if g.op[ancestor-1] != skip {
			return true
		}
	}
	return false
}

// moveToFront makes node k the first node, and hands its children to its parent.
func (g *graph) moveToFront(k int8) {
	moved, next := graph{op: [nodes]int8{g.op[k-1]}}, 1
	for i, parent := range g.parent {
		switch {
		case int8(i+1) == k:
			continue
		case parent == k:
			parent = g.parent[k-1] + 1
		case parent < k:
			parent++
		}
		moved.parent[next], moved.op[next] = parent, g.op[i]
		next++
	}
	*g = moved
}

// sortTwins orders the operations of the nodes that the shape does not tell apart.
func (g *graph) sortTwins(shape int8) {
	switch op := &g.op; shape {
	case 0:
		slices.Sort(op[:])
	case 1:
		slices.Sort(op[1:3])
	case 2, 7:
		slices.Sort(op[2:])
	case 5:
		slices.Sort(op[1:])
	case 3:
		if op[0] > op[1] || op[0] == op[1] && op[2] > op[3] {
			*op = [nodes]int8{op[1], op[0], op[3], op[2]}
		}
	}
}
