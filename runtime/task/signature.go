package task

import (
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/task/internal/pointwise"
)

// Decorator is the one that says which task a program is for, as in @heuristic(tsp.greedy).
const Decorator = "heuristic"

// describe checks the task with its seeds, and gives each function the signature that this shows.
func (t *Task) describe() error {
	check := variant{Options: compile.Options{Unoptimised: true}}
	_, link, err := t.link(nil, check)
	if err != nil {
		return err
	}
	var faults diag.List
	for i, f := range t.Functions {
		found := link.Openings[i].Found
		switch {
		case found.Params == nil:
			faults = append(faults, diag.Diagnostic{Code: "never-called", Pos: f.def.Pos, Message: "solve never calls " + f.Name, Mend: "call it, or take @evolve away"})
		case len(found.Results) == 0:
			faults = append(faults, diag.Diagnostic{Code: "result", Pos: f.def.Pos, Message: "the seed of " + f.Name + " always fails"})
		case f.Scores && f.Among == "" && !found.Scored:
			faults = append(faults, diag.Diagnostic{
				Code: "bad-decorator", Pos: f.def.Pos, Message: f.Name + " returns " + found.Results[0].String() + ", and scores are a number or an array",
				Mend: "write @evolve alone",
			})
		default:
			f.Repeated, f.results, f.Slot = found.Repeated, found.Results, t.slotOf(f, found.Params, found.Results)
			// Noise makes floats of any scores.
			check.noisy = check.noisy || f.Scores && f.Among == "" && found.Results[0].Scalar().Kind != types.FloatKind
		}
	}
	if faults != nil {
		return faults
	}
	if check.noisy {
		_, _, err = t.link(nil, check)
	}
	if faults, ok := err.(diag.List); ok { //nolint:errorlint // link does not wrap it
		faults[0].Mend = "the result of an @evolve(scores) function may be floats; if it is a choice, write @evolve alone"
	}
	return err
}

func (t *Task) slotOf(f *Function, params, results []*types.Type) *compile.Slot {
	doc, paramDocs := splitDoc(f.def)
	slot := &compile.Slot{Name: t.Name, Decorator: Decorator, Doc: doc}
	for i, p := range f.def.Params {
		param := compile.Param{Name: p.Name, Doc: paramDocs[p.Name], Type: params[i]}
		if param.Type.Kind == types.SetKind && param.Type.Elem.Kind == types.IntKind {
			param.Type, param.Nodes = types.Array(types.Int, 1), true
		}
		if !p.KeywordOnly {
			slot.Params = append(slot.Params, param)
		} else if p.Name != pointwise.PlacesName {
			slot.Extras = append(slot.Extras, param)
		}
	}
	if f.Among != "" {
		results = []*types.Type{types.Array(types.Float, 1), types.Int}
	}
	for _, result := range results {
		if f.Scores && f.Among == "" {
			result = types.Array(types.Float, result.Rank)
		}
		if !slices.ContainsFunc(slot.Results, func(t *types.Type) bool { return t.String() == result.String() }) {
			slot.Results = append(slot.Results, result)
		}
	}
	return slot
}

// accepted gives the forms of result that the task is written for: the seed's, and None or a number if its
// annotation adds that, as `-> np.ndarray | float | None` does.
func (f *Function) accepted() []*types.Type {
	forms := slices.Clone(f.results)
	if f.Scores {
		forms = slices.Clone(f.Slot.Results)
	}
	for a := f.def.Annotation; a != nil && a.Kind == syntax.Binary; a = a.Args[0] {
		switch a.Args[1].Text {
		case "None":
			forms = append(forms, types.None)
		case "int", "float":
			forms = append(forms, types.Float)
		}
	}
	return forms
}

// splitDoc takes the lines of the form `PARAMETER: TEXT` out of a function's docstring. An indented line
// goes on with the one before it.
func splitDoc(def *syntax.Stmt) (doc string, params map[string]string) {
	params, current := map[string]string{}, ""
	for line := range strings.Lines(syntax.Docstring(def.Body)) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case text != "" && slices.ContainsFunc(def.Params, func(p *syntax.Param) bool { return p.Name == name }):
			current, params[name] = name, text
		case current != "" && strings.HasPrefix(line, " "):
			params[current] += " " + strings.TrimSpace(line)
		default:
			current, doc = "", doc+line
		}
	}
	return strings.Join(strings.Fields(doc), " "), params
}

func mentions(body []*syntax.Stmt, name string) (found bool) {
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Name && e.Text == name
		return !found
	})
	return found
}

// Decorate marks a program's entries with the task's name, in place of any other such mark.
func (t *Task) Decorate(program []*syntax.Stmt) {
	for _, def := range t.Entries(program) {
		compile.Mark(def, Decorator, t.Name)
	}
}
