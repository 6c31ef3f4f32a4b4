package opt

import (
	"geak/lang/ir"
	"geak/lang/types"
)

// dropCopies lets a container stand for its copy where nothing changes either, as list(unvisited) mostly
// can. It also stops loops from watching a container that they do not change.
func dropCopies(p *ir.Program, aliases *aliases, args []Arg) {
	defs, replaced := definitions(p), substitution{}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		replaced.applyTo(s)
		if s.Watch != nil && !aliases.writes(s.Body)[aliases.of(s.Watch)] {
			s.Watch = nil
		}
		if s.Op != ir.ListOf && s.Op != ir.SetOf || s.Args[0].Const {
			return
		}
		source, def := s.Args[0], defs[s.Args[0].ID]
		sorted := def.Op == ir.Arg && args[def.Param].Sorted
		if s.Op == ir.SetOf && (sorted || source.Type.Kind == types.SetKind) {
			s.Op = ir.ListOf // which only copies
		}
		flat := sorted || source.Type.Kind == types.ListKind || source.Type.Kind == types.SetKind
		if s.Op == ir.ListOf && flat && !aliases.of(source).written && !aliases.of(s.Outs[0]).written {
			replaced[s.Outs[0].ID] = source
		}
	})
	dropStatements(p, func(s *ir.Stmt) bool {
		replaced.applyTo(s)
		return s.Kind == ir.Do && len(s.Outs) == 1 && replaced[s.Outs[0].ID] != nil
	})
}
