// Package fix holds what the rules' repairs are made of: edits, places in the syntax tree, and the effects of code.
//
// A repair is proposed only where it leaves alone the values that the function uses. The engine offers it only after
// the edited file has been compiled and analysed, and the finding has gone.
package fix

import (
	"cmp"
	"slices"
	"strings"
)

// An Edit replaces a range of bytes of the finding's file.
type Edit struct {
	Start, End int
	Text       string
}

// A Fix is a set of edits that do not overlap, in the order of the text.
type Fix struct {
	Title string
	Edits []Edit
}

// Apply returns the text with the fix made.
func (f Fix) Apply(text string) string {
	var result strings.Builder
	copied := 0
	for _, edit := range f.Edits {
		result.WriteString(text[copied:edit.Start])
		result.WriteString(edit.Text)
		copied = edit.End
	}
	result.WriteString(text[copied:])
	return result.String()
}

// New returns a fix that has its edits in order.
func New(title string, edits ...Edit) Fix {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	return Fix{Title: title, Edits: edits}
}

// A Proposer returns alternatives, the best first, each with its variants from the smallest change to the largest.
type Proposer func(Site) [][]Fix
