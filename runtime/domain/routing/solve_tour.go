package routing

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/domain/routing/internal/eax"
	"geak/runtime/internal/near"
	"geak/runtime/internal/tour"
)

const (
	fewestMembers, mostMembers = 16, 600
	// patience is the number of generations with no better child after which a population has settled.
	patience = 3
)

// memberFuel is about what a round costs for each tour that it breeds.
func (t *tourBinding) memberFuel() int64 {
	n := int64(t.nodes)
	return cmp.Or(t.lastMemberFuel, n*(1500+3*n))
}

// LeastRound implements binding.Solver.
func (t *tourBinding) LeastRound() int64 {
	if t.nodes < 3 {
		return 0
	}
	return fewestMembers * t.memberFuel()
}

// Round implements binding.Solver. It breeds as many tours as the fuel allows until they have settled, and
// then again with the given one among them, which any sooner would crowd the others out.
func (t *tourBinding) Round(from []int64, fuel int64, random *rng.Stream) iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		// A population that is cut short has little to show, so some fuel is left to spare.
		members := min(max(3*fuel/(4*t.memberFuel()), fewestMembers), mostMembers)
		founder, began := t.newFounder(), t.Meter.Total()
		p := eax.New(eax.Graph{Size: t.nodes, Directed: !t.symmetric, Matrix: t.matrix, Dist: t.metric.Dist, Near: t.around}, t.Meter, random)
		for range members {
			if p.Add(founder.localOptimum(random)); !yield(nil) {
				return
			}
		}
		for _, last := range [...]bool{false, true} {
			if last {
				p.Add(from)
			}
			for shortest := range p.Evolve(patience) {
				if !yield(shortest) {
					return
				}
			}
		}
		t.lastMemberFuel = 1 + (t.Meter.Total()-began)/members
	}
}

// newFounder is a second binding, whose solution in hand is free to be changed.
func (t *tourBinding) newFounder() *tourBinding {
	if t.around == nil {
		t.around = t.aroundEach()
	}
	founder := &tourBinding{path: t.path, around: t.around}
	founder.setElements(t.node)
	return founder
}

// aroundEach lists each node's few nearest, and the nearest in other directions: those further off that are nearer to
// the node than to any such before them. These join clusters.
func (t *tourBinding) aroundEach() [][]near.Neighbour {
	lists, open := make([][]near.Neighbour, t.nodes), make([]near.Neighbour, t.nodes)
	for node := range int32(t.nodes) {
		t.Meter.Add(4 * t.nodes * t.metric.distFuel())
		t.Meter.Settle()
		list, open := slices.Clone(t.index.Of(node)[:min(secondBreadth, t.index.Width())]), open[:0]
		for other := range int32(t.nodes) {
			if other != node {
				open = append(open, near.Neighbour{Distance: t.dist(node, other), Node: other})
			}
		}
		for len(open) > 0 && len(list) < keptNeighbors {
			nearest := slices.MinFunc(open, func(a, b near.Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
			if !slices.Contains(list, nearest) {
				list = append(list, nearest)
			}
			open = slices.DeleteFunc(open, func(far near.Neighbour) bool {
				return far == nearest || t.dist(nearest.Node, far.Node) <= far.Distance
			})
		}
		lists[node] = list
	}
	return lists
}

// localOptimum takes in hand a tour that mostly goes on to the nearest new node, and descends from it.
func (t *tourBinding) localOptimum(random *rng.Stream) []int64 {
	const blink = 10
	t.Meter.Add(60 * t.nodes)
	list, shuffled, taken := t.Trial[:0], random.Perm(t.nodes), make([]bool, t.nodes)
	queue, nearest := tour.NewQueue(t.nodes), []near.Neighbour(nil)
	for _, node := range shuffled {
		queue.Push(int32(node))
	}
	for len(list) < t.nodes {
		for taken[shuffled[0]] {
			shuffled = shuffled[1:]
		}
		node := int32(shuffled[0])
		if k := slices.IndexFunc(nearest, func(n near.Neighbour) bool { return !taken[n.Node] && random.IntN(blink) != 0 }); k >= 0 {
			node = nearest[k].Node
		}
		list, taken[node], nearest = append(list, int64(node)), true, t.index.Of(node)
	}
	t.Trial = list
	t.Current.Write(0, list)
	tolerance := 1e-12 * math.Abs(t.Evaluate(list))
	for node, ok := queue.Pop(); ok; node, ok = queue.Pop() {
		if moves, deltas := t.Moves(int(t.Current.Pos[node])); len(moves) > 0 && deltas[0] < -tolerance {
			m := moves[0]
			if queue.Push(node, t.at(m.Lo-1), t.at(m.Lo), t.at(m.Hi), t.at(m.Hi+1)); m.Kind != binding.Reverse {
				queue.Push(t.at(m.Mid-1), t.at(m.Mid))
			}
			t.Rearrange(m)
			t.Meter.Settle()
		}
	}
	return t.Current.List
}
