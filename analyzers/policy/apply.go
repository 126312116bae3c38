package policy

import (
	"maps"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
)

// An Outcome is what is left of the raw results once the user's comments, settings and baseline have had their say.
type Outcome struct {
	*Report
	known *known
	seen  *completeness
	// faults identifies all that a new baseline would accept, and coveredBy what today's holds for each entry.
	faults    []baseline.Fault
	coveredBy [][]*baseline.Entry
	// undecided holds, for each baseline, the entries that matched nothing but concern code that was not analysed.
	undecided map[string][]baseline.Entry
}

// Apply filters the results of the selection's files.
func (s *Selection) Apply(results []Result) *Outcome {
	byPath := make(map[string]Result, len(results))
	for _, result := range results {
		byPath[result.Target.Path] = result
	}
	return s.apply(byPath, nil)
}

// Since returns the outcome without what an earlier state of the code had too.
func (o *Outcome) Since(before *Outcome) *Outcome {
	return o.known.selection.apply(o.known.results, slices.Concat(before.faults...))
}

func (s *Selection) apply(results map[string]Result, earlier []baseline.Entry) *Outcome {
	report := &Report{Files: slices.Sorted(maps.Keys(results)), Excluded: s.excluded, LeftOut: s.omissions()}
	var findings []diag.Finding
	var problems []diag.Problem
	for _, path := range report.Files {
		findings, problems = append(findings, results[path].Findings...), append(problems, results[path].Problems...)
	}
	sources := sources{s.Snapshot, map[string]*source{}}
	comments := &comments{settings: s.settings, sources: sources, results: results, uses: map[use]bool{}}
	known := &known{selection: s, sources: sources, results: results, earlier: earlier}

	problems = diag.DistinctProblems(problems)
	comments.accept(problems)
	skipped := known.accept(problems)
	outcome := &Outcome{Report: report, known: known, seen: newCompleteness(s, results, problems)}

	faults := diag.Faults(findings)
	found := len(faults)
	faults = comments.silence(faults)
	report.Suppressed = found - len(faults)
	faults = diag.Faults(append(slices.Concat(faults...), comments.unused(outcome.seen)...))
	faults = slices.DeleteFunc(faults, func(fault diag.Fault) bool { return s.settings.hides(fault[0]) })

	var unmatched map[string][]baseline.Entry
	outcome.faults = append(known.identify(faults), skipped...)
	outcome.coveredBy, unmatched = known.matchBaselines(outcome.faults)
	outcome.reportNew(faults)
	outcome.reportStale(unmatched)
	report.Problems = diag.DistinctProblems(slices.Concat(problems, s.wrongPaths, s.settings.problems))
	return outcome
}

// reportNew reports of each fault the gravest finding that is neither in the baseline nor old.
func (o *Outcome) reportNew(faults []diag.Fault) {
	old := o.known.matchEarlier(o.faults)
	for index, fault := range faults {
		form := 0
		for form < len(fault) && (o.coveredBy[index][form] != nil || old[index][form] != baseline.Unmatched) {
			form++
		}
		switch {
		case form < len(fault):
			finding := fault[form]
			finding.Severity = o.faults[index][form].Shown
			o.Findings = append(o.Findings, finding)
		case o.coveredBy[index][0] != nil:
			o.Baselined++
		default:
			o.Old++
		}
	}
}

func (o *Outcome) reportStale(unmatched map[string][]baseline.Entry) {
	o.undecided = map[string][]baseline.Entry{}
	for path, entries := range unmatched {
		for _, entry := range entries {
			if o.known.isStale(entry, filepath.Dir(path), o.seen) {
				o.Stale = append(o.Stale, entry)
			} else {
				o.undecided[path] = append(o.undecided[path], entry)
			}
		}
	}
	slices.SortFunc(o.Stale, baseline.Compare)
}
