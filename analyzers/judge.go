package analyzers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/internal/baseline"
	"solward/internal/config"
	"solward/internal/suppress"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A verdict is what is left of a run's raw results once the user's settings, comments and baseline have had their say.
type verdict struct {
	report *Report
	// entries identifies all that a new baseline would accept.
	entries []baseline.Entry
	// undecided holds, for each baseline, the entries that matched nothing but concern code that was not analysed.
	undecided map[string][]baseline.Entry
}

// judge filters the run's results. Those that match a known entry are old.
func (r *run) judge(known []baseline.Entry) verdict {
	report := &Report{Files: r.files(), Excluded: r.excluded}
	findings, problems := r.silence(distinctFindings(r.findings), distinctProblems(r.problems), report)
	problemEntries := r.acceptProblems(problems, known)
	findings = r.applyLevels(append(findings, r.unusedSuppressions()...))
	slices.SortFunc(findings, compareFindings)

	entries := append(r.identify(findings), problemEntries...)
	baselined, unmatched := r.matchBaselines(entries)
	old, _ := baseline.Match(known, entries, r.moved)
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
			if r.isStale(entry, filepath.Dir(path)) {
				report.Stale = append(report.Stale, entry)
			} else {
				undecided[path] = append(undecided[path], entry)
			}
		}
	}
	slices.SortFunc(report.Stale, baseline.Compare)
	report.Problems = distinctProblems(slices.Concat(problems, r.settings.problems))
	return verdict{report: report, entries: entries, undecided: undecided}
}

// distinctFindings keeps one finding per rule and place, the gravest, however many contracts inherit the fault.
// A proof on any of them confirms it.
func distinctFindings(findings []diag.Finding) []diag.Finding {
	findings = slices.SortedFunc(slices.Values(findings), compareFindings)
	var distinct []diag.Finding
	for _, finding := range findings {
		last := len(distinct) - 1
		if last < 0 || compareFaults(distinct[last], finding) != 0 {
			distinct = append(distinct, finding)
		} else if distinct[last].Proof == nil && finding.Proof != nil {
			distinct[last] = distinct[last].ConfirmedBy(finding.Proof)
		}
	}
	return distinct
}

func distinctProblems(problems []diag.Problem) []diag.Problem {
	compare := func(a, b diag.Problem) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Contract, b.Contract))
	}
	problems = slices.SortedFunc(slices.Values(problems), compare)
	return slices.CompactFunc(problems, func(a, b diag.Problem) bool { return a.Identity() == b.Identity() })
}

func compareLocations(a, b diag.Location) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// compareFaults is 0 for two findings of the same fault.
func compareFaults(a, b diag.Finding) int {
	// All the faults of a dependency stand on its name in an inheritance list, and only their paths tell them apart.
	inner := func(finding diag.Finding) diag.Location {
		if finding.Function != "" && !finding.Inherited || len(finding.Related) == 0 {
			return diag.Location{}
		}
		return finding.Related[0].Location
	}
	return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Rule, b.Rule), compareLocations(inner(a), inner(b)))
}

func compareFindings(a, b diag.Finding) int {
	return cmp.Or(
		compareFaults(a, b), b.Severity.Compare(a.Severity), cmp.Compare(b.Confidence, a.Confidence),
		cmp.Compare(a.Contract, b.Contract), cmp.Compare(a.Message, b.Message),
	)
}

// applyLevels gives findings the severities of solward.toml, and drops those that it turns off or excludes.
func (r *run) applyLevels(findings []diag.Finding) []diag.Finding {
	var kept []diag.Finding
	for _, finding := range findings {
		settings := r.settings.configOf(finding.Path)
		if level := settings.Levels[finding.Rule]; level != config.Off && !settings.Excludes(finding.Path) {
			finding.Severity = cmp.Or(diag.Severity(level), finding.Severity)
			kept = append(kept, finding)
		}
	}
	return kept
}

