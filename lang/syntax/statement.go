package syntax

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/diag"
)

// builder turns the grammar's rules into statements, and refuses what the grammar is too loose to.
type builder struct {
	notes map[int]*Notes
	depth int
}

// takeNotes gives the comments of a line to the first statement that asks.
func (b *builder) takeNotes(line int) *Notes {
	notes := b.notes[line]
	delete(b.notes, line)
	return notes
}

func (b *builder) block(rules []*statementRule) []*Stmt {
	body := make([]*Stmt, 0, len(rules))
	var decorators []*statementRule
	for _, r := range rules {
		if r.Decorator != nil {
			decorators = append(decorators, r)
			continue
		}
		if len(decorators) > 0 && r.Def == nil {
			break
		}
		if r.Simple != nil {
			body = b.appendSimple(body, r.Simple)
			continue
		}
		s := &Stmt{Pos: position(r.Pos), Notes: b.takeNotes(r.Pos.Line)}
		switch {
		case r.Control != nil:
			b.control(s, r.Control)
		case r.Def != nil:
			b.def(s, r.Def, decorators)
		case r.Try != nil:
			b.try(s, r.Try)
		case r.With != nil:
			s.Kind, s.Value, s.Targets = With, r.With.Context.tree, boundBy(s, r.With.Name)
			s.Body = b.suite(s, r.With.Body)
		default:
			b.declaration(s, r.Declaration)
		}
		body, decorators = append(body, s), nil
	}
	if len(decorators) > 0 {
		fail(decorators[0].Pos, codeSyntax, "this decorator is not followed by a def", "put the function directly below it")
	}
	return body
}

func (b *builder) suite(owner *Stmt, r *suiteRule) []*Stmt {
	if b.depth++; b.depth > MaxBlockDepth {
		failBlocksTooDeep(owner.Pos)
	}
	body := b.appendSimple(b.block(r.Block), r.Inline)
	b.depth--
	return body
}

func (b *builder) control(s *Stmt, r *controlRule) {
	switch r.Keyword {
	case "if":
		s.Kind, s.Value = If, r.Condition.tree
	case "while":
		s.Kind, s.Value = While, r.Condition.tree
	default:
		s.Kind, s.Targets, s.Value = For, []*Expr{r.Target.tree}, r.Source.tree
	}
	s.Body = b.suite(s, r.Body)
	depth := b.depth
	for _, other := range r.Others {
		notes := b.takeNotes(other.Pos.Line)
		switch {
		case s.Else != nil, other.Condition != nil && s.Kind != If:
			fail(other.Pos, codeSyntax, "this branch belongs to no if", "check its indentation, and put else last")
		case other.Condition == nil:
			if s.ElseNotes = notes; notes == nil {
				s.ElseNotes = &Notes{}
			}
			s.Else = b.suite(s, other.Body)
		default:
			s.Else = []*Stmt{{Kind: If, Pos: position(other.Pos), Value: other.Condition.tree, Notes: notes}}
			s = s.Else[0]
			b.depth++
			s.Body = b.suite(s, other.Body)
		}
	}
	b.depth = depth
}

func (b *builder) try(s *Stmt, r *tryRule) {
	s.Kind, s.Body = Try, b.suite(s, r.Body)
	last := s
	for _, rule := range r.Clauses {
		clause := &Stmt{Kind: keywordKind(rule.Keyword), Pos: position(rule.Pos), Notes: b.takeNotes(rule.Pos.Line)}
		if clause.Targets = boundBy(clause, rule.Name); rule.Classes != nil {
			clause.Value = rule.Classes.tree
		}
		afterExcept := last.Kind == Except && (clause.Kind != Except || last.Value != nil)
		if !afterExcept && (clause.Kind <= last.Kind || clause.Kind == TryElse) || clause.Value == nil && rule.Name != "" {
			fail(rule.Pos, codeSyntax, "this clause cannot stand here", "the order is except CLASS as NAME, a bare except, else, finally")
		}
		clause.Body = b.suite(clause, rule.Body)
		s.Clauses, last = append(s.Clauses, clause), clause
	}
	if last == s {
		failAt(s.Pos, codeSyntax, "this try has no except or finally", "add one, lined up with the try")
	}
}

// boundBy gives the targets of a statement that may end in "as name".
func boundBy(s *Stmt, name string) []*Expr {
	if name == "" {
		return nil
	}
	return []*Expr{{Kind: Name, Pos: s.Pos, Text: name}}
}

func (b *builder) def(s *Stmt, r *defRule, decorators []*statementRule) {
	s.Kind, s.Name, s.Params = Def, r.Name, r.Parameters.list
	if r.Result != nil {
		s.Annotation = r.Result.tree
	}
	var above []string
	for _, d := range decorators {
		s.Decorators = append(s.Decorators, d.Decorator.tree)
		if notes := b.takeNotes(d.Pos.Line); notes != nil {
			if above = append(above, notes.Before...); notes.Trailing != "" {
				above = append(above, notes.Trailing)
			}
		}
	}
	if above != nil {
		if s.Notes == nil {
			s.Notes = &Notes{}
		}
		s.Notes.Before = slices.Concat(above, s.Notes.Before)
	}
	s.Body = b.suite(s, r.Body)
}

