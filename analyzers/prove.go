package analyzers

import (
	"context"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/proof"
	"solward/solc"
)

// A Trial is the search for one finding's proof, in each contract that has the fault. It shares nothing with its Analysis.
type Trial struct {
	attempts []attempt
	link     proof.Linker
	compiler string
}

type attempt struct {
	task *proof.Task
	// contract is the place of the contract's name, and entries those of its entry points.
	contract diag.Location
	entries  []diag.Location
}

// A TrialResult is the outcome of a Trial. It holds no places, so it serves every Trial with the same Key.
type TrialResult struct {
	proof.Result
	attempt int
}

// Trial prepares the search for a finding's proof. It returns nil if the rule has no proofs.
func (a *Analysis) Trial(finding diag.Finding) *Trial {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	trial := &Trial{link: a.library}
	for _, candidate := range a.candidatesFor(finding) {
		next := attempt{task: candidate.Prepare(), contract: a.Locate(candidate.Contract.Definition.NameSpan)}
		if next.task == nil {
			continue
		}
		for _, entry := range candidate.Contract.Entries {
			place := next.contract
			if entry.Function != nil && entry.Function.NameSpan.Source != nil {
				place = a.Locate(entry.Function.NameSpan)
			}
			next.entries = append(next.entries, place)
		}
		trial.attempts = append(trial.attempts, next)
	}
	if len(trial.attempts) == 0 {
		return nil
	}
	// The reason of a search that ran says more than that of one that could not start, and the last one is kept.
	slices.SortStableFunc(trial.attempts, func(a, b attempt) int { return compareBools(a.task.CanStart(), b.task.CanStart()) })
	trial.compiler = a.unit.Version.String()
	return trial
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Key changes when the bytecode of the finding's contracts does, and not with comments or layout.
func (t *Trial) Key() string {
	keys := make([]string, len(t.attempts))
	for i, attempt := range t.attempts {
		keys[i] = attempt.task.Key()
	}
	return strings.Join(keys, " ")
}

// Run searches. It fails only when the context ends, which it notices within milliseconds.
func (t *Trial) Run(ctx context.Context) (result TrialResult, err error) {
	for i, attempt := range t.attempts {
		result.attempt = i
		if result.Result, err = attempt.task.Run(ctx, t.link); err != nil || result.Proof != nil {
			break
		}
	}
	return result, err
}

// Apply returns the finding with its proof, or with the reason why it has none.
func (t *Trial) Apply(finding diag.Finding, result TrialResult) diag.Finding {
	found, attempt := result.Proof, t.attempts[result.attempt]
	if found == nil {
		finding.Unproven = result.Reason
		return finding
	}
	located := &diag.Proof{Summary: found.Summary, Values: found.Values, Test: found.Test, Path: attempt.contract.Path, Compiler: t.compiler}
	for i, step := range found.Steps {
		place := finding.Location
		if i == 0 {
			place = attempt.contract
		} else if step.Entry != proof.NoEntry && !step.AtFault {
			place = attempt.entries[step.Entry]
		}
		located.Steps = append(located.Steps, diag.ProofStep{Location: place, Step: step})
	}
	return finding.ConfirmedBy(located)
}

// Prove returns the analysis's findings, each with its proof or the reason for none. It fails only when the context ends.
func (a *Analysis) Prove(ctx context.Context) ([]diag.Finding, error) {
	return a.prove(ctx, a.Findings)
}

// proven returns a result whose findings have their proofs, also those that other contracts decide.
func (a *Analysis) proven(ctx context.Context, result fileResult) (fileResult, error) {
	findings := slices.Clone(result.Findings)
	for _, option := range slices.Concat(result.Cases...) {
		findings = append(findings, option.Finding)
	}
	findings, err := a.prove(ctx, findings)
	if err != nil {
		return result, err
	}
	certain := len(result.Findings)
	result.Findings, findings = findings[:certain:certain], findings[certain:]
	for _, options := range result.Cases {
		for i := range options {
			options[i].Finding, findings = findings[0], findings[1:]
		}
	}
	return result, nil
}

func (a *Analysis) prove(ctx context.Context, findings []diag.Finding) ([]diag.Finding, error) {
	findings = slices.Clone(findings)
	results := map[string]TrialResult{}
	for i, finding := range findings {
		trial := a.Trial(finding)
		if trial == nil {
			continue
		}
		result, known := results[trial.Key()]
		if !known {
			var err error
			if result, err = trial.Run(ctx); err != nil {
				return nil, err
			}
			results[trial.Key()] = result
		}
		findings[i] = trial.Apply(finding, result)
	}
	return findings, nil
}

// library returns a library's code, from the unit or else from its own file.
func (a *Analysis) library(ctx context.Context, library *solc.Node) *solc.Contract {
	find := func(unit *solc.Unit) *solc.Contract {
		for _, contract := range unit.Contracts {
			if contract.Name == library.Name && contract.Definition.Span.Source.Path == library.Span.Source.Path {
				return contract
			}
		}
		return nil
	}
	if found := find(a.unit); found != nil || a.compileFile == nil {
		return found
	}
	return find(a.compileFile(ctx, library.Span.Source.Path))
}
