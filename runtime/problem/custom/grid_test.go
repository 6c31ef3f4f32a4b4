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
		instances, err := readFolder(t, p, map[string]string{"i.json": `{"d": "d.csv"}`, "d.csv": text})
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

func TestAMatrixAndATableAreMatchedByName(t *testing.T) {
	const weights = "name,w\nA,1\nB,10\nC,100"
	for _, fields := range []string{"data w float n\n    data d float n by n", "data d float n by n\n    data w float n"} {
		p, err := custom.Parse("format 1\nproblem p:\n    " + fields + "\n    size n\n    def evaluate(s): return w @ d @ (w * w)\n")
		if err != nil {
			t.Fatal(err)
		}
		for _, matrix := range []string{
			"0,4,3\n6,0,5\n7,2,0",
			",C,A,B\nC,0,7,2\nA,3,0,4\nB,5,6,0",
			",c,a,b\nc,0,7,2\na,3,0,4\nb,5,6,0",
			",a,b,c\nC,7,2,0\nA,0,4,3\nB,6,0,5",
			"C,A,B\n0,7,2\n3,0,4\n5,6,0",
			"C,0,7,2\nA,3,0,4\nB,5,6,0",
			",C,A,B\n0,0,7,2\n1,3,0,4\n2,5,6,0",
			"B,A,C,\n2,7,0,C\n4,0,3,A\n0,6,5,B",
			",V1,V2,V3\nC,0,7,2\nA,3,0,4\nB,5,6,0",
		} {
			instances, err := readFolder(t, p, map[string]string{"i.json": `{"d": "d.csv", "w": "w.csv"}`, "d.csv": matrix, "w.csv": weights})
			if err != nil {
				t.Fatalf("%q: %v", matrix, err)
			}
			const want = 1*(4*100+3*1e4) + 10*(6*1+5*1e4) + 100*(7*1+2*100)
			if cost, err := instances[0].Cost(problem.Solution{Order: []int{0, 1, 2}}); err != nil || cost != want {
				t.Errorf("with %q and %q the cost is %v, not %v: %v", fields, matrix, cost, want, err)
			}
		}
	}
}

func TestAMatrixOnItsSideIsRefused(t *testing.T) {
	for _, fields := range []string{"data w float n\n    data d float n by m", "data d float n by m\n    data w float n"} {
		p, err := custom.Parse("format 1\nproblem p:\n    " + fields + "\n    size n\n    def evaluate(s): return w @ d[:, 0]\n")
		if err != nil {
			t.Fatal(err)
		}
		for matrix, want := range map[string]string{
			",X,Y\nB,3,4\nA,1,2": "a cost of 31.",
			"X,Y\n1,2\n3,4":      "a cost of 31.",
			",A,B\nA,1,2\nB,3,4": "a cost of 31.",
			",A,B\nX,1,3\nY,2,4": "may be swapped",
			",b,a\nX,3,1\nY,4,2": "may be swapped",
		} {
			instances, err := readFolder(t, p, map[string]string{"i.json": `{"d": "d.csv", "w": "w.csv"}`, "d.csv": matrix, "w.csv": "name,w\nA,1\nB,10"})
			got := fmt.Sprint(err)
			if err == nil {
				cost, _ := instances[0].Cost(problem.Solution{Order: []int{0, 1}})
				got = fmt.Sprintf("a cost of %v.", cost)
			}
			if !strings.Contains(got, want) {
				t.Errorf("with %q, %q gives %s, want %s", fields, matrix, got, want)
			}
		}
	}
}

func TestListsSideBySideHaveTheirOwnNames(t *testing.T) {
	p, err := custom.Parse("format 1\nproblem p:\n    data w float n\n    data v float m\n    data d float n by m\n    size n\n    def evaluate(s): return w @ d @ v\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []string{"worker,w,task,v\nA,1,X,100\nB,10,Y,1", "task,v,,name,w\nY,1,,A,1\nX,100,,B,10"} {
		instances, err := readFolder(t, p, map[string]string{"i.json": `{"d": "d.csv", "w": "t.csv", "v": "t.csv"}`, "d.csv": ",Y,X\nB,4,3\nA,2,1", "t.csv": table})
		if err != nil {
			t.Fatalf("%q: %v", table, err)
		}
		const want = 1*(1*100+2) + 10*(3*100+4)
		if cost, err := instances[0].Cost(problem.Solution{Order: []int{0, 1}}); err != nil || cost != want {
			t.Errorf("with %q the cost is %v, not %v: %v", table, cost, want, err)
		}
	}
}

// readFolder reads the instance i.json among some files.
func readFolder(t *testing.T, p *custom.Problem, contents map[string]string) ([]problem.Instance, error) {
	t.Helper()
	folder := t.TempDir()
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return custom.Format{Problem: p}.Read(filepath.Join(folder, "i.json"), "")
}
