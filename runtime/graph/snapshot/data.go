package snapshot

import (
	"math"
	"slices"
	"strconv"

	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/document"
	"geak/runtime/problem"
)

// readData reads `data NAME int|float [LENGTH [by LENGTH]...]`, which is how a problem declares the field.
func readData(line *document.Line, k *Knowledge) {
	pos, f := line.Pos(), problem.Field{Name: line.Name("the field's name")}
	f.Float = line.OneOf("the type of its numbers", "int", "float") == 1
	for more := line.More(); more; more = len(f.Shape) < types.MaxRank && line.Accept("by") {
		if line.At(syntax.NumberWord) {
			f.Shape = append(f.Shape, strconv.Itoa(line.Int("a length", 1, math.MaxInt32)))
		} else {
			f.Shape = append(f.Shape, line.Name("a name or a number for a length"))
		}
	}
	if slices.ContainsFunc(k.Data, func(other problem.Field) bool { return other.Name == f.Name }) {
		line.Fail(pos, "duplicate", "the field "+f.Name+" is declared twice", "")
	}
	k.Data = append(k.Data, f)
}

func dataLine(f problem.Field) *syntax.Stmt {
	line := declare("data", f.Name, "int")
	if f.Float {
		line = declare("data", f.Name, "float")
	}
	for i, length := range f.Shape {
		if i > 0 {
			line.Words = append(line.Words, document.Name("by"))
		}
		word := document.Name(length)
		if number, err := strconv.Atoi(length); err == nil {
			word = document.Number(float64(number))
		}
		line.Words = append(line.Words, word)
	}
	return line
}
