package query

import (
	"reflect"
	"strconv"

	"geak/runtime/graph/condition"
	"geak/runtime/report/table"
)

// Where keeps the rows for which an expr filter over their fields is true.
func Where[Row any](rows []Row, text string) ([]Row, error) {
	var sample Row
	filter, err := condition.NewFilter(text, fields(sample))
	if err != nil {
		return nil, err
	}
	var kept []Row
	for _, row := range rows {
		if keeps, err := filter.Keeps(fields(row)); err != nil {
			return nil, err
		} else if keeps {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

func fields[Row any](row Row) map[string]any {
	named := map[string]any{}
	for field, value := range reflect.ValueOf(row).Fields() {
		if named[field.Tag.Get("json")] = value.Interface(); value.Kind() == reflect.String {
			named[field.Tag.Get("json")] = value.String() // so that a Verdict compares with a string
		}
	}
	return named
}

// Table lays rows out with a column for each field.
func Table[Row any](rows []Row) *table.Table {
	var header []string
	for field := range reflect.TypeFor[Row]().Fields() {
		header = append(header, field.Tag.Get("json"))
	}
	t := table.New(header...)
	for _, row := range rows {
		var cells []table.Cell
		for _, value := range reflect.ValueOf(row).Fields() {
			cells = append(cells, cell(value))
		}
		t.Add(cells...)
	}
	return t
}

func cell(value reflect.Value) table.Cell {
	switch value.Kind() {
	case reflect.Int:
		return table.Int(value.Int())
	case reflect.Float64:
		if x := value.Float(); x != 0 && x > -0.01 && x < 0.01 {
			return table.Probability(x)
		}
		return table.Float(value.Float(), 3)
	case reflect.Bool:
		return table.Text(strconv.FormatBool(value.Bool()))
	}
	return table.Text(value.String())
}
