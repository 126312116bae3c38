// Package changes narrows a check to the files that a change can affect.
package changes

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"solward/analyzers/policy"
	"solward/solc/project"
)

// InGit narrows a scope to a change in the repository around its first root. With staged, the code to check is
// that of the index, not of the work tree. With since, only findings that this commit did not have are reported.
// The planner must be the one that the check will use.
func InGit(ctx context.Context, scope policy.Scope, names policy.Names, planner policy.Planner, staged bool, since string) (policy.Scope, error) {
	history, err := openHistory(ctx, scope.Roots[0], since)
	if err != nil {
		return scope, err
	}
	for _, path := range scope.Paths {
		if !project.Within(path, history.Root) {
			return scope, fmt.Errorf("%s is outside the git repository at %s", path, history.Root)
		}
	}
	before := scope
	if staged {
		scope.Snapshot, before.Snapshot = history.staged(history.index), history.staged(history.base)
		// What is only in the work tree is no part of the next commit, and that is no mistake.
		scope.Paths = slices.DeleteFunc(slices.Clone(scope.Paths), func(path string) bool {
			_, err := os.Stat(path)
			return err == nil && !scope.Snapshot.Exists(path)
		})
	} else {
		before.Snapshot = history.baseOfWorkTree(scope.Snapshot)
	}

	if staged && len(history.index.ChangedSince(history.base)) == 0 {
		scope.Only = func(*project.Target) bool { return false }
		scope.Changed = func(string) bool { return false }
		return scope, nil
	}
	history.base.Prefetch(project.IsSolidity, project.MaxFileSize)
	// The base is planned while the engine plans the present.
	scope.Base, scope.OnlyNew = BaseIn(before.Snapshot, before, names, planner), since != ""
	then := sync.OnceValue(func() map[string]string { return keysOf(scope.Base(), planner) })
	go then()
	scope.Changed = differsBetween(before.Snapshot, scope.Snapshot)
	settings := sync.OnceValue(func() *change {
		// Texts are compared, since a file may be untracked, or a link to the one that changed.
		paths := slices.Concat(history.index.Paths(), history.base.Paths(), scope.Snapshot.Touched())
		return newChange(slices.DeleteFunc(paths, func(path string) bool { return !bearsOnOthers(path) || !scope.Changed(path) }))
	})
	scope.Only = func(target *project.Target) bool {
		// A file that git does not track is new work, even if it is ignored and was asked for by name.
		isNew := !staged && before.Snapshot.IsUntracked(target.Path)
		return target.Key != then()[target.Path] || isNew || settings().affects(target)
	}
	return scope, nil
}

// keysOf plans a selection, and returns what decides the result of each file. Whatever changes it, be it an import, a
// remapping, a link or a submodule, need not be known by name.
func keysOf(selection *policy.Selection, planner policy.Planner) map[string]string {
	keys := map[string]string{}
	for _, target := range policy.Targets(selection.PlanAll(planner)) {
		keys[target.Path] = target.Key
	}
	return keys
}

func differsBetween(before, now *project.Snapshot) func(path string) bool {
	return func(path string) bool {
		old, oldErr := before.Read(path)
		text, err := now.Read(path)
		return old != text || (oldErr == nil) != (err == nil)
	}
}
