package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avx2Lanes writes a formula as the body of a loop over groups of four.
type avx2Lanes struct {
	ordinary vec         // the lanes that have met every requirement so far
	spill    operand.Mem // where row numbers pass to the general registers
}

// emitFormula writes a routine that stops before the first group of four that is incomplete or
// holds an argument which is not ordinary, and returns how far it came.
func emitFormula(name string, fn formula, shape []operandKind) {
	routine(name, mapSignature(shape)+" (done int)")
	dst, read := param("dst"), readers(shape)
	l := &avx2Lanes{spill: asm.AllocLocal(32)}
	i := counter()
	loop("group", i, plus(param("n"), -3), 4, func() {
		var args []value
		for _, v := range read(i, 0) {
			args = append(args, l.of(inRegister(v)))
		}
		out := fn.body(l, args)
		asm.CMPL(laneBits(l.ordinary).As32(), operand.U8(0b1111))
		asm.JNE(label("group_done"))
		asm.VMOVUPD(out.place, at(dst, i, 0))
	})
	asm.MOVQ(i, result("done"))
	leave()
}

func (l *avx2Lanes) of(place op) value   { return value{lanes: l, place: place} }
func (l *avx2Lanes) word(w uint64) value { return l.of(words(w)) }
func (l *avx2Lanes) count(n int) value   { return l.of(operand.U8(n)) }

func (l *avx2Lanes) binary(_ string, _ bool, in instruction, a, b value) value {
	return l.of(apply(in, a.place, b.place))
}

func (l *avx2Lanes) sqrt(v value) value { return l.of(single(asm.VSQRTPD)(v.place)) }

// row loads two columns at a time and transposes them, which beats a hardware gather.
func (l *avx2Lanes) row(table string, index value, columns int) []value {
	rowShift := 4 + (columns-1)/2
	asm.VMOVUPD(index.shiftLeft(rowShift).place, l.spill)
	base := asm.GP64()
	asm.LEAQ(operand.NewDataAddr(operand.Symbol{Name: "·" + table}, 0), base)
	var offsets [4]reg.Register
	for lane := range offsets {
		offsets[lane] = asm.GP64()
		asm.MOVQ(l.spill.Offset(8*lane), offsets[lane])
	}
	var values []value
	for column := 0; column < columns; column += 2 {
		cells := func(lane int) op { return operand.Mem{Base: base, Index: offsets[lane], Scale: 1, Disp: 8 * column} }
		even, odd := asm.XMM(), asm.XMM()
		asm.VMOVUPD(cells(0), even)
		asm.VMOVUPD(cells(1), odd)
		a, b := join(even, cells(2)), join(odd, cells(3))
		values = append(values, l.of(apply(lowPairs, a, b)))
		if len(values) < columns {
			values = append(values, l.of(apply(highPairs, a, b)))
		}
	}
	return values
}

func (l *avx2Lanes) require(v value, predicate operand.U8, bound float64) {
	holds := apply(compare(predicate), v.place, floats(bound))
	if l.ordinary != nil {
		holds = apply(and, holds, l.ordinary)
	}
	l.ordinary = holds
}
