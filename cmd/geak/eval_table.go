package main

import (
	"math"
	"slices"

	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/report/stats"
	"geak/runtime/report/table"
	"geak/runtime/task"
)

// evalTable has a row for each run. It leaves out the columns that no run has a value for.
type evalTable struct {
	seeds         bool
	unbounded     bool // some gap is to a best known cost, and not to a problem's bound
	zeroReference bool // so a run has a gap only if it is optimal
	rows          [][]table.Cell
	costs         []float64
	gaps          []float64
}

var evalColumns = [...]string{
	"instance", "seed", "status", "member", "mean shift", "before", "cost", "best known", "gap", "fuel", "ms",
}

func (t *evalTable) add(line *evalLine) {
	var seed, status, shift, gap table.Cell
	if t.seeds {
		seed = table.Int(line.Seed)
	}
	if line.Status != eval.OK {
		status = table.Text(string(line.Status))
	}
	if line.mutant != nil {
		shift = table.Float(meanShift(line.instance, line.mutant), 4)
	}
	if line.BestKnown != nil {
		t.unbounded = t.unbounded || !line.bounded
		t.zeroReference = t.zeroReference || *line.BestKnown == 0
	}
	if line.Cost != nil {
		t.costs = append(t.costs, *line.Cost)
	}
	if line.Gap != nil {
		gap, t.gaps = table.Percent(*line.Gap, 2), append(t.gaps, *line.Gap)
	}
	t.rows = append(t.rows, []table.Cell{
		table.Text(line.instance.Name()), seed, status, table.Text(line.Member), shift, optional(line.CostBefore), optional(line.Cost),
		optional(line.BestKnown), gap, table.Int(line.Fuel), table.Float(1000*line.Seconds, 1),
	})
}

func optional(value *float64) table.Cell {
	if value == nil {
		return table.Cell{}
	}
	return table.Number(*value)
}

// meanShift is how far a mutator has moved the rows of an instance's first array, such as its points.
func meanShift(base problem.Instance, mutant task.Mutant) float64 {
	fields := task.DomainOf(base).Fields
	name := fields[slices.IndexFunc(fields, func(f problem.Field) bool { return mutant[f.Name].Shape != nil })].Name
	before, _ := base.(problem.Data).Field(name) // the mutator was given it
	after := mutant[name]
	shifts := make([]float64, after.Shape[0])
	for i, x := range after.Floats {
		if before.Ints != nil {
			x -= float64(before.Ints[i])
		} else {
			x -= before.Floats[i]
		}
		row := i * len(shifts) / len(after.Floats)
		shifts[row] = math.Hypot(shifts[row], x)
	}
	return stats.Mean(shifts)
}

func (t *evalTable) print() error {
	if len(t.rows) == 0 {
		return nil
	}
	var header []string
	var shown []int
	for column, name := range evalColumns {
		if slices.ContainsFunc(t.rows, func(row []table.Cell) bool { return row[column].String() != "" }) {
			if name == "best known" {
				name = referenceName(!t.unbounded)
			}
			header, shown = append(header, name), append(shown, column)
		}
	}
	out := table.New(header...)
	for _, row := range t.rows {
		cells := make([]table.Cell, len(shown))
		for i, column := range shown {
			cells[i] = row[column]
		}
		out.Add(cells...)
	}
	if row := t.meanRow(header); row != nil {
		out.Rule()
		out.Add(row...)
	}
	return printTable(out)
}

// meanRow has the mean gap or, without gaps, the mean cost. It is nil for a single run.
func (t *evalTable) meanRow(header []string) []table.Cell {
	row, count := make([]table.Cell, len(header)), len(t.gaps)
	switch {
	case len(t.gaps) > 1 && !t.zeroReference:
		row[slices.Index(header, "gap")] = table.Percent(stats.Mean(t.gaps), 2)
	case len(t.costs) > 1:
		row[slices.Index(header, "cost")], count = table.Number(stats.Mean(t.costs)), len(t.costs)
	default:
		return nil
	}
	if row[0] = table.Text("mean"); count < len(t.rows) {
		row[0] = table.Text("mean of " + table.Int(count).String())
	}
	return row
}