// identify returns the baseline entry of each finding, and sets its fingerprint.
func (r *run) identify(findings []diag.Finding) []baseline.Entry {
	entries := make([]baseline.Entry, len(findings))
	occurrences := map[string]int{}
	for index := range findings {
		finding := &findings[index]
		file := r.source(finding.Path).outline()
		// The head alone, so that an edit deep inside a loop does not make the loop's finding new.
		tokens := suppress.Head(file, file.TokensIn(syntax.Range{Start: finding.Start, End: finding.End}))
		if finding.Rule == UnusedSuppression {
			tokens = []syntax.Token{{Range: syntax.Range{Start: finding.Start, End: finding.End}, Kind: syntax.Comment}}
		}
		entry := baseline.NewEntry(finding.Rule, finding.Path, file, tokens)
		sum := sha256.Sum256([]byte(strings.Join([]string{entry.Rule, entry.Contract, entry.Function, entry.Hash}, " ")))
		identity := fmt.Sprintf("%x", sum[:8])
		occurrences[finding.Path+identity]++
		finding.Fingerprint = fmt.Sprintf("%s:%d", identity, occurrences[finding.Path+identity])
		entries[index] = entry
	}
	return entries
}

// acceptProblems marks the skipped functions that a baseline or a known entry accepts. It returns an entry for each
// that no comment has accepted. The entry covers the whole function, so a change to it needs new consent.
func (r *run) acceptProblems(problems []diag.Problem, known []baseline.Entry) []baseline.Entry {
	var entries []baseline.Entry
	var acceptable []*diag.Problem
	for index, problem := range problems {
		if problem.IsAcceptable() && !problem.Accepted {
			file := r.source(problem.Path).outline()
			entry := baseline.NewEntry(notAnalysed, problem.Path, file, file.TokensIn(r.skippedCode(problem)))
			entry.Function = problem.Function
			entries, acceptable = append(entries, entry), append(acceptable, &problems[index])
		}
	}
	baselined, _ := r.matchBaselines(entries)
	old, _ := baseline.Match(known, entries, r.moved)
	for index, problem := range acceptable {
		problem.Accepted = baselined[index] || old[index]
	}
	for _, problem := range problems {
		r.accepted[problem.Identity()] = problem.Accepted
	}
	return entries
}

// skippedCode returns the function that an acceptable problem stands in. For one that a dependency
// supplies, it returns the problem's own place, which is the name of that base.
func (r *run) skippedCode(problem diag.Problem) syntax.Range {
	if _, function := r.source(problem.Path).outline().At(problem.Start); function != nil {
		return function.Range
	}
	return syntax.Range{Start: problem.Start, End: problem.End}
}

// matchBaselines says which entries the baseline above their file accepts, and what is left of each baseline.
func (r *run) matchBaselines(entries []baseline.Entry) (accepted []bool, left map[string][]baseline.Entry) {
	for _, dir := range r.folders {
		r.settings.baselineIn(dir)
	}
	for path := range r.checked {
		r.settings.baselineIn(filepath.Dir(path))
	}
	governed := map[string][]int{}
	for index, entry := range entries {
		path := r.settings.baselineIn(filepath.Dir(entry.File))
		governed[path] = append(governed[path], index)
	}
	accepted, left = make([]bool, len(entries)), map[string][]baseline.Entry{}
	for path, stored := range r.settings.baselines {
		var current []baseline.Entry
		for _, index := range governed[path] {
			current = append(current, entries[index])
		}
		var matched []bool
		matched, left[path] = baseline.Match(stored, current, r.moved)
		for position, index := range governed[path] {
			accepted[index] = matched[position]
		}
	}
	return accepted, left
}

// moved reports whether an entry's file is gone, or no longer declares its contract.
func (r *run) moved(entry baseline.Entry) bool {
	source := r.source(entry.File)
	return source.missing || entry.Contract != "" && !source.declares(entry.Contract)
}

// isStale reports whether an unmatched entry of the baseline in dir can match nothing that this run left out.
func (r *run) isStale(entry baseline.Entry, dir string) bool {
	asked := r.checked[entry.File] != nil || slices.ContainsFunc(r.folders, func(folder string) bool { return project.Within(entry.File, folder) })
	skipped := slices.ContainsFunc(r.problemsOf[entry.File], func(problem diag.Problem) bool { return problem.Function == entry.Function })
	switch {
	case !asked, skipped && entry.Rule != notAnalysed:
		return false
	case r.moved(entry):
		return r.coversAllOf(dir)
	default:
		return r.settled(entry.File) || r.settings.configOf(entry.File).Excludes(entry.File)
	}
}
