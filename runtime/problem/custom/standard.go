package custom

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"geak/lang/syntax"
	"geak/runtime/problem"
	"geak/schemas"
)

// shipped is a problem that stands in the document of a standard task, and so is a standard problem: other
// tasks, SPECs and instances can name it with no document at hand.
type shipped struct {
	text    string
	once    sync.Once
	problem *Problem
}

var standard = map[string]*shipped{}

func init() {
	paths, _ := fs.Glob(schemas.FS, "tasks/*.gk") // fails only for a malformed pattern
	for _, path := range paths {
		text, _ := schemas.FS.ReadFile(path)
		if _, rest, found := bytes.Cut(text, []byte("\n"+Kind+" ")); found {
			kind := string(rest[:bytes.IndexAny(rest, " :")])
			standard[kind] = &shipped{text: string(text)}
			problem.Defer(kind, func() *problem.Domain { return &Standard(kind).Domain })
		}
	}
}

// Standard gives the standard problem of a name if it is written in gk, and otherwise nil.
func Standard(kind string) *Problem {
	if s := standard[kind]; s != nil {
		return s.compiled(nil)
	}
	return nil
}

// compiled is given the syntax tree if that is at hand.
func (s *shipped) compiled(file *syntax.File) *Problem {
	s.once.Do(func() {
		var err error
		if file == nil {
			file, err = syntax.Parse(s.text)
		}
		if err == nil {
			s.problem, err = compileFile(file, s.text)
		}
		if err != nil {
			panic(fmt.Sprintf("a standard problem is refused: %v", err))
		}
		s.problem.standard = true
	})
	return s.problem
}

// standard gives the standard problem that an object names, or that of a kind if it names nothing; else nil.
func (o *object) standard(kind string) *problem.Domain {
	if e, given := o.entries[problemKey]; given && json.Unmarshal([]byte(e.raw), &kind) != nil {
		return nil
	}
	if d := problem.DomainOf(strings.ToLower(kind)); d != nil && d.Make != nil {
		return d
	}
	return nil
}

// standardInstance reads the fields that an object has of a standard problem's.
func (o *object) standardInstance(d *problem.Domain) (problem.Instance, error) {
	if own := Standard(d.Kind); own != nil {
		return own.instance(o)
	}
	if err := o.checkSyntax(); err != nil {
		return nil, err
	}
	o.respell(d.Fields)
	values := map[string]problem.Value{}
	for _, f := range d.Fields {
		if e, given := o.entries[f.Name]; given {
			f.Float = true // Make says what must be whole
			r := arrayReader{object: o, field: f, at: e.offset, lengths: map[string]int{}}
			if err := r.readField(); err != nil {
				return nil, err
			}
			values[f.Name] = r.Value
		}
	}
	inst, err := d.Make(nil, values)
	if err != nil {
		return nil, err
	}
	return inst, o.label(inst)
}
