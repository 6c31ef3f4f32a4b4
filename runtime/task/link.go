package task

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/document"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

// seedLines is added to the lines of the seeds, which are the document's and not the program's.
const seedLines = 1 << 24

// Linked is a task with a program in it, compiled.
type Linked struct {
	*compile.Program
	Scores bool // the program returns scores that noise can change

	interruptible bool // solve asks whether it is interrupted, and then ends by itself
}

// variant says how to link.
type variant struct {
	compile.Options
	noisy   bool
	anyForm bool // results reach the task as they are, and not in the form of the seeds'
}

type linkKey struct {
	task   *Task
	source string
	noisy  bool
}

// compiled lets a program that was checked run without being compiled again.
var compiled = eval.NewCache[linkKey, *Linked](512)

// Link compiles the task with a program, or with its seeds if the source is "". The source's syntax tree
// may be given too. A fault in the program is a diag.List.
func (t *Task) Link(source string, file *syntax.File) (*Linked, error) {
	return t.cachedLink(source, file, false)
}

func (t *Task) cachedLink(source string, file *syntax.File, noisy bool) (*Linked, error) {
	return compiled.Get(linkKey{t, source, noisy}, func() (linked *Linked, err error) {
		if source == "" {
			linked, _, err = t.link(nil, variant{noisy: noisy})
			return linked, err
		}
		if file == nil {
			if file, err = syntax.Parse(source); err != nil {
				return nil, err
			}
		}
		return t.linkProgram(file.Body, variant{noisy: noisy})
	})
}

// Check is Link for a program that is only to be checked, which is quicker. Nothing is kept.
func (t *Task) Check(program []*syntax.Stmt) (*Linked, error) {
	return t.linkProgram(program, variant{Options: compile.Options{Unoptimised: true}})
}

func (t *Task) linkProgram(program []*syntax.Stmt, v variant) (*Linked, error) {
	if err := compile.CheckPython(program); err != nil {
		return nil, err
	}
	if len(t.Entries(program)) == 0 {
		return nil, diag.List{{Code: "no-function", Pos: diag.Pos{Line: 1, Column: 1}, Message: "there is no function to run", Mend: t.wantedDefs()}}
	}
	if slices.ContainsFunc(t.Functions, func(f *Function) bool { return f.Among == "" }) {
		if err := t.described(); err != nil {
			return nil, err
		}
	}
	linked, _, err := t.linkFitting(program, v)
	return linked, err
}

// linkFitting is link, but a result that is unlike the seed's passes if the task's code can use it as it is,
// such as a tuple that it sorts by. A standard task states all its forms.
func (t *Task) linkFitting(program []*syntax.Stmt, v variant) (*Linked, *compile.Link, error) {
	linked, link, err := t.link(program, v)
	if faults, ok := errors.AsType[diag.List](err); ok && faults[0].Code == "result" && !t.Standard && !strings.Contains(faults[0].Message, "returns None") {
		v.anyForm = true
		if linked, link, err := t.link(program, v); err == nil {
			return linked, link, nil
		}
	}
	return linked, link, err
}

func (t *Task) wantedDefs() string {
	if len(t.Functions) == 1 {
		return "write a def for the task " + t.Name
	}
	var names []string
	for _, f := range t.Functions {
		names = append(names, f.Name)
	}
	return "write a def named " + strings.Join(names, " or ")
}

// Entries finds the defs of a program that replace the task's functions. Where the task has several they go
// by name, or else by their parameters' names, and those that the program lacks keep their seeds.
func (t *Task) Entries(program []*syntax.Stmt) map[*Function]*syntax.Stmt {
	entries := map[*Function]*syntax.Stmt{}
	for _, f := range t.Functions {
		def := document.LastDef(program, f.Name)
		if len(t.Functions) == 1 {
			def = compile.EntryNamed(program, f.Name)
		} else if def == nil {
			def = t.lookalike(program, f)
		}
		if def != nil {
			entries[f] = def
		}
	}
	return entries
}

// lookalike finds the program's last def that nothing else calls, and whose parameters are named as those of
// f and of no other function of the task. One parameter says too little.
func (t *Task) lookalike(program []*syntax.Stmt, f *Function) *syntax.Stmt {
	alike := func(def *syntax.Stmt, f *Function) bool {
		names := positionalNames(def)
		return len(names) > 1 && slices.Equal(names, positionalNames(document.LastDef(t.scope, f.Name)))
	}
	for _, def := range slices.Backward(program) {
		calls := func(s *syntax.Stmt) bool {
			return s != def && s.Kind == syntax.Def && slices.Contains(document.FreeNames(s), def.Name)
		}
		claims := func(other *Function) bool { return other != f && (other.Name == def.Name || alike(def, other)) }
		if def.Kind == syntax.Def && alike(def, f) && !slices.ContainsFunc(t.Functions, claims) && !slices.ContainsFunc(program, calls) {
			return def
		}
	}
	return nil
}

