package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// fuse joins an array operation with its only use where one native does both, so that the array between
// them is never built.
func fuse(p *ir.Program) {
	uses := countUses(p)
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		producers := map[int]*ir.Stmt{} // of what is used once, with no write or jump since
		fused := map[*ir.Stmt]bool{}
		for _, s := range body {
			if !isPure(s) {
				clear(producers)
				continue
			}
			if len(s.Args) > 0 {
				if producer := producers[s.Args[len(s.Args)-1].ID]; producer != nil && join(producer, s) {
					fused[producer] = true
				}
			}
			if len(s.Outs) == 1 && uses[s.Outs[0].ID] == 1 {
				producers[s.Outs[0].ID] = s
			}
		}
		return slices.DeleteFunc(body, func(s *ir.Stmt) bool { return fused[s] })
	})
}

// join rewrites s to do the work of the producer of its last operand too, and reports whether it could.
func join(producer, s *ir.Stmt) bool {
	switch {
	case producer.Op == "array.gather" && producer.Text != "column" && producer.Outs[0].Type.Rank == 1 &&
		s.Op == "array.reduce" && s.Outs[0].Type.Kind == types.FloatKind:
		s.Op, s.Args = "array.gatherreduce", producer.Args
	case producer.Op == "array.zip" && producer.Text == "ne.i" && producer.Args[1].Type.IsNumber() &&
		s.Op == "array.compress" && same(s.Args[0], producer.Args[0]):
		s.Op, s.Args = "array.except", producer.Args
	default:
		return false
	}
	return true
}
