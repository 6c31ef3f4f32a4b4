package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// substitution maps variables to others that hold the same value.
type substitution map[int]*ir.Var

// resolve gives what stands for v, with the type that this use of v sees.
func (m substitution) resolve(v *ir.Var) *ir.Var {
	other := v
	for m[other.ID] != nil {
		other = m[other.ID]
	}
	if other == v || types.Equal(other.Type, v.Type) {
		return other
	}
	twin := *other
	twin.Type = v.Type
	return &twin
}

func (m substitution) applyTo(s *ir.Stmt) { s.Uses(func(v **ir.Var) { *v = m.resolve(*v) }) }

// same reports whether two variables are one, or are equal constants.
func same(a, b *ir.Var) bool { return a.ID == b.ID || a.Const && b.Const && a.Bits == b.Bits }

// definitions gives the statement that assigns each variable.
func definitions(p *ir.Program) []*ir.Stmt {
	defs := make([]*ir.Stmt, p.Vars)
	ir.Walk(p.Body, func(s *ir.Stmt) { s.Defs(func(v *ir.Var) { defs[v.ID] = s }) })
	return defs
}

// numberStatements gives each statement its place in the order of ir.Walk.
func numberStatements(p *ir.Program) map[*ir.Stmt]int {
	order := map[*ir.Stmt]int{}
	ir.Walk(p.Body, func(s *ir.Stmt) { order[s] = len(order) })
	return order
}

// countUses counts the places that read each variable.
func countUses(p *ir.Program) []int {
	uses := make([]int, p.Vars)
	ir.Walk(p.Body, func(s *ir.Stmt) { s.Uses(func(v **ir.Var) { uses[(*v).ID]++ }) })
	return uses
}

// rewriteBodies replaces each list of statements, the inner ones first.
func rewriteBodies(body []*ir.Stmt, rewrite func([]*ir.Stmt) []*ir.Stmt) []*ir.Stmt {
	for _, s := range body {
		if s.Body != nil {
			s.Body = rewriteBodies(s.Body, rewrite)
		}
	}
	return rewrite(body)
}

// anywhere reports whether a program has one of some operations, without which a pass need not look further.
func anywhere(p *ir.Program, ops ...ir.Op) (found bool) {
	ir.Walk(p.Body, func(s *ir.Stmt) { found = found || slices.Contains(ops, s.Op) })
	return found
}

func isRecursive(p *ir.Program) (found bool) {
	ir.Walk(p.Body, func(s *ir.Stmt) { found = found || s.Kind == ir.Func })
	return found
}

func isJump(s *ir.Stmt) bool { return s.Kind == ir.Jump || s.Kind == ir.Branch }

func sameType(a, b *ir.Var) bool { return types.Equal(a.Type, b.Type) }

// walkLoops is ir.Walk, with the loops round each statement.
func walkLoops(body, loops []*ir.Stmt, visit func(s *ir.Stmt, loops []*ir.Stmt)) {
	for _, s := range body {
		if visit(s, loops); s.Body != nil {
			walkLoops(s.Body, append(slices.Clip(loops), s), visit)
		}
	}
}

// dropStatements removes those that pass a test, at any depth.
func dropStatements(p *ir.Program, drop func(*ir.Stmt) bool) {
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt { return slices.DeleteFunc(body, drop) })
}

// countJumps counts those that lead to each label.
func countJumps(p *ir.Program) map[*ir.Stmt]int {
	jumps := map[*ir.Stmt]int{}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if isJump(s) {
			jumps[s.Target]++
		}
	})
	return jumps
}
