package lsp

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/program/runnable"
	"geak/runtime/task"
)

// A symbol is a name with what hover and completion say of it.
type symbol struct {
	name, signature, doc string
	kind                 protocol.CompletionItemKind
}

// A scope is what a line of a file can name, apart from the library.
type scope struct {
	symbols []symbol          // inner ones last
	imports map[string]string // the library's path for each name
	blocks  []string          // the keywords of the declarations round the line; "def" for a function
	task    *task.Task        // that the text holds, or that a program is for; may be nil
	slot    *compile.Slot     // has the methods of the host objects in reach
}

// repaired parses a text with its faulty lines blanked, if a few will do. The line that is being typed is the
// likeliest cause of a fault further down.
func (f *file) repaired(typing int) (body []*syntax.Stmt, text string) {
	const attempts = 8
	lines := slices.Clone(f.lines)
	for attempt := range attempts {
		text = strings.Join(lines, "\n")
		file, err := syntax.Parse(text)
		faults, _ := errors.AsType[diag.List](err)
		if len(faults) == 0 {
			return file.Body, text
		}
		at := min(max(faults[0].Pos.Line, 1), len(lines)) - 1
		if attempt == 0 && at >= typing {
			at = typing
		}
		margin, blank := indentOf(lines[at]), "pass"
		next := slices.IndexFunc(lines[at+1:], func(line string) bool { return strings.TrimSpace(line) != "" })
		if next >= 0 && len(indentOf(lines[at+1+next])) > len(margin) {
			blank = "if True:"
		}
		if lines[at] == margin+blank {
			margin, blank = "", ""
		}
		lines[at] = margin + blank
	}
	return nil, ""
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (f *file) scopeAt(line, at int) *scope {
	s := &scope{imports: map[string]string{"numpy": "np"}}
	body, text := f.repaired(line)
	if isDocument().MatchString(text) {
		s.task, _ = task.Parse(text) // without it, parameters lack their types
	} else if found := mark().FindStringSubmatch(f.text); found != nil {
		if p := f.taskBeside(found[1]); p != nil {
			s.task = p.Task
		}
	}
	s.enter(body, diag.Pos{Line: line + 1, Column: 1 + min(at, len(indentOf(f.lines[line])))})
	return s
}

// enter adds the names of a block, and goes on into the statement that holds a line with some indentation.
func (s *scope) enter(body []*syntax.Stmt, pos diag.Pos) {
	var holder *syntax.Stmt
	for _, name := range document.Assigned(slices.DeleteFunc(slices.Clone(body), isDeclaration)) {
		s.symbols = append(s.symbols, symbol{name: name, kind: protocol.CompletionItemKindVariable})
	}
	syntax.Walk(body, func(stmt *syntax.Stmt) bool {
		s.declare(stmt)
		if stmt.Pos.Line <= pos.Line {
			if holder = nil; stmt.Pos.Line == pos.Line || stmt.Pos.Column < pos.Column {
				holder = stmt
			}
		}
		return stmt.Kind != syntax.Def && !isDeclaration(stmt)
	})
	switch {
	case holder == nil:
	case holder.Kind == syntax.Def:
		s.blocks = append(s.blocks, "def")
		s.enterFunction(holder, body)
		params := s.symbols[len(s.symbols)-len(holder.Params):]
		s.enter(holder.Body, pos)
		s.symbols = append(s.symbols, params...) // an assignment says less of a parameter
	case isDeclaration(holder) && holder.Pos.Line < pos.Line:
		s.blocks = append(s.blocks, holder.Name)
		if len(holder.Words) >= 3 && holder.Words[1].Text == "for" {
			s.enterFor(holder.Name, holder.Words[2].Text, body)
		}
		s.enter(holder.Body, pos)
	}
}

func isDeclaration(s *syntax.Stmt) bool { return s.Kind == syntax.Declaration }

func (s *scope) declare(stmt *syntax.Stmt) {
	switch {
	case stmt.Kind == syntax.Def:
		s.symbols = append(s.symbols, symbol{stmt.Name, signatureOf(stmt), syntax.Docstring(stmt.Body), protocol.CompletionItemKindFunction})
	case stmt.Kind == syntax.Import:
		for _, alias := range stmt.Aliases {
			if name := cmp.Or(alias.As, alias.Name); alias.As != "" || stmt.Name != "" {
				s.imports[name] = strings.Replace(strings.TrimPrefix(stmt.Name+"."+alias.Name, "."), "numpy", "np", 1)
			}
		}
	case isDeclaration(stmt) && len(stmt.Words) > 0 && slices.Contains([]string{"data", "setting", "problem", "task", "role"}, stmt.Name):
		named := symbol{stmt.Words[0].Text, stmt.Name, syntax.Docstring(stmt.Body), protocol.CompletionItemKindField}
		for _, word := range stmt.Words {
			if word.Kind == syntax.StringWord {
				named.doc = word.Text
			} else {
				named.signature += " " + word.Text
			}
		}
		s.symbols = append(s.symbols, named)
	}
}

func signatureOf(def *syntax.Stmt) string {
	head := &syntax.Stmt{Kind: syntax.Def, Name: def.Name, Params: def.Params}
	signature, _, _ := strings.Cut(format.Canonical(head), ":\n")
	return signature
}

// enterFor adds what `task NAME for PROBLEM` sees, or notes the task of `portfolio NAME for TASK`.
func (s *scope) enterFor(keyword, name string, beside []*syntax.Stmt) {
	if keyword != task.Kind {
		if t, err := task.Named(name); err == nil {
			s.task = t
		}
		return
	}
	d := problem.DomainOf(name)
	if s.task != nil {
		d = s.task.Problem
	}
	if d != nil {
		s.addParams(custom.Params(d.Fields))
	}
	for _, stmt := range beside {
		if isDeclaration(stmt) && stmt.Name == custom.Kind {
			s.enter(stmt.Body, diag.Pos{})
		}
	}
	s.slot = &compile.Slot{Methods: map[string][]compile.Method{"native": task.Natives()}}
	s.symbols = append(s.symbols, symbol{"invalid", "invalid(text)", "ends the solve, and blames the program's last result", protocol.CompletionItemKindFunction})
}

func (s *scope) addParams(params []compile.Param) {
	for _, p := range params {
		s.symbols = append(s.symbols, paramSymbol(p.Name, p))
	}
}

func paramSymbol(name string, p compile.Param) symbol {
	signature := name + ": " + p.Type.String()
	if p.Nodes {
		signature += ", or a set or a list"
	}
	return symbol{name, signature, p.Doc, protocol.CompletionItemKindVariable}
}

// enterFunction adds the parameters of a def, last. If it fills a slot, they are described as the slot's are.
func (s *scope) enterFunction(def *syntax.Stmt, beside []*syntax.Stmt) {
	var offered []compile.Param
	positional := 0
	if slot := s.slotOf(def, beside); slot != nil {
		offered, positional = slices.Concat(slot.Params, slot.Extras), len(slot.Params)
		s.addParams(slot.Globals)
		for _, p := range slot.Extras {
			extra := paramSymbol(p.Name, p)
			extra.doc += "\n\nTo use it, add it to the function's parameters."
			s.symbols = append(s.symbols, extra)
		}
		s.symbols = append(s.symbols, symbol{def.Name, signatureOf(def), strings.TrimSpace(slot.Doc), protocol.CompletionItemKindFunction})
		if slot.Methods != nil {
			s.slot = slot
		}
	}
	if def.Name == "draw" && slices.Contains(s.blocks, custom.Kind) {
		s.slot = &compile.Slot{Methods: custom.CanvasMethods()}
	}
	for i, param := range def.Params {
		k := slices.IndexFunc(offered, func(p compile.Param) bool { return p.Name == param.Name })
		if k < 0 && i < positional {
			k = i
		}
		if k >= 0 {
			s.symbols = append(s.symbols, paramSymbol(param.Name, offered[k]))
			continue
		}
		own := symbol{name: param.Name, kind: protocol.CompletionItemKindVariable}
		if found := regexp.MustCompile(`(?m)^\s*` + param.Name + `: (.*)`).FindStringSubmatch(syntax.Docstring(def.Body)); found != nil {
			own.signature, own.doc = param.Name, found[1]
		}
		s.symbols = append(s.symbols, own)
	}
}

// slotOf gives the slot that a def fills, or nil.
func (s *scope) slotOf(def *syntax.Stmt, beside []*syntax.Stmt) *compile.Slot {
	entry, stated := compile.Entry(beside)
	if t, err := task.Named(stated); err == nil && s.task == nil {
		s.task = t
	}
	switch inTask := slices.Contains(s.blocks, task.Kind); {
	case slices.Index(s.blocks, "def") < len(s.blocks)-1:
	case s.task != nil && task.MutatedKind(stated) != "" && def == entry:
		return task.MutatorSlot(s.task.Problem)
	case s.task != nil && !slices.Contains(s.blocks, custom.Kind):
		entries := s.task.Entries(beside)
		for _, f := range s.task.Functions {
			if inTask && f.Name == def.Name || !inTask && entries[f] == def {
				return f.Slot
			}
		}
	case len(def.Params) >= 2 && def.Params[1].Name == "ctx":
		return cmp.Or(runnable.SlotNamed(stated), runnable.SlotNamed(runnable.AnyRole))
	case def == entry:
		return runnable.SlotNamed(stated)
	}
	return nil
}
