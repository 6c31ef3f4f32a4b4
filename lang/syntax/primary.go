package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// primary parses an atom with its attributes, calls and subscripts.
func (p *exprParser) primary() *Expr {
	e := p.atom()
	for {
		switch {
		case p.accept("."):
			name := p.name()
			e = node(Attribute, name, name.Value, e)
		case p.accept("("):
			e = p.call(e)
		case p.accept("["):
			e = &Expr{Kind: Index, Pos: e.Pos, Args: []*Expr{e, p.tuple((*exprParser).subscript)}}
			p.expect("]")
		default:
			return e
		}
	}
}

func (p *exprParser) atom() *Expr {
	t := p.Peek()
	switch t.Type {
	case nameToken:
		return node(Name, p.Next(), t.Value)
	case numberToken:
		return number(p.Next())
	case stringToken:
		return p.strings()
	}
	switch t.Value {
	case "True", "False", "None", "...":
		return node(Constant, p.Next(), t.Value)
	case "(":
		return p.display(Tuple, Generator, ")")
	case "[":
		return p.display(List, ListComp, "]")
	case "{":
		return p.display(Set, SetComp, "}")
	}
	failUnexpected(p.PeekingLexer, "a value")
	return nil
}

// strings joins adjacent string literals.
func (p *exprParser) strings() *Expr {
	e := node(String, p.Peek(), "")
	var written, decoded []string
	for p.Peek().Type == stringToken {
		t := p.Next()
		if written = append(written, t.Value); strings.Contains(stringPrefix(t), "f") {
			e.Kind = FString
		} else {
			decoded = append(decoded, decodeString(t))
		}
	}
	if e.Text = strings.Join(decoded, ""); e.Kind == FString {
		e.Text = strings.Join(written, " ")
	}
	return e
}

// display parses whatever stands in a pair of brackets.
func (p *exprParser) display(kind, comprehension ExprKind, end string) *Expr {
	e := node(kind, p.Next(), "")
	if kind == Set && p.at(end) {
		e.Kind = Dict
	}
	for count := 0; !p.accept(end); count++ {
		p.refuseDoubleStar()
		start, item := p.Peek(), p.item()
		e.Args = append(e.Args, item)
		if count == 0 && kind == Set && p.at(":") {
			e.Kind, comprehension = Dict, DictComp
		}
		alone := count == 0 && kind == Tuple && p.at(end)
		if item.Kind == Starred && (alone || e.Kind == Dict || p.at("for")) {
			fail(start.Pos, codeSyntax, "a starred value cannot stand here", "remove the *")
		}
		if alone {
			p.Next()
			return item
		}
		if e.Kind == Dict {
			p.expect(":")
			e.Args = append(e.Args, p.value())
		}
		if count == 0 && p.at("for") {
			e.Kind, e.Clauses = comprehension, p.clauses()
			p.expect(end)
			break
		}
		p.separator(end)
	}
	return e
}

func (p *exprParser) separator(end string) {
	if !p.accept(",") && !p.at(end) {
		failUnexpected(p.PeekingLexer, `"," or "`+end+`"`)
	}
}

func (p *exprParser) refuseDoubleStar() {
	if p.at("**") {
		fail(p.Peek().Pos, codeUnsupported, "gk cannot unpack a dict with **", "name each argument, or use d.update(other)")
	}
}

func (p *exprParser) clauses() []*Clause {
	var list []*Clause
	for p.accept("for") {
		c := &Clause{Target: p.targets()}
		p.expect("in")
		c.Source = p.binary(OrLevel)
		for p.accept("if") {
			c.Filters = append(c.Filters, p.binary(OrLevel))
		}
		list = append(list, c)
	}
	return list
}

func (p *exprParser) call(callee *Expr) *Expr {
	e := &Expr{Kind: Call, Pos: callee.Pos, Args: append(make([]*Expr, 0, 3), callee)}
	for !p.accept(")") {
		start, arg := p.Peek(), p.argument()
		if arg.Kind != Keyword && e.Args[len(e.Args)-1].Kind == Keyword {
			fail(start.Pos, codeSyntax, "a positional argument follows a keyword argument", "move it forward, or name it")
		}
		if p.at("for") {
			arg = p.bareGenerator(start, arg, len(e.Args) == 1)
		}
		e.Args = append(e.Args, arg)
		p.separator(")")
	}
	return e
}

func (p *exprParser) argument() *Expr {
	p.refuseDoubleStar()
	if star := p.Peek(); p.accept("*") {
		return node(Starred, star, "", p.value())
	}
	e := p.named()
	if e.Kind == Name && p.accept("=") {
		e.Kind, e.Args = Keyword, []*Expr{p.value()}
	}
	return e
}

// bareGenerator parses the clauses of a generator that borrows the parentheses of a call.
func (p *exprParser) bareGenerator(start *lexer.Token, element *Expr, first bool) *Expr {
	e := node(Generator, start, "", element)
	e.Clauses = p.clauses()
	if !first || p.at(",") || element.Kind == Keyword || element.Kind == Starred {
		fail(start.Pos, codeSyntax, "a generator needs its own parentheses unless it is the only argument", "write f((x for x in xs), y)")
	}
	return e
}

// subscript parses one index or slice.
func (p *exprParser) subscript() *Expr {
	start := p.Peek()
	var bounds [3]*Expr
	if !p.at(":") {
		if bounds[0] = p.named(); !p.at(":") {
			return bounds[0]
		}
	}
	for i := 1; i < len(bounds) && p.accept(":"); i++ {
		if startsExpression(p.Peek()) {
			bounds[i] = p.value()
		}
	}
	return node(Slice, start, "", bounds[0], bounds[1], bounds[2])
}
