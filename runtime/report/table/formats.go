package table

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"geak/lang/diag"
)

func (t *Table) terminal() string {
	starred := make([]bool, len(t.header))
	for column := range starred {
		starred[column] = t.anyIn(column, func(c Cell) bool { return c.bold })
	}
	lines := t.render(func(column int, cell Cell) string {
		switch text := diag.Printable(cell.String()); {
		case cell.bold:
			return text + "*"
		case starred[column]:
			return text + " " // keeps digits aligned with those of the starred cells
		default:
			return text
		}
	})
	var rule []string
	for _, width := range t.pad(lines) {
		rule = append(rule, strings.Repeat("-", width))
	}
	var out strings.Builder
	for i, line := range lines {
		if t.ruledAbove(i) {
			out.WriteString(strings.Join(rule, "  ") + "\n")
		}
		out.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
	return out.String()
}

func (t *Table) markdown() string {
	lines := t.render(func(_ int, cell Cell) string {
		text := escapeMarkdown(cell.String())
		if cell.bold && text != "" {
			return "**" + text + "**"
		}
		return text
	})
	var out strings.Builder
	for i, line := range lines {
		out.WriteString("| " + strings.Join(line, " | ") + " |\n")
		if i == 0 {
			out.WriteString("|" + t.alignments(" --- |", " ---: |") + "\n")
		}
	}
	return out.String()
}

// latex needs the booktabs package.
func (t *Table) latex() string {
	lines := t.render(func(_ int, cell Cell) string {
		text := escapeLaTeX(cell.String())
		if cell.IsNumber() && strings.HasPrefix(text, "-") {
			text = "$-$" + text[1:]
		}
		if cell.bold {
			return `\textbf{` + text + "}"
		}
		return text
	})
	t.pad(lines)
	var out strings.Builder
	out.WriteString(`\begin{tabular}{` + t.alignments("l", "r") + "}\n\\toprule\n")
	for i, line := range lines {
		if t.ruledAbove(i) {
			out.WriteString("\\midrule\n")
		}
		out.WriteString(strings.Join(line, " & ") + " \\\\\n")
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	return out.String()
}

func (t *Table) writeCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(t.render(func(_ int, cell Cell) string {
		if cell.IsNumber() {
			return cell.exact
		}
		return escapeFormula(cell.text)
	}))
}

func (t *Table) alignments(left, right string) string {
	var out strings.Builder
	for column := range t.header {
		if t.anyIn(column, Cell.IsNumber) {
			out.WriteString(right)
		} else {
			out.WriteString(left)
		}
	}
	return out.String()
}

// pad brings the cells of each column to one width on screen, and returns the widths.
func (t *Table) pad(lines [][]string) []int {
	widths := make([]int, len(t.header))
	for column := range widths {
		for _, line := range lines {
			widths[column] = max(widths[column], uniseg.StringWidth(line[column]))
		}
		right := t.anyIn(column, Cell.IsNumber)
		for _, line := range lines {
			blanks := strings.Repeat(" ", widths[column]-uniseg.StringWidth(line[column]))
			if right {
				line[column] = blanks + line[column]
			} else {
				line[column] += blanks
			}
		}
	}
	return widths
}
