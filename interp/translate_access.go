package interp

import (
	"slices"
	"strings"
	"unsafe"

	"geak/interp/native"
	"geak/lang/ir"
	"geak/lang/types"
)

// The places of an object's fields. A slice is a pointer, a length and a capacity.
const (
	dataField      = int32(unsafe.Offsetof(object{}.data))
	lengthField    = dataField + 8
	capacityField  = dataField + 16
	dimsField      = int32(unsafe.Offsetof(object{}.dims))
	stepsField     = int32(unsafe.Offsetof(object{}.steps))
	offsetField    = int32(unsafe.Offsetof(object{}.offset))
	markField      = int32(unsafe.Offsetof(object{}.mark))
	typeField      = int32(unsafe.Offsetof(object{}.typ))
	ownerField     = int32(unsafe.Offsetof(object{}.owner))
	valuesField    = int32(unsafe.Offsetof(object{}.values))
	indexField     = int32(unsafe.Offsetof(object{}.index))
	frozenField    = int32(unsafe.Offsetof(object{}.frozen))
	unorderedField = int32(unsafe.Offsetof(object{}.unordered))
)

// arrays holds what machine code keeps at hand to reach the elements of arrays. A list may move and change
// its length, so it is read through its object.
type arrays struct {
	headers []*header // by register
	rows    map[*Loop][]*row
	rowOf   map[int]*row // by the place of a load or store
	marks   bool         // the host may have marked a list
}

// header is worked out each time that a register is given an array. If the usual code does not suit that
// array, its last length is 0, so every access takes the general way.
type header struct {
	first   native.Var // the address of its first element
	lengths []native.Var
	steps   []native.Var // the last is none unless the array is expected to have gaps
	written bool
}

// row is an array at leading indices that a loop does not change. Its length is 0 if one is out of range.
type row struct {
	array         Reg
	indices       []Reg
	first, length native.Var
}

func (t *translator) studyArrays() {
	code := t.code
	t.arrays = arrays{headers: make([]*header, len(code.Types)), rows: map[*Loop][]*row{}, rowOf: map[int]*row{}}
	for i := range code.Args {
		t.marks = t.marks || code.Writable[i] || code.Args[i].Kind == types.HostKind
	}
	for pc := range code.Instrs {
		in := &code.Instrs[pc]
		if !in.accesses() || in.rank() == 0 || code.Types[in.B].Required().Rank != in.rank() {
			continue
		}
		if _, isNone := code.constant(in.B); isNone {
			continue
		}
		if t.headers[in.B] == nil {
			t.headers[in.B] = t.newHeader(in.B, in.rank())
		}
		h := t.headers[in.B]
		if h.written = h.written || in.stores(); in.rank() > 1 && h.steps[in.rank()-1] == 0 {
			t.planRow(pc, in)
		}
	}
}

func (t *translator) newHeader(r Reg, rank int) *header {
	h := &header{first: t.New(native.Int)}
	for range rank {
		h.lengths, h.steps = append(h.lengths, t.New(native.Int)), append(h.steps, t.New(native.Int))
	}
	for _, pc := range t.writes[r] {
		if in := &t.code.Instrs[pc]; in.callsNative() && leavesGaps(&t.code.Sites[in.X]) {
			return h
		}
	}
	h.steps[rank-1] = 0
	return h
}

// leavesGaps guesses whether a native gives a view whose last axis is not dense, such as a column.
func leavesGaps(site *Site) bool {
	return site.Op == ir.ArraySwapAxes || site.Op == ir.ArrayMoveAxis || site.Op == ir.ArrayDiagonal ||
		site.Op == ir.ArrayView && strings.HasSuffix(site.Text, "i")
}

// planRow has an access use a row that is found before the outermost loop in which it stays the same.
func (t *translator) planRow(pc int, in *Instr) {
	leading := in.indices()[:in.rank()-1]
	for i := range t.code.Loops {
		loop := &t.code.Loops[i]
		if pc < loop.Top || pc > loop.End || t.writtenIn(loop, in.B) || slices.ContainsFunc(leading, func(r Reg) bool { return t.writtenIn(loop, r) }) {
			continue
		}
		for _, r := range t.rows[loop] {
			if r.array == in.B && slices.Equal(r.indices, leading) {
				t.rowOf[pc] = r
				return
			}
		}
		t.rowOf[pc] = &row{in.B, leading, t.New(native.Int), t.New(native.Int)}
		t.rows[loop] = append(t.rows[loop], t.rowOf[pc])
		return
	}
}

func (t *translator) findRows(loop *Loop) {
	for _, r := range t.rows[loop] {
		h := t.headers[r.array]
		length, first := h.lengths[len(r.indices)], h.first
		for axis, index := range r.indices {
			t.Start(0)
			length = t.Select(r.length, t.vars[index], native.Below, h.lengths[axis], length, t.Int(0))
			t.Start(0)
			t.Emit(native.Instr{Op: native.Address, Dst: r.first, A: first, B: t.compute(native.Mul, t.vars[index], h.steps[axis])})
			first = r.first
		}
	}
}

