package custom

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"geak/interp/rng"
	"geak/lang/diag"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/program"
)

// MaxSize is the greatest length of a solution.
const MaxSize = 100_000

// Format is the load.Format of JSON instances, and of the SPECs of a problem with a generate.
type Format struct {
	// Problem is that of all instances. If it is nil, Document is the path of its document. If that is empty,
	// each instance names its own, relative to its folder.
	Problem  *Problem
	Document string
	// Kind is the standard problem of the instances that name none, if neither of those is given.
	Kind  string
	Print io.Writer // gets what the problem's functions print; may be nil
}

// Claims implements load.Format.
func (Format) Claims(path string) bool {
	return files.Ext(path) == ".json" && !strings.HasSuffix(path, ".solution.json")
}

// Read implements load.Format. A file holds one instance, a list of them, or an object of them by name.
func (f Format) Read(path, _ string) (instances []problem.Instance, err error) {
	text, err := files.ReadText(path, files.MaxBytes)
	if err != nil {
		return nil, err
	}
	objects, err := readObjects(text)
	if err != nil {
		return nil, err
	}
	for i, object := range objects {
		inst, err := f.instance(object, filepath.Dir(path))
		if err != nil && len(objects) > 1 {
			err = fmt.Errorf("instance %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		instances = append(instances, inst)
	}
	return instances, nil
}

func (f Format) instance(o *object, folder string) (inst problem.Instance, err error) {
	if f.Problem == nil && f.Document == "" {
		if d := o.standard(f.Kind); d != nil {
			return o.standardInstance(d)
		}
		if f.Document, err = o.document(folder); err != nil {
			return nil, cmp.Or(o.checkSyntax(), err)
		}
	}
	p, err := f.problem()
	if err != nil {
		return nil, err
	}
	o.folder = folder
	if inst, err = p.instance(o); err == nil {
		Of(inst).print = f.Print
	}
	return inst, err
}

func (f Format) problem() (*Problem, error) {
	if f.Problem != nil {
		return f.Problem, nil
	}
	source, err := program.Load(f.Document)
	if err != nil {
		return nil, err
	}
	p, err := problems.Get(source.Text, func() (*Problem, error) { return Parse(source.Text) })
	return p, source.Explain(err)
}

// Generator implements load.Generating.
func (f Format) Generator(kind string) (*problem.Generator, error) {
	if f.Problem == nil && f.Document == "" {
		return nil, nil
	}
	p, err := f.problem()
	switch {
	case err != nil || !strings.EqualFold(kind, p.Kind):
		return nil, err
	case p.Generator == nil:
		return nil, fmt.Errorf("problem %s has no generate(size), so it has no SPECs: give instances as files", p.Kind)
	}
	generator := *p.Generator
	generator.Draw = func(random *rng.Stream, distribution string, size [2]int) (problem.Instance, error) {
		inst, err := p.generated(random, distribution, size)
		if err == nil {
			Of(inst).print = f.Print
		}
		return inst, err
	}
	return &generator, nil
}

// Instance reads an instance from JSON. Keys that the problem does not declare are passed over.
func (p *Problem) Instance(text string) (problem.Instance, error) {
	object, err := readObject(text)
	if err != nil {
		return nil, err
	}
	object.name = p.Kind
	return p.instance(object)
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
	name := p.form.size
	for _, f := range p.data {
		e, given := o.entries[f.Name]
		size := 0.0
		if depth := slices.Index(f.Shape, name); given && depth >= 0 {
			size = float64(firstLength(e.raw, depth))
		} else if given && f.Name == name {
			size, _ = parseNumber(e.raw)
		}
		if size > MaxSize {
			return sizeError(name, size)
		}
	}
	return nil
}

func sizeError(name string, size float64) error {
	return fmt.Errorf("%s is %.0f, and a solution has 1 to %d elements", name, size, MaxSize)
}

// read gives the instance that holds an object's data.
func (p *Problem) read(o *object) (problem.Instance, error) {
	o.respell(p.data)
	if err := p.checkSize(o); err != nil {
		return nil, err
	}
	if err := o.checkSyntax(); err != nil {
		return nil, err
	}
	inst := &Instance{problem: p, lengths: map[string]int{}, names: names{}}
	for _, f := range p.data {
		e, given := o.entries[f.Name]
		if !given {
			return nil, fmt.Errorf("problem %s needs the field %q%s", p.Kind, f.Name, o.nearKey(f.Name))
		}
		if reference := ""; o.folder != "" && e.raw[0] == '"' && json.Unmarshal([]byte(e.raw), &reference) == nil && filepath.Ext(reference) != "" && !files.IsNumber(reference) {
			if err := inst.addSheet(f, reference, o.folder); err != nil {
				return nil, err
			}
			continue
		}
		r := arrayReader{object: o, field: f, at: e.offset, lengths: inst.lengths}
		if err := r.readField(); err != nil {
			return nil, err
		}
		inst.values = append(inst.values, r.Value)
	}
	return inst.finish()
}

// instance is read, with the name and the best known cost.
func (p *Problem) instance(o *object) (problem.Instance, error) {
	inst, err := p.read(o)
	if err != nil {
		return nil, err
	}
	if err := o.label(inst); err != nil {
		return nil, err
	}
	return inst, Of(inst).setBound()
}

// label gives an instance the name and the best known cost that an object states.
func (o *object) label(inst problem.Instance) error {
	var stated string
	if e, given := o.entries[nameKey]; given && json.Unmarshal([]byte(e.raw), &stated) != nil {
		return o.errorAt(e.offset, "%s must be a string", nameKey)
	}
	inst.SetName(cmp.Or(stated, o.name))
	var best *float64
	if e, given := o.entries[bestKnownKey]; given && json.Unmarshal([]byte(e.raw), &best) != nil {
		return o.errorAt(e.offset, "%s must be a number", bestKnownKey)
	} else if best != nil {
		inst.SetBestKnown(*best)
	}
	return nil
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
	problem.Value
	field   problem.Field
	at      int
	lengths map[string]int // those that are known so far, int fields among them
}

func (r *arrayReader) readField() error {
	if !r.field.Float {
		r.Ints = []int64{}
	}
	if err := r.read(0); err != nil {
		return err
	}
	for _, name := range r.field.Shape {
		r.Shape = append(r.Shape, lengthOf(name, r.lengths))
	}
	if isCount(&r.field) {
		return r.setLength(r.field.Name, int(r.Ints[0]), r.at)
	}
	return nil
}

func (r *arrayReader) setLength(name string, length, offset int) error {
	if err := setLength(r.lengths, r.field.Name, name, length); err != nil {
		return r.errorAt(offset, "%v", err)
	}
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
	if depth == len(r.field.Shape) {
		return r.readNumber()
	}
	if r.next() != '[' {
		return r.errorAt(r.at, "%s must be a list of %s", r.field.Name, strings.Join(r.field.Shape, " lists of ")+" numbers")
	}
	start, length := r.at, 0
	for r.at++; r.next() != ']'; length++ {
		if err := r.read(depth + 1); err != nil {
			return err
		}
	}
	r.at++
	return r.setLength(r.field.Shape[depth], length, start)
}

func (r *arrayReader) readNumber() error {
	r.next()
	word := r.text[r.at:]
	word = word[:strings.IndexAny(word, " \t\r\n,]}")]
	x, err := parseNumber(word)
	switch {
	case err != nil || math.Abs(x) > problem.MaxMagnitude:
		return r.errorAt(r.at, "%s holds %.20s where a number up to %g belongs", r.field.Name, word, float64(problem.MaxMagnitude))
	case r.field.Float:
		r.Floats = append(r.Floats, x)
	case x != math.Trunc(x):
		return r.errorAt(r.at, "%s is declared int, and holds %.20s", r.field.Name, word)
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
