package jobshop

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"geak/runtime/problem/files"
)

// stepColumns are those of a table with a row for each step. Only the step's own number may be missing (-1).
type stepColumns struct{ job, machine, duration, step int }

func columnsOf(header files.Row) stepColumns {
	return stepColumns{
		job:      header.Column("job", "jobid", "jobno", "jobname", "order", "orderid", "product", "part"),
		machine:  header.Column("machine", "machineid", "machineno", "machinename", "resource", "station", "workcenter"),
		duration: header.Column("duration", "durations", "time", "processingtime", "proctime", "ptime", "p", "minutes", "hours", "durationmin"),
		step:     header.Column("step", "stepno", "operation", "operationid", "op", "opid", "sequence", "seq", "position", "task", "taskid", "stage"),
	}
}

func stepsHeader(src *files.Source) (files.Row, bool) {
	return src.Table().Header(func(row files.Row) bool {
		c := columnsOf(row)
		return min(c.job, c.machine, c.duration) >= 0 && (src.Table().Delimiter != ' ' || len(row.Cells) <= 4)
	})
}

func fitsSteps(src *files.Source) files.Fit {
	if _, found := stepsHeader(src); found {
		return files.Declared
	}
	return files.Unfit
}

// CheckHeadings refuses a table that has a column for a constraint which no shop of geak's has.
func CheckHeadings(header files.Row) error {
	for _, cell := range header.Cells {
		for _, word := range files.Words(cell) {
			if slices.Contains(constraints, word) {
				return files.Errorf(header.Line, "the column %.40q seems to be a constraint or a weight, and geak makes only the makespan short: "+
					"delete the column to solve without it, or define a problem of your own", cell)
			}
		}
	}
	return nil
}

var constraints = []string{
	"due", "duedate", "deadline", "release", "ready", "arrival", "earliest", "latest", "setup", "changeover", "weight", "priority", "penalty",
	"predecessor", "predecessors", "successor", "successors", "precedence", "lag", "operator", "worker", "quantity", "qty", "profit", "value", "cost", "price",
}

// readSteps takes a job's steps in the order of their numbers, or else of their rows. Jobs are numbered
// as they appear; so are machines, unless they all have numbers.
func readSteps(src *files.Source) (*files.File, error) {
	header, _ := stepsHeader(src)
	if err := CheckHeadings(header); err != nil {
		return nil, err
	}
	type listed struct {
		Operation
		number float64
		line   int
	}
	c, numbers, count := columnsOf(header), src.Table().Decimals(), 0
	jobOf, machineOf := map[string]int{}, map[string]int{}
	var jobs [][]listed
	for row := range src.Table().From(header.Line + 1) {
		if count++; count > MaxOperations {
			return nil, files.Errorf(row.Line, "the table is above the limit of %d operations", MaxOperations)
		} else if row.IsTotal() {
			return nil, row.TotalError()
		} else if row.Cell(c.job) == "" || row.Cell(c.machine) == "" || len(row.Cells) > len(header.Cells) {
			return nil, files.Errorf(row.Line, "a row has a job, one machine and a duration, under the headings of line %d", header.Line)
		}
		job := numberOf(jobOf, row.Cell(c.job))
		if job == len(jobs) {
			jobs = append(jobs, nil)
		}
		s := listed{Operation{numberOf(machineOf, row.Cell(c.machine)), numbers.Whole(row.Cell(c.duration), row.Line, "a duration", MaxDuration)}, float64(row.Line), row.Line}
		if number, ok := trailingNumber(row.Cell(c.step)); ok {
			s.number = float64(number)
		}
		jobs[job] = append(jobs[job], s)
	}
	if count == 0 {
		return nil, files.Errorf(header.Line, "no row follows the header")
	}
	js, rank := &Instance{Machines: len(machineOf), Jobs: make([][]Operation, len(jobs))}, ranks(machineOf)
	for j, job := range jobs {
		slices.SortStableFunc(job, func(a, b listed) int { return cmp.Compare(a.number, b.number) })
		for k, s := range job {
			if k > 0 && s.number == job[k-1].number {
				numbers.Failf(s.line, "line %d has the same step: this seems to be a flexible job shop, with a choice of machines, and geak does not solve that", job[k-1].line)
			}
			js.Jobs[j] = append(js.Jobs[j], Operation{rank[s.Machine], s.Duration})
		}
	}
	return files.Single(js, numbers.Err())
}

func numberOf(known map[string]int, name string) int {
	name = strings.ToLower(name)
	if _, found := known[name]; !found {
		known[name] = len(known)
	}
	return known[name]
}

// trailingNumber is the 12 of "12" or "M12".
func trailingNumber(name string) (int, bool) {
	start := len(name)
	for start > 0 && name[start-1] >= '0' && name[start-1] <= '9' {
		start--
	}
	return files.SmallInteger(name[start:])
}

// ranks renumbers machines by the numbers in their names, if all have one.
func ranks(machineOf map[string]int) []int {
	names := slices.Collect(maps.Keys(machineOf))
	numbered := !slices.ContainsFunc(names, func(name string) bool { _, ok := trailingNumber(name); return !ok })
	slices.SortFunc(names, func(a, b string) int {
		x, _ := trailingNumber(a)
		if y, _ := trailingNumber(b); numbered && x != y {
			return x - y
		}
		return machineOf[a] - machineOf[b]
	})
	rank := make([]int, len(names))
	for k, name := range names {
		rank[machineOf[name]] = k
	}
	return rank
}
