package changes

import (
	"context"
	"sync"

	"solward/analyzers/policy"
	"solward/solc/project"
)

// Head returns the current commit of the repository around a folder, or nil if there is none. It has the work tree's
// snapshot read the files that name that commit, so that whoever watches that snapshot's inputs hears of the next.
func Head(ctx context.Context, dir string, workTree *project.Snapshot) *project.Snapshot {
	history, err := openHistory(ctx, dir, "")
	if err != nil {
		return nil
	}
	for _, path := range history.HeadFiles(ctx) {
		_, _ = workTree.Read(path) // A file that is missing now is watched too.
	}
	return history.baseOfWorkTree(workTree)
}

// BaseIn returns a scope's Base in another snapshot. It is selected and planned once, by whoever asks first.
func BaseIn(snapshot *project.Snapshot, scope policy.Scope, names policy.Names, planner policy.Planner) func() *policy.Selection {
	return sync.OnceValue(func() *policy.Selection {
		base := policy.Select(policy.Scope{Snapshot: snapshot, Roots: scope.Roots, Paths: scope.Paths}, names)
		base.PlanAll(planner)
		return base
	})
}
