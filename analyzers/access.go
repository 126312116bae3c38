package analyzers

import (
	"cmp"
	"context"
	"slices"

	"solward/analyzers/access"
	"solward/analyzers/diag"
	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/analyzers/summary"
	"solward/solc/project"
)

// An AccessTable says who may do what in the contracts of some files.
type AccessTable struct {
	Contracts []access.Contract
	Problems  []diag.Problem
	// IsDiff is set if it holds only what differs from a base commit.
	IsDiff bool
}

// Access describes the contracts of a request's files or, if it has a Base, what has changed about them.
func (e *Engine) Access(ctx context.Context, request Request) (*AccessTable, error) {
	now := e.newState(policy.Select(request.Scope, Names()), request)
	results := now.gather(ctx, now.PlanAll(e.Plan), everything)
	table := &AccessTable{Contracts: now.describe(ctx, results), IsDiff: request.Base != nil}
	var plain []policy.Result
	for _, result := range results {
		plain = append(plain, policy.Result{Target: result.Target, Problems: result.Problems})
	}
	table.Problems = now.Apply(plain).Problems
	if request.Base == nil {
		return table, now.failure
	}
	change := e.compare(now, request)
	earlier := change.base.gatherAside(ctx, change.base.PlanAll(e.Plan), func(target *project.Target) bool { return change.before[target.Path] != nil })
	table.Contracts = access.Diff(change.base.describe(ctx, earlier), table.Contracts)
	// What does not compile has no rows, which must not read as functions that were removed.
	table.Contracts = slices.DeleteFunc(table.Contracts, func(c access.Contract) bool {
		result := now.results[c.Path]
		return result.isBroken && !slices.ContainsFunc(result.contracts(), func(summed *summary.Contract) bool { return summed.Name == c.Name })
	})
	return table, cmp.Or(now.failure, change.base.failure)
}

// describe leaves out libraries, and abstract contracts whose heirs show the same functions.
func (s *state) describe(ctx context.Context, results []fileResult) (contracts []access.Contract) {
	for _, result := range results {
		for _, summed := range result.contracts() {
			if summed.IsLibrary {
				continue
			}
			around := s.projectOf(ctx, result.Target.Path)
			if summed.IsAbstract && around.IsInherited(summed.Name) {
				continue
			}
			if described := access.Describe(around, s.sources, summed); len(described.Functions) > 0 {
				contracts = append(contracts, described)
			}
		}
	}
	return contracts
}

// OpenProblems counts the problems that nobody has accepted.
func (t *AccessTable) OpenProblems() int { return (&Report{Problems: t.Problems}).OpenProblems() }

// Describe is an inspection's Access with all of the project's contracts in a snapshot, which it compiles if they may be siblings.
func (e *Engine) Describe(ctx context.Context, inspection *Inspection, snapshot *project.Snapshot) ([]access.Contract, error) {
	now := e.resume(inspection, snapshot)
	contracts := inspection.describeIn(now.projectOf(ctx, inspection.Target.Path), now.sources)
	return contracts, now.failure
}

// Access says who may do what in the file's contracts, as far as the file alone shows.
func (i *Inspection) Access() []access.Contract {
	alone := link.NewProject(link.NewIndex([]*project.Target{i.Target}), func([]string) map[string]link.File {
		return map[string]link.File{i.Target.Path: {Contracts: i.result.contracts(), IsBroken: i.result.isBroken}}
	})
	return i.describeIn(alone, link.NewSources(i.scope.Snapshot))
}

func (i *Inspection) describeIn(around *link.Project, sources *link.Sources) (contracts []access.Contract) {
	for _, summed := range i.result.contracts() {
		if !summed.IsLibrary {
			contracts = append(contracts, access.Describe(around, sources, summed))
		}
	}
	return contracts
}

// HasSiblings reports whether other files may know more of who can call the file's functions, or of what those move.
func (i *Inspection) HasSiblings() bool {
	mayBind := func(call summary.Call) bool { return call.To != nil && !call.IsView }
	return i.Target != nil && slices.ContainsFunc(i.result.contracts(), func(summed *summary.Contract) bool {
		return !summed.IsAbstract && slices.ContainsFunc(summed.Functions, func(f *summary.Function) bool {
			return f.ChangesState && (f.Access.IsPrivileged() || slices.ContainsFunc(f.Calls, mayBind))
		})
	})
}
