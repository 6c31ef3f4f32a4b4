package interp

import (
	"math"
	"unsafe"

	"geak/interp/kernel"
	"geak/interp/native"
	"geak/lang/ir"
)

// fuser translates one Fusion into a loop over four elements at a time. A length that four does not divide
// gets a last round that overlaps the one before, and a length under four one that reads spare room. Only the
// result's buffer changes before the end, so whatever is unusual can still be left to the VM.
type fuser struct {
	borrower
	*Fusion
	site   *Site
	slow   native.Label
	n, i   native.Var
	slots  []native.Var       // a vector of values, or of an operand that is a vector the address of its first element
	lines  []fusedLine        // by step
	limits map[int]native.Var // by the slot of some indices: the length of the shortest line that they read
}

type fusedLine struct{ first, step native.Var }

// maxInLine bounds the time for which a fusion keeps Ctrl-C waiting.
const maxInLine = 1 << 17

func (t *translator) fusion(site *Site) {
	f := &fuser{borrower: borrower{translator: t}, Fusion: site.Fusion, site: site, slow: t.NewLabel(), limits: map[int]native.Var{}}
	f.prepare()
	var result native.Var
	switch f.reduction {
	case "":
		result = f.operand(f.operands)
		first := t.Move(f.variable(native.Int), t.Field(result, dataField))
		f.cover(t.Int(0), nil, func(x native.Var) { t.store(first, f.i, 0, x) })
	case "add.f":
		result = f.sum()
	default:
		result = f.extreme()
	}
	t.Start(0)
	tank, done, aside := t.tanks[t.in.Party], t.NewLabel(), t.NewLabel()
	ticks := t.compute(native.Mul, f.n, t.Int(int(f.ticks)))
	t.Branch(tank, native.Less, t.Do(native.ShiftRight, ticks, ticks, t.Int(2)), f.slow)
	t.Start(0)
	ticks = t.compute(native.Mul, f.n, t.Int(int(f.ticks)))
	t.Do(native.Sub, tank, tank, t.Do(native.ShiftRight, ticks, ticks, t.Int(2)))
	t.Move(t.vars[site.Out], result)
	t.Jump(done)
	t.Start(f.slow)
	t.Jump(aside)
	t.Cold(aside, func() {
		t.execute()
		t.Jump(done)
	})
	t.Start(done)
}

func (f *fuser) operand(slot int) native.Var { return f.vars[f.site.Args[slot]] }

func (f *fuser) firstOf(o native.Var) native.Var {
	first := f.variable(native.Int)
	f.Emit(native.Instr{Op: native.Address, Dst: first, A: f.Field(o, dataField), B: f.Field(o, offsetField)})
	return first
}

// prepare checks the operands, and finds what the loop needs of them.
func (f *fuser) prepare() {
	f.slots, f.lines = make([]native.Var, f.operands+len(f.steps)), make([]fusedLine, len(f.steps))
	f.n, f.i = f.Move(f.variable(native.Int), f.dim(f.operand(0), 0)), f.variable(native.Int)
	least, most := 1, maxInLine
	if f.reduction == "add.f" {
		least, most = kernel.Accumulators, 2*kernel.BlockSize-2*kernel.Accumulators
	} else if f.reduction != "" {
		most = maxBuffer
	}
	f.Branch(f.compute(native.Sub, f.n, f.Int(least)), native.AboveEqual, f.Int(most-least+1), f.slow)
	for _, slot := range f.vectors {
		f.Start(0)
		if o := f.operand(slot); slot > 0 {
			f.Branch(f.dim(o, 0), native.NotEqual, f.n, f.slow)
		}
		f.Branch(f.step(f.operand(slot), 0), native.NotEqual, f.Int(1), f.slow)
		f.Branch(f.compute(native.Sub, f.Field(f.operand(slot), capacityField), f.Field(f.operand(slot), offsetField)), native.Less, f.Int(native.Lanes), f.slow)
		f.Start(0)
		f.slots[slot] = f.firstOf(f.operand(slot))
	}
	for k, step := range f.steps {
		if step.op == ir.ArrayGather {
			f.lines[k] = f.line(&step)
			continue
		}
		for _, slot := range step.args {
			if slot < f.operands && f.slots[slot] == 0 {
				f.Start(0)
				f.slots[slot] = f.vector(f.operand(slot))
			}
		}
	}
	f.Start(0)
}

func (f *fuser) line(step *fusedStep) (l fusedLine) {
	o, along, indices := f.operand(step.args[0]), 0, step.args[len(step.args)-1]
	f.Start(0)
	if l.first = f.firstOf(o); len(step.args) > 2 {
		along = 1 - int(boolWord(step.column))
		index := f.operand(step.args[1])
		f.Branch(index, native.AboveEqual, f.dim(o, 1-along), f.slow)
		f.Emit(native.Instr{Op: native.Address, Dst: l.first, A: l.first, B: f.compute(native.Mul, index, f.step(o, 1-along))})
	}
	if f.Start(0); step.column {
		l.step = f.Move(f.variable(native.Int), f.step(o, along))
		f.Branch(l.step, native.LessEqual, f.Int(0), f.slow)
	} else {
		f.Branch(f.step(o, along), native.NotEqual, f.Int(1), f.slow)
	}
	f.Start(0)
	length := f.dim(o, along)
	f.Branch(f.compute(native.Mul, length, f.step(o, along)), native.Greater, f.Int(maxGathered), f.slow)
	if limit := f.limits[indices]; limit != 0 {
		f.Select(limit, limit, native.Less, length, limit, length)
	} else {
		f.limits[indices] = f.Move(f.variable(native.Int), length)
	}
	return l
}

