package analyzers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"solward/analyzers/diag"
	"solward/solc"
	"solward/solc/harness"
	"solward/solc/project"
)

// A fileResult is all that the contracts of one file reveal, wherever it stands. It depends on nothing but the
// file's import closure, compiler and model, and so it is what the cache holds.
type fileResult struct {
	Findings []diag.Finding
	Problems []diag.Problem
}

func (r *run) resultKey(target *project.Target, model string) string {
	return fmt.Sprint(target.Key, " ", model, " ", r.Prove)
}

// cleanKey is a second key, which outlasts changes to the parts of a file's imports that it does not use.
// Those changes move positions, so it is only for a result that has none. It is empty where it cannot help.
func (r *run) cleanKey(target *project.Target, owner task) string {
	if r.engine.results == nil || owner.job.Version == nil || len(target.Closure) < 2 {
		return ""
	}
	return fmt.Sprint("clean ", harness.Essence(owner.job, target), " ", owner.model)
}

// gather records the result of every target, from the cache or else by compiling it.
func (r *run) gather(ctx context.Context, tasks []task) error {
	workers := r.engine.compiler.Pool.Workers()
	var batches []task
	total := 0
	for _, whole := range tasks {
		missed := whole.job.Only(func(target *project.Target) bool { return !r.recall(target, whole) })
		total += len(missed.Targets)
		for _, job := range missed.Split(workers) {
			batches = append(batches, task{job, whole.model, whole.options})
		}
	}

	r.reportProgress(0, total)
	// There is room for every result, so no worker is left waiting when the run is called off.
	results, failure := make(chan delivery, total), make(chan error, 1)
	go func() { failure <- r.runBatches(ctx, batches, results) }()
	for done := 0; done < total; {
		select {
		case delivered := <-results:
			r.record(delivered.target, delivered.result)
			done++
			r.reportProgress(done, total)
		case err := <-failure:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			// The analysis of a file cannot be interrupted, so it is not waited for.
			return ctx.Err()
		}
	}
	return nil
}

type delivery struct {
	target *project.Target
	result fileResult
}

func (r *run) runBatches(ctx context.Context, batches []task, results chan<- delivery) error {
	group, ctx := errgroup.WithContext(ctx)
	// One batch more than there are compilers keeps them busy while another is analysed, and bounds the memory.
	group.SetLimit(r.engine.compiler.Pool.Workers() + 1)
	for _, batch := range batches {
		group.Go(func() error { return r.runBatch(ctx, batch, results) })
	}
	return group.Wait()
}

func (r *run) reportProgress(done, total int) {
	if r.Progress != nil && total > 0 {
		r.Progress(done, total)
	}
}

// recall records a target's cached result, if there is one.
func (r *run) recall(target *project.Target, owner task) bool {
	var result fileResult
	key := r.resultKey(target, owner.model)
	stored, found := r.engine.results.Get(key)
	if !found {
		if stored, found = r.engine.results.Get(r.cleanKey(target, owner)); found {
			r.engine.results.Put(key, stored)
		}
	}
	if !found || json.Unmarshal(stored, &result) != nil {
		return false
	}
	r.record(target, result)
	return true
}

func (e *Engine) remember(key string, result fileResult) {
	// JSON replaces the bytes of a path or a message that are not UTF-8, and such a result would not come back the same.
	if encoded, err := json.Marshal(result); err == nil && !bytes.Contains(encoded, []byte(`\ufffd`)) {
		e.results.Put(key, encoded)
	}
}

func (r *run) runBatch(ctx context.Context, batch task, results chan<- delivery) error {
	e := r.engine
	unit, err := e.compiler.Compile(ctx, batch.job)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, target := range batch.job.Targets {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			part := partOf(unit, target)
			analysis, result := e.analyseFile(part, target.Path, batch.model)
			if r.Prove && analysis != nil {
				analysis.compileFile = r.fileCompiler(batch)
				proven, err := analysis.Prove(ctx)
				if err != nil {
					return err
				}
				result.Findings = proven
			}
			if analysis != nil && isRepeatable(part) {
				e.remember(r.resultKey(target, batch.model), result)
				if key := r.cleanKey(target, batch); key != "" && len(result.Findings)+len(result.Problems) == 0 {
					e.remember(key, result)
				}
			}
			results <- delivery{target, result}
			return nil
		})
	}
	return group.Wait()
}

// partOf narrows a unit to the contracts and problems of one target, so that its result does not depend on its batch.
func partOf(unit *solc.Unit, target *project.Target) *solc.Unit {
	part := *unit
	part.Contracts = slices.DeleteFunc(slices.Clone(unit.Contracts), func(contract *solc.Contract) bool {
		return contract.Definition.Span.Source.Path != target.Path
	})
	part.Problems = slices.DeleteFunc(slices.Clone(unit.Problems), func(problem solc.Problem) bool {
		imported := slices.ContainsFunc(target.Closure, func(file *project.File) bool { return file.Path == problem.Path })
		// A mistake in an import is the target's problem too. A limit met in another target's code is not.
		concernsImporters := problem.CompileError || problem.Span.Source != nil && !problem.Span.Source.Target
		return problem.Path != target.Path && (!imported || !concernsImporters)
	})
	return &part
}

// isRepeatable is false if another run might fare better: a problem without a place comes from a compiler that was
// missing or crashed, and how much is salvaged around a mistake depends on the rest of the batch.
func isRepeatable(unit *solc.Unit) bool {
	return !slices.ContainsFunc(unit.Problems, func(problem solc.Problem) bool {
		return problem.Span.Source == nil || problem.CompileError
	})
}

// analyseFile turns a panic in a rule or a model into a problem of the file, and a nil Analysis.
func (e *Engine) analyseFile(unit *solc.Unit, path, model string) (analysis *Analysis, result fileResult) {
	defer func() {
		if cause := recover(); cause != nil {
			message := fmt.Sprintf("not analysed, because of a fault in solward: %v", cause)
			analysis, result = nil, fileResult{Problems: []diag.Problem{diag.FileProblem(path, message)}}
		}
	}()
	analysis = e.analyse(unit, model)
	for index, problem := range analysis.Problems {
		analysis.Problems[index].Path = cmp.Or(problem.Path, path)
	}
	return analysis, fileResult{Findings: analysis.Findings, Problems: analysis.Problems}
}
