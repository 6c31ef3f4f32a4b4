// Package nas is architecture search on the tabular benchmarks NAS-Bench-201 and NAS-Bench-Graph:
// their spaces, their tables, and a search's record of what it has evaluated.
package nas

import (
	"fmt"
	"slices"
	"strings"

	"geak/interp/rng"
)

// maxPositions bounds the length of an architecture, so that copies stay on the stack.
const maxPositions = 7

// Space is a set of architectures. An architecture holds one choice, from 0, for each position:
// first the links, which name a parent node, then the operations.
type Space struct {
	Name       string
	Choices    []int    // for each position
	Links      int      // how many positions are links
	Operations []string // by choice
	Skip       int      // the operation that passes its input on
	Weightless []int    // the operations that have no parameters
	Size       int      // distinct architectures
}

var (
	cells = &Space{
		Name: "nas-bench-201", Choices: []int{5, 5, 5, 5, 5, 5}, Size: 15625, Skip: 1, Weightless: []int{0, 1, 4},
		Operations: []string{"none", "skip_connect", "nor_conv_1x1", "nor_conv_3x3", "avg_pool_3x3"},
	}
	// Node 1 always has the input as its parent, so only nodes 2 to 4 have a link.
	graphs = &Space{
		Name: "nas-bench-graph", Choices: []int{2, 3, 4, 9, 9, 9, 9}, Links: 3, Size: 26206, Skip: 8, Weightless: []int{8},
		Operations: []string{"gat", "gcn", "gin", "cheb", "sage", "arma", "graph", "fc", "skip"},
	}
	proteinGraphs = &Space{
		Name: "nas-bench-graph-proteins", Choices: []int{2, 3, 4, 5, 5, 5, 5}, Links: 3, Size: 2021, Skip: 4, Weightless: []int{4},
		Operations: []string{"gcn", "sage", "arma", "fc", "skip"},
	}
	spaces = []*Space{cells, graphs, proteinGraphs}
)

// encodings is the number of ways to fill the positions. Several may be one architecture.
func (s *Space) encodings() int {
	n := 1
	for _, choices := range s.Choices {
		n *= choices
	}
	return n
}

// Check says why a is no architecture of the space.
func (s *Space) Check(a []int64) error {
	err := s.checkChoices(a)
	if err == nil && s.empty(a) {
		return errAllSkips
	}
	return err
}

func (s *Space) checkChoices(a []int64) error {
	if len(a) != len(s.Choices) {
		return fmt.Errorf("an architecture has %d positions, not %d", len(s.Choices), len(a))
	}
	for i, choice := range a {
		if choice < 0 || choice >= int64(s.Choices[i]) {
			return fmt.Errorf("position %d holds %d, and its choices are 0 to %d", i, choice, s.Choices[i]-1)
		}
	}
	return nil
}

// key numbers the canonical form of a, whose choices are in range.
func (s *Space) key(a []int64) int {
	var buffer [maxPositions]int64
	form := buffer[:copy(buffer[:], a)]
	s.canonicalise(form)
	key := 0
	for i, choice := range form {
		key = key*s.Choices[i] + int(choice)
	}
	return key
}

// decode fills a with the encoding that has this number.
func (s *Space) decode(key int, a []int64) {
	for i, choices := range slices.Backward(s.Choices) {
		a[i], key = int64(key%choices), key/choices
	}
}

// Random fills a with an architecture whose every choice is drawn uniformly.
func (s *Space) Random(a []int64, random *rng.Stream) {
	for again := true; again; again = s.empty(a) {
		for i, choices := range s.Choices {
			a[i] = int64(random.IntN(choices))
		}
	}
}

// Format writes an architecture as its table does.
func (s *Space) Format(a []int64) string {
	a = slices.Clone(a)
	s.canonicalise(a)
	var ops []string
	for _, op := range a[s.Links:] {
		ops = append(ops, s.Operations[op])
	}
	if s.Links == 0 {
		return fmt.Sprintf("|%s~0|+|%s~0|%s~1|+|%s~0|%s~1|%s~2|", ops[0], ops[1], ops[2], ops[3], ops[4], ops[5])
	}
	return fmt.Sprintf("0-%d-%d-%d,%s", a[0], a[1], a[2], strings.Join(ops, "-"))
}

// Parse reads what Format writes. A graph need not be in canonical form.
func (s *Space) Parse(text string) ([]int64, error) {
	a := make([]int64, len(s.Choices))
	if s.Links == 0 {
		return a, parseCell(text, a)
	}
	link, ops, _ := strings.Cut(text, ",")
	return a, s.parseGraph(link, ops, a)
}

func (s *Space) operation(name string) (int64, error) {
	for op, known := range s.Operations {
		if name == known || strings.EqualFold(name, known) {
			return int64(op), nil
		}
	}
	return 0, fmt.Errorf("%.40q is not one of the operations %s", name, strings.Join(s.Operations, ", "))
}

func parseCell(text string, a []int64) (err error) {
	rest := strings.TrimSpace(text)
	for i, after := range [...]string{"0|+", "0", "1|+", "0", "1", "2|"} {
		name, tail, _ := strings.Cut(rest, "~")
		name, opened := strings.CutPrefix(name, "|")
		tail, closed := strings.CutPrefix(tail, after)
		if !opened || !closed || i == len(a)-1 && tail != "" {
			return fmt.Errorf("%.120q is no cell: write it as |a~0|+|b~0|c~1|+|d~0|e~1|f~2|", text)
		}
		if a[i], err = cells.operation(name); err != nil {
			return err
		}
		rest = tail
	}
	return nil
}

func (s *Space) parseGraph(link, ops string, a []int64) (err error) {
	link, ops = strings.TrimSpace(link), strings.TrimSpace(ops)
	if len(link) != len("0-0-1-2") || link[0] != '0' || link[1] != '-' || link[3] != '-' || link[5] != '-' || strings.Count(ops, "-") != nodes-1 {
		return fmt.Errorf("%.40q with %.80q is no graph: write it as 0-0-1-2,gcn-fc-sage-skip", link, ops)
	}
	for i := range s.Links {
		a[i] = int64(link[2+2*i]) - '0'
	}
	for i := range nodes {
		var name string
		name, ops, _ = strings.Cut(ops, "-")
		if a[s.Links+i], err = s.operation(name); err != nil {
			return err
		}
	}
	return s.Check(a)
}
