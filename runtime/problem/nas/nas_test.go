package nas

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/problem"
	"geak/runtime/problem/nas/nastest"
)

var cellsCSV = sync.OnceValue(nastest.Cells)

func parseOne(t testing.TB, data, name string) *Table {
	t.Helper()
	tables, err := Parse([]byte(data), "table", name, Validation)
	if err != nil {
		t.Fatal(err)
	}
	return tables[0]
}

// architectures lists the canonical forms of a space.
func architectures(s *Space) (all [][]int64) {
	for key := range s.encodings() {
		a := make([]int64, len(s.Choices))
		if s.decode(key, a); !s.empty(a) && s.key(a) == key {
			all = append(all, a)
		}
	}
	return all
}

func TestCanonicalForms(t *testing.T) {
	for _, s := range spaces {
		if got := len(architectures(s)); got != s.Size {
			t.Errorf("%s has %d canonical forms, want %d", s.Name, got, s.Size)
		}
		a := make([]int64, len(s.Choices))
		for key := range s.encodings() {
			s.decode(key, a)
			first := s.key(a)
			if s.decode(first, a); s.key(a) != first {
				t.Fatalf("%s: the canonical form of encoding %d is not its own", s.Name, key)
			}
		}
	}
	for text, want := range map[string]string{
		"0-1-2-1,gcn-gin-fc-cheb":   "0-1-1-2,gcn-gin-cheb-fc",
		"0-1-2-3,gcn-skip-gat-skip": "0-1-2-3,skip-skip-gcn-gat",
		"0-0-2-1,skip-sage-gat-gcn": "0-1-1-2,skip-sage-gcn-gat",
	} {
		if a, err := graphs.Parse(text); err != nil || graphs.Format(a) != want {
			t.Errorf("%s: got %s, %v; want %s", text, graphs.Format(a), err, want)
		}
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	clean := cellsCSV()
	want := problem.HashOf(parseOne(t, clean, "two"))
	for name, text := range map[string]string{
		"windows":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":     strings.ReplaceAll(clean, "\n", "\r"),
		"title":       "My table\n\n" + clean + ",,,,,\n",
		"capitals":    strings.ToUpper(clean),
		"tabs":        strings.ReplaceAll(clean, ",", "\t"),
		"spaces":      strings.ReplaceAll(clean, ",", " , "),
		"continental": strings.NewReplacer(",", ";", ".", ",").Replace(clean),
	} {
		if problem.HashOf(parseOne(t, text, "Two")) != want {
			t.Errorf("%s: the table differs from the clean one", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	lines := strings.SplitAfter(cellsCSV(), "\n")
	head := lines[0] + lines[1]
	for text, want := range map[string]string{
		"name,age\nx,3\n":                 "no NAS table",
		strings.Join(lines[:15625], ""):   "15624 of the 15625 architectures of nas-bench-201; one that has no row is |avg_pool_3x3~0|",
		head + lines[1]:                   "line 3: |none~0|+|none~0|none~1|+|none~0|none~1|none~2| has a row already",
		head + "1,|conv~0|,1,1,1,1":       `line 3: "|conv~0|" is no cell`,
		head + lines[2][:len(lines[2])-6]: `line 3: the accuracy "" is no number`,
		head + "1\n":                      "line 3: the row has 1 fields",
		"link,ops,valid_perf,perf\n0-0-0-0,gat-gat-gat-gat,77,NaN": "line 2: the accuracy 77 is not between 0 and 1",
		"link,ops,valid_perf,perf\n0-2-0-0,gat-gat-gat-gat,1,1":    "position 0 holds 2",
		"\x80\x03cos\nsystem\n.":                                   `asks to run "os.system"`,
		"\x80\x03}q\x00(K":                                         "cut short",
		"\x80\x03K\x01.":                                           "holds no dict",
	} {
		if _, err := Parse([]byte(text), "table", "", Test); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := Parse([]byte(cellsCSV()), "table", "three", Test); err == nil || !strings.Contains(err.Error(), "has one, two") {
		t.Errorf("an unknown data set gave %v", err)
	}
}

func TestLimitHoldsAfterDecompression(t *testing.T) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(make([]byte, MaxBytes+1))
	_ = w.Close()
	path := filepath.Join(t.TempDir(), "large.csv.gz")
	if err := os.WriteFile(path, packed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path, "", Test); err == nil || !strings.Contains(err.Error(), "32 MB") {
		t.Errorf("got %v", err)
	}
}

// proteinsPickle writes a table as protocol 4 does, with valid_perf as a NumPy scalar.
func proteinsPickle(count int) []byte {
	text := func(s string) string { return string([]byte{opShortUnicode, byte(len(s))}) + s }
	data := []byte("\x80\x04}(")
	for i, narrow := range architectures(proteinGraphs)[:count] {
		a, _ := graphs.Parse(proteinGraphs.Format(narrow))
		key := uint32(slices.Index(shapes[:], [nodes]int8{0, int8(a[0]), int8(a[1]), int8(a[2])}))
		for _, op := range a[graphs.Links:] {
			key = key*10 + uint32(op)
		}
		data = binary.LittleEndian.AppendUint32(append(data, opInt), key)
		data = binary.BigEndian.AppendUint64(append(data, "}("+text("perf")+"G"...), math.Float64bits(float64(i)/4000))
		data = append(data, text("valid_perf")+text("numpy._core.multiarray")+text("scalar")+"\x93cnumpy\ndtype\n"+text("f8")+"\x85RC\x08"...)
		data = append(binary.LittleEndian.AppendUint64(data, math.Float64bits(0.25)), "\x86Ru"...)
	}
	return append(data, "u."...)
}

func TestBenchFileOfTheNarrowSpace(t *testing.T) {
	table := parseOne(t, string(proteinsPickle(proteinGraphs.Size)), "")
	best, _ := table.BestKnown()
	valid, test, err := table.Accuracies(problem.Solution{Text: "0-0-0-0,gcn-sage-gcn-gcn"})
	if table.Space != proteinGraphs || best != 0.505 || valid != 25 || test != 0.025 || err != nil {
		t.Errorf("got %s, best %g, accuracies %g and %g, %v", table.Space.Name, best, valid, test, err)
	}
	back, err := problem.Decode(problem.Encode(table))
	if err != nil || problem.HashOf(back) != problem.HashOf(table) {
		t.Errorf("the table did not survive the wire: %v", err)
	}
}

func TestPublishedTables(t *testing.T) {
	data := os.Getenv("GEAK_DATA")
	if data == "" {
		t.Skip("GEAK_DATA is not set")
	}
	read := func(file, name string) *Table {
		tables, err := ReadFile(filepath.Join(data, "nas", file), name, Test)
		if err != nil {
			t.Fatal(file, err)
		}
		return tables[0]
	}
	for want, table := range map[float64]*Table{
		47.31:    read("nas-bench-201.csv.gz", "ImageNet16-120"),
		0.792634: read("nas-bench-graph/proteins.csv.gz", ""),
		0.723865: read("nas-bench-graph/arxiv.csv.gz", ""),
	} {
		if best, _ := table.BestKnown(); math.Abs(best/want-1) > 1e-4 {
			t.Errorf("%s: the best is %g, want %g", table.Name(), best, want)
		}
	}
	if problem.HashOf(read("nas-bench-graph/cora.bench", "")) != problem.HashOf(read("nas-bench-graph/cora.csv.gz", "cora")) {
		t.Error("cora's .bench file and its CSV table differ")
	}
}

func TestHistoryCountsArchitecturesNotEncodings(t *testing.T) {
	h := NewHistory(parseOne(t, string(proteinsPickle(proteinGraphs.Size)), ""), 2)
	for _, a := range [][]int64{{0, 0, 0, 0, 1, 2, 3}, {0, 0, 0, 3, 2, 1, 0}, {1, 2, 3, 0, 1, 2, 3}} {
		if _, ok := h.Evaluate(a); !ok {
			t.Fatalf("%v was refused", a)
		}
	}
	if _, ok := h.Evaluate([]int64{1, 2, 3, 0, 0, 0, 0}); ok || h.Len() != 2 {
		t.Errorf("evaluated %d architectures on a budget of 2", h.Len())
	}
	keys := map[int]bool{}
	for a := range slices.Chunk(h.AppendNeighbors(nil, h.AppendBest(nil, 2)), len(h.Space.Choices)) {
		if keys[h.Space.key(a)] || h.Seen(a) || h.Space.Check(a) != nil {
			t.Errorf("neighbour %v is repeated, seen or invalid", a)
		}
		keys[h.Space.key(a)] = true
	}
	if len(keys) < 20 {
		t.Errorf("only %d neighbours", len(keys))
	}
}

func TestBaselinesSpendTheBudgetAndBeatChance(t *testing.T) {
	table := parseOne(t, cellsCSV(), "one")
	total := func(search Baseline, budget int) (sum float64) {
		for seed := range uint64(4) {
			h, random := NewHistory(table, budget), rng.New(seed)
			if search(h, &random, &binding.Meter{}); h.Len() != budget {
				t.Fatalf("evaluated %d architectures, want %d", h.Len(), budget)
			}
			_, cost := h.Ranked(0)
			sum += cost
		}
		return sum
	}
	if chance, evolved, modelled := total(RandomSearch, 200), total(RegularizedEvolution, 200), total(BayesianOptimization, 60); evolved >= chance || modelled >= chance {
		t.Errorf("errors: random %g, evolution %g, Bayesian %g", chance, evolved, modelled)
	}
	total(RegularizedEvolution, 3000)
}

func FuzzParse(f *testing.F) {
	f.Add(proteinsPickle(2))
	f.Add([]byte(cellsCSV()[:300]))
	f.Add([]byte("link,ops,valid_perf,perf\n0-0-1-2,gat-fc-skip-gin,0.5,0.5\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse(data, "table", "", Test); err == nil && len(data) < 10000 {
			t.Error("so short a file cannot hold a whole table")
		}
	})
}
