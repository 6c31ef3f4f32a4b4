package opt

import "geak/lang/ir"

var (
	elementwise = map[ir.Op]bool{ir.ArrayMap: true, ir.ArrayZip: true, ir.ArrayWhere: true}
	// makesDense names other natives whose result is a new array with no gaps.
	makesDense = map[ir.Op]bool{ir.ArrayGather: true, ir.ArrayPick: true, ir.ArraySubmatrix: true, ir.ArrayCompress: true}
)

// reuseTemporaries lets an elementwise operation write over an operand that nothing else reads, so that a
// long expression works in one or two arrays.
func reuseTemporaries(p *ir.Program) {
	uses := countUses(p)
	rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		temporaries := map[int]bool{} // made anew each time that the rest of this body runs
		for _, s := range body {
			if s.Kind == ir.Repeat {
				clear(temporaries)
			}
			for i, arg := range s.Args {
				if elementwise[s.Op] && s.Spare == 0 && temporaries[arg.ID] && arg.Type.Rank == s.Outs[0].Type.Rank {
					s.Spare = i + 1
				}
			}
			if (elementwise[s.Op] || makesDense[s.Op]) && uses[s.Outs[0].ID] == 1 {
				temporaries[s.Outs[0].ID] = true
			}
		}
		return body
	})
}

// lendsOnly names the operations that neither keep an array nor give it back.
var lendsOnly = map[ir.Op]bool{
	ir.Len: true, ir.Load: true, ir.Store: true, ir.ListOf: true, ir.ItemsBest: true, ir.ItemsFind: true,
	ir.ArrayView: true, ir.ArrayCopy: true, ir.ArrayAssign: true, ir.ArrayUpdate: true, ir.ArrayMap: true, ir.ArrayZip: true,
	ir.ArrayWhere: true, ir.ArrayGather: true, ir.ArrayCompress: true, ir.ArrayPutMask: true, ir.ArrayReduce: true,
	ir.ArrayAccumulate: true, ir.ArrayMatmul: true, ir.ArraySort: true, ir.ArrayArgsort: true,
}

// reuseViews marks the views that nothing keeps, so that each statement needs only one object for all of its own.
func reuseViews(p *ir.Program) {
	if !anywhere(p, ir.ArrayView) || isRecursive(p) {
		return
	}
	kept := map[int]bool{}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		s.Uses(func(v **ir.Var) {
			kept[(*v).ID] = kept[(*v).ID] || !lendsOnly[s.Op] || s.Op == ir.Store && v != &s.Args[0]
		})
		for i := 0; s.Kind == ir.Cached && i < len(s.Outs); i++ {
			kept[s.Outs[i].ID] = true
		}
	})
	ir.Walk(p.Body, func(s *ir.Stmt) { s.Private = s.Private || s.Op == ir.ArrayView && !kept[s.Outs[0].ID] })
}
