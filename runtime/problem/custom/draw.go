package custom

import (
	"math"
	"strings"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
	"geak/runtime/internal/svg"
	"geak/runtime/problem"
)

// canvasName is the second parameter of a problem's draw.
const canvasName = "canvas"

// maxShapes limits one picture.
const maxShapes = 500_000

type canvas struct{ shapes []svg.Shape }

var canvasMethods = map[string][]compile.Method{canvasName: {
	shapeMethod("rect", "x y width height", "a rectangle, from its lower left corner", func(v []float64) svg.Shape {
		return svg.Shape{Kind: svg.RectShape, From: svg.Point{X: v[0], Y: v[1]}, To: svg.Point{X: v[0] + v[2], Y: v[1] + v[3]}}
	}),
	shapeMethod("circle", "x y radius", "a circle", func(v []float64) svg.Shape {
		return svg.Shape{Kind: svg.CircleShape, From: svg.Point{X: v[0] - v[2], Y: v[1] - v[2]}, To: svg.Point{X: v[0] + v[2], Y: v[1] + v[2]}}
	}),
	shapeMethod("line", "x0 y0 x1 y1", "a line", func(v []float64) svg.Shape {
		return svg.Shape{Kind: svg.LineShape, From: svg.Point{X: v[0], Y: v[1]}, To: svg.Point{X: v[2], Y: v[3]}}
	}),
}}

// CanvasMethods are those that a problem's draw can call, by the name of its parameter.
func CanvasMethods() map[string][]compile.Method { return canvasMethods }

// shapeMethod takes some floats, and then a colour's number.
func shapeMethod(name, floats, doc string, shape func([]float64) svg.Shape) compile.Method {
	var params []compile.Param
	for name := range strings.FieldsSeq(floats) {
		params = append(params, compile.Param{Name: name, Type: types.Float})
	}
	count := len(params)
	params = append(params, compile.Param{Name: "color", Type: types.Int, Default: "-1"})
	return compile.Method{Name: name, Doc: doc, Params: params, Func: func(c *interp.Call) {
		on, values := c.Host().(*canvas), make([]float64, count)
		for i := range values {
			if values[i] = c.Float(i); !(math.Abs(values[i]) <= problem.MaxMagnitude) {
				c.Failf("%s is %v, and cannot be drawn", params[i].Name, values[i])
			}
		}
		if len(on.shapes) == maxShapes {
			c.Failf("a picture is limited to %d shapes", maxShapes)
		}
		s := shape(values)
		s.Color = int(c.Int(count) % math.MaxInt16)
		on.shapes = append(on.shapes, s)
	}}
}

// HasSketch implements svg.Sketched.
func (inst *Instance) HasSketch() bool { return inst.problem.defines(draw) }

// Sketch implements svg.Sketched, by the document's draw.
func (inst *Instance) Sketch(s problem.Solution) ([]svg.Shape, error) {
	value, err := inst.problem.form.value(s, inst.lengths)
	if err != nil {
		return nil, err
	}
	m, on := interp.NewMachine(), &canvas{}
	inst.load(m, draw, interp.Config{Fuel: CallFuel, Print: inst.print})
	value.lend(m)
	m.SetHost(1, on)
	if _, err := m.Run(); err != nil {
		return nil, inst.problem.faultOf(draw, err)
	}
	return on.shapes, nil
}
