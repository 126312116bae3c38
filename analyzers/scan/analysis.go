package scan

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"solward/analyzers/detect"
	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/solc"
)

// signatures has a line for each common selector. `solward-lab malicious signatures` writes it.
//
//go:embed signatures.txt
var signatures string

// An Analysis is what interpreting runtime code shows: findings for the user, and traits for the models.
type Analysis struct {
	// Findings is sorted by selector.
	Findings []Finding
	Problems []string
	Traits   []string
}

// Analyse interprets runtime code.
func Analyse(runtime []byte) Analysis {
	analysis := Analysis{Findings: []Finding{}, Problems: []string{}}
	if err := analysis.interpret(runtime); err != nil {
		analysis.Problems = append(analysis.Problems, "weaknesses and intents were not analysed: "+err.Error())
	}
	slices.SortStableFunc(analysis.Findings, func(a, b Finding) int { return cmp.Compare(a.Selector, b.Selector) })
	return analysis
}

func (a *Analysis) interpret(runtime []byte) error {
	result, verdicts, err := detect.Run(&solc.Contract{Runtime: &solc.Code{Bytes: runtime}}, "")
	if result == nil {
		return err
	}
	a.Traits = traitsOf(result)
	a.addProblems(result.Contract.Contract)
	for _, verdict := range verdicts {
		a.addFinding(verdict.Candidate.Event.Entry, verdict.Finding)
	}
	return err
}

// addProblems names the entry points that the analysis gave up on, in one line for each cause.
func (a *Analysis) addProblems(contract *evm.Contract) {
	names := map[string][]string{}
	for _, entry := range contract.Entries {
		if entry.Err != nil {
			names[entry.Err.Error()] = append(names[entry.Err.Error()], entry.Name())
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(names)) {
		a.Problems = append(a.Problems, fmt.Sprintf("not fully analysed, since %s: %s", cause, strings.Join(names[cause], ", ")))
	}
}

func (a *Analysis) addFinding(entry *evm.Entry, found diag.Finding) {
	finding := findingOf(found)
	finding.Selector = entry.Name()
	if _, rest, known := strings.Cut(signatures, "\n"+finding.Selector+" "); known {
		finding.Signature, _, _ = strings.Cut(rest, "\n")
	}
	a.Findings = append(a.Findings, finding)
}
