package emit

import (
	"slices"

	"geak/interp"
	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

var opcodes = map[ir.Op]interp.Opcode{
	ir.Select: interp.OpSelect,
	ir.AddInt: interp.OpAddInt, ir.SubInt: interp.OpSubInt, ir.MulInt: interp.OpMulInt,
	ir.FloorDivInt: interp.OpFloorDivInt, ir.ModInt: interp.OpModInt,
	ir.And: interp.OpAnd, ir.Or: interp.OpOr, ir.Not: interp.OpNot,
	ir.LessInt: interp.OpLessInt, ir.LessEqualInt: interp.OpLessEqualInt, ir.EqualInt: interp.OpEqualInt, ir.NotEqualInt: interp.OpNotEqualInt,
	ir.ToFloat: interp.OpToFloat, ir.AddFloat: interp.OpAddFloat, ir.SubFloat: interp.OpSubFloat, ir.MulFloat: interp.OpMulFloat,
	ir.DivFloat: interp.OpDivFloat, ir.NegFloat: interp.OpNegFloat, ir.AbsFloat: interp.OpAbsFloat, ir.SqrtFloat: interp.OpSqrtFloat,
	ir.LessFloat: interp.OpLessFloat, ir.LessEqualFloat: interp.OpLessEqualFloat,
}

// jumpFor gives the jump that tests a comparison or its opposite, and whether it takes the operands swapped.
func jumpFor(comparison ir.Op, when bool) (op interp.Opcode, swapped, exists bool) {
	var holds, fails interp.Opcode
	switch comparison {
	case ir.LessInt:
		holds, fails, swapped = interp.OpJumpLessInt, interp.OpJumpLessEqualInt, !when
	case ir.LessEqualInt:
		holds, fails, swapped = interp.OpJumpLessEqualInt, interp.OpJumpLessInt, !when
	case ir.EqualInt:
		holds, fails = interp.OpJumpEqualInt, interp.OpJumpNotEqualInt
	case ir.NotEqualInt:
		holds, fails = interp.OpJumpNotEqualInt, interp.OpJumpEqualInt
	case ir.LessFloat:
		holds, fails = interp.OpJumpLessFloat, interp.OpJumpNotLessFloat
	case ir.LessEqualFloat:
		holds, fails = interp.OpJumpLessEqualFloat, interp.OpJumpNotLessEqualFloat
	case ir.Not:
		holds, fails = interp.OpJumpIfNot, interp.OpJumpIf
	default:
		return 0, false, false
	}
	if when {
		return holds, swapped, true
	}
	return fails, swapped, true
}

func (e *emitter) study() {
	e.absorbed = map[int]*ir.Stmt{}
	uses := make([]int32, e.program.Vars)
	ir.Walk(e.program.Body, func(s *ir.Stmt) {
		s.Uses(func(v **ir.Var) { uses[(*v).ID]++ })
		if s.Kind == ir.Cached {
			for _, v := range s.Outs {
				uses[v.ID]++
			}
		}
	})
	e.absorb(e.program.Body, uses)
}

func (e *emitter) absorb(body []*ir.Stmt, uses []int32) {
	local := map[int]*ir.Stmt{} // what is used once, and defined in this very body
	for _, s := range body {
		tested := s.Cond
		switch {
		case s.Kind == ir.Repeat:
			clear(local)
		case s.Body != nil:
			e.absorb(s.Body, uses)
		case s.Op == ir.Check:
			tested = s.Args[0]
		case s.Op == ir.AddFloat:
			isProduct := func(v *ir.Var) bool { return local[v.ID] != nil && local[v.ID].Op == ir.MulFloat }
			if i := slices.IndexFunc(s.Args, isProduct); i >= 0 {
				e.absorbed[s.Args[i].ID] = local[s.Args[i].ID]
			}
		}
		if tested != nil && local[tested.ID] != nil {
			if _, _, exists := jumpFor(local[tested.ID].Op, true); exists {
				e.absorbed[tested.ID] = local[tested.ID]
			}
		}
		if s.Kind == ir.Do && len(s.Outs) == 1 && uses[s.Outs[0].ID] == 1 {
			local[s.Outs[0].ID] = s
		}
	}
}

func (e *emitter) branch(cond *ir.Var, when bool, target *step) {
	test := e.absorbed[cond.ID]
	if test == nil {
		test, when = &ir.Stmt{Op: ir.Not, Args: []*ir.Var{cond}}, !when
	}
	op, swapped, _ := jumpFor(test.Op, when)
	if swapped {
		e.jump(op, target, test.Args[1], test.Args[0])
	} else {
		e.jump(op, target, test.Args...)
	}
}

// isFlat reports whether objects of type t hold their items side by side from the start of their data.
func isFlat(t *types.Type) bool { return t.Kind != types.ArrayKind && t.Kind != types.SequenceKind }

func (e *emitter) operation(s *ir.Stmt) {
	if len(s.Outs) == 1 && e.absorbed[s.Outs[0].ID] != nil {
		return
	}
	switch s.Op {
	case ir.Arg:
		e.pin(s.Outs[0], s.Param)
	case ir.Identify:
	case ir.Check:
		e.require(s.Args[0], s.Text)
	case ir.IndexCheck:
		e.act(interp.OpIndex, s.Args...)
	case ir.Len:
		e.compute(interp.OpLen, s.Outs[0], s.Args...).instr.X = int32(s.Axis)
	case ir.Load:
		e.compute(interp.OpLoadItem+rankOf(s.Args[0].Type), s.Outs[0], s.Args...)
	case ir.Store:
		last := len(s.Args) - 1
		e.act(interp.OpStoreItem+rankOf(s.Args[0].Type), append([]*ir.Var{s.Args[last]}, s.Args[:last]...)...)
	case ir.Method, ir.Change:
		host := s.Args[0].Type.Required()
		number := slices.IndexFunc(e.host.Args, func(t *types.Type) bool { return types.Equal(t, host) })
		e.native(s, s.Args[1:], interp.Site{Run: e.host.Methods[s.Text], Host: number})
	default:
		if s.Op.IsNative() {
			e.shortcut(s, e.native(s, s.Args, interp.Site{Run: interp.Native(s.Op), Kernel: kernel.Lookup(s.Text), Reduce: interp.Reducer(s.Text), Spare: s.Spare}))
		} else {
			e.scalar(s)
		}
	}
}

// rankOf gives how far an access to t is from OpLoadItem or OpStoreItem among the opcodes.
func rankOf(t *types.Type) interp.Opcode {
	if isFlat(t) {
		return 0
	}
	return interp.Opcode(max(t.Rank, 1))
}

func (e *emitter) scalar(s *ir.Stmt) {
	if s.Op == ir.AddFloat {
		for i, v := range s.Args {
			if product := e.absorbed[v.ID]; product != nil {
				e.compute(interp.OpMulAddFloat, s.Outs[0], product.Args[0], product.Args[1], s.Args[1-i])
				return
			}
		}
	}
	if op, inline := opcodes[s.Op]; inline {
		e.compute(op, s.Outs[0], s.Args...)
		return
	}
	call := e.compute(interp.OpUnary+interp.Opcode(len(s.Args)-1), s.Outs[0], s.Args...)
	call.instr.X, e.code.Kernels = int32(len(e.code.Kernels)), append(e.code.Kernels, s.Op.Kernel())
	e.surcharge(call, interp.ScalarPrice(s.Op)-call.price)
}

func (e *emitter) site(site interp.Site) int32 {
	e.code.Sites = append(e.code.Sites, site)
	return int32(len(e.code.Sites) - 1)
}

func (e *emitter) native(s *ir.Stmt, args []*ir.Var, site interp.Site) *step {
	call := e.add(&step{instr: interp.Instr{Op: interp.OpNative}, defs: s.Outs, uses: args})
	e.natives = append(e.natives, call)
	site.Op, site.Text, site.Rare, site.Types = s.Op, s.Text, e.rare, make([]*types.Type, len(args))
	for i, v := range args {
		site.Types[i] = v.Type
	}
	if len(s.Outs) == 1 {
		site.Result = s.Outs[0].Type
	}
	if s.Private {
		e.code.Buffers++
		site.Buffer = e.code.Buffers
	}
	price, fuel := interp.NativePrice(s.Op, site.Types, site.Result)
	e.surcharge(call, price-call.price)
	call.finish = func(call *step) {
		site.Fuel, site.Args, site.Live, site.Out = fuel, e.registersOf(args), e.liveObjects(call), e.spare
		if len(s.Outs) == 1 {
			site.Out = e.register(s.Outs[0])
		}
		call.instr.X = e.site(site)
	}
	return call
}

// shortcut gives a native the instruction that does its usual case without a call.
func (e *emitter) shortcut(s *ir.Stmt, call *step) {
	switch {
	case s.Op == ir.ListAppend:
		call.instr.Op, call.operands[0], call.operands[1] = interp.OpAppend, s.Args[1], s.Args[0]
	case s.Op == ir.SetContains && s.Args[0].Type.Elem.IsInteger():
		call.instr.Op = interp.OpContains
		copy(call.operands[:], []*ir.Var{s.Outs[0], s.Args[0], s.Args[1]})
	}
}
