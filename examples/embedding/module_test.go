package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The example is built as a module of its own, which can reach only geak's public API.
func TestAnOutsideModuleEmbedsGeak(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, path := range []string{"main.go", "problem.go", "slot.go", "../../go.mod", "../../go.sum"} {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	goCommand := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	goCommand("mod", "edit", "-module=example.com/tardiness", "-require=geak@v0.0.0", "-replace=geak="+root)
	const want = "earliest due date: ok, cost 35\nendless rule: out_of_fuel, cost 0\nsearch: ok, cost 21\n" // 21 is optimal
	if got := goCommand("run", "."); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
