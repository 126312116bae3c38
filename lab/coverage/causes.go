package coverage

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
)

// Causes holds, for each kind of problem, the programs that have it.
type Causes map[string][]string

// particulars matches the names and versions in a problem's message.
var particulars = regexp.MustCompile(`"[^"]*"|[\^<>=]*\d+\.\d+\.\d+|^\S+ was `)

// Add files a program under the kind of a problem's message.
func (c Causes) Add(program, message string) {
	const longest = 90
	kind := particulars.ReplaceAllString(message, "_")
	kind = kind[:min(len(kind), longest)]
	c[kind] = append(c[kind], program)
}

// Print lists the kinds, the commonest first, with a few programs each.
func (c Causes) Print(out io.Writer) {
	commonestFirst := func(a, b string) int { return cmp.Or(len(c[b])-len(c[a]), cmp.Compare(a, b)) }
	for _, kind := range slices.SortedFunc(maps.Keys(c), commonestFirst) {
		fmt.Fprintf(out, "  %4d  %s  %q\n", len(c[kind]), kind, c[kind][:min(len(c[kind]), 3)])
	}
}
