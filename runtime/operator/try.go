package operator

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"geak/compile"
	"geak/interp"
	"geak/runtime/binding"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// Trial is one call of an operator on a random solution.
type Trial struct {
	Start, Solution problem.Solution `json:"-"`
	// Before and After are costs as operators see them. In a Job's Detail they are the instance's own.
	Before, After float64
	Fuel          int64
}

// Try calls an operator once, on a solution that the seed draws. With fuel 0 it has the
// allowance that it would have in a search. The operator's failure is an *interp.Error.
func Try(op Operator, inst problem.Instance, seed uint64, fuel int64) (Trial, error) {
	return try(&op, inst, seed, trialBudget{fuel: fuel})
}

type trialBudget struct {
	fuel      int64 // 0: the search's allowance, or leastFuel if that is more
	leastFuel int64
	stop      func() bool
}

func try(op *Operator, inst problem.Instance, seed uint64, budget trialBudget) (trial Trial, err error) {
	bindable, err := binding.For(inst)
	if err != nil {
		return trial, err
	}
	s := NewSearch(bindable, Budget{Stop: budget.stop}, seed)
	aborted := binding.Guard(func() {
		s.Start()
		trial.Start, trial.Before = s.binding.Decode(s.Solution()), s.Cost()
		err = s.Apply(op, cmp.Or(budget.fuel, max(s.allowance, budget.leastFuel)))
		trial.Solution, trial.After = s.binding.Decode(s.Solution()), s.Cost()
	})
	trial.Fuel = s.Fuel()
	if errors.Is(aborted, binding.ErrSpent) {
		return trial, &interp.Error{Status: interp.Stopped, Message: "stopped"}
	} else if aborted != nil {
		return trial, aborted
	}
	return trial, err
}

// Job is the eval.Job that tries an operator. Its result's Detail is a Trial.
type Job struct {
	Source string
	Fuel   int64 // 0: the allowance that a search gives, and at least wholeDescent
}

// wholeDescent lets an operator that evaluates every candidate in full finish on a small instance.
// A search needs no such allowance, since it interrupts a descent and keeps its gain.
const wholeDescent = 2e9

func init() { eval.Register[Job]() }

// Kind implements eval.Job.
func (*Job) Kind() string { return "operator" }

// OwnSlot is an instance whose operators have a slot of their own, with more methods of ctx.
type OwnSlot interface{ OperatorSlot() *compile.Slot }

// SlotOf is the slot that says the most about an instance's solutions.
func SlotOf(inst problem.Instance) *compile.Slot {
	if own, ok := inst.(OwnSlot); ok {
		return own.OperatorSlot()
	}
	if form, ok := inst.(interface{ Permutes() bool }); ok && !form.Permutes() {
		return BlackBox()
	}
	return Slot()
}

type sourceKey struct {
	source string
	slot   *compile.Slot
}

// Run implements eval.Job.
func (j *Job) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	compileFor := func(slot *compile.Slot) (*compile.Program, error) {
		return eval.Cached(w, sourceKey{j.Source, slot}, func() (*compile.Program, error) {
			return compile.Source(j.Source, slot, compile.Options{})
		})
	}
	program, err := compileFor(SlotOf(inst))
	if err != nil && SlotOf(inst) == Slot() { // permutations suit two
		if other, otherErr := compileFor(BlackBox()); otherErr == nil {
			program, err = other, nil
		}
	}
	if err != nil {
		return eval.Failed(err)
	}
	var printed strings.Builder
	trial, err := try(&Operator{Program: program, Print: &printed}, inst, seed, trialBudget{j.Fuel, wholeDescent, eval.Stop(ctx)})
	if err == nil {
		trial.Before, err = inst.Cost(trial.Start)
	}
	if err == nil {
		trial.After, err = inst.Cost(trial.Solution)
	}
	result := eval.Result{Solution: trial.Solution}.WithDetail(trial)
	if err != nil {
		result = eval.Failed(err)
	}
	result.Fuel, result.Output = trial.Fuel, printed.String()
	if j.Fuel > 0 { // it binds the operator alone, and not the drawing of its start
		result.Fuel = min(result.Fuel, j.Fuel)
	}
	return result
}
