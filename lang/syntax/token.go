package syntax

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2/lexer"

	"geak/lang/diag"
)

const (
	nameToken lexer.TokenType = iota + 1
	keywordToken
	numberToken
	stringToken // with its prefix and quotes, so that it never equals a literal of the grammar
	symbolToken
	augmentToken // += and its like
	newlineToken
	indentToken
	dedentToken
	declareToken // the name that opens a declaration
	wordToken
	whenToken
)

// tokenNames tells participle the names that the grammar uses for tokens.
type tokenNames struct{}

func (tokenNames) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Name": nameToken, "Augment": augmentToken,
		"Newline": newlineToken, "Indent": indentToken, "Dedent": dedentToken,
		"Declare": declareToken, "Word": wordToken, "When": whenToken,
	}
}

// Lex is never called: Parse makes the scanner itself, because it needs the comments too.
func (tokenNames) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func isKeyword(name string) bool {
	switch name {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
		"def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
		"is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

func position(p lexer.Position) diag.Pos { return diag.Pos{Line: p.Line, Column: p.Column} }
