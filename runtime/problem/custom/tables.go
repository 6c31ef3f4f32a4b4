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
	var names []string
	for _, field := range p.data {
		names = append(names, field.Name)
	}
	return reader, fmt.Sprintf("an instance of %s is a JSON object, a .npz file or a table with a header, which names its fields: %s", p.Kind, strings.Join(names, ", "))
}

func (p *Problem) fits(src *files.Source) files.Fit {
	if src.IsNumPy() && src.Ext == ".npz" {
		return files.Declared
	} else if src.IsNumPy() {
		return files.Unfit
	}
	if _, found := p.header(src.Table()); found {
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
	header, _ := p.header(table)
	count, last := table.Extent(header.Line + 1)
	switch {
	case count == 0:
		return nil, files.Errorf(header.Line, "no row follows the header")
	case count > MaxSize:
		return nil, files.Errorf(header.Line, "a table is limited to %d rows", MaxSize)
	case last.IsTotal():
		return nil, last.TotalError()
	}
	for row := range table.From(header.Line + 1) {
		if len(row.Cells) > len(header.Cells) {
			return nil, files.Errorf(row.Line, "this row has %d cells, and the header has %d", len(row.Cells), len(header.Cells))
		}
	}
	numbers, values := table.Decimals(), map[string]problem.Value{}
	for _, f := range p.data {
		cells := readColumn(table, header, p.column(f, header), numbers)
		switch {
		case numbers.Failed():
			return nil, numbers.Err()
		case len(f.Shape) > 1:
			return nil, files.Errorf(header.Line, "%s has %d axes, which a table cannot hold: save the instance as JSON or with numpy.savez", f.Name, len(f.Shape))
		case f.Shape != nil && cells == nil:
			return nil, files.Errorf(header.Line, "problem %s needs a column %s", p.Kind, f.Name)
		case f.Shape != nil:
			values[f.Name] = problem.Floats(cells, len(cells))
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
	return files.Single(p.make(nil, values))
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
