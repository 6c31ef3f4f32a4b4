package main

import "testing"

func TestFileNamesKeepTheirBytes(t *testing.T) {
	const latin1 = "k\xf6ln.tsp"
	cmd, err := parse([]string{"check", latin1, "--problem", latin1})
	if err != nil {
		t.Fatal(err)
	}
	if check := cmd.(*checkCmd); check.Files[0] != latin1 || check.Problem != latin1 {
		t.Errorf("got %q and %q", check.Files, check.Problem)
	}
}
