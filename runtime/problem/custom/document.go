// Package custom holds the problems that are written in gk. A document gives the data fields, the form of a
// solution, and the functions that judge one; an instance is a JSON file, or is drawn by the document's
// generate.
//
// Each function is a program of its own, which keeps no state and is lent the data. So nothing that runs
// elsewhere, a task or a program linked into it, can change a verdict.
package custom

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
	"geak/runtime/document"
	"geak/runtime/problem"
)

// Kind is the document.Kind of a problem's document.
const Kind = "problem"

// Problem is a compiled document. It never changes, and any number of goroutines may use it.
type Problem struct {
	// Its Fields are the document's, which are Mutable, and then the lengths that are not fields themselves.
	problem.Domain
	Maximise bool
	// Scope is the Python of the document's top level and of the problem's block.
	Scope []*syntax.Stmt

	text     string
	standard bool            // it ships with geak, and goes by its name
	data     []problem.Field // those that an instance gives
	form     form
	programs [functionCount]*compile.Program
	others   map[string]*compile.Program // the generators of the distribution lines
	prints   bool                        // evaluate or valid may

	violationOnce sync.Once // compiles programs[violation], which few searches need
}

// The keys of an instance that are not data.
const problemKey, nameKey, bestKnownKey = "problem", "name", "best_known"

// Parse reads and compiles a document. It passes over a task or a portfolio that stands beside the problem.
// Its error is a diag.List.
func Parse(text string) (*Problem, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return FromFile(file, text)
}

// FromFile is Parse for a text that is parsed already.
func FromFile(file *syntax.File, text string) (*Problem, error) {
	for _, s := range standard {
		if s.text == text {
			return s.compiled(file), nil
		}
	}
	return compileFile(file, text)
}

func compileFile(file *syntax.File, text string) (*Problem, error) {
	r := &reader{Problem: &Problem{text: text}}
	var block *syntax.Stmt
	for _, stmt := range r.Open(file) {
		switch {
		case stmt.Kind != syntax.Declaration:
			r.Scope = append(r.Scope, stmt)
		case stmt.Name == Kind && block == nil:
			block = stmt
		case stmt.Name != "task" && stmt.Name != "portfolio":
			r.Unknown(stmt, "one "+Kind, "task")
		}
	}
	if block != nil {
		r.readBlock(block)
	} else if len(r.Faults) == 0 {
		r.Fault(diag.Pos{Line: 1, Column: 1}, "missing-problem", "the document declares no problem", "write `problem NAME minimise:`")
	}
	if len(r.Faults) > 0 {
		return nil, slices.Compact(r.Sorted())
	}
	return r.Problem, nil
}

type reader struct {
	document.Reader
	*Problem
	lengths []string // the names that the arrays' shapes use
}

// reserved are the problems that no document could ever be named for. It may take the name of any other
// standard one, which it then hides.
var reserved = []string{"tsp", "cvrp", "jssp", "qap", "nas"}

func (r *reader) readBlock(block *syntax.Stmt) {
	line := r.Line(block)
	pos := line.Pos()
	if r.Kind = line.Name("the problem's name"); slices.Contains(reserved, r.Kind) {
		line.Fail(pos, "reserved-name", r.Kind+" is the name of a built-in problem", "call it my_"+r.Kind)
	}
	r.Maximise = line.More() && line.OneOf("the goal", "minimise", "maximise", "minimize", "maximize")%2 == 1
	var body []*syntax.Stmt
	r.Doc, body = document.Docstring(line.Body())
	line.End()
	var solution *syntax.Stmt
	var distributions []*syntax.Stmt
	for _, stmt := range body {
		switch {
		case stmt.Kind != syntax.Declaration:
			r.Scope = append(r.Scope, stmt)
		case stmt.Name == "data":
			r.readField(stmt)
		case stmt.Name == "distribution":
			distributions = append(distributions, stmt)
		case (stmt.Name == "size" || stmt.Name == "solution") && solution == nil:
			solution = stmt
		default:
			r.Unknown(stmt, "data", "one size or solution", "distribution", "def")
		}
	}
	r.Fields = slices.Clone(r.data)
	for _, name := range r.lengths {
		if r.field(name) == nil {
			r.Fields = append(r.Fields, problem.Field{Name: name, Doc: "a length"})
		}
	}
	if r.readForm(solution, block.Pos); len(r.Faults) == 0 {
		r.compileFunctions(block.Pos)
		r.readDistributions(distributions)
	}
	r.Form, r.SolutionDoc, r.Make, r.Decode = problem.OwnForm, r.form.String(), r.make, decode
}

// readField reads `data NAME int|float [LENGTH [by LENGTH]...] ["TEXT"]`.
func (r *reader) readField(stmt *syntax.Stmt) {
	line := r.Line(stmt)
	pos := line.Pos()
	f := problem.Field{Name: line.Name("the field's name"), Mutable: true}
	f.Float = line.OneOf("the type of its numbers", "int", "float") == 1
	if line.More() && !line.At(syntax.StringWord) {
		f.Shape = readShape(line)
	}
	if line.At(syntax.StringWord) {
		f.Doc = line.Text("what it is")
	}
	for _, name := range f.Shape {
		if name == f.Name || r.field(name) != nil && !isCount(r.field(name)) {
			line.Fail(pos, "duplicate", name+" is a field, and cannot be a length", "")
		} else if !slices.Contains(r.lengths, name) && !isNumber(name) {
			r.lengths = append(r.lengths, name)
		}
	}
	if r.field(f.Name) != nil || !isCount(&f) && slices.Contains(r.lengths, f.Name) ||
		slices.Contains([]string{problemKey, nameKey, bestKnownKey}, f.Name) {
		line.Fail(pos, "duplicate", "the name "+f.Name+" is taken", "")
	}
	if line.End() {
		r.data = append(r.data, f)
	}
}

