package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// lanes is a target for formulas: one lane of Go, or four of AVX2.
type lanes interface {
	word(w uint64) value
	// binary emits an operation that Go writes as symbol, on floats or on their bits.
	binary(symbol string, onBits bool, in instruction, a, b value) value
	sqrt(v value) value
	count(n int) value // the second operand of a shift
	// row reads the first columns of a table's row.
	row(table string, index value, columns int) []value
	// require leaves the formula unless "v predicate bound" holds.
	require(v value, predicate operand.U8, bound float64)
}

// A value is 64 bits in each lane, read as a float or as bits according to the operation.
type value struct {
	lanes
	asFloat, asBits string // Go expressions
	place           op     // AVX2 operand
}

func (a value) float(x float64) value { return a.word(math.Float64bits(x)) }

func (a value) add(b value) value     { return a.binary("+", false, addF, a, b) }
func (a value) sub(b value) value     { return a.binary("-", false, subF, a, b) }
func (a value) mul(b value) value     { return a.binary("*", false, mulF, a, b) }
func (a value) div(b value) value     { return a.binary("/", false, divF, a, b) }
func (a value) plus(x float64) value  { return a.add(a.float(x)) }
func (a value) times(x float64) value { return a.mul(a.float(x)) }

func (a value) addBits(b value) value  { return a.binary("+", true, addI, a, b) }
func (a value) orBits(b value) value   { return a.binary("|", true, or, a, b) }
func (a value) xorBits(b value) value  { return a.binary("^", true, xor, a, b) }
func (a value) andBits(b value) value  { return a.binary("&", true, and, a, b) }
func (a value) mask(w uint64) value    { return a.andBits(a.word(w)) }
func (a value) shiftLeft(n int) value  { return a.binary("<<", true, shiftLeft, a, a.count(n)) }
func (a value) shiftRight(n int) value { return a.binary(">>", true, shiftRight, a, a.count(n)) }
