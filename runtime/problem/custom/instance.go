package custom

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"geak/runtime/problem"
)

// Instance is a problem with its data. Its solution is an Order.
type Instance struct {
	problem.Info
	problem *Problem
	size    int
	values  []value // in the order of the problem's globals
}

// value is a number or an array. One of Ints and Floats is not nil.
type value struct {
	Shape  []int
	Ints   []int64
	Floats []float64
}

const family = "custom"

func init() { problem.Register(family, decode) }

// Kind is the problem's name.
func (inst *Instance) Kind() string { return inst.problem.Name }

// Family is the name under which all users' problems are decoded.
func (*Instance) Family() string { return family }

// Size is the number of elements to order.
func (inst *Instance) Size() int { return inst.size }

// Maximises reports whether a higher cost is the better one.
func (inst *Instance) Maximises() bool { return inst.problem.Maximise }

// Cost is what the document's evaluate gives for an order that its valid accepts.
func (inst *Instance) Cost(s problem.Solution) (float64, error) {
	if err := problem.CheckPermutation(s.Order, inst.size, "element"); err != nil {
		return 0, err
	}
	order := make([]int64, inst.size)
	for i, e := range s.Order {
		order[i] = int64(e)
	}
	c := caller{Instance: inst}
	if c.defines(valid) {
		if result, _, err := c.call(valid, order); err != nil {
			return 0, err
		} else if result.Int() == 0 {
			return 0, fmt.Errorf("problem %s does not find the order valid", inst.problem.Name)
		}
	}
	result, _, err := c.call(evaluate, order)
	if err != nil {
		return 0, err
	}
	return c.finite(evaluate, result)
}

// AppendContent writes the document's text and the data, as two JSON values.
func (inst *Instance) AppendContent(b []byte) []byte {
	data := map[string]json.RawMessage{}
	for i, f := range inst.problem.fields {
		data[f.name] = inst.values[i].appendJSON(nil, 0, 0)
	}
	buffer := bytes.NewBuffer(b)
	encoder := json.NewEncoder(buffer)
	// Neither a string nor finite numbers can fail to encode.
	_, _ = encoder.Encode(inst.problem.text), encoder.Encode(data)
	return buffer.Bytes()
}

// appendJSON writes the index-th of the parts that have the given depth.
func (v value) appendJSON(b []byte, depth, index int) []byte {
	if depth == len(v.Shape) {
		if v.Ints != nil {
			return fmt.Append(b, v.Ints[index])
		}
		return fmt.Append(b, v.Floats[index])
	}
	b = append(b, '[')
	for k := range v.Shape[depth] {
		if k > 0 {
			b = append(b, ',')
		}
		b = v.appendJSON(b, depth+1, index*v.Shape[depth]+k)
	}
	return append(b, ']')
}

func decode(content []byte) (problem.Instance, error) {
	document, data, _ := bytes.Cut(content, []byte{'\n'})
	var text string
	if err := json.Unmarshal(document, &text); err != nil {
		return nil, errors.New("the encoded instance is damaged")
	}
	p, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return p.Instance(string(data))
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
