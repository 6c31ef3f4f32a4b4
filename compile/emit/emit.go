// Package emit turns a checked program into bytecode.
//
// It lays the statements out as steps on variables, finds where each variable is live, gives the two sides
// of a copy one register where they do not clash, and then encodes the steps.
package emit

import (
	"errors"
	"math"

	"geak/interp"
	"geak/lang/ir"
	"geak/lang/types"
)

// Host is what the code needs to know of its slot.
type Host struct {
	Args     []*types.Type
	Writable []bool
	Results  []*types.Type
	Methods  map[string]func(*interp.Call) // by host type and name, as in "ctx.delta"
}

// ErrTooLarge means that a program needs more registers than there are.
var ErrTooLarge = errors.New("the program has too many variables")

// step is an instruction on variables, a label, or a parallel copy.
type step struct {
	form      form
	instr     interp.Instr
	operands  [5]*ir.Var // for A to E; a nil one leaves instr's field alone
	defs      []*ir.Var
	uses      []*ir.Var
	target    *step
	ends      bool // control does not go on to the next step
	origin    ir.Origin
	finish    func(s *step) // completes the site or cache once there are registers
	index     int           // among the steps
	place     int           // among the instructions
	price     int           // in ticks
	opensLoop bool
}

type form uint8

const (
	instruction  form = iota
	label             // and the place where defs get their values, if any
	parallelCopy      // defs = uses
)

type emitter struct {
	program  *ir.Program
	host     *Host
	code     *interp.Code
	steps    []*step
	failures []*step // out of line, after all steps
	loops    []*loopSteps
	rare     bool // the steps that are being added are seldom reached
	depth    int  // of the loops and functions that are open
	labels   map[*ir.Stmt]*step
	caches   map[*ir.Stmt]interp.Reg
	origin   ir.Origin
	cost     int              // the ticks of all steps so far
	absorbed map[int]*ir.Stmt // by their results: the operations that their one user does in its own instruction
	allocation
}

// Program gives the bytecode of p.
func Program(p *ir.Program, host *Host) (*interp.Code, error) {
	e := &emitter{
		program: p, host: host, labels: map[*ir.Stmt]*step{}, caches: map[*ir.Stmt]interp.Reg{},
		code: &interp.Code{Strings: p.Strings, Args: host.Args, Writable: host.Writable, Results: host.Results},
	}
	e.study()
	e.origin = ir.Origin{Line: p.Body[0].Line}
	entry := e.act(interp.OpCharge)
	e.body(p.Body)
	entry.instr.E = ticks(e.cost)
	e.steps = append(e.steps, e.failures...)
	e.allocate()
	if e.registers > interp.Registers {
		return nil, ErrTooLarge
	}
	e.encode()
	e.describeLoops()
	return e.code, nil
}

func ticks(cost int) interp.Reg { return interp.Reg(min(max(cost, 1), math.MaxUint16)) }

func (e *emitter) add(s *step) *step {
	s.origin = e.origin
	if s.form == instruction {
		e.surcharge(s, s.instr.Op.Price())
	}
	e.steps = append(e.steps, s)
	return s
}

func (e *emitter) surcharge(s *step, ticks int) { s.price, e.cost = s.price+ticks, e.cost+ticks }

// compute adds out = op(args).
func (e *emitter) compute(op interp.Opcode, out *ir.Var, args ...*ir.Var) *step {
	s := e.add(&step{instr: interp.Instr{Op: op}, defs: []*ir.Var{out}, uses: args})
	s.operands[0] = out
	copy(s.operands[1:], args)
	return s
}

// act adds an instruction that only reads its operands.
func (e *emitter) act(op interp.Opcode, args ...*ir.Var) *step {
	s := e.add(&step{instr: interp.Instr{Op: op}, uses: args})
	copy(s.operands[:], args)
	return s
}

func (e *emitter) jump(op interp.Opcode, target *step, args ...*ir.Var) *step {
	s := e.act(op, args...)
	s.target, s.ends = target, op == interp.OpJump || op == interp.OpRepeat
	return s
}

func (e *emitter) copy(to, from []*ir.Var) {
	if len(to) > 0 {
		e.add(&step{form: parallelCopy, defs: to, uses: from})
	}
}

func (e *emitter) label(s *ir.Stmt) *step {
	if e.labels[s] == nil {
		e.labels[s] = &step{form: label}
	}
	return e.labels[s]
}

// failure gives the label of a runtime error, which lies out of line.
func (e *emitter) failure(message string) *step {
	steps, cost := e.steps, e.cost
	e.steps = e.failures
	start := e.add(&step{form: label})
	e.fail(interp.RuntimeError, message)
	e.failures, e.steps, e.cost = e.steps, steps, cost
	return start
}

func (e *emitter) fail(status interp.Status, message string) {
	s := e.act(interp.OpFail)
	s.instr.A, s.instr.X, s.ends = interp.Reg(status), int32(len(e.code.Strings)), true
	e.code.Strings = append(e.code.Strings, message)
}

func (e *emitter) require(ok *ir.Var, message string) {
	e.branch(ok, false, e.failure(message))
}

func (e *emitter) body(body []*ir.Stmt) {
	// A guest's statements among its host's are paid for apart, and not by the loop round them.
	guest, cost := e.origin.Guest, 0
	var charge *step
	settle := func() {
		if charge != nil {
			charge.instr.E, e.cost, charge = ticks(e.cost-cost), cost, nil
		}
	}
	defer settle()
	for _, s := range body {
		if e.origin = s.Origin; s.Guest == guest {
			settle()
		} else if charge == nil && s.Kind != ir.Label {
			charge, cost = e.act(interp.OpCharge), e.cost
		}
		switch s.Kind {
		case ir.Do:
			e.operation(s)
		case ir.Label:
			e.add(e.label(s))
		case ir.Jump:
			e.goTo(s)
		case ir.Branch:
			skip := &step{form: label}
			e.branch(s.Cond, !s.When, skip)
			e.goTo(s)
			e.add(skip)
		case ir.Loop:
			e.loop(s)
		case ir.Return:
			last := e.act(interp.OpReturn, s.Args...)
			last.instr.X, last.ends = int32(s.Result), true
		case ir.Fail:
			e.fail(map[bool]interp.Status{false: interp.RuntimeError, true: interp.InvalidResult}[s.Invalid], s.Text)
		case ir.Func:
			e.function(s)
		case ir.Call:
			e.call(s)
		case ir.Leave:
			e.act(interp.OpLeave, s.Args...).ends = true
		case ir.Cached:
			e.cached(s)
		case ir.Fused:
			e.fused(s)
		case ir.Forget:
			e.act(interp.OpForget).instr.A = e.cache(s.Target)
		}
	}
}

func (e *emitter) goTo(s *ir.Stmt) {
	e.copy(s.Target.Outs, s.Args)
	e.jump(interp.OpJump, e.label(s.Target))
}
