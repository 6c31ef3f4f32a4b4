package formula

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"geak/lang/format"
	"geak/lang/syntax"
)

// term is an expression with its value. The zero term stands for one that could not be made.
type term struct {
	e *syntax.Expr
	*value
}

// atom is a term that others are built from, and how often it is drawn.
type atom struct {
	term
	weight float64
}

func textOf(e *syntax.Expr) string { return format.Expr(e) }

var templates sync.Map // of expressions, by their text

// parsed gives an expression that this package has written. It is shared, and must not change.
func parsed(text string) *syntax.Expr {
	if e, found := templates.Load(text); found {
		return e.(*syntax.Expr)
	}
	e, err := syntax.ParseExpr(text)
	if err != nil {
		panic("formula: " + text + ": " + err.Error())
	}
	templates.Store(text, e)
	return e
}

// fill puts terms in the places that a template calls A, B, C and so on. The result shares their syntax, so
// only a clone may go into a program.
func (p *Probe) fill(template string, args ...term) term {
	in := scope{}
	for i, arg := range args {
		if arg.value == nil {
			return term{}
		}
		in[string(rune('A'+i))] = variable{arg.value, arg.e}
	}
	e := parsed(template).Clone()
	v := evaluator{Probe: p, scope: in}.evaluate(e)
	e.Walk(func(part *syntax.Expr) bool {
		if arg, isPlace := in[part.Text]; isPlace && part.Kind == syntax.Name {
			*part = *arg.e
			return false
		}
		return true
	})
	return term{e, v}
}

// number is a float with two significant digits.
func (p *Probe) number(x float64) term {
	if x = rounded(x); x-x != 0 {
		return term{}
	}
	return p.signed(&syntax.Expr{Kind: syntax.Float, Float: math.Abs(x)}, x, fraction)
}

func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64)
	return x
}

func (p *Probe) integer(x int) term {
	return p.signed(&syntax.Expr{Kind: syntax.Int, Int: int64(max(x, -x))}, float64(x), whole)
}

func (p *Probe) signed(e *syntax.Expr, x float64, k kind) term {
	if x < 0 {
		e = &syntax.Expr{Kind: syntax.Unary, Text: "-", Args: []*syntax.Expr{e}}
	}
	return term{e, p.constant(x, k)}
}

// interest says how likely a value is to matter as a quantity. A list of places only names things.
func (v *value) interest() float64 {
	switch {
	case v.indexes != "" && v.isList():
		return 0.1
	case v.indexes != "" && v.axes == "":
		return 0.5
	case v.spread == 0 && v.axes == "":
		return 0.5
	}
	return 1
}

// isList reports whether a value is a vector that never holds a number twice.
func (v *value) isList() bool {
	repeats := func(numbers []float64) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < len(numbers)
	}
	return len(v.axes) == 1 && !slices.ContainsFunc(v.calls, repeats)
}

// atomsOf adds to some terms their lengths, their short axes' columns, and what the indices among them pick.
func (p *Probe) atomsOf(inputs []atom) []atom {
	atoms, measured := slices.Clone(inputs), ""
	for _, a := range inputs {
		if a.axes == "" {
			continue
		}
		atoms = append(atoms, p.columnsOf(a)...)
		if axis := a.axes[:1]; !strings.Contains(measured, axis) {
			measured += axis
			atoms = append(atoms, atom{p.fill("len(A)", a.term), 0.05 + when(!p.length(axis).fixed, 0.35)}, atom{p.fill("np.arange(len(A))", a.term), 0.1})
		}
		if len(a.axes) == 2 && !strings.Contains(measured, a.axes[1:]) {
			measured += a.axes[1:]
			atoms = append(atoms, atom{p.fill("np.arange(A.shape[1])", a.term), 0.2})
		}
		if len(a.axes) == 1 && slices.Min(p.lengths[a.axes[0]]) > 0 && !a.fixed {
			atoms = append(atoms, atom{p.fill("A[-1]", a.term), 0.05})
		}
	}
	return usable(append(atoms, p.picked(atoms, atoms)...))
}

func usable(atoms []atom) []atom {
	return slices.DeleteFunc(atoms, func(a atom) bool { return a.value == nil || a.nan || a.spread == 0 && (a.axes != "" || a.size == 0) })
}

