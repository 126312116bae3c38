package analyzers

import (
	"context"
	"slices"

	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/analyzers/summary"
	"solward/solc"
	"solward/solc/project"
)

// An Inspection is the report on one file, with all that was learned on the way. It never changes.
type Inspection struct {
	*Report
	// Target, Unit and Analysis are nil if the file is excluded. Analysis is also nil if a rule failed.
	// Its findings are unfiltered.
	Target   *project.Target
	Unit     *solc.Unit
	Analysis *Analysis
	// Model is the one that solward.toml chose, or empty.
	Model string
	// Siblings is set if the report depends on which files the project has.
	Siblings *policy.Listing

	scope  policy.Scope
	result fileResult
	// links is what other files had to say, when the file was last linked.
	links links
}

type links struct {
	verdicts map[string]link.Verdict
	// earlier holds the base's version of each contract, and old the base's text.
	earlier map[summary.Ref]*summary.Contract
	old     *project.Snapshot
}

// Inspect gives the same report as Check for one file. It always compiles that file.
func (e *Engine) Inspect(ctx context.Context, snapshot *project.Snapshot, roots []string, path string) (*Inspection, error) {
	draft, err := e.Draft(ctx, snapshot, roots, path, nil)
	if err != nil {
		return nil, err
	}
	return e.Link(ctx, draft, nil)
}

// Draft reports on one file without looking at any that it does not import. What other contracts decide is taken
// from the file's last inspection, if there is one, and is otherwise unknown.
func (e *Engine) Draft(ctx context.Context, snapshot *project.Snapshot, roots []string, path string, last *Inspection) (*Inspection, error) {
	now := e.newState(policy.SelectFile(snapshot, roots, path, Names()), Request{})
	draft := &Inspection{scope: now.Scope}
	for _, task := range now.Plan(e.Plan) {
		draft.Target, draft.Model = task.Job.Targets[0], task.Model
		if last.holds(draft.Target, task) {
			draft.Unit, draft.Analysis, draft.result = last.Unit, last.Analysis, last.result
			draft.result.Target = draft.Target
			break
		}
		unit, err := e.compiler.Compile(ctx, task.Job)
		if err != nil {
			return nil, err
		}
		draft.Unit = unit
		draft.Analysis, draft.result = now.gatherer.analyseFile(partOf(unit, draft.Target), draft.Target, task)
		now.gatherer.remember(draft.result, task)
	}
	if last != nil {
		draft.links = last.links
	}
	draft.report(now, func(premise *link.Premise) link.Verdict {
		if verdict, known := draft.links.verdicts[premise.Key()]; known {
			return verdict
		}
		return premise.Unlinked()
	})
	return draft, nil
}

// holds reports whether an inspection has the analysis that a target would get.
func (i *Inspection) holds(target *project.Target, task policy.Task) bool {
	return i != nil && i.Analysis != nil && i.Target.Key == target.Key && i.Model == task.Model && !i.result.hasFailed
}

func (i *Inspection) report(now *state, judge func(*link.Premise) link.Verdict) {
	var results []policy.Result
	if i.Target != nil {
		result := i.result.Result
		lost := regressions(i.result, i.links.earlier, link.NewSources(i.links.old), now.sources)
		result.Findings = slices.Concat(result.Findings, now.decide(i.result, judge), lost)
		results = append(results, result)
	}
	i.Report = now.Apply(results).Report
}

// HasOpenPremises reports whether other contracts may decide some of the file's findings.
func (i *Inspection) HasOpenPremises() bool { return len(i.result.Cases) > 0 }

// Link completes a draft, and compiles the siblings that it takes. With a base, it also reports what the file has lost since.
func (e *Engine) Link(ctx context.Context, draft *Inspection, base *project.Snapshot) (*Inspection, error) {
	if draft.Target == nil {
		return draft, nil
	}
	linked, now := *draft, e.resume(draft, draft.scope.Snapshot)
	linked.links = links{verdicts: map[string]link.Verdict{}, old: base}
	if base != nil {
		c := e.compare(now, Request{Scope: policy.Scope{Base: func() *policy.Selection {
			return policy.SelectFile(base, draft.scope.Roots, draft.Target.Path, Names())
		}}})
		linked.links.earlier = c.earlier(ctx, []fileResult{draft.result})
		now.failure = c.base.failure
	}
	judge := now.judge(ctx, draft.result)
	linked.report(now, func(premise *link.Premise) link.Verdict {
		verdict := judge(premise)
		linked.links.verdicts[premise.Key()] = verdict
		return verdict
	})
	if draft.HasOpenPremises() {
		linked.Siblings = now.Listing(draft.Target.Path)
	}
	return &linked, now.failure
}

// resume returns a state that has an inspection's result.
func (e *Engine) resume(i *Inspection, snapshot *project.Snapshot) *state {
	now := e.newState(policy.SelectFile(snapshot, i.scope.Roots, i.Target.Path, Names()), Request{})
	now.results[i.Target.Path] = i.result
	return now
}
