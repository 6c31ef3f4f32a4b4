package interp

import "geak/interp/native"

// lanes is the state of the translation of one round. All lanes do every instruction, and a mask keeps those that
// would have jumped over it from taking its result.
type lanes struct {
	leave   native.Label       // gives the round up
	offsets map[int]native.Var // by slope: how far the accesses have moved
	values  map[Reg]native.Var
	tests   map[Reg]vectorTest // the comparisons whose results are not yet needed as numbers
	active  native.Var         // the mask, or none for all lanes
	waiting map[int]native.Var // by a place in the body: the lanes that have jumped there
	doubts  native.Var         // its signs mark the lanes that need the round given up, if any may
}

func (r *rounder) round() {
	for k := range r.body {
		if arrived := r.waiting[k]; arrived != 0 {
			if delete(r.waiting, k); len(r.waiting) == 0 {
				r.active = 0
			} else {
				r.active = r.either(r.active, arrived)
			}
		}
		switch in := &r.body[k]; {
		case in.accesses():
			r.transfer(in, r.firsts[k])
		case in.jumps():
			r.divert(in)
		case !r.moves(in):
			r.arithmetic(in)
		}
	}
	r.leaveInDoubt()
}

// apply gives x op y in a group of its own.
func (r *rounder) apply(op native.Op, x, y native.Var) native.Var {
	r.Start(0)
	return r.Do(op, r.variable(native.Vector), x, y)
}

// either joins two masks, of which the first may be none.
func (r *rounder) either(a, b native.Var) native.Var {
	if a == 0 {
		return b
	}
	return r.apply(native.Or, a, b)
}

func (r *rounder) ifActive(mask native.Var) native.Var {
	if r.active == 0 {
		return mask
	}
	return r.apply(native.And, mask, r.active)
}

// blend gives x in the active lanes, and old in the others.
func (r *rounder) blend(x, old native.Var) native.Var {
	r.Start(0)
	return r.Select(r.variable(native.Vector), r.active, native.Equal, r.Int(0), old, x)
}

// value also starts a group.
func (r *rounder) value(reg Reg) native.Var {
	if r.Start(0); r.values[reg] == 0 {
		r.values[reg] = r.tests[reg].choose(r.translator, r.variable(native.Vector), r.Int(1), r.Int(0))
		r.Start(0)
	}
	return r.values[reg]
}

// hasValue reports whether some lanes may have assigned a register.
func (r *rounder) hasValue(reg Reg) bool {
	_, tested := r.tests[reg]
	return tested || r.values[reg] != 0
}

func (r *rounder) assign(reg Reg, x native.Var) {
	if r.active != 0 && r.hasValue(reg) {
		x = r.blend(x, r.value(reg))
	}
	delete(r.tests, reg)
	r.values[reg] = x
}

func (r *rounder) compare(in *Instr, left, right Reg) vectorTest {
	name, negated := r.code.kernelOf(in)
	if len(forms[in.Op].fields) < 2 || in.Op == OpUnary || in.Op == OpNot {
		right = left
	}
	test := vectorComparisons[name].of(r.translator, r.value(left), r.value(right))
	test.negated = test.negated != negated
	return test
}

func (r *rounder) divert(in *Instr) {
	all := r.Int(-1)
	taken := all
	if in.Op != OpJump {
		test := r.compare(in, in.A, in.B)
		taken = r.variable(native.Vector)
		if r.Emit(native.Instr{Op: native.Set, Dst: taken, A: test.left, Cond: test.cond, B: test.right}); test.negated {
			taken = r.apply(native.Xor, taken, all)
		}
	}
	if taken = r.ifActive(taken); !r.skips(in) {
		r.doubts = r.either(r.doubts, taken)
		return
	}
	to := int(in.X) - r.top
	if r.waiting[to] = r.either(r.waiting[to], taken); r.active != 0 {
		all = r.active
	}
	r.active = r.apply(native.Xor, all, taken)
}

func (r *rounder) leaveInDoubt() {
	if r.doubts != 0 {
		r.Start(0)
		r.Branch(r.Do(native.Signs, r.local(), r.doubts, 0), native.NotEqual, r.Int(0), r.leave)
	}
	r.doubts = 0
}

func (r *rounder) transfer(in *Instr, first native.Var) {
	slope := r.slopeOf(in)
	offset, lowest := r.offsets[slope], min(slope, 0)*(native.Lanes-1)
	load := func() native.Var {
		r.Start(0)
		return r.load(r.variable(native.Vector), first, offset, lowest)
	}
	if !in.stores() {
		x := load()
		if slope != r.direction {
			r.swapped(x, r.swapped(x, x, 1), 2)
		}
		r.assign(in.A, x)
		return
	}
	r.leaveInDoubt()
	x := r.value(in.A)
	if r.active != 0 {
		x = r.blend(x, load())
	} else if _, known := r.Constant(x); known {
		x = r.Move(r.variable(native.Vector), x)
	}
	r.Start(0)
	r.store(first, offset, lowest, x)
}

func (r *rounder) arithmetic(in *Instr) {
	name, _ := r.code.kernelOf(in)
	dst := r.variable(native.Vector)
	switch {
	case vectorComparisons[name] != nil && !r.hasValue(in.A):
		r.tests[in.A] = r.compare(in, in.B, in.C)
		return
	case vectorComparisons[name] != nil:
		r.compare(in, in.B, in.C).choose(r.translator, dst, r.Int(1), r.Int(0))
	case in.Op == OpSelect:
		test, waiting := r.tests[in.B]
		if !waiting {
			test = vectorComparisons["bool.i"].of(r.translator, r.value(in.B), 0)
		}
		test.choose(r.translator, dst, r.value(in.C), r.value(in.D))
	case in.Op == OpMove:
		r.Move(dst, r.value(in.B))
	case in.Op == OpMulAddFloat:
		x, y, z := r.value(in.B), r.value(in.C), r.value(in.D)
		r.Do(native.AddFloat, dst, r.Do(native.MulFloat, r.Local(native.Vector), x, y), z)
	case len(forms[in.Op].fields) == 2:
		vectorKernels[name](r.translator, dst, r.value(in.B), 0)
	default:
		x, y := r.value(in.B), r.value(in.C)
		vectorKernels[name](r.translator, dst, x, y)
		r.doubtOverflow(in, x, y, dst)
	}
	r.assign(in.A, dst)
}

func (r *rounder) doubtOverflow(in *Instr, x, y, result native.Var) {
	const laneBits = 58 // four such lanes, and a start that is near, add up in any order without overflow
	var signs native.Var
	switch {
	case in.Op == OpAddInt && r.isTotal(in.A):
		signs = r.apply(native.Sub, r.Int(0), r.apply(native.ShiftRight, r.apply(native.Add, result, r.Int(1<<laneBits)), r.Int(laneBits+1)))
	case in.Op == OpAddInt: // the sign of neither term
		signs = r.apply(native.And, r.apply(native.Xor, x, result), r.apply(native.Xor, y, result))
	case in.Op == OpSubInt:
		signs = r.apply(native.And, r.apply(native.Xor, x, result), r.apply(native.Xor, x, y))
	default:
		return
	}
	r.doubts = r.either(r.doubts, r.ifActive(signs))
}
