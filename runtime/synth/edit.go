package synth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Long reports whether a program is better changed by edits than written again. Below that, the markers and the
// quoted lines cost as much as they save.
func Long(source string) bool { return len(source) > 1000 }

// edit replaces some whole lines of a program. Replies give it in the form that coding tools have taught models:
//
//	<<<<<<< SEARCH
//	old lines
//	=======
//	new lines
//	>>>>>>> REPLACE
type edit struct{ old, new []string }

var editBlock = regexp.MustCompile(`(?ims)^[ \t]*<{4,} ?SEARCH[ \t]*\n(.*?)^[ \t]*={4,}[ \t]*\n(.*?)^[ \t]*>{4,} ?REPLACE[ \t]*$`)

// editsIn returns the edits of a reply, whether or not they stand in fences.
func editsIn(reply string) (edits []edit) {
	const maxEdits = 256
	for _, block := range editBlock.FindAllStringSubmatch(withoutReasoning(reply), maxEdits) {
		edits = append(edits, edit{codeLines(block[1]), codeLines(block[2])})
	}
	return edits
}

// codeLines leaves out blank lines, which models quote loosely, and fences.
func codeLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" && !strings.HasPrefix(line, "```") {
			lines = append(lines, line)
		}
	}
	return lines
}

func describeEdits(reply string) string {
	return describe(splitFences(editBlock.ReplaceAllString(withoutReasoning(reply), "")).prose)
}

// edited applies edits in their order. One that quotes nothing adds its lines at the top.
func edited(source string, edits []edit) (string, error) {
	const maxLines = 5000
	lines := codeLines(source)
	for i, e := range edits {
		if len(lines) > maxLines {
			return "", fmt.Errorf("the program grows to over %d lines", maxLines)
		}
		if len(e.old) == 0 {
			lines = slices.Concat(e.new, lines)
			continue
		}
		places := e.places(lines, func(a, b string) bool { return a == b })
		if len(places) == 0 {
			places = e.places(lines, func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) })
		}
		switch text, part := strings.Join(lines, "\n"), strings.Join(e.old, "\n"); {
		case len(places) == 0 && strings.Count(text, part) == 1: // it quotes only a part of a line
			lines = codeLines(strings.Replace(text, part, strings.Join(e.new, "\n"), 1))
			continue
		case len(places) == 0:
			return "", fmt.Errorf("the SEARCH part of edit %d is not in the program, as whole lines: %s", i+1, oneLine(e.stray(lines), 120))
		case len(places) > 1:
			return "", fmt.Errorf("the SEARCH part of edit %d fits %d places: %s", i+1, len(places), oneLine(e.old[0], 120))
		}
		lines = slices.Replace(lines, places[0], places[0]+len(e.old), e.indentedAs(lines[places[0]])...)
	}
	return strings.Join(lines, "\n") + "\n", nil
}

func (e edit) places(lines []string, same func(a, b string) bool) (places []int) {
	for at := 0; at+len(e.old) <= len(lines); at++ {
		if slices.EqualFunc(lines[at:at+len(e.old)], e.old, same) {
			places = append(places, at)
		}
	}
	return places
}

// stray is the first quoted line that the program lacks, or else the first.
func (e edit) stray(lines []string) string {
	text := strings.Join(lines, "\n") + "\n"
	return e.old[max(0, slices.IndexFunc(e.old, func(line string) bool { return !strings.Contains(text, strings.TrimSpace(line)+"\n") }))]
}

// indentedAs shifts the new lines by as much as the quoted ones were off.
func (e edit) indentedAs(found string) (lines []string) {
	shift := len(marginOf(found)) - len(marginOf(e.old[0]))
	for _, line := range e.new {
		lines = append(lines, strings.Repeat(" ", max(shift, 0))+line[min(max(-shift, 0), len(marginOf(line))):])
	}
	return lines
}
