package opt

import (
	"slices"

	"geak/lang/diag"
	"geak/lang/ir"
)

// Arg is what the passes need to know of one of the host's arguments.
type Arg struct {
	Fixed   bool // it is the same in all runs of a solve
	Owned   bool // the program may change it
	Columns int  // of a matrix, if it always has so many
	Sorted  bool // it holds ascending ints
}

// Protect keeps a program from changing anything that outlives its call: it copies each argument that
// may be written to, and refuses writes to the module's objects. Between a host and its guests it leaves
// only the copies that isolate them. Every program needs this pass.
func Protect(p *ir.Program, args []Arg) (errors diag.List) {
	dropCrossings(p)
	aliases := analyseAliases(p)
	inCall := aliases.writes(p.Body[p.Setup:])
	for _, shared := range p.Shared {
		changed := false
		aliases.reach(shared.Var, func(r *region) { changed = changed || inCall[r] })
		if changed {
			errors = append(errors, diag.Diagnostic{
				Code: "state", Pos: shared.Pos, Mend: "make it inside the function",
				Message: shared.Name + " may be changed by the function, which keeps no state between calls",
			})
		}
	}
	for i := 0; i < len(p.Body); i++ {
		if s := p.Body[i]; s.Op == ir.Arg && !args[s.Param].Owned && !aliases.stable(s.Outs[0]) {
			private := &ir.Stmt{Op: ir.ValueClone, Origin: s.Origin, Outs: s.Outs, Args: []*ir.Var{p.NewVar(s.Outs[0].Type)}}
			s.Outs = slices.Clone(private.Args)
			if p.Body = slices.Insert(p.Body, i+1, private); i < p.Setup {
				p.Setup++
			}
		}
	}
	return errors
}