// repeat gives use the result for the four elements from i on, then for the next four, until i reaches stop.
func (f *fuser) repeat(top native.Label, stop native.Var, use func(x native.Var)) {
	weight := f.Weigh(0)
	f.Weigh(8 * weight)
	f.EnterLoop()
	f.Start(top)
	result := f.elements()
	f.Start(0)
	use(result)
	f.Start(0)
	f.Branch(f.Do(native.Add, f.i, f.i, f.Int(native.Lanes)), native.Less, stop, top)
	f.Weigh(weight)
}

// cover is repeat for all elements from start on. It calls overlap, if there is one, when it has moved i back.
func (f *fuser) cover(start native.Var, overlap func(), use func(x native.Var)) {
	f.Start(0)
	f.Move(f.i, start)
	top, done, last := f.NewLabel(), f.NewLabel(), f.Do(native.Sub, f.variable(native.Int), f.n, f.Int(native.Lanes))
	f.repeat(top, last, use)
	f.Start(0)
	f.Branch(f.i, native.GreaterEqual, f.n, done)
	f.Start(0)
	if f.Move(f.i, last); overlap != nil {
		overlap()
	}
	f.Jump(top)
	f.LeaveLoop()
	f.Start(done)
}

// elements computes the four elements of the result from i on.
func (f *fuser) elements() native.Var {
	values, indices, tests := make([]native.Var, len(f.slots)), map[int][]native.Var{}, map[int]vectorTest{}
	value := func(slot int) native.Var {
		if test, waiting := tests[slot]; waiting && values[slot] == 0 {
			values[slot] = test.choose(f.translator, f.variable(native.Vector), f.Int(1), f.Int(0))
		} else if values[slot] == 0 {
			if values[slot] = f.slots[slot]; f.site.Types[slot].IsObject() {
				values[slot] = f.load(f.variable(native.Vector), f.slots[slot], f.i, 0)
			}
		}
		f.Start(0)
		return values[slot]
	}
	for k, step := range f.steps {
		slot, last := f.operands+k, step.args[len(step.args)-1]
		if step.op == ir.ArrayGather {
			if indices[last] == nil {
				indices[last] = f.indices(last)
			}
			values[slot] = f.gather(f.lines[k], indices[last])
			continue
		}
		if step.op == ir.ArrayWhere {
			test, waiting := tests[step.args[0]]
			if !waiting {
				test = vectorComparisons["bool.i"].of(f.translator, value(step.args[0]), 0)
			}
			values[slot] = test.choose(f.translator, f.variable(native.Vector), value(step.args[1]), value(last))
			continue
		}
		x, y := value(step.args[0]), value(last)
		if write := vectorKernels[step.kernel.Name]; write != nil {
			values[slot] = f.variable(native.Vector)
			write(f.translator, values[slot], x, y)
		} else {
			tests[slot] = vectorComparisons[step.kernel.Name].of(f.translator, x, y)
		}
	}
	return value(f.result)
}

// indices reads four of them, and checks them once for all the lines that they serve.
func (f *fuser) indices(slot int) (lanes []native.Var) {
	for lane := range native.Lanes {
		f.Start(0)
		lanes = append(lanes, f.load(f.variable(native.Int), f.slots[slot], f.i, lane))
		f.Branch(lanes[lane], native.AboveEqual, f.limits[slot], f.slow)
	}
	return lanes
}

func (f *fuser) gather(l fusedLine, indices []native.Var) native.Var {
	f.Start(0)
	words, scaled := f.variable(native.Vector), f.local()
	for lane, index := range indices {
		if l.step != 0 {
			index = f.Do(native.Mul, scaled, index, l.step)
		}
		f.Emit(native.Instr{Op: native.SetLane, Dst: words, A: l.first, B: index, N: int32(lane)})
	}
	return words
}

// across folds the lanes of x, neighbours first, and gives the outcome in every lane.
func (f *fuser) across(op native.Op, x native.Var) native.Var {
	f.Start(0)
	folded, other := f.variable(native.Vector), f.Local(native.Vector)
	for _, distance := range []int32{1, 2} {
		x = f.Do(op, folded, x, f.swapped(other, x, distance))
	}
	f.Start(0)
	return folded
}

// laneNumbers is read by machine code.
var laneNumbers = [native.Lanes]float64{0, 1, 2, 3}

