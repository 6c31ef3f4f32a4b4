package custom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

// This file reads the fields of a problem in gk by their names, from a table's columns or the arrays of a .npz file.

// Fields implements load.Fielded.
func (f Format) Fields() (reader *files.Format, advice string) {
	p := Standard(f.Kind)
	if f.Problem != nil || f.Document != "" {
		p, _ = f.problem() // Read reports a faulty document
	}
	if p == nil {
		return nil, ""
	}
	reader = &files.Format{Kinds: []string{p.Kind}, Fits: p.fits, Read: func(src *files.Source) (*files.File, error) {
		read := p.readTable
		if src.IsNumPy() {
			read = p.readArrays
		} else if p.isOneMatrix() {
			read = p.readMatrix
		}
		file, err := read(src)
		if err == nil {
			for _, inst := range file.Instances {
				Of(inst).print = f.Print
			}
		}
		return file, err
	}}
	if p.standard && files.Reads(p.Kind) {
		return reader, ""
	}
	return reader, p.advice()
}

func (p *Problem) advice() string {
	var names []string
	for _, field := range p.data {
		names = append(names, field.Name)
	}
	return fmt.Sprintf("an instance of %s is a JSON object, a .npz file or a table with a header, which names its fields: %s", p.Kind, strings.Join(names, ", "))
}

func (p *Problem) fits(src *files.Source) files.Fit {
	if src.IsNumPy() && src.Ext == ".npz" {
		return files.Declared
	} else if src.IsNumPy() {
		return files.Unfit
	}
	if _, found := p.header(src.Table()); found || !p.standard && slices.Contains([]string{".csv", ".tsv"}, src.Ext) {
		return files.Declared
	}
	return files.Unfit
}

// keyFor finds a field's name among keys: as it is, or else the one key that differs only in case and separators
// and is no other field's name. It gives -1 if there is none.
func keyFor(name string, keys []string, fields []problem.Field) int {
	if i := slices.Index(keys, name); i >= 0 {
		return i
	}
	plain := func(key string) string { return strings.Join(files.Words(key), "") }
	alike := func(key string) bool {
		return plain(key) == plain(name) && !slices.ContainsFunc(fields, func(f problem.Field) bool { return f.Name == key })
	}
	if i := slices.IndexFunc(keys, alike); i >= 0 && !slices.ContainsFunc(keys[i+1:], alike) {
		return i
	}
	return -1
}

// column finds a field's heading. It may be in the singular, unless the field is the only vector: beside
// the sizes of items, a column "item" holds their numbers.
func (p *Problem) column(f problem.Field, header files.Row) int {
	headings := make([]string, len(header.Cells))
	for i, cell := range header.Cells {
		headings[i] = strings.TrimSpace(cell[:strings.IndexAny(cell+"(", "([")]) // without a unit
	}
	i := keyFor(f.Name, headings, p.data)
	if i < 0 && slices.ContainsFunc(p.data, func(other problem.Field) bool { return other.Name != f.Name && len(other.Shape) == 1 }) {
		return keyFor(strings.TrimSuffix(f.Name, "s"), headings, p.data)
	}
	return i
}

// header is the first row of those that hold no number and name the most vectors, since a title may name one too.
func (p *Problem) header(table *files.Table) (header files.Row, found bool) {
	most := 0
	table.Header(func(row files.Row) bool {
		if slices.ContainsFunc(row.Cells, files.IsNumber) || strings.HasPrefix(row.Cells[0], "{") {
			return false
		}
		named := 0
		for _, f := range p.data {
			if len(f.Shape) == 1 && p.column(f, row) >= 0 {
				named++
			}
		}
		if named > most {
			header, most = row, named
		}
		return false
	})
	return header, most > 0
}

