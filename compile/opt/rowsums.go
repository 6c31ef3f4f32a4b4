package opt

import (
	"slices"

	"geak/interp"
	"geak/lang/ir"
	"geak/lang/types"
)

// jamRowSums finds "for a in nodes: sum(d[a, b] for b in nodes)", with or without b = a, and has all the
// sums made at once, which the cache then keeps through the outer loop. One sum must wait for each
// addition before the next, but several can go side by side.
func jamRowSums(p *ir.Program, aliases *aliases) {
	defs, uses, order := definitions(p), countUses(p), numberStatements(p)
	replaced, kept := substitution{}, map[*ir.Stmt]bool{}
	ir.Walk(p.Body, func(outer *ir.Stmt) {
		for at := len(outer.Body) - 1; outer.Index != nil && isZero(outer.Start) && at >= 0; at-- {
			loop := outer.Body[at]
			if loop.Index == nil || len(loop.Outs) != 1 || !isZero(loop.Start) || !isZero(loop.Args[0]) {
				continue
			}
			sums := rowSums(planLanes(p, aliases, loop, uses), loop, outer, defs, aliases)
			varies := func(v *ir.Var) bool {
				return v.Const || !neverNone(defs[v.ID]) || !aliases.stable(v) || order[defs[v.ID]] >= order[outer]
			}
			if sums == nil || slices.ContainsFunc(sums.Args, varies) {
				continue
			}
			stmts := readOrSum(p, sums, loop, outer.Index)
			replaced[loop.Outs[0].ID], kept[stmts[len(stmts)-2]] = stmts[len(stmts)-1].Outs[0], true
			ir.Walk([]*ir.Stmt{loop}, func(s *ir.Stmt) { kept[s] = true })
			outer.Body = slices.Replace(outer.Body, at, at+1, stmts...)
		}
	})
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if !kept[s] {
			replaced.applyTo(s)
		}
	})
}

func isZero(v *ir.Var) bool { return v.Const && v.Bits == 0 }

// rowSums gives the native that makes all the sums of a loop with these lanes, or nil.
func rowSums(lanes []*ir.Stmt, loop, outer *ir.Stmt, defs []*ir.Stmt, aliases *aliases) *ir.Stmt {
	if len(lanes) != 2 || lanes[1].Op != interp.LaneGatherSum || len(lanes[0].Args) != 2 || !same(lanes[0].Args[1], loop.Index) {
		return nil
	}
	definedBy := func(v *ir.Var, op string, args ...*ir.Var) bool {
		return !v.Const && v.ID < len(defs) && defs[v.ID] != nil && defs[v.ID].Op == op && slices.EqualFunc(defs[v.ID].Args, args, same)
	}
	columns, matrix, row, skipped := lanes[0].Args[0], lanes[1].Args[1], lanes[1].Args[2], lanes[1].Args[4:]
	if row.Const || max(row.ID, matrix.ID) >= len(defs) || len(defs[row.ID].Args) != 2 || !aliases.stable(columns) {
		return nil
	}
	nodes := defs[row.ID].Args[0]
	if !definedBy(row, ir.OpLoad, nodes, outer.Index) || !definedBy(outer.Stop, ir.OpLen, nodes) || !definedBy(loop.Stop, ir.OpLen, columns) {
		return nil
	}
	sums := &ir.Stmt{Op: "array.rowsums", Text: "others", Args: []*ir.Var{matrix, nodes}}
	switch {
	case len(skipped) > 0 && !same(skipped[0], row):
		return nil
	case same(columns, nodes) && len(skipped) == 0:
		sums.Text = "all"
	case !same(columns, nodes) && !definedBy(columns, "set.without", nodes, row):
		return nil
	}
	return sums
}

// readOrSum gives code that reads its place in sums or, if the native declined, runs the loop.
// It ends with the loop's jump and the label that has the result.
func readOrSum(p *ir.Program, sums, loop *ir.Stmt, place *ir.Var) []*ir.Stmt {
	all, count, ready, sum := p.NewVar(types.Array(types.Float, 1)), p.NewVar(types.Int), p.NewVar(types.Bool), p.NewVar(types.Float)
	declined, end := &ir.Stmt{Kind: ir.Label}, &ir.Stmt{Kind: ir.Label, Outs: []*ir.Var{p.NewVar(types.Float)}}
	sums.Outs = []*ir.Var{all}
	stmts := []*ir.Stmt{
		sums,
		{Op: ir.OpLen, Args: []*ir.Var{all}, Outs: []*ir.Var{count}},
		{Op: "lt.i", Args: []*ir.Var{place, count}, Outs: []*ir.Var{ready}},
		{Kind: ir.Branch, Cond: ready, Target: declined},
		{Op: ir.OpLoad, Args: []*ir.Var{all, place}, Outs: []*ir.Var{sum}},
		{Kind: ir.Jump, Target: end, Args: []*ir.Var{sum}},
		declined, loop,
		{Kind: ir.Jump, Target: end, Args: slices.Clone(loop.Outs)},
		end,
	}
	for _, s := range stmts {
		s.Line = loop.Line
	}
	return stmts
}
