package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"solward/analyzers"
	"solward/analyzers/access"
	"solward/internal/markdown"
)

// AccessFormats lists the names that WriteAccess accepts. The first is the default.
var AccessFormats = []string{"table", "markdown", "json", "mermaid"}

// WriteAccess writes who may do what in one of the AccessFormats. Only JSON holds the problems.
func WriteAccess(out io.Writer, format string, table *analyzers.AccessTable, options Options) error {
	var text string
	var err error
	switch format {
	case "table":
		text = accessAsText(table, options)
	case "markdown":
		text = accessAsMarkdown(table, options)
	case "json":
		text, err = encode(accessAsJSON(table, options))
	case "mermaid":
		text = accessAsGraph(table)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

var accessColumns = []string{"Function", "Callers", "Lock", "Writes", "Funds"}

// An accessRow holds the lines of each column. Its sign is "+" or "-" in a table of differences.
type accessRow struct {
	sign  string
	cells [][]string
}

func accessRows(contract access.Contract) (rows []accessRow) {
	add := func(sign string, f access.Function) {
		name, lock, writes := f.Name(), []string(nil), []string(nil)
		if slices.ContainsFunc(contract.Functions, func(other access.Function) bool { return other.Name() == name && other.Signature != f.Signature }) {
			name = f.Signature
		}
		if f.Lock != "" {
			lock = []string{"`" + f.Lock + "`"}
		}
		for _, variable := range f.Writes {
			writes = append(writes, "`"+variable+"`")
		}
		rows = append(rows, accessRow{sign, [][]string{{"`" + name + "`"}, f.CallerLines(), lock, writes, f.Moves}})
	}
	for _, f := range contract.Functions {
		if f.Before != nil {
			add("-", *f.Before)
		}
		add(signs[f.Change], f)
	}
	return rows
}

var signs = map[access.Change]string{access.Added: "+", access.Changed: "+", access.Removed: "-"}

func accessNotes(contract access.Contract) (notes []string) {
	for _, role := range contract.Roles {
		note := role.Sentence()
		if role.Change != "" {
			note += " (" + string(role.Change) + ")"
		}
		notes = append(notes, note)
	}
	if len(contract.SharesStorageWith) > 0 {
		notes = append(notes, "shares its storage with `"+strings.Join(contract.SharesStorageWith, "`, `")+"`")
	}
	return notes
}

// accessSummary never says that nothing changed unless all was analysed.
func accessSummary(table *analyzers.AccessTable) string {
	functions, open := 0, 0
	for _, contract := range table.Contracts {
		for _, f := range contract.Functions {
			if functions++; f.Access.IsOpen() && f.Change != access.Removed {
				open++
			}
		}
	}
	sentence := fmt.Sprintf("State can be changed through %s of %s; outsiders can call %d.", Count(functions, "function"), Count(len(table.Contracts), "contract"), open)
	if table.IsDiff {
		sentence = fmt.Sprintf("Changed: %s of %s.", Count(functions, "function"), Count(len(table.Contracts), "contract"))
	}
	if problems := table.OpenProblems(); problems > 0 {
		return sentence + " The table is incomplete: " + Count(problems, "problem") + "."
	}
	if table.IsDiff && len(table.Contracts) == 0 {
		return "Nothing has changed in who may do what."
	}
	return sentence
}

var signStyles = map[string]style{"+": green, "-": red}

func accessAsText(table *analyzers.AccessTable, options Options) string {
	p := &printer{Options: options}
	bare := func(text string) string { return Plain(strings.ReplaceAll(text, "`", "")) }
	for _, contract := range table.Contracts {
		fmt.Fprintf(p, "%s  %s:%d\n", p.paint(bold, Plain(contract.Name)), Plain(options.Path(contract.Path)), contract.Line)
		lines, lineSigns := [][]string{slices.Clone(accessColumns)}, []string{""}
		for _, row := range accessRows(contract) {
			for i := 0; slices.ContainsFunc(row.cells, func(cell []string) bool { return i < len(cell) }); i++ {
				line := make([]string, len(row.cells))
				for column, cell := range row.cells {
					if i < len(cell) {
						line[column] = bare(cell[i])
					}
				}
				lines, lineSigns = append(lines, line), append(lineSigns, row.sign)
			}
		}
		for i, line := range aligned(lines) {
			switch line = fmt.Sprintf("%-2s%s", lineSigns[i], line); {
			case len(lines) == 1:
			case i == 0:
				fmt.Fprintln(p, p.paint(faint, line))
			case lineSigns[i] != "":
				fmt.Fprintln(p, p.paint(signStyles[lineSigns[i]], line))
			default:
				fmt.Fprintln(p, line)
			}
		}
		for _, note := range accessNotes(contract) {
			fmt.Fprintln(p, p.paint(faint, "  = "+bare(note)))
		}
		fmt.Fprintln(p)
	}
	return p.String() + accessSummary(table) + "\n"
}

// aligned pads the cells of each column, and leaves out the columns that hold only their heading.
func aligned(lines [][]string) []string {
	texts := make([]string, len(lines))
	for column := range lines[0] {
		width := 0
		for _, line := range lines[1:] {
			width = max(width, runewidth.StringWidth(line[column]))
		}
		for i := 0; i < len(lines) && width > 0; i++ {
			texts[i] += runewidth.FillRight(lines[i][column], max(width, len(lines[0][column]))+2)
		}
	}
	for i, text := range texts {
		texts[i] = strings.TrimRight(text, " ")
	}
	return texts
}

func accessAsMarkdown(table *analyzers.AccessTable, options Options) string {
	var text strings.Builder
	columns := accessColumns
	if table.IsDiff {
		columns = append([]string{"Version"}, columns...)
	}
	for _, contract := range table.Contracts {
		fmt.Fprintf(&text, "## %s\n\n%s\n\n", markdown.Plain(contract.Name), markdown.Code(fmt.Sprintf("%s:%d", options.Path(contract.Path), contract.Line)))
		if len(contract.Functions) > 0 {
			fmt.Fprintf(&text, "| %s |\n%s|\n", strings.Join(columns, " | "), strings.Repeat("|---", len(columns)))
			for _, row := range accessRows(contract) {
				if table.IsDiff {
					text.WriteString("| " + map[string]string{"+": "now", "-": "before"}[row.sign] + " ")
				}
				for _, cell := range row.cells {
					text.WriteString("| " + markdown.Cell(cell) + " ")
				}
				text.WriteString("|\n")
			}
			text.WriteString("\n")
		}
		notes := accessNotes(contract)
		for _, note := range notes {
			fmt.Fprintf(&text, "- %s\n", markdown.Prose(note))
		}
		if len(notes) > 0 {
			text.WriteString("\n")
		}
	}
	var safe strings.Builder
	for line := range strings.Lines(text.String()) {
		safe.WriteString(escapeActive(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return safe.String() + accessSummary(table) + "\n"
}
