package main

import (
	"cmp"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type corpusFlags struct {
	Corpus string `env:"GEAK_CORPUS" required:"" help:"A folder of published programs, with its index.tsv."`
	Only   string `help:"Take only the repositories and slots whose names hold this text."`
	Except string `help:"Leave out the repositories whose names hold this text."`
	Skip   int    `help:"Pass over so many programs of each repository and slot, for a fresh sample."`
}

// program is a heuristic's file.
type program struct{ path, slot, origin, text string }

func (p program) name() string {
	return strings.TrimSuffix(filepath.Base(p.path), filepath.Ext(p.path))
}

func (p program) greedy() bool { return strings.HasSuffix(p.slot, ".greedy") }

func (p program) deterministic() bool {
	_, body, _ := strings.Cut(p.text, "def ")
	return !strings.Contains(body, "random.") && !strings.Contains(p.text, "from random") && !strings.Contains(p.text, "default_rng")
}

// nodeForms lists the ways in which the field's frameworks pass candidates.
func (p program) nodeForms() []string {
	if p.greedy() {
		return []string{"set", "array"}
	}
	return []string{""}
}

var slotOfKind = map[string]string{
	"tsp_construct": "tsp.greedy", "cvrp_construct": "cvrp.greedy",
	"tsp_aco": "tsp.aco", "cvrp_aco": "cvrp.aco", "tsp_gls": "tsp.gls",
}

// sample takes up to count programs of each repository and slot. Files are named by a hash of their
// content, so the first by name are a random sample.
func (f corpusFlags) sample(count int) ([]program, error) { return f.sampleOf(slotOfKind, count) }

func (f corpusFlags) sampleOf(slotOfKind map[string]string, count int) ([]program, error) {
	index, err := os.ReadFile(filepath.Join(f.Corpus, "index.tsv"))
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(string(index)))
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b []string) int {
		return cmp.Or(cmp.Compare(a[2], b[2]), cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
	})
	var programs []program
	seen := map[string]int{}
	for _, row := range rows {
		p := program{path: filepath.Join(f.Corpus, row[0], row[1]+".py"), slot: slotOfKind[row[0]], origin: row[2]}
		group := p.origin + " " + p.slot
		seen[group]++
		if p.slot == "" || seen[group] <= f.Skip || seen[group] > f.Skip+count ||
			!strings.Contains(group, f.Only) || f.Except != "" && strings.Contains(p.origin, f.Except) {
			continue
		}
		text, err := os.ReadFile(p.path)
		if err != nil {
			return nil, err
		}
		p.text = string(text)
		programs = append(programs, p)
	}
	return programs, nil
}