func positionalNames(def *syntax.Stmt) (names []string) {
	for _, p := range def.Params {
		if !p.KeywordOnly {
			names = append(names, p.Name)
		}
	}
	return names
}

// link compiles solve with a program, which may be nil, and the seeds of the functions that it leaves.
func (t *Task) link(program []*syntax.Stmt, v variant) (*Linked, *compile.Link, error) {
	guest := &compile.Guest{Body: compile.Stateful(program)}
	seeds := &compile.Guest{Body: slices.Clone(compile.Stateful(t.seeds)), Trusted: true, LineOffset: seedLines}
	slot, link, entries := t.slot(), &compile.Link{}, t.Entries(guest.Body)
	if v.noisy {
		link.Noise = len(slot.Globals) - 1
	}
	var first *syntax.Stmt
	for _, f := range t.Functions {
		o := &compile.Opening{Def: document.LastDef(t.scope, f.Name), Guest: guest, Entry: entries[f], Scores: f.Scores, Among: f.Among, Place: f.Place}
		if o.Entry == nil {
			o.Guest, o.Entry = seeds, document.LastDef(seeds.Body, f.Name)
			if seed := *o.Entry; !v.Unoptimised { // a check must show the types of all arguments
				seed.Params = neededParams(&seed)
				seeds.Body[slices.Index(seeds.Body, o.Entry)], o.Entry = &seed, &seed
			}
		} else if first = cmp.Or(first, o.Entry); f.Among == "" && !v.anyForm {
			o.Like = f.accepted()
		}
		link.Openings = append(link.Openings, o)
	}
	scope := t.answered(link, !v.Unoptimised)
	code, err := compile.Linked(scope, document.LastDef(scope, "solve"), slot, link, v.Options)
	if faults, ok := errors.AsType[diag.List](err); ok {
		return nil, nil, t.explained(faults, first)
	} else if err != nil {
		return nil, nil, err
	}
	scores := slices.ContainsFunc(link.Openings, func(o *compile.Opening) bool { return o.Found.Scored })
	return &Linked{Program: code, Scores: scores, interruptible: code.Calls(nativeName + ".interrupted")}, link, nil
}

// explained adds what the checker cannot know to the faults of a program whose first function is entry, or
// of the document if that is nil.
func (t *Task) explained(faults diag.List, entry *syntax.Stmt) diag.List {
	for i := range faults {
		d := &faults[i]
		if entry != nil && d.Pos == t.solve.Pos && (d.Code == "too-large" || d.Code == "unstable-type") {
			d.Pos = entry.Pos
		}
		switch name, undefined := strings.CutSuffix(d.Message, " is not defined"); {
		case undefined && t.defines(name) && entry == nil:
			d.Mend = name + " belongs to the task, and a function that evolves sees only its arguments: pass it as one"
		case undefined && t.defines(name):
			d.Mend = name + " belongs to the task, and a function that evolves sees only its arguments"
		case undefined && entry == nil && slices.Contains([]string{"evaluate", "valid", "bound"}, name):
			d.Mend = "a task sees the functions of its own document, and only the fields of a standard problem: define " + name + " here"
		case d.Code == "result" && entry == nil:
			if returned, _, found := strings.Cut(d.Message, ", but the task "+t.Name+" needs "); found {
				d.Message = "solve returns no solution: it returns " + strings.TrimPrefix(returned, "the function returns ")
				d.Mend = "a solution is " + t.Problem.SolutionDoc
			}
		}
	}
	return faults
}

// defines reports whether solve sees a name that is no builtin.
func (t *Task) defines(name string) bool {
	return document.LastDef(t.scope, name) != nil || slices.Contains(document.Assigned(t.scope), name) ||
		slices.ContainsFunc(t.slot().Globals, func(p compile.Param) bool { return p.Name == name })
}

// slot is that of solve. Its globals are the problem's fields, the settings, and last the natives.
func (t *Task) slot() *compile.Slot {
	slot := &compile.Slot{Name: "the task " + t.Name, Globals: custom.Params(t.Problem.Fields), Methods: natives}
	for _, s := range t.Settings {
		slot.Globals = append(slot.Globals, custom.Params([]problem.Field{{Name: s.Name, Float: !s.Integer}})...)
	}
	name := nativeName
	if slices.ContainsFunc(slot.Globals, func(p compile.Param) bool { return p.Name == name }) {
		name = "" // a field hides it
	}
	slot.Globals = append(slot.Globals, compile.Param{Name: name, Type: types.Host(nativeName)})
	switch {
	case t.Own != nil:
		slot.Results = t.Own.Results()
	case t.Problem.Form == problem.RowsForm:
		slot.Results = []*types.Type{compile.IntLists}
	default:
		slot.Results = []*types.Type{types.List(types.Int)}
	}
	return slot
}
