package analyzers

import (
	"testing"

	"solward/analyzers/diag"
)

func TestOnlyACureIsAccepted(t *testing.T) {
	flagged := diag.Finding{Rule: "reentrancy", Severity: diag.Warning, Contract: "A", Function: "f"}
	other := diag.Finding{Rule: "arithmetic", Severity: diag.Warning, Contract: "A", Function: "g"}
	power := diag.Finding{Rule: "intent-mint", Severity: diag.Info, Contract: "A", Function: "f"}
	before := Report{Findings: []diag.Finding{flagged, other}, Problems: []diag.Problem{{Contract: "A", Function: "h"}}}
	for name, test := range map[string]struct {
		after Report
		cured bool
	}{
		"gone":               {Report{Findings: []diag.Finding{other}}, true},
		"now only an intent": {Report{Findings: []diag.Finding{power}}, true},
		"still there":        {Report{Findings: []diag.Finding{flagged}}, false},
		"traded for another": {Report{Findings: []diag.Finding{other, other}}, false},
		"does not compile":   {Report{Problems: make([]diag.Problem, 2)}, false},
		"left out":           {Report{Problems: []diag.Problem{{Contract: "A", Function: "f"}}}, false},
	} {
		if got := cures(flagged, &before, &test.after); got != test.cured {
			t.Errorf("%s: cured is %t", name, got)
		}
	}
}
