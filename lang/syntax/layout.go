package syntax

import "strings"

// layout is the scanner's knowledge of blocks and comments.
type layout struct {
	levels        []level        // the open blocks, outermost first
	inDeclaration bool           // the latest logical line is a declaration
	notes         map[int]*Notes // by the number of the line that starts a logical line
	closing       []string       // the comments that end the text
}

// indentation is measured twice, as Python does, to find blocks that depend on the width of a tab.
type indentation struct{ width, characters int }

type level struct {
	indentation
	declares bool // declarations may stand here
	line     int  // where its latest logical line starts
}

// looseLine is a comment on a line of its own, or a blank line.
type looseLine struct {
	text  string
	width int
}

func (l *layout) top() *level { return &l.levels[len(l.levels)-1] }

// startLine moves to the first token of the next logical line, opening and closing blocks on the way.
// It is false at the end of the text.
func (s *scanner) startLine() bool {
	if s.at > 0 && s.at < len(s.text) {
		s.take(1) // the end of the previous line
	}
	var loose []looseLine
	indent := s.takeIndentation()
	for s.at < len(s.text) && (s.text[s.at] == '#' || s.text[s.at] == '\n') {
		if text := s.takeComment(); text != "" || len(loose) == 0 || loose[len(loose)-1].text != "" {
			loose = append(loose, looseLine{text, indent.width})
		}
		s.take(min(1, len(s.rest())))
		indent = s.takeIndentation()
	}
	if s.at == len(s.text) {
		s.closing = texts(s.closeBlocks(indentation{}, loose))
		return false
	}
	if top := s.top(); indent.width > top.width && indent.characters > top.characters {
		s.openBlock(indent)
	} else if loose = s.closeBlocks(indent, loose); indent != s.top().indentation {
		s.failIndentation(indent)
	}
	s.top().line = s.line
	if len(loose) > 0 {
		s.notesOf(s.line).Before = texts(loose)
	}
	return true
}

func (s *scanner) takeIndentation() (indent indentation) {
	for ; s.at < len(s.text); s.take(1) {
		switch s.text[s.at] {
		case ' ':
			indent = indentation{indent.width + 1, indent.characters + 1}
		case '\t':
			indent = indentation{indent.width/8*8 + 8, indent.characters + 1}
		case '\f':
			indent = indentation{}
		default:
			return indent
		}
	}
	return indent
}

func (s *scanner) openBlock(indent indentation) {
	if len(s.levels) > MaxBlockDepth {
		failBlocksTooDeep(position(s.pos()))
	}
	s.levels = append(s.levels, level{indentation: indent, declares: s.inDeclaration})
	s.emit(indentToken, 0)
}

// closeBlocks ends the blocks deeper than indent. Each keeps the leading comments that are indented
// as deep as itself; the others are returned.
func (s *scanner) closeBlocks(indent indentation, loose []looseLine) []looseLine {
	for indent.width < s.top().width {
		kept := 0
		for i, l := range loose {
			if l.text == "" {
				continue
			}
			if l.width < s.top().width {
				break
			}
			kept = i + 1
		}
		if kept > 0 {
			s.notesOf(s.top().line).After = texts(loose[:kept])
			loose = loose[kept:]
		}
		s.levels = s.levels[:len(s.levels)-1]
		s.emit(dedentToken, 0)
	}
	return loose
}

func (s *scanner) failIndentation(indent indentation) {
	if indent.width != indent.characters || strings.Contains(s.text[:s.at], "\n\t") {
		fail(s.pos(), codeIndentation, "tabs and spaces are mixed, so the block of this line is unclear", "indent with spaces only")
	}
	fail(s.pos(), codeIndentation, "this indentation matches no enclosing block", "line it up with the statements of its block")
}

func (l *layout) notesOf(line int) *Notes {
	if l.notes[line] == nil {
		l.notes[line] = &Notes{}
	}
	return l.notes[line]
}

// noteComment keeps a comment met in a logical line. One inside brackets moves above the line.
func (l *layout) noteComment(line int, text string, inBrackets bool) {
	if notes := l.notesOf(line); inBrackets {
		notes.Before = append(notes.Before, text)
	} else {
		notes.Trailing = text
	}
}

func texts(loose []looseLine) []string {
	var out []string
	for _, l := range loose {
		out = append(out, l.text)
	}
	return out
}
