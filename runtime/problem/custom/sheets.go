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

// This file reads one field from a CSV file of its own.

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
	numbers, at := table.Decimals(), p.column(wanted, header)
	cells := readColumn(table, header, at, numbers)
	if f.Shape != nil {
		return p.vectorSheet(table, header, f, at, cells), numbers.Err()
	}
	if cells = slices.Compact(cells); len(cells) != 1 {
		return sheet{}, cmp.Or(numbers.Err(), files.Errorf(header.Line, "%s is one number, and its column holds %d", f.Name, len(cells)))
	}
	return sheet{Value: problem.Float(cells[0])}, numbers.Err()
}

// vectorSheet gives the cells of a field, which stands in column at, with the names of their rows.
func (p *Problem) vectorSheet(table *files.Table, header files.Row, f problem.Field, at int, cells []float64) sheet {
	column := p.namesColumn(table, header, f, at)
	var names []string
	for row := range table.From(header.Line + 1) {
		if len(names) < len(cells) {
			names = append(names, row.Cell(column))
		}
	}
	return sheet{problem.Floats(cells, len(cells)), [2][]string{names}}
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
