package changes

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"solward/analyzers/policy"
	"solward/solc/project"
)

// Named takes the scope's paths as changed, and asks for the sources under its roots that they affect.
// Tests, dependencies and excluded files among them are not checked themselves, as in a check of the whole project.
//
// Hook runners pass no deleted files, links or submodules, so it adds the changes to those that git has staged.
func Named(ctx context.Context, scope policy.Scope, names policy.Names, planner policy.Planner) (policy.Scope, error) {
	history, err := openHistory(ctx, scope.Roots[0], "")
	if err != nil {
		// Without a repository, or amid a merge, the paths are all there is to go by.
		history = nil
	}
	return narrowToNamed(scope, names, planner, history, false)
}

// ForPreCommit is Named for the pre-commit tool. During a commit it checks the index, because the tool leaves untracked
// files in place. If the tool is run on a range of commits, the unnamed changes are those of that range.
func ForPreCommit(ctx context.Context, scope policy.Scope, names policy.Names, planner policy.Planner) (policy.Scope, error) {
	history, err := openHistory(ctx, scope.Roots[0], os.Getenv("PRE_COMMIT_FROM_REF"))
	if err != nil {
		return scope, err
	}
	// Git sets this for the hooks of a commit.
	return narrowToNamed(scope, names, planner, history, os.Getenv("GIT_INDEX_FILE") != "")
}

func narrowToNamed(scope policy.Scope, names policy.Names, planner policy.Planner, history *history, useIndex bool) (policy.Scope, error) {
	named, deleted, err := resolve(scope.Paths, scope.Roots[0], history)
	if err != nil {
		return scope, err
	}
	scope.Paths = slices.Clone(scope.Roots)
	var indirect map[string]bool
	// Without a history, the named files count as new.
	base := project.Disk(nil, named...)
	if history != nil {
		staged := history.index.ChangedSince(history.base)
		unnamed := slices.DeleteFunc(slices.Clone(staged), history.index.IsFile)
		if index := history.staged(history.index); useIndex {
			scope.Snapshot, base = index, history.staged(history.base)
		} else {
			// `git rm --cached` leaves a file on disk.
			scope.Snapshot = project.Disk(nil, slices.DeleteFunc(slices.Clone(unnamed), func(path string) bool {
				return !history.base.IsFile(path) || index.Exists(path)
			})...)
			base = history.baseOfWorkTree(scope.Snapshot)
		}
		history.base.Prefetch(project.IsSolidity, project.MaxFileSize)
		// A source's importers are found by its path. What the other changes do shows only in a comparison.
		others := slices.DeleteFunc(staged, func(path string) bool { return project.IsSolidity(path) || !slices.Contains(named, path) })
		indirect = history.affectedBy(scope, names, slices.Concat(unnamed, others), deleted)
		named = append(named, slices.DeleteFunc(unnamed, func(path string) bool { return !bearsOnOthers(path) })...)
		named = append(named, history.settingsLinkedTo(named)...)
	}
	if namesExtendedConfig(scope, names, named) {
		named = append(named, scope.Roots...)
	}
	change := newChange(named)
	scope.Changed, scope.Base = change.holds, BaseIn(base, scope, names, planner)
	scope.Only = func(target *project.Target) bool { return indirect[target.Path] || change.affects(target) }
	return scope, nil
}

// namesExtendedConfig reports whether a named file is one that a build file draws on, as Foundry's `extends` does.
func namesExtendedConfig(scope policy.Scope, names policy.Names, named []string) bool {
	configs := slices.DeleteFunc(slices.Clone(named), func(path string) bool { return filepath.Ext(path) != ".toml" || isSettings(path) })
	if len(configs) == 0 {
		return false
	}
	policy.Select(scope, names)
	return slices.ContainsFunc(scope.Snapshot.Touched(), func(path string) bool { return slices.Contains(configs, path) })
}

// resolve adds to the named paths what they are links to. It also returns those that are gone, but that git knows.
func resolve(paths []string, root string, history *history) (named, deleted []string, err error) {
	for _, path := range paths {
		resolved, err := filepath.EvalSymlinks(path)
		switch {
		case os.IsNotExist(err) && history != nil && history.knows(path):
			resolved, deleted = path, append(deleted, path)
		case os.IsNotExist(err):
			return nil, nil, fmt.Errorf("%s: no such file or folder", path)
		case err != nil:
			return nil, nil, err
		}
		if !project.Within(path, root) && !project.Within(resolved, root) {
			return nil, nil, fmt.Errorf("%s is outside the working folder; run --changed from the top of the project", path)
		}
		named = append(named, path, resolved)
	}
	return named, deleted, nil
}

// settingsLinkedTo returns the settings files that are links to any of the paths.
func (h *history) settingsLinkedTo(paths []string) []string {
	return slices.DeleteFunc(h.index.Paths(), func(path string) bool {
		if !isSettings(path) || h.index.IsFile(path) {
			return true
		}
		target, err := filepath.EvalSymlinks(path)
		return err != nil || !slices.Contains(paths, target)
	})
}

func (h *history) knows(path string) bool {
	_, committed := h.base.Type(path)
	_, staged := h.index.Type(path)
	return committed || staged
}

// affectedBy returns the sources that differ through some staged changes, and through deletions that may be unstaged.
func (h *history) affectedBy(scope policy.Scope, names policy.Names, staged, deleted []string) map[string]bool {
	if len(staged)+len(deleted) == 0 {
		return nil
	}
	gone := slices.DeleteFunc(h.index.Paths(), func(path string) bool {
		return !slices.ContainsFunc(deleted, func(folder string) bool { return project.Within(path, folder) })
	})
	scope.Snapshot = h.staged(h.index.With(staged, h.base))
	before := keysOf(policy.Select(scope, names), (*project.Snapshot).Plan)
	scope.Snapshot = h.staged(h.index.With(gone, nil))
	affected := map[string]bool{}
	for path, key := range keysOf(policy.Select(scope, names), (*project.Snapshot).Plan) {
		affected[path] = before[path] != key
	}
	return affected
}
