package quantum

import (
	"slices"
	"strings"
)

// A table is written as Markdown.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := &table{}
	t.add(headings...)
	t.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
	return t
}

func (t *table) add(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

// byModel returns a row for each model, except that models which tie share one.
func byModel(models []string, cells func(model string) []string) (rows [][]string) {
	for _, model := range models {
		own := cells(model)
		if tied := slices.IndexFunc(rows, func(row []string) bool { return slices.Equal(row[1:], own) }); tied >= 0 {
			rows[tied][0] += ", " + model
		} else {
			rows = append(rows, append([]string{model}, own...))
		}
	}
	if len(rows) == 1 && len(models) > 1 {
		rows[0][0] = "All"
	}
	return rows
}
