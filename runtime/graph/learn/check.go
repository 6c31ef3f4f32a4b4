package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/operator"
	"geak/runtime/problem"
	"geak/runtime/problem/generate"
	"geak/runtime/synth"
)

// trialInstances are what an operator must run on before it enters a pool: a tiny instance of each
// built-in problem, since a snapshot is used on problems that it was not trained on, and a
// training instance of every other kind. Operators that are made for one user's problem need only run on that.
func trialInstances(schema *snapshot.Schema, training []problem.Instance) (trials []problem.Instance, err error) {
	if schema.Solutions == snapshot.Permutations && soleProblem(training) == nil {
		for _, text := range generate.Trials() {
			spec, err := generate.Parse(text, 1)
			if err != nil {
				return nil, err
			}
			trials = append(trials, spec.Instances()...)
		}
	}
	for _, inst := range training {
		if !slices.ContainsFunc(trials, func(other problem.Instance) bool { return other.Kind() == inst.Kind() }) {
			trials = append(trials, inst)
		}
	}
	return trials, nil
}

// try compiles an operator and calls it on each instance. Its error is a diag.List or a *synth.Fault.
func try(s *snapshot.Snapshot, op snapshot.Operator, instances []problem.Instance) error {
	const seeds = 3
	program, err := compile.Def(s.Scope, op.Def, graph.SlotWithData(s), compile.Options{})
	if err != nil {
		return err
	}
	for _, inst := range instances {
		lend, applies := graph.Lender(s, program, inst)
		for seed := uint64(0); seed < seeds && applies; seed++ {
			_, err := operator.Try(operator.Operator{Program: program, Lend: lend}, inst, seed, 0)
			if failure, ok := errors.AsType[*interp.Error](err); ok {
				return &synth.Fault{Status: journal.Status(failure.Status.String()), Message: fmt.Sprintf("on a %s of size %d: %v", inst.Kind(), inst.Size(), failure)}
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// Check tries each operator of a graph that learning is to start from. Its error is a diag.List
// if one does not compile.
func Check(s *snapshot.Snapshot, operators []snapshot.Operator, training []problem.Instance) error {
	trials, err := trialInstances(s.Schema, training)
	if err != nil {
		return err
	}
	for _, op := range operators {
		if err := try(s, op, trials); err != nil {
			return fmt.Errorf("operator %s: %w", op.Name(), err)
		}
	}
	return nil
}

func isForeign(decorator *syntax.Expr) bool {
	if decorator.Kind == syntax.Call {
		decorator = decorator.Args[0]
	}
	return !slices.Contains([]string{"operator", "njit", "jit"}, decorator.Text)
}

// adopt makes an operator of a reply. It fills the role that its decorator names, or else the one asked for.
func adopt(s *snapshot.Snapshot, role int, code string) (snapshot.Operator, error) {
	file, err := syntax.Parse(code)
	if err != nil {
		return snapshot.Operator{}, err
	}
	def, named := compile.Entry(file.Body)
	if def == nil {
		return snapshot.Operator{}, diag.List{{Code: "no-operator", Pos: diag.Pos{Line: 1, Column: 1}, Message: "there is no def", Mend: "write def name(s, ctx):"}}
	}
	if slices.ContainsFunc(def.Decorators, isForeign) { // a snapshot keeps no other
		return snapshot.Operator{}, diag.List{{
			Code: "unsupported", Pos: def.Pos, Message: "an operator has no decorator but @operator(ROLE)", Mend: "do its work inside the def",
		}}
	}
	if i := s.Schema.Role(named); i >= 0 {
		role = i
	}
	return snapshot.Operator{Role: role, Pheromone: snapshot.MaxPheromone, Def: s.Adopt(def, file.Body)}, nil
}

// checkOperator accepts a reply that is new to the pool and runs on every trial instance.
func (l *learner) checkOperator(_ context.Context, pool *snapshot.Snapshot, role int, code string) error {
	op, err := adopt(pool, role, code)
	if err != nil {
		return err
	}
	if twin := twinOf(pool, op); twin != "" {
		return &synth.Fault{Status: journal.Duplicate, Message: "this is " + twin + " again"}
	}
	if err := try(pool, op, l.trials); err != nil {
		return err
	}
	// Helpers that moved into the def are nested deeper, and the pool has a size limit.
	grown := pool.Clone()
	grown.Operators = append(grown.Operators, op)
	if _, err := snapshot.Parse(grown.Text()); err != nil {
		return &synth.Fault{Status: journal.Rejected, Message: "it is too long or too deeply nested for a snapshot: " + err.Error()}
	}
	return nil
}

// twinOf names the operator of the pool that differs from op in its name and comments alone.
func twinOf(pool *snapshot.Snapshot, op snapshot.Operator) string {
	body := format.Canonical(op.Def.Body...)
	for _, other := range pool.Operators {
		if format.Canonical(other.Def.Body...) == body {
			return other.Name()
		}
	}
	return ""
}
