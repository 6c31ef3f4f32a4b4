package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

func startsNumber(text string) bool {
	return text != "" && (isDigit(text[0]) || len(text) > 1 && text[0] == '.' && isDigit(text[1]))
}

// numberLength includes any letters that cling to the number, so that 2x is refused as one token.
func numberLength(text string) int {
	n := decimalLength(text)
	tail := text[n : n+alphanumericLength(text[n:])]
	if isKeyword(tail) { // 1if x else 2
		return n
	}
	return n + len(tail)
}

func decimalLength(text string) int {
	digits := func(n int) int {
		for n < len(text) && (isDigit(text[n]) || text[n] == '_') {
			n++
		}
		return n
	}
	n := digits(0)
	if n < len(text) && text[n] == '.' {
		n = digits(n + 1)
	}
	if n+1 < len(text) && text[n]|0x20 == 'e' {
		exponent := n + 1
		if text[exponent] == '-' || text[exponent] == '+' {
			exponent++
		}
		if end := digits(exponent); end > exponent {
			return end
		}
	}
	return n
}

func number(t *lexer.Token) *Expr {
	e := &Expr{Kind: Int, Pos: position(t.Pos), Text: t.Value}
	decimal := decimalLength(t.Value) == len(t.Value)
	var err error
	switch {
	case decimal && strings.ContainsAny(t.Value, ".eE"):
		e.Kind = Float
		if e.Float, err = strconv.ParseFloat(t.Value, 64); errors.Is(err, strconv.ErrRange) {
			err = nil // 1e999 is infinity
		}
	case decimal && t.Value[0] == '0' && strings.Trim(t.Value, "0_") != "":
		fail(t.Pos, codeSyntax, "an integer cannot start with 0", "remove the leading zeros")
	case t.Value[len(t.Value)-1]|0x20 == 'j':
		fail(t.Pos, codeUnsupported, "gk has no complex numbers", "keep the real and imaginary parts in two floats")
	default:
		e.Int, err = strconv.ParseInt(t.Value, 0, 64)
	}
	if errors.Is(err, strconv.ErrRange) {
		fail(t.Pos, codeUnsupported, "this integer does not fit in 64 bits", "write it as a float, such as 1e20")
	} else if err != nil {
		fail(t.Pos, codeSyntax, fmt.Sprintf("%.40q is not a number", t.Value), "put an operator between a number and a name, as in 2 * x")
	}
	return e
}

// startsString tells if text is a string literal whose prefix has the given length.
func startsString(text string, prefix int) bool {
	if prefix > 2 || prefix >= len(text) || text[prefix] != '"' && text[prefix] != '\'' {
		return false
	}
	switch strings.ToLower(text[:prefix]) {
	case "", "r", "u", "f", "b", "rf", "fr", "rb", "br":
		return true
	}
	return false
}

func (s *scanner) stringLength(prefix int) int {
	n := quotedLength(s.rest()[prefix:], strings.ContainsAny(s.rest()[:prefix], "fF"))
	if n == 0 {
		fail(s.pos(), codeSyntax, "this string is never closed", "close it with the quotes that open it")
	}
	return prefix + n
}

func openingQuote(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

// quotedLength measures a string from quote to quote; 0 if it is not closed.
// The fields of a formatted string may hold the same quotes.
func quotedLength(text string, formatted bool) int {
	quote := openingQuote(text)
	fields := 0
	for i := len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\', formatted && fields == 0 && strings.HasPrefix(text[i:], "{{"):
			i++
		case c == '\n' && len(quote) == 1:
			return 0
		case formatted && c == '{':
			fields++
		case fields > 0 && c == '}':
			fields--
		case fields == 0 && c == quote[0] && strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	return 0
}

func stringPrefix(t *lexer.Token) string {
	return strings.ToLower(t.Value[:strings.IndexAny(t.Value, `"'`)])
}

func decodeString(t *lexer.Token) string {
	prefix := stringPrefix(t)
	if strings.Contains(prefix, "b") {
		fail(t.Pos, codeUnsupported, "gk has no bytes", "use a plain string or a list of integers")
	}
	quote := len(openingQuote(t.Value[len(prefix):]))
	body := t.Value[len(prefix)+quote : len(t.Value)-quote]
	if strings.Contains(prefix, "r") || !strings.Contains(body, `\`) {
		return body
	}
	var out strings.Builder
	for {
		plain, escape, found := strings.Cut(body, `\`)
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		text, n := decodeEscape(escape, t.Pos)
		out.WriteString(text)
		body = escape[n:]
	}
}

// decodeEscape reads what follows a backslash, and gives its meaning and its length.
func decodeEscape(text string, pos lexer.Position) (string, int) {
	if i := strings.IndexByte(`abfnrtv\'"`, text[0]); i >= 0 {
		return "\a\b\f\n\r\t\v\\'\""[i : i+1], 1
	}
	if i := strings.IndexByte("xuU", text[0]); i >= 0 {
		n := 1 + 2<<i
		code, err := strconv.ParseUint(text[1:min(n, len(text))], 16, 32)
		if err != nil || n > len(text) || code > utf8.MaxRune {
			fail(pos, codeSyntax, fmt.Sprintf(`\%c must be followed by the %d hexadecimal digits of a character`, text[0], n-1), `write \\ for a backslash`)
		}
		return string(rune(code)), n
	}
	code, n := rune(0), 0
	for ; n < min(3, len(text)) && '0' <= text[n] && text[n] <= '7'; n++ {
		code = code*8 + rune(text[n]-'0')
	}
	switch {
	case n > 0:
		return string(code), n
	case text[0] == '\n':
		return "", 1
	}
	return `\`, 0
}
