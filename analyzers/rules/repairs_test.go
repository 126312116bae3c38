package rules_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/solc"
	"solward/solc/solctest"
)

// TestProposals checks what is proposed, apart from what the rules find. In a rule's archive, the
// comment is a contract with a hole, @. Each section fills the hole, with the finding between « and » and its
// path between ‹ and ›. The first repair must give the text after a line "=>", and there must be none without one.
func TestProposals(t *testing.T) {
	paths, _ := filepath.Glob("*/testdata/repairs*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		owner := ruleOf(path)
		for _, section := range archive.Files {
			t.Run(owner.Name+"/"+section.Name, func(t *testing.T) {
				before, after, repairable := strings.Cut(string(section.Data), "=>\n")
				fill := func(code string) string { return strings.Replace(string(archive.Comment), "@\n", code, 1) }
				want := ""
				if repairable {
					want = fill(after)
				}
				if diff := cmp.Diff(want, firstRepair(t, owner, fill(before))); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				if windows := strings.NewReplacer("\n", "\r\n"); repairable {
					if got := firstRepair(t, owner, windows.Replace(fill(before))); got != windows.Replace(want) {
						t.Errorf("with CRLF: %q", got)
					}
				}
			})
		}
	}
}

// firstRepair takes any proposal that compiles to cure the finding.
func firstRepair(t *testing.T, owner *rule.Rule, marked string) string {
	text, spans := unmark(marked)
	unit := solctest.Source(t, text)
	for i := range spans {
		spans[i].Source = unit.Sources[0]
	}
	var contract *facts.Contract
	for _, compiled := range unit.Contracts {
		if compiled.Definition.Span.Contains(spans[0]) {
			contract = facts.Of(evm.Analyse(compiled))
		}
	}
	at, _ := fix.Locate(unit, contract, spans[0], spans[1:])
	for _, propose := range owner.Repairs {
		for _, proposal := range slices.Concat(propose(at)...) {
			if edited := proposal.Apply(text); len(solctest.Files(t, map[string]string{"Test.sol": edited}).Problems) == 0 {
				return edited
			}
		}
	}
	return ""
}

// unmark returns the finding's span, and then those of its path.
func unmark(marked string) (string, []solc.Span) {
	var text strings.Builder
	spans := make([]solc.Span, 1)
	for _, char := range marked {
		switch char {
		case '«':
			spans[0].Start = text.Len()
		case '»':
			spans[0].End = text.Len()
		case '‹':
			spans = append(spans, solc.Span{Start: text.Len()})
		case '›':
			spans[len(spans)-1].End = text.Len()
		default:
			text.WriteRune(char)
		}
	}
	return text.String(), spans
}
