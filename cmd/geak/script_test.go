package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"geak/runtime/eval/cluster/natstest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"geak": main})
}

// TestScripts runs testdata/script, one file a topic. Besides testscript's own words, a
// script has $EXAMPLES, $DATA with the condition [data], and these commands:
//
//	capture NAME PATTERN         sets a variable to the pattern's group in the last standard output
//	exits STATUS PROGRAM ARG...  runs a program that must end with that status
//	keep FILE                    adds the last standard output to a file
//	same-results FILE FILE       compares JSON results byte for byte, times aside
//	nats-server                  starts one for this script, at $NATS
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	data := os.Getenv("GEAK_DATA")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("DATA", data)
			env.Values[testKey{}] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "data" {
				return false, errors.New("unknown condition " + name)
			}
			return data != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"capture": capture, "exits": exits, "keep": keep, "same-results": sameResults, "nats-server": natsServer,
		},
	})
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func keep(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	earlier, _ := os.ReadFile(path) // there may be none
	ts.Check(os.WriteFile(path, append(earlier, ts.ReadFile("stdout")...), 0o666))
}

func sameResults(ts *testscript.TestScript, negated bool, args []string) {
	times := regexp.MustCompile(`"seconds":[^,}]+`)
	a, b := times.ReplaceAllString(ts.ReadFile(args[0]), ""), times.ReplaceAllString(ts.ReadFile(args[1]), "")
	if a == "" || (a == b) == negated {
		ts.Fatalf("the results are:\n%s\nand:\n%s", a, b)
	}
}

type testKey struct{}

func natsServer(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("NATS", natstest.Start(ts.Value(testKey{}).(testing.TB)).URL())
}
