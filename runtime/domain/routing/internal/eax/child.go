package eax

import (
	"math"
	"slices"
)

// child is a parent whose links have been changed. The edges that a cycle took away cut the parent's order
// into paths, of which every subtour is a union.
type child struct {
	changes []change
	starts  []int32 // of the paths in the parent's order, ascending; the last path goes round its end
	subtour []int32 // by path: a path of the same subtour, which is itself for just one of them
	size    []int   // by such a path: its subtour's nodes
	nodes   []int32 // of the subtour that is being joined to another
	mark    []int   // by node: joins, if it is among them
	joins   int
}

// makeChild changes a parent's links into those of its child by a cycle, and returns the change of length.
// It gives up, with +Inf, on a child that is unlikely to be shorter.
func (p *Population) makeChild(parent *member, cycle []int32) (delta float64) {
	c := &p.child
	c.changes, c.starts = c.changes[:0], c.starts[:0]
	p.meter.Add(6 * len(cycle))
	for k := 1; k < len(cycle); k += 2 {
		delta += p.dist(cycle[k+1], cycle[k]) - p.dist(cycle[k-1], cycle[k])
	}
	if delta >= 0 {
		return math.Inf(1)
	}
	p.meter.Add(48 * len(cycle))
	for k := 1; k < len(cycle); k += 2 {
		c.change(parent, cycle[k-1], cycle[k], -1)
		i, j := parent.place[cycle[k-1]], parent.place[cycle[k]]
		if max(i, j)-min(i, j) == 1 {
			c.starts = append(c.starts, max(i, j))
		} else {
			c.starts = append(c.starts, 0)
		}
	}
	slices.Sort(c.starts)
	c.subtour, c.size = c.subtour[:0], c.size[:0]
	for path, start := range c.starts {
		c.subtour, c.size = append(c.subtour, int32(path)), append(c.size, int(c.end(path)-start))
	}
	subtours := len(c.starts)
	for k := 1; k < len(cycle); k += 2 {
		c.change(parent, cycle[k+1], cycle[k], 1)
		subtours -= c.unite(parent, cycle[k+1], cycle[k])
	}
	for ; subtours > 1; subtours-- {
		if delta >= 0 {
			return math.Inf(1)
		}
		delta += p.joinSmallest(parent)
	}
	return delta
}

func (c *child) change(parent *member, from, to, sign int32) {
	c.changes = append(c.changes, change{from, to, sign})
	parent.links.change(change{from, to, sign})
}

// end is where the next path starts, counted on past the end of the order.
func (c *child) end(path int) int32 {
	if path+1 < len(c.starts) {
		return c.starts[path+1]
	}
	return c.starts[0] + int32(len(c.mark))
}

func (c *child) subtourOf(path int32) int32 {
	for c.subtour[path] != path {
		c.subtour[path] = c.subtour[c.subtour[path]]
		path = c.subtour[path]
	}
	return path
}

func (c *child) subtourAt(place int32) int32 {
	next, _ := slices.BinarySearch(c.starts, place+1)
	if next == 0 {
		next = len(c.starts)
	}
	return c.subtourOf(int32(next - 1))
}

// unite notes that two nodes are in one subtour, and returns how many fewer subtours that makes.
func (c *child) unite(parent *member, a, b int32) int {
	x, y := c.subtourAt(parent.place[a]), c.subtourAt(parent.place[b])
	if x == y {
		return 0
	}
	c.subtour[y], c.size[x] = x, c.size[x]+c.size[y]
	return 1
}

func (c *child) markSmallest(parent *member) {
	smallest := c.subtourOf(0)
	for path, subtour := range c.subtour {
		if int(subtour) == path && c.size[path] < c.size[smallest] {
			smallest = subtour
		}
	}
	c.nodes, c.joins = c.nodes[:0], c.joins+1
	for path, start := range c.starts {
		if n, end := int32(len(c.mark)), c.end(path); c.subtourOf(int32(path)) == smallest {
			c.nodes = append(append(c.nodes, parent.order[start:min(end, n)]...), parent.order[:max(end-n, 0)]...)
		}
	}
	for _, node := range c.nodes {
		c.mark[node] = c.joins
	}
}

// joinSmallest joins the smallest subtour to another by the cheapest exchange of two edges among the candidates,
// and returns the change of length.
func (p *Population) joinSmallest(parent *member) float64 {
	c := &p.child
	c.markSmallest(parent)
	p.meter.Add(160 + 10*len(c.starts) + 19*len(c.nodes))
	// The edges u-x and y-v give way to u-v and y-x.
	var u, x, v, y int32
	least, sides := math.Inf(1), 2
	if p.Directed {
		sides = 1
	}
	for _, node := range c.nodes {
		ours := [2]int32{parent.links[node][after], parent.links[node][before]}
		cut := [2]float64{p.dist(node, ours[0]), p.dist(node, ours[sides-1])}
		for _, other := range p.candidates[node] {
			// Seen from one of its two new edges, an exchange is seldom much cheaper than this.
			if other.Distance-max(cut[0], cut[1]) > least {
				break
			}
			if c.mark[other.Node] == c.joins {
				continue
			}
			p.meter.Add(56)
			for _, theirs := range parent.links[other.Node][:sides] {
				open := other.Distance - p.dist(theirs, other.Node)
				for side, next := range ours[:sides] {
					if delta := open - cut[side] + p.dist(theirs, next); delta < least {
						least, u, x, v, y = delta, node, next, other.Node, theirs
					}
				}
			}
		}
	}
	c.change(parent, u, x, -1)
	c.change(parent, y, v, -1)
	c.change(parent, u, v, 1)
	c.change(parent, y, x, 1)
	c.unite(parent, u, v)
	return least
}