func (b *builder) declaration(s *Stmt, r *declarationRule) {
	s.Kind, s.Name = Declaration, r.Head[0].Value
	for _, t := range r.Head[1:] {
		if t.Type == whenToken {
			s.When = &Word{Kind: StringWord, Pos: position(t.Pos), Text: t.Value}
		} else {
			s.Words = append(s.Words, word(t))
		}
	}
	if r.Body != nil {
		s.Body = b.suite(s, r.Body)
	}
}

func (b *builder) appendSimple(body []*Stmt, rules []*simpleRule) []*Stmt {
	for _, r := range rules {
		s := &Stmt{Pos: position(r.Pos), Notes: b.takeNotes(r.Pos.Line)}
		switch {
		case r.First != nil:
			assignment(s, r)
		case r.Keyword != "":
			keywordStatement(s, r)
		case r.All:
			s.Kind, s.Name, s.Aliases = Import, r.Module, []Alias{{Name: "*"}}
		default:
			s.Kind, s.Name = Import, r.Module
			for _, alias := range slices.Concat(r.Imports, r.Names) {
				s.Aliases = append(s.Aliases, Alias(*alias))
			}
		}
		body = append(body, s)
	}
	return body
}

// assignment builds a statement that starts with an expression.
func assignment(s *Stmt, r *simpleRule) {
	s.Kind, s.Value = Eval, r.First.tree
	for _, value := range r.Values {
		s.Kind, s.Targets, s.Value = Assign, append(s.Targets, s.Value), value.tree
	}
	if r.Operand != nil {
		s.Kind, s.Name = AugAssign, strings.TrimSuffix(r.Operator, "=")
		s.Targets, s.Value = []*Expr{s.Value}, r.Operand.tree
	}
	if r.Annotation != nil {
		if s.Annotation = r.Annotation.tree; s.Kind == Eval {
			s.Kind, s.Targets, s.Value = Assign, []*Expr{s.Value}, nil
		}
	}
	for _, target := range s.Targets {
		checkTarget(target)
	}
	if s.Kind == AugAssign || s.Annotation != nil {
		if kind := s.Targets[0].Kind; kind == Tuple || kind == List || len(s.Targets) > 1 || s.Kind == AugAssign && s.Annotation != nil {
			failAt(s.Pos, codeSyntax, "an annotation or an operator such as += takes one plain target", "split the statement")
		}
	}
}

func checkTarget(e *Expr) {
	switch e.Kind {
	case Name, Attribute, Index:
	case Tuple, List, Starred:
		for _, item := range e.Args {
			checkTarget(item)
		}
	default:
		failAt(e.Pos, codeSyntax, "only a name or an element can be assigned or deleted", "to compare, write ==")
	}
}

func keywordStatement(s *Stmt, r *simpleRule) {
	var items []*Expr
	if r.Argument != nil {
		if s.Value = r.Argument.tree; s.Value.Kind == Tuple {
			items = s.Value.Args
		} else {
			items = []*Expr{s.Value}
		}
	}
	require := func(ok bool, form string) {
		if !ok {
			failAt(s.Pos, codeSyntax, fmt.Sprintf("this %s statement is malformed", r.Keyword), "write: "+r.Keyword+form)
		}
	}
	every := func(kinds ...ExprKind) bool {
		return len(items) > 0 && !slices.ContainsFunc(items, func(e *Expr) bool { return !slices.Contains(kinds, e.Kind) })
	}
	switch s.Kind = keywordKind(r.Keyword); s.Kind {
	case Break, Continue, Pass:
		require(s.Value == nil, "")
	case Assert:
		require((len(items) == 1 || len(items) == 2) && !slices.ContainsFunc(items, isStarred), ` condition, "message"`)
		s.Value, s.Targets = items[0], items[1:]
	case Del:
		require(every(Name, Attribute, Index), " name, items[i]")
		s.Value, s.Targets = nil, items
	case Nonlocal, Global:
		require(every(Name), " name, other")
		s.Value, s.Targets = nil, items
	}
}

func isStarred(e *Expr) bool { return e.Kind == Starred }

func keywordKind(keyword string) StmtKind {
	kind := Break
	for kind.Keyword() != keyword {
		kind++
	}
	return kind
}

// Keyword is the word that opens a statement of this kind, if there is one.
func (k StmtKind) Keyword() string {
	return [Declaration + 1]string{
		If: "if", While: "while", For: "for", Break: "break", Continue: "continue", Pass: "pass", Return: "return",
		Yield: "yield", Raise: "raise", Assert: "assert", Del: "del", Nonlocal: "nonlocal", Global: "global", Import: "import", Def: "def",
		With: "with", Try: "try", Except: "except", TryElse: "else", Finally: "finally",
	}[k]
}

func failBlocksTooDeep(pos diag.Pos) {
	failAt(pos, codeTooDeep, fmt.Sprintf("blocks and elif branches nest more than %d deep", MaxBlockDepth), "move the inner part into a function")
}
