package stdlib

import (
	"io/fs"
	"testing"

	"geak/lang/format"
)

// The files are cut at their blank lines, so their layout matters.
func TestSourceIsFormatted(t *testing.T) {
	files, _ := fs.Glob(source, "source/*/*.gk")
	for _, file := range files {
		text, _ := source.ReadFile(file)
		if formatted, err := format.Source(string(text)); err != nil || formatted != string(text) {
			t.Errorf("run geak fmt -w %s: %v", file, err)
		}
	}
}

func TestBuiltinsAreDistinctAndDocumented(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range Builtins() {
		if seen[b.Name] || b.Doc == "" {
			t.Errorf("%s is there twice, or has no description", b.Name)
		}
		seen[b.Name] = true
	}
}
