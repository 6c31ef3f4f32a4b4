package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// goLanes writes a formula as Go statements.
type goLanes struct {
	file     *goFile
	special  string // the call that serves arguments which are not ordinary
	declared int
}

func writeFormulas() {
	f := newGoFile("", "math")
	for _, fn := range formulas {
		params := strings.Join(fn.params, ", ")
		l := &goLanes{file: f, special: fmt.Sprintf("%sSpecial(%s)", strings.ToLower(fn.name), params)}
		var args []value
		for _, name := range fn.params {
			args = append(args, l.floatNamed(name))
		}
		f.line("\n// %s %s\nfunc %[1]s(%[3]s float64) float64 {", fn.name, fn.doc, params)
		f.line("return %s\n}", fn.body(l, args).asFloat)
	}

	l := &goLanes{file: f}
	f.line("\n// expParts returns e^(x+low) as scale * (1 + rest), for |x| up to %d and a tiny low.", expLimit)
	f.line("func expParts(x, low float64) (scale, rest float64) {")
	scale, rest := expParts(l.floatNamed("x"), l.floatNamed("low"))
	f.line("return %s, %s\n}", scale.asFloat, rest.asFloat)

	l = &goLanes{file: f}
	f.line("\n// logParts returns the logarithm of a positive normal x as hi + lo, good to about 68 bits.")
	f.line("func logParts(x float64) (hi, lo float64) {")
	hi, lo := wideLogParts(l.floatNamed("x"))
	f.line("return %s, %s\n}", hi.asFloat, lo.asFloat)
	f.save("formulas_gen.go")
}

func (l *goLanes) floatNamed(name string) value {
	return value{lanes: l, asFloat: name, asBits: "math.Float64bits(" + name + ")"}
}

func (l *goLanes) bitsNamed(name string) value {
	return value{lanes: l, asFloat: "math.Float64frombits(" + name + ")", asBits: name}
}

func (l *goLanes) declare(format string, args ...any) string {
	l.declared++
	name := fmt.Sprint("v", l.declared)
	l.file.line("%s := %s", name, fmt.Sprintf(format, args...))
	return name
}

func (l *goLanes) word(w uint64) value {
	return value{lanes: l, asFloat: fmt.Sprint(math.Float64frombits(w)), asBits: fmt.Sprintf("%#x", w)}
}

func (l *goLanes) count(n int) value { return value{lanes: l, asBits: fmt.Sprint(n)} }

func (l *goLanes) binary(symbol string, onBits bool, _ instruction, a, b value) value {
	switch {
	case onBits:
		return l.bitsNamed(l.declare("Word(%s %s %s)", a.asBits, symbol, b.asBits))
	case symbol == "*": // the conversion forbids fusing
		return l.floatNamed(l.declare("float64(%s * %s)", a.asFloat, b.asFloat))
	}
	return l.floatNamed(l.declare("%s %s %s", a.asFloat, symbol, b.asFloat))
}

func (l *goLanes) sqrt(v value) value { return l.floatNamed(l.declare("math.Sqrt(%s)", v.asFloat)) }

func (l *goLanes) row(table string, index value, columns int) []value {
	row := l.declare("&%s[%s]", table, index.asBits)
	values := make([]value, columns)
	for i := range values {
		values[i] = l.bitsNamed(fmt.Sprintf("%s[%d]", row, i))
	}
	return values
}

func (l *goLanes) require(v value, predicate operand.U8, bound float64) {
	symbol := map[operand.U8]string{notEqual: "!=", lessEqual: "<=", greater: ">", greaterEqual: ">="}[predicate]
	l.file.line("if !(%s %s %v) {\nreturn %s\n}", v.asFloat, symbol, bound, l.special)
}
