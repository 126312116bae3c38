package analyzers

import (
	"context"
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/rules"
	"solward/models/weakness"
	"solward/solc"
)

// An Analysis is the outcome of one compiled unit, before settings, suppressions and the baseline apply.
type Analysis struct {
	Contracts []*evm.Contract
	// Candidates holds every candidate, also those that scored too low to be shown.
	Candidates []*rules.Candidate
	// Findings may stand in any of the user's files that the unit's contracts inherit from or call.
	Findings []diag.Finding
	Problems []diag.Problem

	unit    *solc.Unit
	mappers map[*solc.Source]*solc.Mapper
	// compileFile, if set, supplies the libraries that proofs link and the unit has no code for.
	compileFile func(ctx context.Context, path string) *solc.Unit
}

// Analyse finds and scores the weaknesses and intents of a unit's contracts. An empty model name means the default.
func Analyse(unit *solc.Unit, model string) *Analysis {
	a := &Analysis{unit: unit, mappers: map[*solc.Source]*solc.Mapper{}}
	for _, problem := range unit.Problems {
		a.addCompileProblem(problem)
	}
	for _, compiled := range unit.Contracts {
		if err := a.addContract(compiled, model); err != nil {
			a.Problems = append(a.Problems, diag.Problem{
				Location: a.Locate(compiled.Definition.NameSpan), Contract: compiled.Name,
				Message: fmt.Sprintf("%s was not analysed: %v", compiled.Name, err),
			})
		}
	}
	return a
}

func findCandidates(contract *evm.Contract) []*rules.Candidate {
	var candidates []*rules.Candidate
	for _, rule := range rules.All {
		candidates = append(candidates, rule.Find(contract)...)
	}
	// The other entry points have been seen in code with a better source map, unless they may call a rescued function.
	isInternal := func(function *solc.Node) bool { return function.Visibility != "external" }
	if len(contract.Rescues) > 0 && !slices.ContainsFunc(contract.Rescues, isInternal) {
		return slices.DeleteFunc(candidates, func(candidate *rules.Candidate) bool {
			return !slices.Contains(contract.Rescues, candidate.Event.Entry.Function)
		})
	}
	return candidates
}

func (a *Analysis) addContract(compiled *solc.Contract, model string) (err error) {
	defer func() {
		// A fault of ours in one contract must neither hide the others nor pass as clean.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	contract := evm.Analyse(compiled)
	a.Contracts = append(a.Contracts, contract)
	for _, entry := range contract.Entries {
		if entry.Err != nil {
			a.Problems = append(a.Problems, diag.Problem{
				Location: a.Locate(rules.PlaceOnName(entry).Span), Contract: compiled.Name, Function: entry.Name(),
				Message: fmt.Sprintf("%s was not fully analysed: %v", entry.Name(), entry.Err),
			})
		}
	}
	for _, candidate := range findCandidates(contract) {
		a.Candidates = append(a.Candidates, candidate)
		finding, shown, err := Score(candidate, model)
		if err != nil {
			return err
		}
		if shown {
			a.addFinding(finding, candidate.Contract, candidate.Position, candidate.Related)
		}
	}
	return a.addIntents(contract)
}

// Score turns a candidate into a finding that has no location yet, and says whether the model would show it.
func Score(candidate *rules.Candidate, model string) (finding diag.Finding, shown bool, err error) {
	scorer, err := weakness.Load(model)
	if err != nil {
		return finding, false, err
	}
	scorer = scorer.For(candidate.Rule.Name)
	input := weakness.Candidate{
		Rule: candidate.Rule.Name, Opcodes: candidate.Opcodes()[:],
		Evidence: candidate.Evidence, EvidenceNames: candidate.Rule.Evidence,
	}
	score, err := scorer.Score(input)
	if err != nil || !score.Shown {
		return finding, false, err
	}
	finding = diag.Finding{Rule: input.Rule, Kind: candidate.Kind, Severity: diag.Warning, Confidence: score.Confidence, Model: scorer.Name(), Message: candidate.Message}
	influences, err := scorer.Explain(input)
	for _, influence := range influences {
		finding.Influences = append(finding.Influences, diag.Influence(influence))
	}
	return finding, true, err
}

// addFinding gives a finding its place, and its contract's and function's names.
func (a *Analysis) addFinding(finding diag.Finding, contract *evm.Contract, position rules.Position, related []rules.Step) {
	finding.Location = a.Locate(position.Span)
	finding.Contract, finding.Function = position.Names(contract)
	finding.Inherited = position.Inherited()
	for _, step := range related {
		finding.Related = append(finding.Related, diag.Step{Location: a.Locate(step.Span), Message: step.Message})
	}
	a.Findings = append(a.Findings, finding)
}

// standsFor reports whether a candidate is the finding's fault, in any of the contracts that have it.
func standsFor(f diag.Finding, candidate *rules.Candidate) bool {
	span := candidate.Span
	return candidate.Rule.Name == f.Rule && span.Start == f.Start && span.End == f.End && span.Source.Path == f.Path &&
		(!f.Inherited || evm.FunctionName(candidate.Host) == f.Function)
}

func (a *Analysis) addCompileProblem(compiled solc.Problem) {
	problem := diag.Problem{Location: a.Locate(compiled.Span), Message: compiled.Message, CompileError: compiled.CompileError}
	problem.Path = compiled.Path
	if compiled.Skipped != nil {
		problem.Contract, problem.Function = compiled.Skipped.Parent.Name, evm.FunctionName(compiled.Skipped)
	}
	a.Problems = append(a.Problems, problem)
}

// Locate turns a span into plain data. Generated code has the zero Location.
func (a *Analysis) Locate(span solc.Span) diag.Location {
	if span.Source == nil {
		return diag.Location{}
	}
	mapper := a.mappers[span.Source]
	if mapper == nil {
		mapper = solc.NewMapper(span.Source.Text)
		a.mappers[span.Source] = mapper
	}
	return diag.LocationIn(span.Source.Path, mapper, span.Start, span.End)
}
