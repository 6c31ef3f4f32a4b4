package interp

import (
	"unsafe"

	"geak/interp/native"
)

// rounder translates an independentLoop into rounds of four iterations, which run before the loop itself. They
// leave to it whatever is unusual, and always the last iteration.
type rounder struct {
	borrower
	*independentLoop
	single native.Label       // the loop itself
	limit  native.Var         // how many iterations the rounds may do, within the arrays and the tank
	starts map[Reg]native.Var // of each register that has a slope: its value in the first iteration
	firsts map[int]native.Var // by the place of an access in the body: its address then
	lanes
}

// inRounds adds the rounds if the loop can have any, and gives their start.
func (t *translator) inRounds(loop *Loop, weight float32) (start native.Label) {
	const fewest = 3 * native.Lanes // iterations that repay the preparing
	r := &rounder{borrower: borrower{translator: t}, independentLoop: t.independent(loop), firsts: map[int]native.Var{}}
	if r.independentLoop == nil {
		return 0
	}
	start, r.single, r.limit = t.NewLabel(), t.NewLabel(), r.variable(native.Int)
	t.Start(start)
	t.Do(native.Sub, r.limit, t.vars[r.next.B], t.vars[r.next.A])
	t.Branch(r.limit, native.Less, t.Int(fewest), r.single)
	t.Start(0)
	paid := t.local()
	t.divide(paid, t.tanks[r.next.Party], t.Int(int(r.next.E)), false)
	t.Select(r.limit, t.Do(native.Sub, r.limit, r.limit, t.Int(1)), native.Less, paid, r.limit, paid)
	r.findAddresses()
	r.keepApart()
	t.Start(0)
	t.Branch(r.limit, native.Less, t.Int(native.Lanes), r.single)
	r.repeat(weight)
	t.Start(r.single)
	return start
}

// near requires an int to be so far from the ends of its range that no round can take it past them.
func (r *rounder) near(x native.Var) {
	const far = 1 << 61
	r.Start(0)
	r.Branch(r.compute(native.Add, x, r.Int(far)), native.AboveEqual, r.Int(2*far), r.single)
}

// findAddresses computes the indices of the first iteration, and lowers the limit to what is in range.
func (r *rounder) findAddresses() {
	r.starts = map[Reg]native.Var{r.next.A: r.vars[r.next.A]}
	start := func(reg Reg) native.Var {
		if v, moves := r.starts[reg]; moves {
			return v
		}
		return r.vars[reg]
	}
	for k := range r.body {
		switch in := &r.body[k]; {
		case in.accesses():
			indices := in.indices()
			r.firsts[k] = r.address(in, start(indices[len(indices)-1]))
		case r.moves(in):
			r.Start(0)
			r.starts[in.A] = r.variable(native.Int)
			r.Emit(native.Instr{Op: operations[in.Op], Dst: r.starts[in.A], A: start(in.B), B: start(in.C), Cond: native.Overflow, To: r.single})
			r.near(r.starts[in.A])
		}
	}
}

func (r *rounder) address(in *Instr, index native.Var) native.Var {
	o, indices, first := r.vars[in.B], in.indices(), r.variable(native.Int)
	last := len(indices) - 1
	r.Start(0)
	r.Branch(o, native.Equal, r.Bits(none), r.single) // the iterations may all jump over this access
	if r.Start(0); in.stores() {
		r.touch(o, r.single)
	}
	r.Branch(r.step(o, last), native.NotEqual, r.Int(1), r.single)
	r.Branch(index, native.AboveEqual, r.dim(o, last), r.single)
	place := r.place(o, indices[:last], r.single)
	r.Emit(native.Instr{Op: native.Address, Dst: first, A: r.Field(o, dataField), B: r.Do(native.Add, place, place, index)})
	r.Start(0)
	room := r.compute(native.Add, index, r.Int(1))
	if r.slopeOf(in) > 0 {
		r.Do(native.Sub, room, r.dim(o, last), index)
	}
	r.Select(r.limit, room, native.Less, r.limit, room, r.limit)
	return first
}

// keepApart requires each store to be at the very place of each other access, or a whole round away.
func (r *rounder) keepApart() {
	const round = 8 * native.Lanes
	for k := range r.body {
		for other := range k {
			if r.firsts[k] != 0 && r.firsts[other] != 0 && (r.body[k].stores() || r.body[other].stores()) {
				r.Start(0)
				gap := r.compute(native.Sub, r.firsts[k], r.firsts[other])
				r.Select(gap, gap, native.Equal, r.Int(0), r.Int(round), gap)
				r.Branch(r.Do(native.Add, gap, gap, r.Int(round-1)), native.Below, r.Int(2*round-1), r.single)
			}
		}
	}
}