// extreme finds the least or greatest float, or its first place. NaN, and the sign of a zero, are left to the VM.
func (f *fuser) extreme() native.Var {
	op, opposite, worst, placed := native.MaxFloat, native.MinFloat, math.Inf(-1), f.reduction[0] == 'a'
	if f.reduction == "min.f" || f.reduction == "argmin.f" {
		op, opposite, worst = opposite, op, math.Inf(1)
	}
	zeros := func() native.Var { return f.Move(f.variable(native.Vector), f.Int(0)) }
	best, nans, signs, places, here := f.Move(f.variable(native.Vector), f.Bits(floatWord(worst))), zeros(), zeros(), zeros(), zeros()
	lanes := func() native.Var {
		return f.load(f.Local(native.Vector), f.Bits(uint64(uintptr(unsafe.Pointer(&laneNumbers)))), 0, 0)
	}
	numberFrom := func(start native.Var) {
		if placed {
			numbers := lanes()
			f.Do(native.AddFloat, here, f.Move(here, f.Do(native.ToFloat, f.Local(native.Float), start, 0)), numbers)
		}
	}
	numberFrom(f.Int(0))
	f.Start(0)
	// The lanes past a short vector's end are held down to the worst.
	bound, length := f.variable(native.Vector), f.Move(f.Local(native.Vector), f.Do(native.ToFloat, f.Local(native.Float), f.n, 0))
	f.Select(bound, lanes(), native.LessFloat, length, f.Bits(floatWord(-worst)), best)
	f.cover(f.Int(0), func() { numberFrom(f.i) }, func(x native.Var) {
		f.Emit(native.Instr{Op: native.Set, Dst: nans, A: nans, Cond: native.Unordered, B: x})
		x = f.Do(opposite, f.variable(native.Vector), x, bound)
		f.Start(0)
		switch {
		case !placed:
			f.Do(native.Or, signs, signs, x)
		case op == native.MinFloat:
			f.Select(places, x, native.LessFloat, best, here, places)
		default:
			f.Select(places, best, native.LessFloat, x, here, places)
		}
		if f.Start(0); placed {
			f.Do(native.AddFloat, here, here, f.Bits(floatWord(native.Lanes)))
		}
		f.Do(op, best, best, x)
	})
	anySet := func(x native.Var) {
		f.Branch(f.Do(native.Signs, f.local(), x, 0), native.NotEqual, f.Int(0), f.slow)
		f.Start(0)
	}
	anySet(nans)
	overall := f.across(op, best)
	if placed {
		f.Select(places, best, native.EqualFloat, overall, places, f.Bits(floatWord(math.Inf(1))))
		return f.Do(native.ToInt, f.variable(native.Int), f.across(native.MinFloat, places), 0)
	}
	f.Emit(native.Instr{Op: native.Set, Dst: nans, A: overall, Cond: native.EqualFloat, B: f.Int(0)})
	anySet(f.Do(native.And, nans, nans, signs))
	return overall
}

// sum adds one block or two, in the order of kernel.SumF. The terms past the last multiple of 8 come last, one by one.
func (f *fuser) sum() native.Var {
	tail := int(machineField(unsafe.Offsetof(Call{}.tail)) / 8)
	start := f.Do(native.Sub, f.variable(native.Int), f.n, f.Int(kernel.Accumulators))
	f.cover(start, nil, func(x native.Var) { f.store(native.Frame, f.compute(native.Sub, f.i, start), tail, x) })

	whole, stop := f.Do(native.And, f.variable(native.Int), f.n, f.Int(-kernel.Accumulators)), f.variable(native.Int)
	middle := f.compute(native.ShiftRight, f.n, f.Int(1))
	f.Select(stop, f.n, native.LessEqual, f.Int(kernel.BlockSize), whole, f.Do(native.And, middle, middle, f.Int(-kernel.Accumulators)))
	earlier, total := f.variable(native.Float), f.Move(f.variable(native.Float), f.Int(0))
	f.Move(f.i, f.Int(0))

	block, more, done := f.NewLabel(), f.NewLabel(), f.NewLabel()
	f.Start(block)
	f.Move(earlier, total)
	even, odd := f.Move(f.variable(native.Vector), f.Int(0)), f.Move(f.variable(native.Vector), f.Int(0))
	f.repeat(f.NewLabel(), stop, func(x native.Var) {
		next := f.Do(native.AddFloat, f.Local(native.Vector), even, x)
		f.Move(even, odd)
		f.Move(odd, next)
	})
	f.LeaveLoop()
	f.Do(native.AddFloat, total, f.across(native.AddFloat, even), f.across(native.AddFloat, odd))
	f.Branch(f.i, native.Less, f.Move(stop, whole), block)

	f.Start(more)
	f.Branch(f.i, native.GreaterEqual, f.n, done)
	f.Start(0)
	f.Do(native.AddFloat, total, total, f.load(f.Local(native.Float), native.Frame, f.compute(native.Sub, f.i, start), tail))
	f.Do(native.Add, f.i, f.i, f.Int(1))
	f.Jump(more)
	f.Start(done)
	return f.Do(native.AddFloat, total, f.Do(native.AddFloat, total, earlier, total), f.Int(0))
}
