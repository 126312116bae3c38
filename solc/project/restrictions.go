package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A compilerProfile is one of Foundry's additional_compiler_profiles.
type compilerProfile struct {
	Name          string
	EVMVersion    string `toml:"evm_version"`
	ViaIR         *bool  `toml:"via_ir"`
	Optimizer     *bool
	OptimizerRuns *int64 `toml:"optimizer_runs"`
}

func (p compilerProfile) over(base pin) pin {
	base.fork = cmp.Or(p.EVMVersion, base.fork)
	if p.ViaIR != nil {
		base.viaIR = *p.ViaIR
	}
	if p.OptimizerRuns != nil {
		base.runs, base.optimized = *p.OptimizerRuns, *p.OptimizerRuns > 0
	}
	if p.Optimizer != nil {
		base.optimized = *p.Optimizer
	}
	return base
}

// A restriction is one of Foundry's compilation_restrictions. It binds the files that it names, and all that import them.
type restriction struct {
	Paths, Version string
	ViaIR          *bool  `toml:"via_ir"`
	Fork           string `toml:"evm_version"`
	MinFork        string `toml:"min_evm_version"`
	MaxFork        string `toml:"max_evm_version"`
	Runs           *int64 `toml:"optimizer_runs"`
	MinRuns        *int64 `toml:"min_optimizer_runs"`
	MaxRuns        *int64 `toml:"max_optimizer_runs"`
}

func (r restriction) allows(profile pin) bool {
	fork := forkIndex(profile.fork)
	if fork < 0 {
		// Foundry's default is the newest.
		fork = len(forks) - 1
	}
	minFork, maxFork := forkIndex(cmp.Or(r.Fork, r.MinFork)), forkIndex(cmp.Or(r.Fork, r.MaxFork))
	minRuns, maxRuns := cmp.Or(r.Runs, r.MinRuns), cmp.Or(r.Runs, r.MaxRuns)
	return (r.ViaIR == nil || *r.ViaIR == profile.viaIR) && fork >= minFork && (maxFork < 0 || fork <= maxFork) &&
		(minRuns == nil || profile.optimized && profile.runs >= *minRuns) && (maxRuns == nil || profile.runs <= *maxRuns)
}

func rangesOf(restrictions []restriction) (ranges []string) {
	for _, r := range restrictions {
		if r.Version != "" && !slices.Contains(ranges, r.Version) {
			ranges = append(ranges, r.Version)
		}
	}
	return ranges
}

// restrictionsOn returns those that name a file.
func (c *config) restrictionsOn(path string) []restriction {
	return slices.DeleteFunc(slices.Clone(c.restrictions), func(r restriction) bool { return !c.globMatches(r.Paths, path) })
}

// profileUnder returns the first of Foundry's profiles that the restrictions allow, else its default one. It is empty without Foundry.
func (c *config) profileUnder(restrictions []restriction) []pin {
	for _, profile := range c.profiles {
		if !slices.ContainsFunc(restrictions, func(r restriction) bool { return !r.allows(profile) }) {
			return []pin{profile}
		}
	}
	return c.profiles[:min(len(c.profiles), 1)]
}

// skips reports whether Foundry's skip keeps a file out of the build.
func (c *config) skips(path string) bool {
	return slices.ContainsFunc(c.skipped, func(pattern string) bool { return c.globMatches(pattern, path) })
}

// globMatches follows Foundry, where a star also matches slashes, and a pattern may be any part of a file's name.
// Unlike Foundry it lets only an absolute pattern see the folders above the project, whose names are chance.
func (c *config) globMatches(pattern, file string) bool {
	relative := strings.Join(steps(c.root, file), "/")
	spellings := []string{relative, "./" + relative}
	if filepath.IsAbs(pattern) {
		spellings = []string{filepath.ToSlash(file)}
	}
	flat := strings.NewReplacer("**/", "{,*\x00}", "/", "\x00").Replace(pattern)
	return pattern != "" && strings.Contains(path.Base(relative), pattern) || slices.ContainsFunc(spellings, func(spelling string) bool {
		return doublestar.MatchUnvalidated(flat, strings.ReplaceAll(spelling, "/", "\x00"))
	})
}
