// Package coverage measures how much real code compiles, and how many of its functions get opcodes.
package coverage

import (
	"context"

	"solward/lab/corpus"
	"solward/solc"
	"solward/solc/project"
)

// A Tally adds up the programs measured so far.
type Tally struct {
	// Programs counts projects or records, and Clean those without any problem.
	Programs, Clean int
	Files           int
	// Bodies counts the functions and modifiers that have a body, also in files that do not compile.
	// WithOpcodes counts those to which the source map ties an instruction.
	Bodies, WithOpcodes int
	// Causes files each program under its first problem.
	Causes Causes
}

// Add compiles a program and counts it under the given name.
func (t *Tally) Add(ctx context.Context, solidity *solc.Compiler, name string, program corpus.Program) error {
	compilations, err := program.Compile(ctx, solidity)
	if err != nil {
		return err
	}
	var problems []solc.Problem
	for _, compilation := range compilations {
		t.countBodies(compilation.Job, compilation.Unit)
		problems = append(problems, compilation.Unit.Problems...)
	}
	if t.Programs++; len(problems) == 0 {
		t.Clean++
		return nil
	}
	if t.Causes == nil {
		t.Causes = Causes{}
	}
	t.Causes.Add(name, firstCause(problems))
	return nil
}

func (t *Tally) countBodies(job *project.Job, unit *solc.Unit) {
	t.WithOpcodes += len(solc.Emitted(unit.Contracts...))
	for _, target := range job.Targets {
		if t.Files++; target.File == nil {
			continue
		}
		for _, function := range target.File.Outline().AllFunctions() {
			if function.Implemented() {
				t.Bodies++
			}
		}
	}
}

// firstCause returns the first message that is a cause and not a consequence.
func firstCause(problems []solc.Problem) string {
	for _, problem := range problems {
		if problem.CompileError {
			return problem.Message
		}
	}
	return problems[0].Message
}
