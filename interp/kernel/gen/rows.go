package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These routines work on four rows of a matrix at once, which shares the indices and the loop among them.

func emitRows() {
	emitGatherRows()
	emitSumRows()
	emitExtremeRows("Min", minF)
	emitExtremeRows("Max", maxF)
	emitSumGathered()
	emitExtremeGathered("Min", minF)
	emitExtremeGathered("Max", maxF)
}

// fourRows gives the address of each, from that of the first and the words between two.
func fourRows(first, stride string) (rows [4]reg.Register) {
	step := param(stride)
	rows[0] = param(first)
	for k := 1; k < len(rows); k++ {
		rows[k] = asm.GP64()
		asm.LEAQ(at(rows[k-1], step, 0), rows[k])
	}
	return rows
}

// lanesAt reads four words from wherever they lie.
func lanesAt(place func(lane int) operand.Mem) vec {
	v := broadcast(place(0))
	for lane := 1; lane < 4; lane++ {
		asm.VBLENDPD(operand.U8(1<<lane), broadcast(place(lane)), v, v)
	}
	return v
}

// emitGatherRows takes n >= 4 indices that are in range. It needs nearly every general register.
func emitGatherRows() {
	routine("gatherRows", "(dst, a, b, c, d, idx *uint64, n int)")
	dst, rows, idx, n := param("dst"), []reg.Register{param("a"), param("b"), param("c"), param("d")}, param("idx"), param("n")
	end := asm.GP64()
	asm.LEAQ(at(idx, n, -4), end)
	asm.Label("four")
	var indices [4]reg.Register
	for lane := range indices {
		indices[lane] = asm.GP64()
		asm.MOVQ(operand.Mem{Base: idx, Disp: 8 * lane}, indices[lane])
	}
	out := plus(dst, 0)
	for _, row := range rows {
		asm.VMOVUPD(lanesAt(func(lane int) operand.Mem { return at(row, indices[lane], 0) }), operand.Mem{Base: out})
		asm.LEAQ(at(out, n, 0), out)
	}
	asm.ADDQ(operand.U8(32), idx)
	asm.ADDQ(operand.U8(32), dst)
	asm.CMPQ(idx, end)
	asm.JLS(label("four"))
	asm.SUBQ(end, idx) // the last four overlap those before
	asm.SUBQ(idx, dst)
	asm.CMPQ(idx, operand.U8(32))
	asm.MOVQ(end, idx)
	asm.JNE(label("four"))
	leave()
}

// foldRows combines the lanes of each of four vectors, neighbours first, into one lane of the result.
func foldRows(in instruction, v [4]vec) vec {
	pairs := func(a, b vec) vec { return apply(in, apply(lowPairs, a, b), apply(highPairs, a, b)) }
	front, back := pairs(v[0], v[1]), pairs(v[2], v[3])
	halves := func(k operand.U8) vec {
		return apply(func(second, first, dst op) { asm.VPERM2F128(k, second, first, dst) }, front, back)
	}
	return apply(in, halves(0x20), halves(0x31))
}

// emitSumRows adds one block of each row in NumPy's order.
func emitSumRows() {
	routine("sumRows", "(sums *[4]float64, a *uint64, stride, n int)")
	rows, n, i := fourRows("a", "stride"), param("n"), counter()
	var low, high [4]vec
	for k := range rows {
		low[k], high[k] = inRegister(words(0)), inRegister(words(0))
	}
	loop("eight", i, plus(n, -7), 8, func() {
		for k, row := range rows {
			addF(at(row, i, 0), low[k], low[k])
			addF(at(row, i, 4), high[k], high[k])
		}
	})
	sums := apply(addF, foldRows(addF, low), foldRows(addF, high))
	loop("rest", i, n, 1, func() { addF(lanesAt(func(k int) operand.Mem { return at(rows[k], i, 0) }), sums, sums) })
	asm.VMOVUPD(sums, operand.Mem{Base: param("sums")})
	leave()
}

