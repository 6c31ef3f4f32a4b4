package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

// scanner is the lexer. It works one logical line at a time, and turns indentation into tokens.
type scanner struct {
	text         string
	at           int // bytes read
	line, column int
	tokens       []lexer.Token // of the current logical line
	sent         int           // how many of them Next has given
	count        int
	brackets     []lexer.Token // those still open
	layout
}

func newScanner(text string) *scanner {
	return &scanner{
		text: text, line: 1, column: 1, tokens: make([]lexer.Token, 0, 48),
		layout: layout{levels: append(make([]level, 0, 8), level{declares: true}), notes: map[int]*Notes{}},
	}
}

// Next implements lexer.Lexer.
func (s *scanner) Next() (lexer.Token, error) {
	if s.sent == len(s.tokens) {
		s.tokens, s.sent = s.tokens[:0], 0
		s.scanLine()
	}
	s.sent++
	return s.tokens[s.sent-1], nil
}

func (s *scanner) scanLine() {
	if !s.startLine() {
		s.emit(lexer.EOF, 0)
		return
	}
	first := s.line
	s.inDeclaration = s.top().declares && startsDeclaration(s.rest())
	if s.inDeclaration {
		s.emit(declareToken, nameLength(s.rest()))
	}
	for s.skipSpace(first) {
		if s.inDeclaration {
			s.scanWord()
		} else {
			s.scanToken()
		}
	}
	if n := len(s.tokens); n > 1 && s.tokens[n-1].Type == symbolToken && s.tokens[n-1].Value == ";" {
		s.tokens = s.tokens[:n-1]
	}
	s.emit(newlineToken, 0)
}

// skipSpace moves to the next token of the logical line that began on line first, if there is one.
func (s *scanner) skipSpace(first int) bool {
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == ' ' || c == '\t' || c == '\f', c == '\n' && len(s.brackets) > 0:
			s.take(1)
		case c == '\n':
			return false
		case c == '#':
			s.noteComment(first, s.takeComment(), len(s.brackets) > 0)
		case strings.HasPrefix(s.rest(), "\\\n"):
			s.take(2)
		default:
			return true
		}
	}
	if len(s.brackets) > 0 {
		open := s.brackets[len(s.brackets)-1]
		fail(open.Pos, codeSyntax, fmt.Sprintf("this %q is never closed", open.Value), "close it; was the text cut short?")
	}
	return false
}

func (s *scanner) scanToken() {
	rest := s.rest()
	name := nameLength(rest)
	switch {
	case startsString(rest, name):
		s.emit(stringToken, s.stringLength(name))
	case name > 0 && isKeyword(rest[:name]):
		s.emit(keywordToken, name)
	case name > 0:
		s.emit(nameToken, name)
	case startsNumber(rest):
		s.emit(numberToken, numberLength(rest))
	default:
		s.scanSymbol(symbolToken)
	}
}

func (s *scanner) scanSymbol(kind lexer.TokenType) {
	n, augments := symbolLength(s.rest())
	if n == 0 {
		failAtCharacter(s.pos(), s.rest())
	}
	if augments && kind == symbolToken {
		kind = augmentToken
	}
	s.emit(kind, n)
	switch t := s.tokens[len(s.tokens)-1]; t.Value {
	case "(", "[", "{":
		s.brackets = append(s.brackets, t)
		if len(s.brackets) > MaxExprDepth {
			failTooDeep(position(t.Pos))
		}
	case ")", "]", "}":
		s.closeBracket(t)
	}
}

func (s *scanner) closeBracket(t lexer.Token) {
	if len(s.brackets) == 0 {
		fail(t.Pos, codeSyntax, fmt.Sprintf("this %q closes nothing", t.Value), "remove it, or add the bracket that opens it")
	}
	open := s.brackets[len(s.brackets)-1]
	if pair := open.Value + t.Value; pair != "()" && pair != "[]" && pair != "{}" {
		fail(t.Pos, codeSyntax, fmt.Sprintf("this %q does not match the %q on line %d", t.Value, open.Value, open.Pos.Line),
			"close each bracket with its own kind")
	}
	s.brackets = s.brackets[:len(s.brackets)-1]
}

// symbolLength measures the operator or punctuation that starts text, and tells if it is like +=.
func symbolLength(text string) (n int, augments bool) {
	switch text[:min(2, len(text))] {
	case "->", ":=", "==", "!=", "<=", ">=":
		return 2, false
	case "**", "//", "<<", ">>":
		n = 2
	default:
		switch text[0] {
		case '+', '-', '*', '/', '%', '@', '&', '|', '^':
			n = 1
		case '(', ')', '[', ']', '{', '}', ',', ':', ';', '=', '<', '>', '~':
			return 1, false
		case '.':
			if strings.HasPrefix(text, "...") {
				return 3, false
			}
			return 1, false
		default:
			return 0, false
		}
	}
	if strings.HasPrefix(text[n:], "=") {
		return n + 1, true
	}
	return n, false
}

// nameLength measures the identifier that starts text.
func nameLength(text string) int {
	if text == "" || isDigit(text[0]) {
		return 0
	}
	return alphanumericLength(text)
}

func alphanumericLength(text string) int {
	for i, r := range text {
		switch {
		case r == '_', 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
		case r >= utf8.RuneSelf && (unicode.IsLetter(r) || i > 0 && unicode.In(r, unicode.Nd, unicode.Mn)):
		default:
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) rest() string { return s.text[s.at:] }

// restOfLine stops before the end of the physical line.
func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest(), "\n")
	return line
}

func (s *scanner) pos() lexer.Position {
	return lexer.Position{Offset: s.at, Line: s.line, Column: s.column}
}

// take consumes n bytes.
func (s *scanner) take(n int) string {
	taken := s.text[s.at : s.at+n]
	for i := range len(taken) {
		if taken[i] == '\n' {
			s.line, s.column = s.line+1, 1
		} else if utf8.RuneStart(taken[i]) {
			s.column++
		}
	}
	s.at += n
	return taken
}

func (s *scanner) takeComment() string {
	return strings.TrimRightFunc(s.take(len(s.restOfLine())), unicode.IsSpace)
}

// emit consumes n bytes as a token.
func (s *scanner) emit(kind lexer.TokenType, n int) {
	pos := s.pos()
	if s.count++; s.count > MaxTokens {
		fail(pos, codeTooLarge, fmt.Sprintf("the text has more than %d tokens", MaxTokens), "shorten or split it")
	}
	s.tokens = append(s.tokens, lexer.Token{Type: kind, Pos: pos, Value: s.take(n)})
}
