package interp

import (
	"math"
	"unsafe"

	"geak/interp/native"
	"geak/interp/rng"
	"geak/lang/ir"
	"geak/lang/types"
)

// inline is the usual case of a native, in machine code. The native must charge nothing in that case.
type inline struct {
	ticks int
	suits func(operands []*types.Type, result *types.Type) bool
	write func(t *translator, args []native.Var, result native.Var, slow native.Label)
}

var inlines = map[ir.Op]*inline{}

func init() {
	always := func([]*types.Type, *types.Type) bool { return true }
	ofInts := func(operands []*types.Type, _ *types.Type) bool { return itemType(operands[0]).IsInteger() }
	isList := func(operands []*types.Type, _ *types.Type) bool { return operands[0].Kind == types.ListKind }
	ofNumbers := func(operands []*types.Type, _ *types.Type) bool {
		return operands[0].Kind == types.ListKind && operands[0].Elem.IsNumber()
	}
	drawsOne := func(_ []*types.Type, result *types.Type) bool { return !result.IsObject() }
	inlines[ir.ListAppend] = &inline{4, always, (*translator).listAppend}
	inlines[ir.ListPop] = &inline{6, isList, (*translator).listPop}
	inlines[ir.SetContains] = &inline{4, ofInts, (*translator).setContains}
	inlines[ir.DictFind] = &inline{8, ofInts, (*translator).dictFind}
	inlines[ir.DictGet] = &inline{8, ofInts, (*translator).dictGet}
	inlines[ir.DictSet] = &inline{8, ofInts, (*translator).dictSet}
	inlines[ir.DictValue] = &inline{3, always, (*translator).dictValue}
	inlines[ir.ArrayBuffer] = &inline{4, always, (*translator).arrayBuffer}
	inlines[ir.ArrayView] = &inline{16, always, (*translator).arrayView}
	inlines[ir.ItemsBest] = &inline{32, ofNumbers, (*translator).itemsBest}
	inlines[ir.ArrayFused] = &inline{ticks: 24, suits: always}
	inlines[ir.IntShift] = &inline{3, always, (*translator).intShift}
	inlines[ir.RandomUniform] = &inline{8, drawsOne, (*translator).randomUniform}
	inlines[ir.RandomBelow] = &inline{8, drawsOne, (*translator).randomBelow}
}

func inlineNative(op ir.Op, operands []*types.Type, result *types.Type) *inline {
	if found := inlines[op]; found != nil && found.suits(operands, result) {
		return found
	}
	return nil
}

func (t *translator) native(site *Site) {
	inline := inlineNative(site.Op, site.Types, site.Result)
	switch {
	case site.Rare:
		t.orExecute(t.Jump)
		return
	case site.Fusion != nil:
		t.fusion(site)
		return
	case inline == nil || t.alwaysCalls(site):
		t.execute()
		return
	}
	args := make([]native.Var, len(site.Args))
	for i, r := range site.Args {
		args[i] = t.vars[r]
	}
	t.orExecute(func(slow native.Label) { inline.write(t, args, t.vars[site.Out], slow) })
}

// alwaysCalls reports whether a site never has the usual case of its native.
func (t *translator) alwaysCalls(site *Site) bool {
	switch site.Op {
	case ir.ArrayBuffer:
		return site.Buffer == 0
	case ir.ArrayView:
		return !t.viewsInLine(site)
	case ir.ListPop:
		index, known := t.code.constant(site.Args[1])
		return known && int64(index) != -1
	}
	return false
}

func (t *translator) resize(o, length native.Var) {
	t.Move(t.Field(o, lengthField), length)
	t.Move(t.dim(o, 0), length)
}

// buffer gives the object that the present site gave last.
func (t *translator) buffer(slow native.Label) native.Var {
	o := t.load(t.local(), t.machine(unsafe.Offsetof(Call{}.buffers)), 0, t.code.Sites[t.in.X].Buffer-1)
	t.Branch(o, native.Equal, t.Int(0), slow)
	return o
}

func (t *translator) arrayBuffer(args []native.Var, result native.Var, slow native.Label) {
	buffer := t.buffer(slow)
	n := t.Move(t.local(), t.dim(args[0], 0))
	t.Branch(n, native.Greater, t.Field(buffer, capacityField), slow)
	t.resize(buffer, n)
	t.Move(result, buffer)
}

