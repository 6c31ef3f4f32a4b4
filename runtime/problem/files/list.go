package files

import (
	"slices"
	"strings"
)

// Listed is a row of a list of best known costs. What its file does not say is empty.
type Listed struct {
	Name, Problem, Size, Content, Distances string
	Cost                                    float64
}

// ParseList reads a CSV file with the column best_known, and any of name, problem, size, content
// and distance_rule. Rows without a cost are left out.
func ParseList(text string) ([]Listed, error) {
	records, delimiter, err := readRecords(plainSigns(text))
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(records, func(r record) bool { return findColumn(r, "bestknown") >= 0 })
	if first < 0 {
		return nil, errorAt(1, "no column is named best_known")
	}
	header := records[first]
	cost, name, kind := findColumn(header, "bestknown"), findColumn(header, "name", "instance"), findColumn(header, "problem")
	size, content, rule := findColumn(header, "size"), findColumn(header, "content"), findColumn(header, "distancerule")
	rows := slices.DeleteFunc(records[first+1:], func(r record) bool { return r.cell(cost) == "" })
	costs, err := numberColumns(rows, []int{cost}, delimiter)
	if err != nil {
		return nil, err
	}
	list := make([]Listed, len(rows))
	for i, r := range rows {
		lower := func(column int) string { return strings.ToLower(r.cell(column)) }
		list[i] = Listed{r.cell(name), lower(kind), lower(size), lower(content), lower(rule), costs[i]}
	}
	return list, nil
}
