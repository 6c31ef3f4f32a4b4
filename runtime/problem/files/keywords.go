package files

import (
	"fmt"
	"strings"
)

// entry is a keyword of a TSPLIB file with its value, or with the text of its section.
type entry struct {
	keyword string
	line    int
	value   string
	body    scanner
}

// outline is a TSPLIB file split at its keywords, so that their order does not matter.
type outline struct {
	entries  map[string]*entry
	notes    []Error
	lastLine int
}

func isHeader(keyword string) bool {
	switch keyword {
	case "NAME", "TYPE", "COMMENT", "DIMENSION", "CAPACITY", "DISTANCE", "SERVICE_TIME", "VEHICLES",
		"EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE":
		return true
	}
	return false
}

func isSection(keyword string) bool {
	switch keyword {
	case "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DEMAND_SECTION", "DEPOT_SECTION",
		"FIXED_EDGES_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION":
		return true
	}
	return false
}

// cutKeyword splits "KEY : value", "KEY: value" and "KEY value".
func cutKeyword(line string) (keyword, value string) {
	end := strings.IndexAny(line, ": \t=")
	if end < 0 {
		end = len(line)
	}
	return strings.ToUpper(line[:end]), strings.TrimLeft(line[end:], ": \t=")
}

func hasTSPLIBKeyword(text string) bool {
	for s := newScanner(text); s.nextLine() && s.number <= maxPreamble; {
		if keyword, _ := cutKeyword(s.line); isSection(keyword) || keyword == "DIMENSION" {
			return true
		}
	}
	return false
}

func parseOutline(text string) (*outline, error) {
	o := &outline{entries: map[string]*entry{}}
	s := newScanner(text)
	for s.nextLine() {
		keyword, value := cutKeyword(s.line)
		e := &entry{keyword: keyword, line: s.number, value: value}
		var err error
		switch {
		case keyword == "EOF" || keyword == "EOF\x1a":
			o.lastLine = s.number
			return o, checkAfterEOF(s)
		case isSection(keyword):
			e.body = takeSection(s, value)
			err = o.add(e)
		case isHeader(keyword):
			err = o.add(e)
		case strings.HasSuffix(keyword, "_SECTION"):
			err = o.unknownSection(e)
		case len(o.entries) == 0: // a title
		case strings.Contains(s.line, ":") && !startsNumber(s.line):
			o.note(s.number, "geak does not know the keyword %.40s, and does not act on it", keyword)
		default:
			err = s.errorf("%.40q is neither a keyword nor a number within a section", s.line)
		}
		if err != nil {
			return nil, err
		}
	}
	o.lastLine = s.number
	return o, nil
}

func checkAfterEOF(s *scanner) error {
	for s.nextLine() {
		if keyword, _ := cutKeyword(s.line); isSection(keyword) || startsNumber(s.line) {
			return s.errorf("data goes on after EOF")
		}
	}
	return nil
}

// takeSection moves s past the lines of numbers that follow, and returns a scanner of them.
func takeSection(s *scanner, firstLine string) scanner {
	body := scanner{line: firstLine, number: s.number, rest: s.rest}
	for ahead := *s; ahead.nextLine() && startsNumber(ahead.line); {
		*s = ahead
	}
	body.rest = body.rest[:len(body.rest)-len(s.rest)]
	return body
}

func (o *outline) unknownSection(e *entry) error {
	if _, err := o.kind(); err != nil {
		return err
	}
	return errorAt(e.line, "geak cannot honour %.40s", e.keyword)
}

func (o *outline) add(e *entry) error {
	first, repeated := o.entries[e.keyword]
	switch {
	case !repeated:
		o.entries[e.keyword] = e
	case e.keyword != "COMMENT" && (isSection(e.keyword) || !strings.EqualFold(first.value, e.value)):
		return errorAt(e.line, "%s was already given on line %d", e.keyword, first.line)
	}
	return nil
}

func (o *outline) note(line int, format string, args ...any) {
	const most = 10
	if len(o.notes) < most {
		o.notes = append(o.notes, Error{line, fmt.Sprintf(format, args...)})
	}
}

// value is a keyword's value, or "".
func (o *outline) value(keyword string) string {
	if e := o.entries[keyword]; e != nil {
		return e.value
	}
	return ""
}

// choice is the first word of a keyword's value in upper case, or "".
func (o *outline) choice(keyword string) string {
	s := scanner{line: o.value(keyword)}
	return strings.ToUpper(strings.Trim(s.word(), `"'`))
}

// line is where a keyword stands, or the end of the file if it is missing.
func (o *outline) line(keyword string) int {
	if e := o.entries[keyword]; e != nil {
		return e.line
	}
	return o.lastLine
}

func (o *outline) require(keyword string) (*entry, error) {
	if e := o.entries[keyword]; e != nil {
		return e, nil
	}
	return nil, errorAt(o.lastLine, "the file ends without %s", keyword)
}

// amount is the value of a keyword that cannot be negative, or 0 if it is missing.
func (o *outline) amount(keyword string) (float64, error) {
	e := o.entries[keyword]
	if e == nil {
		return 0, nil
	}
	v, err := parseNumber(e.value, e.line)
	if err == nil && v < 0 {
		return 0, errorAt(e.line, "%s is negative", keyword)
	}
	return v, err
}

// count is the value of a keyword that is required and is at least 1.
func (o *outline) count(keyword string) (int, error) {
	e, err := o.require(keyword)
	if err != nil {
		return 0, err
	}
	v, err := parseInteger(e.value, e.line)
	if err == nil && v < 1 {
		return 0, errorAt(e.line, "%s must be at least 1, not %d", keyword, v)
	}
	return v, err
}
