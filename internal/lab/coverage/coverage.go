// Package coverage measures how much real code compiles, and how many of its functions get opcodes.
package coverage

import (
	"context"
	"regexp"

	"solward/internal/lab/corpus"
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
	// Causes holds, for each kind of problem, the programs whose first problem it is.
	Causes map[string][]string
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
		t.Causes = map[string][]string{}
	}
	cause := kindOf(problems)
	t.Causes[cause] = append(t.Causes[cause], name)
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

// kindOf returns the first message that is a cause and not a consequence, without the names in it.
func kindOf(problems []solc.Problem) string {
	const longest = 90
	first := problems[0]
	for _, problem := range problems {
		if problem.CompileError {
			first = problem
			break
		}
	}
	general := regexp.MustCompile(`"[^"]*"|[\^<>=]*\d+\.\d+\.\d+`).ReplaceAllString(first.Message, "_")
	return general[:min(len(general), longest)]
}
