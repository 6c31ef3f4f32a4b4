package nas

import (
	"errors"
	"fmt"
)

// readBench reads a published NAS-Bench-Graph file: a pickled dict from key to a dict of scores.
func readBench(data []byte, objective Objective) ([]dataSet, error) {
	root, err := unpickle(data)
	if err != nil {
		return nil, fmt.Errorf("this is no .bench table: %w", err)
	}
	if root.kind != dictValue {
		return nil, errors.New("this is no .bench table: the pickle holds no dict")
	}
	table, a := newTable(graphs, objective), make([]int64, len(graphs.Choices))
	for i := 0; i+1 < len(root.items); i += 2 {
		key, row := root.items[i], root.items[i+1]
		valid, test := row.get("valid_perf"), row.get("perf")
		if key.kind != numberValue || valid.kind != numberValue || test.kind != numberValue {
			return nil, fmt.Errorf("entry %d is no number with a dict of valid_perf and perf", i/2+1)
		}
		if err = decodeBenchKey(key.number, a); err == nil {
			err = table.add(a, Scores{valid.number, test.number})
		}
		if err != nil {
			return nil, fmt.Errorf("key %g: %w", key.number, err)
		}
	}
	return []dataSet{{table: table}}, nil
}

// decodeBenchKey reads five decimal digits: the number of the shape, then the four operations.
func decodeBenchKey(key float64, a []int64) error {
	if !(key >= 0 && key < float64(len(shapes))*1e4) || key != float64(int(key)) {
		return errors.New("it names no architecture")
	}
	digits := int64(key)
	for i := len(a) - 1; i >= graphs.Links; i-- {
		a[i], digits = digits%10, digits/10
	}
	for i := range graphs.Links {
		a[i] = int64(shapes[digits][i+1])
	}
	return graphs.Check(a)
}
