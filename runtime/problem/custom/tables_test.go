package custom_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
)

const sack = "format 1\nproblem sack:\n  data weights int n\n  data unit_values float n\n  data capacity int\n  size n\n  def evaluate(s): return 0\n"

// contents loads a file, and gives the name and the data of each instance, or the refusal.
func contents(t *testing.T, name, text string, opts load.Options) string {
	t.Helper()
	p, err := custom.Parse(sack)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(strings.Split(path, "#")[0], []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if opts.Formats == nil {
		opts.Kinds, opts.Formats = []string{"sack"}, []load.Format{custom.Format{Problem: p}}
	}
	instances, err := load.Instances([]string{path}, opts)
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, inst := range instances {
		all = append(all, inst.Name()+" "+string(inst.AppendContent(nil)))
	}
	return strings.Join(all, "\n")
}

func npz(t *testing.T, arrays map[string]any) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, array := range arrays {
		member, _ := archive.Create(name + ".npy")
		if err := npyio.Write(member, array); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

const plainSack = `{"weights": [3, 4], "unit_values": [1.5, 2], "capacity": 5}`

func TestFieldsGoByTheirNamesInAnyFile(t *testing.T) {
	want := contents(t, "a.json", plainSack, load.Options{})
	for _, c := range [][2]string{
		{"a.json", `{"Weights": [3, 4], "unitValues": [1.5, 2], "CAPACITY": 5}`},
		{"a.json", `{"a": ` + plainSack + `}`},
		{"a.csv", "weights,unit_values,capacity\n3,1.5,5\n4,2,5\n"},
		{"a.csv", "\uFEFFWeights\r\n\r\nItem;Weight (kg);Unit value;Capacity\r\nlamp;3;1,5;5\r\n\r\npan;4;2;\r\n"},
		{"a.tsv", "# capacity: 5\nunit_values\tweights\n1.5\t3\n2\t4\n"},
		{"a.csv", "Capacity,5\nweights,unit_values\n3,1.5\n4,2\n"},
		{"a.npz", npz(t, map[string]any{"weights": []int64{3, 4}, "unit_values": []float64{1.5, 2}, "capacity": int64(5)})},
	} {
		if got := contents(t, c[0], c[1], load.Options{}); got != want {
			t.Errorf("%q gives %s, not %s", c[1], got, want)
		}
	}
	if got := contents(t, "a.csv", "weights,unit_values\n3,1.5\n4,2\n", load.Options{Capacity: 5}); got != want {
		t.Errorf("the option gives %s", got)
	}
}

func TestAFileMayHoldSeveralInstances(t *testing.T) {
	other := strings.Replace(plainSack, "5}", "6}", 1)
	want := contents(t, "a.json", other, load.Options{})[len("a "):]
	batch := npz(t, map[string]any{"weights": mat.NewDense(2, 2, []float64{9, 9, 3, 4}), "unit_values": []float64{1.5, 2}, "capacity": []int64{5, 6}})
	for _, c := range [][3]string{
		{"a.json", "[" + plainSack + ",\n" + other + "]", "a#2"}, {"a.json", `{"z": ` + plainSack + `, "b": ` + other + "}", "b"}, {"a.npz", batch, "a#2"},
	} {
		all, second := contents(t, c[0], c[1], load.Options{}), contents(t, c[0]+"#2", c[1], load.Options{})
		if second != c[2]+" "+want || !strings.HasSuffix(all, "\n"+second) {
			t.Errorf("%s holds %s, and its second is %s", c[0], all, second)
		}
	}
}

func TestAFileThatLacksAFieldSaysSo(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "weights,capacity\n3,5\n", "line 1: problem sack needs a column unit_values"},
		{"a.csv", "weights,unit_values\n3,1\n", "needs one value of capacity"},
		{"a.csv", "weights,unit_values,capacity\n3,1,5\n3,1,6\n", "needs one value of capacity"},
		{"a.csv", "weights,unit_values,capacity\n3,1,5\n,1,5\n3,1,5\n", "line 3: the column weights has an empty cell"},
		{"a.csv", "weights,unit_values,capacity\n3,1,5\n3,1,5,5\n", "line 3: this row has 4 cells"},
		{"a.csv", "id,weights,unit_values,capacity\n1,3,1,5\nTotal,3,1\n", "looks like a total"},
		{"a.csv", "weights,unit_values,capacity\n3.5,1,5\n", "must be a whole number"},
		{"a.csv", strings.Repeat("weights,unit_values,capacity\n3,1,5\n", 2), "line 3"},
		{"a.csv", "mass,price\n3,1\n4,2\n", "names its fields: weights, unit_values, capacity"},
		{"a.txt", "3 1\n4 2\n5 5\n6 1\n", "names its fields"},
		{"a.npz", npz(t, map[string]any{"mass": []int64{3}}), "needs an array weights, and the file has mass"},
		{"a.json", "[" + plainSack + ",\n7]", "line 2: an instance is one JSON object"},
		{"a.json", "[" + plainSack + ",\n{}]", `instance 2: problem sack needs the field "weights"`},
		{"a.json", `{"WEIGHTS": [1], "Weights": [2]}`, `needs the field "weights"`},
	} {
		if got := contents(t, c[0], c[1], load.Options{}); !strings.Contains(got, c[2]) {
			t.Errorf("%q gives %s, not %s", c[1], got, c[2])
		}
	}
	packing := load.Options{Kinds: []string{"bpp"}, Formats: []load.Format{custom.Format{Kind: "bpp"}}, Capacity: 9}
	if got := contents(t, "a.csv", "item,size\n1,4\n2,5\n", packing); !strings.Contains(got, "is not a size") {
		t.Errorf("the items' numbers give %s", got)
	}
}
