package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// fuse joins a gather with the reduction that is its only use, so that the gathered array is never built.
func fuse(p *ir.Program) {
	uses := countUses(p)
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		gathers := map[int]*ir.Stmt{} // those with no write or jump since
		fused := map[*ir.Stmt]bool{}
		for _, s := range body {
			switch {
			case !isPure(s):
				clear(gathers)
			case s.Op == "array.gather" && uses[s.Outs[0].ID] == 1 && s.Outs[0].Type.Rank == 1:
				gathers[s.Outs[0].ID] = s
			case s.Op == "array.reduce" && len(s.Args) == 1 && s.Outs[0].Type.Kind == types.FloatKind:
				if gather := gathers[s.Args[0].ID]; gather != nil && gather.Text != "column" {
					s.Op, s.Args, fused[gather] = "array.gatherreduce", gather.Args, true
				}
			}
		}
		return slices.DeleteFunc(body, func(s *ir.Stmt) bool { return fused[s] })
	})
}
