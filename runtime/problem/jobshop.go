package problem

import (
	"cmp"
	"fmt"
	"slices"
)

// KindJobShop is the Kind of a JobShop.
const KindJobShop = "jssp"

// JobShop is a job shop instance. Its solution is Rows: start times by job and step.
type JobShop struct {
	Info
	Machines int
	Jobs     [][]Operation // each job's steps in order; a job may skip or revisit a machine
}

// Operation is one step of a job.
type Operation struct{ Machine, Duration int }

// Kind is KindJobShop.
func (js *JobShop) Kind() string { return KindJobShop }

// Size is the number of operations.
func (js *JobShop) Size() int {
	size := 0
	for _, job := range js.Jobs {
		size += len(job)
	}
	return size
}

// booking is the time for which a job holds a machine.
type booking struct{ machine, start, end, job int }

// Cost is the makespan.
func (js *JobShop) Cost(s Solution) (float64, error) {
	if len(s.Rows) != len(js.Jobs) {
		return 0, fmt.Errorf("there are start times for %d jobs, not %d", len(s.Rows), len(js.Jobs))
	}
	bookings := make([]booking, 0, js.Size())
	makespan := 0
	for j, job := range js.Jobs {
		if len(s.Rows[j]) != len(job) {
			return 0, fmt.Errorf("job %d has %d start times for %d steps", j, len(s.Rows[j]), len(job))
		}
		ready := 0
		for step, start := range s.Rows[j] {
			if start < ready {
				return 0, fmt.Errorf("step %d of job %d starts at %d, but the job is ready only at %d", step, j, start, ready)
			}
			if start > MaxDuration*MaxOperations {
				return 0, fmt.Errorf("step %d of job %d starts later than any schedule needs", step, j)
			}
			ready = start + job[step].Duration
			if ready > start {
				bookings = append(bookings, booking{job[step].Machine, start, ready, j})
			}
		}
		makespan = max(makespan, ready)
	}
	if err := checkOverlaps(bookings); err != nil {
		return 0, err
	}
	return float64(makespan), nil
}

func checkOverlaps(bookings []booking) error {
	slices.SortFunc(bookings, func(a, b booking) int {
		return cmp.Or(cmp.Compare(a.machine, b.machine), cmp.Compare(a.start, b.start), cmp.Compare(a.job, b.job))
	})
	for k := 1; k < len(bookings); k++ {
		if a, b := bookings[k-1], bookings[k]; a.machine == b.machine && b.start < a.end {
			return fmt.Errorf("jobs %d and %d both hold machine %d at time %d", a.job, b.job, a.machine, b.start)
		}
	}
	return nil
}

// AppendContent implements Instance.
func (js *JobShop) AppendContent(b []byte) []byte {
	b = appendInt(appendInt(b, js.Machines), len(js.Jobs))
	for _, job := range js.Jobs {
		b = appendInt(b, len(job))
		for _, op := range job {
			b = appendInt(appendInt(b, op.Machine), op.Duration)
		}
	}
	return b
}

func decodeJobShop(content []byte) (Instance, error) {
	r := &wireReader{rest: content}
	js := &JobShop{Machines: r.int()}
	js.Jobs = readList(r.count(1), func() []Operation {
		return readList(r.count(2), func() Operation { return Operation{r.int(), r.int()} })
	})
	return r.finish(js, func() error {
		unsound := func(op Operation) bool { return op.Machine < 0 || op.Machine >= js.Machines || op.Duration < 0 }
		if js.Size() == 0 || js.Machines > MaxOperations || slices.ContainsFunc(slices.Concat(js.Jobs...), unsound) {
			return errDamaged
		}
		return nil
	})
}
