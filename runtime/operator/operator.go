package operator

import (
	"errors"
	"fmt"
	"io"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/runtime/binding"
)

// The arguments of an operator.
const (
	solutionArg = iota
	contextArg
)

// callFuel is the price of starting an operator and taking its result.
const callFuel = 60

// Operator is a compiled operator as one search uses it.
type Operator struct {
	Program *compile.Program
	Key     uint64                // tells its random stream from those of the search's other operators
	Print   io.Writer             // may be nil
	Lend    func(*interp.Machine) // sets the slot's globals; may be nil

	machine *interp.Machine
	reader  reader
}

// Apply runs an operator on the solution in hand, with so much fuel, and takes its result in hand.
// An error is an *interp.Error, and leaves in hand the last solution that the operator showed to ctx.
func (s *Search) Apply(op *Operator, fuel int64) error {
	s.Spend(callFuel)
	s.calls, s.answers = s.calls+1, answers{version: s.version}
	s.save(lentCopy)
	s.save(stepCopy)
	lent := &s.copies[lentCopy]
	result, err := s.run(op, fuel)
	if err != nil {
		lent.fallBehind()
		return err
	}
	list, inHand := result.Ints(), result.Mark() == s.version
	if inHand && &list[0] == &lent.list[0] {
		lent.caughtUp()
		return nil
	}
	if lent.fallBehind(); inHand || s.adopt(list) {
		return nil
	}
	return &interp.Error{Status: interp.InvalidResult, Line: result.Line, Message: "the result " + s.whyInvalid(list)}
}

func (s *Search) run(op *Operator, fuel int64) (interp.Result, error) {
	m := s.machineOf(op)
	left, before := s.budget.Fuel-s.used, m.FuelUsed()
	m.SetFuel(min(left, fuel))
	m.SetInts(solutionArg, s.copies[lentCopy].list)
	m.SetMark(solutionArg, s.version)
	s.running, s.fuelBefore = op, before
	defer func() {
		s.used += m.FuelUsed() - before
		s.call = nil
	}()
	result, err := m.Run()
	if err == nil {
		return result, nil
	}
	failure, _ := errors.AsType[*interp.Error](err)
	if failure.Status == interp.Stopped || failure.Status == interp.OutOfFuel && left < fuel {
		binding.Abort(binding.ErrSpent)
	}
	if failure.Status == interp.OutOfFuel {
		// All its fuel counts, so that a repeat by fuel meets this limit before its own.
		before = m.FuelUsed() - fuel
		failure.Message = fmt.Sprintf("out of fuel after %d units in one call: the operator loops without end or does too much work", fuel)
	}
	return result, failure
}

func (s *Search) machineOf(op *Operator) *interp.Machine {
	if op.machine == nil {
		op.machine = interp.NewMachine()
		op.machine.Reset(op.Program.Code, interp.Config{Seed: rng.Derive(s.seed, "operator", op.Key), Print: op.Print, Stop: s.budget.Stop})
		if op.machine.SetHost(contextArg, s); op.Lend != nil {
			op.Lend(op.machine)
		}
	}
	return op.machine
}

// whyInvalid completes a sentence about a list that is no solution.
func (s *Search) whyInvalid(list []int64) string {
	n := len(s.state.List)
	if len(list) != n {
		return fmt.Sprintf("has %d elements, and a solution has %d", len(list), n)
	}
	if i := s.firstMisfit(list); i >= 0 && s.state.Pos != nil {
		if e := list[i]; e < 0 || e >= int64(n) {
			return fmt.Sprintf("holds %d, and the elements are 0 to %d", e, n-1)
		}
		return fmt.Sprintf("holds %d twice", list[i])
	}
	return "is not a valid solution: test it with ctx.valid"
}

// firstMisfit is the first position of a list that holds no element or a repeated one, or -1.
func (s *Search) firstMisfit(list []int64) int {
	clear(s.taken)
	for i, e := range list {
		if uint64(e) >= uint64(len(s.taken)) || s.taken[e] {
			return i
		}
		s.taken[e] = true
	}
	return -1
}
