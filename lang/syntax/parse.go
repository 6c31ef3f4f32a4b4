package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"geak/lang/diag"
)

// The limits on a text. Within them a recursive walk of any tree is safe.
const (
	MaxBytes      = 2 << 20
	MaxTokens     = 500_000
	MaxParameters = 255
	MaxBlockDepth = 100 // each elif counts as a level
	MaxExprDepth  = 200 // each link of a chain, such as a + b + c, counts as a level
)

// Parse reads a program or a document. Its error is a diag.List that holds the first fault.
func Parse(text string) (file *File, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case diag.Diagnostic:
			file, err = nil, diag.List{fault}
		default:
			panic(fault)
		}
	}()
	scan := newScanner(clean(text))
	lex, err := lexer.Upgrade(scan)
	if err != nil {
		return nil, err
	}
	rule, err := grammar().ParseFromLexer(lex)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		failGrammar(lex, fault)
	}
	b := builder{notes: scan.notes}
	return &File{Body: b.block(rule.Body), Comments: scan.closing}, err
}

// ParseExpr reads a text that is one expression.
func ParseExpr(text string) (*Expr, error) {
	file, err := Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	if len(file.Body) != 1 || file.Body[0].Kind != Eval {
		return nil, diag.List{{Code: codeSyntax, Pos: diag.Pos{Line: 1, Column: 1}, Message: "expected one expression"}}
	}
	return file.Body[0].Value, nil
}

// clean checks the size and the encoding of a text, and gives it plain line ends.
func clean(text string) string {
	if len(text) > MaxBytes {
		failAt(diag.Pos{Line: 1, Column: 1}, codeTooLarge, fmt.Sprintf("the text is larger than %d MiB", MaxBytes>>20), "shorten or split it")
	}
	text = diag.PlainLines(text)
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text
	}
	s := newScanner(text)
	s.take(strings.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError }))
	fail(s.pos(), codeEncoding, "this is not UTF-8 text", "save the file as UTF-8")
	return ""
}
