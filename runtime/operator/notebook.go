package operator

import (
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
)

// notebook is what the operators of the BlackBox slot keep from one call to the next.
type notebook struct {
	walker *blackbox.Walker
	walked uint64 // the version of the solution that the walker holds, or 0
	deltas []float64

	notes   [16]float64
	archive []archived // the best first
}

type archived struct {
	list []int64
	cost float64
}

const archiveSize = 8

func notebookMethods() []compile.Method {
	key := intParam("key")
	return []compile.Method{
		{Name: "fuel", Doc: "The fuel that the search has used, in units of about a nanosecond.", Result: types.Float, Func: metered(fuel)},
		{
			Name: "budget", Doc: "The fuel at which the search is expected to end, or limit if that is less. The smaller the limit, the later a timed search has to guess.",
			Params: params(floatParam("limit")), Result: types.Float, Func: metered(budget),
		},
		{Name: "note", Doc: "Keeps a number for all operators of this search, under a key from 0 to 15.", Params: params(key, floatParam("value")), Func: metered(note)},
		{Name: "noted", Doc: "The number under a key, at first 0.", Params: params(key), Result: types.Float, Func: metered(noted)},
		{Name: "archive", Doc: "Keeps a solution, while it is among the 8 best of different costs.", Params: params(solutionParam()), Func: metered(archive)},
		{Name: "archived", Doc: "A copy of one of those at random, or of the best solution if there is none.", Result: types.List(types.Int), Func: metered(fromArchive)},
	}
}

func fuel(s *Search, c *interp.Call) { c.ReturnFloat(float64(s.Fuel())) }

func budget(s *Search, c *interp.Call) {
	limit := c.Float(0)
	if !(limit >= 0) {
		c.Failf("the limit of a budget cannot be %v", limit)
	}
	s.meter.Add(200)
	c.ReturnFloat(float64(s.correctedBudgetWithin(int64(min(limit, 1e18)))))
}

func (s *Search) noteAt(c *interp.Call) *float64 {
	if key := c.Int(0); key < 0 || key >= int64(len(s.notes)) {
		c.Failf("%d is not the key of a note: they are 0 to %d", key, len(s.notes)-1)
	}
	return &s.notes[c.Int(0)]
}

func note(s *Search, c *interp.Call) { *s.noteAt(c) = c.Float(1) }

func noted(s *Search, c *interp.Call) { c.ReturnFloat(*s.noteAt(c)) }

func archive(s *Search, c *interp.Call) {
	s.inHand(c)
	s.meter.Add(50 + len(s.scratch))
	cost := s.state.Cost
	if slices.ContainsFunc(s.archive, func(a archived) bool { return a.cost == cost }) {
		return
	}
	place := 0
	for place < len(s.archive) && s.archive[place].cost < cost {
		place++
	}
	s.archive = slices.Insert(s.archive, place, archived{slices.Clone(s.state.List), cost})
	s.archive = s.archive[:min(len(s.archive), archiveSize)]
}

func fromArchive(s *Search, c *interp.Call) {
	list := s.copies[bestCopy].list
	if len(s.archive) > 0 {
		list = s.archive[c.Rand().IntN(len(s.archive))].list
	}
	copy(c.ReturnInts(len(list)), list)
}
