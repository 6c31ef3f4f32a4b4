package custom

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"geak/interp"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// Instance is a problem with its data.
type Instance struct {
	problem.Info
	problem *Problem
	size    int
	values  []problem.Value // of the problem's Fields
	lengths map[string]int  // by name; int fields and numbers are among them
	names   names           // no part of its content
	print   io.Writer       // gets what the problem's functions print; may be nil
	bounded bool            // the best known cost is what bound gave
}

const family = "custom"

func init() { problem.Register(family, decode) }

// Of gives the Instance that a problem.Instance is, or nil for one of a problem that is written in Go.
func Of(inst problem.Instance) *Instance {
	if own, ok := inst.(interface{ self() *Instance }); ok {
		return own.self()
	}
	return nil
}

func (inst *Instance) self() *Instance { return inst }

// Problem is the one that judges the instance's solutions.
func (inst *Instance) Problem() *Problem { return inst.problem }

// Kind is the problem's name.
func (inst *Instance) Kind() string { return inst.problem.Kind }

// Family is the name under which all users' problems are decoded.
func (*Instance) Family() string { return family }

// Size is the first length of a solution: the number of things to order, choose or label.
func (inst *Instance) Size() int { return inst.size }

// Maximises reports whether a higher cost is the better one.
func (inst *Instance) Maximises() bool { return inst.problem.Maximise }

// Bounded reports whether gaps are measured from the problem's bound, for want of a best known cost.
func (inst *Instance) Bounded() bool { return inst.bounded }

// SetBestKnown records the best known cost, in place of any bound.
func (inst *Instance) SetBestKnown(cost float64) {
	inst.Info.SetBestKnown(cost)
	inst.bounded = false
}

// Field implements problem.Data.
func (inst *Instance) Field(name string) (problem.Value, error) {
	if i := slices.IndexFunc(inst.problem.Fields, func(f problem.Field) bool { return f.Name == name }); i >= 0 {
		return inst.values[i], nil
	}
	return problem.Value{}, problem.ErrNoField(inst, name)
}

// Cost is what the document's evaluate gives for a solution of the right form that its valid accepts. A
// failure of either is a *problem.JudgeError.
func (inst *Instance) Cost(s problem.Solution) (cost float64, err error) {
	p := inst.problem
	value, err := p.form.value(s, inst.lengths)
	if err == nil && p.defines(valid) {
		err = inst.callOnce(valid, value, inst.print, func(result interp.Result) error {
			if result.Int() == 0 {
				return fmt.Errorf("problem %s does not find the %s valid (line %d)", p.Kind, p.form.noun(), result.Line)
			}
			return nil
		})
	}
	if err != nil {
		return 0, err
	}
	err = inst.callOnce(evaluate, value, inst.print, func(result interp.Result) (err error) {
		// Any finite floats have the form of a solution, so the fault may well be theirs.
		if cost, err = p.finite(evaluate, result); err != nil && p.form.float {
			err = errors.New(err.Error())
		}
		return err
	})
	return cost + 0, err // -0 is no cost
}

// Describe implements problem.Describer.
func (inst *Instance) Describe(s problem.Solution) (string, error) {
	value, err := inst.problem.form.value(s, inst.lengths)
	if err != nil {
		return "", err
	} else if !inst.problem.defines(describe) {
		return inst.byNames(value), nil
	}
	var text strings.Builder
	err = inst.callOnce(describe, value, &text, func(interp.Result) error { return nil })
	return text.String(), err
}

// setBound makes the problem's bound the cost that gaps are measured from, unless one is known.
func (inst *Instance) setBound() error {
	if _, known := inst.BestKnown(); known || !inst.problem.defines(bound) {
		return nil
	}
	return inst.callOnce(bound, lent{}, inst.print, func(result interp.Result) error {
		x, err := inst.problem.finite(bound, result)
		inst.SetBestKnown(x)
		inst.bounded = true
		return err
	})
}

// AppendContent writes the document's text, or a standard problem's name, and the data, as two JSON values.
func (inst *Instance) AppendContent(b []byte) []byte {
	buffer, text := bytes.NewBuffer(b), inst.problem.text
	if inst.problem.standard {
		text = inst.problem.Kind
	}
	_ = json.NewEncoder(buffer).Encode(text) // a string cannot fail to encode
	return inst.appendData(buffer.Bytes())
}

// FormatInstance gives the instance as a file, which names no problem.
func (inst *Instance) FormatInstance() (text []byte, ext string) {
	return inst.appendData(nil), ".json"
}

func (inst *Instance) appendData(b []byte) []byte {
	data := map[string]json.RawMessage{}
	for i, f := range inst.problem.data {
		data[f.Name] = inst.values[i].AppendJSON(nil)
	}
	text, _ := json.Marshal(data) // nor can finite numbers
	return append(append(b, text...), '\n')
}

// finish completes an instance that has the values of its data, and the lengths that they show.
func (inst *Instance) finish() (problem.Instance, error) {
	p := inst.problem
	for _, f := range p.Fields[len(p.data):] {
		inst.values = append(inst.values, problem.Int(inst.lengths[f.Name]))
	}
	if err := inst.admit(); err != nil {
		return nil, err
	}
	for _, name := range p.form.lengths {
		if length := lengthOf(name, inst.lengths); name != anyLength && (length < 1 || length > MaxSize) {
			return nil, sizeError(name, float64(length))
		}
	}
	if inst.size = lengthOf(p.form.size, inst.lengths); p.form.kind != array {
		return Searchable{inst}, nil
	}
	return inst, nil
}

// unfitData is the message of one of a problem's assertions.
type unfitData struct{ error }

// admit refuses data that fail an assertion of the problem's block.
func (inst *Instance) admit() error {
	if !inst.problem.defines(admit) {
		return nil
	}
	err := inst.callOnce(admit, lent{}, nil, func(interp.Result) error { return nil })
	if _, message, asserted := strings.Cut(fmt.Sprint(err), "assertion failed: "); asserted {
		return unfitData{fmt.Errorf("this is no instance of %s: %s", inst.Kind(), strings.Trim(message, `"`))}
	}
	return err
}

// problems spares compiling a document again for each instance of a run folder, or that reaches a worker.
var problems = eval.NewCache[string, *Problem](16)

func decode(content []byte) (problem.Instance, error) {
	document, data, _ := bytes.Cut(content, []byte{'\n'})
	var text string
	if err := json.Unmarshal(document, &text); err != nil {
		return nil, errors.New("the encoded instance is damaged")
	}
	p, err := problems.Get(text, func() (*Problem, error) {
		if p := Standard(text); p != nil {
			return p, nil
		}
		return Parse(text)
	})
	if err != nil {
		return nil, err
	}
	object, err := readObject(string(data))
	if err != nil {
		return nil, err
	}
	return p.read(object)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
