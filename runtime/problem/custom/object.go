package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

const blanks = " \t\r\n"

// object is the outline of a JSON object: its values know their place in its text. Only checkSyntax
// shows that the text is JSON, which takes several times as long as the outline.
type object struct {
	text    string
	entries map[string]entry
	name    string // of its instance, unless it states one
	folder  string // of its file, from which a field may name another; "" if it came as text
	checked bool   // the text is known to be JSON
}

type entry struct {
	raw    string
	offset int
}

func readObject(text string) (*object, error) {
	o := &object{text: text, entries: map[string]entry{}}
	if err := o.outline(0); err != nil {
		return nil, cmp.Or(o.checkSyntax(), err)
	}
	return o, nil
}

// readObjects gives the items of a list, the values of an object that holds nothing but objects, or else
// that object itself.
func readObjects(text string) (objects []*object, err error) {
	whole, names, offsets := &object{text: text}, map[int]string{}, []int(nil)
	if open := skipBlanks(text, 0); strings.HasPrefix(text[open:], "[") {
		for start := range items(text, open) {
			offsets = append(offsets, start)
		}
	} else if whole, err = readObject(text); err != nil {
		return nil, err
	}
	for key, e := range whole.entries {
		if !strings.HasPrefix(e.raw, "{") {
			return []*object{whole}, nil
		}
		names[e.offset], offsets = key, append(offsets, e.offset)
	}
	if err := whole.checkSyntax(); err != nil || offsets == nil {
		return []*object{whole}, err
	} else if len(offsets) > files.MaxInstances {
		return nil, files.Errorf(0, "a file is limited to %d instances", files.MaxInstances)
	}
	for _, offset := range slices.Sorted(slices.Values(offsets)) {
		o := &object{text: text, entries: map[string]entry{}, name: names[offset], checked: true}
		if err := o.outline(offset); err != nil {
			return nil, err
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func skipBlanks(text string, at int) int { return len(text) - len(strings.TrimLeft(text[at:], blanks)) }

// respell gives the keys that stand for fields those fields' own names.
func (o *object) respell(fields []problem.Field) {
	for _, f := range fields {
		if _, given := o.entries[f.Name]; !given {
			keys := slices.Collect(maps.Keys(o.entries))
			if i := keyFor(f.Name, keys, fields); i >= 0 {
				o.entries[f.Name] = o.entries[keys[i]]
			}
		}
	}
}

// outline finds the entries of the object that starts at a place.
func (o *object) outline(at int) error {
	if at = skipBlanks(o.text, at); !strings.HasPrefix(o.text[at:], "{") {
		return o.errorAt(at, "an instance is one JSON object")
	}
	for start, end := range items(o.text, at) {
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
	if o.checked {
		return nil
	}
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
