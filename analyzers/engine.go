// Package analyzers turns a snapshot of Solidity files into findings. Analyse scores one compiled unit. The Engine
// runs the whole pipeline: select the files, plan their jobs, gather each file's result, link the results, compare
// them with a base commit, and apply the user's policy.
package analyzers

import (
	"cmp"
	"context"
	"path/filepath"

	"solward/analyzers/diag"
	"solward/analyzers/link"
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
	memory   memory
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
	// OnVerdict, if set, hears what linking makes of each finding that depends on other contracts.
	OnVerdict func(diag.Finding, *link.Premise, link.Verdict)
}

// A Report is the outcome of a check.
type Report = policy.Report

// Check reports on many files, and compiles only those whose results are not cached.
func (e *Engine) Check(ctx context.Context, request Request) (*Report, error) {
	outcome, err := e.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return outcome.Report, nil
}

// Run is the pipeline.
func (e *Engine) Run(ctx context.Context, request Request) (*policy.Outcome, error) {
	now := e.newState(policy.Select(request.Scope, Names()), request)
	results := now.gather(ctx, now.Plan(e.Plan), everything)
	if request.Base == nil {
		outcome := now.Apply(now.link(ctx, results))
		return outcome, now.failure
	}

	change := e.compare(now, request)
	if request.Only != nil {
		results = append(results, change.swayed(ctx, results)...)
	}
	linked := now.link(ctx, results)
	change.addRegressions(ctx, results, linked)
	outcome := now.Apply(linked)
	// Most changes leave nothing to report, and then the base need not be linked.
	if request.OnlyNew && len(outcome.Findings)+outcome.OpenProblems() > 0 {
		outcome = outcome.Since(change.outcomeBefore(ctx, outcome.Files))
	}
	return outcome, cmp.Or(now.failure, change.base.failure)
}

// Plan is the [policy.Planner] that the engine uses.
func (e *Engine) Plan(snapshot *project.Snapshot, files []string, options project.Options) []*project.Job {
	return e.compiler.Plan(snapshot, files, options)
}

func (e *Engine) gatherer(request Request) *gatherer {
	return &gatherer{
		compiler: e.compiler, analyse: e.analyse, snapshot: request.Snapshot, prove: request.Prove, progress: request.Progress, memory: &e.memory,
		cache: resultCache{store: e.results, proven: request.Prove},
	}
}

// Names lists the rules and models that settings and comments may name.
func Names() policy.Names {
	names := policy.Names{Rules: RuleNames(), Models: weakness.Names, Slither: map[string][]string{}}
	for _, rule := range AllRules() {
		names.Slither[rule.Name] = rule.Slither
		if rule.Find == nil && rule.Compare != nil {
			names.AgainstBase = append(names.AgainstBase, rule.Name)
		}
	}
	return names
}
