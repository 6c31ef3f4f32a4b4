package nas

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"geak/lang/diag"
)

const (
	maxTitleLines = 20
	maxDataSets   = 16
)

// layout says where a CSV table keeps what.
type layout struct {
	space        *Space
	architecture []int    // the column of the cell, or those of the link and the operations
	scores       [][2]int // for each data set, by Objective
	sets         []dataSet
	width        int
}

func readCSV(data []byte, objective Objective) ([]dataSet, error) {
	l, records := findHeader([]byte(diag.PlainLines(string(data))))
	if l == nil {
		return nil, errNoTable
	}
	for i := range l.sets {
		l.sets[i].table = newTable(l.space, objective)
	}
	a := make([]int64, len(l.space.Choices))
	for {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return l.sets, nil
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(record, func(field string) bool { return strings.TrimSpace(field) != "" }) {
			continue
		}
		if err := l.addRow(record, a); err != nil {
			line, _ := records.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// findHeader returns the layout, and a reader that stands after the header. The delimiter is
// the one that gives a header.
func findHeader(data []byte) (*layout, *csv.Reader) {
	for _, comma := range ",;\t" {
		records := csv.NewReader(bytes.NewReader(data))
		records.Comma, records.FieldsPerRecord, records.ReuseRecord, records.LazyQuotes = comma, -1, true, true
		for range maxTitleLines {
			record, err := records.Read()
			if err != nil {
				break
			}
			if l := layoutOf(record); l != nil {
				return l, records
			}
		}
	}
	return nil, nil
}

func layoutOf(header []string) *layout {
	column := func(name string) int {
		return slices.IndexFunc(header, func(field string) bool { return plain(field) == plain(name) })
	}
	l := &layout{space: graphs, architecture: []int{column("link"), column("ops")},
		scores: [][2]int{{column("valid_perf"), column("perf")}}, sets: []dataSet{{}}}
	if cell := column("cell"); cell >= 0 {
		l = &layout{space: cells, architecture: []int{cell}}
		for i, field := range header[:min(len(header), 4*maxDataSets)] {
			if name, ok := strings.CutSuffix(strings.ToLower(strings.TrimSpace(field)), "valid"); ok && len(l.sets) < maxDataSets {
				l.scores = append(l.scores, [2]int{i, column(name + "test")})
				l.sets = append(l.sets, dataSet{name: strings.TrimRight(name, "_- ")})
			}
		}
	}
	used := slices.Clone(l.architecture)
	for _, pair := range l.scores {
		used = append(used, pair[:]...)
	}
	if len(l.sets) == 0 || slices.Min(used) < 0 {
		return nil
	}
	l.width = slices.Max(used) + 1
	return l
}

func (l *layout) addRow(record []string, a []int64) (err error) {
	if len(record) < l.width {
		return fmt.Errorf("the row has %d fields, and the header asks for %d", len(record), l.width)
	}
	if first := record[l.architecture[0]]; l.space == cells {
		err = parseCell(first, a)
	} else {
		err = l.space.parseGraph(first, record[l.architecture[1]], a)
	}
	if err != nil {
		return err
	}
	for i, set := range l.sets {
		var scores Scores
		for objective, column := range l.scores[i] {
			// No accuracy reaches a thousand, so a comma can only be a decimal one.
			text := strings.Replace(strings.TrimSpace(record[column]), ",", ".", 1)
			if scores[objective], err = strconv.ParseFloat(text, 64); err != nil {
				return fmt.Errorf("the accuracy %.40q is no number", record[column])
			}
		}
		if err := set.table.add(a, scores); err != nil {
			return err
		}
	}
	return nil
}
