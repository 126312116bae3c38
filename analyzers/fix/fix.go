// Package fix repairs findings by editing the source.
//
// A repair is proposed from the syntax tree, only where it leaves alone the values that the function uses.
// It is offered only after the edited file has been compiled and analysed, and the finding has gone.
package fix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/solc"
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

func newFix(title string, edits ...Edit) Fix {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	return Fix{Title: title, Edits: edits}
}

// An Outcome is what the analysis says of one version of a file.
type Outcome struct {
	Findings []diag.Finding
	Problems []diag.Problem
}

// A Checker analyses the finding's file as if it held the given text.
type Checker func(ctx context.Context, text string) (Outcome, error)

// A proposer returns alternatives, each with its variants from the smallest change to the largest.
type proposer func(site) [][]Fix

// proposers lists each rule's repairs, the best first.
var proposers = map[string][]proposer{
	"reentrancy":            {moveWrites, addLock},
	"access-control":        {replaceOrigin, addCallerCheck},
	"unchecked-call":        {checkResult},
	"arithmetic":            {removeUnchecked},
	"uninitialized-storage": {addMemory},
}

// Repairs returns the verified repairs of one of the findings in before, the best first.
// The unit is the compilation that before came from.
func Repairs(ctx context.Context, unit *solc.Unit, before Outcome, finding diag.Finding, check Checker) ([]Fix, error) {
	at, ok := locate(unit, finding)
	if !ok {
		return nil, nil
	}
	var repairs []Fix
	for _, propose := range proposers[finding.Rule] {
		for _, variants := range propose(at) {
			for _, variant := range variants {
				after, err := check(ctx, variant.Apply(at.source.Text))
				if err != nil {
					return nil, err
				}
				if cures(finding, before, after) {
					repairs = append(repairs, variant)
					break
				}
			}
		}
	}
	return repairs, nil
}

// cures reports whether the finding went, with no new weakness and no more code left out of the analysis.
func cures(finding diag.Finding, before, after Outcome) bool {
	if len(after.Problems) > len(before.Problems) {
		return false
	}
	// A function that was left out has no findings, which proves nothing.
	if slices.ContainsFunc(after.Problems, func(problem diag.Problem) bool {
		return problem.Contract == finding.Contract && problem.Function == finding.Function
	}) {
		return false
	}
	type kind struct{ rule, contract, function string }
	change := map[kind]int{}
	for _, old := range before.Findings {
		change[kind{old.Rule, old.Contract, old.Function}]--
	}
	for _, left := range after.Findings {
		// An owner's power is worth knowing of, but is no reason to leave a function open to all.
		if left.Severity != diag.Info || left.Rule == finding.Rule {
			change[kind{left.Rule, left.Contract, left.Function}]++
		}
	}
	for _, growth := range change {
		if growth > 0 {
			return false
		}
	}
	return change[kind{finding.Rule, finding.Contract, finding.Function}] < 0
}
