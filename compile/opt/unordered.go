package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// hashUnordered makes changes to a set or dict take constant time where the program cannot tell its order.
// A set is sorted and a dict keeps the order of insertion, so each else moves what lies after the change.
// Such a set becomes a dict, and one that is read in order outside the loops that change it is sorted there.
func hashUnordered(p *ir.Program, aliases *aliases) {
	changedIn := map[*region][]*ir.Stmt{} // the innermost loops
	walkLoops(p.Body, nil, func(s *ir.Stmt, loops []*ir.Stmt) {
		if (s.Op == ir.SetAdd || s.Op == ir.SetDiscard || s.Op == ir.DictRemove) && len(loops) > 0 {
			changedIn[aliases.of(s.Args[0])] = append(changedIn[aliases.of(s.Args[0])], loops[len(loops)-1])
		}
	})
	if len(changedIn) == 0 {
		return
	}
	defs := definitions(p)
	walkLoops(p.Body, nil, func(s *ir.Stmt, loops []*ir.Stmt) {
		aliases.eachPlace(s, func(v *ir.Var, at place) {
			r, isSet := at.region.find(), at.typ.Kind == types.SetKind
			switch made := slices.Contains(s.Outs, v); {
			case changedIn[r] == nil:
			case !isSet && at.typ.Kind != types.DictKind || isSet && !ofInts(at.typ.Elem) || isSet && at.typ.Name != "":
				delete(changedIn, r)
			case s.Op == ir.DictValue && v == s.Args[0] && (s.Args[1].Const || defs[s.Args[1].ID].Op != ir.DictFind):
				delete(changedIn, r)
			case s.Kind != ir.Do && s.Kind != ir.Return && s.Watch != v || !readsInOrder(s, v, at.held):
			case s.Op == ir.SetOf && made && !at.held:
			case !isSet || at.held || made || s.Kind != ir.Do || written(s) == v || s.Op == ir.Load && len(loops) > 0 &&
				(len(loops) > 1 || aliases.writes(loops)[r]) ||
				slices.ContainsFunc(loops, func(loop *ir.Stmt) bool { return slices.Contains(changedIn[r], loop) }):
				delete(changedIn, r)
			}
		})
	})
	hashed := func(v *ir.Var) bool { return !v.Const && v.Type.IsObject() && changedIn[aliases.of(v)] != nil }
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		b := &builder{program: p}
		for _, s := range body {
			b.origin = s.Origin
			for i, v := range s.Args {
				if s.Kind == ir.Do && hashed(v) && readsInOrder(s, v, false) {
					s.Args[i] = b.do(ir.SetOf, v.Type, v)
				}
			}
			switch {
			case s.Op == ir.SetOf && hashed(s.Outs[0]):
				dict := *s.Outs[0]
				dict.Type = types.Dict(dict.Type.Elem, types.Int)
				s.Op, s.Outs = ir.DictOfKeys, []*ir.Var{&dict}
			case len(s.Args) == 0 || !hashed(s.Args[0]):
			case s.Op == ir.SetAdd:
				s.Op, s.Args = ir.DictSet, append(s.Args, b.int(0))
			case s.Op == ir.SetDiscard:
				s.Op = ir.DictDiscard
			case s.Op == ir.DictRemove:
				s.Text = "unordered"
			case s.Op == ir.SetContains:
				s.Op, s.Args = ir.LessEqualInt, []*ir.Var{b.int(0), b.do(ir.DictFind, types.Int, s.Args...)}
			}
			b.add(s)
		}
		return b.body
	})
}

// readsInOrder reports whether s may depend on the order of a set or dict that v is, or holds.
func readsInOrder(s *ir.Stmt, v *ir.Var, held bool) bool {
	switch subject := !held && len(s.Args) > 0 && v == s.Args[0]; {
	case !subject:
		return !movesHandles[s.Op]
	case s.Op == ir.SetAdd || s.Op == ir.SetDiscard || s.Op == ir.SetContains || s.Op == ir.DictRemove:
		return false
	}
	return !movesHandles[s.Op] || s.Op == ir.Load || s.Op == ir.ListPop || s.Op == ir.DictValues
}

func ofInts(t *types.Type) bool {
	return t.IsInteger() || t.Kind == types.TupleKind && !slices.ContainsFunc(t.Items, func(item *types.Type) bool { return !item.IsInteger() })
}
