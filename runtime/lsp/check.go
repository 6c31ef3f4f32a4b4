package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"geak/lang/diag"
	_ "geak/runtime/domain" // the standard problems
	"geak/runtime/internal/lazy"
	"geak/runtime/program"
	"geak/runtime/program/runnable"
	"geak/runtime/task"
)

func (f *file) diagnostics() (diagnostics []protocol.Diagnostic) {
	if !f.isGk() {
		return nil
	}
	var in *runnable.Program
	var slot string
	if found := mark().FindStringSubmatch(f.text); found != nil && !isDocument().MatchString(f.text) {
		if in = f.taskBeside(found[1]); in == nil && f.documentsBeside(found[1], `[ \t]+role +`+regexp.QuoteMeta(found[1])+`\s`) != nil {
			slot = runnable.AnyRole
		}
	}
	_, err := runnable.Check(&program.Source{Name: filepath.Base(f.uri), Text: f.text}, slot, in)
	faults, placed := errors.AsType[diag.List](err)
	if err != nil && !placed {
		faults = diag.List{{Code: "refused", Message: err.Error()}}
	}
	for _, d := range faults {
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range: f.wordAt(d.Pos.Line, d.Pos.Column), Severity: new(protocol.DiagnosticSeverityError), Source: new("geak"),
			Code: &protocol.IntegerOrString{Value: d.Code}, Message: strings.TrimSuffix(diag.Printable(d.Message)+"\n"+diag.Printable(d.Mend), "\n"),
		})
	}
	return diagnostics
}

var isDocument = lazy.Regexp(`(?m)^\x{FEFF}?format +\d`)

// taskBeside stands in for --as: it finds the user's task of a name, or that of a mutator's problem, among the
// documents in the file's folder. It gives nil for a standard name.
func (f *file) taskBeside(name string) *runnable.Program {
	declared := `task +` + regexp.QuoteMeta(name) + ` +for\b`
	if kind := task.MutatedKind(name); kind != "" {
		declared = `task +\S+ +for +` + regexp.QuoteMeta(kind) + `\b`
	}
	for _, path := range f.documentsBeside(name, declared) {
		if p, err := runnable.OpenTask(path); err == nil {
			return p
		}
	}
	return nil
}

// documentsBeside lists those in the file's folder that have a line which declares a name, unless it is a standard one.
func (f *file) documentsBeside(name, declaration string) (paths []string) {
	if f.path() == "" || runnable.SlotNamed(name) != nil {
		return nil
	}
	declares, folder := regexp.MustCompile(`(?m)^`+declaration), filepath.Dir(f.path())
	entries, _ := os.ReadDir(folder) // a folder that cannot be read has no document
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.EqualFold(filepath.Ext(path), ".gk") {
			if source, err := program.Load(path); err == nil && declares.MatchString(source.Text) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
