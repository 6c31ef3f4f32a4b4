package nas

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"geak/runtime/problem"
)

// Kind is the kind of a Table among problems.
const Kind = "nas"

// Objective is the accuracy that a search is shown.
type Objective uint8

// The objectives.
const (
	Validation Objective = iota
	Test
)

// Scores holds an architecture's accuracies, by Objective, in the units of its table's file.
type Scores [2]float64

// Table is one data set of a benchmark. As an instance, it costs an architecture by its test
// accuracy, which is maximised, whichever accuracy the search was shown.
type Table struct {
	problem.Info
	Space     *Space
	Objective Objective
	scores    []Scores // in the order of reading
	rows      []int32  // by key: the index in scores, plus 1; 0 for an encoding that is not canonical
}

func init() { problem.Register(Kind, decodeTable) }

func newTable(space *Space, objective Objective) *Table {
	return &Table{Space: space, Objective: objective, scores: make([]Scores, 0, space.Size), rows: make([]int32, space.encodings())}
}

// Kind implements problem.Instance.
func (*Table) Kind() string { return Kind }

// Size is the number of positions in an architecture.
func (t *Table) Size() int { return len(t.Space.Choices) }

// Maximises tells problem.Gap that a higher accuracy is better.
func (*Table) Maximises() bool { return true }

// Cost implements problem.Instance.
func (t *Table) Cost(solution problem.Solution) (float64, error) {
	a, err := t.Space.Parse(solution.Text)
	if err != nil {
		return 0, err
	}
	return t.at(t.Space.key(a))[Test], nil
}

// Accuracies returns the validation and the test accuracy of a solution, in percent.
func (t *Table) Accuracies(solution problem.Solution) (valid, test float64, err error) {
	a, err := t.Space.Parse(solution.Text)
	if err != nil {
		return 0, 0, err
	}
	scores := t.at(t.Space.key(a))
	return t.Percent(scores[Validation]), t.Percent(scores[Test]), nil
}

// Percent turns a score of the file into percent.
func (t *Table) Percent(score float64) float64 { return 100 / t.Space.perfect() * score }

// perfect is the highest score that a table of the space can hold.
func (s *Space) perfect() float64 {
	if s.Links > 0 {
		return 1
	}
	return 100
}

func (t *Table) at(key int) Scores { return t.scores[t.rows[key]-1] }

func (t *Table) add(a []int64, scores Scores) error {
	for _, score := range scores {
		if !(score >= 0 && score <= t.Space.perfect()) {
			return fmt.Errorf("the accuracy %g is not between 0 and %g", score, t.Space.perfect())
		}
	}
	key := t.Space.key(a)
	if t.rows[key] != 0 {
		return fmt.Errorf("%s has a row already", t.Space.Format(a))
	}
	t.scores = append(t.scores, scores)
	t.rows[key] = int32(len(t.scores))
	return nil
}

// finish checks that every architecture has its row, and notes the optimum.
func (t *Table) finish() error {
	a := make([]int64, t.Size())
	for key := 0; len(t.scores) < t.Space.Size; key++ {
		if t.Space.decode(key, a); !t.Space.empty(a) && t.rows[t.Space.key(a)] == 0 {
			return fmt.Errorf("the table has %d of the %d architectures of %s; one that has no row is %s",
				len(t.scores), t.Space.Size, t.Space.Name, t.Space.Format(a))
		}
	}
	best := 0.0
	for _, scores := range t.scores {
		best = max(best, scores[Test])
	}
	t.SetBestKnown(best)
	return nil
}

const encodedRow = 4 + 2*8

// AppendContent implements problem.Instance. Rows go in the order of keys, whatever their file's.
func (t *Table) AppendContent(b []byte) []byte {
	b = append(slices.Grow(b, 2+encodedRow*t.Space.Size), byte(slices.Index(spaces, t.Space)), byte(t.Objective))
	for key, row := range t.rows {
		if row != 0 {
			b = binary.LittleEndian.AppendUint32(b, uint32(key))
			for _, score := range t.scores[row-1] {
				b = binary.LittleEndian.AppendUint64(b, math.Float64bits(score))
			}
		}
	}
	return b
}

func decodeTable(content []byte) (problem.Instance, error) {
	if len(content)%encodedRow != 2 || int(content[0]) >= len(spaces) || Objective(content[1]) > Test {
		return nil, errors.New("the encoded table is damaged")
	}
	t := newTable(spaces[content[0]], Objective(content[1]))
	a, order := make([]int64, t.Size()), binary.LittleEndian
	for row := range slices.Chunk(content[2:], encodedRow) {
		t.Space.decode(int(order.Uint32(row)), a)
		scores := Scores{math.Float64frombits(order.Uint64(row[4:])), math.Float64frombits(order.Uint64(row[12:]))}
		if err := errors.Join(t.Space.Check(a), t.add(a, scores)); err != nil {
			return nil, err
		}
	}
	return t, t.finish()
}

// narrowed returns the table in the space of the proteins data set, if it uses no other operation.
func (t *Table) narrowed() *Table {
	if t.Space != graphs || len(t.scores) > proteinGraphs.Size {
		return t
	}
	narrow, a := newTable(proteinGraphs, t.Objective), make([]int64, t.Size())
	for key, row := range t.rows {
		if row == 0 {
			continue
		}
		graphs.decode(key, a)
		b, err := proteinGraphs.Parse(graphs.Format(a))
		if err != nil || narrow.add(b, t.scores[row-1]) != nil {
			return t
		}
	}
	return narrow
}
