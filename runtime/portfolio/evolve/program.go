package evolve

import (
	"fmt"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/backbone"
	"geak/runtime/document"
	"geak/runtime/eval"
)

// slot is a backbone's slot, with the way to read a program for it.
type slot struct{ *compile.Slot }

// program is the tree of a text for a slot.
type program struct {
	file   *syntax.File
	entry  *syntax.Stmt // nil if the text has no function
	scores bool         // it can be perturbed; read sets it
}

func (s *slot) parse(text string) (*program, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	p := &program{file: file}
	if p.entry, _ = compile.Entry(file.Body); p.entry != nil {
		s.decorate(p.entry)
	}
	return p, nil
}

// read parses and checks a text. Its error is a diag.List, with the places of the text as it was written.
func (s *slot) read(text string) (*program, error) {
	p, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	if p.entry == nil {
		return nil, diag.List{{Code: "no-function", Pos: diag.Pos{Line: 1, Column: 1}, Message: "the text defines no function"}}
	}
	compiled, err := compile.Def(p.file.Body, p.entry, s.Slot, compile.Options{Unoptimised: true})
	if err != nil {
		return nil, err
	}
	p.scores = backbone.Perturbable(s.Name, compiled)
	return p, nil
}

func (p *program) docstring() string {
	return strings.Join(strings.Fields(syntax.Docstring(p.entry.Body)), " ")
}

// source is the formatted text. A function that has no docstring gets the description as one.
func (p *program) source(description string) string {
	if p.docstring() == "" {
		p.entry.Body = append(document.Doc(description), p.entry.Body...)
	}
	return format.File(p.file)
}

// form is the same for texts that differ only in comments, layout, imports or the function's name.
func (p *program) form() string {
	var body []*syntax.Stmt
	for _, stmt := range p.file.Body {
		if stmt == p.entry {
			renamed := *stmt
			renamed.Name, stmt = "entry", &renamed
		}
		if stmt.Kind != syntax.Import {
			body = append(body, stmt)
		}
	}
	return format.Canonical(body...)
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
