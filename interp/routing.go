package interp

import (
	"math"

	"geak/interp/kernel"
	"geak/lang/ir"
)

var routingNatives = []builtin{
	{ir.RoutingMST, spanningTree},
}

// primStepFuel is the price of adding a node to a tree, besides the pass over those outside it.
const primStepFuel = 24

// spanningTree is Prim's algorithm, from the first of the nodes.
func spanningTree(c *Call) {
	matrix, nodes, penalties := c.object(0), c.flat(c.object(1)), c.flat(c.object(2))
	n, m := matrix.dims[0], len(nodes)
	if matrix.dims[1] != n {
		c.Failf("a spanning tree needs a square matrix, not one of shape %s", tupleText(matrix.shape()))
	}
	if len(penalties) != m {
		c.Failf("there are %d penalties for %d nodes", len(penalties), m)
	}
	if lo, hi := kernel.MinMaxI(nodes); lo < 0 || hi >= int64(n) {
		c.Failf("the nodes go from %d to %d, but the matrix has %d rows", lo, hi, n)
	}
	distances, tree := c.flat(matrix), c.newArray(m)
	c.work(m * (primStepFuel + m/6))

	// The nodes outside the tree, packed at the front of five arrays.
	room := c.scratch(5 * m)
	places, outside, extra, keys, parents := room[:m], room[m:2*m], room[2*m:3*m], room[3*m:4*m], room[4*m:]
	kernel.Iota(places, 0, 1)
	copy(outside, nodes)
	copy(extra, penalties)
	kernel.Fill(keys, math.Float64bits(math.Inf(1)))
	clear(parents)
	for next, last := 0, m-1; last >= 0; last-- {
		place := places[next]
		tree.data[place] = parents[next]
		places[next], outside[next], extra[next], keys[next], parents[next] = places[last], outside[last], extra[last], keys[last], parents[last]
		next, _ = kernel.Relax(keys[:last], parents, distances[int(nodes[place])*n:][:n], outside, extra, float(penalties[place]), place)
	}
	c.returnObject(tree)
}
