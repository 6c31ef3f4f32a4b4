// Package load turns INSTANCE arguments into instances with their best known costs. An argument
// is a file, a folder of files, FILE#NAME for one of several in a file, or a generate.Spec.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	_ "geak/runtime/domain" // the standard problems
	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/problem/generate"
)

// Options say how to load. The zero value is usable.
type Options struct {
	Seed      uint64    // of a Spec that names none
	Default   []string  // the arguments to load when there are none
	Distances Distances // of Euclidean instances in files
	// Capacity, Vehicles and Matrix, if set, complete a file of stops: see files.Options.
	Capacity float64
	Vehicles int
	Matrix   string
	Formats  []Format // beyond the standard ones; asked first
	// Kinds, if set, are the problems that the caller can use. Another is passed over in a
	// folder, and refused elsewhere.
	Kinds []string
	// FixedEdges admits a TSP with fixed edges, which can be checked but not solved.
	FixedEdges bool
	// Judged is a solution file that is being verified, and so is no evidence of the best cost.
	Judged string
	// Note, if set, hears of what a file asks for and geak does not act on.
	Note func(*Error)
	// Each, if set, hears what each file or Spec gave, or why it was refused.
	Each func(path string, instances []problem.Instance, err error)
}

// Distances says how Euclidean distances are rounded.
type Distances = files.Distances

// The choices.
const (
	Auto    = files.Auto
	Rounded = files.Rounded
	Exact   = files.Exact
)

// Checkable is an instance that may have a constraint which its Cost checks and no solver honours.
type Checkable interface {
	// Unsolvable names that constraint, or is "".
	Unsolvable() string
}

// Format reads the files of another kind of problem.
type Format interface {
	// Claims reports whether a file is of this format.
	Claims(path string) bool
	// Read gives the file's instances, named and with their best known costs: all of them, or
	// the one that fragment, the text after #, names.
	Read(path, fragment string) ([]problem.Instance, error)
}

// Generating is a Format whose problems may have SPECs.
type Generating interface {
	// Generator is that of a kind, in lower case, or nil if the format does not know the kind.
	Generator(kind string) (*problem.Generator, error)
}

// Fielded is a Format for a problem whose fields go by their names, in other kinds of file too. Its Read is
// always asked for all of a file's instances, and may leave them unnamed.
type Fielded interface {
	// Fields gives the reader of those files, or nil. If no other reader knows the problem, advice says what
	// its files are.
	Fields() (reader *files.Format, advice string)
}

// Error says why an argument or a file was refused.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string {
	if cause := new(fs.PathError); errors.As(e.Err, &cause) && cause.Path == e.Path {
		return e.Path + ": " + cause.Err.Error()
	}
	return e.Path + ": " + strings.TrimPrefix(e.Err.Error(), e.Path+": ")
}

func (e *Error) Unwrap() error { return e.Err }

// ErrSpec marks an argument that starts as a Spec does and is not one.
var ErrSpec = errors.New("not a valid SPEC")

// Instances loads the arguments in order. If some are refused, it returns the instances of the
// others along with an error that joins an *Error for each.
func Instances(args []string, opts Options) ([]problem.Instance, error) {
	if len(args) == 0 {
		args = opts.Default
	}
	l := &loader{Options: opts, lists: map[string]map[string]files.Listed{}}
	for _, arg := range args {
		l.argument(arg)
	}
	return l.instances, errors.Join(l.refusals...)
}

// One loads an argument that must give exactly one instance.
func One(arg string, opts Options) (problem.Instance, error) {
	instances, err := Instances([]string{arg}, opts)
	if err != nil {
		return nil, err
	}
	if len(instances) != 1 {
		return nil, &Error{arg, fmt.Errorf("this gives %d instances where one is needed: FILE#1 is a file's first", len(instances))}
	}
	return instances[0], nil
}

type loader struct {
	Options
	instances []problem.Instance
	refusals  []error
	lists     map[string]map[string]files.Listed // the best-known.csv of each folder seen
}

func (l *loader) argument(arg string) {
	info, err := os.Stat(arg)
	own, ownErr := l.generator(arg, err == nil)
	var instances []problem.Instance
	switch hash := strings.LastIndex(arg, "#"); {
	case err == nil && info.IsDir():
		l.folder(arg)
		return
	case err == nil:
		instances, err = l.file(arg, "")
	case generate.IsSpec(arg) || own != nil || ownErr != nil:
		if err = ownErr; err == nil {
			instances, err = l.generated(arg, own)
		}
	case hash > 0:
		instances, err = l.file(arg[:hash], arg[hash+1:])
		arg = arg[:hash]
	case len(l.Kinds) == 1 && generate.HasShape(arg):
		err = fmt.Errorf("%w: it starts with the problem's name, %s", ErrSpec, l.Kinds[0])
	}
	if i := slices.IndexFunc(instances, l.unwanted); i >= 0 {
		err = fmt.Errorf("this is a %s instance, where %s is needed", instances[i].Kind(), strings.Join(l.Kinds, " or "))
		if _, advice := l.fields(); advice != "" {
			err = fmt.Errorf("%w; %s", err, advice)
		}
	}
	l.keep(arg, instances, err)
}

func (l *loader) keep(path string, instances []problem.Instance, err error) {
	if err != nil {
		instances, err = nil, &Error{path, err}
		l.refusals = append(l.refusals, err)
	}
	l.instances = append(l.instances, instances...)
	if l.Each != nil {
		l.Each(path, instances, err)
	}
}

func (l *loader) unwanted(inst problem.Instance) bool {
	return l.Kinds != nil && !slices.Contains(l.Kinds, inst.Kind())
}

func (l *loader) note(path string, line int, message string) {
	if l.Note != nil {
		l.Note(&Error{path, &files.Error{Line: line, Message: message}})
	}
}

