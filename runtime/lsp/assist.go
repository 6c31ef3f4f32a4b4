package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"geak/lang/diag"
	"geak/runtime/internal/lazy"
	"geak/runtime/problem"
	"geak/runtime/program/runnable"
	"geak/runtime/task"
	"geak/stdlib"
)

// valueKinds own the library's methods, and are no modules.
var valueKinds = []string{"ndarray", "list", "set", "dict", "tuple", "sequence", "number"}

// members lists what may follow a qualifier and a dot, or with "" what the library has without one. Values have no
// known types here, so one that is no module may have any method.
func (s *scope) members(qualifier string, dotted bool) (found []symbol) {
	root, rest, _ := strings.Cut(qualifier, ".")
	if s.slot != nil && rest == "" {
		for _, m := range s.slot.Methods[root] {
			found = append(found, symbol{m.Name, root + "." + m.Name + "(" + m.Signature() + ")", m.Doc, protocol.CompletionItemKindMethod})
		}
	}
	prefix := strings.TrimSuffix(cmp.Or(s.imports[root], root)+"."+rest, ".") + "."
	if !dotted {
		prefix = ""
	}
	var methods []symbol
	for _, b := range stdlib.Builtins() {
		owner, method, _ := strings.Cut(b.Name, ".")
		isMethod := method != "" && slices.Contains(valueKinds, owner)
		if isMethod || b.Method {
			methods = append(methods, builtinSymbol(method, b))
		}
		if name, within := strings.CutPrefix(b.Name, prefix); within && !isMethod && s.find(root).name == "" {
			if module, _, deeper := strings.Cut(name, "."); deeper {
				found = append(found, symbol{name: module, kind: protocol.CompletionItemKindModule})
			} else {
				found = slices.Insert(found, 0, builtinSymbol(name, b)) // before a module of that name
			}
		}
	}
	if found == nil {
		return methods
	}
	return found
}

func builtinSymbol(name string, b *stdlib.Builtin) symbol {
	if b.Property {
		return symbol{name, b.Name, b.Doc, protocol.CompletionItemKindConstant}
	}
	return symbol{name, b.Name + "(" + b.Params + ")", b.Doc, protocol.CompletionItemKindFunction}
}

// find gives the innermost symbol of a name, or the zero one.
func (s *scope) find(name string) symbol {
	for _, found := range slices.Backward(s.symbols) {
		if found.name == name {
			return found
		}
	}
	return symbol{}
}

// slotSymbol describes a task, the slot of a mutator, a role or a problem. Its name is "" if there is none.
func (s *scope) slotSymbol(name string) symbol {
	t, err := task.Named(name)
	if s.task != nil && s.task.Name == name {
		t, err = s.task, nil
	}
	if err == nil {
		described := symbol{name, "task " + name + " for " + t.Problem.Kind, t.Doc, protocol.CompletionItemKindClass}
		for _, f := range t.Functions {
			described.doc += "\n\n" + f.Name + ": " + f.Slot.Doc
			for _, p := range slices.Concat(f.Slot.Params, f.Slot.Extras) {
				described.doc += "\n    " + strings.TrimSuffix(p.Name+": "+p.Doc, ": ")
			}
		}
		return described
	}
	if d := problem.DomainOf(name); d != nil {
		return symbol{name, "problem " + name, d.Doc + "\n\nA solution is " + d.SolutionDoc + ".", protocol.CompletionItemKindClass}
	}
	if slot := runnable.SlotNamed(name); slot != nil {
		return symbol{name, "@" + slot.Decorator + "(" + name + ")", slot.Doc, protocol.CompletionItemKindClass}
	}
	return symbol{}
}

var (
	// The text of a line before the name of a slot, or of a problem.
	beforeSlot    = lazy.Regexp(`^\W*(@(heuristic|mutator|operator)\(\s*"?|portfolio +\S+ +for +|baseline +)$`)
	beforeProblem = lazy.Regexp(`^task +\S+ +for +$`)
	literal       = lazy.Regexp(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)
)

