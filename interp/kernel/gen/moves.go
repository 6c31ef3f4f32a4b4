package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func emitMoves() {
	selection := func(v ...op) vec { return choose(apply(equalI, v[0], words(0)), v[2], v[1]) }
	emitMap("selectVV", []operandKind{array, array, array}, selection)
	emitMap("selectVS", []operandKind{array, array, scalar}, selection)
	emitMap("selectSV", []operandKind{array, scalar, array}, selection)
	emitMap("fill", []operandKind{scalar}, func(v ...op) vec { return inRegister(v[0]) })
	emitMap("axpy", []operandKind{array, array, scalar}, func(v ...op) vec { return apply(addF, apply(mulF, v[2], v[1]), v[0]) })
	emitMap("addCross", []operandKind{array, array, array, scalar, scalar}, func(v ...op) vec {
		return apply(addF, apply(mulF, apply(subF, v[3], v[1]), apply(subF, v[4], v[2])), v[0])
	})
	emitCompress()
	emitGather()
}

// emitCompress handles a multiple of four elements, with a table of lane orders by mask.
func emitCompress() {
	var orders []uint64
	for dropped := range 16 {
		var order [4]uint64
		kept := 0
		for lane := range uint64(4) {
			if dropped>>lane&1 == 0 {
				order[kept] = (2*lane+1)<<32 | 2*lane
				kept++
			}
		}
		orders = append(orders, order[:]...)
	}
	address := readOnly("compressOrders", orders...)

	routine("compress", "(dst, src, mask *uint64, n int) (kept int)")
	dst, src, mask, table := param("dst"), param("src"), param("mask"), asm.GP64()
	asm.LEAQ(address, table)
	i, kept, zero := counter(), counter(), inRegister(words(0))
	loop("group", i, param("n"), 4, func() {
		dropped, count := laneBits(apply(equalI, zero, at(mask, i, 0))), asm.GP64()
		asm.POPCNTQ(dropped, count)
		asm.SHLQ(operand.U8(2), dropped)
		asm.VMOVUPD(apply(variadic(asm.VPERMD), at(table, dropped, 0), at(src, i, 0)), at(dst, kept, 0))
		asm.NEGQ(count)
		asm.LEAQ(operand.Mem{Base: kept, Index: count, Scale: 1, Disp: 4}, kept)
	})
	asm.MOVQ(kept, result("kept"))
	leave()
}

// emitGather handles a multiple of four elements.
func emitGather() {
	routine("gather", "(dst, a *uint64, size int, idx *uint64, n int) (ok bool)")
	dst, from, i := param("dst"), gathered(), counter()
	loop("group", i, param("n"), 4, func() { asm.VMOVUPD(from.four(i, 0), at(dst, i, 0)) })
	from.finish()
}

// A source gives the terms of a reduction.
type source struct {
	params, results string
	open            func() terms
}

// terms reads a source in an open routine.
type terms struct {
	four   func(i reg.Register, offset int) op
	one    func(i reg.Register) vec // in the lowest lane
	finish func()
}

var (
	plainSource = source{"a *uint64", "", func() terms {
		a := param("a")
		return mapped(func(read func(reg.Register) op) op { return read(a) })
	}}
	gatheredSource = source{"a *uint64, size int, idx *uint64", ", ok bool", gathered}
)

// mapped makes terms of an expression over arrays.
func mapped(term func(read func(array reg.Register) op) op) terms {
	return terms{
		four: func(i reg.Register, offset int) op {
			return term(func(array reg.Register) op { return at(array, i, offset) })
		},
		one: func(i reg.Register) vec {
			return inRegister(term(func(array reg.Register) op { return broadcast(at(array, i, 0)) }))
		},
		finish: leave,
	}
}

func broadcast(address op) vec {
	v := asm.YMM()
	asm.VBROADCASTSD(address, v)
	return v
}

// gathered reads a[idx[i]] with scalar loads, which beat VGATHERQPD on AMD's cores.
func gathered() terms {
	a, size, idx := param("a"), param("size"), param("idx")
	element := func(i reg.Register, offset int) op {
		k := asm.GP64()
		asm.MOVQ(at(idx, i, offset), k)
		asm.CMPQ(k, size)
		asm.JCC(label("out_of_range"))
		return at(a, k, 0)
	}
	pair := func(i reg.Register, offset int) vec {
		v := asm.XMM()
		asm.VMOVSD(element(i, offset), v)
		asm.VMOVHPD(element(i, offset+1), v, v)
		return v
	}
	return terms{
		four: func(i reg.Register, offset int) op { return join(pair(i, offset), pair(i, offset+2)) },
		one:  func(i reg.Register) vec { return broadcast(element(i, 0)) },
		finish: func() {
			asm.MOVB(operand.U8(1), result("ok"))
			leave()
			asm.Label("out_of_range")
			asm.MOVB(operand.U8(0), result("ok"))
			leave()
		},
	}
}
