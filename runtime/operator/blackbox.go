package operator

import (
	"math"
	"slices"
	"sync"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
)

// BlackBox is the slot of operators on any kind of solution, which leave the choice of moves to a blackbox.Walker.
var BlackBox = sync.OnceValue(func() *compile.Slot {
	return NewSlot("blackbox", "Changes an order, a subset, labels or lists, of a problem that it sees only through ctx.",
		slices.Concat(walkerMethods(), notebookMethods(), progressMethods())...)
})

// Suits reports whether operators of a slot can work on the search's solutions.
func (s *Search) Suits(slot *compile.Slot) bool {
	switch slot {
	case Slot():
		return s.state.Pos != nil
	case BlackBox():
		return blackbox.Of(s.binding) != nil
	}
	return blackbox.Of(s.binding) == nil
}

func floatParam(name string) compile.Param { return compile.Param{Name: name, Type: types.Float} }

func walkerMethods() []compile.Method {
	s, count, floats := solutionParam(), intParam("count"), types.Array(types.Float, 1)
	return []compile.Method{
		{Name: "elements", Doc: "How many things are ordered, chosen or labelled. In lists, the numbers from this up stand between them.", Result: types.Int, Func: metered(elements)},
		{Name: "labels", Doc: "How many values an entry of s can have: 2 for a subset, and 0 if s is a permutation.", Result: types.Int, Func: metered(labels)},
		{
			Name: "walk",
			Doc: "Makes moves on s by the Metropolis rule for about so much fuel. Returns an array of seven: the moves that it drew, priced and made downhill; " +
				"those made uphill and the sum of their deltas, in which moves to and fro count little; and the sweeps of blind moves that it drew, with what those climbed.",
			Params: params(s, floatParam("temperature"), floatParam("fuel")), Result: floats, Mutates: true, Func: metered(walk),
		}, {
			Name: "sample", Doc: "An array of the deltas of up to count promising moves that end on a solution: of one element, or of any if that is -1.",
			Params: params(s, count, compile.Param{Name: "element", Type: types.Int, Default: "-1"}), Result: floats, Func: metered(sample),
		}, {
			Name: "ages", Doc: "For each move of the last sample, how many moves ago one of its elements took part in one.",
			Params: params(s), Result: types.Array(types.Int, 1), Func: metered(ages),
		}, {
			Name: "take", Doc: "Makes the k-th move of the last sample on s, and returns its delta.",
			Params: params(s, intParam("k")), Result: types.Float, Mutates: true, Func: metered(take),
		}, {
			Name: "related", Doc: "Up to count elements that are worth moving together with one.",
			Params: params(s, intParam("element"), count), Result: types.List(types.Int), Func: metered(related),
		},
	}
}

func (s *Search) theWalker(c *interp.Call) *blackbox.Walker {
	if s.walker == nil {
		problem := blackbox.Of(s.binding)
		if problem == nil {
			c.Failf("this problem's solutions are no orders, subsets, labels or lists")
		}
		s.walker = blackbox.New(problem, &s.meter, rng.Derive(s.seed, "walker"))
	}
	return s.walker
}

// walkerOn gives the walker with a method's first parameter in hand. Until the method calls caughtUp or follow,
// the two count as different, since the budget may unwind it at any point.
func (s *Search) walkerOn(c *interp.Call) *blackbox.Walker {
	s.inHand(c)
	w := s.theWalker(c)
	if s.walked != s.version {
		w.Load(s.state.List, s.state.Cost)
	}
	s.walked = 0
	return w
}

func (s *Search) caughtUp() { s.walked = s.version }

// follow takes the walker's solution in hand, and writes it to a method's first parameter.
func (s *Search) follow(c *interp.Call) {
	s.walker.Store(s.scratch)
	s.load(s.scratch, s.walker.Cost)
	copy(c.Ints(0), s.scratch)
	c.SetMark(0, s.version)
	s.caughtUp()
}

func elements(s *Search, c *interp.Call) { c.ReturnInt(int64(s.theWalker(c).N)) }

func labels(s *Search, c *interp.Call) {
	if c.ReturnInt(0); !s.theWalker(c).Permutes() {
		c.ReturnInt(int64(s.walker.K))
	}
}

func walk(s *Search, c *interp.Call) {
	w, temperature, fuel := s.walkerOn(c), c.Float(1), c.Float(2)
	if !(temperature >= 0 && fuel >= 0) || math.IsInf(temperature, 1) {
		c.Failf("a walk needs a finite temperature and fuel of 0 or more, not %v and %v", temperature, fuel)
	}
	// A best solution counts once its stretch is over.
	end := s.meter.Total() + int64(min(fuel, 1e18))
	var tally blackbox.Tally
	for s.meter.Total() < end {
		if best, cost := w.Walk(temperature, min(w.Stretch(), end-s.meter.Total()), s.copies[bestCopy].cost, &tally); best != nil {
			s.see(best, cost)
		}
		s.meter.Settle()
		s.readClock()
	}
	s.follow(c)
	copy(c.ReturnFloats(7), []float64{
		float64(tally.Drawn), float64(tally.Priced), float64(tally.Downhill), tally.Uphill, tally.Climbed, tally.BlindSweeps, tally.BlindClimbed,
	})
}

func (s *Search) walkerElement(c *interp.Call, e, least int64) int {
	if e < least || e >= int64(s.walker.N) {
		c.Failf("%d is not an element: they are 0 to %d", e, s.walker.N-1)
	}
	return int(e)
}

// mostAsked bounds a count, since the work of telling moves apart grows with its square.
const mostAsked = 1000

func sample(s *Search, c *interp.Call) {
	s.deltas = s.walkerOn(c).Sample(s.deltas[:0], int(min(max(c.Int(1), 0), mostAsked)), s.walkerElement(c, c.Int(2), -1))
	s.caughtUp()
	copy(c.ReturnFloats(len(s.deltas)), s.deltas)
}

func ages(s *Search, c *interp.Call) {
	w := s.walkerOn(c)
	s.caughtUp()
	s.meter.Add(2 * w.Offers())
	result := c.ReturnInts(w.Offers())
	for k := range result {
		result[k] = w.Age(k)
	}
}

func take(s *Search, c *interp.Call) {
	w, k, before := s.walkerOn(c), c.Int(1), s.state.Cost
	if k < 0 || k >= int64(w.Offers()) {
		c.Failf("there is no move %d: ctx.sample has given %d for this solution", k, w.Offers())
	}
	w.Take(int(k))
	s.follow(c)
	c.ReturnFloat(s.state.Cost - before)
}

func related(s *Search, c *interp.Call) {
	s.chosen = s.walkerOn(c).Related(s.chosen[:0], s.walkerElement(c, c.Int(1), 0), int(min(c.Int(2), mostAsked)))
	s.caughtUp()
	copy(c.ReturnInts(len(s.chosen)), s.chosen)
}
