package custom

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geak/compile"
	"geak/interp"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
	"geak/runtime/problem"
)

// form is what a problem's solutions look like. No function of the problem sees one that has another.
type form struct {
	kind    formKind
	float   bool     // of an array
	lengths []string // n; then k of labels and lists, or an array's further axes
	size    string   // the length that counts as an instance's size
}

type formKind uint8

// All but the last are also the blackbox.Kind of the same number.
const (
	order formKind = iota
	subset
	labels
	lists
	array
)

// anyLength, as in `solution int any` or `solution int any by 3`, lets a solution have any number of rows.
const anyLength = "any"

func (f form) hasAnyRows() bool {
	return f.kind == array && len(f.lengths) <= 2 && f.lengths[0] == anyLength
}

// readForm reads `size N` or `solution ...`.
func (r *reader) readForm(stmt *syntax.Stmt, block diag.Pos) {
	if stmt == nil {
		r.Fault(block, "missing-size", "the problem does not say what a solution is",
			"write `size n` for an order, or `solution subset n`, `solution labels n of k`, `solution lists n of k` or `solution float n by 3`")
		return
	}
	line, f := r.Line(stmt), &r.form
	if stmt.Name == "solution" {
		choice := line.OneOf("its form", "order", "subset", "labels", "lists", "int", "float")
		f.kind, f.float = min(formKind(choice), array), choice > int(array)
	}
	pos := line.Pos()
	switch f.kind {
	case array:
		f.lengths = readShape(line)
	case labels, lists:
		f.lengths = []string{readLength(line)}
		line.Expect("of")
		f.lengths = append(f.lengths, readLength(line))
	default:
		f.lengths = []string{readLength(line)}
	}
	for i, name := range f.lengths {
		if len(r.Faults) == 0 && (i > 0 || !f.hasAnyRows()) && !isNumber(name) && !slices.Contains(r.lengths, name) && !isCount(r.field(name)) {
			line.Fail(pos, "unknown-name", name+" is neither a length nor an int field", diag.DidYouMean(name, r.lengths))
		}
	}
	// Where the solution's own lengths do not say how large an instance is, the data's first does.
	sizes := slices.Concat(f.lengths, r.lengths, []string{"1"})
	f.size = sizes[slices.IndexFunc(sizes, func(name string) bool { return name != anyLength })]
	line.End()
}

// String describes a solution.
func (f form) String() string {
	if len(f.lengths) == 0 {
		return ""
	}
	n, k := f.lengths[0], f.lengths[len(f.lengths)-1]
	switch f.kind {
	case order:
		return "a list that holds each of range(" + n + ") once"
	case subset:
		return "a bool array that says which of " + n + " things are chosen"
	case labels:
		return "an int array of " + n + " values in range(" + k + ")"
	case lists:
		return "a list of " + k + " lists that together hold each of range(" + n + ") once"
	}
	if f.hasAnyRows() && len(f.lengths) == 1 {
		return "an array of any number of " + f.typ().Elem.String() + "s"
	} else if f.hasAnyRows() {
		return "an array of any number of rows of " + k + " " + f.typ().Elem.String() + "s"
	}
	return "an array of " + strings.Join(f.lengths, " by ") + " " + f.typ().Elem.String() + "s"
}

// moves are those that a delta is asked about.
func (f form) moves() []blackbox.Name {
	return [...][]blackbox.Name{
		order:  {blackbox.Swap, blackbox.Reverse, blackbox.Insert},
		subset: {blackbox.Flip, blackbox.Swap},
		labels: {blackbox.Relabel, blackbox.Swap},
		lists:  {blackbox.Swap, blackbox.Reverse, blackbox.Insert, blackbox.Tails},
		array:  nil,
	}[f.kind]
}

// deltaParams are the parameters of delta after s and move.
func (f form) deltaParams() []string {
	if f.kind == lists {
		return []string{"a", "i", "b", "j"}
	}
	return []string{"i", "j"}
}

func (f form) noun() string {
	if f.kind == order {
		return "order"
	}
	return "solution"
}

// typ is what the problem's functions are given.
func (f form) typ() *types.Type {
	switch {
	case f.kind == order:
		return types.List(types.Int)
	case f.kind == subset:
		return types.Array(types.Bool, 1)
	case f.kind == labels:
		return types.Array(types.Int, 1)
	case f.kind == lists:
		return compile.IntLists
	case f.float:
		return types.Array(types.Float, len(f.lengths))
	}
	return types.Array(types.Int, len(f.lengths))
}

// Results are the types in which a task's solve may return a solution.
func (p *Problem) Results() []*types.Type {
	t := p.form.typ()
	if t.Kind != types.ArrayKind {
		return []*types.Type{t}
	}
	return []*types.Type{types.Array(types.Int, t.Rank), types.Array(types.Float, t.Rank)}
}

// SolutionOf reads what a solve has returned as one of the problem's Results, or says why that is no solution.
func (inst *Instance) SolutionOf(result interp.Result) (problem.Solution, error) {
	f, s := inst.problem.form, problem.Solution{}
	if f.kind == lists {
		s.Rows = compile.Unflatten(result.Ints())
	} else {
		s.Array = new(ValueOf(result, inst.problem.Results()[result.Which]))
	}
	v, err := f.value(s, inst.lengths)
	switch {
	case err != nil || f.kind == lists:
		return s, err
	case f.kind == subset:
		s = problem.Solution{Chosen: make([]bool, len(v.Ints))}
		for i, x := range v.Ints {
			s.Chosen[i] = x != 0
		}
		return s, nil
	case !f.float && len(v.Shape) == 1:
		return problem.Solution{Order: converted[int](v.Ints)}, nil
	}
	return problem.Solution{Array: &v.Value}, nil
}

