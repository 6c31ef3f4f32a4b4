package opt

import (
	"slices"

	"geak/lang/ir"
)

// joinGathers rewrites a selection from a selection, such as d[nodes][:, 0], as one. The array between them
// is then not built, unless something else needs it.
func joinGathers(p *ir.Program) {
	uses := countUses(p)
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		producers := map[int]*ir.Stmt{} // with no write or jump since
		joined := map[*ir.Stmt]bool{}
		for _, s := range body {
			if !isPure(s) {
				clear(producers)
				continue
			}
			for _, arg := range s.Args {
				if producer := producers[arg.ID]; producer != nil && join(producer, s, producers, uses[arg.ID] == 1) {
					uses[arg.ID]--
					joined[producer] = uses[arg.ID] == 0 && s.Op != ir.Len // a length checks no index
					producer.Uses(func(v **ir.Var) { uses[(*v).ID]++ })
					break
				}
			}
			if len(s.Outs) == 1 {
				producers[s.Outs[0].ID] = s
			}
		}
		return slices.DeleteFunc(body, func(s *ir.Stmt) bool { return joined[s] })
	})
}

// join rewrites s to do the work of the producer of one of its operands too, and reports whether it could.
// It is told whether it is the only use of that operand.
func join(producer, s *ir.Stmt, producers map[int]*ir.Stmt, only bool) bool {
	someRows := producer.Op == ir.ArrayPick && producer.Text == "0" && len(producer.Args) == 2 &&
		producer.Args[0].Type.Rank == 2 && producer.Args[1].Type.Rank == 1 && same(producer.Outs[0], s.Args[0])
	columns := s.Args[len(s.Args)-1] // as a vector, if it is one or a row that was made of one
	if across := producers[columns.ID]; across != nil && across.Op == ir.ArrayView && across.Text == "n:" {
		columns = across.Args[0]
	}
	switch {
	case someRows && s.Op == ir.ArrayView && s.Text == ":i":
		s.Op, s.Text, s.Args = ir.ArrayGather, "column", []*ir.Var{producer.Args[0], s.Args[1], producer.Args[1]}
	case someRows && s.Op == ir.ArrayPick && s.Text == "1" && s.Args[1].Type.Rank == 1:
		s.Op, s.Args = ir.ArraySubmatrix, []*ir.Var{producer.Args[0], producer.Args[1], s.Args[1]}
	case producer.Op == ir.ArrayView && producer.Text == ":n" && s.Op == ir.ArrayPick && s.Text == "0" && len(s.Args) == 3 &&
		s.Args[0].Type.Rank == 2 && same(producer.Outs[0], s.Args[1]) && columns.Type.IsObject() && columns.Type.Rank <= 1:
		s.Op, s.Args = ir.ArraySubmatrix, []*ir.Var{s.Args[0], producer.Args[0], columns}
	case producer.Op == ir.ArraySubmatrix && s.Op == ir.Len:
		s.Args, s.Axis = []*ir.Var{producer.Args[1+s.Axis]}, 0
	case producer.Op == ir.ArraySubmatrix && only && s.Op == ir.ArrayReduce && len(s.Args) == 2 &&
		(s.Text == "add.f" || s.Text == "min.f" || s.Text == "max.f"):
		s.Op, s.Args = ir.ArraySubmatrixReduce, append(slices.Clone(producer.Args), s.Args[1])
	case producer.Op == ir.ArrayZip && producer.Text == "ne.i" && producer.Args[1].Type.IsNumber() &&
		s.Op == ir.ArrayCompress && same(s.Args[0], producer.Args[0]):
		s.Op, s.Args = ir.ArrayExcept, producer.Args
	default:
		return false
	}
	return true
}
