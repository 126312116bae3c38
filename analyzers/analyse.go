package analyzers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/detect"
	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
	"solward/solc"
	"solward/solc/project"
)

// An Analysis is the outcome of one compiled unit, before settings, suppressions and the baseline apply.
// Trial, Profiles and an Inspection's Repairs may be called at once; its contracts are for one goroutine at a time.
type Analysis struct {
	Contracts []*facts.Contract
	// Candidates holds every candidate, also those that were dropped or that scored too low.
	Candidates []*rule.Candidate
	// Findings are those that stand if nothing is known of other contracts. They may stand in any of the user's
	// files that the unit's contracts inherit from or call.
	Findings  []diag.Finding
	Problems  []diag.Problem
	Summaries []*summary.Contract

	// cases holds what other contracts decide, and doubted the indexes of the Findings that are among that.
	cases   []link.Case
	doubted map[int]bool
	// conditional holds the candidates behind the cases.
	conditional []*rule.Candidate

	// mutex guards the facts and the mappers, which fill in as they are asked.
	mutex   sync.Mutex
	unit    *solc.Unit
	mappers map[*solc.Source]*solc.Mapper
	// compileFile, if set, supplies the libraries that proofs link and the unit has no code for.
	compileFile func(ctx context.Context, path string) *solc.Unit
}

// Analyse finds and scores the weaknesses and intents of a unit's contracts. An empty model name means the default.
func Analyse(unit *solc.Unit, model string) *Analysis {
	a := &Analysis{unit: unit, mappers: map[*solc.Source]*solc.Mapper{}, doubted: map[int]bool{}}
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
		a.doubted[len(a.Findings)] = verdict.Candidate.Premise != nil
		a.Findings = append(a.Findings, a.Place(verdict.Finding, verdict.Candidate))
	}
	return cmp.Or(a.addLinks(result, verdicts, model), err)
}

// addLinks adds what linking needs of a contract: its cases and its summary.
func (a *Analysis) addLinks(result *detect.Result, verdicts []detect.Verdict, model string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	cases, err := result.Cases(verdicts, model)
	for _, forms := range cases {
		var options link.Case
		for _, form := range forms {
			options = append(options, link.Option{Finding: a.Place(form.Finding, form.Candidate), Premise: form.Candidate.Premise})
			if !slices.Contains(result.Candidates, form.Candidate) {
				a.conditional = append(a.conditional, form.Candidate)
			}
		}
		a.cases = append(a.cases, options)
	}
	if summed := result.Summariser.Summary(); summed != nil {
		a.Summaries = summary.Merge(a.Summaries, summed)
	}
	return err
}

// result returns the analysis as plain data.
func (a *Analysis) result(target *project.Target) fileResult {
	summaries := a.Summaries
	result := fileResult{Result: policy.Result{Target: target, Problems: a.Problems}, Cases: a.cases}
	result.contracts = func() []*summary.Contract { return summaries }
	for i, finding := range a.Findings {
		if !a.doubted[i] {
			result.Findings = append(result.Findings, finding)
		}
	}
	return result
}

// candidatesFor returns those that are a finding's fault, in any of the contracts that have it.
func (a *Analysis) candidatesFor(finding diag.Finding) []*rule.Candidate {
	return slices.DeleteFunc(slices.Concat(a.Candidates, a.conditional), func(c *rule.Candidate) bool { return !standsFor(finding, c) })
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
