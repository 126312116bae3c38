package analyzers

import (
	"context"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
	"solward/solc/project"
)

// A comparison sets the code beside its base commit.
type comparison struct {
	now, base *state
	// before holds the base's targets by their path.
	before map[string]*project.Target
}

func (e *Engine) compare(now *state, request Request) *comparison {
	c := &comparison{now: now, base: e.newState(request.Base(), Request{Progress: request.Progress}), before: map[string]*project.Target{}}
	for _, target := range policy.Targets(c.base.PlanAll(e.Plan)) {
		if !c.base.Snapshot.IsUntracked(target.Path) {
			c.before[target.Path] = target
		}
	}
	return c
}

// changed returns the results of the files that compile differently than in the base.
func (c *comparison) changed(results []fileResult) []fileResult {
	return slices.DeleteFunc(slices.Clone(results), func(result fileResult) bool {
		old := c.before[result.Target.Path]
		return old != nil && old.Key == result.Target.Key
	})
}

// earlier returns, for each contract of some files, the one that it was in the base, if any.
func (c *comparison) earlier(ctx context.Context, results []fileResult) map[summary.Ref]*summary.Contract {
	var paths []string
	for _, result := range results {
		if len(result.contracts()) > 0 && c.before[result.Target.Path] != nil {
			paths = append(paths, result.Target.Path)
		}
	}
	c.base.gatherAside(ctx, c.base.PlanAll(c.base.planner), among(paths))
	earlier := map[summary.Ref]*summary.Contract{}
	for _, result := range results {
		for _, contract := range result.contracts() {
			if old := c.base.summaryOf(ctx, c.origin(ctx, contract.Ref)); old != nil {
				earlier[contract.Ref] = old
			}
		}
	}
	return earlier
}

// origin returns what the base calls a contract, which may have been moved or renamed since.
func (c *comparison) origin(ctx context.Context, ref summary.Ref) summary.Ref {
	if c.before[ref.Path] != nil && c.base.sources.Declaration(ref) != nil {
		return ref
	}
	if !c.base.Snapshot.Exists(c.now.CircleOf(ref.Path, c.now.planner).Root) {
		return summary.Ref{}
	}
	return c.base.projectOf(ctx, ref.Path).Predecessor(ref, c.now.sources)
}

func (s *state) summaryOf(ctx context.Context, ref summary.Ref) *summary.Contract {
	if ref.Name == "" {
		return nil
	}
	result, known := s.results[ref.Path]
	if !known {
		return s.projectOf(ctx, ref.Path).Contract(ref)
	}
	if i := slices.IndexFunc(result.contracts(), func(contract *summary.Contract) bool { return contract.Ref == ref }); i >= 0 {
		return result.contracts()[i]
	}
	return nil
}

// regressions runs the rules that compare two versions of a contract.
func regressions(result fileResult, earlier map[summary.Ref]*summary.Contract, old, now *link.Sources) (findings []diag.Finding) {
	for _, contract := range result.contracts() {
		for _, each := range AllRules() {
			if before := earlier[contract.Ref]; before != nil {
				findings = append(findings, each.RunOn(rule.Change{Before: before, After: contract, Old: old, New: now})...)
			}
		}
	}
	return findings
}

// addRegressions adds to the linked results what their files lost since the base.
func (c *comparison) addRegressions(ctx context.Context, results []fileResult, linked []policy.Result) {
	earlier := c.earlier(ctx, c.changed(results))
	for i := 0; i < len(results) && len(earlier) > 0; i++ {
		linked[i].Findings = append(linked[i].Findings, regressions(results[i], earlier, c.base.sources, c.now.sources)...)
	}
}

// swayed returns the results of the files that a change does not touch, but whose findings it alters through a link.
func (c *comparison) swayed(ctx context.Context, touched []fileResult) (swayed []fileResult) {
	asked := map[string]bool{}
	for _, target := range policy.Targets(c.now.PlanAll(c.now.planner)) {
		asked[target.Path] = true
	}
	reshaped := c.reshaped(ctx, touched, asked)
	for _, result := range touched {
		delete(asked, result.Target.Path)
	}
	var neighbours []string
	seen := map[*link.Project]bool{}
	for _, path := range reshaped {
		for _, side := range []*state{c.now, c.base} {
			if around := side.projectOf(ctx, path); !seen[around] {
				seen[around], neighbours = true, append(neighbours, around.Around(reshaped)...)
			}
		}
	}
	neighbours = slices.DeleteFunc(neighbours, func(path string) bool { return !asked[path] })
	for _, result := range c.now.gather(ctx, c.now.PlanAll(c.now.planner), among(neighbours)) {
		then := (*link.Premise).Unlinked
		if old := c.before[result.Target.Path]; old != nil && old.Key == result.Target.Key {
			then = c.base.judge(ctx, result)
		}
		isAlike := func(a, b diag.Finding) bool { return a.Location == b.Location && a.Message == b.Message }
		if !slices.EqualFunc(c.now.decide(result, c.now.judge(ctx, result)), c.now.decide(result, then), isAlike) {
			swayed = append(swayed, result)
		}
	}
	return swayed
}

// reshaped returns the files that other contracts see differently than in the base. Most edits leave none.
func (c *comparison) reshaped(ctx context.Context, touched []fileResult, present map[string]bool) (paths []string) {
	touched = c.changed(touched)
	for _, result := range touched {
		paths = append(paths, result.Target.Path)
	}
	c.base.gatherAside(ctx, c.base.PlanAll(c.base.planner), among(paths))
	paths = nil
	for _, result := range touched {
		old, existed := c.base.results[result.Target.Path]
		if !existed {
			old.contracts = noContracts
		}
		if old.isBroken != result.isBroken || !slices.EqualFunc(old.contracts(), result.contracts(), summary.LinksAlike) {
			paths = append(paths, result.Target.Path)
		}
	}
	for path := range c.before {
		if !present[path] {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// outcomeBefore checks the base's version of the files that were checked now, and of those that are gone.
func (c *comparison) outcomeBefore(ctx context.Context, checked []string) *policy.Outcome {
	isChecked := among(checked)
	isPresent := map[string]bool{}
	for _, target := range policy.Targets(c.now.PlanAll(c.now.planner)) {
		isPresent[target.Path] = true
	}
	results := c.base.gatherAside(ctx, c.base.PlanAll(c.base.planner), func(target *project.Target) bool {
		return c.before[target.Path] != nil && (isChecked(target) || !isPresent[target.Path])
	})
	return c.base.Apply(c.base.link(ctx, results))
}