func (t *translator) dim(o native.Var, axis int) native.Var {
	return t.Field(o, dimsField+int32(8*axis))
}
func (t *translator) step(o native.Var, axis int) native.Var {
	return t.Field(o, stepsField+int32(8*axis))
}

func (t *translator) flag(base native.Var, offset int32) native.Var {
	value := t.local()
	t.Emit(native.Instr{Op: native.LoadByte, Dst: value, A: base, N: offset})
	return value
}

// assigned brings the header of a register up to date.
func (t *translator) assigned(r Reg) {
	h, o := t.headers[r], t.vars[r]
	if h == nil {
		return
	}
	last := len(h.lengths) - 1
	t.Start(0)
	t.aside(func(unsuited native.Label) {
		t.Branch(o, native.Equal, t.Bits(none), unsuited)
		kind := t.flag(t.Field(o, typeField), int32(unsafe.Offsetof(types.Type{}.Kind)))
		t.Branch(kind, native.NotEqual, t.Int(int(types.ArrayKind)), unsuited)
		if h.written {
			t.Branch(t.flag(o, frozenField), native.NotEqual, t.Int(0), unsuited)
		}
		if h.steps[last] == 0 {
			t.Branch(t.step(o, last), native.NotEqual, t.Int(1), unsuited)
		}
		t.Emit(native.Instr{Op: native.Address, Dst: h.first, A: t.Field(o, dataField), B: t.Field(o, offsetField)})
		for axis, length := range h.lengths {
			if t.Move(length, t.dim(o, axis)); h.steps[axis] != 0 {
				t.Move(h.steps[axis], t.step(o, axis))
			}
		}
	}, func() { t.Move(h.lengths[last], t.Int(0)) })
}

// access translates a load or a store.
func (t *translator) access(in *Instr) {
	o, indices := t.vars[in.B], in.indices()
	reach := func(base, index native.Var) {
		if in.Op < OpStoreItem {
			t.load(t.vars[in.A], base, index, 0)
		} else {
			t.store(base, index, 0, t.vars[in.A])
		}
	}
	h := t.headers[in.B]
	t.orExecute(func(slow native.Label) {
		general := func() {
			if in.stores() {
				t.touch(o, slow)
			}
			reach(t.Field(o, dataField), t.place(o, indices, slow))
		}
		switch {
		case in.rank() == 0:
			t.aside(func(other native.Label) {
				if in.Op == OpStoreItem {
					t.touch(o, slow)
				}
				reach(t.Field(o, dataField), t.within(in.C, t.Field(o, lengthField), other))
			}, general)
		case h == nil || len(h.lengths) != in.rank():
			general()
		case t.rowOf[t.pc] != nil:
			r := t.rowOf[t.pc]
			t.aside(func(other native.Label) { reach(r.first, t.within(indices[len(indices)-1], r.length, other)) }, general)
		default:
			t.aside(func(other native.Label) { reach(h.first, t.usualPlace(h, indices, other)) }, general)
		}
	})
}

// touch does what Call.touch does.
func (t *translator) touch(o native.Var, slow native.Label) {
	if t.Branch(t.flag(o, frozenField), native.NotEqual, t.Int(0), slow); t.marks {
		t.Move(t.Field(o, markField), t.Int(0))
	}
}

// within gives an index that is below a length, or goes elsewhere. Only a constant may count from the end.
func (t *translator) within(index Reg, length native.Var, other native.Label) native.Var {
	at := t.vars[index]
	if n, known := t.Constant(at); known && n < 0 {
		at = t.compute(native.Add, length, at)
	}
	t.Branch(at, native.AboveEqual, length, other)
	return at
}

func (t *translator) usualPlace(h *header, indices []Reg, other native.Label) (place native.Var) {
	for axis, index := range indices {
		term := t.within(index, h.lengths[axis], other)
		if h.steps[axis] != 0 {
			term = t.compute(native.Mul, term, h.steps[axis])
		}
		if place != 0 {
			term = t.Do(native.Add, place, place, term)
		}
		place = term
	}
	return place
}

// place does what Call.element does.
func (t *translator) place(o native.Var, indices []Reg, slow native.Label) native.Var {
	place, term := t.Move(t.local(), t.Field(o, offsetField)), t.local()
	for axis, index := range indices {
		at, length := t.vars[index], t.dim(o, axis)
		t.Select(term, at, native.Less, t.Int(0), t.Do(native.Add, term, at, length), at)
		t.Branch(term, native.AboveEqual, length, slow)
		t.Do(native.Add, place, place, t.Do(native.Mul, term, term, t.step(o, axis)))
	}
	return place
}
