package synth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// answer is a reply taken apart.
type answer struct {
	prose  string   // what stands outside the fences
	blocks []string // the fenced blocks, in order
	open   bool     // the last block has no closing fence
}

// plainText makes a reply the same whichever program saved it, and the same after a trip through JSON.
func plainText(text string) string {
	text = strings.TrimPrefix(strings.ToValidUTF8(text, "\uFFFD"), "\uFEFF")
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// withoutReasoning drops a model's thinking. Some chat templates open the tag in the prompt, so a
// closing tag is enough; an opening tag alone means that the reply ended before its answer.
func withoutReasoning(text string) string {
	for tag := range strings.FieldsSeq("think thinking thought reasoning") {
		if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 {
			text = text[end+len(tag)+len("</>"):]
		}
		text, _, _ = strings.Cut(text, "<"+tag+">")
	}
	return strings.TrimSpace(text)
}

func splitFences(text string) answer {
	var a answer
	var prose, block []string
	fence := ""
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "":
			var before string
			before, fence = cutOpeningFence(trimmed)
			if fence == "" {
				before = line
			}
			prose = append(prose, before)
		case strings.HasPrefix(trimmed, fence) || strings.HasSuffix(trimmed, fence):
			if last, _, _ := strings.Cut(line, fence); strings.TrimSpace(last) != "" {
				block = append(block, last)
			}
			a.blocks, block, fence = append(a.blocks, dedent(block)), nil, ""
		default:
			block = append(block, line)
		}
	}
	if a.open = fence != ""; a.open {
		a.blocks = append(a.blocks, dedent(block))
	}
	a.prose = strings.Join(prose, "\n")
	return a
}

// cutOpeningFence finds a fence at the end of a line, with at most a language's name after it.
func cutOpeningFence(line string) (before, fence string) {
	for _, mark := range []string{"```", "~~~"} {
		before, after, found := strings.Cut(line, mark)
		language := strings.TrimLeft(after, mark[:1])
		if found && !strings.Contains(language, mark) && (before == "" || len(strings.Fields(language)) <= 1) {
			return before, mark + after[:len(after)-len(language)]
		}
	}
	return line, ""
}

// dedent joins the lines of a block, which may stand indented in a list.
func dedent(lines []string) string {
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 {
		return ""
	}
	margin := marginOf(lines[first])
	var text strings.Builder
	for _, line := range lines[first:] {
		text.WriteString(strings.TrimPrefix(line, margin) + "\n")
	}
	return strings.TrimRight(text.String(), " \t\n") + "\n"
}

func marginOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// extractProgram returns the code of a reply, or "" if it defines no function, and the description beside it.
func extractProgram(a answer) (code, description string) {
	blocks, prose := a.blocks, a.prose
	if !slices.ContainsFunc(blocks, func(block string) bool { return len(definedNames(block)) > 0 }) {
		var bare string
		bare, prose = cutBareCode(prose)
		blocks = []string{bare}
	}
	return joinBlocks(blocks), describe(prose)
}

// joinBlocks goes back from the last block that defines a function, and takes with it the earlier ones
// that define what it calls. Drafts, quoted parents and examples of use are left behind.
func joinBlocks(blocks []string) string {
	const maxBlocks = 16
	code := ""
	var defined []string
	for _, block := range slices.Backward(blocks[max(0, len(blocks)-maxBlocks):]) {
		block = withoutDemonstrations(block)
		names := definedNames(block)
		redefined := slices.ContainsFunc(names, func(name string) bool { return slices.Contains(defined, name) })
		called := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(code, name+"(") })
		switch {
		case code == "" && len(names) > 0:
			code, defined = block, names
		case called && !redefined:
			code, defined = block+"\n\n"+code, append(defined, names...)
		}
	}
	return code
}