// columnsOf takes an array apart along an axis whose places may each mean something else, as x and y do.
func (p *Probe) columnsOf(a atom) (columns []atom) {
	const short = 8
	for dim, axis := range []byte(a.axes) {
		length := slices.Max(p.lengths[axis])
		isResult := slices.ContainsFunc(p.results, func(v *value) bool { return v.axes == string(axis) })
		if length > short || length != slices.Min(p.lengths[axis]) || isResult {
			continue
		}
		for i := range length {
			columns = append(columns, atom{p.fill("A["+strings.Repeat(":, ", dim)+"B]", a.term, p.integer(i)), 1 / (1 + when(length > 2+len(a.axes), float64(2*length)))})
		}
	}
	return columns
}

// subscripts are the ways to index an array A, with the dimensions that B and C stand in.
var subscripts = []struct {
	template string
	dims     []int
	vectors  int // among the indices
}{
	{"A[B]", []int{0}, 0}, {"A[B]", []int{0}, 1}, {"A[:, B]", []int{1}, 0}, {"A[:, B]", []int{1}, 1},
	{"A[B, C]", []int{0, 1}, 0}, {"A[B, C]", []int{0, 1}, 1}, {"A[np.ix_(B, C)]", []int{0, 1}, 2},
}

// picked lists what each of some indices, or each pair, picks from each of some arrays.
func (p *Probe) picked(arrays, indices []atom) (picks []atom) {
	const most = 200
	indices = slices.DeleteFunc(slices.Clone(indices), func(a atom) bool {
		return a.value == nil || a.indexes == "" || len(a.axes) > 1 || a.e.Kind == syntax.Call && a.e.Args[0].Text == "arange"
	})
	seen := map[float64]bool{} // a symmetric matrix gives the same by rows and by columns
	offer := func(template string, vectors int, a atom, at ...term) {
		if len(picks) == most || vectors != len(at[0].axes)+len(at[len(at)-1].axes)*(len(at)-1) {
			return
		}
		t := p.fill(template, append([]term{a.term}, at...)...)
		if t.value == nil {
			return
		}
		digest := float64(len(t.axes))
		for _, numbers := range t.calls {
			digest += sum(numbers[:min(len(numbers), 7)])
		}
		if !seen[digest] {
			derived := slices.ContainsFunc(at, func(index term) bool { return index.e.Kind == syntax.Index })
			seen[digest], picks = true, append(picks, atom{t, a.weight * (1 - when(derived, 0.75))})
		}
	}
	for _, a := range arrays {
		for _, s := range subscripts {
			if a.value == nil || a.weight <= 0.1 || len(a.axes) <= slices.Max(s.dims) {
				continue
			}
			for _, first := range p.indexing(indices, a.axes[s.dims[0]]) {
				if len(s.dims) == 1 {
					offer(s.template, s.vectors, a, first)
					continue
				}
				for _, second := range p.indexing(indices, a.axes[1]) {
					offer(s.template, s.vectors, a, first, second)
				}
			}
		}
	}
	return picks
}

// indexing lists the atoms that may index an axis.
func (p *Probe) indexing(atoms []atom, axis byte) (indices []term) {
	for _, a := range atoms {
		if strings.IndexByte(a.indexes, axis) >= 0 && len(a.axes) < 2 {
			indices = append(indices, a.term)
		}
	}
	return indices
}

// atomsIn adds to the probe's atoms the variables of a scope, and what its loops' variables pick.
func (p *Probe) atomsIn(s scope) []atom {
	var variables, loops []atom
	for _, name := range slices.Sorted(maps.Keys(s)) {
		v := s[name].value
		if v == nil || p.given[name] != nil || strings.IndexByte(v.axes, stretchy) >= 0 || isScore(name) {
			continue
		}
		variables = append(variables, atom{term{&syntax.Expr{Kind: syntax.Name, Text: name}, v}, v.interest()})
		if v.sketchy && v.indexes != "" {
			loops = append(loops, variables[len(variables)-1])
		}
	}
	atoms := slices.Concat(p.atoms, variables)
	if loops != nil {
		for _, pick := range p.picked(slices.Concat(p.inputs, variables), slices.Concat(loops, p.inputs)) {
			if pick.sketchy {
				atoms = append(atoms, atom{pick.term, 3 * pick.weight})
			}
		}
	}
	return usable(atoms)
}
