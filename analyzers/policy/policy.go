// Package policy holds all that the user decides about a check. Select chooses the files and their settings. Once they
// are analysed, Apply filters the results by comments, solward.toml, the baseline and an earlier state of the code.
// It knows no rule and compiles nothing.
package policy

import (
	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/solc/project"
)

const (
	// UnusedSuppression is the rule that reports on solward's own comments.
	UnusedSuppression = "unused-suppression"
	// notAnalysed is what a comment or a baseline calls a function that could not be analysed.
	notAnalysed = "not-analysed"
)

// Names lists what settings and comments may refer to.
type Names struct {
	Rules, Models []string
	// Slither maps a rule to that tool's detectors for the same fault.
	Slither map[string][]string
	// AgainstBase lists the rules that report only on a change, so that a comment for one is never left over.
	AgainstBase []string
}

// A Scope says what to check. All its paths are absolute.
type Scope struct {
	Snapshot *project.Snapshot
	// Roots are the folders that the user works in.
	Roots []string
	// Paths are files, and folders to search for the user's own sources.
	Paths []string
	// Only, if set, narrows the check to some of the files found. It is then no problem if there are none.
	Only func(*project.Target) bool
	// Changed, if set, says of which files that are left out the user must hear.
	Changed func(path string) bool
	// Base, if set, selects the same paths in an earlier state of the code, which the contracts are compared with.
	Base func() *Selection
	// OnlyNew leaves out the findings that the base has too.
	OnlyNew bool
}

// A Task is a compile job with the settings that govern it.
type Task struct {
	Job *project.Job
	// Model is the one that scores the job, or empty for the default.
	Model string
	// Options are those that the job was planned with.
	Options project.Options
}

// With returns the task for a part of its job.
func (t Task) With(job *project.Job) Task {
	t.Job = job
	return t
}

// A Result is all that the contracts of one file reveal, wherever it stands: unfiltered, unsorted and with repeats.
type Result struct {
	Target   *project.Target `json:"-"`
	Findings []diag.Finding
	Problems []diag.Problem
}

// A Report is the outcome of a check. Its lists are sorted by place.
type Report struct {
	// Findings may stand in a file that was not asked about, when one that was inherits from it.
	Findings []diag.Finding
	Problems []diag.Problem
	// Files lists what was checked, and Excluded the files that were named but that solward.toml excludes.
	Files, Excluded []string
	// LeftOut holds the files in the folders that may be the user's own, but were not checked.
	LeftOut []project.Omission
	// Stale holds the baseline's entries that match nothing any more.
	Stale []baseline.Entry
	// These count the findings left out because of a comment, the baseline and Scope.OnlyNew.
	Suppressed, Baselined, Old int
}

// OpenProblems counts the problems that nobody has accepted.
func (r *Report) OpenProblems() int {
	open := 0
	for _, problem := range r.Problems {
		if !problem.Accepted {
			open++
		}
	}
	return open
}
