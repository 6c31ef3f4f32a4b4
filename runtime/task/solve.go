package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/internal/lazy"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

func init() {
	eval.Register[Solve]()
	eval.Register[Perturbed]()
	eval.Register[Mutate]()
}

// Solve is the job of solving an instance by a task with a program in it. The result's Fuel is the program's.
type Solve struct {
	Ref
	Source   string   `json:"source"`          // "" for the task's seeds
	Fuel     int64    `json:"fuel,omitempty"`  // the program's; 0 means Task.DefaultFuel
	Print    bool     `json:"print,omitempty"` // keep what is printed, as the result's Output
	Settings Settings `json:"settings,omitempty"`
	// TaskFuel limits the task's own code. 0 means several times a program's.
	TaskFuel int64 `json:"task_fuel,omitempty"`
	// Profile makes the result's Detail a list of interp.LineFuel: for the program's lines, or for the document's
	// if it runs its seeds. Without it, the Detail of the seeds is the fuel that the task's own code used.
	Profile bool `json:"profile,omitempty"`
}

// Kind implements eval.Job.
func (*Solve) Kind() string { return "heuristic" }

// Run implements eval.Job.
func (s *Solve) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	r, err := s.load(ctx, w, inst, seed, false)
	if err != nil {
		return eval.Failed(err)
	}
	r.start(seed, 1)
	solution, err := r.solve()
	result := r.result(solution, err)
	if failure, ok := errors.AsType[*interp.Error](err); ok && result.InTask && ctx.Err() == nil {
		s.blame(ctx, w, inst, seed, failure, &result)
	}
	if s.Profile {
		return result.WithDetail(s.profile(r))
	}
	if s.Source == "" {
		return result.WithDetail(r.FuelUsed())
	}
	return result
}

func (s *Solve) profile(r *run) []interp.LineFuel {
	lines := slices.DeleteFunc(r.Profile(), func(l interp.LineFuel) bool { return s.Source != "" && (!l.Guest || l.Line >= seedLines) })
	for i := range lines {
		lines[i].Line %= seedLines
	}
	return lines
}

// blame says whose fault a failure on a line of the task's document is.
func (s *Solve) blame(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64, failure *interp.Error, result *eval.Result) {
	if s.Source == "" {
		if !failure.Guest {
			result.Status = eval.TaskError
		}
		return
	}
	if control := (&Solve{Ref: s.Ref, Settings: s.Settings}).Run(ctx, w, inst, seed); control.Status == eval.TaskError {
		result.Status, result.Error, result.Line = control.Status, control.Error, control.Line
		return
	}
	if result.Status == eval.RuntimeError {
		result.Status = eval.InvalidResult
	}
	if !failure.Guest && result.Status != eval.OutOfMemory {
		result.Error = "with this program's results, the task fails: " + result.Error
	}
}

// A run is a linked task on a worker's machine, for one instance.
type run struct {
	*interp.Machine
	*host
	task   *Task
	linked *Linked
	inst   problem.Instance
	values []problem.Value // of solve's globals but the last; the zero Value for one that it does not use
	config interp.Config
	output strings.Builder
	spent  int64 // the program's fuel, before the last start
}

func (s *Solve) load(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64, noisy bool) (*run, error) {
	t, err := s.toRun()
	if err != nil {
		return nil, err
	}
	linked, err := t.cachedLink(s.Source, nil, noisy)
	if err = cmp.Or(err, t.Accepts(inst)); err != nil {
		return nil, err
	}
	r := &run{Machine: eval.Scratch(w, interp.NewMachine), host: eval.Scratch(w, newHost), task: t, linked: linked, inst: inst}
	if err := r.gather(ctx, w, s.Settings); err != nil {
		return nil, err
	}
	usual := t.DefaultFuel(inst)
	r.ctx, r.config = ctx, interp.Config{
		GuestFuel: cmp.Or(s.Fuel, usual), GuestSeed: rng.Derive(seed, "program"),
		Memory: memoryFor(t.Problem, inst), Stop: stopFor(ctx, linked), Profile: s.Profile,
	}
	r.config.Fuel = cmp.Or(s.TaskFuel, times(max(r.config.GuestFuel, usual, UsualFuel(t.Problem, inst)), taskShare))
	if s.Print {
		r.config.Print = &r.output
	}
	return r, nil
}

