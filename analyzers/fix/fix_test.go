package fix

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"solward/analyzers/diag"
	"solward/solc/solctest"
)

// TestProposals checks what is proposed, apart from what the rules find. Each archive is named after a rule, and
// its comment is a contract with a hole, @. Each section fills the hole, with the finding between « and » and its
// path between ‹ and ›. The first repair must give the text after a line "=>", and there must be none without one.
func TestProposals(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rule, _, _ := strings.Cut(filepath.Base(path), ".")
		for _, section := range archive.Files {
			t.Run(rule+"/"+section.Name, func(t *testing.T) {
				before, after, repairable := strings.Cut(string(section.Data), "=>\n")
				fill := func(code string) string { return strings.Replace(string(archive.Comment), "@\n", code, 1) }
				want := ""
				if repairable {
					want = fill(after)
				}
				if diff := cmp.Diff(want, firstRepair(t, rule, fill(before))); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				if windows := strings.NewReplacer("\n", "\r\n"); repairable {
					if got := firstRepair(t, rule, windows.Replace(fill(before))); got != windows.Replace(want) {
						t.Errorf("with CRLF: %q", got)
					}
				}
			})
		}
	}
}

// firstRepair takes any proposal that compiles to cure the finding.
func firstRepair(t *testing.T, rule, marked string) string {
	text, finding := unmark(marked)
	unit := solctest.Source(t, text)
	finding.Rule, finding.Path = rule, unit.Sources[0].Path
	for index := range finding.Related {
		finding.Related[index].Path = finding.Path
	}
	repairs, err := Repairs(t.Context(), unit, Outcome{Findings: []diag.Finding{finding}}, finding,
		func(_ context.Context, edited string) (Outcome, error) {
			return Outcome{Problems: make([]diag.Problem, len(solctest.Files(t, map[string]string{"Test.sol": edited}).Problems))}, nil
		})
	if err != nil {
		t.Fatal(err)
	}
	if len(repairs) == 0 {
		return ""
	}
	return repairs[0].Apply(text)
}

func unmark(marked string) (string, diag.Finding) {
	var text strings.Builder
	var finding diag.Finding
	for _, char := range marked {
		switch char {
		case '«':
			finding.Start = text.Len()
		case '»':
			finding.End = text.Len()
		case '‹':
			finding.Related = append(finding.Related, diag.Step{Location: diag.Location{Start: text.Len()}})
		case '›':
			finding.Related[len(finding.Related)-1].End = text.Len()
		default:
			text.WriteRune(char)
		}
	}
	return text.String(), finding
}

func TestOnlyACureIsAccepted(t *testing.T) {
	flagged := diag.Finding{Rule: "reentrancy", Severity: diag.Warning, Contract: "A", Function: "f"}
	other := diag.Finding{Rule: "arithmetic", Severity: diag.Warning, Contract: "A", Function: "g"}
	power := diag.Finding{Rule: "intent-mint", Severity: diag.Info, Contract: "A", Function: "f"}
	before := Outcome{Findings: []diag.Finding{flagged, other}, Problems: []diag.Problem{{Contract: "A", Function: "h"}}}
	for name, test := range map[string]struct {
		after Outcome
		cured bool
	}{
		"gone":               {Outcome{Findings: []diag.Finding{other}}, true},
		"now only an intent": {Outcome{Findings: []diag.Finding{power}}, true},
		"still there":        {Outcome{Findings: []diag.Finding{flagged}}, false},
		"traded for another": {Outcome{Findings: []diag.Finding{other, other}}, false},
		"does not compile":   {Outcome{Problems: make([]diag.Problem, 2)}, false},
		"left out":           {Outcome{Problems: []diag.Problem{{Contract: "A", Function: "f"}}}, false},
	} {
		if got := cures(flagged, before, test.after); got != test.cured {
			t.Errorf("%s: cured is %t", name, got)
		}
	}
}

func TestSilence(t *testing.T) {
	for before, want := range map[string]string{
		"{\r\n\ta(); X;\r\n}": "{\r\n\t// solward-disable-next-line gas-dos\r\n\ta(); X;\r\n}",
		"X;":                  "// solward-disable-next-line gas-dos\nX;",
		"  // solward-disable-next-line arithmetic -- bounded\n  X;": "  // solward-disable-next-line gas-dos, arithmetic -- bounded\n  X;",
	} {
		if got := Silence(before, strings.Index(before, "X"), "gas-dos").Apply(before); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