// emitExtremeRows takes n >= 4. It gives a bit for each row that may hold NaN, or whose zero may be negative.
func emitExtremeRows(name string, in instruction) {
	routine("rows"+name, "(extremes *[4]float64, a *uint64, stride, n int) (doubtful int)")
	rows, last, i := fourRows("a", "stride"), plus(param("n"), -4), counter()
	var best, signs [4]vec
	nans := inRegister(words(0))
	visit := func(i reg.Register, first bool) {
		var v [4]vec
		for k, row := range rows {
			if v[k] = inRegister(at(row, i, 0)); first {
				best[k], signs[k] = inRegister(at(row, i, 0)), inRegister(at(row, i, 0))
			} else {
				in(v[k], best[k], best[k])
				or(v[k], signs[k], signs[k])
			}
			if k&1 == 1 {
				or(apply(compare(unordered), v[k-1], v[k]), nans, nans)
			}
		}
	}
	visit(last, true)
	loop("four", i, last, 4, func() { visit(i, false) })
	extremes := foldRows(in, best)
	asm.VMOVUPD(extremes, operand.Mem{Base: param("extremes")})
	zeros := apply(and, apply(compare(equal), extremes, words(0)), foldRows(or, signs))
	asm.MOVQ(laneBits(apply(or, zeros, fold(or, nans))), result("doubtful"))
	leave()
}

// gatheredRoutine starts a routine that reduces four rows at n indices, with a row in each lane. It gives a reader of index i+offset.
func gatheredRoutine(name, results string) (read func(i reg.Register, offset int) vec) {
	routine(name+"Gathered", "(out *[4]float64, a, b, c, d, idx *uint64, n int)"+results)
	rows, idx := []reg.Register{param("a"), param("b"), param("c"), param("d")}, param("idx")
	return func(i reg.Register, offset int) vec {
		index := asm.GP64()
		asm.MOVQ(at(idx, i, offset), index)
		return lanesAt(func(lane int) operand.Mem { return at(rows[lane], index, 0) })
	}
}

// emitSumGathered adds one block in NumPy's order.
func emitSumGathered() {
	read, n, i := gatheredRoutine("sum", ""), param("n"), counter()
	sums := make([]vec, 8)
	for k := range sums {
		sums[k] = inRegister(words(0))
	}
	loop("eight", i, plus(n, -7), 8, func() {
		for k, sum := range sums {
			addF(read(i, k), sum, sum)
		}
	})
	for ; len(sums) > 1; sums = sums[2:] {
		sums = append(sums, apply(addF, sums[0], sums[1]))
	}
	loop("rest", i, n, 1, func() { addF(read(i, 0), sums[0], sums[0]) })
	asm.VMOVUPD(sums[0], operand.Mem{Base: param("out")})
	leave()
}

// emitExtremeGathered takes n >= 1, and doubts as emitExtremeRows does.
func emitExtremeGathered(name string, in instruction) {
	read, last, i := gatheredRoutine("rows"+name, " (doubtful int)"), plus(param("n"), -1), counter()
	best := []vec{read(last, 0), read(last, 0)}
	signs, nans := apply(or, best[0], best[1]), apply(compare(unordered), best[0], best[1])
	loop("two", i, last, 2, func() {
		a, b := read(i, 0), read(i, 1)
		in(a, best[0], best[0])
		in(b, best[1], best[1])
		or(apply(or, a, b), signs, signs)
		or(apply(compare(unordered), a, b), nans, nans)
	})
	extremes := apply(in, best[0], best[1])
	asm.VMOVUPD(extremes, operand.Mem{Base: param("out")})
	zeros := apply(and, apply(compare(equal), extremes, words(0)), signs)
	asm.MOVQ(laneBits(apply(or, zeros, nans)), result("doubtful"))
	leave()
}
