// Package solc turns Solidity files into syntax trees and bytecode with source maps, for every
// function that they hold. Its subpackages plan the work, write the harness and run the compiler.
package solc

import (
	"context"

	"solward/solc/compiler"
	"solward/solc/project"
)

// A Compiler compiles jobs. It is safe for concurrent use.
type Compiler struct {
	Pool *compiler.Pool
	// memory is nil unless the compiler serves an editor.
	memory *memory
}

// NewCompiler returns a compiler for files that are each compiled once. It starts nothing until it is used.
func NewCompiler(options compiler.Options) *Compiler {
	return &Compiler{Pool: compiler.NewPool(options)}
}

// NewEditingCompiler returns a compiler for files that are compiled again after each edit.
// It keeps the syntax trees of their imports, and which version each last compiled with.
func NewEditingCompiler(options compiler.Options) *Compiler {
	return &Compiler{Pool: compiler.NewPool(options), memory: newMemory()}
}

// Close ends the compiler's processes.
func (c *Compiler) Close() { c.Pool.Close() }

// Plan is the snapshot's Plan, told which compilers are installed.
func (c *Compiler) Plan(snapshot *project.Snapshot, targets []string, options project.Options) []*project.Job {
	for _, build := range c.Pool.Installed() {
		options.Installed = append(options.Installed, build.Version)
	}
	return snapshot.Plan(targets, options)
}

// Compile compiles as much of a job as can be, and lists the rest in the unit's problems.
// It fails only when ctx ends or the compiler is closed.
func (c *Compiler) Compile(ctx context.Context, job *project.Job) (*Unit, error) {
	if job.Version == nil || len(job.Targets) == 0 {
		return merge([]*Unit{c.newCompilation(job, job.Version).unplanned()}), nil
	}
	started, err := c.assign(ctx, job)
	if err != nil {
		return nil, err
	}
	units := make([]*Unit, len(started))
	for i, each := range started {
		if err := each.finish(ctx); err != nil {
			return nil, err
		}
		units[i] = each.unit()
	}
	return merge(units), nil
}
