// Package files is what the readers and writers of all problems share: text as people save it,
// lines and words ([Scanner]), delimited rows ([Table]), NumPy arrays, and faults with their lines.
//
// It knows no problem. Each registers its [Format]s, and Parse gives a file to the one that fits it
// best. A reader must account for all that its file says: what it cannot honour it refuses, with
// what the file seems to be and what to do.
package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"geak/runtime/problem"
)

// File is what an instance file holds.
type File struct {
	// Instances have a name only where the file holds several and names them.
	Instances []problem.Instance
	// Notes say how a doubt was settled, or what was passed over.
	Notes []Error

	// Alternative is a less likely reading of a file's one instance, such as with other rounding.
	// A best known cost that is for it decides in its favour. If none does, Doubt is to be noted.
	Alternative problem.Instance
	Doubt       string
}

// Single is the File of one instance, unless there is an error.
func Single(inst problem.Instance, err error) (*File, error) {
	if err != nil {
		return nil, err
	}
	return &File{Instances: []problem.Instance{inst}}, nil
}

// MaxInstances limits the instances of one file.
const MaxInstances = 100_000

// Error is a fault in a file. Line starts at 1, and is 0 for a fault of the whole file.
type Error struct {
	Line    int
	Message string
	// Foreign tells that the file may never have been meant as an instance.
	Foreign bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Errorf is an *Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// The errors of a file that does not even start as an instance.
var (
	ErrUnknownFormat error = &Error{Line: 1, Message: "this is not an instance in a format that geak reads: TSPLIB, VRPLIB, Solomon, OR-Library, Taillard, QAPLIB, CSV, a matrix, points, or NumPy", Foreign: true}
	ErrEmpty         error = &Error{Line: 1, Message: "the file is empty", Foreign: true}
	ErrNotText       error = &Error{Line: 0, Message: "this is not a text file", Foreign: true}
)

// Format is one way in which instances are written.
type Format struct {
	Kinds []string // that it may give
	Exts  []string // its usual extensions, which only settle doubt
	Fits  func(*Source) Fit
	Read  func(*Source) (*File, error)
	// Narrow, if set, is shown what any format has read, and may replace instances by those of a
	// special case that the file means.
	Narrow func(*Source, *File)
}

// Fit is how well a file's content suits a Format.
type Fit int

// The fits.
const (
	Unfit     Fit = iota
	Damaged       // it starts like one, and if nothing fits better, reading it tells what is wrong
	Plausible     // its shape would do, as it would for much else
	Likely        // its numbers have just the count or the structure
	Declared      // keywords or headings say so
)

var formats []Format

// Register adds formats. Of two that fit a file equally, the earlier reads it.
func Register(more ...Format) { formats = append(formats, more...) }

// IsInstanceExt reports whether instance files are wont to have an extension.
func IsInstanceExt(ext string) bool {
	return ext == "" || ext == ".txt" || slices.ContainsFunc(formats, func(f Format) bool { return slices.Contains(f.Exts, ext) })
}

// Options are what a user says of a file that the file does not. The zero value says nothing.
type Options struct {
	Kinds     []string // the problems that are asked for
	Distances Distances
	Capacity  float64 // of a vehicle
	Vehicles  int
	Matrix    string  // a file of the distances between the stops of a table
	First     *Format // reads, before any registered one, a file that it finds Declared
}

// Distances says how Euclidean distances are rounded.
type Distances string

// The choices. Without one, or with Auto, the file's format and set decide.
const (
	Auto      Distances = "auto"
	Rounded   Distances = "rounded"
	Exact     Distances = "exact"
	Truncated Distances = "truncated" // to one decimal
)

// Parse is Options.Parse with no options.
func Parse(name, text string) (*File, error) { return Options{}.Parse(name, text) }

// Parse reads the content of an instance file.
func (o Options) Parse(name, text string) (*File, error) {
	src, err := o.Open(name, text)
	if err != nil {
		return nil, err
	}
	format := bestFormat(src)
	if format == nil {
		return nil, ErrUnknownFormat
	}
	file, err := format.Read(src)
	if err != nil {
		return nil, err
	}
	for _, f := range formats {
		if f.Narrow != nil {
			f.Narrow(src, file)
		}
	}
	file.Notes = src.notes
	return file, nil
}

// Reads reports whether a problem has a registered format.
func Reads(kind string) bool {
	return slices.ContainsFunc(formats, func(f Format) bool { return slices.Contains(f.Kinds, kind) })
}

// bestFormat goes by the fit, then by the problem that is asked for, then by the extension.
func bestFormat(src *Source) (best *Format) {
	if src.First != nil && src.First.Fits(src) == Declared {
		return src.First
	}
	most := 0
	for i := range formats {
		f := &formats[i]
		if f.Fits == nil || src.IsNumPy() && !slices.Contains(f.Exts, ".npz") {
			continue
		}
		fit, usual := f.Fits(src), slices.Contains(f.Exts, src.Ext)
		if fit == Declared {
			return f
		}
		score := 4 * int(fit)
		if fit > Unfit && slices.ContainsFunc(f.Kinds, src.Asks) {
			score += 2
		}
		if fit > Unfit && usual {
			score++
		}
		if score > most {
			best, most = f, score
		}
	}
	return best
}

// Ext is a file's extension in lower case, a final .gz aside.
func Ext(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// Stem is a file's name without its folder, its extension and a final .gz.
func Stem(path string) string {
	name := filepath.Base(path)
	if isGzip(name) {
		name = name[:len(name)-len(".gz")]
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
