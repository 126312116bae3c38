// Package analyzers turns a snapshot of Solidity files into findings. Analyse scores one compiled unit; the Engine
// chooses and compiles the files, caches their results, and applies solward.toml, comments and the baseline.
package analyzers

import (
	"context"
	"path/filepath"

	"solward/analyzers/diag"
	"solward/internal/baseline"
	"solward/internal/cache"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

// An Engine turns snapshots into reports, for the command line and the language server alike.
// It is safe for concurrent use. Its methods fail only when their context ends: all else is a Problem.
type Engine struct {
	compiler *solc.Compiler
	results  *cache.Store
	// analyse is Analyse, except in tests of the engine itself.
	analyse func(unit *solc.Unit, model string) *Analysis
}

// NewEngine returns an engine that keeps each file's results in the store, which may be nil.
func NewEngine(compiler *solc.Compiler, results *cache.Store) *Engine {
	return &Engine{compiler: compiler, results: results, analyse: Analyse}
}

// DefaultCache returns the store in the user's cache folder, or nil if there can be none.
func DefaultCache() *cache.Store {
	store, _ := cache.Open(filepath.Join(compiler.CacheDir(), "results"), cache.DefaultLimit)
	return store
}

// A Request says what to check. All its paths are absolute.
type Request struct {
	Snapshot *project.Snapshot
	// Roots are the folders that the user works in.
	Roots []string
	// Paths are files, and folders to search for the user's own sources.
	Paths []string
	// Only, if set, narrows the check to some of the files found. It is then no problem if there are none.
	Only func(*project.Target) bool
	// Before, if set, describes an earlier state of the code, whose findings are not reported again.
	Before *Request
	// Prove has each weakness tried in an EVM. That changes neither which findings are reported nor their severity.
	Prove bool
	// Progress, if set, hears how many of the files that need compiling are done. Calls do not overlap.
	Progress func(done, total int)
}

// A Report is the outcome of a check. Its lists are sorted by place.
type Report struct {
	// Findings may stand in a file that was not asked about, when one that was inherits from it.
	Findings []diag.Finding
	Problems []diag.Problem
	// Files lists what was checked, and Excluded the files that were named but that solward.toml excludes.
	Files, Excluded []string
	// Stale holds the baseline's entries that match nothing any more.
	Stale []baseline.Entry
	// These count the findings left out because of a comment, the baseline and Request.Before.
	Suppressed, Baselined, Old int
}

// OpenProblems counts the problems that nobody has accepted.
func (r *Report) OpenProblems() int {
	open := 0
	for _, problem := range r.Problems {
		if !problem.Accepted {
			open++
		}
	}
	return open
}

// Check reports on many files, and compiles only those whose results are not cached.
func (e *Engine) Check(ctx context.Context, request Request) (*Report, error) {
	run, err := e.start(ctx, request)
	if err != nil {
		return nil, err
	}
	var known []baseline.Entry
	if request.Before != nil {
		// Most changes leave nothing to report, and then the earlier code need not be compiled.
		if report := run.judge(nil).report; len(report.Findings)+report.OpenProblems() == 0 {
			return report, nil
		}
		request.Before.Progress = request.Progress
		before, err := e.start(ctx, *request.Before)
		if err != nil {
			return nil, err
		}
		known = before.judge(nil).entries
	}
	return run.judge(known).report, nil
}

// An Inspection is the report on one file, with all that was learned on the way.
type Inspection struct {
	*Report
	// Target, Unit and Analysis are nil if the file is excluded. Analysis is also nil if a rule failed.
	// Its findings are unfiltered.
	Target   *project.Target
	Unit     *solc.Unit
	Analysis *Analysis
	// Model is the one that solward.toml chose, or empty.
	Model string
	// Settings lists every path where a solward.toml or a baseline was read or looked for.
	Settings []string
}

// Inspect gives the same report as Check for one file. It always compiles, and leaves the cache alone.
func (e *Engine) Inspect(ctx context.Context, snapshot *project.Snapshot, roots []string, path string) (*Inspection, error) {
	run := e.newRun(Request{Snapshot: snapshot, Roots: roots, Paths: []string{path}})
	inspection := &Inspection{}
	for _, task := range run.plan(run.withoutExcluded([]string{path})) {
		unit, err := e.compiler.Compile(ctx, task.job)
		if err != nil {
			return nil, err
		}
		target := task.job.Targets[0]
		analysis, result := e.analyseFile(partOf(unit, target), target.Path, task.model)
		if analysis != nil {
			analysis.compileFile = run.fileCompiler(task)
		}
		run.record(target, result)
		*inspection = Inspection{Target: target, Unit: unit, Analysis: analysis, Model: task.model}
	}
	inspection.Report = run.judge(nil).report
	inspection.Settings = run.settings.probed()
	return inspection, nil
}
