package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// safe escapes what a terminal would obey or hide, and keeps line breaks and tabs.
func safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// printf writes a line of results to standard output.
func printf(format string, args ...any) {
	withoutProgress(func() { fmt.Println(safe(fmt.Sprintf(format, args...))) })
}

// notef writes a line of progress or diagnostics to standard error.
func notef(format string, args ...any) {
	withoutProgress(func() { fmt.Fprintln(os.Stderr, safe(fmt.Sprintf(format, args...))) })
}

// printJSON writes a value to standard output, on one line.
func printJSON(value any) (err error) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	withoutProgress(func() { err = encoder.Encode(value) })
	return err
}

// printTable aligns rows in columns. align has a letter for each column: l or r.
func printTable(align string, rows [][]string) {
	oneLine := strings.NewReplacer("\n", `\n`, "\t", " ")
	widths := make([]int, len(align))
	for _, row := range rows {
		for c := range row {
			row[c] = safe(oneLine.Replace(row[c]))
			widths[c] = max(widths[c], utf8.RuneCountInString(row[c]))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		for c, cell := range row {
			padding := strings.Repeat(" ", widths[c]-utf8.RuneCountInString(cell))
			if align[c] == 'r' {
				lines[r] += padding + cell + "  "
			} else {
				lines[r] += cell + padding + "  "
			}
		}
		lines[r] = strings.TrimRight(lines[r], " ")
	}
	printf("%s", strings.Join(lines, "\n"))
}
