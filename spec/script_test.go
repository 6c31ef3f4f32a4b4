package spec

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// script is a file of cases. README.md describes the format.
type script struct {
	path  string
	lines []string
}

// expectation is the mark on a line: "->" with a value, "error:" or "refused:" with part of a message.
type expectation struct{ code, mark, want string }

// testCase is the program that one marked line stands for.
type testCase struct {
	expectation
	line    int // in the script, from 1
	program string
	at      int // the marked line's number in the program
}

var markedLine = regexp.MustCompile(`^(.*\S)  # (->|error:|refused:) ?(.*)$`)

func expectationOf(line string) (expectation, bool) {
	parts := markedLine.FindStringSubmatch(line)
	if parts == nil {
		return expectation{}, false
	}
	return expectation{parts[1], parts[2], parts[3]}, true
}

func readScripts(t *testing.T) []script {
	paths, err := filepath.Glob("cases/*.gk")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	var scripts []script
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts = append(scripts, script{path, strings.Split(string(text), "\n")})
	}
	return scripts
}

func isHeading(line string) bool { return strings.HasPrefix(line, "## ") }

func (s script) cases() []testCase {
	var cases []testCase
	start := slices.IndexFunc(s.lines, isHeading)
	prelude := s.lines[:start]
	for start < len(s.lines) {
		end := len(s.lines)
		if next := slices.IndexFunc(s.lines[start+1:], isHeading); next >= 0 {
			end = start + 1 + next
		}
		section := slices.Concat(prelude, s.lines[start:end])
		for i := start; i < end; i++ {
			if e, ok := expectationOf(s.lines[i]); ok {
				program, at := programFor(section, len(prelude)+i-start)
				cases = append(cases, testCase{e, i + 1, program, at})
			}
		}
		start = end
	}
	return cases
}

// programFor keeps one marked line of a section, and makes the section the body of main unless it has one.
func programFor(section []string, keep int) (program string, line int) {
	var lines []string
	margin := ""
	if !slices.Contains(section, "def main():") {
		lines, margin = []string{"def main():"}, "    "
	}
	line = len(lines) + keep + 1
	for i, text := range section {
		if e, ok := expectationOf(text); ok {
			code := strings.TrimLeft(e.code, " ")
			indent := e.code[:len(e.code)-len(code)]
			if i != keep {
				text = indent + "pass"
			} else if e.mark == "->" {
				text = indent + "print((" + code + "))"
			}
		}
		lines = append(lines, margin+text)
	}
	return strings.Join(lines, "\n"), line
}

var outputToken = regexp.MustCompile(`[-+.\w]+|[^\s,]`)

// sameOutput lets floats differ in their last digits. An int never equals a float.
func sameOutput(a, b string) bool {
	return slices.EqualFunc(outputToken.FindAllString(a, -1), outputToken.FindAllString(b, -1), func(a, b string) bool {
		x, errA := strconv.ParseFloat(a, 64)
		y, errB := strconv.ParseFloat(b, 64)
		floats := errA == nil && errB == nil && strings.ContainsAny(a, ".e") && strings.ContainsAny(b, ".e")
		return a == b || floats && math.Abs(x-y) <= 1e-8*math.Abs(y)+1e-300
	})
}
