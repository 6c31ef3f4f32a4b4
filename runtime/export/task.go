package export

import (
	"fmt"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/problem"
	"geak/runtime/task"
)

func fieldNamed(t *task.Task, name string) *problem.Field {
	if i := slices.IndexFunc(t.Problem.Fields, func(f problem.Field) bool { return f.Name == name }); i >= 0 {
		return &t.Problem.Fields[i]
	}
	return nil
}

// isScaled reports whether programs see the problem's instances on a map of side 1.
func isScaled(t *task.Task) bool { return t.Own == nil && fieldNamed(t, "distance_matrix") != nil }

// addSolve adds the task's own procedure, as solve(member, data).
func (m *module) addSolve(t *task.Task) {
	s := scope{name: "_task", isTask: true, results: []string{"solve"}, slot: &compile.Slot{Methods: map[string][]compile.Method{"native": task.Natives()}}}
	var args []string
	give := func(name, value string) { s.params, args = append(s.params, name), append(args, value) }
	for _, stmt := range syntax.Clone(t.Module()) {
		if i := slices.IndexFunc(t.Functions, func(f *task.Function) bool { return stmt.Kind == syntax.Def && f.Name == stmt.Name }); i >= 0 {
			stmt.Decorators, stmt.Notes, stmt.Body = nil, nil, opening(t.Functions[i], len(t.Functions) > 1)
		}
		s.body = append(s.body, stmt)
	}
	s.body = reachable(s.body, s.results)
	give("_guest", "member")
	used := mentioned(s.body...)
	for _, f := range t.Problem.Fields {
		if slices.Contains(used, f.Name) {
			give(f.Name, fieldValue(t, f))
		}
	}
	options := ""
	for _, setting := range t.Settings {
		value := format.Float(setting.Default)
		if setting.Integer {
			value = fmt.Sprint(int64(setting.Default))
		}
		give(setting.Name, fmt.Sprintf("settings.pop(%s, %s)", format.Quote(setting.Name), value))
	}
	if slices.Contains(used, "invalid") && !slices.Contains(s.params, "invalid") {
		give("invalid", "_invalid")
	}
	if slices.Contains(used, "is_pointwise") { // it only picks a quicker way to the same solution
		give("is_pointwise", "lambda *_: False")
	}
	if usesNatives(t) {
		options = ", native"
		give("native", "native")
	}
	m.addf("%s", s.text())
	m.addf(`def solve(member, data%s, **settings):
    """Runs the task with a member on a dict of an instance's fields, and gives the solution."""
    member = member.fresh() if hasattr(member, "fresh") else member
    with np.errstate(all="ignore"):
        run = _task(
            %s,
        )
        if settings:
            raise TypeError(f"the task has no setting {min(settings)}")
        return run()`, options, strings.Join(args, ",\n            "))
}

func usesNatives(t *task.Task) bool {
	return fieldNamed(t, "native") == nil && slices.Contains(mentioned(t.Module()...), "native")
}

// fieldValue reads a field from data. A length is that of an array, where one has it.
func fieldValue(t *task.Task, f problem.Field) string {
	for _, array := range t.Problem.Fields {
		if axis := slices.Index(array.Shape, f.Name); axis >= 0 {
			return fmt.Sprintf("np.shape(data[%s])[%d]", format.Quote(array.Name), axis)
		}
	}
	kind := "int"
	if f.Float {
		kind = "float"
	}
	if f.Shape == nil {
		return fmt.Sprintf("%s(data[%s])", kind, format.Quote(f.Name))
	}
	return fmt.Sprintf("np.array(data[%s], %s)", format.Quote(f.Name), kind)
}

// opening is the body of a marked function in the task: it calls the member, and conforms the result.
func opening(f *task.Function, several bool) []*syntax.Stmt {
	callee := "_guest"
	if several {
		callee += "." + f.Name
	}
	args := joined(f.Slot.Params, func(p compile.Param) string { return p.Name })
	for _, p := range f.Slot.Extras {
		args += ", " + p.Name + "=" + p.Name
	}
	call := callee + "(" + strings.TrimPrefix(args, ", ") + ")"
	if f.Among != "" {
		call = fmt.Sprintf("_chosen(%s, %s, %s)", call, f.Among, map[bool]string{true: "True", false: "False"}[f.Place])
	} else if len(f.Slot.Results) == 1 {
		call = fmt.Sprintf("_as_form(%s, %s)", call, formOf(f.Slot.Results[0]))
	}
	value, _ := syntax.ParseExpr(call) // it is made of names that have parsed
	return []*syntax.Stmt{{Kind: syntax.Return, Value: value}}
}

func formOf(t *types.Type) string {
	switch t = t.Required(); t.Kind {
	case types.ArrayKind:
		return "np.asarray"
	case types.ListKind, types.SequenceKind:
		return "list"
	case types.SetKind:
		return "set"
	case types.TupleKind:
		if len(t.Items) > 0 {
			return "(" + joined(t.Items, formOf) + ",)"
		}
	}
	return "None"
}

// describe goes on with the module's docstring.
func describe(t *task.Task) string {
	var text strings.Builder
	fmt.Fprintf(&text, " They are for the task %s. %s\n", t.Name, t.Doc)
	for _, f := range t.Functions {
		names := joined(f.Slot.Params, func(p compile.Param) string { return p.Name })
		if len(f.Slot.Extras) > 0 {
			names += ", *, " + joined(f.Slot.Extras, func(p compile.Param) string { return p.Name })
		}
		callee := "member"
		if len(t.Functions) > 1 {
			callee += "." + f.Name
		}
		fmt.Fprintf(&text, "\n%s(%s)\n    %s\n", callee, names, f.Slot.Doc)
		for _, p := range paramsOf(f) {
			fmt.Fprintf(&text, "    %s\n", strings.TrimSuffix(p.Name+": "+p.Doc, ": "))
		}
	}
	fmt.Fprintf(&text, "\nsolve(member, data) runs the whole task on a dict of fields, and gives %s.\n", t.Problem.SolutionDoc)
	if usesNatives(t) {
		text.WriteString("The task's search is part of geak and not of this module: pass solve your own as native.\n")
	}
	if isScaled(t) {
		text.WriteString("Members expect a map whose longer side is 1: scale(coordinates, ...) gives the fields on that scale.\n")
	}
	return strings.TrimSpace(text.String())
}
