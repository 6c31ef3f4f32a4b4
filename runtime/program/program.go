// Package program resolves PROGRAM and DOCUMENT arguments: a file, or std:NAME for an embedded one.
package program

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/problem/files"
	"geak/schemas"
)

// Std starts the name of an embedded document or of a baseline.
const Std = "std:"

// Source is the text that an argument names.
type Source struct {
	Name string // the argument
	Text string // empty for a baseline
	// Baseline is the name, without std:, of a method that is written in Go.
	Baseline string
}

// Baseline is a method of `geak solve` that is not a document.
type Baseline struct{ Name, Doc string }

// Baselines lists them.
func Baselines() []Baseline {
	return []Baseline{
		{"ils", "Iterated local search."},
		{"spt", "Job shop: the non-delay schedule that takes the shortest operation first."},
		{"lpt", "Job shop: the non-delay schedule that takes the longest operation first."},
		{"gilmore-lawler", "QAP: the assignment behind the Gilmore-Lawler bound."},
		{"random", "NAS: random search."},
		{"regevo", "NAS: regularized evolution."},
		{"bayes", "NAS: Bayesian optimization."},
	}
}

// StdNames lists every std: name: the documents, then the baselines.
func StdNames() (names []string) {
	documents, _ := fs.Glob(schemas.FS, "*.gk") // fails only for a malformed pattern
	for _, file := range documents {
		names = append(names, Std+strings.TrimSuffix(file, ".gk"))
	}
	for _, b := range Baselines() {
		names = append(names, Std+b.Name)
	}
	return names
}

// StdDoc describes what a std: name stands for: a baseline, or a document by its docstring.
func StdDoc(name string) string {
	for _, b := range Baselines() {
		if Std+b.Name == name {
			return b.Doc
		}
	}
	source, err := Load(name)
	if err != nil {
		return ""
	}
	file, err := syntax.Parse(source.Text)
	if err != nil {
		return ""
	}
	return syntax.Docstring(file.Body[len(file.Body)-1].Body)
}

// Load reads what an argument names. It does not parse it.
func Load(arg string) (*Source, error) {
	if name, ok := strings.CutPrefix(arg, Std); ok {
		return loadStd(name)
	}
	text, err := files.ReadText(arg, syntax.MaxBytes)
	if cause := new(fs.PathError); errors.As(err, &cause) {
		err = cause.Err
	}
	if errors.Is(err, fs.ErrNotExist) && slices.Contains(StdNames(), Std+arg) {
		err = fmt.Errorf("%w; did you mean %s?", err, Std+arg)
	}
	if inside := filepath.Join(arg, "portfolio.gk"); err != nil {
		if _, missing := os.Stat(inside); missing == nil {
			err = fmt.Errorf("%w; did you mean %s?", err, inside)
		}
		return nil, fmt.Errorf("%s: %w", arg, err)
	}
	return &Source{Name: arg, Text: text}, nil
}

func loadStd(name string) (*Source, error) {
	if text, err := schemas.FS.ReadFile(name + ".gk"); err == nil {
		return &Source{Name: Std + name, Text: string(text)}, nil
	}
	if slices.ContainsFunc(Baselines(), func(b Baseline) bool { return b.Name == name }) {
		return &Source{Name: Std + name, Baseline: name}, nil
	}
	hint := cmp.Or(diag.DidYouMean(Std+name, StdNames()), "'geak doc' lists the names")
	return nil, fmt.Errorf("there is no %s%s; %s", Std, name, hint)
}

// Explain turns the diagnostics of this text into an error that shows each with its line of
// source. It returns any other error as it is.
func (s *Source) Explain(err error) error {
	var faults diag.List
	if !errors.As(err, &faults) {
		return err
	}
	return &Refusal{s, faults}
}

// Refusal is the faults of a text. Its message names the file on each of them.
type Refusal struct {
	Source *Source
	Faults diag.List
}

func (r *Refusal) Error() string {
	return strings.TrimRight(r.Faults.Render(r.Source.Name, r.Source.Text), "\n")
}

func (r *Refusal) Unwrap() error { return r.Faults }
