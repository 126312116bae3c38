package scan

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/intents"
	"solward/analyzers/rules"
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

func (a *Analysis) interpret(runtime []byte) (err error) {
	defer func() {
		// Anyone can deploy any bytes. A fault of ours on them must neither end a stream nor pass as clean.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	contract := evm.Analyse(&solc.Contract{Runtime: &solc.Code{Bytes: runtime}})
	evidence := intents.Gather(contract)
	a.Traits = traitsOf(contract, evidence)
	a.addProblems(contract)
	a.addIntents(evidence)
	return a.addWeaknesses(contract)
}

// addWeaknesses reports a faulty instruction once, under the first entry point that runs it.
func (a *Analysis) addWeaknesses(contract *evm.Contract) error {
	for _, rule := range rules.All {
		reported := map[int]bool{}
		for _, candidate := range rule.Find(contract) {
			if reported[candidate.Event.PC()] || rule.Name == "access-control" && isOpenWhileUnset(candidate.Event) {
				continue
			}
			finding, shown, err := analyzers.Score(candidate, "")
			if err != nil {
				return err
			} else if shown {
				reported[candidate.Event.PC()] = true
				a.addFinding(candidate.Event.Entry, finding)
			}
		}
	}
	return nil
}

// isOpenWhileUnset matches the check "the caller is the owner, or there is none yet". Runtime code does not show
// the constructor, which as a rule has set one.
func isOpenWhileUnset(event *evm.Event) bool {
	for condition := range event.Conditions.All() {
		var owners, unset []*evm.Term
		for literal := range condition.Term.Literals() {
			value, holds := literal.Tested()
			if _, account, compared := value.ComparedWithSender(); compared && holds {
				owners = append(owners, account.Bare())
			} else if !holds {
				unset = append(unset, value.Bare())
			}
		}
		if slices.ContainsFunc(owners, func(owner *evm.Term) bool { return slices.Contains(unset, owner) }) {
			return true
		}
	}
	return false
}

func (a *Analysis) addIntents(all []intents.Evidence) {
	for _, evidence := range intents.Strongest(all) {
		finding := diag.Finding{Rule: evidence.Intent.Rule(), Severity: diag.Info, Confidence: evidence.Strength, Message: evidence.Message}
		if evidence.Endangers() {
			finding.Severity = diag.Warning
		}
		if evidence.Holds() {
			a.addFinding(evidence.Effect.Entry, finding)
		}
	}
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
