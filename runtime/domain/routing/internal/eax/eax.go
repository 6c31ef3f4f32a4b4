// Package eax shortens tours by Nagata and Kobayashi's genetic algorithm with edge assembly crossover.
//
// Where two tours differ, their edges form cycles that alternate between the one and the other. A child is the
// first tour with one such cycle's edges exchanged, and with the subtours that this leaves joined again. It
// replaces that tour alone, and is chosen so that the population's edges stay varied for as long as possible.
//
// Where distances have a direction, so has every edge, and no path is ever turned round.
package eax

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/internal/near"
)

// Graph is the nodes that tours lead through.
type Graph struct {
	Size     int
	Directed bool
	Matrix   []float64                  // Size × Size, or nil
	Dist     func(from, to int) float64 // serves where there is no Matrix
	Near     [][]near.Neighbour         // by node: those that it is likely to be linked to, the nearest first
}

func (g *Graph) dist(a, b int32) float64 {
	if g.Matrix == nil {
		return g.Dist(int(a), int(b))
	}
	return g.Matrix[int(a)*g.Size+int(b)]
}

// Population is the tours that are bred. It serves one goroutine.
type Population struct {
	Graph
	meter    *binding.Meter
	shortest float64
	random   *rng.Stream
	members  []*member
	// By node, the nearest first: its few nearest, and all that a first member links it to. So every subtour has a way out.
	candidates [][]near.Neighbour
	shares     [][]share // by node: the edges from it that members have
	entropy    []float64 // what an edge adds to the population's, by the number of members that have it
	cycles     cycles
	child      child
	kept       []change // those of the best child so far
}

type member struct {
	order, place []int32
	links        links
	length       float64
}

type share struct{ to, members int32 }

// New returns an empty population.
func New(g Graph, meter *binding.Meter, random *rng.Stream) *Population {
	candidates := make([][]near.Neighbour, g.Size)
	for node := range candidates {
		candidates[node] = slices.Clone(g.Near[node])
	}
	return &Population{
		Graph: g, meter: meter, random: random, shortest: math.Inf(1), candidates: candidates, shares: make([][]share, g.Size),
		entropy: []float64{0}, cycles: newCycles(g.Size), child: child{mark: make([]int, g.Size)},
	}
}

// Add makes a tour a member.
func (p *Population) Add(tour []int64) {
	m := &member{order: make([]int32, p.Size), place: make([]int32, p.Size), links: make(links, p.Size)}
	last := int32(tour[p.Size-1])
	for i, e := range tour {
		node := int32(e)
		m.order[i], m.place[node], m.links[last][after], m.links[node][before] = node, int32(i), node, last
		m.length += p.dist(last, node)
		if s := p.share(last, node); s.members == 0 {
			p.addCandidate(last, node)
			p.addCandidate(node, last)
		}
		p.share(last, node).members++
		last = node
	}
	count := float64(len(p.entropy))
	p.members, p.entropy = append(p.members, m), append(p.entropy, -count*kernel.Log(count))
	p.meter.Add(48 * p.Size)
}

func (p *Population) addCandidate(from, to int32) {
	list, added := p.candidates[from], near.Neighbour{Distance: p.dist(from, to), Node: to}
	if !slices.Contains(list, added) {
		at, _ := slices.BinarySearchFunc(list, added, func(a, b near.Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
		p.candidates[from] = slices.Insert(list, at, added)
	}
}

func (p *Population) share(a, b int32) *share {
	if !p.Directed && a > b {
		a, b = b, a
	}
	for k := range p.shares[a] {
		if s := &p.shares[a][k]; s.to == b {
			return s
		}
	}
	p.shares[a] = append(p.shares[a], share{to: b})
	return &p.shares[a][len(p.shares[a])-1]
}

// Evolve breeds until so many generations have passed without a better child. It yields each tour that is shorter
// than all members before it, valid until the next, and nil after every other crossing.
func (p *Population) Evolve(patience int) iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		tour := make([]int64, p.Size)
		for idle := 0; idle < patience; idle++ {
			p.random.Shuffle(len(p.members), func(i, j int) { p.members[i], p.members[j] = p.members[j], p.members[i] })
			for i, m := range p.members {
				if p.breed(m, p.members[(i+1)%len(p.members)]) {
					idle = -1
				}
				p.meter.Settle()
				var news []int64
				if m.length < p.shortest {
					for k, node := range m.order {
						tour[k] = int64(node)
					}
					p.shortest, news = m.length, tour
				}
				if !yield(news) {
					return
				}
			}
		}
	}
}

// breed crosses two members, and replaces the first by the best child that is shorter, if there is one.
func (p *Population) breed(a, b *member) bool {
	const children = 30
	best, gain, tolerance := 0.0, 0.0, 1e-12*math.Abs(a.length)
	for cycle := range p.alternatingCycles(a, b, children) {
		// A copy of the other parent would bring nothing new.
		if delta := p.makeChild(a, cycle); delta < -tolerance && a.length+delta != b.length {
			const leastLoss = 1e-6
			if merit := -delta / max(p.entropyLost(), leastLoss); merit > best {
				best, gain, p.kept = merit, -delta, append(p.kept[:0], p.child.changes...)
			}
		}
		for _, c := range slices.Backward(p.child.changes) {
			a.links.change(c.undone())
		}
	}
	if best > 0 {
		p.replace(a, gain)
	}
	return best > 0
}

// entropyLost is how much less varied the edges would be with the child in its parent's place.
func (p *Population) entropyLost() (lost float64) {
	p.meter.Add(40 * len(p.child.changes))
	for _, c := range p.child.changes {
		s := p.share(c.from, c.to)
		lost += p.entropy[s.members] - p.entropy[s.members+c.sign]
		s.members += c.sign
	}
	for _, c := range p.child.changes {
		p.share(c.from, c.to).members -= c.sign
	}
	return lost
}

func (p *Population) replace(m *member, gain float64) {
	for _, c := range p.kept {
		m.links.change(c)
		p.share(c.from, c.to).members += c.sign
	}
	last, node := m.links[0][before], int32(0)
	for i := range m.order {
		m.order[i], m.place[node] = node, int32(i)
		last, node = node, m.links[node][before]^m.links[node][after]^last
	}
	m.length -= gain
	p.meter.Add(3 * p.Size)
}
