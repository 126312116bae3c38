package quantum

import "strings"

// A table is written as Markdown.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := &table{}
	t.add(headings...)
	t.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
	return t
}

func (t *table) add(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
