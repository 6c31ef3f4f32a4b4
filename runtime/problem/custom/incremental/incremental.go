// Package incremental computes a problem's evaluate or valid for a solution that differs from another in a few
// places, by running again only the iterations that read those places.
//
// It serves loops at the function's top level whose iterations only add to sums: numbers, or entries of arrays.
// The sums of the solution in hand are kept. The iterations that a move touches take back what they added and
// add anew, and the rest of the function runs as written. Which places an iteration reads is recorded from a
// few solutions.
//
// None of this is proved of the function: another solution may make an iteration read another place, and sums of
// floats drift. So a result is a guess, which the caller must hold against the function itself.
package incremental

import (
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/lang/syntax"
	"geak/lang/types"
)

// Host compiles and runs programs in the scope of a problem, and charges for the work.
type Host interface {
	// Machine is one that has the def loaded and the data lent, or nil if the def is refused.
	Machine(def *syntax.Stmt, params []compile.Param, result *types.Type) *interp.Machine
	// Attempt reports whether a run ended well.
	Attempt(m *interp.Machine) (interp.Result, bool)
	Charge(fuel int)
}

// Function stands in for a function of one solution, for one search.
type Function struct {
	host     Host
	solution string // the name of its parameter
	body     []*syntax.Stmt
	loops    []*loop
	reads    []reads // by loop
	machine  *interp.Machine

	kept, trial []float64 // all sums: of the solution in hand, and as the machine changes them
	current     bool      // kept is up to date
}

// reads says which iterations of a loop read each place.
type reads struct {
	byPlace [][]int32
	all     []int64
	which   []int64 // those of the move in hand
	among   []int64 // 1 for each of which
	arg     int     // the number of the parameter that takes which
}

// Options say what a function is.
type Options struct {
	Solution *types.Type
	Valid    bool // it gives a bool, and else a number
	Nested   bool // loops within loops may be cut down too, which is right less often
	// Samples are solutions from which to record what is read. The first must be valid.
	Samples [][]int64
}

// New gives nil for a function that has no loop that it can serve.
func New(def *syntax.Stmt, host Host, options Options) *Function {
	if len(def.Params) != 1 {
		return nil
	}
	f := &Function{host: host, solution: def.Params[0].Name}
	if f.body, f.loops = findLoops(def, options.Valid); len(f.loops) == 0 {
		return nil
	}
	for _, l := range f.loops {
		if !options.Nested {
			l.inner = nil
		}
	}
	if !f.record(options) || !f.compileUpdater(options) {
		return nil
	}
	return f
}

// Nests reports whether Options.Nested would make a difference.
func Nests(def *syntax.Stmt, valid bool) bool {
	if def == nil || len(def.Params) != 1 {
		return false
	}
	_, loops := findLoops(def, valid)
	return slices.ContainsFunc(loops, func(l *loop) bool { return l.inner != nil })
}

func (f *Function) load(source string, params []compile.Param, result *types.Type) *interp.Machine {
	file, err := syntax.Parse(source)
	if err != nil {
		return nil
	}
	return f.host.Machine(file.Body[0], params, result)
}

func (f *Function) record(options Options) bool {
	const mostReads, mostSums = 1 << 22, 1 << 16
	m := f.load(f.recorder(), []compile.Param{{Name: f.solution, Type: options.Solution}}, types.List(types.Int))
	if m == nil {
		return false
	}
	f.reads = make([]reads, len(f.loops))
	for k, sample := range options.Samples {
		m.SetInts(0, sample)
		result, ok := f.host.Attempt(m)
		if ok && len(result.Ints()) <= mostReads {
			f.host.Charge(10 * len(result.Ints()))
			f.readLog(result.Ints(), len(sample), k == 0)
		} else if k == 0 {
			return false
		}
	}
	for _, r := range f.reads {
		for place, iterations := range r.byPlace {
			slices.Sort(iterations)
			r.byPlace[place] = slices.Compact(iterations)
		}
	}
	size := 0
	for _, l := range f.loops {
		for _, sum := range l.sums {
			size += sum.size()
		}
	}
	if size > mostSums {
		return false
	}
	f.kept, f.trial = make([]float64, size), make([]float64, size)
	return true
}

func (s *sum) size() int {
	size := 1
	for _, length := range s.shape {
		size *= length
	}
	return size
}