// generator is the one that a Format has for an argument that is no file. It goes before a standard one.
func (l *loader) generator(arg string, exists bool) (*problem.Generator, error) {
	kind := generate.KindOf(arg)
	if exists || kind == "" {
		return nil, nil
	}
	for _, format := range l.Formats {
		if generating, ok := format.(Generating); ok {
			if g, err := generating.Generator(kind); g != nil || err != nil {
				return g, err
			}
		}
	}
	return nil, nil
}

func (l *loader) generated(arg string, own *problem.Generator) ([]problem.Instance, error) {
	spec, err := generate.ParseFor(arg, l.Seed, own)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", ErrSpec, errors.Unwrap(err).Error())
	}
	if l.Capacity > 0 || l.Vehicles > 0 || l.Matrix != "" {
		l.note(arg, 0, "a capacity, a number of vehicles and a matrix apply to files, and not to these generated instances")
	}
	instances, err := spec.Generate()
	for _, inst := range instances {
		setFromTable(inst)
	}
	return instances, err
}

func (l *loader) format(path string) Format {
	for _, format := range l.Formats {
		if format.Claims(path) {
			return format
		}
	}
	return nil
}

func (l *loader) fields() (reader *files.Format, advice string) {
	for _, format := range l.Formats {
		if fielded, ok := format.(Fielded); ok {
			return fielded.Fields()
		}
	}
	return nil, ""
}

func (l *loader) claimed(format Format, path, fragment string) ([]problem.Instance, error) {
	if _, fielded := format.(Fielded); !fielded {
		return format.Read(path, fragment)
	}
	instances, err := format.Read(path, "")
	if err != nil {
		return nil, err
	}
	for i, inst := range instances {
		nameByFile(path, instances, i)
		if b, ok := inst.(interface{ Bounded() bool }); ok {
			if _, known := inst.BestKnown(); !known || b.Bounded() {
				setFromTable(inst)
			}
		}
	}
	return pick(instances, fragment)
}

// nameByFile names the i-th of a file's instances, unless the file has.
func nameByFile(path string, instances []problem.Instance, i int) {
	if inst := instances[i]; inst.Name() == "" && len(instances) > 1 {
		inst.SetName(fmt.Sprintf("%s#%d", files.Stem(path), i+1))
	} else if inst.Name() == "" {
		inst.SetName(files.Stem(path))
	}
}

// parse gives a file to the reader that it fits. Another problem's reader would only mislead about a file of
// a problem that has none.
func (l *loader) parse(path, text string) (*files.File, error) {
	first, advice := l.fields()
	opts := files.Options{Kinds: l.Kinds, Distances: l.Distances, Capacity: l.Capacity, Vehicles: l.Vehicles, Matrix: l.Matrix, First: first}
	file, err := opts.Parse(path, text)
	if err == nil || advice == "" || len(l.Kinds) != 1 {
		return file, err
	}
	if errors.Is(err, files.ErrUnknownFormat) {
		return nil, fmt.Errorf("%w; %s", err, advice)
	}
	if src, unopened := opts.Open(path, text); unopened == nil && first.Fits(src) != files.Declared {
		err = &files.Error{Message: advice, Foreign: true}
	}
	return nil, err
}

func (l *loader) file(path, fragment string) ([]problem.Instance, error) {
	if format := l.format(path); format != nil {
		return l.claimed(format, path, fragment)
	}
	text, err := files.ReadText(path, files.MaxBytes)
	if err != nil {
		return nil, err
	}
	file, err := l.parse(path, text)
	if err != nil {
		return nil, err
	}
	for _, note := range file.Notes {
		l.note(path, note.Line, note.Message)
	}
	for i, inst := range file.Instances {
		nameByFile(path, file.Instances, i)
		if c, ok := inst.(Checkable); ok && c.Unsolvable() != "" && !l.FixedEdges {
			return nil, errors.New(c.Unsolvable())
		} else if ok && c.Unsolvable() != "" {
			l.note(path, 0, c.Unsolvable())
		}
	}
	instances, err := pick(file.Instances, fragment)
	for i, inst := range instances {
		instances[i] = l.identify(path, file, inst)
	}
	return instances, err
}

// identify gives the instance that a file means, with its best known cost: of two readings, the one
// that the table knows, or that a solution or list beside the file confirms, or else the likelier.
func (l *loader) identify(path string, file *files.File, inst problem.Instance) problem.Instance {
	readings := []problem.Instance{inst}
	if file.Alternative != nil {
		file.Alternative.SetName(inst.Name())
		readings = append(readings, file.Alternative)
	}
	i := slices.IndexFunc(readings, setFromTable)
	// A changed copy of a standard instance keeps its name, and the files beside it go stale.
	if i < 0 && !isStandardName(inst) {
		i = slices.IndexFunc(readings, func(r problem.Instance) bool { return l.setFromNeighbours(path, r) })
	}
	if i <= 0 && file.Doubt != "" {
		l.note(path, 0, file.Doubt)
	}
	return readings[max(i, 0)]
}

// pick selects by place in the file, from 1, by the file's name for it, or by its standard name.
func pick(instances []problem.Instance, fragment string) ([]problem.Instance, error) {
	if fragment == "" {
		return instances, nil
	}
	place, _ := strconv.Atoi(fragment)
	if place >= 1 && place <= len(instances) {
		return instances[place-1 : place], nil
	}
	for i, inst := range instances {
		standard, _ := lookUp(inst)
		if strings.EqualFold(fragment, inst.Name()) || strings.EqualFold(fragment, standard.name) {
			return instances[i : i+1], nil
		}
	}
	return nil, fmt.Errorf("there is no instance #%s: the file holds #1 to #%d", fragment, len(instances))
}
