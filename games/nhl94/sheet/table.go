package sheet

import (
	"maps"
	"slices"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/internal/base/diag"
	"romgraft/internal/format/csvfile"
)

// row holds a player's non-empty cells, by column.
type row struct {
	cells map[string]string
	pos   diag.Pos
}

// headings returns the column that each heading stands for, once it is folded.
func headings() map[string]string {
	known := map[string]string{"pos": positionColumn, "no": numberColumn, "jersey": numberColumn, "player": nameColumn, "ovr": overallColumn}
	for _, key := range columns() {
		known[names.Fold(key)] = key
	}
	return known
}

// heading drops a unit in brackets.
func heading(cell string) string {
	if strings.TrimSpace(cell) == "#" {
		return numberColumn
	}
	name, _, _ := strings.Cut(cell, "(")
	return names.Fold(name)
}

// keysOf returns the column of each cell, if the cells are the header.
func keysOf(cells []string, known map[string]string) (keys []string, isHeader bool) {
	for _, cell := range cells {
		keys = append(keys, known[heading(cell)])
	}
	return keys, slices.Contains(keys, teamColumn) && slices.Contains(keys, nameColumn)
}

// table reads rows under a header.
type table struct {
	*csvfile.Table
	keys     []string
	messages diag.List
}

// readRows reads the table. It skips any lines above the header, and takes the separator from the header.
func readRows(path string, data []byte) ([]row, diag.List) {
	known := headings()
	found, err := csvfile.Read(path, data, func(cells []string) bool {
		_, isHeader := keysOf(cells, known)
		return isHeader
	})
	if err == nil && found == nil {
		err = diag.Errorf("no row has the headings team and name").At(diag.Pos{File: path}).
			Commandf("start from the file that `romgraft nhl94 roster export --csv` writes, and keep its first row")
	}
	if err != nil {
		return nil, diag.From(err)
	}
	t := table{Table: found}
	t.header(known)
	rows := t.rows(known)
	return rows, t.messages
}

func (t *table) header(known map[string]string) {
	cells := t.Header.Cells
	t.keys, _ = keysOf(cells, known)
	for i, key := range t.keys {
		if key != "" && slices.Contains(t.keys[:i], key) {
			t.messages.Add(diag.Errorf("two columns are called %s", key).At(t.Header.Pos).Nextf("rename or remove one"))
		} else if key == "" && heading(cells[i]) != "" {
			m := diag.Warnf("the column %q is ignored", strings.TrimSpace(cells[i])).At(t.Header.Pos)
			if near := known[diag.Nearest(heading(cells[i]), maps.Keys(known))]; near != "" && !slices.Contains(t.keys, near) {
				m.Nextf("did you mean %s?", near)
			}
			t.messages.Add(m)
		}
	}
}

func (t *table) rows(known map[string]string) (rows []row) {
	for _, record := range t.Rows {
		cells, r := record.Cells, row{map[string]string{}, record.Pos}
		for i, cell := range cells {
			cell = strings.Join(strings.Fields(cell), " ")
			if cell != "" && i < len(t.keys) && t.keys[i] != "" {
				r.cells[t.keys[i]] = cell
			}
		}
		_, repeated := keysOf(cells, known)
		switch beyond := strings.Join(cells[min(len(cells), len(t.keys)):], ""); {
		case repeated || len(r.cells) == 0:
		case r.cells[positionColumn] == "" && (r.cells[teamColumn] == "" || r.cells[nameColumn] == ""):
			t.messages.Add(diag.Warnf("this row is no player, and is ignored").At(r.pos))
		case strings.TrimSpace(beyond) != "":
			t.messages.Add(diag.Errorf("this row has more cells than the header's %d", len(t.keys)).At(r.pos).Nextf("put quotes around a cell that holds the separator"))
		default:
			rows = append(rows, r)
		}
	}
	return rows
}
