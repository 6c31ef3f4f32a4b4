package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitSort writes a bitonic network for a multiple of 16 floats, none of them NaN or -0. Every
// comparator puts the lesser value first, so those that reach past the end can be left out.
func emitSort() {
	routine("sortNetwork", "(a *uint64, n int)")
	a, n := param("a"), param("n")
	eachBlock("sort", a, n, sortSixteen)

	run := asm.GP64() // the length of the sorted runs
	asm.MOVQ(operand.U32(16), run)
	asm.Label("merge")
	asm.CMPQ(run, n)
	asm.JGE(label("sorted"))
	mask := asm.GP64()
	asm.LEAQ(operand.Mem{Base: run, Index: run, Scale: 1, Disp: -4}, mask)
	exchangeAcross("mirror", a, n, run, mask, reversed)

	distance := asm.GP64()
	asm.MOVQ(run, distance)
	asm.Label("halve")
	asm.SHRQ(operand.U8(1), distance)
	asm.CMPQ(distance, operand.U8(16))
	asm.JL(label("halved"))
	exchangeAcross("shift", a, n, distance, distance, inRegister)
	asm.JMP(label("halve"))
	asm.Label("halved")

	eachBlock("finish", a, n, finishSixteen)
	asm.ADDQ(run, run)
	asm.JMP(label("merge"))
	asm.Label("sorted")
	leave()
}

// eachBlock passes each 16 elements through registers.
func eachBlock(name string, a, n reg.Register, work func(v []vec)) {
	i := counter()
	loop(name, i, n, 16, func() {
		v := make([]vec, 4)
		for k := range v {
			v[k] = inRegister(at(a, i, 4*k))
		}
		work(v)
		for k := range v {
			asm.VMOVUPD(v[k], at(a, i, 4*k))
		}
	})
}

// exchangeAcross orders each group of four whose index j has the given bit against the group at
// j^mask, seen through view.
func exchangeAcross(name string, a, n, bit, mask reg.Register, view func(op) vec) {
	j := asm.GP64()
	asm.MOVQ(bit, j)
	asm.Label(name)
	for offset := 0; offset < 16; offset += 4 {
		i := plus(j, offset)
		asm.XORQ(mask, i)
		low, high := ordered(inRegister(at(a, i, 0)), view(at(a, j, offset)))
		asm.VMOVUPD(low, at(a, i, 0))
		asm.VMOVUPD(view(high), at(a, j, offset))
	}
	asm.ADDQ(operand.U8(16), j)
	asm.ORQ(bit, j)
	asm.CMPQ(j, n)
	asm.JL(label(name))
}

func ordered(a, b vec) (low, high vec) { return apply(minF, a, b), apply(maxF, a, b) }

func reversed(v op) vec { return permute(v, 0b00_01_10_11) }

func interleave(a, b vec) (low, high vec) { return apply(lowPairs, a, b), apply(highPairs, a, b) }

func halves(a, b vec) (low, high vec) {
	low, high = asm.YMM(), asm.YMM()
	asm.VPERM2F128(operand.U8(0x20), b, a, low)
	asm.VPERM2F128(operand.U8(0x31), b, a, high)
	return low, high
}

// sortSixteen sorts the four columns, turns them into rows, and merges the rows.
func sortSixteen(v []vec) {
	for _, pair := range [][2]int{{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}} {
		v[pair[0]], v[pair[1]] = ordered(v[pair[0]], v[pair[1]])
	}
	v[0], v[1] = interleave(v[0], v[1])
	v[2], v[3] = interleave(v[2], v[3])
	v[0], v[2] = halves(v[0], v[2])
	v[1], v[3] = halves(v[1], v[3])

	v[0], v[1] = finishRows(ordered(v[0], reversed(v[1])))
	v[2], v[3] = finishRows(ordered(v[2], reversed(v[3])))
	v[2], v[3] = reversed(v[3]), reversed(v[2])
	finishSixteen(v)
}

// finishSixteen sorts a bitonic sequence of 16.
func finishSixteen(v []vec) {
	v[0], v[2] = ordered(v[0], v[2])
	v[1], v[3] = ordered(v[1], v[3])
	v[0], v[1] = finishRows(ordered(v[0], v[1]))
	v[2], v[3] = finishRows(ordered(v[2], v[3]))
}

// finishRows sorts two bitonic sequences of four, each on its own.
func finishRows(a, b vec) (vec, vec) {
	a, b = ordered(halves(a, b))
	a, b = ordered(interleave(a, b))
	return halves(interleave(a, b))
}
