package opt

import (
	"slices"
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// shortenSorts tells each sort of which only the first few results are read how many those are.
// Heuristics sort all distances to find the nearest three.
func shortenSorts(p *ir.Program) {
	if !anywhere(p, ir.ArraySort, ir.ArrayArgsort, ir.ListSort) {
		return
	}
	defs, order, users := definitions(p), numberStatements(p), p.Users()
	rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		for at, s := range body {
			var readers []*ir.Stmt
			switch {
			case s.Op == ir.ArraySort || s.Op == ir.ArrayArgsort:
				readers = readersOf(s.Outs[0], users)
			case s.Op == ir.ListSort && madeIn(body[:at], defs[s.Args[0].ID]):
				readers = slices.DeleteFunc(slices.Clone(users[s.Args[0].ID]), func(user *ir.Stmt) bool {
					return user == s || order[user] < order[s] && onlyFills(user, s.Args[0])
				})
			}
			// An end that is assigned earlier, and is at hand for a reader, is at hand for the sort too.
			if stop := furthestRead(p, readers); stop != nil && (stop.Const || order[defs[stop.ID]] < order[s]) {
				s.Args = append(s.Args, stop)
			}
		}
		return body
	})
}

// readersOf follows an object through the labels at which it meets others.
func readersOf(v *ir.Var, users map[int][]*ir.Stmt) (readers []*ir.Stmt) {
	for reached, labels := []*ir.Var{v}, 0; len(reached) > 0; reached = reached[1:] {
		for _, s := range users[reached[0].ID] {
			if !isJump(s) || s.Target.Kind != ir.Label || labels > 8 {
				readers = append(readers, s)
				continue
			}
			labels++
			for i, arg := range s.Args {
				if arg.ID == reached[0].ID {
					reached = append(reached, s.Target.Outs[i])
				}
			}
		}
	}
	return readers
}

// madeIn reports whether def is one of some statements, and makes a new list that nothing else refers to.
func madeIn(body []*ir.Stmt, def *ir.Stmt) bool {
	return slices.Contains(body, def) && (def.Op == ir.Pack || def.Op == ir.ListOf || def.Op == ir.ItemsRange)
}

func onlyFills(s *ir.Stmt, list *ir.Var) bool {
	return (s.Op == ir.ListAppend || s.Op == ir.Load || s.Op == ir.Len) && s.Args[0].ID == list.ID
}

// furthestRead gives the place before which all readers of a sequence stay, or nil.
func furthestRead(p *ir.Program, readers []*ir.Stmt) (stop *ir.Var) {
	for _, s := range readers {
		var end *ir.Var
		last := len(s.Args) - 1
		switch {
		case s.Op == ir.Len:
			continue
		case s.Op == ir.Load && s.Args[last].Const && s.Args[last].Bits < 1<<20:
			end = p.NewConst(types.Int, s.Args[last].Bits+1)
		case (s.Op == ir.ListSlice || s.Op == ir.ArrayView && strings.HasSuffix(s.Text, "s")) && s.Args[last].Type.Kind == types.NoneKind:
			end = s.Args[last-1] // None or a negative end means too many to shorten
		default:
			return nil
		}
		if stop != nil && !same(stop, end) && (!stop.Const || !end.Const) {
			return nil
		}
		if stop == nil || end.Bits > stop.Bits {
			stop = end
		}
	}
	return stop
}
