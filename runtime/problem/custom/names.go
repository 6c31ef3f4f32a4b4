package custom

import (
	"fmt"
	"slices"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

// This file finds the names that files give to things, and matches the files by them.

var identifiers = []string{"name", "id", "label", "key", "code", "index", "no", "nr", "number"}

// namesColumn is a table's column of names, else its first of text, else one that numbers its rows.
// Where lists stand side by side, the field in column at takes the text on its left that is no other list's.
func (p *Problem) namesColumn(table *files.Table, header files.Row, f problem.Field, at int) int {
	column, start, beside := header.Column(identifiers[0]), 0, false
	for _, other := range p.data {
		if k := p.column(other, header); k >= 0 && len(other.Shape) == 1 && other.Shape[0] != f.Shape[0] {
			if beside = true; k < at {
				start = max(start, k+1)
			}
		}
	}
	for row := range table.From(header.Line + 1) {
		own := slices.IndexFunc(row.Cells[min(start, len(row.Cells)):min(at, len(row.Cells))], isText)
		if beside && own >= 0 && (column < start || column > at) {
			column = start + own
		} else if column < 0 {
			column = slices.IndexFunc(row.Cells, isText)
		}
		break
	}
	if column < 0 {
		column = header.Column(identifiers...)
	}
	return column
}

// names holds, by length, what the files call the things that it counts.
type names map[string][]string

// align notes a sheet's names, and gives its numbers in the order of the names that are known already. Names
// that have nothing in common with those leave the order as it is, but a square's two axes keep in step.
func (known names) align(f problem.Field, s sheet) (_ problem.Value, err error) {
	square, axes := len(f.Shape) == 2 && f.Shape[0] == f.Shape[1] && s.Shape[0] == s.Shape[1], []int{0, 1}[:len(f.Shape)]
	if square && !slices.ContainsFunc(s.names[0], isText) && slices.ContainsFunc(s.names[1], isText) {
		slices.Reverse(axes) // the rows are only counted
	}
	var orders [2][]int
	for _, axis := range axes {
		if orders[axis], err = known.order(f.Shape[axis], s.names[axis], s.Shape[axis]); err != nil {
			return s.Value, fmt.Errorf("%s has no %s for %w", f.Name, [...]string{"row", "column"}[axis], err)
		}
	}
	for _, axis := range axes {
		if square || orders[axis] != nil {
			continue
		}
		if name := known.misplaced(f, s, axis); name != "" {
			return s.Value, fmt.Errorf("%s does not agree with another file on whether %.40q is one of the %s: a matrix's rows and columns may be swapped",
				f.Name, name, f.Shape[axis])
		}
	}
	if orders[0] == nil && orders[1] == nil {
		return s.Value, nil
	}
	v, width := problem.Floats(make([]float64, len(s.Floats)), s.Shape...), len(s.Floats)/s.Shape[0]
	for at := range v.Floats {
		from := [2]int{at / width, at % width}
		for axis, order := range orders {
			if order == nil && square {
				order = orders[1-axis]
			}
			if order != nil {
				from[axis] = order[from[axis]]
			}
		}
		v.Floats[at] = s.Floats[from[0]*width+from[1]]
	}
	return v, nil
}

// misplaced gives a name that is known for an axis and stands on the sheet's other one, or that stands on
// this axis and is known for another length. Equal lengths would hide a matrix that lies on its side.
func (known names) misplaced(f problem.Field, s sheet, axis int) string {
	same := func(a, b []string) bool {
		return len(a) == len(b) && slices.ContainsFunc(a, isText) && slices.Equal(foldedSet(a), foldedSet(b))
	}
	own := known[f.Shape[axis]]
	if own == nil {
		return ""
	}
	if len(f.Shape) == 2 && same(own, s.names[1-axis]) {
		return own[0]
	}
	for _, others := range known {
		if same(others, s.names[axis]) {
			return s.names[axis][0]
		}
	}
	return ""
}

func foldedSet(names []string) []string {
	set := make([]string, len(names))
	for i, name := range names {
		set[i] = strings.ToLower(name)
	}
	slices.Sort(set)
	return set
}

func isText(cell string) bool { return cell != "" && !files.IsNumber(cell) }

// order gives the place of each known name of a length among some more, or nil if those do not name the same things.
// Letter case counts only where it tells two names apart.
func (known names) order(length string, given []string, count int) (order []int, err error) {
	exact, folded := map[string]int{}, map[string]int{}
	for i, name := range given {
		exact[name], folded[strings.ToLower(name)] = i, i
	}
	if _, blank := exact[""]; blank || len(exact) != count || isNumber(length) {
		return nil, nil
	}
	if known[length] == nil {
		known[length] = slices.Clone(given)
	}
	var missing []string
	taken := make([]bool, len(given))
	for _, name := range known[length] {
		place, found := exact[name]
		if !found && len(folded) == count {
			place, found = folded[strings.ToLower(name)]
		}
		if !found || taken[place] {
			missing = append(missing, name)
			continue
		}
		order, taken[place] = append(order, place), true
	}
	switch {
	case len(known[length]) != count || order == nil:
		return nil, nil
	case missing != nil:
		return nil, fmt.Errorf("%.40q, though it has for others of the %s", missing[0], length)
	}
	return order, nil
}
