package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// delaySelections turns work on each of some rows or columns of a fixed matrix, such as d[nodes].sum(axis=1), into
// work on all of them and a gather: d.sum(axis=1)[nodes]. The cache then does the work once. It reports a change.
func delaySelections(p *ir.Program, aliases *aliases, args []Arg) (changed bool) {
	const huge = 5000 // the cache gives up on larger programs
	if p.Vars > huge || !anywhere(p, ir.ArrayPick) {
		return false
	}
	defs, needless := definitions(p), map[*ir.Stmt]bool{}
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		d := delayer{builder: builder{program: p}, selections: map[int]*selection{}, needless: needless}
		for _, s := range body {
			switch {
			case !isPure(s):
				clear(d.selections)
			case s.Op == ir.ArrayPick && len(s.Args) == 2 && s.Args[0].Type.Rank == 2 && s.Args[1].Type.Rank == 1:
				if def := defs[s.Args[0].ID]; def.Op == ir.Arg && args[def.Param].Fixed && !aliases.of(s.Args[0]).written {
					d.selections[s.Outs[0].ID] = &selection{def: s, whole: s.Args[0], indices: s.Args[1], axis: int(s.Text[0] - '0')}
				}
			case len(s.Args) > 0 && len(s.Outs) == 1 && d.selections[s.Args[0].ID] != nil:
				if out := s.Outs[0]; s.Op != ir.ArrayView || !aliases.of(out).written {
					changed = d.follow(s, d.selections[s.Args[0].ID]) || changed
				}
			}
			d.add(s)
		}
		return d.body
	})
	for dropped := changed; dropped; {
		uses := countUses(p)
		dropped = false
		dropStatements(p, func(s *ir.Stmt) bool {
			dead := needless[s] && uses[s.Outs[0].ID] == 0
			dropped = dropped || dead
			return dead
		})
	}
	return changed
}

// A selection is a matrix that is known to be some rows or columns of a whole one.
type selection struct {
	def            *ir.Stmt
	from           *selection // def's operand, unless def selects
	whole, indices *ir.Var    // whole is made when it is first needed
	axis           int
	turned         bool // its rows may not lie densely, which changes the order of a sum
}

type delayer struct {
	builder
	selections map[int]*selection // with no write or jump since
	needless   map[*ir.Stmt]bool  // once nothing reads them
}

// follow notes a statement that treats each selected row or column alone, and rewrites it if it gives no matrix.
func (d *delayer) follow(s *ir.Stmt, of *selection) (rewritten bool) {
	if slices.ContainsFunc(s.Args[1:], func(v *ir.Var) bool { return !v.Const }) {
		return false
	}
	axisAt := func(i int) int { return int(s.Args[i].Int()+2) % 2 }
	isAxis := func(v *ir.Var) bool { return v.Int() >= -2 && v.Int() < 2 }
	next := &selection{def: s, from: of, indices: of.indices, axis: of.axis, turned: of.turned}
	switch {
	case s.Op == ir.Len && s.Axis == of.axis:
		s.Args, s.Axis = []*ir.Var{of.indices}, 0
		return true
	case s.Op == ir.Len:
		s.Args = []*ir.Var{d.whole(of)}
		return true
	case s.Op == ir.ArraySwapAxes && isAxis(s.Args[1]) && isAxis(s.Args[2]):
		if axisAt(1) != axisAt(2) {
			next.axis, next.turned = 1-of.axis, true
		}
	case s.Op == ir.ArrayDense,
		(s.Op == ir.ArraySort || s.Op == ir.ArrayArgsort || s.Op == ir.ArrayPartition) && of.axis == 0,
		s.Op == ir.ArrayView && s.Text == []string{":s", "s:"}[of.axis]:
	case s.Op == ir.ArrayView && s.Text == []string{":i", "i:"}[of.axis],
		s.Op == ir.ArrayReduce && len(s.Args) == 2 && s.Outs[0].Type.Kind == types.ArrayKind && isAxis(s.Args[1]) && axisAt(1) != of.axis &&
			(of.axis == 0 && !of.turned || s.Text == "min.f" || s.Text == "max.f"):
		s.Args = []*ir.Var{d.whole(next), of.indices}
		s.Op, s.Text = ir.ArrayGather, ""
		for ; of != nil; of = of.from {
			d.needless[of.def] = true // the gather checks the indices, and the whole the rest
		}
		return true
	default:
		return false
	}
	d.selections[s.Outs[0].ID] = next
	return false
}

func (d *delayer) whole(of *selection) *ir.Var {
	if of.whole == nil {
		twin := *of.def
		twin.Args = slices.Concat([]*ir.Var{d.whole(of.from)}, twin.Args[1:])
		of.whole = d.program.NewVar(twin.Outs[0].Type)
		twin.Outs = []*ir.Var{of.whole}
		d.add(&twin)
	}
	return of.whole
}
