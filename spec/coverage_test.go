package spec

import (
	"regexp"
	"strings"
	"testing"

	"geak/stdlib"
)

// TestEachBuiltinHasACase looks for a function by its full name, and for a method by its own.
func TestEachBuiltinHasACase(t *testing.T) {
	used := map[string]bool{}
	name := regexp.MustCompile(`\.?\w+(\.\w+)*`)
	for _, s := range readScripts(t) {
		for _, line := range s.lines {
			code, _, _ := strings.Cut(line, "#")
			for _, path := range name.FindAllString(code, -1) {
				used[path] = true
				if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
					used[path[dot:]] = true
				}
			}
		}
	}
	var missing []string
	for _, b := range stdlib.Builtins() {
		dot := max(strings.LastIndexByte(b.Name, '.'), 0)
		switch b.Name[:dot] {
		case "list", "tuple", "set", "dict", "ndarray", "number", "collections.Counter", "collections.deque", "scipy.sparse.csr_matrix":
			if used[b.Name[dot:]] {
				continue
			}
		}
		if !used[b.Name] {
			missing = append(missing, b.Name)
		}
	}
	if missing != nil {
		t.Errorf("no case uses %s", strings.Join(missing, ", "))
	}
}
