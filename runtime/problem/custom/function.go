package custom

import (
	"errors"
	"fmt"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
)

// function is one that a document may define. Its delta is compiled once for each move.
type function int

const (
	evaluate function = iota
	valid
	cost
	neighbors
	randomSolution
	swapDelta
	reverseDelta
	insertDelta
	functionCount
)

// move is the name that delta is given for a move, or "" for another function.
func (f function) move() string {
	return [functionCount]string{swapDelta: "swap", reverseDelta: "reverse", insertDelta: "insert"}[f]
}

func (f function) signature() *compile.Slot {
	list := types.List(types.Int)
	slot := func(name string, results []*types.Type, ints ...string) *compile.Slot {
		s := &compile.Slot{Name: name, Params: []compile.Param{{Name: "s", Type: list}}, Results: results}
		for _, name := range ints {
			s.Params = append(s.Params, compile.Param{Name: name, Type: types.Int})
		}
		return s
	}
	switch f {
	case evaluate:
		return slot("evaluate", []*types.Type{types.Float})
	case valid:
		return slot("valid", []*types.Type{types.Bool})
	case cost:
		return slot("cost", []*types.Type{types.Float}, "i")
	case neighbors:
		return slot("neighbors", []*types.Type{list}, "i", "k")
	case randomSolution:
		return &compile.Slot{Name: "random_solution", Results: []*types.Type{list}}
	}
	return slot("delta", []*types.Type{types.Float, types.None}, "i", "j")
}

// CallFuel limits one call of a problem's function.
const CallFuel = 2_000_000_000

// caller runs the functions of an instance, for one goroutine.
type caller struct {
	*Instance
	stop     func() bool
	machines [functionCount]*interp.Machine
}

func (c *caller) defines(f function) bool { return c.problem.programs[f] != nil }

// reset gives a function a machine with the instance's data.
func (c *caller) reset(f function, seed uint64) {
	if c.machines[f] == nil {
		c.machines[f] = interp.NewMachine()
	}
	m, arg := c.machines[f], len(f.signature().Params)
	m.Reset(c.problem.programs[f].Code, interp.Config{Seed: seed, Stop: c.stop})
	for i, v := range c.values {
		switch {
		case v.Shape == nil && v.Ints != nil:
			m.SetInt(arg+i, v.Ints[0])
		case v.Shape == nil:
			m.SetFloat(arg+i, v.Floats[0])
		case v.Ints != nil:
			m.SetInts(arg+i, v.Ints, v.Shape...)
		default:
			m.SetFloats(arg+i, v.Floats, v.Shape...)
		}
	}
}

// call runs a function on a solution, if it takes one, and on further ints.
func (c *caller) call(f function, s []int64, ints ...int) (result interp.Result, fuel int64, err error) {
	if c.machines[f] == nil {
		c.reset(f, 0)
	}
	m := c.machines[f]
	if f != randomSolution {
		m.SetInts(0, s)
	}
	for i, value := range ints {
		m.SetInt(1+i, int64(value))
	}
	before := m.FuelUsed()
	m.SetFuel(CallFuel)
	if result, err = m.Run(); err != nil {
		err = c.faultOf(f, err)
	}
	return result, m.FuelUsed() - before, err
}

func (c *caller) faultOf(f function, err error) error {
	failure, _ := errors.AsType[*interp.Error](err)
	message := fmt.Sprintf("problem %s, in %s: %v", c.problem.Name, f.signature().Name, failure)
	return fault{&interp.Error{Status: failure.Status, Message: message}}
}

// fault is the failure of a problem's function. Its line is in its message alone, so that it is
// not taken for a line of the operator that was running.
type fault struct{ cause *interp.Error }

func (f fault) Error() string { return f.cause.Message }
func (f fault) Unwrap() error { return f.cause }

// wrongResult is the fault of a function that returned what it must not.
func (c *caller) wrongResult(f function, result interp.Result, format string, args ...any) error {
	return c.faultOf(f, &interp.Error{Status: interp.InvalidResult, Line: result.Line, Message: fmt.Sprintf(format, args...)})
}

func stopped(err error) bool {
	failure, ok := errors.AsType[*interp.Error](err)
	return ok && failure.Status == interp.Stopped
}
