package evolve

import (
	"fmt"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/backbone"
	"geak/runtime/document"
	"geak/runtime/eval"
)

// slot is a backbone's slot, with the way to read a program for it.
type slot struct{ *compile.Slot }

// program is a text that compiles for its slot, in the form in which it is run and kept.
type program struct {
	source      string // formatted, with the slot's decorator and a docstring
	description string
	form        string // the same for texts that differ in comments, layout or the function's name
	scores      bool   // it can be perturbed
}

// read checks a text. Its error is a diag.List, with the places of the text as it was written.
func (s *slot) read(text, description string) (*program, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	entry := entryOf(file.Body)
	if entry != nil {
		s.decorate(entry)
	}
	compiled, err := s.compile(text, file, entry)
	if err != nil {
		return nil, err
	}
	p := &program{description: description, scores: backbone.Perturbable(s.Name, compiled)}
	switch doc := syntax.Docstring(entry.Body); {
	case doc == "":
		entry.Body = append(document.Doc(description), entry.Body...)
	case description == "":
		p.description = strings.Join(strings.Fields(doc), " ")
	}
	p.source = format.File(file)
	entry.Name = "entry"
	p.form = format.Canonical(slices.DeleteFunc(file.Body, func(s *syntax.Stmt) bool { return s.Kind == syntax.Import })...)
	return p, nil
}

func (s *slot) compile(text string, file *syntax.File, entry *syntax.Stmt) (*compile.Program, error) {
	options := compile.Options{Unoptimised: true}
	if entry == nil {
		return compile.Source(text, s.Slot, options) // it words the fault
	}
	return compile.Def(file.Body, entry, s.Slot, options)
}

// entryOf is the decorated function or else the last that no other calls, since models often put their
// helpers after the main function.
func entryOf(body []*syntax.Stmt) *syntax.Stmt {
	last, slotName := compile.Entry(body)
	if slotName != "" {
		return last
	}
	called := map[string]bool{}
	for _, stmt := range body {
		syntax.WalkExprs([]*syntax.Stmt{stmt}, func(e *syntax.Expr) bool {
			if stmt.Kind == syntax.Def && e.Kind == syntax.Name && e.Text != stmt.Name {
				called[e.Text] = true
			}
			return true
		})
	}
	for _, stmt := range slices.Backward(body) {
		if stmt.Kind == syntax.Def && !called[stmt.Name] {
			return stmt
		}
	}
	return last
}

// decorate leaves the entry with the slot's decorator alone, so that the program runs as a file of its own.
func (s *slot) decorate(entry *syntax.Stmt) {
	decorator, _ := syntax.ParseExpr(fmt.Sprintf("%s(%s)", s.Decorator, s.Name)) // a slot's name always parses
	entry.Decorators = []*syntax.Expr{decorator}
}

// failure words a failed result. It quotes the line, since the writer never saw the formatted text.
func failure(source string, result eval.Result) string {
	lines := strings.Split(source, "\n")
	if result.Line < 1 || result.Line > len(lines) {
		return result.Error
	}
	message := strings.TrimPrefix(result.Error, fmt.Sprintf("line %d: ", result.Line))
	return fmt.Sprintf("%s\nin the line: %s", message, strings.TrimSpace(lines[result.Line-1]))
}
