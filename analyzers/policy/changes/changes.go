// Package changes narrows a check to the files that a change can affect.
package changes

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/policy"
	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/config"
	"solward/internal/git"
	"solward/solc/project"
)

// Named takes the scope's paths as changed, and asks for the sources under its roots that they affect.
// Tests, dependencies and excluded files among them are not checked themselves, as in a check of the whole project.
func Named(scope policy.Scope) (policy.Scope, error) {
	changed := scope.Paths
	scope.Paths = slices.Clone(scope.Roots)
	for _, path := range changed {
		resolved, err := filepath.EvalSymlinks(path)
		if os.IsNotExist(err) {
			return scope, fmt.Errorf("%s: no such file or folder", path)
		} else if err != nil {
			return scope, err
		}
		if root := scope.Roots[0]; !project.Within(path, root) && !project.Within(resolved, root) {
			return scope, fmt.Errorf("%s is outside the working folder; run --changed from the top of the project", path)
		}
		if resolved != path {
			changed = append(changed, resolved)
		}
	}
	scope.Only = affectedBy(changed, false)
	return scope, nil
}

// InGit narrows a scope to a change in the repository around its first root. With staged, the code to check is
// that of the index, not of the work tree. With since, only findings that this commit did not have are reported.
func InGit(ctx context.Context, scope policy.Scope, staged bool, since string) (policy.Scope, error) {
	repository, err := git.Open(ctx, scope.Roots[0])
	if err != nil {
		return scope, fmt.Errorf("--staged and --since need a git repository: %w", err)
	}
	for _, path := range scope.Paths {
		if !project.Within(path, repository.Root) {
			return scope, fmt.Errorf("%s is outside the git repository at %s", path, repository.Root)
		}
	}
	index, err := repository.Index(ctx)
	if err != nil {
		return scope, err
	}
	var base git.Tree
	if since == "" {
		base, err = repository.Head(ctx)
	} else {
		base, err = repository.Base(ctx, since)
	}
	if err != nil {
		return scope, err
	}

	change := change{repository: repository, base: base, index: index, paths: git.Changed(base, index)}
	if staged {
		if err := change.useIndex(ctx, &scope); err != nil {
			return scope, err
		}
	}
	if since != "" {
		if err := change.addBefore(ctx, &scope); err != nil {
			return scope, err
		}
	}
	affected := affectedBy(change.paths, change.deletes(scope.Snapshot))
	scope.Only = func(target *project.Target) bool {
		if !index.Holds(target.Path) {
			// An untracked file is new work, but it is no part of the next commit.
			return !staged
		}
		return affected(target)
	}
	if scope.Before != nil {
		scope.Before.Only = func(target *project.Target) bool { return base.Holds(target.Path) && affected(target) }
	}
	return scope, nil
}

// A change lists the paths that differ between a commit and the code to check.
type change struct {
	repository  *git.Repository
	base, index git.Tree
	paths       []string
}

func (c *change) useIndex(ctx context.Context, scope *policy.Scope) error {
	texts, err := c.repository.Read(ctx, c.index, func(path string) bool { return isCompiled(path) || isSettings(path) })
	scope.Snapshot = project.Disk(texts, missingFrom(c.index, c.paths)...)
	return err
}

// addBefore describes the base commit. It keeps today's solward.toml, so that only the code makes a finding new.
func (c *change) addBefore(ctx context.Context, scope *policy.Scope) error {
	texts, err := c.repository.Read(ctx, c.base, isCompiled)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if now, err := scope.Snapshot.Read(path); err != nil || !sameText(texts[path], now) {
			c.paths = append(c.paths, path)
		}
	}
	added := slices.DeleteFunc(missingFrom(c.base, c.paths), func(path string) bool { return !isCompiled(path) })
	scope.Before = &policy.Scope{Snapshot: project.Disk(texts, added...), Roots: scope.Roots, Paths: scope.Paths}
	return nil
}

// deletes reports whether the change removes a source file.
func (c *change) deletes(now *project.Snapshot) bool {
	return slices.ContainsFunc(c.paths, func(path string) bool {
		if !project.IsSolidity(path) {
			return false
		}
		_, err := now.Read(path)
		return err != nil
	})
}

func missingFrom(tree git.Tree, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), tree.Holds)
}

// sameText ignores what git changes when it checks a file out, and the byte order mark that a snapshot drops.
func sameText(stored, read string) bool {
	normal := func(text string) string { return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") }
	return normal(stored) == normal(read)
}

// affectedBy returns a test for the targets that import a changed file or folder, or that changed settings govern.
// If files were deleted, it also takes the targets whose imports do not resolve.
func affectedBy(paths []string, deleted bool) func(*project.Target) bool {
	changed := map[string]bool{}
	for _, path := range paths {
		if project.IsBuildFile(path) || isSettings(path) {
			path = filepath.Dir(path)
		}
		changed[path] = true
	}
	known := map[string]bool{}
	var touched func(path string) bool
	touched = func(path string) bool {
		if _, seen := known[path]; !seen {
			known[path] = changed[path] || filepath.Dir(path) != path && touched(filepath.Dir(path))
		}
		return known[path]
	}
	return func(target *project.Target) bool {
		return touched(target.Path) || slices.ContainsFunc(target.Closure, func(file *project.File) bool {
			return touched(file.Path) || deleted && slices.Contains(file.Imported, nil)
		})
	}
}

func isCompiled(path string) bool { return project.IsSolidity(path) || project.IsBuildFile(path) }

func isSettings(path string) bool {
	return filepath.Base(path) == config.FileName || filepath.Base(path) == baseline.FileName
}
