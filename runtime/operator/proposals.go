package operator

import (
	"math"

	"geak/compile"
	"geak/interp"
	"geak/interp/kernel"
	"geak/lang/types"
	"geak/runtime/binding"
)

// proposalMethods are those of ctx that speak of the moves which the problem itself proposes.
// Operators hold such a move as a number.
func proposalMethods() []compile.Method {
	s, move := solutionParam(), intParam("move")
	i := compile.Param{Name: "i", Type: types.Int, Default: "-1"}
	tenure := compile.Param{Name: "tenure", Type: types.Int, Default: "0"}
	aspiration := compile.Param{Name: "aspiration", Type: types.Float, Default: "0.0"}
	return []compile.Method{
		{
			Name: "moves", Doc: "An array of the moves that the problem finds promising at position i, or anywhere if i is -1.",
			Params: params(s, i), Result: types.Array(types.Int, 1), Func: metered(moves),
		}, {
			Name: "estimates", Doc: "An array of quick estimates of the deltas of ctx.moves(s, i).",
			Params: params(s, i), Result: types.Array(types.Float, 1), Func: metered(estimates),
		}, {
			Name: "best_move",
			Doc: "The one of ctx.moves(s, i) with the lowest estimate, or -1. " +
				"A move whose age is below tenure is passed over, unless its estimate is below aspiration.",
			Params: params(s, i, tenure, aspiration), Result: types.Int, Func: metered(bestMove),
		}, {
			Name: "price", Doc: "The true delta of one of ctx.moves.",
			Params: params(s, move), Result: types.Float, Func: metered(price),
		}, {
			Name: "make", Doc: "Makes one of ctx.moves on s and returns its true delta.",
			Params: params(s, move), Result: types.Float, Mutates: true, Func: metered(makeMove),
		}, {
			Name: "age", Doc: "How many moves ago the search gave up what this move would bring back.",
			Params: params(s, move), Result: types.Int, Func: metered(age),
		},
	}
}

func (s *Search) proposals(c *interp.Call) ([]binding.Move, []float64) {
	s.inHand(c)
	if i := c.Int(1); i != binding.Everywhere {
		return s.binding.Moves(s.position(c, i))
	}
	return s.binding.Moves(binding.Everywhere)
}

// proposed reads a move from its number.
func (s *Search) proposed(c *interp.Call) binding.Move {
	s.inHand(c)
	m, ok := binding.DecodeMove(c.Int(1), len(s.state.List))
	if !ok || m.Carries() && !s.binding.Fast(binding.Carries) {
		c.Failf("%d is not a move: take one from ctx.moves or ctx.best_move, which gives -1 if it has none", c.Int(1))
	}
	return m
}

func moves(s *Search, c *interp.Call) {
	moves, _ := s.proposals(c)
	s.meter.Add(len(moves))
	result := c.ReturnInts(len(moves))
	for k, m := range moves {
		result[k] = m.Code()
	}
}

func estimates(s *Search, c *interp.Call) {
	_, estimates := s.proposals(c)
	copy(c.ReturnFloats(len(estimates)), estimates)
}

func bestMove(s *Search, c *interp.Call) {
	moves, estimates := s.proposals(c)
	tenure, aspiration := c.Int(2), c.Float(3)
	s.meter.Add(len(moves) / 8)
	best, least := int64(-1), math.Inf(1)
	for k := 0; ; k++ {
		if k += kernel.FirstBelow(estimates[k:], least); k == len(moves) {
			break
		}
		s.meter.Add(10)
		if tenure <= 0 || estimates[k] < aspiration || s.binding.Age(moves[k]) >= tenure {
			best, least = moves[k].Code(), estimates[k]
		}
	}
	c.ReturnInt(best)
}

func price(s *Search, c *interp.Call) { c.ReturnFloat(s.price(s.proposed(c))) }

func makeMove(s *Search, c *interp.Call) { s.moveList(c, s.proposed(c)) }

func age(s *Search, c *interp.Call) {
	s.meter.Add(10)
	c.ReturnInt(s.binding.Age(s.proposed(c)))
}
