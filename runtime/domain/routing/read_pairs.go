package routing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"geak/runtime/problem/files"
)

// pairColumns are those of a list with a row for each pair of nodes: from, to, and what may be the distance.
func pairColumns(header files.Row) (from, to int, values []int) {
	from, to = -1, -1
	for column, cell := range header.Cells[:min(len(header.Cells), 20)] {
		words := without(files.Words(cell), fillerWords, " id name index ", unitWords, timeUnits)
		switch word := strings.Join(words, ""); {
		case from < 0 && among(" from origin source src i u ", word):
			from = column
		case to < 0 && among(" to destination dest dst target j v ", word):
			to = column
		case among(" distance dist d length cost weight value time traveltime travel duration km miles meters metres minutes min seconds ", word):
			values = append(values, column)
		}
	}
	return from, to, values
}

func pairsHeader(src *files.Source) (files.Row, bool) {
	return src.Table().Header(func(row files.Row) bool {
		from, to, values := pairColumns(row)
		return from >= 0 && to >= 0 && values != nil && (len(row.Cells) <= 4 || src.Table().Delimiter != ' ')
	})
}

func fitsPairs(src *files.Source) files.Fit {
	if _, found := pairsHeader(src); found && !namesBothSides(src) {
		return files.Declared
	}
	return files.Unfit
}

// readPairs numbers the nodes in the order in which they appear. A pair that is given one way only
// counts both ways.
func readPairs(src *files.Source) (namedMatrix, error) {
	header, _ := pairsHeader(src)
	from, to, values := pairColumns(header)
	if len(values) > 1 {
		return namedMatrix{}, files.Errorf(header.Line, "both %.40q and %.40q may be the distance: delete the column that is not to count", header.Cells[values[0]], header.Cells[values[1]])
	}
	names, node := []string{}, map[string]int{}
	for row := range src.Table().From(header.Line + 1) {
		for _, name := range [2]string{row.Cell(from), row.Cell(to)} {
			if _, known := node[strings.ToLower(name)]; !known {
				node[strings.ToLower(name)], names = len(names), append(names, name)
			}
		}
		if len(names) > MaxMatrixNodes {
			return namedMatrix{}, files.Errorf(row.Line, "the list is above the limit of %d nodes for a matrix", MaxMatrixNodes)
		}
	}
	n, numbers := len(names), src.Table().Decimals()
	const complete = "geak needs a distance between every two nodes: if these are roads, list the shortest paths"
	if rows, last := src.Table().Extent(header.Line + 1); n == 0 {
		return namedMatrix{}, files.Errorf(header.Line, "no row follows the header")
	} else if last.IsTotal() {
		return namedMatrix{}, last.TotalError()
	} else if rows < n*(n-1)/2 {
		return namedMatrix{}, files.Errorf(header.Line, "there are %d rows for %d nodes, and %s", rows, n, complete)
	}
	weights := slices.Repeat([]float64{math.NaN()}, n*n)
	for row := range src.Table().From(header.Line + 1) {
		if i, j := node[strings.ToLower(row.Cell(from))], node[strings.ToLower(row.Cell(to))]; i != j {
			old, w := weights[i*n+j], distance(numbers, row.Cell(values[0]), row.Line)
			if weights[i*n+j] = w; old != w && !math.IsNaN(old) {
				numbers.Failf(row.Line, "an earlier row gave this pair the distance %g", old)
			}
		}
	}
	for k, w := range weights {
		if i, j := k/n, k%n; math.IsNaN(w) && i != j {
			if weights[k] = weights[j*n+i]; math.IsNaN(weights[k]) {
				numbers.Failf(header.Line, "no row joins %.40q and %.40q, and %s", names[i], names[j], complete)
			}
		}
	}
	return namedMatrix{NewMatrixMetric(n, weights), names}, numbers.Err()
}

// matrixOfStops reads the distances between the n stops of a table. If the matrix names its nodes, one
// of the table's columns of labels must hold those names, and the order is free.
func matrixOfStops(path string, n int, labels [][]string) (*Metric, error) {
	m, err := openMatrix(path)
	if err != nil {
		return nil, fmt.Errorf("its matrix %s: %w", path, err)
	}
	node, numbered := map[string]int{}, true
	for i, name := range m.names {
		node[strings.ToLower(name)], numbered = i, numbered && files.IsNumber(name)
	}
	var stranger string
	for _, column := range labels {
		var order []int
		for _, label := range column {
			if i, known := node[strings.ToLower(label)]; known {
				order = append(order, i)
			} else if len(order) > 0 || !numbered && !files.IsNumber(label) {
				stranger = cmp.Or(stranger, label)
			}
		}
		if len(order) == n && len(slices.Compact(slices.Sorted(slices.Values(order)))) == n {
			return m.Reordered(order), nil
		}
	}
	switch {
	case stranger != "" && !numbered:
		return nil, files.Errorf(0, "the stop %.40q is not among the names in %s", stranger, path)
	case m.Size() != n:
		return nil, files.Errorf(0, "there are %d stops, the depot included, but the matrix in %s has %d rows", n, path, m.Size())
	}
	return m.Metric, nil
}

func openMatrix(path string) (namedMatrix, error) {
	text, err := files.ReadText(path, files.MaxBytes)
	if err != nil {
		return namedMatrix{}, err
	}
	src, err := files.Options{}.Open(path, text)
	switch {
	case err != nil:
		return namedMatrix{}, err
	case !src.IsNumPy() && fitsPairs(src) > files.Unfit:
		return readPairs(src)
	case !src.IsNumPy() && fitsTSPLIB(src) < files.Declared && fitsMatrix(src) > files.Unfit:
		return readMatrix(src)
	}
	file, err := files.Parse(path, text)
	if err != nil {
		return namedMatrix{}, err
	}
	if tsp, ok := file.Instances[0].(*TSP); ok && tsp.rule == Explicit && len(file.Instances) == 1 {
		return namedMatrix{Metric: tsp.Metric}, nil
	}
	return namedMatrix{}, files.Errorf(0, "this is not one matrix, with a row and a column for each stop and 0 on its diagonal")
}
