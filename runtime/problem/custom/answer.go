package custom

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"geak/lang/diag"
	"geak/runtime/problem"
	"geak/runtime/report/table"
)

// This file puts a solution in the terms of its instance's files.

// nameOf is what the files call one of the things that a length counts, or else its number.
func (inst *Instance) nameOf(length string, i int64) string {
	if names := inst.names[length]; int(i) < len(names) {
		return names[i]
	}
	return strconv.FormatInt(i, 10)
}

// groups gives the elements of each list or label, of an order, or that are chosen.
func (inst *Instance) groups(s lent) [][]int64 {
	f := inst.problem.form
	switch f.kind {
	case lists:
		return s.rows
	case order:
		return [][]int64{s.Ints}
	}
	groups := make([][]int64, max(lengthOf(f.lengths[len(f.lengths)-1], inst.lengths), 2))
	for i, label := range s.Ints {
		groups[label] = append(groups[label], int64(i))
	}
	if f.kind == subset {
		return groups[1:2]
	}
	return groups
}

// byNames stands in for describe, where the files name something.
func (inst *Instance) byNames(s lent) string {
	f := inst.problem.form
	elements, groups := f.lengths[0], f.lengths[len(f.lengths)-1]
	if f.kind == array || inst.names[elements] == nil && inst.names[groups] == nil {
		return ""
	}
	var text strings.Builder
	for g, group := range inst.groups(s) {
		title := [...]string{order: "order", subset: "chosen", labels: "", lists: ""}[f.kind]
		if title == "" {
			title = inst.nameOf(groups, int64(g))
		}
		var members []string
		for _, e := range group {
			members = append(members, inst.nameOf(elements, e))
		}
		if len(members) > 0 {
			fmt.Fprintf(&text, "%s: %s\n", title, strings.Join(members, ", "))
		}
	}
	return text.String()
}

// Description is Describe as a file.
func (inst *Instance) Description(s problem.Solution) (file []byte, err error) {
	text, err := inst.Describe(s)
	for line := range strings.Lines(text) {
		file = append(file, diag.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))+"\n"...)
	}
	return file, err
}

// Tabulate gives a CSV file with a row for each element of a solution, or nil for an array. Positions count from 1.
func (inst *Instance) Tabulate(solution problem.Solution) ([]byte, error) {
	f := inst.problem.form
	s, err := f.value(solution, inst.lengths)
	if err != nil || f.kind == array {
		return nil, err
	}
	named := func(length string, i int64) table.Cell { return table.Text(inst.nameOf(length, i)) }
	elements, groups := f.lengths[0], f.lengths[len(f.lengths)-1]
	t := table.New([...][]string{
		order: {"position", "element"}, subset: {"element", "chosen"}, labels: {"element", "label"}, lists: {"list", "position", "element"},
	}[f.kind]...)
	for i, x := range s.Ints {
		switch f.kind {
		case order:
			t.Add(table.Int(i+1), named(elements, x))
		case subset:
			t.Add(named(elements, int64(i)), table.Int(x))
		default:
			t.Add(named(elements, int64(i)), named(groups, x))
		}
	}
	for g, row := range s.rows {
		for i, e := range row {
			t.Add(named(groups, int64(g)), table.Int(i+1), named(elements, e))
		}
	}
	var file bytes.Buffer
	err = t.Write(&file, table.CSV)
	return file.Bytes(), err
}
