// Package changes narrows a check to the files that a change can affect.
package changes

import (
	"context"
	"fmt"
	"os"
	"slices"

	"solward/analyzers/policy"
	"solward/solc/project"
)

// InGit narrows a scope to a change in the repository around its first root. With staged, the code to check is
// that of the index, not of the work tree. With since, only findings that this commit did not have are reported.
func InGit(ctx context.Context, scope policy.Scope, names policy.Names, staged bool, since string) (policy.Scope, error) {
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

	paths := history.index.ChangedSince(history.base)
	if staged && len(paths) == 0 {
		scope.Only = func(*project.Target) bool { return false }
		scope.Changed = func(string) bool { return false }
		return scope, nil
	}
	now, then := keysOf(scope, names), keysOf(before, names)
	if !staged {
		// A file that git does not track is new work, even if it is ignored and was asked for by name.
		for path := range then {
			if before.Snapshot.IsUntracked(path) {
				delete(then, path)
			}
		}
		paths = slices.Concat(history.index.Paths(), history.base.Paths(), scope.Snapshot.Touched())
	}
	changed := differsBetween(before.Snapshot, scope.Snapshot)
	settings := newChange(slices.DeleteFunc(paths, func(path string) bool { return !bearsOnOthers(path) || !changed(path) }))
	affected := func(target *project.Target) bool {
		return now[target.Path] != then[target.Path] || settings.affects(target)
	}
	scope.Only, scope.Changed, before.Only = affected, changed, affected
	if since != "" {
		scope.Before = &before
	}
	return scope, nil
}

// keysOf plans a scope, and returns what decides the result of each file. Whatever changes it, be it an import, a
// remapping, a link or a submodule, need not be known by name.
func keysOf(scope policy.Scope, names policy.Names) map[string]string {
	keys := map[string]string{}
	for _, task := range policy.Select(scope, names).Plan((*project.Snapshot).Plan) {
		for _, target := range task.Job.Targets {
			keys[target.Path] = target.Key
		}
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