func (f *file) hover(p protocol.Position) *protocol.Hover {
	line, at := f.place(p)
	text, s := f.lines[line], f.scopeAt(line, len(f.lines[line]))
	from, to := dottedStart(text, at), wordEnd(text, at)
	dot := strings.LastIndexByte(text[from:to], '.')
	name := text[from+dot+1 : to]
	var found []symbol
	switch path := s.imports[name]; {
	case beforeSlot().MatchString(text[:from]) || beforeProblem().MatchString(text[:from]):
		for to < len(text) && text[to] == '.' {
			to = wordEnd(text, to+1)
		}
		dot, name = -1, text[from:to]
		found = []symbol{cmp.Or(s.slotSymbol(name), s.find(name))}
	case strings.Contains(literal().ReplaceAllString(text[:from], ""), "#"):
	case dot >= 0:
		found = s.members(text[from:from+dot], true)
	case s.find(name).name != "":
		found = []symbol{s.find(name)}
	case strings.Contains(path, "."):
		last := strings.LastIndexByte(path, '.')
		found, name = s.members(path[:last], true), path[last+1:]
	default:
		found = s.members("", false)
	}
	var parts []string
	for _, symbol := range found {
		if symbol.name == name && symbol.signature != "" {
			parts = append(parts, "```python\n"+plain(symbol.signature)+"\n```\n"+markdown(symbol.doc))
		}
	}
	if parts == nil {
		return nil
	}
	content := protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(parts, "\n\n")}
	return &protocol.Hover{Contents: content, Range: new(f.span(line, from+dot+1, to))}
}

func plain(text string) string { return strings.ReplaceAll(diag.Printable(text), "```", "'''") }

var markup = lazy.Regexp("[\\\\`*\\[<&~]|\\b_|_\\b")

// markdown keeps a docstring text, so that it can hold no link or picture.
func markdown(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		escaped := markup().ReplaceAllString(diag.Printable(strings.TrimSpace(line)), `\$0`)
		if strings.HasPrefix(line, "    ") && escaped != "" {
			escaped = "- " + escaped
		}
		lines = append(lines, escaped)
	}
	return strings.Join(lines, "\n")
}

// keywords has those that start a line of each kind of block.
var keywords = map[string]string{
	"":          "format problem task portfolio schema snapshot",
	"problem":   "data size solution distribution",
	"task":      "train test fuel baseline blocks setting evolve",
	"portfolio": "member",
	"schema":    "category role transition forbid axis threshold rule",
	"snapshot":  "entry edge threshold rule",
}

const pythonKeywords = "and assert break continue def del elif else except finally for from global if import in is lambda " +
	"nonlocal not or pass raise return try while with False None True"

func (f *file) completions(p protocol.Position) []protocol.CompletionItem {
	line, at := f.place(p)
	text, s := f.lines[line], f.scopeAt(line, at)
	from := dottedStart(text, at)
	var found []symbol
	switch dot := strings.LastIndexByte(text[from:at], '.'); {
	case beforeSlot().MatchString(text[:from]):
		names := runnable.SlotNames()
		if s.task != nil {
			names = append(names, s.task.Name)
		}
		for _, name := range names {
			isTask := !slices.Contains(names[len(task.Names()):], name) || s.task != nil && name == s.task.Name
			if isMutator := task.MutatedKind(name) != ""; isMutator == strings.Contains(text, "@mutator") &&
				(isMutator || isTask != strings.Contains(text, "@operator")) {
				found = append(found, s.slotSymbol(name))
			}
		}
	case beforeProblem().MatchString(text[:from]):
		for _, d := range problem.Domains() {
			found = append(found, s.slotSymbol(d.Kind))
		}
	case strings.ContainsAny(literal().ReplaceAllString(text[:from], ""), `#"'`), from < at && '0' <= text[from] && text[from] <= '9':
	case dot >= 0:
		found, from = s.members(text[from:from+dot], true), from+dot+1
	default:
		found = s.unqualified(isDocument().MatchString(f.text))
	}
	items, seen := []protocol.CompletionItem{}, map[string]bool{"": true}
	for _, symbol := range found {
		if !seen[symbol.name] {
			seen[symbol.name] = true
			items = append(items, protocol.CompletionItem{
				Label: symbol.name, Kind: &symbol.kind, Detail: &symbol.signature, Documentation: symbol.doc,
				TextEdit: protocol.TextEdit{Range: f.span(line, from, at), NewText: symbol.name},
			})
		}
	}
	return items
}

// unqualified lists the names that need no dot, the innermost first.
func (s *scope) unqualified(inDocument bool) []symbol {
	found := slices.Clone(s.symbols)
	slices.Reverse(found)
	for _, name := range slices.Sorted(maps.Keys(s.imports)) {
		found = append(found, symbol{name: name, signature: s.imports[name], kind: protocol.CompletionItemKindReference})
	}
	words := pythonKeywords
	if inDocument {
		words += " " + keywords[append([]string{""}, s.blocks...)[len(s.blocks)]]
	}
	for word := range strings.FieldsSeq(words) {
		found = append(found, symbol{name: word, kind: protocol.CompletionItemKindKeyword})
	}
	return append(found, s.members("", false)...)
}