// laneOrders is read by machine code: the iteration of each lane, going up and going down.
var laneOrders = [2][native.Lanes]int64{{0, 1, 2, 3}, {3, 2, 1, 0}}

// spread gives a vector to each operand that the rounds do not compute: an invariant, or a register with a slope.
// It lists the latter.
func (r *rounder) spread() (moving []Reg) {
	for k := range r.body {
		in := &r.body[k]
		r.code.operands(in, func(reg Reg, written bool) {
			if written || r.values[reg] != 0 || r.moves(in) || in.accesses() && (!in.stores() || reg != in.A) {
				return
			}
			if r.Start(0); !r.varying[reg] {
				r.values[reg] = r.vector(r.vars[reg])
			} else if slope := r.slopes[reg]; slope != 0 {
				x, table := r.vector(r.starts[reg]), unsafe.Pointer(&laneOrders[(1-r.direction)/2])
				r.Do(map[int]native.Op{1: native.Add, -1: native.Sub}[slope], x, x, r.load(r.Local(native.Vector), r.Bits(uint64(uintptr(table))), 0, 0))
				r.values[reg], moving = x, append(moving, reg)
			}
		})
	}
	return moving
}

func (r *rounder) repeat(weight float32) {
	r.lanes = lanes{values: map[Reg]native.Var{}, tests: map[Reg]vectorTest{}, waiting: map[int]native.Var{}, offsets: map[int]native.Var{}, leave: r.NewLabel()}
	folded := make([]native.Var, len(r.totals)) // as the last whole round left them
	for i, total := range r.totals {
		first := r.vars[total.reg]
		if total.kernel == "add.i" {
			r.near(first)
			first = r.Int(0)
		}
		r.Start(0)
		folded[i] = r.Move(r.variable(native.Vector), first)
		r.values[total.reg] = folded[i]
	}
	moving := r.spread()
	slopes := []int{}
	for k := range r.body {
		if in := &r.body[k]; in.accesses() && r.offsets[r.slopeOf(in)] == 0 {
			r.Start(0)
			r.offsets[r.slopeOf(in)], slopes = r.Move(r.variable(native.Int), r.Int(0)), append(slopes, r.slopeOf(in))
		}
	}
	r.Start(0)
	r.Do(native.Mul, r.limit, r.Do(native.And, r.limit, r.limit, r.Int(-native.Lanes)), r.Int(r.direction))
	top, before := r.NewLabel(), r.Weigh(weight)
	r.EnterLoop()
	r.Start(top)
	r.round()
	r.Start(0)
	for i, total := range r.totals {
		r.Move(folded[i], r.values[total.reg])
	}
	for _, reg := range moving {
		r.Do(native.Add, r.values[reg], r.values[reg], r.Int(native.Lanes*r.slopes[reg]))
	}
	for _, slope := range slopes {
		r.Do(native.Add, r.offsets[slope], r.offsets[slope], r.Int(native.Lanes*slope))
	}
	r.Start(0)
	r.Branch(r.offsets[r.direction], native.NotEqual, r.limit, top)
	r.LeaveLoop()
	r.Weigh(before)
	r.Start(r.leave)
	done, tank, index := r.compute(native.Mul, r.offsets[r.direction], r.Int(r.direction)), r.tanks[r.next.Party], r.vars[r.next.A]
	r.Do(native.Add, index, index, done)
	r.Do(native.Sub, tank, tank, r.Do(native.Mul, done, done, r.Int(int(r.next.E))))
	for i, total := range r.totals {
		r.settle(total, folded[i])
	}
}

// settle folds the lanes of a total into its register.
func (r *rounder) settle(total total, x native.Var) {
	for _, distance := range []int32{1, 2} {
		r.Start(0)
		vectorKernels[total.kernel](r.translator, x, x, r.swapped(r.Local(native.Vector), x, distance))
	}
	r.Start(0)
	result := r.Move(r.local(), x)
	if total.kernel == "add.i" {
		r.Do(native.Add, result, result, r.vars[total.reg])
	}
	r.Move(r.vars[total.reg], result)
}
