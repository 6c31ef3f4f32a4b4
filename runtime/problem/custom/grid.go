package custom

import (
	"slices"
	"strconv"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

// readGrid reads a matrix, which may have a title, a row of headings and columns of text.
func readGrid(table *files.Table, f problem.Field, lengths map[string]int) (grid sheet, err error) {
	headings, body := splitGrid(slices.DeleteFunc(slices.Clone(table.Head), files.Row.IsComment))
	if len(body) == 0 {
		return grid, files.Errorf(0, "no row holds numbers")
	}
	rows, last := table.Extent(body[0].Line)
	if last.IsTotal() {
		return grid, last.TotalError()
	}
	width := len(headings.Cells)
	for _, row := range body {
		width = max(width, len(row.Cells))
	}
	if unheaded := len(headings.Cells) == width-1; unheaded && !isText(body[0].Cells[0]) && isText(body[0].Cell(width-1)) {
		headings.Cells = append(headings.Cells, "") // the names come last
	} else if unheaded {
		headings.Cells = slices.Insert(headings.Cells, 0, "")
	} else if len(headings.Cells) < width { // a title
		headings.Cells = nil
	}
	columns, named := sortColumns(headings, body, width)
	// A first column of numbers holds names too, if its heading or the matrix's shape says so.
	if len(columns) > 1 && named < 0 && headings.Cells != nil && (headings.Cells[columns[0]] == "" ||
		headings.Column(identifiers...) == columns[0] || len(f.Shape) == 2 && len(columns)-1 == wantedColumns(f, rows, lengths)) {
		named, columns = columns[0], columns[1:]
	}
	numbers := table.Decimals()
	for row := range table.From(body[0].Line) {
		if len(row.Cells) > width {
			numbers.Failf(row.Line, "this row has %d cells, and the first have %d", len(row.Cells), width)
		}
		for _, column := range columns {
			if row.Cell(column) == "" {
				numbers.Failf(row.Line, "cell %d of this row is empty", column+1)
			}
			grid.Floats = append(grid.Floats, numbers.Parse(row.Cell(column), row.Line))
		}
		if grid.names[0] = append(grid.names[0], row.Cell(named)); numbers.Failed() {
			break
		}
	}
	for k := 0; headings.Cells != nil && k < len(columns); k++ {
		grid.names[1] = append(grid.names[1], headings.Cells[columns[k]])
	}
	grid.Shape = []int{rows, len(columns)}
	return grid, numbers.Err()
}

func hasNumber(row files.Row) bool { return slices.ContainsFunc(row.Cells, files.IsNumber) }

// splitGrid gives the rows of numbers, and the one above them if there is one.
func splitGrid(rows []files.Row) (above files.Row, body []files.Row) {
	for len(rows) > 0 {
		isTitle := len(rows) > 1 && !hasNumber(rows[1]) && len(rows[0].Cells) < len(rows[1].Cells)
		if hasNumber(rows[0]) && !isTitle {
			break
		}
		above, rows = rows[0], rows[1:]
	}
	if len(rows) > 1 && len(above.Cells) < len(rows[1].Cells)-1 && numbersColumns(rows[0], rows[1]) {
		return rows[0], rows[1:]
	}
	if len(above.Cells) == 1 && len(rows) > 0 && len(rows[0].Cells) > 1 {
		above.Cells = nil
	}
	return above, rows
}

// numbersColumns reports whether a row with numbers is a header, which its first cell and its counting show.
func numbersColumns(row, next files.Row) bool {
	corner := row.Cells[0]
	if files.IsNumber(corner) || len(row.Cells) < 2 {
		return false
	}
	start, _ := strconv.Atoi(row.Cells[1])
	counts := start <= 1
	for k, cell := range row.Cells[1:] {
		counts = counts && cell == strconv.Itoa(start+k)
	}
	return corner == "" && next.Cells[0] != "" || row.Column(identifiers...) == 0 || counts && (len(row.Cells) > 3 || files.IsNumber(next.Cells[0]))
}

// sortColumns gives those that hold numbers, and the first that holds text, or -1. A column in which text
// is only the exception holds numbers, and some faults.
func sortColumns(headings files.Row, body []files.Row, width int) (numeric []int, named int) {
	named = -1
	for column := range width {
		numbers, texts := 0, 0
		for _, row := range body {
			if files.IsNumber(row.Cell(column)) {
				numbers++
			} else if row.Cell(column) != "" {
				texts++
			}
		}
		switch {
		case numbers > 0 && (column > 0 || numbers >= texts) || texts == 0 && headings.Cell(column) != "":
			numeric = append(numeric, column)
		case texts > 0 && named < 0:
			named = column
		}
	}
	return numeric, named
}

// wantedColumns is 0 if nothing says how many a matrix has.
func wantedColumns(f problem.Field, rows int, lengths map[string]int) int {
	if f.Shape[0] == f.Shape[1] {
		return rows
	}
	return lengthOf(f.Shape[1], lengths)
}
