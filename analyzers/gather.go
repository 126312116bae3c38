package analyzers

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/solc"
	"solward/solc/project"
)

// A gatherer gets the raw result of each file of one request.
type gatherer struct {
	compiler *solc.Compiler
	cache    resultCache
	analyse  func(unit *solc.Unit, model string) *Analysis
	snapshot *project.Snapshot
	memory   *memory
	// remembers lets results come from memory.
	remembers bool
	prove     bool
	progress  func(done, total int)
}

// gather returns the result of every target, in no order, from the cache or else by compiling it.
func (g *gatherer) gather(ctx context.Context, tasks []policy.Task) ([]fileResult, error) {
	var results []fileResult
	var batches []policy.Task
	total := 0
	for _, task := range tasks {
		missed := task.Job.Only(func(target *project.Target) bool {
			result, found := g.recall(target, task)
			if found {
				results = append(results, result)
			}
			return !found
		})
		total += len(missed.Targets)
		for _, job := range missed.Split(g.compiler.Pool.Workers()) {
			batches = append(batches, task.With(job))
		}
	}

	g.reportProgress(0, total)
	// There is room for every result, so no worker is left waiting when the request is called off.
	fresh, failure := make(chan fileResult, total), make(chan error, 1)
	go func() { failure <- g.runBatches(ctx, batches, fresh) }()
	for done := 0; done < total; {
		select {
		case result := <-fresh:
			results = append(results, result)
			done++
			g.reportProgress(done, total)
		case err := <-failure:
			if err != nil {
				return nil, err
			}
		case <-ctx.Done():
			// The analysis of a file cannot be interrupted, so it is not waited for.
			return nil, ctx.Err()
		}
	}
	return results, nil
}

func (g *gatherer) recall(target *project.Target, task policy.Task) (fileResult, bool) {
	if result, found := g.memory.get(target.Path, g.cache.key(target, task)); found && g.remembers {
		result.Target = target
		return result, true
	}
	result, found := g.cache.get(target, task)
	if found {
		g.remember(result, task)
	}
	return result, found
}

func (g *gatherer) remember(result fileResult, task policy.Task) {
	if !result.hasFailed {
		g.memory.put(result.Target.Path, g.cache.key(result.Target, task), result)
	}
}

func (g *gatherer) reportProgress(done, total int) {
	if g.progress != nil && total > 0 {
		g.progress(done, total)
	}
}

func (g *gatherer) runBatches(ctx context.Context, batches []policy.Task, results chan<- fileResult) error {
	group, ctx := errgroup.WithContext(ctx)
	// One batch more than there are compilers keeps them busy while another is analysed, and bounds the memory.
	group.SetLimit(g.compiler.Pool.Workers() + 1)
	for _, batch := range batches {
		group.Go(func() error { return g.runBatch(ctx, batch, results) })
	}
	return group.Wait()
}

func (g *gatherer) runBatch(ctx context.Context, batch policy.Task, results chan<- fileResult) error {
	unit, err := g.compiler.Compile(ctx, batch.Job)
	if err != nil {
		return err
	}
	done, again := separate(batch.Job, unit)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, target := range done {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			part := partOf(unit, target)
			analysis, result := g.analyseFile(part, target, batch)
			if g.prove && analysis != nil {
				var err error
				if result, err = analysis.proven(ctx, result); err != nil {
					return err
				}
			}
			if g.remember(result, batch); !result.isBroken {
				g.cache.put(result, batch)
			}
			results <- result
			return nil
		})
	}
	err = group.Wait()
	for _, job := range again {
		if err == nil {
			err = g.runBatch(ctx, batch.With(job), results)
		}
	}
	return err
}

// analyseFile turns a panic in a rule or a model into a problem of the file, and a nil Analysis.
func (g *gatherer) analyseFile(unit *solc.Unit, target *project.Target, task policy.Task) (analysis *Analysis, result fileResult) {
	defer func() {
		if cause := recover(); cause != nil {
			message := fmt.Sprintf("not analysed, because of a fault in solward: %v", cause)
			analysis, result = nil, fileResult{contracts: noContracts, isBroken: true, hasFailed: true}
			result.Target, result.Problems = target, []diag.Problem{diag.FileProblem(target.Path, message)}
		}
	}()
	analysis = g.analyse(unit, task.Model)
	analysis.compileFile = g.fileCompiler(task)
	for index, problem := range analysis.Problems {
		analysis.Problems[index].Path = cmp.Or(problem.Path, target.Path)
	}
	result = analysis.result(target)
	result.isBroken = !isRepeatable(unit)
	result.hasFailed = slices.ContainsFunc(unit.Problems, func(problem solc.Problem) bool { return problem.Span.Source == nil })
	return analysis, result
}

// fileCompiler returns a function that compiles another file of a task's project. A failure gives an empty unit.
func (g *gatherer) fileCompiler(of policy.Task) func(context.Context, string) *solc.Unit {
	return func(ctx context.Context, path string) *solc.Unit {
		options := of.Options
		options.Version = of.Job.Version.String()
		for _, job := range g.compiler.Plan(g.snapshot, []string{path}, options) {
			if unit, err := g.compiler.Compile(ctx, job); err == nil {
				return unit
			}
		}
		return &solc.Unit{}
	}
}
