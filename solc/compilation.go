package solc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"solward/solc/compiler"
	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// maxRepairs bounds the runs spent on mistakes in one job, beyond one for each target.
const maxRepairs = 24

// A compilation takes one job through one version of solc, running it until all that can compile has.
type compilation struct {
	*Compiler
	job     *project.Job
	version *semver.Version
	// fork is the EVM version. triedForks is nil where it must not change, as in a batch of unrelated files.
	fork       string
	triedForks map[string]bool
	// remaining is the job without the targets that have been given up.
	remaining *project.Job
	changes   harness.Changes

	// latest is the last run, rejections its errors in the user's code, and failure why there was none.
	latest     *run
	rejections []rejection
	failure    error
	// repaired holds the rejections of each round that was repaired while the version was chosen.
	repaired [][]rejection

	trees     *forest
	contracts []*Contract
	faults    []fault
}

// A fault becomes a Problem once the trees are known.
type fault struct {
	path string
	// file is nil if the fault has no place.
	file    *project.File
	extent  syntax.Range
	skipped *syntax.Function
	message string
	inCode  bool
}

func (c *Compiler) newCompilation(job *project.Job, version *semver.Version) *compilation {
	started := &compilation{Compiler: c, job: job, version: version, remaining: job, changes: harness.NewChanges(), trees: newForest()}
	if version != nil {
		started.fork = job.EVMVersion(version)
	}
	return started
}

func (c *compilation) unplanned() *Unit {
	for _, target := range c.job.Targets {
		for _, problem := range target.Problems {
			c.blame(target, fault{file: problem.File, extent: problem.Range, message: problem.Message, inCode: problem.InCode})
		}
	}
	return c.unit()
}

// start makes the first analysis.
func (c *compilation) start(ctx context.Context) error {
	c.refuseOversized()
	c.blankUnbalanced()
	return c.analyse(ctx)
}

func (c *compilation) analyseInFork(ctx context.Context) error {
	for {
		c.latest, c.rejections, c.failure = nil, nil, nil
		if len(c.remaining.Targets) == 0 {
			return nil
		}
		if c.latest, c.failure = c.analysisRun(ctx, true); c.failure != nil {
			return cancellation(ctx, c.failure)
		}
		var ours []rejection
		for _, rejected := range c.latest.rejections() {
			switch {
			case rejected.duringGeneration():
			case rejected.part != nil && rejected.kind != "ParserError":
				ours = append(ours, rejected)
			default:
				c.rejections = append(c.rejections, rejected)
			}
		}
		if len(c.rejections)+len(ours) == 0 {
			c.failure = c.checkerCrash(ctx)
			return cancellation(ctx, c.failure)
		}
		// A mistake of the user's often shows in the harness too.
		if len(c.rejections) > 0 || !c.retreat(ours) {
			return nil
		}
	}
}

// checkerCrash tells an internal error of solc's type checker, which names no file and stops them all, from one of its code generator.
func (c *compilation) checkerCrash(ctx context.Context) error {
	isInternal := func(found diagnostic) bool { return found.Type == "InternalCompilerError" }
	if c.latest.hasTrees() || !slices.ContainsFunc(c.latest.Errors, isInternal) {
		return nil
	}
	checked, err := c.analysisRun(ctx, false)
	if err != nil || checked.hasTrees() || len(checked.Errors) == 0 {
		return err
	}
	return &compiler.CrashError{Version: c.version, Cause: checked.Errors[0].summary()}
}

// cancellation returns an error only if the work was called off, which is no problem of the code's.
func cancellation(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return ctx.Err()
}

// finish leaves out what solc rejects, and then gathers the code of the rest.
func (c *compilation) finish(ctx context.Context) error {
	for repairs := 0; c.failure != nil || len(c.rejections) > 0; repairs++ {
		if c.failure == nil {
			c.repair(repairs < maxRepairs)
		} else if err := c.isolateFailure(ctx); err != nil {
			return err
		}
		if err := c.analyse(ctx); err != nil {
			return err
		}
	}
	if c.latest == nil {
		return nil
	}
	return c.generate(ctx)
}

// isolateFailure gives up the targets on which solc crashes when it has them alone, or else all.
func (c *compilation) isolateFailure(ctx context.Context) error {
	suspects := c.remaining
	if _, crashed := errors.AsType[*compiler.CrashError](c.failure); crashed && len(suspects.Targets) > 1 {
		for _, target := range suspects.Targets {
			alone := c.newCompilation(suspects.Only(func(other *project.Target) bool { return other == target }), c.version)
			alone.fork = c.fork
			if err := alone.start(ctx); err != nil {
				return err
			}
			if alone.failure != nil {
				c.giveUp(target, fault{message: alone.failure.Error()})
			}
		}
	}
	if len(c.remaining.Targets) == len(suspects.Targets) {
		for _, target := range suspects.Targets {
			c.giveUp(target, fault{message: c.failure.Error()})
		}
	}
	return nil
}

func (c *compilation) giveUp(target *project.Target, cause fault) {
	c.blame(target, cause)
	c.remaining = c.remaining.Only(func(other *project.Target) bool { return other != target })
}

// blame records why a target is not compiled. A cause in another file is also noted at the import that leads there.
func (c *compilation) blame(target *project.Target, cause fault) {
	if cause.path = target.Path; cause.file != nil {
		cause.path = cause.file.Path
	}
	c.faults = append(c.faults, cause)
	if cause.file == nil || cause.file == target.File {
		return
	}
	message := fmt.Sprintf("not analysed, because it imports %s, which does not compile", filepath.Base(cause.path))
	c.faults = append(c.faults, fault{target.Path, target.File, target.File.ImportOf(cause.file), nil, message, false})
}

// unit assembles the result.
func (c *compilation) unit() *Unit {
	unit := &Unit{Version: c.version, Contracts: c.contracts}
	targets := map[*project.File]bool{}
	for _, target := range c.job.Targets {
		targets[target.File] = true
	}
	for _, file := range c.job.Files() {
		unit.Sources = append(unit.Sources, c.trees.sourceOf(file, targets[file]))
	}
	for _, fault := range c.faults {
		problem := Problem{Path: fault.path, Message: fault.message, CompileError: fault.inCode}
		if fault.file != nil {
			problem.Span = c.trees.span(fault.file, fault.extent)
		}
		if fault.skipped != nil {
			problem.Skipped = c.trees.function(fault.file, fault.skipped)
		}
		unit.Problems = append(unit.Problems, problem)
	}
	return unit
}

// merge makes one unit of those of a job's compilations. Of a file that several hold, it lists the source that is a target.
func merge(units []*Unit) *Unit {
	whole := units[0]
	for _, part := range units[1:] {
		whole.Sources, whole.Problems = append(whole.Sources, part.Sources...), append(whole.Problems, part.Problems...)
		whole.Contracts = append(whole.Contracts, part.Contracts...)
	}
	rank := func(source *Source) int {
		if source.Target {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(whole.Sources, func(a, b *Source) int { return cmp.Or(strings.Compare(a.Path, b.Path), rank(a)-rank(b)) })
	whole.Sources = slices.CompactFunc(whole.Sources, func(a, b *Source) bool { return a.Path == b.Path })
	order := func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Span.Start-b.Span.Start, strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(whole.Problems, order)
	whole.Problems = slices.CompactFunc(whole.Problems, func(a, b Problem) bool {
		// Each importer of another target's file needs the copy that is no target's.
		return order(a, b) == 0 && a.Span.Source == b.Span.Source
	})
	return whole
}
