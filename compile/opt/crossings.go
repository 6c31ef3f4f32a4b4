package opt

import (
	"slices"

	"geak/lang/ir"
)

// dropCrossings removes the copies between a host and its guests that nothing can tell from their originals.
// While a copy stands, its two sides lie in separate regions, so what each side does with it shows apart.
//
// An object can stand for its copy if the receiver never writes to it, and either the giver never does, or
// nothing of the guest's holds it once the call is over. Arguments go first, since a result may be one.
func dropCrossings(p *ir.Program) {
	dropUnneeded(p, func(call ir.GuestCall) []*ir.Stmt { return call.In }, func(s *ir.Stmt) *ir.Var { return s.Outs[0] })
	dropUnneeded(p, func(call ir.GuestCall) []*ir.Stmt { return call.Out }, func(s *ir.Stmt) *ir.Var { return s.Args[0] })
	p.GuestCalls = nil
}

// dropUnneeded does so for some copies of each call, of which guestSide gives the guest's variable.
func dropUnneeded(p *ir.Program, copies func(ir.GuestCall) []*ir.Stmt, guestSide func(*ir.Stmt) *ir.Var) {
	if !slices.ContainsFunc(p.GuestCalls, func(call ir.GuestCall) bool { return len(copies(call)) > 0 }) {
		return
	}
	aliases, replaced, dropped := analyseAliases(p), substitution{}, map[*ir.Stmt]bool{}
	for _, call := range p.GuestCalls {
		outside := aliases.reachedOutside(p.Body, call.Body)
		for _, s := range copies(call) {
			held := false
			aliases.reach(guestSide(s), func(r *region) { held = held || outside[r] })
			if aliases.stable(s.Outs[0]) && (aliases.stable(s.Args[0]) || !held) {
				replaced[s.Outs[0].ID], dropped[s] = s.Args[0], true
			}
		}
	}
	ir.Walk(p.Body, replaced.applyTo)
	dropStatements(p, func(s *ir.Stmt) bool { return dropped[s] })
}

// reachedOutside collects the regions that the statements of body reach, apart from those of a part of it.
func (a *aliases) reachedOutside(body, part []*ir.Stmt) map[*region]bool {
	inside, reached := map[*ir.Stmt]bool{}, map[*region]bool{}
	ir.Walk(part, func(s *ir.Stmt) { inside[s] = true })
	note := func(v *ir.Var) { a.reach(v, func(r *region) { reached[r] = true }) }
	ir.Walk(body, func(s *ir.Stmt) {
		if !inside[s] {
			s.Defs(note)
			s.Uses(func(v **ir.Var) { note(*v) })
		}
	})
	return reached
}
