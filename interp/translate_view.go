package interp

import (
	"strings"

	"geak/interp/native"
	"geak/lang/types"
)

// viewsInLine reports whether machine code can make a site's view: in its own object, by slices that have no step.
func (t *translator) viewsInLine(site *Site) bool {
	arg := 1
	for _, index := range site.Text {
		if index == 's' && site.Types[arg+2].Kind != types.NoneKind {
			return false
		}
		arg += map[rune]int{'i': 1, 's': 3}[index]
	}
	return site.Buffer > 0 && !strings.Contains(site.Text, "n")
}

// arrayView does what the native does, where the site's object already shows the source's memory.
func (t *translator) arrayView(args []native.Var, result native.Var, slow native.Label) {
	site, source, v := &t.code.Sites[t.in.X], args[0], t.buffer(slow)
	x, first, offset := t.local(), t.local(), t.local()
	t.Select(x, t.Move(x, t.Field(source, ownerField)), native.Equal, t.Int(0), source, x)
	t.Branch(x, native.NotEqual, t.Field(v, ownerField), slow)
	for _, field := range []int32{dataField, lengthField, capacityField} {
		t.Branch(t.Move(x, t.Field(source, field)), native.NotEqual, t.Field(v, field), slow)
	}
	t.Branch(t.flag(source, frozenField), native.NotEqual, t.flag(v, frozenField), slow)
	t.Move(offset, t.Field(source, offsetField))
	fromEnd := func(dst, index, n native.Var) native.Var {
		if i, known := t.Constant(index); known && i >= 0 {
			return t.Move(dst, index)
		} else if known {
			return t.Do(native.Add, dst, n, index)
		}
		return t.Select(dst, index, native.Less, t.Int(0), t.Do(native.Add, dst, index, n), index)
	}
	rank, arg := 0, 1
	for axis, index := range site.Text {
		n, step := t.dim(source, axis), t.step(source, axis)
		if index == 'i' {
			t.Branch(fromEnd(first, args[arg], n), native.AboveEqual, n, slow)
			t.Do(native.Add, offset, offset, t.Do(native.Mul, first, first, step))
			arg++
			continue
		}
		if t.Move(x, n); index == 's' {
			if t.Move(first, t.Int(0)); site.Types[arg].Kind != types.NoneKind {
				t.Branch(fromEnd(first, args[arg], n), native.AboveEqual, n, slow)
			}
			if site.Types[arg+1].Kind != types.NoneKind {
				t.Select(x, fromEnd(x, args[arg+1], n), native.Less, n, x, n)
			}
			t.Branch(x, native.LessEqual, first, slow)
			t.Do(native.Sub, x, x, first)
			t.Do(native.Add, offset, offset, t.Do(native.Mul, first, first, step))
			arg += 3
		}
		t.Move(t.dim(v, rank), x)
		t.Move(t.step(v, rank), t.Move(x, step))
		rank++
	}
	t.Move(t.Field(v, offsetField), offset)
	t.Move(result, v)
}
