package learn

import (
	"slices"

	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/stdlib"
)

// soleProblem is the user's problem that all instances are of, or nil. Operators are then made for it: they
// may read its data, and need not run on any other.
func soleProblem(instances []problem.Instance) *custom.Problem {
	if slices.ContainsFunc(instances, func(inst problem.Instance) bool { return custom.Of(inst) == nil || inst.Kind() != instances[0].Kind() }) {
		return nil
	}
	return custom.Of(instances[0]).Problem()
}

// LendData lets a graph's operators read the fields of the user's problem, if all instances are of one.
func LendData(s *snapshot.Snapshot, instances []problem.Instance) {
	p := soleProblem(instances)
	if p == nil {
		return
	}
	for _, f := range p.Fields {
		declared := slices.ContainsFunc(s.Data, func(other problem.Field) bool { return other.Name == f.Name })
		// A field named sum would hide that function from the operators that there are.
		if !declared && !slices.ContainsFunc(stdlib.Builtins(), func(b *stdlib.Builtin) bool { return b.Name == f.Name }) {
			s.Data = append(s.Data, f)
		}
	}
}

// problemPrompt describes a user's problem.
type problemPrompt struct {
	Name, Doc, Solution string
	Size                int
	Maximise            bool
	Fields              []problem.Field
	Source              string // of what judges a solution
}

// describeProblems describes each user's problem among the instances.
func describeProblems(instances []problem.Instance) (described []problemPrompt) {
	const longestSource = 8000 // a whole run may have 10,000 tokens
	for _, inst := range instances {
		own := custom.Of(inst)
		if own == nil || slices.ContainsFunc(described, func(p problemPrompt) bool { return p.Name == inst.Kind() }) {
			continue
		}
		p := own.Problem()
		source := format.Stmts(slices.DeleteFunc(slices.Clone(p.Scope), func(stmt *syntax.Stmt) bool {
			return stmt.Kind == syntax.Def && slices.Contains([]string{"generate", "describe", "draw", "bound", "delta"}, stmt.Name)
		})...)
		if len(source) > longestSource {
			source = ""
		}
		described = append(described, problemPrompt{p.Kind, p.Doc, p.SolutionDoc, inst.Size(), p.Maximise, p.Fields, source})
	}
	return described
}
