package custom

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"geak/compile"
	"geak/interp"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
	"geak/runtime/problem"
)

// function is one that a document may define. Its delta is compiled once for each move.
type function int

const (
	evaluate function = iota
	valid
	bound
	describe
	draw
	admit // no def: the module's own assertions about the data
	generate
	violation // no def: see violation.go. This and those after it serve a search.
	cost
	neighbors
	randomSolution
	firstDelta    // one for each blackbox.Name
	functionCount = firstDelta + function(blackbox.Names)
)

func (f function) String() string {
	return [...]string{
		"evaluate", "valid", "bound", "describe", "draw", "its data", "generate", "valid", "cost", "neighbors", "random_solution", "delta",
	}[min(f, firstDelta)]
}

// move is the name that delta is given for a move, or "" for another function.
func (f function) move() string {
	if f < firstDelta {
		return ""
	}
	return [blackbox.Names]string{"swap", "reverse", "insert", "tails", "flip", "relabel"}[f-firstDelta]
}

func (p *Problem) signature(f function, def *syntax.Stmt) *compile.Slot {
	list := types.List(types.Int)
	slot := &compile.Slot{Name: f.String(), Params: []compile.Param{{Name: "s", Type: p.form.typ()}}, Globals: Params(p.Fields)}
	takes := func(names ...string) {
		for _, name := range names {
			slot.Params = append(slot.Params, compile.Param{Name: name, Type: types.Int})
		}
	}
	switch slot.Results = []*types.Type{types.Float}; f {
	case evaluate, violation:
	case valid:
		slot.Results[0] = types.Bool
	case bound:
		slot.Params = nil
	case describe:
		slot.Results[0] = types.None
	case draw:
		slot.Params = append(slot.Params, compile.Param{Name: canvasName, Type: types.Host(canvasName)})
		slot.Results[0], slot.Methods = types.None, canvasMethods
	case admit:
		slot.Params, slot.Results[0] = nil, types.None
	case generate:
		slot.Params, slot.Globals, slot.Results = nil, nil, FieldResults(p.data)
		for _, param := range def.Params {
			takes(param.Name)
		}
	case cost:
		takes("i")
	case neighbors:
		takes("i", "k")
		slot.Results[0] = list
	case randomSolution:
		slot.Params, slot.Results = nil, p.Results()
	default:
		takes(p.form.deltaParams()...)
		slot.Results = append(slot.Results, types.None)
	}
	return slot
}

// firstField is the number of the argument that a function's first global has.
func (p *Problem) firstField(f function) int {
	if f >= firstDelta {
		return 1 + len(p.form.deltaParams())
	}
	return [firstDelta]int{evaluate: 1, valid: 1, violation: 1, describe: 1, draw: 2, cost: 2, neighbors: 3}[f]
}

// CallFuel limits one call of a problem's function.
const CallFuel = 2_000_000_000

func (p *Problem) defines(f function) bool { return p.programs[f] != nil }

// HasBound reports whether the document defines bound.
func (p *Problem) HasBound() bool { return p.defines(bound) }

// load gives a machine one of the functions, with the instance's data.
func (inst *Instance) load(m *interp.Machine, f function, config interp.Config) {
	m.Reset(inst.problem.programs[f].Code, config)
	for i, v := range inst.values {
		Lend(m, inst.problem.firstField(f)+i, v)
	}
}

// spareMachines serve single calls. A new machine would cost more than most of them.
var spareMachines = sync.Pool{New: func() any { return interp.NewMachine() }}

// callOnce runs a function on a solution, if it takes one, and gives read its result.
func (inst *Instance) callOnce(f function, s lent, print io.Writer, read func(interp.Result) error) error {
	m := spareMachines.Get().(*interp.Machine)
	defer spareMachines.Put(m)
	if inst.load(m, f, interp.Config{Fuel: CallFuel, Print: print}); inst.problem.firstField(f) > 0 {
		s.lend(m)
	}
	result, err := m.Run()
	if err != nil {
		return inst.problem.faultOf(f, err)
	}
	return read(result)
}

// faultOf words the failure of a function. Its line is in its message alone, so that it is not taken for a
// line of the operator that was running.
func (p *Problem) faultOf(f function, err error) error {
	failure, _ := errors.AsType[*interp.Error](err)
	message := fmt.Sprintf("problem %s, in %s: %v", p.Kind, f, failure)
	return &problem.JudgeError{Line: failure.Line, Err: fault{&interp.Error{Status: failure.Status, Message: message}}}
}

type fault struct{ cause *interp.Error }

func (f fault) Error() string { return f.cause.Message }
func (f fault) Unwrap() error { return f.cause }

// wrongResult is the fault of a function that returned what it must not.
func (p *Problem) wrongResult(f function, result interp.Result, format string, args ...any) error {
	return p.faultOf(f, &interp.Error{Status: interp.InvalidResult, Line: result.Line, Message: fmt.Sprintf(format, args...)})
}

func (p *Problem) finite(f function, result interp.Result) (float64, error) {
	if x := result.Float(); isFinite(x) {
		return x, nil
	}
	return 0, p.wrongResult(f, result, "the result is %v: return a finite number, and rule solutions out with valid", result.Float())
}

func stopped(err error) bool {
	failure, ok := errors.AsType[*interp.Error](err)
	return ok && failure.Status == interp.Stopped
}
