// Package knapsack reads OR-Library's files of the problem mkp, which schemas/tasks/mkp.aco.gk defines.
//
// mknap1 and mknapcb hold a count, and for each instance `N M OPTIMUM`, the prizes, a row of weights for each
// capacity, and the capacities. In mknap2 an instance follows a line `problem NAME`, and is `M N`, the prizes,
// the capacities, the rows and the optimum. Either kind of instance may also stand alone. An optimum of 0 is
// unknown. Numbers alone could be much else, so they are read only where mkp is asked for or named.
package knapsack

import (
	"cmp"
	"math"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/files"
)

// Kind is the problem's name.
const Kind = "mkp"

// Define registers the files.
func Define() {
	files.Register(files.Format{Kinds: []string{Kind}, Exts: []string{".mkp"}, Fits: fits, Read: read})
}

func fits(src *files.Source) files.Fit {
	if (src.Asks(Kind) || src.Ext == ".mkp" || strings.HasPrefix(strings.ToLower(files.Stem(src.Name)), "mknap")) && src.Numbers().Line != "" {
		return files.Declared
	}
	return files.Unfit
}

// A block is the numbers that follow a line `problem NAME`, or all of a file that has none.
type block struct {
	name    string
	line    int
	header  int // how many numbers its first line has
	numbers []float64
}

var separators = strings.NewReplacer(",", " ", ";", " ")

func read(src *files.Source) (*files.File, error) {
	blocks, err := readBlocks(src)
	if err != nil {
		return nil, err
	}
	file := &files.File{}
	for _, b := range blocks {
		layouts := b.layouts()
		if layouts == nil {
			return nil, files.Errorf(b.line, "these %d numbers are not `N M OPTIMUM`, N prizes, M rows of weights and M capacities, "+
				"once or after a count, as in OR-Library's mknapcb; nor are they an instance of its mknap2", len(b.numbers))
		}
		if len(file.Instances)+len(layouts) > files.MaxInstances {
			return nil, files.Errorf(b.line, "a file is limited to %d instances", files.MaxInstances)
		}
		for _, l := range layouts {
			inst, err := l.instance()
			if err != nil {
				return nil, files.Errorf(b.line, "%v", err)
			}
			if b.name != "" {
				inst.SetName(b.name)
			}
			file.Instances = append(file.Instances, inst)
		}
	}
	return file, nil
}

// readBlocks passes over what stands above the first name, which in mknap2 is prose with an example.
func readBlocks(src *files.Source) (blocks []block, err error) {
	s := src.Numbers()
	for top := *files.NewScanner(src.Text); top.Next(); {
		if nameOf(top.Line) != "" {
			s = top
			break
		}
	}
	for more := true; more; more = s.Next() {
		name := nameOf(s.Line)
		if name != "" || blocks == nil {
			blocks = append(blocks, block{name: name, line: s.Number})
		}
		if name != "" || strings.HasPrefix(s.Line, "++") {
			continue
		}
		text, _, _ := strings.Cut(s.Line, "//")
		s.Line = separators.Replace(text)
		b := &blocks[len(blocks)-1]
		for word := s.Word(); word != ""; word = s.Word() {
			x, err := s.Float(word)
			if err != nil {
				return nil, err
			}
			b.numbers = append(b.numbers, x)
		}
		b.header = cmp.Or(b.header, len(b.numbers))
	}
	return blocks, nil
}

// nameOf gives the name on a line such as `problem WEING1.DAT`, or "".
func nameOf(line string) string {
	if len(line) > len("problem") && strings.EqualFold(line[:len("problem")], "problem") {
		if words := strings.Fields(line); len(words) == 2 && len(words[0]) == len("problem") {
			return files.Stem(words[1])
		}
	}
	return ""
}

// layout is the parts of one instance.
type layout struct {
	prizes, rows, capacities []float64
	optimum                  float64
}

// layouts splits the numbers into instances, or gives nil. Both kinds of instance have as many numbers, so
// the first line tells them apart.
func (b block) layouts() []layout {
	if b.header != 2 && b.header != 3 {
		return collection(b.numbers)
	}
	n, m, ok := sizes(b.numbers)
	if !ok || len(b.numbers) != length(n, m) {
		return nil
	}
	if b.header == 3 {
		return []layout{withHeader(b.numbers, n, m)}
	}
	n, m = m, n
	rest := b.numbers[2:]
	return []layout{{prizes: rest[:n], capacities: rest[n:][:m], rows: rest[n+m:][:n*m], optimum: rest[len(rest)-1]}}
}

func collection(numbers []float64) (all []layout) {
	if len(numbers) == 0 {
		return nil
	}
	for rest := numbers[1:]; len(rest) > 0; {
		n, m, ok := sizes(rest)
		if !ok || len(rest) < length(n, m) {
			return nil
		}
		all, rest = append(all, withHeader(rest, n, m)), rest[length(n, m):]
	}
	if float64(len(all)) != numbers[0] {
		return nil
	}
	return all
}

func withHeader(numbers []float64, n, m int) layout {
	return layout{optimum: numbers[2], prizes: numbers[3:][:n], rows: numbers[3+n:][:n*m], capacities: numbers[3+n+n*m:][:m]}
}

// sizes reads the first two numbers.
func sizes(numbers []float64) (n, m int, ok bool) {
	isSize := func(x float64) bool { return x >= 1 && x <= float64(len(numbers)) && x == math.Trunc(x) }
	if len(numbers) < 2 || !isSize(numbers[0]) || !isSize(numbers[1]) || numbers[0]*numbers[1] > float64(len(numbers)) {
		return 0, 0, false
	}
	return int(numbers[0]), int(numbers[1]), true
}

func length(n, m int) int { return 3 + n + n*m + m }

func (l layout) instance() (problem.Instance, error) {
	n, m := len(l.prizes), len(l.capacities)
	weights := make([]float64, n*m)
	for i, w := range l.rows {
		weights[i%n*m+i/n] = w
	}
	inst, err := custom.Standard(Kind).Make(nil, map[string]problem.Value{
		"prize": problem.Floats(l.prizes, n), "weight": problem.Floats(weights, n, m), "capacity": problem.Floats(l.capacities, m),
	})
	if err == nil && l.optimum > 0 {
		inst.SetBestKnown(l.optimum)
	}
	return inst, err
}
