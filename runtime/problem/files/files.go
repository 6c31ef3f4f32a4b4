// Package files reads and writes the standard files of instances and solutions: TSPLIB,
// CVRPLIB, CSV coordinates, OR-Library and Taillard job shops, and QAPLIB.
package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"geak/runtime/problem"
)

// File is what an instance file holds.
type File struct {
	// Instances have a name only where the file holds several and names them.
	Instances []problem.Instance
	// Notes name what the file asks for and geak does not act on.
	Notes []Error
	// Title and Comment are a TSPLIB file's NAME and COMMENT.
	Title, Comment string
}

// Error is a fault in a file. Line starts at 1, and is 0 for a fault of the whole file.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// ErrUnknownFormat is the error of a text that does not even start as an instance.
var ErrUnknownFormat error = &Error{1, "this is not an instance in TSPLIB, CVRPLIB, CSV, job shop or QAPLIB format"}

func errorAt(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// Parse reads the text of an instance file. The content decides the format; the extension of
// the file's name only settles doubt.
func Parse(name, text string) (*File, error) {
	text = plainSigns(text)
	if strings.ContainsRune(text, 0) {
		return nil, errorAt(0, "this is not a text file")
	}
	if strings.TrimSpace(text) == "" {
		return nil, errorAt(1, "the file is empty")
	}
	switch ext := Ext(name); {
	case ext == ".csv" || ext == ".tsv":
		return single(parseCSV(text))
	case ext == ".tsp" || ext == ".atsp" || ext == ".vrp" || hasTSPLIBKeyword(text):
		return parseTSPLIB(text)
	}
	s := newScanner(text)
	for s.nextLine() && !startsNumber(s.line) {
	}
	switch numbers := countWords(s.line); {
	case numbers == 0:
		return nil, ErrUnknownFormat
	case strings.ContainsAny(s.line, ",;.") && !isQAP(*s):
		return single(parseCSV(text))
	case numbers == 1 || isQAP(*s):
		return single(parseQAP(s))
	}
	return parseJobShops(text)
}

func single(inst problem.Instance, err error) (*File, error) {
	if err != nil {
		return nil, err
	}
	return &File{Instances: []problem.Instance{inst}}, nil
}

// Ext is a file's extension in lower case, a final .gz aside.
func Ext(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// Stem is a file's name without its folder, its extension and a final .gz.
func Stem(path string) string {
	name := filepath.Base(path)
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".gz") {
		name = strings.TrimSuffix(name, ext)
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
