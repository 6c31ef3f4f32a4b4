package evolve

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/eval"
	"geak/runtime/task"
)

// slot is the place of a run's heuristics or of its mutators, with the way to read a program for it.
type slot struct {
	*compile.Slot
	task *task.Task // nil for mutators
}

// program is the tree of a text for a slot.
type program struct {
	file   *syntax.File
	entry  *syntax.Stmt // the first that the slot runs; nil if the text has none
	named  bool         // the slot finds its functions by their names
	scores bool         // it can be perturbed; read sets it
}

// parse also gives the text the slot's decorator, so that the program runs as a file of its own.
func (s *slot) parse(text string) (*program, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	p := &program{file: file}
	if s.task == nil {
		if p.entry, _ = compile.Entry(file.Body); p.entry != nil {
			compile.Mark(p.entry, s.Decorator, s.Name)
		}
		return p, nil
	}
	entries := s.task.Entries(file.Body)
	for _, f := range s.task.Functions {
		p.entry = cmp.Or(p.entry, entries[f])
	}
	p.named = len(s.task.Functions) > 1
	s.task.Decorate(file.Body)
	return p, nil
}

// read parses and checks a text. Its error is a diag.List, with the places of the text as it was written.
func (s *slot) read(text string) (*program, error) {
	p, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	if s.task == nil {
		_, err = compile.File(p.file, s.Slot, compile.Options{Unoptimised: true})
		return p, err
	}
	linked, err := s.task.Link(p.source(""), nil) // the code that its solves will find
	if err != nil {
		_, placed := s.task.Check(p.file.Body)
		return nil, cmp.Or(placed, err)
	}
	p.scores = linked.Scores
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

// changeMark opens the built-in synthesizer's note, in a docstring, of its last edit.
const changeMark = "Changed:"

func withoutChange(description string) string {
	idea, _, _ := strings.Cut(description, changeMark)
	return strings.TrimSpace(idea)
}

func (p *program) dropDocstring() { _, p.entry.Body = document.Docstring(p.entry.Body) }

// quoted is a kept program's text as a model sees it, with no note of an edit to a version that it never saw.
func (s *slot) quoted(source string) string {
	p, err := s.parse(source)
	if err != nil || !strings.Contains(p.docstring(), changeMark) {
		return source
	}
	description := withoutChange(p.docstring())
	p.dropDocstring()
	return p.source(description)
}

// form is the same for texts that differ only in comments, layout, imports or the function's name.
func (p *program) form() string {
	var body []*syntax.Stmt
	for _, stmt := range p.file.Body {
		if stmt == p.entry && !p.named {
			renamed := *stmt
			renamed.Name, stmt = "entry", &renamed
		}
		if stmt.Kind != syntax.Import {
			body = append(body, stmt)
		}
	}
	return format.Canonical(body...)
}

// shareOfLine finds the costly lines that a message of spent fuel names, as in "line 7 (60%)".
var shareOfLine = regexp.MustCompile(`(task's )?line (\d+) \(`)

// failure words a failed result. It quotes the lines, since the writer never saw the formatted text.
func (r *run) failure(source string, result eval.Result) string {
	lines, whose := strings.Split(source, "\n"), "the"
	if result.InTask {
		lines, whose = strings.Split(diag.PlainLines(r.target.Text), "\n"), "the task's"
	}
	if result.Line < 1 || result.Line > len(lines) {
		return result.Error
	}
	message := strings.TrimPrefix(result.Error, fmt.Sprintf("line %d: ", result.Line))
	message = shareOfLine.ReplaceAllStringFunc(message, func(mention string) string {
		number, _ := strconv.Atoi(shareOfLine.FindStringSubmatch(mention)[2])
		if result.InTask || strings.HasPrefix(mention, "task's") || number < 1 || number > len(lines) {
			return mention
		}
		return "`" + abridged(lines[number-1], 80) + "` ("
	})
	return fmt.Sprintf("%s\nin %s line: %s", message, whose, strings.TrimSpace(lines[result.Line-1]))
}
