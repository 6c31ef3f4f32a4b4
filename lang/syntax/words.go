package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// startsDeclaration tells if a line is a name followed by a word, or a lone "name:". Neither is Python.
func startsDeclaration(line string) bool {
	n := nameLength(line)
	if n == 0 || isKeyword(line[:n]) {
		return false
	}
	rest := strings.TrimLeft(line[n:], " \t")
	if after, ok := strings.CutPrefix(rest, ":"); ok {
		return endsLine(after)
	}
	if rest == "" || len(rest) == len(line[n:]) {
		return false
	}
	switch word := rest[:dottedLength(rest)]; word {
	case "":
		return startsString(rest, 0) || signedNumberLength(rest) > 0 || strings.HasPrefix(rest, "->")
	case "if", "in", "not", "is", "and", "or":
		return false
	}
	return true
}

func endsLine(text string) bool {
	text = strings.TrimLeft(text, " \t\f")
	return text == "" || text[0] == '\n' || text[0] == '#'
}

// scanWord reads one token of a declaration.
func (s *scanner) scanWord() {
	rest := s.rest()
	outside := len(s.brackets) == 0
	switch number, name := signedNumberLength(rest), dottedLength(rest); {
	case startsString(rest, 0):
		s.emit(wordToken, s.stringLength(0))
	case number > 0:
		s.emit(wordToken, number)
	case rest[:name] == "when" && outside:
		s.take(name)
		s.scanCondition()
	case name > 0:
		s.emit(wordToken, name)
	case rest[0] == ':' && outside && endsLine(rest[1:]):
		s.emit(symbolToken, 1)
	default:
		s.scanSymbol(wordToken)
	}
}

// scanCondition reads the raw text after "when", up to a comment or a colon that opens a body.
func (s *scanner) scanCondition() {
	s.take(len(s.rest()) - len(strings.TrimLeft(s.rest(), " \t\f")))
	line := s.restOfLine()
	end := 0
	for end < len(line) && line[end] != '#' {
		if startsString(line[end:], 0) {
			end += max(1, quotedLength(line[end:], false))
		} else {
			end++
		}
	}
	condition := strings.TrimRight(line[:end], " \t\f")
	condition = strings.TrimRight(strings.TrimSuffix(condition, ":"), " \t\f")
	if condition == "" {
		fail(s.pos(), codeSyntax, `"when" has no condition`, "write one, such as: when stagnation >= 3")
	}
	s.emit(whenToken, len(condition))
}

// dottedLength measures a name such as 2opt, tsp.greedy or gilmore-lawler.
func dottedLength(text string) int {
	n := alphanumericLength(text)
	for n > 0 && n < len(text) && (text[n] == '.' || text[n] == '-') {
		more := alphanumericLength(text[n+1:])
		if more == 0 {
			break
		}
		n += 1 + more
	}
	return n
}

// signedNumberLength measures the decimal number that starts text, unless it is the start of a name.
func signedNumberLength(text string) int {
	sign := 0
	if text[0] == '-' || text[0] == '+' {
		sign = 1
	}
	if !startsNumber(text[sign:]) {
		return 0
	}
	n := decimalLength(text[sign:])
	if dottedLength(text[sign:]) > n || alphanumericLength(text[sign+n:]) > 0 {
		return 0
	}
	return sign + n
}

func word(t lexer.Token) Word {
	w := Word{Kind: SymbolWord, Pos: position(t.Pos), Text: t.Value}
	switch {
	case startsString(t.Value, 0):
		w.Kind, w.Text = StringWord, decodeString(&t)
	case signedNumberLength(t.Value) > 0:
		w.Kind = NumberWord
	case dottedLength(t.Value) > 0:
		w.Kind = NameWord
	}
	return w
}