// readTable takes a vector from each column. A single number has a column of one value, a row `NAME, VALUE`
// above the header or, for a capacity, the option.
func (p *Problem) readTable(src *files.Source) (*files.File, error) {
	table := src.Table()
	header, found := p.header(table)
	if !found {
		return nil, &files.Error{Line: 1, Message: "no heading is a field's: " + p.advice(), Foreign: true}
	}
	if err := checkRows(table, header); err != nil {
		return nil, err
	}
	numbers, values, known := table.Decimals(), map[string]problem.Value{}, names{}
	var matrices []problem.Field
	for _, f := range p.data {
		at := p.column(f, header)
		cells := readColumn(table, header, at, numbers)
		switch {
		case numbers.Failed():
			return nil, numbers.Err()
		case len(f.Shape) == 2 && src.Matrix != "" && matrices == nil:
			matrices = append(matrices, f)
			continue
		case len(f.Shape) > 1:
			return nil, files.Errorf(header.Line, `%s has %d axes, which a table cannot hold: give one matrix with --matrix FILE, or write a JSON instance, `+
				`in which a field may name its file, as in "%[1]s": "%[1]s.csv"`, f.Name, len(f.Shape))
		case f.Shape != nil && cells == nil:
			return nil, files.Errorf(header.Line, "problem %s needs a column %s, and the table has %.200q", p.Kind, f.Name, header.Cells)
		case f.Shape != nil:
			values[f.Name], _ = known.align(f, p.vectorSheet(table, header, f, at, cells)) // one table agrees with itself
			continue
		case f.Name == "capacity" && src.Capacity > 0:
			cells = []float64{src.Capacity}
		case cells == nil:
			cells = p.statedAbove(f, table, header, numbers)
		}
		if cells = slices.Compact(cells); len(cells) != 1 {
			return nil, cmp.Or(numbers.Err(), files.Errorf(header.Line, "problem %s needs one value of %s: give it a column, or a row above the header", p.Kind, f.Name))
		}
		values[f.Name] = problem.Float(cells[0])
	}
	if err := numbers.Err(); err != nil {
		return nil, err
	}
	if src.Matrix != "" && matrices == nil {
		return nil, files.Errorf(0, "problem %s has no field that a matrix could be", p.Kind)
	}
	lengths := map[string]int{}
	for _, f := range p.data {
		if v := values[f.Name]; len(v.Shape) == 1 {
			lengths[f.Shape[0]] = v.Shape[0]
		}
	}
	for _, f := range matrices {
		matrix, err := p.readSheet(f, src.Matrix, "", lengths)
		if err == nil {
			values[f.Name], err = known.align(f, matrix)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.named(values, known)
}

func (p *Problem) named(values map[string]problem.Value, known names) (*files.File, error) {
	inst, err := p.make(nil, values)
	if err == nil {
		Of(inst).names = known
	}
	return files.Single(inst, err)
}

// isOneMatrix reports whether an instance is one matrix and no more.
func (p *Problem) isOneMatrix() bool {
	return !p.standard && len(p.data) == 1 && len(p.data[0].Shape) == 2
}

func (p *Problem) readMatrix(src *files.Source) (*files.File, error) {
	f, known := p.data[0], names{}
	matrix, err := readGrid(src.Table(), f, nil)
	if err != nil {
		return nil, err
	}
	v, err := known.align(f, matrix)
	if err != nil {
		return nil, err
	}
	return p.named(map[string]problem.Value{f.Name: v}, known)
}

func checkRows(table *files.Table, header files.Row) error {
	count, last := table.Extent(header.Line + 1)
	switch {
	case count == 0:
		return files.Errorf(header.Line, "no row follows the header")
	case count > MaxSize:
		return files.Errorf(header.Line, "a table is limited to %d rows", MaxSize)
	case last.IsTotal():
		return last.TotalError()
	}
	for row := range table.From(header.Line + 1) {
		if len(row.Cells) > len(header.Cells) {
			return files.Errorf(row.Line, "this row has %d cells, and the header has %d", len(row.Cells), len(header.Cells))
		}
	}
	return nil
}

// readColumn gives the numbers under a heading. Only its last cells may be empty, since vectors differ in length.
func readColumn(table *files.Table, header files.Row, column int, numbers *files.Decimals) (values []float64) {
	gap := 0
	for row := range table.From(header.Line + 1) {
		switch cell := row.Cell(column); {
		case column < 0 || numbers.Failed():
			return values
		case cell == "":
			gap = cmp.Or(gap, row.Line)
		case gap > 0:
			numbers.Failf(gap, "the column %.40s has an empty cell", header.Cells[column])
		default:
			values = append(values, numbers.Parse(cell, row.Line))
		}
	}
	return values
}

func (p *Problem) statedAbove(f problem.Field, table *files.Table, header files.Row, numbers *files.Decimals) (values []float64) {
	for _, row := range table.Head {
		words := strings.FieldsFunc(strings.Join(row.Cells, " "), func(r rune) bool { return strings.ContainsRune(" :=#", r) })
		if last := len(words) - 1; row.Line < header.Line && last > 0 && keyFor(f.Name, []string{strings.Join(words[:last], "_")}, p.data) == 0 {
			values = append(values, numbers.Parse(words[last], row.Line))
		}
	}
	return values
}

// readArrays gives one instance, or one for each place along the first axis of the arrays that have an axis more
// than their data lines.
func (p *Problem) readArrays(src *files.Source) (*files.File, error) {
	arrays, err := src.Arrays()
	if err != nil {
		return nil, err
	}
	keys, count := slices.Sorted(maps.Keys(arrays)), 0
	shared, batched := map[string]problem.Value{}, map[string]problem.Value{}
	for _, f := range p.data {
		switch i := keyFor(f.Name, keys, p.data); {
		case f.Name == "capacity" && f.Shape == nil && src.Capacity > 0:
			shared[f.Name] = problem.Float(src.Capacity)
		case i < 0:
			message := fmt.Sprintf("problem %s needs an array %s, and the file has %.80s", p.Kind, f.Name, strings.Join(keys, ", "))
			return nil, &files.Error{Message: message, Foreign: len(shared)+len(batched) == 0}
		case len(arrays[keys[i]].Shape) != len(f.Shape)+1:
			shared[f.Name] = arrays[keys[i]]
		default:
			length := arrays[keys[i]].Shape[0]
			if count = cmp.Or(count, length); length != count || length == 0 || length > files.MaxInstances {
				return nil, files.Errorf(0, "%s holds %d instances: all arrays must hold as many, from 1 to %d", keys[i], length, files.MaxInstances)
			}
			batched[f.Name] = arrays[keys[i]]
		}
	}
	file, numbers := &files.File{}, 0
	for k := range max(count, 1) {
		for name, array := range batched {
			shared[name] = files.Slice(array, k)
		}
		for name, v := range shared {
			if len(v.Shape) == 0 {
				shared[name] = problem.Float(v.Floats[0])
			}
			if numbers += len(v.Floats); numbers > files.MaxBytes { // each instance has its own copy
				return nil, files.Errorf(0, "a file's instances are limited to %d numbers in all", files.MaxBytes)
			}
		}
		inst, err := p.make(nil, shared)
		if err != nil && count > 0 {
			err = fmt.Errorf("instance %d: %w", k+1, err)
		}
		if err != nil {
			return nil, err
		}
		file.Instances = append(file.Instances, inst)
	}
	return file, nil
}