// value checks a solution's form, and gives it as a machine is lent it.
func (f form) value(s problem.Solution, lengths map[string]int) (lent, error) {
	n, k := lengthOf(f.lengths[0], lengths), lengthOf(f.lengths[len(f.lengths)-1], lengths)
	if f.kind == lists {
		if len(s.Rows) != k {
			return lent{}, fmt.Errorf("a solution is %s, so %d lists, and this has %d", f, k, len(s.Rows))
		}
		var rows [][]int64
		for _, row := range s.Rows {
			rows = append(rows, converted[int64](row))
		}
		return lent{rows: rows}, problem.CheckPermutation(slices.Concat(s.Rows...), n, "element")
	}
	v, err := f.array(s, n, k, lengths)
	return lent{Value: v}, err
}

// lent is a solution as a machine is lent it: lists, or else an array.
type lent struct {
	problem.Value
	rows [][]int64
}

func (s lent) lend(m *interp.Machine) {
	if s.rows != nil {
		m.SetLists(0, s.rows)
	} else {
		Lend(m, 0, s.Value)
	}
}

// array is value for all forms but lists.
func (f form) array(s problem.Solution, n, k int, lengths map[string]int) (problem.Value, error) {
	v, err := numbersOf(s)
	if err != nil {
		return v, fmt.Errorf("a solution is %s: %w", f, err)
	}
	shape, low, high := []int{n}, -math.MaxFloat64, math.MaxFloat64
	switch {
	case f.kind == order && len(v.Shape) == 1 && v.Floats == nil:
		return v, problem.CheckPermutation(converted[int](v.Ints), n, "element")
	case f.kind == subset:
		low, high = 0, 1
	case f.kind == labels:
		low, high = 0, float64(k-1)
	case f.hasAnyRows() && slices.Equal(v.Shape[:min(1, len(v.Shape))], []int{0}):
		return f.noRows(k), nil
	case f.hasAnyRows() && len(v.Shape) == len(f.lengths):
		shape = []int{min(v.Shape[0], MaxSize), k}[:len(f.lengths)]
	case f.hasAnyRows():
		return v, fmt.Errorf("a solution is %s, so a list of %s", f, []string{"numbers", "lists"}[len(f.lengths)-1])
	case f.kind == array:
		for _, name := range f.lengths[1:] {
			shape = append(shape, lengthOf(name, lengths))
		}
	}
	given := problem.Given{Values: map[string]problem.Value{"s": v}}
	if f.float {
		v = problem.Floats(given.Floats("s", low, high, shape...), shape...)
	} else {
		v = problem.Ints(given.Ints("s", max(low, -maxExact), min(high, maxExact), shape...), shape...)
	}
	switch {
	case given.Err != nil:
		return v, fmt.Errorf("a solution s is %s, but %w", f, given.Err)
	case f.kind == order:
		return v, problem.CheckPermutation(converted[int](v.Ints), n, "element")
	}
	return v, nil
}

func (f form) noRows(width int) problem.Value {
	shape := []int{0, width}[:len(f.lengths)]
	if f.float {
		return problem.Floats([]float64{}, shape...)
	}
	return problem.Ints([]int64{}, shape...)
}

// maxExact is the greatest int that JSON keeps, and below which a float holds them all.
const maxExact = 1<<53 - 1

// numbersOf gives the array that a solution holds, in whichever of its fields.
func numbersOf(s problem.Solution) (problem.Value, error) {
	switch {
	case s.Array != nil:
		return *s.Array, nil
	case s.Chosen != nil:
		flags := make([]int64, len(s.Chosen))
		for i, chosen := range s.Chosen {
			if chosen {
				flags[i] = 1
			}
		}
		return problem.Ints(flags, len(flags)), nil
	case s.Rows == nil:
		return problem.Ints(converted[int64](s.Order), len(s.Order)), nil
	case len(s.Rows) == 0 || slices.ContainsFunc(s.Rows, func(row []int) bool { return len(row) != len(s.Rows[0]) }):
		return problem.Value{}, errors.New("the rows of this one differ in length")
	}
	return problem.Ints(converted[int64](slices.Concat(s.Rows...)), len(s.Rows), len(s.Rows[0])), nil
}

func converted[To, From int | int64](values []From) []To {
	result := make([]To, len(values))
	for i, x := range values {
		result[i] = To(x)
	}
	return result
}

// lengthOf gives the value of a length, which is a name or a number.
func lengthOf(name string, lengths map[string]int) int {
	if length, err := strconv.Atoi(name); err == nil {
		return length
	}
	return lengths[name]
}

// setLength notes what a field shows of a length, unless that contradicts what is known.
func setLength(lengths map[string]int, field, name string, length int) error {
	if known, isKnown := lengths[name]; isKnown && known != length {
		return fmt.Errorf("%s makes %s %d, and it was %d before", field, name, length, known)
	}
	if isNumber(name) && name != strconv.Itoa(length) {
		return fmt.Errorf("%s has a length of %d, where its data line says %s", field, length, name)
	}
	lengths[name] = length
	return nil
}
