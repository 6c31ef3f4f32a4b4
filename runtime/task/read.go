package task

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/generate"
	"geak/schemas"
)

type reader struct {
	document.Reader
	*Task
}

func read(text string) (*Task, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	r := &reader{Task: &Task{Text: text}}
	block, hasProblem := r.outline(file)
	if hasProblem && len(r.Faults) == 0 {
		if r.Own, err = custom.FromFile(file, text); err != nil {
			return nil, err
		}
		r.module = slices.Clone(r.Own.Scope)
	}
	if block != nil {
		r.readBlock(block)
	} else if len(r.Faults) == 0 {
		r.Fault(diag.Pos{Line: 1, Column: 1}, "missing-task", "the document declares no task", "write `task NAME for PROBLEM:`; 'geak new task FILE' writes an example")
	}
	if len(r.Faults) == 0 {
		r.split()
		r.described = sync.OnceValue(r.describe)
	}
	if len(r.Faults) > 0 {
		return nil, slices.Compact(r.Sorted())
	}
	return r.Task, nil
}

// outline sorts the document's top level.
func (r *reader) outline(file *syntax.File) (block *syntax.Stmt, hasProblem bool) {
	for _, stmt := range r.Open(file) {
		switch {
		case stmt.Kind != syntax.Declaration:
			r.module = append(r.module, stmt)
		case stmt.Name == "portfolio":
			continue
		case stmt.Name == custom.Kind:
			hasProblem = true
		case stmt.Name == Kind && block == nil:
			block = stmt
		default:
			r.Unknown(stmt, custom.Kind, "one "+Kind)
		}
		r.statements = append(r.statements, stmt)
	}
	return block, hasProblem
}

func (r *reader) readBlock(block *syntax.Stmt) {
	line := r.Line(block)
	r.Name = line.Name("the task's name")
	line.Expect("for")
	r.findProblem(line)
	var body []*syntax.Stmt
	r.Doc, body = document.Docstring(line.Body())
	if !line.End() {
		return
	}
	var seen []string
	for _, stmt := range body {
		switch {
		case slices.ContainsFunc(stmt.Decorators, named("block")):
			r.Blocks += format.Stmts(stmt)
		case stmt.Kind != syntax.Declaration:
			r.module = append(r.module, stmt)
		case slices.Contains(seen, stmt.Name):
			r.Fault(stmt.Pos, "duplicate", "a task has one line of "+stmt.Name, "")
		case stmt.Name == "setting":
			r.readSetting(stmt)
		default:
			seen = append(seen, stmt.Name)
			r.readLine(stmt)
		}
	}
	for _, stmt := range r.module {
		r.readFunction(stmt)
	}
	switch {
	case r.solve == nil:
		r.Fault(block.Pos, "missing-function", "the task has no solve", "write `def solve():`, which returns a solution")
	case len(r.solve.Params) > 0:
		r.Fault(r.solve.Pos, "bad-signature", "solve takes no parameters", "it sees the problem's data by the fields' names")
	}
	if len(r.Functions) == 0 && len(r.Faults) == 0 {
		r.Fault(block.Pos, "missing-function", "the task has no function to evolve", "write @evolve above a function that solve calls")
	}
}

func (r *reader) findProblem(line *document.Line) {
	pos := line.Pos()
	name := line.Name("a problem")
	switch {
	case r.Own != nil && r.Own.Kind == name:
		r.Problem = &r.Own.Domain
	case r.Own != nil:
		line.Fail(pos, "unknown-name", "the task is for "+name+", and the document's problem is "+r.Own.Kind, "write `for "+r.Own.Kind+"`")
	case problem.DomainOf(name) == nil:
		var known []string
		for _, d := range problem.Domains() {
			known = append(known, d.Kind)
		}
		mend := cmp.Or(diag.DidYouMean(name, known), "declare it in this file, or use one of: "+strings.Join(known, ", "))
		if len(problem.GoDomains()) == 0 {
			mend += `; a Go program gets the other standard problems by import _ "geak/runtime/domain"`
		}
		line.Fail(pos, "unknown-name", "there is no problem "+name, mend)
	default:
		if r.Problem, r.Own = problem.DomainOf(name), custom.Standard(name); r.Own != nil {
			r.Problem = &r.Own.Domain
		}
	}
}

