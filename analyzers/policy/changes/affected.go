package changes

import (
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/config"
	"solward/solc/project"
)

// packageFiles say which dependencies are installed, where git tracks only them.
var packageFiles = []string{
	"package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "soldeer.lock", "foundry.lock",
}

func isPackageFile(path string) bool { return slices.Contains(packageFiles, filepath.Base(path)) }

func isSettings(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == config.FileName || name == baseline.FileName || project.IsBuildFile(path)
}

// bearsOnOthers reports whether a change to a file can affect those that do not import it.
func bearsOnOthers(path string) bool { return isSettings(path) || isPackageFile(path) }

// A change is a set of files and folders that have changed.
type change struct {
	paths map[string]bool
	// reinstalled holds the folders whose dependencies may be others now.
	reinstalled []string
}

// newChange takes changed settings for a change to all that they govern.
func newChange(paths []string) *change {
	c := &change{paths: map[string]bool{}}
	for _, path := range paths {
		if isPackageFile(path) {
			c.reinstalled = append(c.reinstalled, filepath.Dir(path))
		} else if isSettings(path) {
			path = filepath.Dir(path)
		}
		c.paths[path] = true
	}
	return c
}

// holds reports whether a path or a folder above it has changed.
func (c *change) holds(path string) bool {
	if _, known := c.paths[path]; !known {
		c.paths[path] = filepath.Dir(path) != path && c.holds(filepath.Dir(path))
	}
	return c.paths[path]
}

func (c *change) affects(target *project.Target) bool {
	reinstalled := slices.ContainsFunc(c.reinstalled, func(folder string) bool { return project.Within(target.Path, folder) })
	return c.holds(target.Path) || slices.ContainsFunc(target.Closure, func(file *project.File) bool {
		return c.holds(file.Path) || reinstalled && file.Dependency
	})
}
