package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// branchless names the operations that cost less to do needlessly than a branch does to mispredict.
var branchless = map[ir.Op]bool{
	ir.AddFloat: true, ir.SubFloat: true, ir.MulFloat: true, ir.NegFloat: true, ir.AbsFloat: true, ir.ToFloat: true,
	ir.LessInt: true, ir.LessEqualInt: true, ir.EqualInt: true, ir.NotEqualInt: true, ir.LessFloat: true, ir.LessEqualFloat: true,
	ir.And: true, ir.Or: true, ir.Not: true, ir.Select: true,
}

// chooseWithoutBranches turns an if that only chooses one number, after little work, into a select.
func chooseWithoutBranches(p *ir.Program) {
	jumps, replaced := countJumps(p), substitution{}
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		b := &builder{program: p}
		for _, s := range body {
			if s.Kind == ir.Label && jumps[s] == 2 && len(s.Outs) == 1 && s.Outs[0].Type.IsNumber() {
				if value := b.selectFor(s, jumps); value != nil {
					replaced[s.Outs[0].ID] = value
					continue
				}
			}
			b.add(s)
		}
		return b.body
	})
	ir.Walk(p.Body, replaced.applyTo)
}

// arm is one way to a label: its work, and the value that it brings.
type arm struct {
	work  []*ir.Stmt
	value *ir.Var
	step  *ir.Stmt // the addition or subtraction of ints that gives the value, which is not in work since it can fail
}

// lastArm takes an arm that jumps to a label off the end of a body.
func lastArm(body []*ir.Stmt, label *ir.Stmt) (a arm, rest []*ir.Stmt) {
	const most = 3
	end := len(body) - 1
	if end < 0 || body[end].Kind != ir.Jump || body[end].Target != label {
		return a, nil
	}
	a.value = body[end].Args[0]
	if s := body[max(end-1, 0)]; (s.Op == ir.AddInt || s.Op == ir.SubInt) && same(s.Outs[0], a.value) {
		a.step, end = s, end-1
	}
	start := end
	for start > 0 && end-start < most && branchless[body[start-1].Op] {
		start--
	}
	a.work = body[start:end]
	return a, body[:start]
}

// selectFor replaces the if that ends the body so far, and gives what it brings to its label, or nil.
func (b *builder) selectFor(label *ir.Stmt, jumps map[*ir.Stmt]int) *ir.Var {
	second, rest := lastArm(b.body, label)
	if len(rest) == 0 {
		return nil
	}
	var taken, fallen arm
	switch last := rest[len(rest)-1]; {
	case last.Kind == ir.Branch && last.Target == label:
		taken, fallen = arm{value: last.Args[0]}, second
	case last.Kind == ir.Label && jumps[last] == 1 && len(last.Outs) == 0:
		taken = second
		if fallen, rest = lastArm(rest[:len(rest)-1], label); len(rest) == 0 || rest[len(rest)-1].Kind != ir.Branch || rest[len(rest)-1].Target != last {
			return nil
		}
	default:
		return nil
	}
	if taken.step != nil || fallen.step != nil && !same(fallen.step.Args[0], taken.value) {
		return nil
	}
	branch := rest[len(rest)-1]
	b.body, b.origin = slices.Concat(rest[:len(rest)-1], fallen.work, taken.work), branch.Origin
	choose := func(t *types.Type, ifTaken, otherwise *ir.Var) *ir.Var {
		if !branch.When {
			ifTaken, otherwise = otherwise, ifTaken
		}
		return b.do(ir.Select, t, branch.Cond, ifTaken, otherwise)
	}
	if fallen.step == nil {
		return choose(label.Outs[0].Type, taken.value, fallen.value)
	}
	amount := choose(types.Int, b.int(0), fallen.step.Args[1])
	b.origin = fallen.step.Origin
	return b.do(fallen.step.Op, label.Outs[0].Type, taken.value, amount)
}
