package custom_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

func TestMatricesAsPeopleSaveThem(t *testing.T) {
	p, err := custom.Parse("format 1\nproblem p:\n    data d float n by n\n    size n\n    def evaluate(s): return 0\n")
	if err != nil {
		t.Fatal(err)
	}
	const matrix = "[0 3 4 2 0 7.5 1 9 0]"
	for text, want := range map[string]string{
		"0,3,4\n2,0,7.5\n1,9,0":                                matrix,
		"Week 12\n\n0;3;4\r\n2;0;7,5\r\n1;9;0\r\n":             matrix,
		"0 3 4\n2 0 7.5\n1 9 0\n":                              matrix,
		",0,1,2\n0,0,3,4\n1,2,0,7.5\n2,1,9,0":                  matrix,
		"id,7,8,9\n7,0,3,4\n8,2,0,7.5\n9,1,9,0":                matrix,
		"from,A,B,C\n1,0,3,4\n2,2,0,7.5\n3,1,9,0":              matrix,
		"A,B,C\n0,3,4\n2,0,7.5\n1,9,0":                         matrix + " order: C, A, B",
		"Week,12\n,C,A,B\nA,4,0,3\nB,7.5,2,0\nC,0,1,9":         matrix + " order: C, A, B",
		"A,B,C\nA,0,3,4\nB,2,0,7.5\nC,1,9,0":                   matrix + " order: C, A, B",
		"A,,B,C,to,note\n0,,3,4,A,x\n2,,0,7.5,B\n1,,9,0,C":     matrix + " order: C, A, B",
		",depot,1,2\ndepot,0,3,4\n1,2,0,7.5\n2,1,9,0":          matrix + " order: 2, depot, 1",
		"0,n/a,4\n2,0,7.5\n1,9,0":                              `line 1: "n/a" is not a number`,
		"n/a,3,4\n2,0,7.5\n1,9,0":                              `line 1: "n/a" is not a number`,
		",A,B,C\nA,,3,4\nB,2,0,7.5\nC,1,9,0":                   "line 2: cell 2 of this row is empty",
		"0,3\n2,0,7.5\n1,9,0":                                  "line 1: cell 3 of this row is empty",
		"0,3,4\n2,0,7.5":                                       "d makes n 3, and it was 2 before",
		",A,B,X\nA,0,3,4\nB,2,0,7.5\nC,1,9,0":                  `d has no column for "C"`,
		",A,B,C\nA,0,3,4\nB,2,0,7.5\nC,1,9,0\nTotal,3,12,11.5": "looks like a total",
	} {
		path := filepath.Join(t.TempDir(), "i.json")
		for name, content := range map[string]string{path: `{"d": "d.csv"}`, filepath.Join(filepath.Dir(path), "d.csv"): text} {
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		instances, err := custom.Format{Problem: p}.Read(path, "")
		got := fmt.Sprint(err)
		if err == nil {
			d, _ := custom.Of(instances[0]).Field("d")
			described, _ := custom.Of(instances[0]).Describe(problem.Solution{Order: []int{2, 0, 1}})
			got = fmt.Sprint(d.Floats, " ", described)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
