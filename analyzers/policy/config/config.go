// Package config reads solward.toml.
package config

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// FileName is the name of the settings file. The nearest one above a source file governs it.
const FileName = "solward.toml"

// Off is the level of a rule that reports nothing.
const Off = "off"

// A Config holds the settings of one folder tree. The zero value is the default.
type Config struct {
	// Dir is the folder that holds the file. Patterns are relative to it.
	Dir string
	// Model is empty for the default model.
	Model string
	// Solc is empty when the project and its pragmas choose the compiler.
	Solc string
	// Remappings lead to absolute paths.
	Remappings []string
	// Include and Exclude are clean glob patterns with forward slashes.
	Include, Exclude []string
	// Levels maps a rule's name to a severity or to Off.
	Levels map[string]string
}

// Excludes reports whether the file matches an exclude pattern.
func (c *Config) Excludes(file string) bool {
	return c.matches(c.Exclude, file)
}

// Includes reports whether the file matches an include pattern. Without such patterns every file does.
func (c *Config) Includes(file string) bool {
	return len(c.Include) == 0 || c.matches(c.Include, file)
}

// IncludeRoots returns the paths that the include patterns spell out before their first wildcard.
func (c *Config) IncludeRoots() []string {
	var roots []string
	for _, pattern := range c.Include {
		base, rest := doublestar.SplitPattern(pattern)
		if !hasWildcard(rest) {
			base = pattern
		}
		roots = append(roots, filepath.Join(c.Dir, filepath.FromSlash(base)))
	}
	return roots
}

// matches reports whether a pattern names the file or a folder above it.
func (c *Config) matches(patterns []string, file string) bool {
	if len(patterns) == 0 {
		return false
	}
	relative, err := filepath.Rel(c.Dir, file)
	if err != nil {
		return false
	}
	relative = filepath.ToSlash(relative)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, relative) ||
			doublestar.MatchUnvalidated(path.Join(pattern, "**"), relative)
	})
}
