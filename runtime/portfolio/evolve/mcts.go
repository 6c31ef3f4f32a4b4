package evolve

import (
	"context"
	"math"
	"slices"

	"geak/interp/kernel"
)

const (
	mctsRoots       = 4
	mctsElites      = 10
	mctsDepth       = 10
	mctsExploration = 0.1 // at the start; it falls to 0 with the budget
)

// node is a program in the search tree of MCTS-AHD.
type node struct {
	program     *candidate // nil at the root
	parent      int
	children    []int
	depth       int
	visits      int
	cost        float64      // its program's at a leaf, and else the least of its children's
	descendants []*candidate // of a child of the root: the programs in its subtree
}

// mcts is MCTS-AHD. It descends by UCT, widens the nodes on the way that have few children for their
// visits, and expands the leaf by six prompts.
type mcts struct {
	*run
	nodes       []*node
	elites      []*candidate
	best, worst float64
	planned     []*proposal
}

func newMCTS(_ context.Context, r *run) strategy {
	s := &mcts{run: r, nodes: []*node{{}}, best: math.Inf(1), worst: math.Inf(-1)}
	for _, c := range r.first {
		s.attach(c, 0)
	}
	for range mctsRoots - len(r.first) {
		s.planNewRoot()
	}
	return s
}

func (s *mcts) propose(idle bool) *proposal {
	if len(s.planned) == 0 {
		if !idle {
			return nil
		}
		s.expand(s.descend())
	}
	p := s.planned[0]
	s.planned = s.planned[1:]
	return p
}

func (s *mcts) plan(place int, operation string, parents ...*candidate) {
	p := eohProposal(operation, parents)
	p.place = place
	s.planned = append(s.planned, p)
}

// planNewRoot asks for a program unlike one from each of two to five subtrees.
func (s *mcts) planNewRoot() {
	subtrees := s.nodes[0].children
	var unlike []*candidate
	for _, i := range s.random.Perm(len(subtrees))[:min(2+s.random.IntN(4), len(subtrees))] {
		unlike = append(unlike, uniformly(&s.random, s.nodes[subtrees[i]].descendants))
	}
	s.plan(0, "e1", unlike...)
}

func (s *mcts) planCrossover(place int) {
	parents := []*candidate{s.nodes[place].program}
	if others := without(s.elites, parents[0]); len(others) > 0 {
		parents = append(parents, byGentleRank(&s.random, others))
	}
	s.plan(place, "e2", parents...)
}

func (s *mcts) descend() (place int) {
	for n := s.nodes[0]; len(n.children) > 0 && n.depth < mctsDepth; n = s.nodes[place] {
		switch narrow := int(math.Sqrt(float64(n.visits))) > len(n.children); {
		case narrow && place == 0:
			s.planNewRoot()
		case narrow:
			s.planCrossover(place)
		}
		place = n.children[0]
		for _, child := range n.children {
			if s.uct(child) > s.uct(place) {
				place = child
			}
		}
	}
	return place
}

func (s *mcts) uct(place int) float64 {
	n := s.nodes[place]
	quality := 0.0
	if s.worst > s.best {
		quality = (s.worst - n.cost) / (s.worst - s.best)
	}
	left := 1 - float64(s.evaluations)/float64(s.Evaluations)
	return quality + float64(mctsExploration*left*math.Sqrt(kernel.Log(float64(s.nodes[n.parent].visits+1))/float64(n.visits)))
}

func (s *mcts) expand(leaf int) {
	s.planCrossover(leaf)
	for _, operation := range []string{"m1", "m1", "m2", "m2"} {
		s.plan(leaf, operation, s.nodes[leaf].program)
	}
	var path []*candidate
	for place := leaf; place != 0; place = s.nodes[place].parent {
		path = append(path, s.nodes[place].program)
	}
	if len(path) > 1 {
		s.plan(leaf, "s1", betterFirst(path...)...)
	}
}

func (s *mcts) accept(c *candidate) {
	if c.ok() {
		s.attach(c, c.proposal.place)
	}
}

// attach adds a leaf, and passes its cost and its visit up to the root.
func (s *mcts) attach(c *candidate, parent int) {
	leaf := &node{program: c, parent: parent, depth: s.nodes[parent].depth + 1, visits: 1, cost: c.Fitness}
	s.nodes[parent].children = append(s.nodes[parent].children, len(s.nodes))
	s.nodes = append(s.nodes, leaf)
	s.elites = fittest(append(slices.Clone(s.elites), c), mctsElites)
	s.best, s.worst = min(s.best, c.Fitness), max(s.worst, c.Fitness)
	for n := leaf; n.depth > 0; {
		if n.depth == 1 {
			n.descendants = append(n.descendants, c)
		}
		n = s.nodes[n.parent]
		n.visits++
		n.cost = math.Inf(1)
		for _, child := range n.children {
			n.cost = min(n.cost, s.nodes[child].cost)
		}
	}
}
