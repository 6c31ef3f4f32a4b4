package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"geak/lang/diag"
)

const (
	codeSyntax      = "syntax"
	codeIndentation = "indentation"
	codeEncoding    = "encoding"
	codeUnsupported = "unsupported"
	codeTooLarge    = "too-large"
	codeTooDeep     = "too-deep"
)

// failAt abandons the parse. Parse recovers the diagnostic.
func failAt(pos diag.Pos, code, message, mend string) {
	panic(diag.Diagnostic{Code: code, Pos: pos, Message: message, Mend: mend})
}

func fail(pos lexer.Position, code, message, mend string) { failAt(position(pos), code, message, mend) }

func failTooDeep(pos diag.Pos) {
	failAt(pos, codeTooDeep, fmt.Sprintf("this expression nests or chains more than %d deep", MaxExprDepth), "give names to its parts")
}

func failAtCharacter(pos lexer.Position, text string) {
	r, _ := utf8.DecodeRuneInString(text)
	mend := "remove it"
	switch {
	case r == '`':
		mend = "remove the Markdown fence, and keep only the code"
	case r == '!':
		mend = "write not"
	case r == '?':
		mend = "write: a if condition else b"
	case r == '\\':
		mend = "a backslash may only end a line"
	case unicode.IsSpace(r):
		mend = "replace it with a plain space"
	case unicode.In(r, unicode.Pi, unicode.Pf):
		mend = `use plain quotes: " or '`
	case r >= utf8.RuneSelf:
		mend = "write operators in ASCII, such as - * <="
	}
	fail(pos, codeSyntax, fmt.Sprintf("the character %q (%U) cannot stand here", r, r), mend)
}

// failGrammar rewords an error of participle, which has left lex at the offending token.
func failGrammar(lex *lexer.PeekingLexer, err participle.Error) {
	_, expected, _ := strings.Cut(err.Message(), " (expected ")
	switch {
	case expected == "":
	case strings.HasPrefix(expected, "<indent>"):
		fail(lex.Peek().Pos, codeIndentation, "an indented block must follow the colon", "indent the body, or write pass")
	case strings.HasPrefix(expected, "SuiteRule"):
		expected = `":"`
	case strings.HasPrefix(expected, "<newline>"):
		expected = "the end of the line"
	case strings.HasPrefix(expected, "<name>"), strings.HasPrefix(expected, "DefRule"), strings.HasPrefix(expected, "AliasRule"):
		expected = "a name"
	case strings.HasPrefix(expected, "expression"):
		expected = "a value"
	case expected[0] == '"':
		expected = expected[:2+strings.IndexByte(expected[1:], '"')]
	default:
		expected = ""
	}
	failUnexpected(lex, expected)
}

// failUnexpected explains why the next token cannot stand where it does. expected may be empty.
func failUnexpected(lex *lexer.PeekingLexer, expected string) {
	t := lex.Peek()
	line := lineSoFar(lex)
	if message, mend := leftOut(t.Value); message != "" && expected != "a name" {
		fail(t.Pos, codeUnsupported, message, mend)
	}
	if len(line) > 0 && line[len(line)-1].Value == "yield" && t.Value == "from" {
		fail(t.Pos, codeUnsupported, "gk has no yield from", "write a for loop that yields each item")
	}
	if len(line) > 0 && line[0].Value == "match" {
		fail(line[0].Pos, codeUnsupported, "gk has no match statement", "use if and elif")
	}
	if t.Type == indentToken {
		fail(t.Pos, codeIndentation, "this line is indented, but no block opens here", "line it up with the statement before it")
	}
	message := "unexpected " + describe(t)
	if expected != "" {
		message = "expected " + expected + ", found " + describe(t)
	}
	fail(t.Pos, codeSyntax, message, likelyMend(line, t, expected))
}

// lineSoFar gives the tokens of the logical line that come before the next one.
func lineSoFar(lex *lexer.PeekingLexer) []lexer.Token {
	tokens := lex.Range(0, lex.RawCursor())
	start := len(tokens)
	for start > 0 && tokens[start-1].Value != "" {
		start--
	}
	return tokens[start:]
}

func describe(t *lexer.Token) string {
	switch t.Type {
	case newlineToken:
		return "the end of the line"
	case dedentToken, lexer.EOF:
		return "the end of the block"
	case stringToken:
		return "a string"
	}
	return fmt.Sprintf("%.40q", t.Value)
}

// leftOut explains the Python keywords that gk does not have.
func leftOut(keyword string) (message, mend string) {
	switch keyword {
	case "class":
		return "gk has no classes", "use functions, with tuples, lists or dicts for the data"
	case "yield":
		return "in gk, yield is a statement and gives no value", "put it at the start of a line"
	case "async", "await":
		return "gk has no async functions", "use a plain def"
	}
	return "", ""
}

func likelyMend(line []lexer.Token, t *lexer.Token, expected string) string {
	previous := ""
	if len(line) > 0 {
		previous = line[len(line)-1].Value
	}
	switch {
	case previous == "print":
		return "write print(...)"
	case previous == "else" && t.Value == "if":
		return "write elif"
	case previous == "&" && t.Value == "&", previous == "|" && t.Value == "|":
		return "write and, or"
	case previous == "+" && t.Type == newlineToken:
		return "finish the sum; to count up, write x += 1"
	case t.Value == "=" && expected != "a value":
		return "to compare, write =="
	case previous == "" && (t.Value == "else" || t.Value == "elif"):
		return "line it up with its if"
	case previous == "" && (t.Value == "except" || t.Value == "finally"):
		return "line it up with its try"
	case previous == "" && t.Value == "//":
		return "start a comment with #"
	case expected == "a name" && t.Type == keywordToken:
		return t.Value + " is a keyword: choose another name"
	case expected == `":"`:
		return "end the line that opens a block with a colon"
	case expected == `"else"`:
		return "write: a if condition else b"
	case startsExpression(t):
		return "is a comma or an operator missing before it?"
	}
	return ""
}
