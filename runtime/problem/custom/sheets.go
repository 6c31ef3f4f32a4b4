package custom

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

// This file reads one field from a CSV file of its own, and keeps the names that files give to things.

// sheet is a field's numbers as a file has them, with the names along each axis, or nil for one that has none.
type sheet struct {
	problem.Value
	names [2][]string
}

// readSheet reads FILE or FILE#COLUMN. The lengths are those that are known so far.
func (p *Problem) readSheet(f problem.Field, reference, folder string, lengths map[string]int) (sheet, error) {
	path, column, _ := strings.Cut(filepath.FromSlash(reference), "#")
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	text, err := files.ReadText(path, files.MaxBytes)
	if err != nil {
		return sheet{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	var found sheet
	src, err := files.Options{}.Open(path, text)
	switch {
	case err != nil:
	case src.IsNumPy() || len(f.Shape) > 2:
		err = fmt.Errorf("only a number, a vector or a matrix can come from a file, and only from CSV: write %s into the instance", f.Name)
	case src.Table().Err != nil:
		err = src.Table().Err
	case len(f.Shape) == 2:
		found, err = readGrid(src.Table(), f, lengths)
	default:
		found, err = p.readNamedColumn(src.Table(), f, column)
	}
	if err != nil {
		return found, fmt.Errorf("%s, in %s: %w", f.Name, path, err)
	}
	return found, nil
}

// readNamedColumn reads the column of a heading or of the field's own name, or else a bare row or column.
func (p *Problem) readNamedColumn(table *files.Table, f problem.Field, heading string) (sheet, error) {
	wanted := problem.Field{Name: cmp.Or(heading, f.Name)}
	var header, headings files.Row
	table.Header(func(row files.Row) bool { // the last that fits, since a title may too
		if !slices.ContainsFunc(row.Cells, files.IsNumber) && len(row.Cells) >= len(headings.Cells) {
			if headings = row; p.column(wanted, row) >= 0 {
				header = row
			}
		}
		return false
	})
	if header.Line == 0 {
		grid, err := readGrid(table, f, nil)
		if err != nil || heading != "" || grid.names[1] != nil || min(grid.Shape[0], grid.Shape[1]) > 1 || f.Shape == nil && len(grid.Floats) > 1 {
			return sheet{}, files.Errorf(headings.Line, "there is no column %s among %.200q: name one as in FILE#COLUMN", wanted.Name, headings.Cells)
		}
		return sheet{problem.Floats(grid.Floats, []int{len(grid.Floats)}[:len(f.Shape)]...), grid.names}, nil
	}
	if err := checkRows(table, header); err != nil {
		return sheet{}, err
	}
	numbers := table.Decimals()
	cells := readColumn(table, header, p.column(wanted, header), numbers)
	if f.Shape != nil {
		return sheet{problem.Floats(cells, len(cells)), [2][]string{p.rowNames(table, header, f, p.column(wanted, header), len(cells))}}, numbers.Err()
	}
	if cells = slices.Compact(cells); len(cells) != 1 {
		return sheet{}, cmp.Or(numbers.Err(), files.Errorf(header.Line, "%s is one number, and its column holds %d", f.Name, len(cells)))
	}
	return sheet{Value: problem.Float(cells[0])}, numbers.Err()
}

var identifiers = []string{"name", "id", "label", "key", "code", "index", "no", "nr", "number"}

// rowNames are the cells of a table's column of names, else of its first of text, else of one that numbers its rows.
// Where lists stand side by side, the field in column at takes the text on its left that is no other list's.
func (p *Problem) rowNames(table *files.Table, header files.Row, f problem.Field, at, count int) []string {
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
	var names []string
	for row := range table.From(header.Line + 1) {
		if len(names) < count {
			names = append(names, row.Cell(column))
		}
	}
	return names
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
		if name := known.misplaced(f, s, axis); orders[axis] == nil && !square && name != "" {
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
	if len(f.Shape) == 2 && same(own, s.names[1-axis]) {
		return own[0]
	}
	for _, others := range known {
		if own != nil && same(others, s.names[axis]) {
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

// addSheet takes the next field from a file that an instance names.
func (inst *Instance) addSheet(f problem.Field, reference, folder string) error {
	s, err := inst.problem.readSheet(f, reference, folder, inst.lengths)
	if err != nil {
		return err
	}
	v, err := inst.names.align(f, s)
	if err != nil {
		return err
	}
	given := problem.Given{Values: map[string]problem.Value{f.Name: v}}
	if v = converts(&given, f, v.Shape); given.Err == nil {
		given.Err = inst.add(f, v)
	}
	if given.Err != nil {
		return fmt.Errorf("%s: %w", reference, given.Err)
	}
	return nil
}