func (r *reader) readLine(stmt *syntax.Stmt) {
	line := r.Line(stmt)
	texts := func() (texts []string) {
		for len(texts) == 0 || line.Accept(",") || line.More() {
			pos, text := line.Pos(), line.Text("a SPEC or a path")
			if kind := generate.KindOf(text); generate.HasShape(text) && !r.isSpec(text) {
				line.Fail(pos, "unknown-name", text+" is no SPEC of the problem "+r.Problem.Kind, "write "+r.Problem.Kind+text[len(kind):])
			}
			texts = append(texts, text)
		}
		return texts
	}
	switch stmt.Name {
	case "train":
		r.Train = texts()
	case "test":
		r.Test = texts()
	case "baseline":
		pos := line.Pos()
		if r.Baseline = line.Name("a standard task"); !isStandard(r.Baseline) || !strings.HasPrefix(r.Baseline, r.Problem.Kind+".") {
			line.Fail(pos, "unknown-name", r.Baseline+" is no standard task for "+r.Problem.Kind, "")
		}
	case "blocks":
		pos := line.Pos()
		for _, name := range texts() {
			if _, err := schemas.FS.ReadFile("blocks/" + name + ".blocks"); err != nil {
				line.Fail(pos, "unknown-name", "geak has no blocks named "+format.Quote(name), "write a def marked @block")
			}
			r.Blocks += "import " + name + "\n"
		}
	case "fuel":
		r.Fuel = int64(line.Float("the fuel", 1, 1e17))
	default:
		r.Unknown(stmt, "train", "test", "fuel", "baseline", "blocks", "setting", "def")
		return
	}
	line.End()
}

// readSetting reads `setting NAME int|float DEFAULT [from LOW to HIGH] ["TEXT"]`.
func (r *reader) readSetting(stmt *syntax.Stmt) {
	const most = 1e15
	line := r.Line(stmt)
	pos := line.Pos()
	s := Setting{Name: line.Name("the setting's name"), Low: -most, High: most}
	s.Integer = line.OneOf("its type", "int", "float") == 0
	s.Default = line.Float("the default", -most, most)
	if line.Accept("from") {
		s.Low = line.Float("the least value", -most, s.Default)
		line.Expect("to")
		s.High = line.Float("the greatest value", s.Default, most)
	}
	if line.At(syntax.StringWord) {
		s.Doc = line.Text("what it sets")
	}
	switch {
	case r.HasSetting(s.Name) || slices.ContainsFunc(r.Problem.Fields, func(f problem.Field) bool { return f.Name == s.Name }):
		line.Fail(pos, "duplicate", "the name "+s.Name+" is taken", "")
	case s.Integer && s.Default != float64(int64(s.Default)):
		line.Fail(pos, "out-of-range", s.Name+" is an int, and its default is not whole", "")
	}
	if line.End() {
		r.Settings = append(r.Settings, s)
	}
}

// readFunction notes a def that is solve, or is marked.
func (r *reader) readFunction(def *syntax.Stmt) {
	if def.Kind != syntax.Def {
		return
	}
	i := slices.IndexFunc(def.Decorators, isMark)
	switch {
	case def.Name == "solve" && i >= 0:
		r.Fault(def.Pos, "bad-decorator", "solve is the fixed part of a task", "mark a function that it calls")
		fallthrough
	case def.Name == "solve":
		r.solve = def
	case slices.ContainsFunc(r.Functions, func(f *Function) bool { return f.Name == def.Name }):
		r.Fault(def.Pos, "duplicate", "there is another function named "+def.Name, "")
	case i >= 0:
		r.Functions = append(r.Functions, r.readMark(def, def.Decorators[i]))
	}
}

var isMark = named("evolve")

// named gives the test for a decorator of a name, with or without options.
func named(name string) func(*syntax.Expr) bool {
	return func(decorator *syntax.Expr) bool {
		if decorator.Kind == syntax.Call {
			decorator = decorator.Args[0]
		}
		return decorator.Kind == syntax.Name && decorator.Text == name
	}
}

// readMark reads @evolve, or @evolve(scores, choose=PARAMETER).
func (r *reader) readMark(def *syntax.Stmt, mark *syntax.Expr) *Function {
	f := &Function{Name: def.Name, def: def}
	if !def.ReturnsValue() {
		r.Fault(def.Pos, "result", "the seed of "+def.Name+" returns nothing", "return its answer: what it writes to its arguments does not reach the task")
	}
	if mark.Kind != syntax.Call {
		return f
	}
	for _, option := range mark.Args[1:] {
		switch {
		case option.Kind == syntax.Name && option.Text == "scores":
			f.Scores = true
		case option.Kind == syntax.Keyword && (option.Text == "choose" || option.Text == "choose_index") && f.Among == "":
			f.Among, f.Place = option.Args[0].Text, option.Text == "choose_index"
			if !slices.ContainsFunc(def.Params, func(p *syntax.Param) bool { return p.Name == f.Among }) {
				r.Fault(option.Pos, "bad-decorator", option.Text+" must name a parameter of "+def.Name, "")
			}
		default:
			r.Fault(option.Pos, "bad-decorator", "@evolve has no such option", "it takes scores, and choose=PARAMETER or choose_index=PARAMETER")
		}
	}
	return f
}
