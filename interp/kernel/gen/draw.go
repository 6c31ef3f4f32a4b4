package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.Draw, and the constants beside it.
const (
	drawRandom, drawRow, drawLimit, drawPick, drawSize = 0, 8, 16, 20, 24
	drawFloor, drawDust                                = 0x1p-60, 0x1p-110
	classBytes                                         = 64
)

var addSingles = variadic(asm.VADDPS)

func singles(x float32) operand.Mem { return words(uint64(math.Float32bits(x)) * (1<<32 + 1)) }

func emitDraws() {
	routine("narrow", "(dst *float32, a *uint64, scale float64, n int)") // of a multiple of four
	dst, a, scale, i := param("dst"), param("a"), spread("scale"), counter()
	loop("group", i, param("n"), 4, func() {
		x, narrow := apply(mulF, scale, at(a, i, 0)), asm.XMM()
		asm.VCVTPD2PSY(apply(andNot, apply(compare(less), x, floats(drawDust)), x), narrow)
		asm.VMOVUPS(narrow, operand.Mem{Base: dst, Index: i, Scale: 4})
	})
	leave()

	// Each stage runs over all draws, whose work is independent.
	routine("drawEach", "(draws *uint64, count, width int, weights *float32, needs *int32, scratch *float32)")
	rowBytes, needs := param("width"), param("needs")
	asm.SHLQ(operand.U8(2), rowBytes)
	eachDraw("sum", rowBytes, func(draw operand.Mem, sums reg.Register) {
		runningSums(draw, needs, sums, rowBytes)
		asm.ADDQ(rowBytes, needs)
	})
	eachDraw("class", rowBytes, func(draw operand.Mem, sums reg.Register) { pickClass(draw, sums, rowBytes) })
	eachDraw("column", rowBytes, func(draw operand.Mem, sums reg.Register) { pickColumn(draw, sums, rowBytes) })
	leave()
}

func eachDraw(name string, rowBytes reg.Register, stage func(draw operand.Mem, sums reg.Register)) {
	draw, sums, left := param("draws"), param("scratch"), param("count")
	asm.Label(name)
	stage(operand.Mem{Base: draw}, sums)
	asm.ADDQ(operand.U8(drawSize), draw)
	asm.ADDQ(rowBytes, sums)
	asm.DECQ(left)
	asm.JNZ(label(name))
}

func atByte(base, offset reg.Register, disp int) operand.Mem {
	return operand.Mem{Base: base, Index: offset, Scale: 1, Disp: disp}
}

func runningSums(draw operand.Mem, needs, sums, rowBytes reg.Register) {
	weights, limit, i := asm.GP64(), asm.YMM(), counter()
	asm.MOVQ(draw.Offset(drawRow), weights)
	asm.IMULQ(rowBytes, weights)
	asm.ADDQ(param("weights"), weights)
	asm.VPBROADCASTD(draw.Offset(drawLimit), limit)
	totals := twoCopies(words(0))
	loop("classes", i, rowBytes, classBytes, func() {
		for half, total := range totals {
			barred := apply(variadic(asm.VPCMPGTD), atByte(needs, i, 32*half), limit)
			addSingles(apply(andNot, barred, atByte(weights, i, 32*half)), total, total)
			asm.VMOVUPS(total, atByte(sums, i, 32*half))
		}
	})
}

// uniformFrom turns the upper 24 of 32 random bits into a float32 below 1, in every lane.
func uniformFrom(random op) vec {
	u := asm.YMM()
	asm.VPBROADCASTD(random, u)
	asm.VPSRLD(operand.U8(8), u, u)
	asm.VCVTDQ2PS(u, u)
	return apply(variadic(asm.VMULPS), u, singles(0x1p-24))
}

func shuffled(v vec, order operand.U8) vec { return apply(variadic(asm.VPERMILPS), v, order) }

// pickClass leaves in Pick the number of classes passed, or 16 and more if the total is too small.
func pickClass(draw operand.Mem, sums, rowBytes reg.Register) {
	upper := inRegister(atByte(sums, rowBytes, -32))
	through := apply(addSingles, upper, atByte(sums, rowBytes, -64))
	through = apply(addSingles, through, apply(shiftLeft, through, operand.U8(32)))
	through = apply(addSingles, through, apply(withImmediate(asm.VSHUFPS, 0b01_01_00_00), words(0), through))
	carry := shuffled(through, 0xff)
	asm.VPERM2F128(operand.U8(0x08), carry, carry, carry)
	through = apply(addSingles, through, carry)

	total := permute(shuffled(through, 0xff), 0xff)
	target := apply(variadic(asm.VMULPS), uniformFrom(draw.Offset(drawRandom)), total)
	target = apply(or, target, apply(and, apply(withImmediate(asm.VCMPPS, less), total, singles(drawFloor)), singles(float32(math.NaN()))))
	passed := counter()
	for _, sum := range []vec{through, apply(variadic(asm.VSUBPS), through, upper)} {
		const notGreater = operand.U8(0x1a)
		count := asm.GP64()
		asm.VMOVMSKPS(apply(withImmediate(asm.VCMPPS, notGreater), sum, target), count.As32())
		asm.POPCNTQ(count, count)
		asm.ADDQ(count, passed)
	}
	asm.MOVL(passed.As32(), draw.Offset(drawPick))
}

// pickColumn bisects the class's running sums, which compare as integers.
func pickColumn(draw operand.Mem, sums, rowBytes reg.Register) {
	found, half := asm.GP64(), asm.GP64() // found is a byte offset
	asm.MOVL(draw.Offset(drawPick), found.As32())
	asm.MOVL(operand.I32(-1), draw.Offset(drawPick))
	asm.CMPQ(found, operand.U8(16))
	asm.JGE(label("undecided"))
	asm.IMUL3Q(operand.U8(0x11), found, found) // copies the lowest bit above the other three
	asm.ANDQ(operand.U8(0x1e), found)
	asm.ADDQ(found, found)

	last, target, scaled := asm.GP64(), asm.GP32(), asm.XMM()
	asm.LEAQ(atByte(rowBytes, found, -classBytes), last)
	asm.CMPL(atByte(sums, last, 0), operand.U8(0))
	asm.JEQ(label("undecided"))
	asm.VMULSS(atByte(sums, last, 0), uniformFrom(draw.Offset(drawRandom+4)).AsX(), scaled)
	asm.VMOVD(scaled, target)

	asm.ADDQ(sums, found)
	left, next := plus(rowBytes, 0), asm.GP64()
	asm.Label("bisect")
	asm.MOVQ(left, half)
	asm.SHRQ(operand.U8(1), half)
	asm.ANDQ(operand.I8(-classBytes), half)
	asm.JZ(label("bisected"))
	asm.SUBQ(half, left)
	asm.LEAQ(atByte(found, half, 0), next)
	asm.CMPL(target, atByte(found, half, -classBytes))
	asm.CMOVQGE(next, found)
	asm.JMP(label("bisect"))
	asm.Label("bisected")
	asm.SUBQ(sums, found)
	asm.SHRQ(operand.U8(2), found)
	asm.MOVL(found.As32(), draw.Offset(drawPick))
	asm.Label("undecided")
}
