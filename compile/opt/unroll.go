package opt

import (
	"slices"

	"geak/lang/ir"
)

// unrollLoops writes out the inner loops of a few iterations on numbers, such as those over a cell's neighbours.
func unrollLoops(p *ir.Program) {
	const mostIterations, mostStatements = 4, 48
	replaced, inner := substitution{}, map[*ir.Stmt]bool{}
	walkLoops(p.Body, nil, func(s *ir.Stmt, loops []*ir.Stmt) {
		if s.Index != nil && len(loops) > 0 && s.Start.Const && s.Stop.Const && s.Watch == nil && s.Next != nil {
			inner[s] = s.Start.Int() < s.Stop.Int() && s.Stop.Bits-s.Start.Bits <= mostIterations
		}
	})
	if len(inner) == 0 {
		return
	}
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		b := &builder{program: p}
		for _, loop := range body {
			if !inner[loop] || int(loop.Stop.Int()-loop.Start.Int())*len(loop.Body) > mostStatements ||
				slices.ContainsFunc(loop.Body, func(s *ir.Stmt) bool { return s.Kind != ir.Do || s.Op.IsNative() || s.Op.Has(ir.Acts) }) {
				b.add(loop)
				continue
			}
			carried := loop.Args
			for i := loop.Start.Int(); i < loop.Stop.Int(); i++ {
				carried = b.iteration(loop, int(i), carried, replaced)
			}
			for k, out := range loop.Outs {
				replaced[out.ID] = carried[k]
			}
		}
		return b.body
	})
	ir.Walk(p.Body, replaced.applyTo)
}

// iteration adds a copy of a loop's body, and gives what that passes on.
func (b *builder) iteration(loop *ir.Stmt, index int, carried []*ir.Var, replaced substitution) (next []*ir.Var) {
	copies := substitution{loop.Index.ID: b.int(index)}
	for k, out := range loop.Outs {
		copies[out.ID] = carried[k]
	}
	for _, s := range loop.Body {
		twin := *s
		twin.Args, twin.Outs = slices.Clone(s.Args), nil
		replaced.applyTo(&twin)
		copies.applyTo(&twin)
		for _, out := range s.Outs {
			copies[out.ID] = b.program.NewVar(out.Type)
			twin.Outs = append(twin.Outs, copies[out.ID])
		}
		b.add(&twin)
	}
	for _, v := range loop.Next {
		next = append(next, copies.resolve(replaced.resolve(v)))
	}
	return next
}
