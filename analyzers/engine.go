// Package analyzers turns a snapshot of Solidity files into findings. Analyse scores one compiled unit. The Engine
// runs the whole pipeline: select the files, plan their jobs, gather each file's result, and apply the user's policy.
package analyzers

import (
	"context"
	"path/filepath"

	"solward/analyzers/policy"
	"solward/internal/cache"
	"solward/models/weakness"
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

// A Request says what to check, and how.
type Request struct {
	policy.Scope
	// Prove has each weakness tried in an EVM. That changes neither which findings are reported nor their severity.
	Prove bool
	// Progress, if set, hears how many of the files that need compiling are done. Calls do not overlap.
	Progress func(done, total int)
}

// A Report is the outcome of a check.
type Report = policy.Report

// Check reports on many files, and compiles only those whose results are not cached.
func (e *Engine) Check(ctx context.Context, request Request) (*Report, error) {
	outcome, err := e.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	// Most changes leave nothing to report, and then the earlier code need not be compiled.
	if request.Before == nil || len(outcome.Findings)+outcome.OpenProblems() == 0 {
		return outcome.Report, nil
	}
	before, err := e.Run(ctx, Request{Scope: *request.Before, Progress: request.Progress})
	if err != nil {
		return nil, err
	}
	return outcome.Since(before), nil
}

// Run is the pipeline, for one state of the code.
func (e *Engine) Run(ctx context.Context, request Request) (*policy.Outcome, error) {
	selection := policy.Select(request.Scope, Names())
	tasks := selection.Plan(e.Plan)
	results, err := e.gatherer(request).gather(ctx, tasks)
	if err != nil {
		return nil, err
	}
	return selection.Apply(results), nil
}

// Plan is the [policy.Planner] that the engine uses.
func (e *Engine) Plan(snapshot *project.Snapshot, files []string, options project.Options) []*project.Job {
	return e.compiler.Plan(snapshot, files, options)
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
}

// Inspect gives the same report as Check for one file. It always compiles, and leaves the cache alone.
func (e *Engine) Inspect(ctx context.Context, snapshot *project.Snapshot, roots []string, path string) (*Inspection, error) {
	selection := policy.SelectFile(snapshot, roots, path, Names())
	gatherer := e.gatherer(Request{Scope: selection.Scope})
	inspection := &Inspection{}
	var results []policy.Result
	for _, task := range selection.Plan(e.Plan) {
		unit, err := e.compiler.Compile(ctx, task.Job)
		if err != nil {
			return nil, err
		}
		target := task.Job.Targets[0]
		analysis, result := gatherer.analyseFile(partOf(unit, target), target, task)
		*inspection = Inspection{Target: target, Unit: unit, Analysis: analysis, Model: task.Model}
		results = append(results, result)
	}
	inspection.Report = selection.Apply(results).Report
	return inspection, nil
}

func (e *Engine) gatherer(request Request) *gatherer {
	return &gatherer{
		compiler: e.compiler, analyse: e.analyse, snapshot: request.Snapshot, prove: request.Prove, progress: request.Progress,
		cache: resultCache{store: e.results, proven: request.Prove},
	}
}

// Names lists the rules and models that settings and comments may name.
func Names() policy.Names {
	names := policy.Names{Rules: RuleNames(), Models: weakness.Names, Slither: map[string][]string{}}
	for _, rule := range AllRules() {
		names.Slither[rule.Name] = rule.Slither
	}
	return names
}
