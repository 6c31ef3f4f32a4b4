package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"geak/lang/diag"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/program"
)

// MaxSize is the most elements that an instance may order.
const MaxSize = 100_000

// Format is the load.Format of JSON instances.
type Format struct {
	// Document is the path of the problem's document. If it is empty, each instance names its own,
	// relative to its folder.
	Document string
}

// Claims implements load.Format.
func (Format) Claims(path string) bool {
	return files.Ext(path) == ".json" && !strings.HasSuffix(path, ".solution.json")
}

// Read implements load.Format.
func (f Format) Read(path, fragment string) ([]problem.Instance, error) {
	if fragment != "" {
		return nil, errors.New("a JSON file holds one instance: leave out #" + fragment)
	}
	text, err := files.ReadText(path, files.MaxBytes)
	if err != nil {
		return nil, err
	}
	object, err := readObject(text)
	if err != nil {
		return nil, err
	}
	if f.Document == "" {
		if f.Document, err = object.document(filepath.Dir(path)); err != nil {
			return nil, cmp.Or(object.checkSyntax(), err)
		}
	}
	source, err := program.Load(f.Document)
	if err != nil {
		return nil, err
	}
	p, err := Parse(source.Text)
	if err != nil {
		return nil, source.Explain(err)
	}
	inst, err := p.instance(object, files.Stem(path))
	if err != nil {
		return nil, err
	}
	return []problem.Instance{inst}, nil
}

// Instance reads an instance from JSON. Keys that the problem does not declare are passed over.
func (p *Problem) Instance(text string) (*Instance, error) {
	object, err := readObject(text)
	if err != nil {
		return nil, err
	}
	return p.instance(object, p.Name)
}

// document is the path of the problem's document that an instance in a folder names.
func (o *object) document(folder string) (string, error) {
	var path string
	e := o.entries[problemKey]
	if json.Unmarshal([]byte(e.raw), &path) != nil || path == "" {
		return "", fmt.Errorf(`the instance does not name its problem's document: add "%s": "FILE.gk" to it, or give --problem FILE.gk`, problemKey)
	}
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if _, err := os.Stat(path); err != nil {
		return "", o.errorAt(e.offset, "there is no file %s: %q is the path of the problem's document, or give --problem FILE.gk", path, problemKey)
	}
	return path, nil
}

// checkSize goes by the outline of the text, so that too large an instance is refused before it is read.
func (p *Problem) checkSize(o *object) error {
	for _, f := range p.fields {
		e, given := o.entries[f.name]
		size := 0.0
		if depth := slices.Index(f.shape, p.size); given && depth >= 0 {
			size = float64(firstLength(e.raw, depth))
		} else if given && f.name == p.size {
			size, _ = parseNumber(e.raw)
		}
		if size > MaxSize {
			return p.sizeError(size)
		}
	}
	return nil
}

func (p *Problem) sizeError(size float64) error {
	return fmt.Errorf("%s is %.0f, and an instance orders 1 to %d elements", p.size, size, MaxSize)
}

func (p *Problem) instance(o *object, name string) (*Instance, error) {
	if err := p.checkSize(o); err != nil {
		return nil, err
	}
	if err := o.checkSyntax(); err != nil {
		return nil, err
	}
	inst, lengths := &Instance{problem: p}, map[string]int{}
	for _, f := range p.fields {
		e, given := o.entries[f.name]
		if !given {
			return nil, fmt.Errorf("problem %s needs the field %q%s", p.Name, f.name, o.nearKey(f.name))
		}
		r := arrayReader{object: o, field: f, at: e.offset, lengths: lengths}
		if err := r.readField(); err != nil {
			return nil, err
		}
		inst.values = append(inst.values, r.value)
	}
	for _, name := range p.dimensions {
		inst.values = append(inst.values, value{Ints: []int64{int64(lengths[name])}})
	}
	if inst.size = lengths[p.size]; inst.size < 1 || inst.size > MaxSize {
		return nil, p.sizeError(float64(inst.size))
	}
	var stated string
	if e, given := o.entries[nameKey]; given && json.Unmarshal([]byte(e.raw), &stated) != nil {
		return nil, o.errorAt(e.offset, "%s must be a string", nameKey)
	}
	inst.SetName(cmp.Or(stated, name))
	var best *float64
	if e, given := o.entries[bestKnownKey]; given && json.Unmarshal([]byte(e.raw), &best) != nil {
		return nil, o.errorAt(e.offset, "%s must be a number", bestKnownKey)
	} else if best != nil {
		inst.SetBestKnown(*best)
	}
	return inst, nil
}

func (o *object) nearKey(name string) string {
	var keys []string
	for key := range o.entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	if key := diag.Suggest(name, keys); key != "" {
		return fmt.Sprintf(", and the instance has %q", key)
	}
	return ""
}

// arrayReader reads one field from text that is known to be JSON.
type arrayReader struct {
	*object
	field
	value
	at      int
	lengths map[string]int // those that are known so far, int fields among them
}

func (r *arrayReader) readField() error {
	if r.integer {
		r.Ints = []int64{}
	}
	if err := r.read(0); err != nil {
		return err
	}
	for _, name := range r.shape {
		r.Shape = append(r.Shape, r.lengths[name])
	}
	if r.integer && r.shape == nil {
		return r.setLength(r.name, int(r.Ints[0]), r.at)
	}
	return nil
}

func (r *arrayReader) setLength(name string, length, offset int) error {
	if known, ok := r.lengths[name]; ok && known != length {
		return r.errorAt(offset, "%s makes %s %d, and it was %d before", r.name, name, length, known)
	}
	r.lengths[name] = length
	return nil
}

// next skips what separates values, and returns the next character.
func (r *arrayReader) next() byte {
	for strings.IndexByte(" \t\r\n,", r.text[r.at]) >= 0 {
		r.at++
	}
	return r.text[r.at]
}

func (r *arrayReader) read(depth int) error {
	if depth == len(r.shape) {
		return r.readNumber()
	}
	if r.next() != '[' {
		return r.errorAt(r.at, "%s must be a list of %s", r.name, strings.Join(r.shape, " lists of ")+" numbers")
	}
	start, length := r.at, 0
	for r.at++; r.next() != ']'; length++ {
		if err := r.read(depth + 1); err != nil {
			return err
		}
	}
	r.at++
	return r.setLength(r.shape[depth], length, start)
}

func (r *arrayReader) readNumber() error {
	r.next()
	word := r.text[r.at:]
	word = word[:strings.IndexAny(word, " \t\r\n,]}")]
	x, err := parseNumber(word)
	switch {
	case err != nil || math.Abs(x) > problem.MaxMagnitude:
		return r.errorAt(r.at, "%s holds %.20s where a number up to %g belongs", r.name, word, float64(problem.MaxMagnitude))
	case !r.integer:
		r.Floats = append(r.Floats, x)
	case x != math.Trunc(x):
		return r.errorAt(r.at, "%s is declared int, and holds %.20s", r.name, word)
	default:
		r.Ints = append(r.Ints, int64(x))
	}
	r.at += len(word)
	return nil
}

// parseNumber reads true and false as 1 and 0.
func parseNumber(word string) (float64, error) {
	switch word {
	case "true":
		return 1, nil
	case "false":
		return 0, nil
	}
	return strconv.ParseFloat(word, 64)
}
