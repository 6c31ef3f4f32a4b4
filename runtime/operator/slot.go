package operator

import (
	"math"
	"sync"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
)

const contextType = "ctx"

// Slot is the slot of operators on permutations.
var Slot = sync.OnceValue(func() *compile.Slot {
	methods := append(append(positionMethods(), proposalMethods()...), historyMethods()...)
	return NewSlot("operator", "Changes a solution of any permutation problem, which it sees only through ctx.", methods...)
})

// Architectures is the slot of operators on architectures. Package nas sets it to one whose ctx
// knows their spaces; a program that does not import nas has no such instance to search.
var Architectures = sync.OnceValue(func() *compile.Slot { return NewSlot("architecture", "Changes a neural architecture.") })

// NewSlot is a slot of operators whose ctx has the four methods that suit any problem, and
// further ones, which reach the search through SearchOf.
func NewSlot(name, doc string, further ...compile.Method) *compile.Slot {
	return &compile.Slot{
		Name: name, Doc: doc, Decorator: "operator",
		Params: []compile.Param{
			{Name: "s", Doc: "the solution, which the operator may change", Type: types.List(types.Int), Owned: true},
			{Name: "ctx", Doc: "the problem; lower costs are better", Type: types.Host(contextType)},
		},
		Results: []*types.Type{types.List(types.Int)},
		Methods: map[string][]compile.Method{contextType: append(baseMethods(), further...)},
	}
}

// SearchOf is the search behind the ctx whose method is being called.
func SearchOf(c *interp.Call) *Search {
	s := c.Host().(*Search)
	s.call = c
	s.answers.other++
	return s
}

// metered makes a method pay for the work that it has caused.
func metered(method func(s *Search, c *interp.Call)) func(*interp.Call) {
	return func(c *interp.Call) {
		s := SearchOf(c)
		method(s, c)
		s.meter.Add(4)
		s.meter.Settle()
	}
}

func solutionParam() compile.Param { return compile.Param{Name: "s", Type: types.List(types.Int)} }

func intParam(name string) compile.Param { return compile.Param{Name: name, Type: types.Int} }

func params(list ...compile.Param) []compile.Param { return list }

func baseMethods() []compile.Method {
	s, list := solutionParam(), types.List(types.Int)
	return []compile.Method{
		{Name: "evaluate", Doc: "The cost of a solution, or of a permutation that still lacks elements; inf for any other list.", Params: params(s), Result: types.Float, Func: metered(evaluate)},
		{Name: "valid", Doc: "Whether a list is a solution.", Params: params(s), Result: types.Bool, Func: metered(valid)},
		{Name: "random_solution", Doc: "A new random solution.", Result: list, Func: metered(randomSolution)},
		{Name: "copy", Doc: "A copy of a solution.", Params: params(s), Result: list, Func: metered(copySolution)},
	}
}

func evaluate(s *Search, c *interp.Call) {
	switch list := c.Ints(0); {
	case c.Mark(0) == s.version:
		c.ReturnFloat(s.state.Cost)
	case s.valid(list):
		c.ReturnFloat(s.Evaluate(list))
	case s.isPartial(list):
		c.ReturnFloat(s.partialCost(list))
	default:
		c.ReturnFloat(math.Inf(1))
	}
}

// isPartial reports whether a list holds some of a permutation's elements, each once.
func (s *Search) isPartial(list []int64) bool {
	if s.state.Pos == nil || len(list) >= len(s.taken) {
		return false
	}
	s.meter.Add(len(list)/2 + len(s.taken)/64)
	return s.firstMisfit(list) < 0
}

func (s *Search) partialCost(list []int64) float64 {
	if len(list) == 0 {
		return 0
	}
	return s.binding.Partial(list)
}

func valid(s *Search, c *interp.Call) { c.ReturnBool(c.Mark(0) == s.version || s.valid(c.Ints(0))) }

func randomSolution(s *Search, c *interp.Call) {
	s.meter.Add(3 * len(s.scratch))
	s.binding.Random(c.ReturnInts(len(s.scratch)), c.Rand())
}

func copySolution(_ *Search, c *interp.Call) {
	list, mark := c.Ints(0), c.Mark(0)
	copy(c.ReturnInts(len(list)), list)
	c.ReturnMark(mark)
}

// inHand makes sure that the solution in hand is a method's first parameter.
func (s *Search) inHand(c *interp.Call) {
	if c.Mark(0) == s.version {
		return
	}
	if list := c.Ints(0); !s.adopt(list) {
		c.Failf("the list given to ctx %s", s.whyInvalid(list))
	}
	c.SetMark(0, s.version)
}

// position reads a position, which counts from the end if it is negative.
func (s *Search) position(c *interp.Call, i int64) int {
	n := int64(len(s.state.List))
	if i < -n || i >= n {
		c.Failf("position %d is out of range for a solution of %d elements", i, n)
	}
	if i < 0 {
		i += n
	}
	return int(i)
}

func (s *Search) element(c *interp.Call, e int64) int64 {
	if n := len(s.state.List); uint64(e) >= uint64(n) {
		c.Failf("%d is not an element: they are 0 to %d", e, n-1)
	}
	return e
}
