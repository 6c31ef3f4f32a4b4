package table

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable returns text as one line that a terminal shows and does not obey: line ends, control and
// direction characters are written as Go escapes, and bytes that are not UTF-8 are replaced.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escapeFormula quotes a text that a spreadsheet would compute.
func escapeFormula(text string) string {
	text = Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func escapeLaTeX(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		out.WriteString(latexRune(r))
	}
	return out.String()
}

func latexRune(r rune) string {
	switch r {
	case '#', '$', '%', '&', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*': // at the start of a row they would be options of the \\ before it
		return "{" + string(r) + "}"
	case '\\':
		return `\textbackslash{}`
	case '^':
		return `\textasciicircum{}`
	case '~':
		return `\textasciitilde{}`
	case '<':
		return `\textless{}`
	case '>':
		return `\textgreater{}`
	case '|':
		return `\textbar{}`
	case '±':
		return `$\pm$`
	}
	return string(r)
}
