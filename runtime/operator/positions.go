package operator

import (
	"geak/compile"
	"geak/interp"
	"geak/lang/types"
	"geak/runtime/binding"
)

// The moves that operators name, in the order of their choices.
const (
	swapMove = iota
	reverseMove
	twoOptMove
	insertMove
	blockMove
	reversedBlockMove
)

// positionMethods are those of ctx that speak of positions, elements and named moves.
func positionMethods() []compile.Method {
	s, i, j := solutionParam(), intParam("i"), intParam("j")
	move := compile.Param{Name: "move", Type: types.Int, Choices: []string{"swap", "reverse", "2opt", "insert", "block", "reversed_block"}}
	length := compile.Param{Name: "length", Type: types.Int, Default: "1"}
	list := types.List(types.Int)
	return []compile.Method{
		{
			Name: "cost", Doc: "The part of the cost that is due to position i.",
			Params: params(s, i), Result: types.Float, Func: metered(cost),
		}, {
			Name: "delta",
			Doc: `The change of cost that a move would bring. "swap" exchanges s[i] and s[j]; "reverse" or "2opt" turns s[i:j+1] round; ` +
				`"insert" is s.insert(j, s.pop(i)); "block" and "reversed_block" move s[i:i+length] so that it starts at j.`,
			Params: params(s, move, i, j, length), Result: types.Float, Func: metered(delta),
		}, {
			Name: "deltas", Doc: "An array of the delta of the move from i to each position in js.",
			Params: params(s, move, i, compile.Param{Name: "js", Type: list}, length), Result: types.Array(types.Float, 1), Func: metered(deltas),
		}, {
			Name: "apply", Doc: "Makes the move on s and returns its delta. It is far faster than changing s by hand.",
			Params: params(s, move, i, j, length), Result: types.Float, Mutates: true, Func: metered(apply),
		}, {
			Name: "neighbors", Doc: "Up to k positions whose elements are the most related to s[i], the most related first.",
			Params: params(s, i, intParam("k")), Result: list, Func: metered(neighbors),
		}, {
			Name: "position", Doc: "The position of an element.",
			Params: params(s, intParam("element")), Result: types.Int, Func: metered(position),
		}, {
			Name: "link", Doc: `The cost of element b right after element a, if ctx.fast("link").`,
			Params: params(intParam("a"), intParam("b")), Result: types.Float, Func: metered(link),
		}, {
			Name: "weight", Doc: "How hard an element is to place.",
			Params: params(s, intParam("element")), Result: types.Float, Func: metered(weight),
		}, {
			Name: "reinsert", Doc: "Takes elements out of s, puts each back in turn where it costs least, and returns the delta.",
			Params: params(s, compile.Param{Name: "elements", Type: list}), Result: types.Float, Mutates: true, Func: metered(reinsert),
		}, {
			Name: "fast",
			Doc: `Whether something is quick and meaningful on this problem: pricing a "swap", "reverse" or "insert"; ctx.link; ` +
				`"local" search, among ctx.neighbors alone; a "scan" of all moves; ctx.reinsert.`,
			Params: params(compile.Param{Name: "ability", Type: types.Int, Choices: binding.AbilityNames()}), Result: types.Bool, Func: metered(fast),
		},
	}
}

// namedMove reads the move that the parameters move, i and length describe, to position j.
func (s *Search) namedMove(c *interp.Call, j int64) binding.Move {
	if n := int64(len(s.state.List)); j == n && c.Int(1) == insertMove { // as list.insert allows
		j--
	}
	from, to := s.position(c, c.Int(2)), s.position(c, j)
	switch c.Int(1) {
	case swapMove:
		return binding.NewSwap(from, to)
	case reverseMove, twoOptMove:
		return binding.NewReverse(from, to)
	case insertMove:
		return binding.NewBlock(from, to, 1, false)
	}
	length, n := c.Int(4), len(s.state.List)
	if length < 1 || length > int64(n-max(from, to)) {
		c.Failf("a block of length %d does not fit at position %d of %d", length, max(from, to), n)
	}
	return binding.NewBlock(from, to, int(length), c.Int(1) == reversedBlockMove)
}

func cost(s *Search, c *interp.Call) {
	s.inHand(c)
	c.ReturnFloat(s.binding.Cost(s.position(c, c.Int(1))))
}

func delta(s *Search, c *interp.Call) {
	s.inHand(c)
	c.ReturnFloat(s.price(s.namedMove(c, c.Int(3))))
}

func deltas(s *Search, c *interp.Call) {
	s.inHand(c)
	targets := c.Ints(3)
	result := c.ReturnFloats(len(targets))
	for k, j := range targets {
		result[k] = s.price(s.namedMove(c, j))
		s.meter.Add(3)
		s.meter.Settle()
	}
}

func apply(s *Search, c *interp.Call) {
	s.inHand(c)
	s.moveList(c, s.namedMove(c, c.Int(3)))
}

func (s *Search) moveList(c *interp.Call, m binding.Move) {
	delta := s.move(m, c.Ints(0))
	c.SetMark(0, s.version)
	c.ReturnFloat(delta)
}

func neighbors(s *Search, c *interp.Call) {
	s.inHand(c)
	k := max(0, min(c.Int(2), int64(len(s.state.List)-1)))
	related := s.binding.Neighbors(s.state.List[s.position(c, c.Int(1))], int(k))
	result := c.ReturnInts(len(related))
	for i, e := range related {
		result[i] = int64(s.state.Pos[e])
	}
}

func position(s *Search, c *interp.Call) {
	s.inHand(c)
	c.ReturnInt(int64(s.state.Pos[s.element(c, c.Int(1))]))
}

func link(s *Search, c *interp.Call) {
	c.ReturnFloat(s.binding.Link(s.element(c, c.Int(0)), s.element(c, c.Int(1))))
}

func weight(s *Search, c *interp.Call) {
	s.inHand(c)
	c.ReturnFloat(s.binding.Weight(s.element(c, c.Int(1))))
}

func reinsert(s *Search, c *interp.Call) {
	s.inHand(c)
	before := s.state.Cost
	cost := s.binding.Reinsert(s.scratch, s.distinct(c, c.Ints(1)), c.Rand())
	s.load(s.scratch, cost)
	s.meter.Add(len(s.scratch) / 8)
	copy(c.Ints(0), s.scratch)
	c.SetMark(0, s.version)
	c.ReturnFloat(cost - before)
}

// distinct returns elements without repeats.
func (s *Search) distinct(c *interp.Call, elements []int64) []int64 {
	s.meter.Add(3*len(elements) + len(s.taken)/64)
	clear(s.taken)
	s.chosen = s.chosen[:0]
	for _, e := range elements {
		if !s.taken[s.element(c, e)] {
			s.taken[e], s.chosen = true, append(s.chosen, e)
		}
	}
	return s.chosen
}

func fast(s *Search, c *interp.Call) {
	is := s.binding.Fast(binding.Ability(c.Int(0)))
	s.answers.other--
	s.answers.refusal = s.answers.refusal || !is
	c.ReturnBool(is)
}

// answers are what ctx has told the operator that ran last.
type answers struct {
	version uint64 // of the solution that it was given
	refusal bool   // something is not fast
	other   int    // calls of any other method
}

// Declined reports whether that operator does not apply here: it was told that something is not fast,
// asked nothing else, and changed nothing.
func (s *Search) Declined() bool { return s.answers == answers{version: s.version, refusal: true} }