func (f *Function) readLog(log []int64, places int, first bool) {
	next := func() (x int) {
		x, log = int(log[0]), log[1:]
		return x
	}
	for at, l := range f.loops {
		for _, sum := range l.sums {
			var shape []int
			for range next() {
				shape = append(shape, next())
			}
			if first {
				sum.shape = shape
			}
		}
		r, count := &f.reads[at], next()
		if first {
			r.byPlace, r.among = make([][]int32, places), make([]int64, count)
			for k := range count {
				r.all = append(r.all, int64(k))
			}
		}
		for k := range count {
			for place := next(); place != endOfIteration; place = next() {
				if k < len(r.all) {
					r.byPlace[place] = append(r.byPlace[place], int32(k))
				}
			}
		}
	}
}

// The first parameters of the updater.
const (
	solutionArg = iota
	oldArg
	changedArg
	movedArg
)

func (f *Function) compileUpdater(options Options) bool {
	list := types.List(types.Int)
	params := []compile.Param{
		{Name: f.solution, Type: options.Solution}, {Name: "_old", Type: options.Solution}, {Name: "_changed", Type: list}, {Name: "_moved", Type: types.Bool},
	}
	for at, l := range f.loops {
		f.reads[at].arg = len(params)
		params = append(params, compile.Param{Name: whichParam(at), Type: list}, compile.Param{Name: amongParam(at), Type: list})
		for _, sum := range l.sums {
			params = append(params, compile.Param{Name: sum.param(at), Type: types.Array(types.Float, max(len(sum.shape), 1)), Owned: true})
		}
	}
	var names []string
	for _, param := range params {
		names = append(names, param.Name)
	}
	result := types.Float
	if options.Valid {
		result = types.Bool
	}
	if f.machine = f.load(f.updater(names), params, result); f.machine == nil {
		return false
	}
	room := f.trial
	for at, l := range f.loops {
		r := &f.reads[at]
		f.machine.SetInts(r.arg+1, r.among)
		for k, sum := range l.sums {
			f.machine.SetFloats(r.arg+2+k, room[:sum.size()], sum.shape...)
			room = room[sum.size():]
		}
	}
	return true
}

// Forget says that the solution in hand has changed in a way that the function has not been told of.
func (f *Function) Forget() { f.current = false }

// Worthwhile reports whether a change at some places leaves most of the work as it was.
func (f *Function) Worthwhile(changed []int64) bool {
	var again, all int
	for at := range f.reads {
		r := &f.reads[at]
		for _, place := range changed {
			again += len(r.byPlace[place])
		}
		if all += len(r.all); f.loops[at].inner != nil {
			again += len(r.all) * len(changed) / len(r.byPlace)
		}
	}
	return 3*again < all
}

// After is the function's result for a solution that differs at some places from the one in hand, which is
// valid. It reports false if the computation failed.
func (f *Function) After(inHand, after, changed []int64) (interp.Result, bool) {
	m := f.machine
	if !f.current {
		clear(f.trial)
		m.SetInts(solutionArg, inHand)
		m.SetInt(movedArg, 0)
		for _, r := range f.reads {
			m.SetInts(r.arg, r.all)
		}
		if result, ok := f.host.Attempt(m); !ok {
			return result, false
		}
		f.Keep()
	}
	copy(f.trial, f.kept)
	work := 25 + len(f.kept)/8
	for at := range f.reads {
		r := &f.reads[at]
		for _, k := range r.which {
			r.among[k] = 0
		}
		r.which = r.which[:0]
		for _, place := range changed {
			for _, k := range r.byPlace[place] {
				if r.among[k] == 0 {
					r.among[k], r.which = 1, append(r.which, int64(k))
				}
			}
		}
		m.SetInts(r.arg, r.which)
		work += 10 + 2*len(r.which)
	}
	f.host.Charge(work)
	m.SetInts(solutionArg, after)
	m.SetInts(oldArg, inHand)
	m.SetInts(changedArg, changed)
	m.SetInt(movedArg, 1)
	return f.host.Attempt(m)
}

// Keep makes the solution of the last After the one in hand.
func (f *Function) Keep() {
	copy(f.kept, f.trial)
	f.current = true
}

// Peaks yields each vector of sums of which the function takes the largest: for the solution in hand, and for that
// of the last After.
func (f *Function) Peaks(yield func(before, after []float64) bool) {
	at := 0
	for _, l := range f.loops {
		for _, sum := range l.sums {
			end := at + sum.size()
			if sum.peak && len(sum.shape) == 1 && !yield(f.kept[at:end], f.trial[at:end]) {
				return
			}
			at = end
		}
	}
}