// gather finds the values of the fields and settings that solve uses.
func (r *run) gather(ctx context.Context, w *eval.Worker, given Settings) error {
	settings, err := r.task.Complete(given)
	if err != nil {
		return err
	}
	r.values = make([]problem.Value, len(r.task.Problem.Fields))
	for i, f := range r.task.Problem.Fields {
		if r.linked.Uses(i) {
			if r.values[i], err = awaitField(ctx, w, r.inst, f); err != nil {
				return err
			}
		}
	}
	for _, s := range r.task.Settings {
		if s.Integer {
			r.values = append(r.values, problem.Int(int64(settings[s.Name])))
		} else {
			r.values = append(r.values, problem.Float(settings[s.Name]))
		}
	}
	return nil
}

// awaitField has a large matrix built aside, since that can take a second and ctx may end first.
func awaitField(ctx context.Context, w *eval.Worker, inst problem.Instance, f problem.Field) (problem.Value, error) {
	const large = 2000
	type room struct{ values []float64 }
	if lender, ok := inst.(problem.Lender); ok {
		if value, lent := lender.LendField(f.Name, &eval.Scratch(w, func() *room { return &room{} }).values); lent {
			return value, nil
		}
	}
	field := func() (problem.Value, error) { return inst.(problem.Data).Field(f.Name) }
	if inst.Size() < large || len(f.Shape) < 2 {
		return field()
	}
	var value problem.Value
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = field()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return problem.Value{}, ctx.Err()
	}
}

// start resets the machine for some solves. The seed is that of the task's own random numbers.
func (r *run) start(seed uint64, solves int) {
	config := r.config
	config.Seed, config.Fuel, config.GuestFuel = rng.Derive(seed, "task"), times(config.Fuel, solves), times(config.GuestFuel, solves)
	r.Reset(r.linked.Code, config)
	for arg, v := range r.values {
		if r.linked.Uses(arg) {
			custom.Lend(r.Machine, arg, v)
		}
	}
	r.SetHost(len(r.values), r.host)
	r.reseed(seed)
}

func (r *run) solve() (problem.Solution, error) {
	returned, err := r.Run()
	switch own := custom.Of(r.inst); {
	case err != nil:
		return problem.Solution{}, err
	case own != nil:
		solution, err := own.SolutionOf(returned)
		if err != nil {
			err = &interp.Error{Status: interp.InvalidResult, Line: returned.Line, Message: "solve returns no solution: " + err.Error()}
		}
		return solution, err
	case r.task.Problem.Form == problem.RowsForm:
		return problem.Solution{Rows: compile.Unflatten(returned.Ints())}, nil
	}
	order := make([]int, len(returned.Ints()))
	for i, x := range returned.Ints() {
		order[i] = int(x)
	}
	return problem.Solution{Order: order}, nil
}

// result reports the program's fuel, the output, and the failure if err is one.
func (r *run) result(solution problem.Solution, err error) eval.Result {
	result := eval.Result{Solution: solution}
	if err != nil {
		result = eval.Failed(err)
	}
	if failure, ok := errors.AsType[*interp.Error](err); ok && failure.Status != interp.Stopped {
		result.Line, result.InTask = failure.Line%seedLines, !failure.Guest || failure.Line >= seedLines
		if failure.Guest && failure.Line == 0 { // invalid, before any call has returned
			result.Line, result.InTask, failure.Guest = r.task.solve.Pos.Line, true, false
		}
		if failure.Status == interp.OutOfFuel && failure.Guest {
			result.Error = nameSeedLines(result.Error)
		} else if failure.Status == interp.OutOfFuel {
			result.Error = fmt.Sprintf("solve is out of fuel after %d units: it loops without end or does too much work", r.FuelUsed())
		}
	}
	result.Fuel, result.Output = r.spent+r.GuestFuelUsed(), r.output.String()
	return result
}

var lineMention = lazy.Regexp(`line \d+`)

// nameSeedLines gives the seeds' lines in a message the numbers that they have in the task's document.
func nameSeedLines(message string) string {
	return lineMention().ReplaceAllStringFunc(message, func(mention string) string {
		if line, _ := strconv.Atoi(strings.TrimPrefix(mention, "line ")); line >= seedLines {
			return fmt.Sprintf("the task's line %d", line-seedLines)
		}
		return mention
	})
}
