package project

import (
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"solward/solc/syntax"
)

// A Job is a set of files that one compiler can take together. It is never changed after Plan returns it.
type Job struct {
	// Version is the compiler to use. It is nil if the targets cannot be compiled, and then each has Problems.
	Version *semver.Version
	// Fallbacks are the other compilers that the pragmas of any target allow.
	Fallbacks []*semver.Version
	Settings  Settings
	Targets   []*Target
	// Contract, if set, names the only contract that gets code.
	Contract string
}

// A Target is a file that the caller asked about.
type Target struct {
	// Path is as the caller gave it, made absolute.
	Path string
	// Key changes whenever anything that decides the file's compilation does.
	Key string
	// File is nil if the target cannot be read.
	File *File
	// Closure holds the file and all that it imports, directly or not, sorted by path.
	Closure  []*File
	Problems []Problem

	// fallbacks come in the order in which to try them. pinned is true if the job's compiler is one that the project asks for.
	fallbacks []*semver.Version
	pinned    bool
}

// A File is a source file as one project sees it.
type File struct {
	Path, Text string
	// Dependency is true for code that the user did not write.
	Dependency bool
	syntax.Directives
	// Imported holds the file that each of Imports names, or nil if there is none.
	Imported []*File
	// Digest covers the path, the text and what the imports lead to.
	Digest [32]byte

	real     string
	problems []Problem
	// restrictions are those of Foundry's that name the file.
	restrictions []restriction
	outline      func() *syntax.File
}

// Outline parses the file, once.
func (f *File) Outline() *syntax.File { return f.outline() }

func (f *File) setText(text string) {
	f.Text, f.Directives = text, syntax.ScanDirectives(text)
	f.outline = sync.OnceValue(func() *syntax.File { return syntax.Parse(text) })
}

// A Problem keeps a target from being compiled.
type Problem struct {
	// File holds the fault, at Range. It is nil if the problem concerns the target as a whole.
	File    *File
	Range   syntax.Range
	Message string
	// InCode is true if the fault lies in the code, not in a setting or a limit.
	InCode bool
}

// FallbacksOf returns the compilers to try, in order, if the job's own rejects some of its targets.
func (j *Job) FallbacksOf(targets ...*Target) []*semver.Version {
	return slices.DeleteFunc(slices.Clone(targets[0].fallbacks), func(version *semver.Version) bool {
		return !slices.ContainsFunc(j.Fallbacks, version.Equal) ||
			slices.ContainsFunc(targets, func(target *Target) bool { return !slices.ContainsFunc(target.fallbacks, version.Equal) })
	})
}

// join takes in the targets of a job with the same compiler and settings.
func (j *Job) join(other *Job) {
	j.Targets = append(j.Targets, other.Targets...)
	for _, version := range other.Fallbacks {
		if !slices.ContainsFunc(j.Fallbacks, version.Equal) {
			j.Fallbacks = append(slices.Clip(j.Fallbacks), version)
		}
	}
}

// Only returns the job for those of its targets that keep accepts.
func (j *Job) Only(keep func(*Target) bool) *Job {
	return j.with(slices.DeleteFunc(slices.Clone(j.Targets), func(target *Target) bool { return !keep(target) }))
}

// OnlyContract returns the job for one contract of its targets, which spares the code of all their libraries and bases.
func (j *Job) OnlyContract(name string) *Job {
	part := j.with(j.Targets)
	part.Contract = name
	return part
}

func (j *Job) with(targets []*Target) *Job {
	part := *j
	part.Targets = targets
	return &part
}

// Files returns the targets and all that they import, sorted by path.
func (j *Job) Files() []*File {
	seen := map[*File]bool{}
	var files []*File
	for _, target := range j.Targets {
		for _, file := range target.Closure {
			if !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	slices.SortFunc(files, byPath)
	return files
}

// ImportOf returns the path in the first of the file's imports that leads, however indirectly, to another file.
func (f *File) ImportOf(other *File) syntax.Range {
	for i, imported := range f.Imported {
		if imported != nil && slices.Contains(closureOf(imported), other) {
			return f.Imports[i].Literal
		}
	}
	return syntax.Range{}
}
