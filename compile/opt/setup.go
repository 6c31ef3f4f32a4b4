package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// SetUpOnce makes a top level that draws random numbers or prints run once for each Reset. Any other may run
// at each call, since nothing can tell. What it leaves is kept in a list that is the host's argument number
// param, and is empty after a Reset. SetUpOnce gives that list's type, or nil if there is no need for one.
func SetUpOnce(p *ir.Program, param int) *types.Type {
	setup, rest, acts := p.Body[:p.Setup], p.Body[p.Setup:], false
	ir.Walk(setup, func(s *ir.Stmt) { acts = acts || s.Op.Has(ir.Acts) })
	if !acts {
		return nil
	}
	var args, once []*ir.Stmt
	made := map[int]*ir.Var{}
	for _, s := range setup {
		if s.Op == ir.Arg {
			args = append(args, s)
			continue
		}
		once = append(once, s)
		ir.Walk([]*ir.Stmt{s}, func(s *ir.Stmt) { s.Defs(func(v *ir.Var) { made[v.ID] = v }) })
	}
	var kept []*ir.Var
	loaded, tuple := substitution{}, types.Tuple()
	ir.Walk(rest, func(s *ir.Stmt) {
		s.Uses(func(v **ir.Var) {
			if own := made[(*v).ID]; own != nil && loaded[own.ID] == nil {
				kept, tuple.Items, loaded[own.ID] = append(kept, own), append(tuple.Items, own.Type), p.NewVar(own.Type)
			}
		})
		loaded.applyTo(s)
	})

	origin := setup[0].Origin
	do := func(op ir.Op, out *ir.Var, operands ...*ir.Var) *ir.Stmt {
		return &ir.Stmt{Op: op, Origin: origin, Param: param, Outs: []*ir.Var{out}, Args: operands}
	}
	list, length, fresh, saved := p.NewVar(types.List(tuple)), p.NewVar(types.Int), p.NewVar(tuple), p.NewVar(tuple)
	ready := &ir.Stmt{Kind: ir.Label, Origin: origin}
	body := slices.Concat(args,
		[]*ir.Stmt{do(ir.Arg, list), do(ir.Len, length, list), {Kind: ir.Branch, Origin: origin, Cond: length, When: true, Target: ready}},
		once,
		[]*ir.Stmt{
			do(ir.Pack, fresh, kept...), {Op: ir.ListAppend, Origin: origin, Args: []*ir.Var{list, fresh}},
			{Kind: ir.Jump, Origin: origin, Target: ready}, ready, do(ir.Load, saved, list, p.NewConst(types.Int, 0)),
		})
	for k, v := range kept {
		body = append(body, do(ir.Load, loaded[v.ID], saved, p.NewConst(types.Int, uint64(k))))
	}
	p.Body, p.Setup = append(body, rest...), len(body)
	return list.Type
}
