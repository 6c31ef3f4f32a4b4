package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"geak/runtime/problem/files"
)

const blanks = " \t\r\n"

// object is the outline of a JSON object: its values know their place in its text. Only checkSyntax
// shows that the text is JSON, which takes several times as long as the outline.
type object struct {
	text    string
	entries map[string]entry
}

type entry struct {
	raw    string
	offset int
}

func readObject(text string) (*object, error) {
	o := &object{text: text, entries: map[string]entry{}}
	if err := o.outline(); err != nil {
		return nil, cmp.Or(o.checkSyntax(), err)
	}
	return o, nil
}

func (o *object) outline() error {
	if !strings.HasPrefix(strings.TrimLeft(o.text, blanks), "{") {
		return o.errorAt(0, "an instance is one JSON object")
	}
	for start, end := range items(o.text, strings.IndexByte(o.text, '{')) {
		member := strings.TrimLeft(o.text[start:end], blanks)
		length := min(closingQuote(member, 0)+1, len(member))
		var key string
		if json.Unmarshal([]byte(member[:length]), &key) != nil {
			return o.checkSyntax() // an empty object passes
		}
		if _, twice := o.entries[key]; twice {
			return o.errorAt(end-len(member), "%.40q is given twice", key)
		}
		raw := strings.TrimLeft(member[length:], blanks+":")
		o.entries[key] = entry{strings.TrimRight(raw, blanks), end - len(raw)}
	}
	return nil
}

func (o *object) checkSyntax() error {
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(o.text), &struct{}{})); ok {
		return o.errorAt(max(int(fault.Offset)-1, 0), "not JSON: %v", fault)
	}
	return nil
}

func (o *object) errorAt(offset int, format string, args ...any) error {
	return &files.Error{Line: 1 + strings.Count(o.text[:min(offset, len(o.text))], "\n"), Message: fmt.Sprintf(format, args...)}
}

// items gives the start and end of what lies between the commas of the list or object that opens at a place.
func items(text string, open int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, depth := open+1, 0
		for at := start; at < len(text); at++ {
			switch text[at] {
			case '"':
				at = closingQuote(text, at)
			case '[', '{':
				depth++
			case ']', '}':
				if depth--; depth < 0 {
					yield(start, at)
					return
				}
			case ',':
				if depth == 0 {
					if !yield(start, at) {
						return
					}
					start = at + 1
				}
			}
		}
	}
}

// closingQuote gives the place where a string ends, or one past the text.
func closingQuote(text string, open int) int {
	at := open + 1
	for ; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

// firstLength counts the items of the first list at some depth of nested lists. An empty list counts as one.
func firstLength(raw string, depth int) (length int) {
	for ; depth > 0; depth-- {
		raw = strings.TrimLeft(strings.TrimPrefix(raw, "["), blanks)
	}
	if strings.HasPrefix(raw, "[") {
		for range items(raw, 0) {
			length++
		}
	}
	return length
}
