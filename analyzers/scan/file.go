package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/internal/fault"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
	"solward/solc/syntax"
)

// ReadTarget is ReadSource for a file of a project, which must be readable.
func ReadTarget(target *project.Target, name string) (Source, error) {
	var imports []*syntax.File
	for _, file := range target.Closure {
		if file != target.File {
			imports = append(imports, file.Outline())
		}
	}
	return ReadSource(target.File.Outline(), imports, name)
}

// SourceFile scans a contract of a planned Solidity file, with the bases that the file imports. It looks for weaknesses and
// intents only if a compiler for the file is installed, since a scan contacts nothing. The code is a stranger's,
// so none of its comments and settings can silence a finding.
func SourceFile(ctx context.Context, compilers *solc.Compiler, job *project.Job, name string) (*Result, error) {
	target := job.Targets[0]
	if target.File == nil {
		return nil, fault.New(fault.Unreadable, "%s", target.Problems[0].Message)
	}
	source, err := ReadTarget(target, name)
	if err != nil {
		return nil, err
	}
	result, err := source.Scan()
	if err != nil {
		return nil, err
	}
	offline := withInstalled(job.OnlyContract(source.Name), compilers.Pool.Installed())
	if offline == nil {
		result.Unchecked = fmt.Sprintf("solc %s is not installed: run `solward solc install %[1]s`", job.Version)
		return result, nil
	}
	unit, err := compilers.Compile(ctx, offline)
	if err != nil {
		return nil, err
	}
	result.addAnalysis(analyzers.Analyse(unit, ""))
	return result, nil
}

// withInstalled narrows a job to the compilers that need no download. It returns nil if that leaves none.
func withInstalled(job *project.Job, installed []compiler.Build) *project.Job {
	if job.Version == nil {
		// Compiling runs nothing then, and names the cause.
		return job
	}
	versions := slices.DeleteFunc(append([]*semver.Version{job.Version}, job.Fallbacks...), func(version *semver.Version) bool {
		return !slices.ContainsFunc(installed, func(build compiler.Build) bool { return build.Version.Equal(version) })
	})
	if len(versions) == 0 {
		return nil
	}
	narrowed := *job
	narrowed.Version, narrowed.Fallbacks = versions[0], versions[1:]
	return &narrowed
}

func describeProblem(problem diag.Problem) string {
	if problem.Line == 0 {
		return problem.Message
	}
	return fmt.Sprintf("%s:%d: %s", filepath.Base(problem.Path), problem.Line, problem.Message)
}

func (r *Result) addAnalysis(analysis *analyzers.Analysis) {
	if len(analysis.Contracts) == 0 {
		r.Unchecked = "the source does not compile"
		if len(analysis.Problems) > 0 {
			r.Unchecked += ": " + describeProblem(analysis.Problems[0])
		}
		return
	}
	r.Unchecked = ""
	for _, problem := range analysis.Problems {
		r.Problems = append(r.Problems, describeProblem(problem))
	}
	for _, found := range analysis.Findings {
		finding := findingOf(found)
		finding.Function, finding.File, finding.Line = found.Function, found.Path, found.Line
		r.Findings = append(r.Findings, finding)
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	r.Findings = slices.Compact(r.Findings)
}
