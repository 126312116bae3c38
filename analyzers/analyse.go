package analyzers

import (
	"context"
	"fmt"
	"sync"

	"solward/analyzers/detect"
	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

// An Analysis is the outcome of one compiled unit, before settings, suppressions and the baseline apply.
// Trial, Profiles and an Inspection's Repairs may be called at once; its contracts are for one goroutine at a time.
type Analysis struct {
	Contracts []*facts.Contract
	// Candidates holds every candidate, also those that were dropped or that scored too low.
	Candidates []*rule.Candidate
	// Findings may stand in any of the user's files that the unit's contracts inherit from or call.
	Findings []diag.Finding
	Problems []diag.Problem

	// mutex guards the facts and the mappers, which fill in as they are asked.
	mutex   sync.Mutex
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

func (a *Analysis) addContract(compiled *solc.Contract, model string) error {
	result, verdicts, err := detect.Run(compiled, model)
	if result == nil {
		return err
	}
	a.Contracts, a.Candidates = append(a.Contracts, result.Contract), append(a.Candidates, result.Candidates...)
	for _, entry := range result.Entries {
		if entry.Err != nil {
			a.Problems = append(a.Problems, diag.Problem{
				Location: a.Locate(rule.PlaceOnName(entry).Span), Contract: compiled.Name, Function: entry.Name(),
				Message: fmt.Sprintf("%s was not fully analysed: %v", entry.Name(), entry.Err),
			})
		}
	}
	for _, verdict := range verdicts {
		a.Findings = append(a.Findings, a.Place(verdict.Finding, verdict.Candidate))
	}
	return err
}

// Place gives a candidate's finding its location, its path, and its contract's and function's names.
func (a *Analysis) Place(finding diag.Finding, candidate *rule.Candidate) diag.Finding {
	finding.Location = a.Locate(candidate.Span)
	finding.Contract, finding.Function = candidate.Names(candidate.Contract)
	finding.Inherited = candidate.Inherited()
	for _, step := range candidate.Related {
		finding.Related = append(finding.Related, diag.Step{Location: a.Locate(step.Span), Message: step.Message})
	}
	return finding
}

// standsFor reports whether a candidate is the finding's fault, in any of the contracts that have it.
func standsFor(f diag.Finding, candidate *rule.Candidate) bool {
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