// definedNames lists the first functions at the top level of a block.
func definedNames(block string) (names []string) {
	const maxNames = 64
	for line := range strings.Lines(block) {
		rest, isDef := strings.CutPrefix(line, "def ")
		if name, _, called := strings.Cut(rest, "("); isDef && called && len(names) < maxNames {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// withoutDemonstrations drops what models like to append to show their function at work: it would be taken
// for the entry, since nothing calls it.
func withoutDemonstrations(block string) string {
	var code strings.Builder
	dropping := false
	for line := range strings.Lines(block[:exampleOfUse(block)]) {
		if !continuesBlock(line) {
			dropping = startsDemonstration(line)
		}
		if !dropping {
			code.WriteString(line)
		}
	}
	return strings.TrimRight(code.String(), " \t\n") + "\n"
}

var (
	definition     = regexp.MustCompile(`(?m)^def `)
	exampleComment = regexp.MustCompile(`(?mi)^#\W*(example|usage|test the)\b.*\n+\S`)
	printing       = regexp.MustCompile(`(?m)^print\(`)
	assignment     = regexp.MustCompile(`(?m)^(\w[\w, ]* = |print\()`)
)

// exampleOfUse is where the statements after a block's last function start, if they print or say that they
// are an example, and else the block's end.
func exampleOfUse(block string) int {
	defs := definition.FindAllStringIndex(block, -1)
	if defs == nil {
		return len(block)
	}
	last := defs[len(defs)-1][1]
	if at := exampleComment.FindStringIndex(block[last:]); at != nil {
		return last + at[0]
	}
	if printing.MatchString(block[last:]) {
		return last + assignment.FindStringIndex(block[last:])[0]
	}
	return len(block)
}

// endsInCode reports whether a reply that was cut off may lack a part of its program.
func (a answer) endsInCode() bool {
	if len(a.blocks) == 0 {
		return true
	}
	last := a.blocks[len(a.blocks)-1]
	return a.open && exampleOfUse(last) == len(last)
}

func startsDemonstration(line string) bool {
	rest, isDef := strings.CutPrefix(line, "def ")
	name, parameters, _ := strings.Cut(rest, "(")
	return strings.HasPrefix(line, "if __name__ ==") ||
		isDef && strings.HasPrefix(parameters, ")") && slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
			return word == "main" || word == "test" || word == "demo" || word == "example"
		})
}

// cutBareCode finds code that has no fence: from the first line that looks like a statement to the first
// after it that looks like prose.
func cutBareCode(text string) (code, prose string) {
	lines := strings.Split(text, "\n")
	start := slices.IndexFunc(lines, isStatement)
	if start < 0 { // Markdown also marks code by indenting it
		start = slices.IndexFunc(lines, func(line string) bool { return isStatement(strings.TrimLeft(line, " \t")) })
	}
	if start < 0 {
		return "", text
	}
	end, margin := start, marginOf(lines[start])
	for quoted := false; end < len(lines); end++ {
		line := strings.TrimPrefix(lines[end], margin)
		if !quoted && !continuesBlock(line) && !isStatement(line) {
			break
		}
		quoted = quoted != (strings.Count(line, `"""`)%2 == 1)
	}
	return dedent(lines[start:end]), strings.Join(slices.Concat(lines[:start], lines[end:]), "\n")
}

// continuesBlock reports whether a line belongs to the top-level statement above it.
func continuesBlock(line string) bool {
	return line == "" || strings.ContainsAny(line[:1], " \t\n#)]}")
}

func isStatement(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "def", "import":
		return true
	case "from":
		return strings.Contains(rest, " import ")
	}
	return strings.HasPrefix(word, "@") || word != "" && strings.HasPrefix(rest, "= ")
}

// describe picks the description out of the prose: what follows a label, or else all of it.
func describe(prose string) string {
	const maxDescription = 400
	for _, label := range []string{"Description", "description"} {
		if _, after, found := strings.Cut(prose, label); found && after != "" && strings.ContainsAny(after[:1], "]:*\n") {
			prose = after
			break
		}
	}
	prose = strings.TrimLeft(prose, "]:*#{ \t\n")
	paragraph, rest, _ := strings.Cut(prose, "\n\n")
	if strings.HasSuffix(strings.TrimSpace(paragraph), ":") && !strings.Contains(paragraph, ". ") && len(paragraph) < 60 { // "Here is the idea:"
		next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n\n")
		paragraph = cmp.Or(next, paragraph)
	}
	return strings.TrimRight(oneLine(paragraph, maxDescription), "}")
}

// oneLine collapses white space and control characters, and cuts a text to a number of characters.
func oneLine(text string, limit int) string {
	words := strings.FieldsFunc(text[:min(len(text), 16*limit)], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit]) + "..."
	}
	return string(line)
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
