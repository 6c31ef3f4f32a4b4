package operator

import (
	"geak/compile"
	"geak/interp"
	"geak/lang/types"
)

// historyMethods are those of ctx that speak of the search so far.
func historyMethods() []compile.Method {
	s, list := solutionParam(), types.List(types.Int)
	return append([]compile.Method{
		{
			Name:   "next_disturbed",
			Doc:    "The position of an element whose surroundings have changed since this operator last looked at it, or -1 when none is left.",
			Params: params(s), Result: types.Int, Func: metered(nextDisturbed),
		}, {
			Name: "disturbed", Doc: "All such elements at once.",
			Params: params(s), Result: list, Func: metered(disturbed),
		}, {
			Name: "churn", Doc: "How often moves have disturbed an element.",
			Params: params(intParam("element")), Result: types.Int, Func: metered(churn),
		},
	}, progressMethods()...)
}

// progressMethods are those of them that suit any kind of solution.
func progressMethods() []compile.Method {
	return []compile.Method{
		{Name: "stagnation", Doc: "The episodes since the search last improved on its best.", Result: types.Int, Func: metered(stagnation)},
		{Name: "best_cost", Doc: "The cost of the best solution so far.", Result: types.Float, Func: metered(bestCost)},
		{Name: "best_solution", Doc: "A copy of that solution.", Result: types.List(types.Int), Func: metered(bestSolution)},
	}
}

func nextDisturbed(s *Search, c *interp.Call) {
	s.inHand(c)
	i := s.nextDisturbed()
	if i >= 0 {
		i = int64(s.state.Pos[i])
	}
	c.ReturnInt(i)
}

func disturbed(s *Search, c *interp.Call) {
	s.inHand(c)
	s.chosen = s.chosen[:0]
	for e := s.nextDisturbed(); e >= 0; e = s.nextDisturbed() {
		s.chosen = append(s.chosen, e)
	}
	s.meter.Add(2 * len(s.chosen))
	copy(c.ReturnInts(len(s.chosen)), s.chosen)
}

func churn(s *Search, c *interp.Call) { c.ReturnInt(s.churn[s.element(c, c.Int(0))]) }

func stagnation(s *Search, c *interp.Call) { c.ReturnInt(int64(s.Stagnation)) }

func bestCost(s *Search, c *interp.Call) { c.ReturnFloat(s.copies[bestCopy].cost) }

func bestSolution(s *Search, c *interp.Call) {
	copy(c.ReturnInts(len(s.scratch)), s.copies[bestCopy].list)
}
