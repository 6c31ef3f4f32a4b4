package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geak/lang/diag"
	"geak/lang/syntax"
)

// Line reads the words of one declaration from left to right. After its first fault it records
// no other and returns zero values, so a caller reads on and asks End whether all went well.
type Line struct {
	reader             *Reader
	stmt               *syntax.Stmt
	next               int
	failed             bool
	tookWhen, tookBody bool
	options            []string
}

// Line starts to read a declaration.
func (r *Reader) Line(stmt *syntax.Stmt) *Line { return &Line{reader: r, stmt: stmt} }

// More reports whether words are left to read.
func (l *Line) More() bool { return !l.failed && l.next < len(l.stmt.Words) }

// Pos returns the place of the next word, or of the last if none is left.
func (l *Line) Pos() diag.Pos {
	if len(l.stmt.Words) == 0 {
		return l.stmt.Pos
	}
	return l.stmt.Words[min(l.next, len(l.stmt.Words)-1)].Pos
}

// Fail records a fault of the line, unless it has one already.
func (l *Line) Fail(pos diag.Pos, code, message, mend string) {
	if !l.failed {
		l.failed = true
		l.reader.Fault(pos, code, message, mend)
	}
}

func (l *Line) expected(what, mend string) {
	found := "the end of the line"
	if l.More() {
		found = strconv.Quote(l.stmt.Words[l.next].Text)
	}
	l.Fail(l.Pos(), "bad-declaration", fmt.Sprintf("%s: expected %s, found %s", l.stmt.Name, what, found), mend)
}

// At reports whether the next word is of the given kind.
func (l *Line) At(kind syntax.WordKind) bool { return l.More() && l.stmt.Words[l.next].Kind == kind }

func (l *Line) take(kind syntax.WordKind, what string) string {
	if !l.At(kind) {
		l.expected(what, "")
		return ""
	}
	l.next++
	return l.stmt.Words[l.next-1].Text
}

// Accept reads the next word if it is the given name or symbol.
func (l *Line) Accept(text string) bool {
	if !l.More() || l.At(syntax.StringWord) || l.stmt.Words[l.next].Text != text {
		return false
	}
	l.next++
	return true
}

// Expect reads the given name or symbol.
func (l *Line) Expect(text string) {
	if !l.Accept(text) {
		l.expected("`"+text+"`", "")
	}
}

// Name reads a name; what describes it in a fault, as in "a role".
func (l *Line) Name(what string) string { return l.take(syntax.NameWord, what) }

// Text reads a quoted string.
func (l *Line) Text(what string) string { return l.take(syntax.StringWord, what+" in quotes") }

// OneOf reads one of the names and returns its index, or 0 after a fault.
func (l *Line) OneOf(what string, names ...string) int {
	for i, name := range names {
		if l.Accept(name) {
			return i
		}
	}
	l.expected(what, "use one of: "+strings.Join(names, ", "))
	return 0
}

// Option reads one of the names that may follow in any order, each once. It returns "" at the
// end of the line, so that it can drive a loop.
func (l *Line) Option(names ...string) string {
	if !l.More() {
		return ""
	}
	pos := l.Pos()
	name := names[l.OneOf("an option", names...)]
	if slices.Contains(l.options, name) {
		l.Fail(pos, "duplicate", fmt.Sprintf("%s: %s is given twice", l.stmt.Name, name), "")
	}
	if l.failed {
		return ""
	}
	l.options = append(l.options, name)
	return name
}

// Float reads a number from lo to hi.
func (l *Line) Float(what string, lo, hi float64) float64 {
	pos := l.Pos()
	text := l.take(syntax.NumberWord, "a number for "+what)
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || x < lo || x > hi {
		l.Fail(pos, "out-of-range", fmt.Sprintf("%s must be a number from %g to %g, not %s", what, lo, hi, text), "")
		return 0
	}
	return x
}

// Int reads a whole number from lo to hi.
func (l *Line) Int(what string, lo, hi int) int {
	pos := l.Pos()
	x := l.Float(what, float64(lo), float64(hi))
	if x != math.Trunc(x) {
		l.Fail(pos, "out-of-range", fmt.Sprintf("%s must be a whole number, not %g", what, x), "")
		return 0
	}
	return int(x)
}

// When returns the text after "when", or nil.
func (l *Line) When() *syntax.Word {
	l.tookWhen = true
	return l.stmt.When
}

// Body returns the indented block under the declaration.
func (l *Line) Body() []*syntax.Stmt {
	l.tookBody = true
	return l.stmt.Body
}

// End checks that no word, condition or block is left unread, and reports whether the line has no fault.
func (l *Line) End() bool {
	switch {
	case l.More():
		l.expected("the end of the line", "")
	case l.stmt.When != nil && !l.tookWhen:
		l.Fail(l.stmt.When.Pos, "bad-declaration", l.stmt.Name+" takes no condition", "remove `when` and what follows it")
	case len(l.stmt.Body) > 0 && !l.tookBody:
		l.Fail(l.stmt.Body[0].Pos, "bad-declaration", l.stmt.Name+" takes no indented block", "")
	}
	return !l.failed
}
