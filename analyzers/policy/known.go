package policy

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/suppress"
	"solward/solc/project"
	"solward/solc/syntax"
)

// known recognises what was there before: the entries of the baselines, and those of an earlier state of the code.
type known struct {
	selection *Selection
	sources   sources
	results   map[string]Result
	earlier   []baseline.Entry
}

// identify returns the baseline entry of each finding, and sets its fingerprint.
func (k *known) identify(findings []diag.Finding) []baseline.Entry {
	entries := make([]baseline.Entry, len(findings))
	occurrences := map[string]int{}
	for index := range findings {
		finding := &findings[index]
		file := k.sources.at(finding.Path).outline()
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

// accept marks the skipped functions that are known. It returns an entry for each that no comment has accepted.
// The entry covers the whole function, so a change to it needs new consent.
func (k *known) accept(problems []diag.Problem) []baseline.Entry {
	var entries []baseline.Entry
	var acceptable []*diag.Problem
	for index, problem := range problems {
		if problem.IsAcceptable() && !problem.Accepted {
			file := k.sources.at(problem.Path).outline()
			entry := baseline.NewEntry(notAnalysed, problem.Path, file, file.TokensIn(k.sources.skippedCode(problem)))
			entry.Function = problem.Function
			entries, acceptable = append(entries, entry), append(acceptable, &problems[index])
		}
	}
	baselined, _ := k.matchBaselines(entries)
	old := k.matchEarlier(entries)
	for index, problem := range acceptable {
		problem.Accepted = baselined[index] || old[index]
	}
	return entries
}

func (k *known) matchEarlier(entries []baseline.Entry) []bool {
	old, _ := baseline.Match(k.earlier, entries, k.moved)
	return old
}

// matchBaselines says which entries the baseline above their file accepts, and what is left of each baseline.
func (k *known) matchBaselines(entries []baseline.Entry) (accepted []bool, left map[string][]baseline.Entry) {
	settings := k.selection.settings
	for _, dir := range k.selection.folders {
		settings.baselineIn(dir)
	}
	for path := range k.results {
		settings.baselineIn(filepath.Dir(path))
	}
	governed := map[string][]int{}
	for index, entry := range entries {
		path := settings.baselineIn(filepath.Dir(entry.File))
		governed[path] = append(governed[path], index)
	}
	accepted, left = make([]bool, len(entries)), map[string][]baseline.Entry{}
	for path, stored := range settings.baselines {
		var current []baseline.Entry
		for _, index := range governed[path] {
			current = append(current, entries[index])
		}
		var matched []bool
		matched, left[path] = baseline.Match(stored, current, k.moved)
		for position, index := range governed[path] {
			accepted[index] = matched[position]
		}
	}
	return accepted, left
}

// moved reports whether an entry's file is gone, or no longer declares its contract.
func (k *known) moved(entry baseline.Entry) bool {
	source := k.sources.at(entry.File)
	return source.missing || entry.Contract != "" && !source.declares(entry.Contract)
}

// isStale reports whether an unmatched entry of the baseline in dir can match nothing that this check left out.
func (k *known) isStale(entry baseline.Entry, dir string, seen *completeness) bool {
	result, checked := k.results[entry.File]
	asked := checked || slices.ContainsFunc(k.selection.folders, func(folder string) bool { return project.Within(entry.File, folder) })
	skipped := slices.ContainsFunc(result.Problems, func(problem diag.Problem) bool { return problem.Function == entry.Function })
	switch {
	case !asked, skipped && entry.Rule != notAnalysed:
		return false
	case k.moved(entry):
		return seen.coversAllOf(dir)
	default:
		return seen.settled(entry.File) || k.selection.settings.configOf(entry.File).Excludes(entry.File)
	}
}
