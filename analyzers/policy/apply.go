package policy

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/config"
)

// An Outcome is what is left of the raw results once the user's comments, settings and baseline have had their say.
type Outcome struct {
	*Report
	selection *Selection
	results   map[string]Result
	// entries identifies all that a new baseline would accept.
	entries []baseline.Entry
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

// Since returns the report without what an earlier state of the code had too.
func (o *Outcome) Since(before *Outcome) *Report {
	return o.selection.apply(o.results, before.entries).Report
}

func (s *Selection) apply(results map[string]Result, earlier []baseline.Entry) *Outcome {
	report := &Report{Files: slices.Sorted(maps.Keys(results)), Excluded: s.excluded}
	var findings []diag.Finding
	var problems []diag.Problem
	for _, path := range report.Files {
		findings, problems = append(findings, results[path].Findings...), append(problems, results[path].Problems...)
	}
	findings, problems = diag.DistinctFindings(findings), diag.DistinctProblems(problems)

	sources := sources{s.Snapshot, map[string]*source{}}
	comments := &comments{settings: s.settings, sources: sources, results: results, uses: map[use]bool{}}
	known := &known{selection: s, sources: sources, results: results, earlier: earlier}

	comments.accept(problems)
	skipped := known.accept(problems)
	seen := newCompleteness(s, results, problems)

	found := len(findings)
	findings = comments.silence(findings)
	report.Suppressed = found - len(findings)
	findings = s.applyLevels(append(findings, comments.unused(seen)...))
	slices.SortFunc(findings, diag.CompareFindings)

	entries := append(known.identify(findings), skipped...)
	baselined, unmatched := known.matchBaselines(entries)
	old := known.matchEarlier(entries)
	for index, finding := range findings {
		switch {
		case baselined[index]:
			report.Baselined++
		case old[index]:
			report.Old++
		default:
			report.Findings = append(report.Findings, finding)
		}
	}

	undecided := map[string][]baseline.Entry{}
	for path, left := range unmatched {
		for _, entry := range left {
			if known.isStale(entry, filepath.Dir(path), seen) {
				report.Stale = append(report.Stale, entry)
			} else {
				undecided[path] = append(undecided[path], entry)
			}
		}
	}
	slices.SortFunc(report.Stale, baseline.Compare)
	report.Problems = diag.DistinctProblems(slices.Concat(problems, s.wrongPaths, s.settings.problems))
	return &Outcome{Report: report, selection: s, results: results, entries: entries, undecided: undecided}
}

// applyLevels gives findings the severities of solward.toml, and drops those that it turns off or excludes.
func (s *Selection) applyLevels(findings []diag.Finding) []diag.Finding {
	var kept []diag.Finding
	for _, finding := range findings {
		settings := s.settings.configOf(finding.Path)
		if level := settings.Levels[finding.Rule]; level != config.Off && !settings.Excludes(finding.Path) {
			finding.Severity = cmp.Or(diag.Severity(level), finding.Severity)
			kept = append(kept, finding)
		}
	}
	return kept
}
