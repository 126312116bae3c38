package analyzers

import (
	"slices"

	"solward/solc"
	"solward/solc/harness"
	"solward/solc/project"
)

// A file's result must be what it would get alone, or else a report would depend on what is cached and on what else
// was asked about. Only the problems of a batch can make the two differ.

// separate returns the targets of a compiled job whose part of the unit is what they would get alone, and smaller jobs
// for the others.
func separate(job *project.Job, unit *solc.Unit) (done []*project.Target, again []*project.Job) {
	if len(job.Targets) == 1 || len(unit.Problems) == 0 || job.Version == nil {
		return job.Targets, nil
	}
	importers := map[string]int{}
	for _, target := range job.Targets {
		for _, file := range target.Closure {
			importers[file.Path]++
		}
	}
	spared := map[*project.Target]bool{}
	for _, target := range job.Targets {
		shared := slices.DeleteFunc(problemsAround(unit, target), func(problem solc.Problem) bool {
			return problem.Span.Source == nil || importers[problem.Path] < 2
		})
		switch {
		case len(shared) == 0:
			done = append(done, target)
		case !reachesAny(target, shared):
			spared[target] = true
		// A mistake is the same for all that reach it. A limit of solc's may have been met in another target's code.
		case slices.ContainsFunc(shared, func(problem solc.Problem) bool { return problem.CompileError }):
			done = append(done, target)
		default:
			again = append(again, alone(job, target))
		}
	}
	if len(spared) == len(job.Targets) {
		for _, target := range job.Targets {
			again = append(again, alone(job, target))
		}
	} else if len(spared) > 0 {
		again = append(again, job.Only(func(target *project.Target) bool { return spared[target] }))
	}
	return done, again
}

func alone(job *project.Job, target *project.Target) *project.Job {
	return job.Only(func(other *project.Target) bool { return other == target })
}

func reachesAny(target *project.Target, problems []solc.Problem) bool {
	reaches := harness.Reaches(target)
	return slices.ContainsFunc(problems, func(problem solc.Problem) bool { return reaches(problem.Path, problem.Span.Start) })
}

// problemsAround returns the problems of a target's own file, and those that have a place in what it imports.
func problemsAround(unit *solc.Unit, target *project.Target) []solc.Problem {
	return slices.DeleteFunc(slices.Clone(unit.Problems), func(problem solc.Problem) bool {
		imported := slices.ContainsFunc(target.Closure, func(file *project.File) bool { return file.Path == problem.Path })
		return problem.Path != target.Path && (!imported || problem.Span.Source == nil)
	})
}

// partOf narrows a unit to the contracts and problems of one target.
func partOf(unit *solc.Unit, target *project.Target) *solc.Unit {
	part := *unit
	part.Problems = problemsAround(unit, target)
	part.Contracts = slices.DeleteFunc(slices.Clone(unit.Contracts), func(contract *solc.Contract) bool {
		return contract.Definition.Span.Source.Path != target.Path
	})
	return &part
}
