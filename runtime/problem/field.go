package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Field describes a named number or array of a problem's instances, as gk programs see it.
type Field struct {
	Name, Doc string
	Float     bool     // or else int
	Shape     []string // nil for a number. A length is digits, or the name of an int field.
	Mutable   bool     // a mutator returns it
	Bounding  bool     // a mutator is given it too, as a limit on what it returns
}

// Value is the content of a field. One of Ints and Floats holds its numbers, row by row.
type Value struct {
	Shape  []int // nil for a number
	Ints   []int64
	Floats []float64
}

// Data is an instance whose Domain lists fields.
type Data interface {
	// Field is the value of one of them, which is computed only when it is asked for, and must not
	// be changed. It fails if the value would be too large.
	Field(name string) (Value, error)
}

// Lender is Data that can at times write a field into the caller's own memory, and spare an allocation.
type Lender interface {
	// LendField gives a value that holds until room is used again, or reports false: then ask Field.
	LendField(name string, room *[]float64) (Value, bool)
}

// Int is a number as a Value.
func Int[T int | int64](v T) Value { return Value{Ints: []int64{int64(v)}} }

// Float is a number as a Value.
func Float(v float64) Value { return Value{Floats: []float64{v}} }

// Ints is an array as a Value.
func Ints(values []int64, shape ...int) Value { return Value{Shape: shape, Ints: values} }

// Floats is an array as a Value.
func Floats(values []float64, shape ...int) Value { return Value{Shape: shape, Floats: values} }

// ErrNoField is what Data gives for a name that is none of its fields.
func ErrNoField(inst Instance, name string) error {
	return fmt.Errorf("a %s instance has no field %s", inst.Kind(), name)
}

// Scale is the cost, in the file's own units, that programs see as 1.
func Scale(inst Instance) float64 {
	if scaled, ok := inst.(interface{ Scale() float64 }); ok {
		return scaled.Scale()
	}
	return 1
}

// Given checks the values that Domain.Make is given. After a fault its methods give zeros, so
// that Make needs to look at Err only once.
type Given struct {
	Values map[string]Value
	Err    error
}

// Has reports whether a field is among the values.
func (g *Given) Has(name string) bool {
	_, found := g.Values[name]
	return found
}

// Failf records a fault, unless there is one already.
func (g *Given) Failf(format string, args ...any) {
	if g.Err == nil {
		g.Err = fmt.Errorf(format, args...)
	}
}

// Length is a field's length along an axis, or 0 if it has no such axis.
func (g *Given) Length(name string, axis int) int {
	if shape := g.Values[name].Shape; axis < len(shape) {
		return shape[axis]
	}
	return 0
}

// Floats copies a field that must have a shape, and numbers from low to high.
func (g *Given) Floats(name string, low, high float64, shape ...int) []float64 {
	v, found := g.Values[name]
	switch {
	case !found:
		g.Failf("%s is missing", name)
	case !slices.Equal(v.Shape, shape):
		g.Failf("%s has the shape %s, not %s", name, formatShape(v.Shape), formatShape(shape))
	case slices.Contains(shape, 0):
		g.Failf("%s is empty", name)
	}
	if g.Err != nil {
		return nil
	}
	values := slices.Clone(v.Floats)
	for _, x := range v.Ints {
		values = append(values, float64(x))
	}
	if k := slices.IndexFunc(values, func(x float64) bool { return !(x >= low && x <= high) }); k >= 0 {
		allowed := fmt.Sprintf("lie from %g to %g", low, high)
		if low <= -math.MaxFloat64 {
			allowed = "be a finite number"
		}
		g.Failf("%s is %g: it must %s", element(name, shape, k), values[k], allowed)
		return nil
	}
	return values
}

// Ints is Floats for whole numbers.
func (g *Given) Ints(name string, low, high float64, shape ...int) []int64 {
	values := g.Floats(name, low, high, shape...)
	ints := make([]int64, len(values))
	for k, x := range values {
		if ints[k] = int64(x); x != math.Trunc(x) {
			g.Failf("%s is %g: it must be a whole number", element(name, shape, k), x)
		}
	}
	return ints
}

// Number is a field that must be one number from low to high, or otherwise if it is missing.
func (g *Given) Number(name string, low, high, otherwise float64) float64 {
	if g.Has(name) {
		if values := g.Floats(name, low, high); len(values) == 1 {
			return values[0]
		}
	}
	return otherwise
}

// element names the k-th number of an array, as in coordinates[3, 0].
func element(name string, shape []int, k int) string {
	if len(shape) == 0 {
		return name
	}
	index := make([]int, len(shape))
	for axis, length := range slices.Backward(shape) {
		index[axis], k = k%length, k/length
	}
	return name + "[" + joinInts(index) + "]"
}

func formatShape(shape []int) string { return "(" + joinInts(shape) + ")" }

func joinInts(values []int) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = strconv.Itoa(v)
	}
	return strings.Join(texts, ", ")
}
