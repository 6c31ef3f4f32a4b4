package eax

import "iter"

// links holds each node's two neighbours. Which is before and which after matters only to directed edges.
type links [][2]int32

const (
	before, after = 0, 1
	absent        = -1
)

// change adds an edge, with the sign 1, or takes it away, with -1.
type change struct{ from, to, sign int32 }

func (c change) undone() change { return change{c.from, c.to, -c.sign} }

func (l links) change(c change) {
	if c.sign > 0 {
		l.put(c.from, after, absent, c.to)
		l.put(c.to, before, absent, c.from)
	} else {
		l.put(c.from, after, c.to, absent)
		l.put(c.to, before, c.from, absent)
	}
}

// put replaces a node's link, on the given side if it is there.
func (l links) put(node int32, side int, old, other int32) {
	if l[node][side] != old {
		side = 1 - side
	}
	l[node][side] = other
}

// cycles is the scratch space of alternatingCycles.
type cycles struct {
	unused [2]links   // by parent: the edges that the other lacks, and no walk has taken
	step   [][2]int32 // where in the walk a node is left by each parent's edge
	starts []int32
	walk   []int32
	cycle  []int32
}

func newCycles(n int) cycles {
	return cycles{unused: [2]links{make(links, n), make(links, n)}, step: make([][2]int32, n)}
}

// alternatingCycles yields some cycles with no edge in common. An edge of a leads from each of a cycle's even places
// to the next, and one of b from each later even place back to the odd one before it. The last node is the first.
func (p *Population) alternatingCycles(a, b *member, most int) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		c := &p.cycles
		p.findDifferences(a, b)
		c.walk = c.walk[:0]
		for most > 0 {
			if len(c.walk) <= 1 && !p.startWalk() {
				return
			}
			p.meter.Add(19)
			at := len(c.walk) - 1
			c.step[c.walk[at]][at&1] = int32(at)
			node := p.leave(c.walk[at], at&1)
			c.walk = append(c.walk, node)
			from := int(c.step[node][(at+1)&1])
			if from > at || from&1 == at&1 || c.walk[from] != node {
				continue
			}
			c.cycle = append(c.cycle[:0], c.walk[from+from&1:]...)
			if from&1 == 1 {
				c.cycle = append(c.cycle, c.cycle[0])
			}
			c.walk = c.walk[:from+1]
			if most--; !yield(c.cycle) {
				return
			}
		}
	}
}

func (p *Population) findDifferences(a, b *member) {
	c := &p.cycles
	c.starts = c.starts[:0]
	for node, ours := range a.links {
		theirs := b.links[node]
		if !p.Directed {
			if ours[before] == theirs[after] || ours[after] == theirs[before] {
				theirs[before], theirs[after] = theirs[after], theirs[before]
			}
		}
		if ours == theirs {
			continue
		}
		for side := range ours {
			if ours[side] == theirs[side] {
				ours[side], theirs[side] = absent, absent
			}
		}
		if p.Directed { // a walk follows the first parent's edges, and goes against the second's
			ours[before], theirs[after] = absent, absent
		}
		c.unused[0][node], c.unused[1][node], c.starts = ours, theirs, append(c.starts, int32(node))
	}
	p.meter.Add(3*p.Size + 10*len(c.starts))
}

// startWalk begins at a random node that has an unused edge of the first parent.
func (p *Population) startWalk() bool {
	for c := &p.cycles; len(c.starts) > 0; {
		k := p.random.IntN(len(c.starts))
		if node := c.starts[k]; c.unused[0][node] != [2]int32{absent, absent} {
			c.walk = append(c.walk[:0], node)
			return true
		}
		c.starts[k] = c.starts[len(c.starts)-1]
		c.starts = c.starts[:len(c.starts)-1]
	}
	return false
}

// leave takes one of a parent's unused edges from a node, and returns its other end.
func (p *Population) leave(node int32, parent int) int32 {
	unused := p.cycles.unused[parent]
	side := p.random.Uint64() & 1
	if unused[node][side] == absent {
		side = 1 - side
	}
	other := unused[node][side]
	if unused[node][side] = absent; !p.Directed {
		unused.put(other, before, node, absent)
	}
	return other
}