// itemsBest searches a short list with no branch on its items.
func (t *translator) itemsBest(args []native.Var, result native.Var, slow native.Label) {
	site := &t.code.Sites[t.in.X]
	class, less := native.Int, native.Less
	if site.Types[0].Elem.Kind == types.FloatKind {
		class, less = native.Float, native.LessFloat
	}
	n := t.Field(args[0], lengthField)
	t.Branch(t.compute(native.Sub, n, t.Int(1)), native.AboveEqual, t.Int(shortList), slow)
	items, at, i, next := t.Move(t.local(), t.Field(args[0], dataField)), t.Move(t.local(), t.Int(0)), t.Move(t.local(), t.Int(0)), t.NewLabel()
	best, item := t.load(t.Local(class), items, 0, 0), t.Local(class)
	t.Mark(next)
	low, high := t.load(item, items, i, 0), best
	if site.Text == "max" {
		low, high = high, low
	}
	t.Select(at, low, less, high, i, at)
	t.choose(best, test{low, less, high}, item, best)
	t.Branch(t.Do(native.Add, i, i, t.Int(1)), native.Less, n, next)
	t.Move(result, at)
}

func (t *translator) listAppend(args []native.Var, _ native.Var, slow native.Label) {
	o := args[0]
	t.touch(o, slow)
	length := t.Move(t.local(), t.Field(o, lengthField))
	t.Branch(length, native.GreaterEqual, t.Field(o, capacityField), slow)
	t.store(t.Field(o, dataField), length, 0, args[1])
	t.resize(o, t.Do(native.Add, length, length, t.Int(1)))
}

func (t *translator) listPop(args []native.Var, result native.Var, slow native.Label) {
	o := args[0]
	t.Branch(args[1], native.NotEqual, t.Int(-1), slow)
	t.touch(o, slow)
	last := t.local()
	t.Emit(native.Instr{Op: native.Sub, Dst: last, A: t.Field(o, lengthField), B: t.Int(1), Cond: native.Negative, To: slow})
	t.resize(o, last)
	t.load(result, t.Field(o, dataField), last, 0)
}

func (t *translator) setContains(args []native.Var, result native.Var, slow native.Label) {
	bitmap := t.Move(t.local(), t.Field(args[0], indexField))
	t.Branch(bitmap, native.Equal, t.Int(0), slow)
	word := t.compute(native.ShiftRight, args[1], t.Int(6))
	t.aside(func(beyond native.Label) {
		t.Branch(word, native.AboveEqual, t.Field(bitmap, lengthField), beyond)
		t.load(word, t.Field(bitmap, dataField), word, 0)
		t.Do(native.ShiftRight, word, word, t.Do(native.And, bitmap, args[1], t.Int(63)))
		t.Do(native.And, result, word, t.Int(1))
	}, func() { t.Move(result, t.Int(0)) })
}

// find does what Call.find does where that needs no new table. It gives the place of the key that follows a dict
// among some operands, or goes to missing, with the slot for it if there is a table.
func (t *translator) find(args []native.Var, missing, slow native.Label) (at, slot native.Var) {
	o, key := args[0], t.key(args)
	at, slot = t.local(), t.local()
	table, left, item := t.local(), t.local(), t.local()
	found, probe, other, unindexed := t.NewLabel(), t.NewLabel(), t.NewLabel(), t.NewLabel()
	keys, length := t.Field(o, dataField), t.Field(o, lengthField)
	t.Branch(t.Move(table, t.Field(o, indexField)), native.Equal, t.Int(0), unindexed)
	t.Do(native.Mul, slot, key[0], t.Bits(golden))
	for _, next := range key[1:] {
		t.Do(native.Xor, slot, slot, t.Do(native.ShiftRight, item, slot, t.Int(32)))
		t.Do(native.Mul, slot, t.Do(native.Add, slot, slot, next), t.Bits(golden))
	}
	t.Do(native.ShiftRight, slot, slot, t.Field(table, markField))
	t.Move(left, t.Int(freeProbes))
	t.Mark(probe)
	t.load(at, t.Field(table, dataField), slot, 0)
	t.Emit(native.Instr{Op: native.Sub, Dst: at, A: at, B: t.Int(1), Cond: native.Negative, To: missing})
	for k, word := range key {
		t.Branch(t.load(item, keys, t.Do(native.Mul, item, at, t.Int(len(key))), k), native.NotEqual, word, other)
	}
	t.Jump(found)
	t.Mark(other)
	t.Branch(t.Do(native.Add, slot, slot, t.Int(1)), native.Equal, t.Field(table, lengthField), slow)
	t.Emit(native.Instr{Op: native.Sub, Dst: left, A: left, B: t.Int(1), Cond: native.NotNegative, To: probe})
	t.Jump(slow)

	if t.Mark(unindexed); len(key) > 1 {
		t.Jump(slow)
	} else {
		t.Emit(native.Instr{Op: native.Sub, Dst: at, A: length, B: t.Int(1), Cond: native.Negative, To: missing})
		t.Branch(t.flag(o, unorderedField), native.NotEqual, t.Int(0), slow)
		t.Branch(t.load(item, keys, at, 0), native.Less, key[0], missing)
		t.Branch(item, native.Equal, key[0], found)
		t.Branch(t.Move(at, key[0]), native.AboveEqual, length, slow)
		t.Branch(t.load(item, keys, at, 0), native.NotEqual, key[0], slow)
	}
	t.Mark(found)
	return at, slot
}

