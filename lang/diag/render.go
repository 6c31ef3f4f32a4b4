package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// excerptWidth is the most characters of a source line that are shown.
const excerptWidth = 120

// Error gives the place, the cause and the mend on one line.
func (d Diagnostic) Error() string {
	text := fmt.Sprintf("%d:%d: %s", d.Pos.Line, d.Pos.Column, d.Message)
	if d.Mend != "" {
		text += " (" + d.Mend + ")"
	}
	return Printable(text)
}

// Error gives one line for each fault.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Render shows each fault with its line of source, a caret and the mend. The file name may be empty.
func (l List) Render(file, source string) string {
	var out strings.Builder
	lines := strings.Split(PlainLines(source), "\n")
	if file != "" {
		file = Printable(file) + ":"
	}
	for _, d := range l {
		fmt.Fprintf(&out, "%s%d:%d: %s [%s]\n", file, d.Pos.Line, d.Pos.Column, Printable(d.Message), d.Code)
		if 1 <= d.Pos.Line && d.Pos.Line <= len(lines) {
			before, after := excerpt(lines[d.Pos.Line-1], d.Pos.Column)
			fmt.Fprintf(&out, "%5d | %s%s\n      | %*s^\n", d.Pos.Line, before, after, len([]rune(before)), "")
		}
		if d.Mend != "" {
			fmt.Fprintf(&out, "      = %s\n", Printable(d.Mend))
		}
	}
	return out.String()
}

// excerpt splits a line at a column, and shortens both parts.
func excerpt(line string, column int) (before, after string) {
	runes := []rune(line)
	at := min(max(column-1, 0), len(runes))
	start := max(0, min(at-excerptWidth/2, len(runes)-excerptWidth))
	end := min(len(runes), start+excerptWidth)
	before, after = string(runes[start:at]), string(runes[at:end])
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	show := func(text string) string { return Printable(strings.ReplaceAll(text, "\t", "    ")) }
	return show(before), show(after)
}

// Printable escapes control and invisible characters, so that text is inert on a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// PlainLines drops a byte order mark and turns each line end into "\n". Positions refer to its result.
func PlainLines(text string) string {
	text = strings.TrimPrefix(text, "\uFEFF")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
