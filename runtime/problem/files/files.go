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

// The errors of a file that does not even start as an instance.
var (
	ErrUnknownFormat error = &Error{1, "this is not an instance in TSPLIB, CVRPLIB, CSV, job shop or QAPLIB format"}
	ErrEmpty         error = &Error{1, "the file is empty"}
	ErrNotText       error = &Error{0, "this is not a text file"}
)

func errorAt(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// maxPreamble is the number of lines that are searched for the format of a file.
const maxPreamble = 10_000

// Parse reads the text of an instance file. The content decides the format; the extension of
// the file's name only settles doubt.
func Parse(name, text string) (*File, error) {
	text = plainSigns(text)
	switch ext := Ext(name); {
	case strings.ContainsRune(text, 0):
		return nil, ErrNotText
	case strings.TrimSpace(text) == "":
		return nil, ErrEmpty
	case ext == ".gk" || ext == ".py":
		return nil, errorAt(1, "this is a program or a document, and not an instance")
	case ext == ".sol" || ext == ".sln":
		return nil, errorAt(1, "this is a solution and not an instance: 'geak verify INSTANCE SOLUTION' checks it")
	case ext == ".csv" || ext == ".tsv":
		return single(parseCSV(text))
	case ext == ".tsp" || ext == ".atsp" || ext == ".vrp" || hasTSPLIBKeyword(text):
		return parseTSPLIB(text)
	}
	return parseNumbers(text, Ext(name))
}

// parseNumbers reads the formats without keywords, which differ in the shape of their numbers.
func parseNumbers(text, ext string) (*File, error) {
	s, caption := newScanner(text), ""
	for s.nextLine() && !onlyNumbers(s.line) && s.number <= maxPreamble {
		caption = s.line
	}
	_, namesCoordinates := headedTable(record{cells: strings.Fields(caption)})
	switch {
	case !onlyNumbers(s.line):
		if inst, err := parseCSV(text); err == nil { // places with names
			return single(inst, nil)
		}
		return nil, ErrUnknownFormat
	case namesCoordinates:
		return single(parseCSV(text))
	case isQAP(*s):
		return single(parseQAP(s))
	case strings.ContainsAny(s.line, ",;."):
		return single(parseCSV(text))
	case countWords(s.line) == 1:
		return single(parseQAP(s))
	}
	file, err := parseJobShops(text)
	switch {
	case err == nil:
		return file, nil
	case (ext == ".dat" || ext == ".qap") && startsMatrix(*s): // a damaged QAP
		return single(parseQAP(s))
	case mayBePoints(*s):
		return nil, fmt.Errorf("%w; if the rows are coordinates, add a header that names x and y", err)
	}
	return nil, err
}

// mayBePoints reports whether this line and those after it all hold two numbers, or all three.
func mayBePoints(s scanner) bool {
	width := countWords(s.line)
	for s.nextLine() && s.number <= maxPreamble {
		if countWords(s.line) != width {
			return false
		}
	}
	return width <= 3
}

// onlyNumbers tells a line of data from a title or caption, which may start with a number too.
func onlyNumbers(line string) bool {
	line = strings.TrimRight(line[:min(len(line), 1000)], "+-.eE")
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r <= ' ' || r == ',' || r == ';' }) {
		if !isNumber(word) {
			return false
		}
	}
	return startsNumber(line)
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
	if isGzip(name) {
		name = name[:len(name)-len(".gz")]
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
