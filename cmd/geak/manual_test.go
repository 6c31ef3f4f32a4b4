package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const repository = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=(\\S+))?\n(.*?)^```")
	commandLine = regexp.MustCompile(`(?m)^(?:geak|go run \./cmd/geak) ([^#\n]*)`)
	localLink   = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
	wholeText   = regexp.MustCompile(`^(@(heuristic|mutator|operator)\(|format 1)`)
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern)) // the patterns are well formed
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	return pages
}

// TestManualExamples runs the README's and the tutorial's commands, with the files that their blocks
// name, and checks each whole program or document on any page.
func TestManualExamples(t *testing.T) {
	scripts := t.TempDir()
	for path, page := range manual(t) {
		name := strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(path), repository+"/"), "/", "-")
		if script := scriptOf(page, name == "README.md" || name == "docs-tutorial.md"); script != "" {
			if err := os.WriteFile(filepath.Join(scripts, name+".txtar"), []byte(script), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	testscript.Run(t, testscript.Params{Dir: scripts, Setup: func(env *testscript.Env) error {
		return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS(filepath.Join(repository, "examples")))
	}})
}

func scriptOf(page string, runCommands bool) string {
	var commands, files strings.Builder
	for i, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		language, file, text := block[1], block[2], block[3]
		if wholeText.MatchString(text) && !strings.Contains(text, "...") {
			if file == "" {
				file = fmt.Sprintf("block%d.gk", i)
			}
			fmt.Fprintf(&commands, "exec geak check %s\n", file)
		}
		if file != "" {
			fmt.Fprintf(&files, "-- %s --\n%s", file, text)
		}
		for _, command := range commandLine.FindAllStringSubmatch(text, -1) {
			if language == "sh" && runCommands {
				fmt.Fprintf(&commands, "exec geak %s\n", command[1])
			}
		}
	}
	if commands.Len() == 0 {
		return ""
	}
	return commands.String() + files.String()
}

// Most commands in the manual need data or take minutes, so only their flags are tried.
func TestManualCallsAndLinks(t *testing.T) {
	for path, page := range manual(t) {
		for _, command := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", " "), -1) {
			if call := command[1]; !strings.ContainsAny(call, `"'|>&{[`) && strings.Contains(call, " --") {
				if _, err := parse(strings.Fields(call)); err != nil && strings.Contains(err.Error(), "unknown flag") {
					t.Errorf("%s: geak %s: %v", path, call, err)
				}
			}
		}
		for _, link := range localLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