// readShape reads `LENGTH [by LENGTH]...`.
func readShape(line *document.Line) (shape []string) {
	for len(shape) == 0 || len(shape) < types.MaxRank && line.Accept("by") {
		shape = append(shape, readLength(line))
	}
	return shape
}

func readLength(line *document.Line) string {
	if line.At(syntax.NumberWord) {
		return strconv.Itoa(line.Int("a length", 1, MaxSize))
	}
	return line.Name("a name or a number for a length")
}

func isNumber(length string) bool {
	_, err := strconv.Atoi(length)
	return err == nil
}

// field gives one of the fields that an instance gives, or nil.
func (p *Problem) field(name string) *problem.Field {
	if i := slices.IndexFunc(p.data, func(f problem.Field) bool { return f.Name == name }); i >= 0 {
		return &p.data[i]
	}
	return nil
}

// isCount reports whether a field is one int.
func isCount(f *problem.Field) bool { return f != nil && !f.Float && f.Shape == nil }

func (r *reader) compileFunctions(block diag.Pos) {
	for f := range functionCount {
		def := r.definition(f)
		if def == nil {
			if f == evaluate {
				r.Fault(block, "missing-function", "the problem has no evaluate", "write `def evaluate(s):`, which returns the cost of the solution s")
			}
			continue
		}
		scope := r.Scope
		if f == generate {
			scope = r.withoutData()
		}
		if move := f.move(); move != "" {
			if def = r.withMove(def, move); def == nil {
				continue
			}
		}
		program, err := compile.Def(scope, def, r.signature(f, def), compile.Options{})
		faults, _ := errors.AsType[diag.List](err)
		if r.Faults = append(r.Faults, faults...); err == nil && program.Random() && f != randomSolution && f != generate && f != draw {
			r.Fault(def.Pos, "random-function", def.Name+" draws random numbers, and must give the same answer each time", "")
		}
		if err == nil && (f == evaluate || f == valid) {
			ir.Walk(program.Checked.Body, func(s *ir.Stmt) { r.prints = r.prints || s.Op == ir.ValuePrint })
		}
		if r.programs[f] = program; f == generate {
			r.Generator = &problem.Generator{TwoSizes: len(def.Params) == 2, Draw: r.generated, Default: "50x8"}
			if r.Generator.TwoSizes {
				r.Generator.Default = "20x5x8"
			}
		}
	}
}

// definition finds one of the problem's functions. A def of its name that takes other parameters than it
// could is a helper, as are those of a search where there is none.
func (r *reader) definition(f function) *syntax.Stmt {
	if f == admit {
		return r.admission()
	}
	def := r.def(f)
	if def == nil || f == violation || f > violation && r.form.kind == array {
		return nil
	}
	switch params := len(def.Params); {
	case f >= firstDelta && !slices.Contains(r.form.moves(), blackbox.Name(f-firstDelta)):
		return nil
	case r.form.kind != order && (f == cost || f == neighbors || f == randomSolution && params != 0 ||
		f >= firstDelta && (params < 2 || def.Params[1].Name != "move")):
		return nil
	case f == bound && params != 0, f == describe && params != 1, f == generate && params != 1 && params != 2,
		f == draw && (params != 2 || def.Params[1].Name != canvasName):
		return nil
	default:
		return def
	}
}

// admission is an empty function, whose run is that of the module alone, or nil if that asserts nothing.
func (r *reader) admission() *syntax.Stmt {
	i := slices.IndexFunc(r.Scope, func(s *syntax.Stmt) bool { return s.Kind == syntax.Assert })
	if i < 0 {
		return nil
	}
	pos := r.Scope[i].Pos
	return &syntax.Stmt{Kind: syntax.Def, Name: admit.String(), Pos: pos, Body: []*syntax.Stmt{{Kind: syntax.Pass, Pos: pos}}}
}

// withMove is delta with its second parameter set to one move, so that it compiles to the code
// of that move alone.
func (r *reader) withMove(def *syntax.Stmt, move string) *syntax.Stmt {
	if names := r.form.deltaParams(); len(def.Params) != 2+len(names) {
		r.Fault(def.Pos, "bad-signature", fmt.Sprintf("delta takes %d parameters, not %d", 2+len(names), len(def.Params)),
			"write `def delta(s, move, "+strings.Join(names, ", ")+"):`")
		return nil
	}
	param, special := def.Params[1], *def
	set := &syntax.Stmt{
		Kind: syntax.Assign, Pos: param.Pos,
		Targets: []*syntax.Expr{{Kind: syntax.Name, Pos: param.Pos, Text: param.Name}},
		Value:   &syntax.Expr{Kind: syntax.String, Pos: param.Pos, Text: move},
	}
	special.Params = slices.Delete(slices.Clone(def.Params), 1, 2)
	special.Body = append([]*syntax.Stmt{set}, def.Body...)
	return &special
}
