// Package formula writes and varies expressions over the arguments of any task's function.
//
// All that it knows of a function comes from a [Probe]: a sample of the calls that the task makes when it
// runs its seed, or a better program. Lengths that agree in every call are one axis, and ints that always lie within an axis may
// index it. An expression is worked out on that sample, which gives its axes, its sign and its magnitude.
// So new terms fit where they are put, their constants start at the right scale, and a change that alters
// no decision is never tried.
//
// The sample only guides the search. What it gets wrong costs a draw, since every program is compiled and run.
package formula

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"geak/interp/rng"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/synth/builtin/grammar"
	"geak/runtime/task"
)

// Probe is a sample of a function's calls. It never changes, and any number of goroutines may use it.
type Probe struct {
	function *task.Function
	lengths  [math.MaxUint8 + 1][]int // of each axis, in each call
	axes     string                   // all of them
	lens     map[string]*value        // the lengths again, by axis
	origins  []int                    // the instance that each call is from
	perSolve float64                  // calls

	given       map[string]*value           // by the text of a parameter, or of a part of one
	inputs      []atom                      // the same as terms
	atoms       []atom                      // the inputs, with their rows, columns and gathers
	results     []*value                    // what the seed returns, item by item; nil if some item holds no numbers
	maxWork     float64                     // the numbers that a call may compute
	conversions []*syntax.Stmt              // they make arrays of the arguments that are lists
	largest     float64                     // the mean size of the largest array
	libraries   *eval.Cache[string, []term] // by axes
	known       *eval.Cache[uint64, *value]
}

// view is a way to see a parameter or a result, or a part of it, as a number or an array.
type view struct {
	task.Watched
	code string // as a formula says it
	kind kind
}

// maxViews bounds the arguments and the results, so that a character of ASCII is left for each axis.
const maxViews = 24

// viewsOf lists the views of a value of some type. Lists of lists count as matrices unless they are ragged.
func viewsOf(text string, t *types.Type, ragged bool) (views []view) {
	rank, elem := 0, t
	for ; elem.Kind == types.ListKind || elem.Kind == types.SequenceKind || elem.Kind == types.SetKind; elem = elem.Elem {
		rank++
	}
	scalar := elem.Scalar()
	k := map[types.Kind]kind{types.BoolKind: truth, types.IntKind: whole, types.FloatKind: fraction}[scalar.Kind]
	switch {
	case t.Kind == types.TupleKind:
		for i, item := range t.Items {
			views = append(views, viewsOf(fmt.Sprintf("%s[%d]", text, i), item, ragged)...)
		}
	case t.IsRecord():
		for i, key := range t.Keys() {
			views = append(views, viewsOf(text+"["+format.Quote(key)+"]", t.Elem.Items[i].Elem, ragged)...)
		}
	case !scalar.IsNumber() || rank+elem.Rank > types.MaxRank:
	case rank == 0:
		return []view{{task.Watched{Text: text, Rank: t.Rank}, text, k}}
	case rank+elem.Rank > 1 && (ragged || t.Elem.Kind == types.SetKind):
		return viewsOf("[len(row) for row in "+text+"]", types.List(types.Int), false)
	case t.Kind == types.SetKind:
		return viewsOf("list("+text+")", types.List(t.Elem), false)
	default: // with no dtype, an empty list would make floats
		return []view{{task.Watched{Text: text, Rank: rank + elem.Rank}, fmt.Sprintf("np.array(%s, dtype=%s)", text, []string{"bool", "int", "float"}[k]), k}}
	}
	return views
}

// NewProbe does a solve on each of some instances, and learns from the calls of one function.
func NewProbe(ctx context.Context, solve task.Solve, f *task.Function, instances []problem.Instance) (p *Probe, err error) {
	for _, ragged := range []bool{false, true} {
		var inputs []view
		for _, param := range slices.Concat(f.Slot.Params, f.Slot.Extras) {
			views := viewsOf(param.Name, param.Type, ragged)
			if param.Nodes {
				views[0].Text = "list(" + param.Name + ")" // the task has a set, and the program an array
			}
			inputs = append(inputs, views...)
		}
		inputs = inputs[:min(len(inputs), maxViews)]
		var results []view
		if result := f.Slot.Results[0]; f.Among == "" {
			if results = viewsOf(task.Returned, result, false); len(results) != max(1, len(result.Items)) || len(results)+len(inputs) > maxViews+2 || ragged && result.Kind == types.ListKind && !result.Elem.IsNumber() {
				results = nil
			}
		}
		p = &Probe{function: f, given: map[string]*value{}}
		var calls [][]problem.Value
		if calls, err = p.watch(ctx, solve, instances, slices.Concat(inputs, results)); err == nil {
			p.learn(calls, inputs, results)
			return p, nil
		}
	}
	return nil, err
}

func (p *Probe) watch(ctx context.Context, solve task.Solve, instances []problem.Instance, views []view) (sample [][]problem.Value, err error) {
	var watched []task.Watched
	for _, v := range views {
		watched = append(watched, v.Watched)
	}
	for i, inst := range instances {
		calls, err := solve.Watch(ctx, inst, p.function, watched)
		if err != nil {
			return nil, err
		}
		sample, p.origins = append(sample, calls.Sample...), append(p.origins, slices.Repeat([]int{i}, len(calls.Sample))...)
		p.perSolve = max(p.perSolve, float64(calls.Count))
	}
	if len(sample) == 0 {
		return nil, fmt.Errorf("solve never calls %s", p.function.Name)
	}
	return sample, nil
}

