package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// maxPoint is the length up to which a vector is kept in registers.
const maxPoint = 3

// unpackPoints computes on short float vectors of known length, such as coordinates[i] - coordinates[j],
// one number at a time. That needs no arrays.
func unpackPoints(p *ir.Program, aliases *aliases, args []Arg) {
	u := &unpacker{
		aliases: aliases, builder: builder{program: p}, columns: map[int]int{}, points: map[int][]*ir.Var{}, replaced: substitution{},
	}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if s.Op == ir.Arg && args[s.Param].Columns <= maxPoint {
			u.columns[s.Outs[0].ID] = args[s.Param].Columns
		}
	})
	p.Body = u.rewrite(p.Body)
	if len(u.unpacked) == 0 {
		return
	}
	ir.Walk(p.Body, u.replaced.applyTo)
	// The arrays are still made where something needs them whole. The scalar code has all their checks.
	uses, dropped := countUses(p), map[*ir.Stmt]bool{}
	for _, s := range slices.Backward(u.unpacked) {
		if dropped[s] = uses[s.Outs[0].ID] == 0; dropped[s] {
			s.Uses(func(v **ir.Var) { uses[(*v).ID]-- })
		}
	}
	dropStatements(p, func(s *ir.Stmt) bool { return dropped[s] })
}

type unpacker struct {
	*aliases
	builder
	columns  map[int]int       // of the host's matrices, or 0
	points   map[int][]*ir.Var // the elements of each short vector
	replaced substitution
	unpacked []*ir.Stmt
}

func (u *unpacker) rewrite(body []*ir.Stmt) []*ir.Stmt {
	outer := u.body
	u.body = nil
	for _, s := range body {
		u.replaced.applyTo(s)
		if u.origin = s.Origin; s.Body != nil {
			s.Body = u.rewrite(s.Body)
		} else if isPure(s) && len(s.Outs) == 1 && len(s.Args) > 0 && u.unpack(s) {
			u.unpacked = append(u.unpacked, s)
		}
		u.add(s)
	}
	body, u.body = u.body, outer
	return body
}

func (u *unpacker) unpack(s *ir.Stmt) bool {
	out := s.Outs[0]
	if !out.Type.IsObject() {
		number := u.number(s)
		if number != nil {
			u.replaced[out.ID] = number
		}
		return number != nil
	}
	if out.Type.Elem == nil || out.Type.Elem.Kind != types.FloatKind || out.Type.Rank > 1 || !u.stable(out) {
		return false
	}
	u.points[out.ID] = u.point(s)
	return u.points[out.ID] != nil
}

// point gives the elements of the vector that s makes, or nil.
func (u *unpacker) point(s *ir.Stmt) (elements []*ir.Var) {
	first := s.Args[0]
	switch {
	case s.Op == ir.Pack && len(s.Args) <= maxPoint:
		return slices.Clone(s.Args)
	case s.Op == ir.ArrayCopy:
		return u.points[first.ID]
	case s.Op == ir.ArrayView && s.Text == "i:":
		for k := range u.columns[first.ID] {
			elements = append(elements, u.do(ir.Load, types.Float, first, s.Args[1], u.int(k)))
		}
	case s.Op == ir.ArrayMap || s.Op == ir.ArrayZip:
		return u.elementwise(s.Element(), s.Args)
	}
	return elements
}

// elementwise applies a kernel to numbers and points of one length, and gives nil for other operands.
func (u *unpacker) elementwise(kernel ir.Op, operands []*ir.Var) (elements []*ir.Var) {
	length := max(len(u.points[operands[0].ID]), len(u.points[operands[len(operands)-1].ID]))
	if slices.ContainsFunc(operands, func(v *ir.Var) bool { return v.Type.IsObject() && len(u.points[v.ID]) != length }) {
		return nil
	}
	for k := range length {
		args := slices.Clone(operands)
		for i, v := range operands {
			if v.Type.IsObject() {
				args[i] = u.points[v.ID][k]
			}
		}
		elements = append(elements, u.do(kernel, types.Float, args...))
	}
	return elements
}

// number gives the number that s takes from points, or nil.
func (u *unpacker) number(s *ir.Stmt) *ir.Var {
	terms := u.points[s.Args[0].ID]
	switch {
	case terms == nil:
		return nil
	case s.Op == ir.Len:
		return u.int(len(terms))
	case s.Op == ir.Load && s.Args[1].Const && s.Args[1].Bits < uint64(len(terms)):
		return terms[s.Args[1].Bits]
	case s.Op == ir.ArrayMatmul:
		if terms = u.elementwise(ir.MulFloat, s.Args); terms == nil {
			return nil
		}
	case s.Op != ir.ArrayReduce || s.Text != "add.f" || len(s.Args) > 1:
		return nil
	}
	sum := u.program.NewConst(types.Float, 0) // as the kernels start
	for _, term := range terms {
		sum = u.do(ir.AddFloat, types.Float, sum, term)
	}
	return sum
}
