package interp

import (
	"math"

	"geak/lang/ir"
)

var integerNatives = []builtin{
	{ir.IntPow, intPower},
	{ir.IntShift, intShift},
}

// exact does integer arithmetic as Python does, for any operands.
func (c *Call) exact(op Opcode, left, right Word) Word {
	a, b := int64(left), int64(right)
	var result int64
	var overflow bool
	switch op {
	case OpAddInt:
		result = a + b
		overflow = (a^result)&(b^result) < 0
	case OpSubInt:
		result = a - b
		overflow = (a^b)&(a^result) < 0
	case OpMulInt:
		result = a * b
		overflow = a != 0 && (result/a != b || a == -1 && b == math.MinInt64)
	default:
		if b == 0 {
			c.Failf("integer division or modulo by zero")
		}
		quotient, remainder := a/b, a%b
		if remainder != 0 && (remainder < 0) != (b < 0) {
			quotient, remainder = quotient-1, remainder+b
		}
		if op == OpModInt {
			return Word(remainder)
		}
		result, overflow = quotient, a == math.MinInt64 && b == -1
	}
	if overflow {
		c.overflow()
	}
	return Word(result)
}

func (c *Call) overflow() {
	c.Failf("integer overflow: integers have 64 bits, so use a float for so large a value")
}

func intPower(c *Call) {
	base, exponent := c.word(0), c.Int(1)
	if exponent < 0 {
		c.Failf("an int to a negative power is a float: write float(x) ** y")
	}
	result := Word(1)
	for ; exponent > 0; exponent >>= 1 {
		c.work(8)
		if exponent&1 == 1 {
			result = c.exact(OpMulInt, result, base)
		}
		if exponent > 1 {
			base = c.exact(OpMulInt, base, base)
		}
	}
	c.returnWord(result)
}

func intShift(c *Call) {
	value, count := c.word(0), c.Int(1)
	if count < 0 {
		c.Failf("negative shift count")
	}
	for ; count > 0 && value != 0; count -= 62 {
		value = c.exact(OpMulInt, value, 1<<min(count, 62))
	}
	c.returnWord(value)
}
