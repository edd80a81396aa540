package records

import (
	"bytes"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/csvfile"
)

// Write returns the whole records of data as CSV, under a row with the fields' names.
func (l Layout) Write(data []byte) []byte {
	columns, rows := l.columns(), [][]string{nil}
	for _, c := range columns {
		rows[0] = append(rows[0], csvfile.Escape(c.Name))
	}
	for ; len(data) >= l.Stride; data = data[l.Stride:] {
		var row []string
		for _, c := range columns {
			row = append(row, l.cell(c.Field, c.in(data)))
		}
		if len(row) == 1 && row[0] == "" {
			row[0] = "'" // An empty line would not count as a row.
		}
		rows = append(rows, row)
	}
	file := csvfile.Write(rows)
	if slices.ContainsFunc(file, func(b byte) bool { return b >= 0x80 }) {
		return append([]byte("\uFEFF"), file...) // Without this mark, Excel does not read the file as UTF-8.
	}
	return file
}

// SameName reports whether two headings name one column.
func SameName(a, b string) bool {
	return strings.EqualFold(csvfile.Unescape(strings.TrimSpace(a)), csvfile.Unescape(strings.TrimSpace(b)))
}

// Read returns old with the values of a file that has a row for each of its records. If the messages include an error, the result
// must not be used.
func (l Layout) Read(path string, file, old []byte) ([]byte, diag.List) {
	columns := l.columns()
	// A title may hold one of the names, but not most of them.
	table, err := csvfile.Read(path, file, func(cells []string) bool {
		missing := slices.DeleteFunc(positionsOf(columns, cells), func(position int) bool { return position >= 0 })
		return 2*len(missing) < len(columns) || len(missing) == 1 && len(columns) == 2 && len(cells) > 1
	})
	if err == nil && table == nil {
		var names []string
		for _, c := range columns {
			names = append(names, c.Name)
		}
		err = diag.Errorf("no row has the headings %s", strings.Join(names, ", ")).At(diag.Pos{File: path}).
			Commandf("start from the file that `romgraft extract` writes, and keep its first row").
			Pagef("start from the extracted file, and keep its first row")
	}
	if err != nil {
		return nil, diag.From(err)
	}
	positions, messages := positionsOf(columns, table.Header.Cells), checkHeader(columns, table.Header)
	rows := slices.DeleteFunc(table.Rows, func(row csvfile.Row) bool { return isBlank(row.Cells) })
	if count := len(old) / l.Stride; len(rows) != count {
		messages.Add(diag.Errorf("the file has %s under its header, and the game's table has %d", notation.Count(len(rows), "row"), count).At(diag.Pos{File: path}).
			Nextf("keep one row for each record, in the order that extract wrote, with no rows of units, totals or notes"))
	}
	if messages.Err() != nil {
		return nil, messages
	}
	var numbers []string
	for j, c := range columns {
		for _, row := range rows {
			if c.form != text && positions[j] < len(row.Cells) {
				numbers = append(numbers, strings.TrimSpace(row.Cells[positions[j]]))
			}
		}
	}
	data, point := bytes.Clone(old), decimalMark(numbers, table.Separator)
	for i, row := range rows {
		if width := len(table.Header.Cells); !isBlank(row.Cells[min(width, len(row.Cells)):]) {
			messages.Add(diag.Errorf("this row has more cells than the header's %d", width).At(row.Pos).Nextf("put quotes around a cell that holds the separator"))
			continue
		}
		for j, c := range columns {
			cell := ""
			if positions[j] < len(row.Cells) {
				cell = row.Cells[positions[j]]
			}
			if m := l.set(c.Field, c.in(data[i*l.Stride:]), cell, point); m != nil {
				m.Text, m.Source = c.Name+": "+m.Text, ""
				messages.Add(m.At(diag.Pos{File: path, Line: row.Pos.Line, Col: positions[j] + 1}))
			}
		}
	}
	return data, messages
}

// isBlank also holds for the fence that ends a table which was copied from a chat.
func isBlank(cells []string) bool {
	return strings.Trim(strings.TrimSpace(strings.Join(cells, "")), "`") == ""
}

// positionsOf returns where each column stands in a header, or -1.
func positionsOf(columns []column, header []string) (positions []int) {
	for _, c := range columns {
		positions = append(positions, slices.IndexFunc(header, func(cell string) bool { return SameName(cell, c.Name) }))
	}
	return positions
}

func checkHeader(columns []column, header csvfile.Row) (messages diag.List) {
	positions := positionsOf(columns, header.Cells)
	for i, c := range columns {
		if positions[i] < 0 {
			messages.Add(diag.Errorf("the column %s is missing", c.Name).At(header.Pos).Commandf("copy it from the file that `romgraft extract` writes").
				Pagef("copy it from the extracted file"))
		}
	}
	for i, cell := range header.Cells {
		switch {
		case slices.Contains(positions, i) || strings.TrimSpace(cell) == "":
		case slices.ContainsFunc(columns, func(c column) bool { return SameName(cell, c.Name) }):
			messages.Add(diag.Errorf("two columns are called %s", strings.TrimSpace(cell)).At(header.Pos).Nextf("rename or remove one"))
		default:
			messages.Add(diag.Noticef("the column %q is not in the game's table, and is left out", strings.TrimSpace(cell)).At(header.Pos))
		}
	}
	return messages
}
