package compile

import (
	"strings"

	"geak/lang/check"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// The terms of linking; package check describes them.
type (
	Link    = check.Link
	Guest   = check.Guest
	Opening = check.Opening
)

// Stateful prepares a module for linking, where it may keep state in the attributes of its functions.
// Take its defs from the result.
func Stateful(module []*syntax.Stmt) []*syntax.Stmt { return check.AttributesAsGlobals(module) }

// Linked is Def for a host function whose module has openings that guests fill. One Run of the result runs
// the top level of every module, and then the function. What was found of each opening is left in link.
func Linked(scope []*syntax.Stmt, def *syntax.Stmt, slot *Slot, link *Link, options Options) (*Program, error) {
	return build(scope, def, slot, link, options)
}

// RandomIn reports whether the linked programs, or else their host, draw from their own random stream.
func (p *Program) RandomIn(guest bool) (draws bool) {
	ir.Walk(p.Checked.Body, func(s *ir.Stmt) {
		draws = draws || s.Guest == guest && isRandom(s) && s.Op != ir.Method && s.Op != ir.Change
	})
	return draws
}

// Calls reports whether the program calls a method of the host, named as in "ctx.delta".
func (p *Program) Calls(method string) (calls bool) {
	ir.Walk(p.Checked.Body, func(s *ir.Stmt) { calls = calls || (s.Op == ir.Method || s.Op == ir.Change) && s.Text == method })
	return calls
}

// perturbOnlyContenders finds noisy scores of which the host takes only the argmax, and asks for that at once.
// Most of them then need no noise, since they could never win.
func perturbOnlyContenders(p *ir.Program) {
	users := p.Users()
	ir.Walk(p.Body, func(noise *ir.Stmt) {
		owner, isPerturb := strings.CutSuffix(noise.Text, ".perturb")
		if noise.Op != ir.Method || !isPerturb {
			return
		}
		uses := users[noise.Outs[0].ID]
		if len(uses) != 1 || uses[0].Op != ir.ArrayReduce || uses[0].Text != "argmax.f" || len(uses[0].Args) != 1 {
			return
		}
		// The winner is drawn at the call, where the scores are still as they were returned.
		winner, argmax := p.NewVar(uses[0].Outs[0].Type), uses[0]
		noise.Text, noise.Outs = owner+".argmax", []*ir.Var{winner}
		argmax.Op, argmax.Text, argmax.Args = ir.AddInt, "", []*ir.Var{winner, p.NewConst(types.Int, 0)}
	})
}