func (t *translator) key(args []native.Var) []native.Var {
	return args[1 : 1+Width(t.code.Sites[t.in.X].Types[0])]
}

func (t *translator) dictFind(args []native.Var, result native.Var, slow native.Label) {
	t.aside(func(missing native.Label) {
		at, _ := t.find(args, missing, slow)
		t.Move(result, at)
	}, func() { t.Move(result, t.Int(-1)) })
}

func (t *translator) values(dict native.Var) native.Var {
	return t.Move(t.local(), t.Field(dict, valuesField))
}

func (t *translator) dictGet(args []native.Var, result native.Var, slow native.Label) {
	at, _ := t.find(args, slow, slow)
	t.load(result, t.Field(t.values(args[0]), dataField), at, 0)
}

func (t *translator) dictSet(args []native.Var, _ native.Var, slow native.Label) {
	o, key, value := args[0], t.key(args), args[len(args)-1]
	t.touch(o, slow)
	values, slot := t.values(o), native.Var(0)
	t.aside(func(missing native.Label) {
		var at native.Var
		at, slot = t.find(args, missing, slow)
		t.store(t.Field(values, dataField), at, 0, value)
	}, func() {
		count, words := t.compute(native.Add, t.Field(values, lengthField), t.Int(1)), t.compute(native.Add, t.Field(o, lengthField), t.Int(len(key)))
		t.Branch(words, native.Greater, t.Field(o, capacityField), slow)
		t.Branch(count, native.Greater, t.Field(values, capacityField), slow)
		table, entered := t.Move(t.local(), t.Field(o, indexField)), t.NewLabel()
		t.Branch(table, native.Equal, t.Int(0), entered)
		t.Branch(t.compute(native.Add, count, count), native.Greater, t.Field(table, lengthField), slow)
		t.store(t.Field(table, dataField), slot, 0, count)
		t.Mark(entered)
		for k, word := range key {
			t.store(t.Field(o, dataField), words, k-len(key), word)
		}
		t.store(t.Field(values, dataField), count, -1, value)
		t.resize(o, words)
		t.resize(values, count)
	})
}

func (t *translator) dictValue(args []native.Var, result native.Var, slow native.Label) {
	values := t.values(args[0])
	t.Branch(args[1], native.AboveEqual, t.Field(values, lengthField), slow)
	t.load(result, t.Field(values, dataField), args[1], 0)
}

func (t *translator) intShift(args []native.Var, result native.Var, slow native.Label) {
	t.Branch(args[1], native.AboveEqual, t.Int(63), slow)
	count := t.compute(native.And, args[1], t.Int(63))
	t.exact(native.Mul, result, args[0], t.Do(native.ShiftLeft, count, t.Int(1), count))
}

// draw does what rng.Stream.Uint64 does, and gives a function that commits the stream's new state.
func (t *translator) draw(stream native.Var) (bits native.Var, commit func()) {
	home := t.local()
	if t.code.Sites[t.in.X].Types[0].IsObject() {
		t.Move(home, t.Field(stream, dataField))
	} else {
		t.load(home, native.Frame, stream, int(accountField(t.in.Party, unsafe.Offsetof(account{}.modules))/8))
	}
	home = t.Field(home, 0)
	state := t.compute(native.Add, home, t.Bits(rng.Increment))
	bits = t.compute(native.Xor, state, t.Bits(rng.Mask))
	high := t.compute(native.MulHigh, state, bits)
	return t.Do(native.Xor, bits, t.Do(native.Mul, bits, bits, state), high), func() { t.Move(home, state) }
}

func (t *translator) randomUniform(args []native.Var, result native.Var, _ native.Label) {
	bits, commit := t.draw(args[0])
	commit()
	whole := t.Do(native.ToFloat, t.Local(native.Float), t.Do(native.ShiftRight, bits, bits, t.Int(11)), 0)
	t.Do(native.MulFloat, result, whole, t.Bits(math.Float64bits(0x1p-53)))
}

// randomBelow leaves to the VM the rare draw that may have to be rejected.
func (t *translator) randomBelow(args []native.Var, result native.Var, slow native.Label) {
	bound := args[1]
	t.Branch(bound, native.LessEqual, t.Int(0), slow)
	bits, commit := t.draw(args[0])
	t.Branch(t.compute(native.Mul, bits, bound), native.Below, bound, slow)
	commit()
	t.Do(native.MulHigh, result, bits, bound)
}
