package custom

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/problem"
)

// readDistributions reads the lines `distribution NAME`, each of which names a def that stands in for generate.
func (r *reader) readDistributions(stmts []*syntax.Stmt) {
	r.others = map[string]*compile.Program{}
	for _, stmt := range stmts {
		line := r.Line(stmt)
		pos, name, plain := line.Pos(), line.Name("the name of a def"), r.definition(generate)
		line.End()
		i := slices.IndexFunc(r.Scope, func(s *syntax.Stmt) bool { return s.Kind == syntax.Def && s.Name == name })
		switch {
		case name != strings.ToLower(name) || slices.Contains([]string{"rue", "uniform", "all"}, name):
			r.Fault(pos, "reserved-name", "a distribution's name is in lower case, and not rue, uniform or all", "")
		case i < 0 || plain == nil || len(r.Scope[i].Params) != len(plain.Params):
			r.Fault(pos, "missing-function", "a distribution needs a generate, and a def "+name+" with as many parameters", "")
		default:
			program, err := compile.Def(r.withoutData(), r.Scope[i], r.signature(generate, r.Scope[i]), compile.Options{})
			faults, _ := errors.AsType[diag.List](err)
			r.Faults, r.others[name], r.Generator.Others = append(r.Faults, faults...), program, append(r.Generator.Others, name)
		}
	}
}

// generated makes an instance by the document's generate, or by the def of a distribution.
func (p *Problem) generated(random *rng.Stream, distribution string, size [2]int) (problem.Instance, error) {
	m := spareMachines.Get().(*interp.Machine)
	defer spareMachines.Put(m)
	m.Reset(cmp.Or(p.others[distribution], p.programs[generate]).Code, interp.Config{Fuel: CallFuel, Seed: random.Uint64()})
	if m.SetInt(0, int64(size[0])); p.Generator.TwoSizes {
		m.SetInt(1, int64(size[1]))
	}
	result, err := m.Run()
	if err != nil {
		return nil, p.faultOf(generate, err)
	}
	inst, err := p.make(nil, FieldsOf(result, FieldResults(p.data)[result.Which], p.data))
	if err != nil && !errors.As(err, new(*problem.JudgeError)) && !errors.As(err, new(unfitData)) {
		return nil, p.wrongResult(generate, result, "the result contradicts the data lines: %v", err)
	}
	return inst, err
}

// make is the problem's Make. A mutant keeps the shapes of its base, and any field that it is not given.
func (p *Problem) make(base problem.Instance, values map[string]problem.Value) (problem.Instance, error) {
	inst, given := &Instance{problem: p, lengths: map[string]int{}}, problem.Given{Values: values}
	for i, f := range p.data {
		shape := values[f.Name].Shape
		if base != nil {
			shape = Of(base).values[i].Shape
		}
		var v problem.Value
		switch {
		case base != nil && !given.Has(f.Name):
			v = Of(base).values[i]
		case given.Has(f.Name) && len(shape) != len(f.Shape):
			given.Failf("%s has %d axes, and its data line has %d", f.Name, len(shape), len(f.Shape))
		case slices.Contains(shape, 0) && slices.Equal(shape, values[f.Name].Shape):
			if v.Shape = shape; !f.Float {
				v.Ints = []int64{}
			}
		default:
			v = converts(&given, f, shape)
		}
		if given.Err != nil {
			return nil, given.Err
		}
		if err := inst.add(f, v); err != nil {
			return nil, err
		}
	}
	made, err := inst.finish()
	if err != nil {
		return nil, err
	}
	if base != nil && made.Size() != base.Size() {
		return nil, fmt.Errorf("%s is %d, and must stay %d", p.form.size, made.Size(), base.Size())
	}
	return made, inst.setBound()
}

// converts gives a field's value in the type that it is declared with.
func converts(given *problem.Given, f problem.Field, shape []int) problem.Value {
	const most = problem.MaxMagnitude
	if f.Float {
		return problem.Floats(given.Floats(f.Name, -most, most, shape...), shape...)
	}
	return problem.Ints(given.Ints(f.Name, -most, most, shape...), shape...)
}

// add takes the value of the next field, if its lengths agree with those of the others.
func (inst *Instance) add(f problem.Field, v problem.Value) error {
	inst.values = append(inst.values, v)
	if isCount(&f) {
		return setLength(inst.lengths, f.Name, f.Name, int(v.Ints[0]))
	}
	for axis, name := range f.Shape {
		if err := setLength(inst.lengths, f.Name, name, v.Shape[axis]); err != nil {
			return err
		}
	}
	return nil
}

// withoutData is the module without the statements that need an instance, which generate has yet to make.
func (p *Problem) withoutData() (scope []*syntax.Stmt) {
	var lacking []string
	for _, f := range p.Fields {
		lacking = append(lacking, f.Name)
	}
	for _, s := range p.Scope {
		if slices.ContainsFunc(document.FreeNames(s), func(name string) bool { return slices.Contains(lacking, name) }) {
			lacking = append(append(lacking, s.Name), document.Assigned([]*syntax.Stmt{s})...)
		} else {
			scope = append(scope, s)
		}
	}
	return scope
}
