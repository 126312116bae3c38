package policy

import (
	"slices"

	"solward/analyzers/diag"
	"solward/solc/project"
)

// completeness says how much of a project a check has seen. A finding in one file may be revealed only by a contract
// in another that inherits from it. So before a comment is called unused or a baseline entry stale, the check must
// have seen every file that imports theirs.
type completeness struct {
	selection *Selection
	results   map[string]Result
	accepted  map[diag.Problem]bool
	gaps      map[string]map[string]bool
}

// newCompleteness takes the problems once the accepted ones are marked.
func newCompleteness(selection *Selection, results map[string]Result, problems []diag.Problem) *completeness {
	c := &completeness{selection: selection, results: results, accepted: map[diag.Problem]bool{}, gaps: map[string]map[string]bool{}}
	for _, problem := range problems {
		c.accepted[problem.Identity()] = problem.Accepted
	}
	return c
}

// settled reports whether the check has all the findings that can stand in a file.
func (c *completeness) settled(path string) bool {
	return c.complete(path) && !c.gapsIn(c.selection.home(path))[path]
}

// coversAllOf reports whether the check has analysed all the sources in a folder.
func (c *completeness) coversAllOf(dir string) bool {
	return len(c.gapsIn(dir)) == 0
}

// complete reports whether a file was checked and has no open problem.
func (c *completeness) complete(path string) bool {
	result, checked := c.results[path]
	return checked && !slices.ContainsFunc(result.Problems, func(problem diag.Problem) bool { return !c.accepted[problem.Identity()] })
}

// gapsIn returns the sources in a folder that the check has not completely analysed, with all that they import.
func (c *completeness) gapsIn(dir string) map[string]bool {
	if gaps, known := c.gaps[dir]; known {
		return gaps
	}
	gaps := map[string]bool{}
	c.gaps[dir] = gaps
	// This selection has settings of its own, so that faults in those of files that were not asked about stay unreported.
	whole := Select(Scope{Snapshot: c.selection.Snapshot, Roots: c.selection.Roots, Paths: []string{dir}}, c.selection.settings.names)
	if !slices.ContainsFunc(whole.files, func(file string) bool { return !c.complete(file) }) {
		return gaps
	}
	for _, task := range whole.Plan((*project.Snapshot).Plan) {
		for _, target := range task.Job.Targets {
			if c.complete(target.Path) {
				continue
			}
			gaps[target.Path] = true
			for _, file := range target.Closure {
				gaps[file.Path] = true
			}
		}
	}
	return gaps
}
