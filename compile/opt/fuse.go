package opt

import (
	"slices"

	"geak/interp"
	"geak/lang/ir"
)

// fuseExpressions wraps each expression on vectors (gathers, then arithmetic, then perhaps a reduction) in a
// Fused statement, which does it in one pass with no temporary.
func fuseExpressions(p *ir.Program, aliases *aliases) {
	uses, recursive := countUses(p), isRecursive(p)
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if s.Kind == ir.Cached {
			for _, out := range s.Outs {
				uses[out.ID]++
				aliases.of(out).shared = true
			}
		}
	})
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		for at := len(body) - 1; at >= 0; at-- {
			if last := body[at]; last != nil && interp.Fusable(last) {
				// What no other variable or container refers to is dead by the time that it is computed again.
				private := !recursive && !aliases.of(last.Outs[0]).shared
				members := takeExpression(body[:at], last, uses)
				// A guest pays for an expression that it has a part in.
				payer := members[max(0, slices.IndexFunc(members, func(s *ir.Stmt) bool { return s.Guest }))]
				body[at] = &ir.Stmt{Kind: ir.Fused, Origin: payer.Origin, Outs: last.Outs, Body: members, Private: private}
			}
		}
		return slices.DeleteFunc(body, func(s *ir.Stmt) bool { return s == nil })
	})
}

// takeExpression takes out of the statements before last those that only serve it, and gives them with last.
func takeExpression(before []*ir.Stmt, last *ir.Stmt, uses []int) []*ir.Stmt {
	const longest, furthest = 24, 200
	members, read := []*ir.Stmt{}, map[int]int{} // how often the members read a vector element by element
	admit := func(s *ir.Stmt) {
		if members = append(members, s); s.Op != ir.ArrayGather {
			s.Uses(func(v **ir.Var) { read[(*v).ID]++ })
		}
	}
	admit(last)
	for at := len(before) - 1; at >= max(0, len(before)-furthest) && len(members) < longest && len(read) > 0; at-- {
		switch s := before[at]; {
		case s == nil:
		case s.Kind != ir.Do || written(s) != nil:
			at = 0
		case interp.Fusable(s) && s.Op != ir.ArrayReduce && uses[s.Outs[0].ID] > 0 && read[s.Outs[0].ID] == uses[s.Outs[0].ID]:
			admit(s)
			before[at] = nil
		}
	}
	slices.Reverse(members)
	return members
}