// learn finds the axes and the indices in all the calls, and then keeps as many calls as are quick to compute on.
func (p *Probe) learn(calls [][]problem.Value, inputs, results []view) {
	var values []*value
	for i, view := range slices.Concat(inputs, results) {
		v := &value{kind: view.kind, key: rng.Hash(view.code)}
		for dim := range view.Rank {
			var lengths []int
			for _, call := range calls {
				lengths = append(lengths, call[i].Shape[dim])
			}
			v.axes += string(p.axisOf(lengths))
		}
		for _, call := range calls {
			v.calls = append(v.calls, call[i].Floats)
		}
		values = append(values, v)
	}
	p.largest = 1
	for _, v := range values {
		v.indexes, v.counts, v.fixed = p.indexedBy(v), p.countedBy(v), p.isFixed(v)
		p.largest = max(p.largest, p.elements(v.axes))
	}
	const fewestCalls, mostCalls, sampleNumbers, cacheNumbers = 6, 48, 12_000, 4_000_000
	p.thin(values, min(mostCalls, max(fewestCalls, int(sampleNumbers/p.largest))))
	p.libraries = eval.NewCache[string, []term](maxViews)
	p.known = eval.NewCache[uint64, *value](min(4096, 16+int(cacheNumbers/p.largest)/len(p.origins)))
	for i, v := range values {
		if v.measure(); i >= len(inputs) {
			p.results = append(p.results, v)
			continue
		}
		p.addInput(parsed(inputs[i].code), v)
	}
	if among := p.given[p.function.Among]; among != nil {
		p.results = []*value{{axes: among.axes[:1], kind: fraction, low: -1}}
	}
	p.atoms = p.atomsOf(p.inputs)

	// A solve may always compute a few million numbers, and a few dozen for each that it returns.
	p.maxWork = max(2e6/p.perSolve, min(5*p.largest, 8e6/p.perSolve))
	for _, result := range p.results {
		p.maxWork = max(p.maxWork, 40*p.elements(result.axes))
	}
}

// addInput gives a list that has to be made an array a name of its own, which keeps formulas short.
func (p *Probe) addInput(e *syntax.Expr, v *value) {
	if e.Kind == syntax.Call {
		p.given[textOf(e.Args[1])] = v // a program may use the list itself
		name := grammar.Variable(strings.Trim(notInName.ReplaceAllString(textOf(e.Args[1]), "_"), "_") + "_array")
		p.conversions, e = append(p.conversions, &syntax.Stmt{Kind: syntax.Assign, Targets: []*syntax.Expr{name}, Value: e}), name
	}
	p.given[textOf(e)], p.inputs = v, append(p.inputs, atom{term{e, v}, v.interest()})
}

var notInName = regexp.MustCompile(`\(row\) for row in |[\x00-/:-@[-\x60{-~]+`) // ASCII but its letters and digits

func (p *Probe) axisOf(lengths []int) byte {
	axis := byte(stretchy + 1)
	for p.lengths[axis] != nil && !slices.Equal(p.lengths[axis], lengths) {
		axis++
	}
	if p.lengths[axis] == nil {
		p.lengths[axis], p.axes = lengths, p.axes+string(axis)
	}
	return axis
}

// within reports whether all of a value's numbers are places along an axis, or are as low as least.
func (p *Probe) within(v *value, axis byte, least float64) bool {
	for call, numbers := range v.calls {
		if slices.ContainsFunc(numbers, func(x float64) bool { return x < least || x >= float64(p.lengths[axis][call]) }) {
			return false
		}
	}
	return v.kind == whole
}

// indexedBy lists the axes that a value's numbers stay within, if they cover a good part or never repeat.
// A -1 may stand for none.
func (p *Probe) indexedBy(v *value) (axes string) {
	for _, axis := range []byte(p.axes) {
		reach := 0.0
		for call, numbers := range v.calls {
			if len(numbers) > 0 && p.lengths[axis][call] > 2 {
				reach = max(reach, (1+slices.Max(numbers))/float64(p.lengths[axis][call]))
			}
		}
		if (reach > 0.7 || v.isList()) && p.within(v, axis, -1) {
			axes += string(axis)
		}
	}
	return axes
}

// countedBy gives the axis whose length a value is, or "".
func (p *Probe) countedBy(v *value) string {
	for _, axis := range []byte(p.axes) {
		if v.axes == "" && slices.EqualFunc(v.calls, p.lengths[axis], func(x []float64, length int) bool { return x[0] == float64(length) }) {
			return string(axis)
		}
	}
	return ""
}

func (p *Probe) isFixed(v *value) bool {
	for call := 1; call < len(v.calls); call++ {
		if p.origins[call] == p.origins[call-1] && !slices.Equal(v.calls[call], v.calls[call-1]) {
			return false
		}
	}
	return p.perSolve > 1
}

// thin keeps some of the calls, evenly spaced.
func (p *Probe) thin(values []*value, count int) {
	for _, v := range values {
		v.calls = spaced(v.calls, count)
	}
	p.origins, p.lens = spaced(p.origins, count), map[string]*value{}
	for _, axis := range p.axes {
		p.lengths[axis] = spaced(p.lengths[axis], count)
		length := &value{kind: whole, counts: string(axis), key: rng.Hash("len " + string(axis))}
		for _, n := range p.lengths[axis] {
			length.calls = append(length.calls, []float64{float64(n)})
		}
		length.fixed, p.lens[length.counts] = p.isFixed(length), length.measure()
	}
}

func spaced[T any](items []T, count int) (kept []T) {
	count = min(count, len(items))
	for i := range count {
		kept = append(kept, items[i*len(items)/count])
	}
	return kept
}

// elements is the mean size of an array with some axes.
func (p *Probe) elements(axes string) float64 {
	total := 0
	for call := range p.origins {
		dims := p.dims(axes, call)
		total += dims[0] * dims[1] * dims[2]
	}
	return float64(total) / float64(len(p.origins))
}
