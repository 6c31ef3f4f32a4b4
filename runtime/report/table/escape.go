package table

import (
	"strings"

	"geak/lang/diag"
)

// escapeFormula quotes a text that a spreadsheet would compute.
func escapeFormula(text string) string {
	text = diag.Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func escapeLaTeX(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(text) {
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
