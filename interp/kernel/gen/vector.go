package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Short forms for what every routine does. Operands are in Go's order: the destination comes
// last, and VSUBPD(b, a, dst) is a - b.

type (
	op  = operand.Op
	vec = reg.VecVirtual
	// An instruction has two sources and a destination.
	instruction func(second, first, dst op)
)

// Predicates of VCMPPD.
const (
	equal        = operand.U8(0x00)
	unordered    = operand.U8(0x03)
	notEqual     = operand.U8(0x04)
	less         = operand.U8(0x11)
	lessEqual    = operand.U8(0x12)
	greaterEqual = operand.U8(0x1d)
	greater      = operand.U8(0x1e)
)

const signBit = 1 << 63

func routine(name, signature string) {
	asm.Function(name + "AVX2")
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func" + signature)
}

func leave() {
	asm.VZEROUPPER()
	asm.RET()
}

// param loads an integer or pointer parameter.
func param(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// spread loads a parameter into all four lanes.
func spread(name string) vec {
	basic, err := asm.Param(name).Resolve()
	check(err)
	v := asm.YMM()
	asm.VBROADCASTSD(basic.Addr, v)
	return v
}

// result is the address of a named result.
func result(name string) operand.Mem {
	basic, err := asm.Return(name).Resolve()
	check(err)
	return basic.Addr
}

func label(name string) op { return operand.LabelRef(name) }

func counter() reg.GPVirtual {
	i := asm.GP64()
	asm.XORL(i.As32(), i.As32())
	return i
}

// plus returns r + k in a new register.
func plus(r reg.Register, k int) reg.Register {
	sum := asm.GP64()
	asm.LEAQ(operand.Mem{Base: r, Disp: k}, sum)
	return sum
}

// at is the address of word i+offset of an array.
func at(array, i reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: array, Index: i, Scale: 8, Disp: 8 * offset}
}

// loop emits: for ; i < end; i += step { body }.
func loop(name string, i, end reg.Register, step int, body func()) {
	asm.CMPQ(i, end)
	asm.JGE(label(name + "_done"))
	asm.Label(name)
	body()
	asm.ADDQ(operand.U8(step), i)
	asm.CMPQ(i, end)
	asm.JL(label(name))
	asm.Label(name + "_done")
}

// inRegister returns v itself if it is a register, and loads it otherwise.
func inRegister(v op) vec {
	if r, ok := v.(vec); ok {
		return r
	}
	r := asm.YMM()
	asm.VMOVUPD(v, r)
	return r
}

// apply returns "a in b" in a new register.
func apply(in instruction, a, b op) vec {
	first, dst := inRegister(a), asm.YMM()
	in(b, first, dst)
	return dst
}

// variadic adapts the instructions that avo gives optional AVX-512 operands.
func variadic(in func(...op)) instruction {
	return func(second, first, dst op) { in(second, first, dst) }
}

func withImmediate(in func(...op), k operand.U8) instruction {
	return func(second, first, dst op) { in(k, second, first, dst) }
}

func compare(predicate operand.U8) instruction { return withImmediate(asm.VCMPPD, predicate) }

var (
	addF, subF = variadic(asm.VADDPD), variadic(asm.VSUBPD)
	mulF, divF = variadic(asm.VMULPD), variadic(asm.VDIVPD)
	// minF and maxF give their second operand when the two are equal or unordered.
	minF, maxF       = variadic(asm.VMINPD), variadic(asm.VMAXPD)
	addI, subI       = variadic(asm.VPADDQ), variadic(asm.VPSUBQ)
	equalI, greaterI = variadic(asm.VPCMPEQQ), variadic(asm.VPCMPGTQ)
	and, or, xor     = instruction(asm.VPAND), instruction(asm.VPOR), instruction(asm.VPXOR)
	andNot           = instruction(asm.VPANDN) // ^first & second
	shiftLeft        = variadic(asm.VPSLLQ)
	shiftRight       = variadic(asm.VPSRLQ)
	lowPairs         = variadic(asm.VUNPCKLPD)
	highPairs        = variadic(asm.VUNPCKHPD)
)

// choose takes yes in the lanes where the mask's sign bit is set, and no in the others.
func choose(mask vec, yes, no op) vec {
	otherwise, dst := inRegister(no), asm.YMM()
	asm.VBLENDVPD(mask, yes, otherwise, dst)
	return dst
}

func permute(v op, order operand.U8) vec {
	dst := asm.YMM()
	asm.VPERMPD(order, v, dst)
	return dst
}

// fold combines the four lanes of v, and leaves the outcome in each.
func fold(in instruction, v vec) vec {
	v = apply(in, v, permute(v, 0b01_00_11_10))
	return apply(in, v, permute(v, 0b10_11_00_01))
}

// laneBits packs the sign bits of a mask into a general register.
func laneBits(mask vec) reg.GPVirtual {
	r := asm.GP64()
	asm.VMOVMSKPD(mask, r.As32())
	return r
}

// join makes one vector of two halves.
func join(low vec, high op) vec {
	dst := asm.YMM()
	asm.VINSERTF128(operand.U8(1), high, low.AsY(), dst)
	return dst
}

var constants = map[uint64]operand.Mem{}

// words is the address of a read-only vector with w in every lane.
func words(w uint64) operand.Mem {
	if _, ok := constants[w]; !ok {
		constants[w] = readOnly(fmt.Sprintf("all%016x", w), w, w, w, w)
	}
	return constants[w]
}

func floats(x float64) operand.Mem { return words(math.Float64bits(x)) }

func readOnly(name string, values ...uint64) operand.Mem {
	address := asm.StaticGlobal(name)
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, w := range values {
		asm.AppendDatum(operand.U64(w))
	}
	return address
}
