package evolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem"
)

// trainee is a training instance, with what makes its costs comparable to another's.
type trainee struct {
	problem.Instance
	yardstick
}

// yardstick turns an instance's costs into relative ones, which the search minimises whatever the problem's
// goal and sign. The baseline has 1, and a cost that is worse by the baseline's own size has 2.
type yardstick struct{ scale, offset float64 }

func (r *run) yardstickOf(baseline float64) yardstick {
	scale := max(math.Abs(baseline), r.leastScale)
	if scale == 0 {
		scale = 1
	}
	return yardstick{r.sign() * scale, 1 - r.sign()*baseline/scale}
}

func (y yardstick) relative(cost float64) float64 { return cost/y.scale + y.offset }
func (y yardstick) absolute(cost float64) float64 { return (cost - y.offset) * y.scale }

// sign makes a cost one to minimise.
func (r *run) sign() float64 {
	if r.target.Maximises() {
		return -1
	}
	return 1
}

func (r *run) better(a, b float64) bool { return r.sign()*a < r.sign()*b }

// gap is how much worse a cost is than a reference that is not 0, as a fraction.
func (r *run) gap(cost, reference float64) float64 {
	return r.sign() * (cost - reference) / math.Abs(reference)
}

// takeInstances loads and records the instances that the run was created with.
func (r *run) takeInstances(ctx context.Context, stored stored) error {
	training, err := r.journal.LoadInstances(stored.Training)
	if err != nil {
		return err
	}
	if r.heldOut, err = r.journal.LoadInstances(stored.HeldOut); err != nil {
		return err
	}
	r.initial = len(training)
	for _, inst := range training {
		if err := r.journal.Add(journal.Record{Instance: r.instanceRecord(inst, journal.Training)}); err != nil {
			return err
		}
	}
	if r.tiny = r.target.tiny(); r.tiny != nil && r.target.seeded() {
		if _, err := r.baselines(ctx, r.tiny); err != nil { // the task is not made for so small a one
			r.tiny = nil
		}
	}
	return r.train(ctx, training)
}

// baselines runs the baseline on instances.
func (r *run) baselines(ctx context.Context, instances ...problem.Instance) ([]eval.Result, error) {
	results, err := r.target.baseline.Try(ctx, r.Evaluator, r.TaskSettings, r.Seed, instances...)
	return results, r.taskFault(err)
}

// ErrTask ends a run whose task, and not a program, has failed.
var ErrTask = errors.New("the task is at fault")

// taskFault shows faults of the task with their lines, and returns any other error as it is. The faults are
// not wrapped, or they would be taken for those of the program under way.
func (r *run) taskFault(err error) error {
	if faults, ok := errors.AsType[diag.List](err); ok {
		return fmt.Errorf("%w:\n%s", ErrTask, strings.TrimSpace(faults.Render(r.target.Name, r.target.Text)))
	}
	return err
}

// train adds instances to the training set.
func (r *run) train(ctx context.Context, instances []problem.Instance) error {
	results, err := r.baselines(ctx, instances...)
	if err != nil {
		return err
	}
	for _, result := range results[:max(0, r.initial-len(r.training))] {
		// A user's objective may come near 0 on one instance, which would then outweigh all others.
		if r.target.Own != nil {
			r.leastScale += math.Abs(result.Cost) / float64(4*r.initial)
		}
		own, _ := eval.DetailOf[int64](result)
		r.seedFuel, r.ownFuel = max(r.seedFuel, result.Fuel), max(r.ownFuel, own)
	}
	for i, result := range results {
		r.training = append(r.training, trainee{Instance: instances[i], yardstick: r.yardstickOf(result.Cost)})
	}
	return nil
}

// fuelFor is what a heuristic may use on a training instance. The built-in synthesizer's own programs get a
// small part of the usual fuel, since a run's time is then all in its tens of thousands of solves. A model's
// programs and the user's get all of it.
func (r *run) fuelFor(inst problem.Instance) int64 {
	const stepwiseShare, racedShare, wholeShare, seeds = 256, 100, 32, 32
	usual, share := r.target.DefaultFuel(inst), int64(wholeShare)
	switch {
	case r.Fuel > 0:
		return r.Fuel
	case r.Source.ReadsPrompts() || len(r.From) > 0:
		return usual
	case r.target.stepwise() && r.method.races():
		share = racedShare
	case r.target.stepwise():
		share = stepwiseShare
	}
	return min(usual, max(usual/share, seeds*r.seedFuel))
}

// trainingFuel leaves a small instance, such as that of the trial, as much as the smallest training instance.
func (r *run) trainingFuel(inst problem.Instance) int64 {
	smallest := slices.MinFunc(r.training, func(a, b trainee) int { return a.Size() - b.Size() })
	return max(r.fuelFor(inst), r.fuelFor(smallest.Instance))
}

// taskFuel is what the task's own code may use in training, or 0 for the usual. A program's answers can keep
// a task going round for ever at no cost to the program, and the usual limit takes seconds to reach.
func (r *run) taskFuel() int64 {
	const least, seeds = 2e8, 100
	if !r.target.seeded() || r.training == nil {
		return 0
	}
	return max(least, seeds*r.ownFuel)
}

func (r *run) instanceRecord(inst problem.Instance, use journal.Use) *journal.Instance {
	record := &journal.Instance{Name: inst.Name(), Use: use, Phase: r.phase}
	record.Reference, _ = inst.BestKnown()
	if !r.target.onMap() {
		return record
	}
	field := func(name string) problem.Value {
		value, _ := inst.(problem.Data).Field(name) // one that the problem lacks stays out of the record
		return value
	}
	for _, x := range field(pointsField).Floats {
		record.Points = append(record.Points, math.Round(x*1e4)/1e4)
	}
	record.Scale, record.Demands = problem.Scale(inst), field("demands").Ints
	if capacity := field("capacity").Ints; capacity != nil {
		record.Capacity = capacity[0]
	}
	return record
}
