package policy

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/config"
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

// identify returns the baseline entries of each fault, and sets the fingerprints of its findings.
func (k *known) identify(faults []diag.Fault) []baseline.Fault {
	identified := make([]baseline.Fault, len(faults))
	occurrences := map[string]int{}
	for index, fault := range faults {
		entry := k.entryAt(fault[0])
		sum := sha256.Sum256([]byte(strings.Join([]string{entry.Rule, entry.Contract, entry.Function, entry.Hash}, " ")))
		identity := fmt.Sprintf("%x", sum[:8])
		occurrences[entry.File+identity]++
		for form, finding := range fault {
			fault[form].Fingerprint = fmt.Sprintf("%s:%d", identity, occurrences[entry.File+identity])
			entry.Kind, entry.Grade, entry.Shown = finding.Kind, finding.Severity, k.selection.settings.severityOf(finding)
			if finding.Inherited {
				entry.Inherited = finding.Function
			}
			identified[index] = append(identified[index], entry)
		}
	}
	return identified
}

func (k *known) entryAt(finding diag.Finding) baseline.Entry {
	file, extent := k.sources.at(finding.Path).outline(), syntax.Range{Start: finding.Start, End: finding.End}
	if finding.Rule == UnusedSuppression {
		return baseline.NewEntry(finding.Rule, finding.Path, file, []syntax.Token{{Range: extent, Kind: syntax.Comment}})
	}
	// The head alone, so that an edit deep inside a loop does not make the loop's finding new.
	return baseline.NewEntry(finding.Rule, finding.Path, file, suppress.Head(file, file.TokensIn(extent)))
}

// accept marks the skipped functions that are known. It returns an entry for each that no comment has accepted.
// The entry covers the whole function, so a change to it needs new consent.
func (k *known) accept(problems []diag.Problem) []baseline.Fault {
	var entries []baseline.Fault
	var acceptable []*diag.Problem
	for index, problem := range problems {
		if problem.IsAcceptable() && !problem.Accepted {
			file := k.sources.at(problem.Path).outline()
			entry := baseline.NewEntry(notAnalysed, problem.Path, file, file.TokensIn(k.sources.skippedCode(problem)))
			entry.Function = problem.Function
			entries, acceptable = append(entries, baseline.Fault{entry}), append(acceptable, &problems[index])
		}
	}
	baselined, _ := k.matchBaselines(entries)
	old := k.matchEarlier(entries)
	for index, problem := range acceptable {
		problem.Accepted = baselined[index][0] != nil || old[index][0] != baseline.Unmatched
	}
	return entries
}

func (k *known) matchEarlier(faults []baseline.Fault) [][]int {
	return baseline.Match(k.earlier, faults, k.moved)
}

// matchBaselines returns, for each entry of each fault, the one that covers it in the baseline above its file, or nil.
// It also returns what is left of each baseline.
func (k *known) matchBaselines(faults []baseline.Fault) (coveredBy [][]*baseline.Entry, left map[string][]baseline.Entry) {
	settings := k.selection.settings
	for _, dir := range k.selection.folders {
		settings.baselineIn(dir)
	}
	for path := range k.results {
		settings.baselineIn(filepath.Dir(path))
	}
	governed := map[string][]int{}
	for index, fault := range faults {
		path := settings.baselineIn(filepath.Dir(fault[0].File))
		governed[path] = append(governed[path], index)
	}
	coveredBy, left = make([][]*baseline.Entry, len(faults)), map[string][]baseline.Entry{}
	for path, stored := range settings.baselines {
		var current []baseline.Fault
		for _, index := range governed[path] {
			current = append(current, faults[index])
		}
		used := make([]bool, len(stored))
		for position, matches := range baseline.Match(stored, current, k.moved) {
			entries := make([]*baseline.Entry, len(matches))
			for form, at := range matches {
				if at != baseline.Unmatched {
					entries[form], used[at] = &stored[at], true
				}
			}
			coveredBy[governed[path][position]] = entries
		}
		for at, entry := range stored {
			if !used[at] {
				left[path] = append(left[path], entry)
			}
		}
	}
	return coveredBy, left
}

// moved reports whether an entry's file is gone, or no longer declares its contract.
func (k *known) moved(entry baseline.Entry) bool {
	source := k.sources.at(entry.File)
	return source.missing || entry.Contract != "" && !source.declares(entry.Contract)
}

// isStale reports whether an unmatched entry of the baseline in dir can match nothing that this check left out.
func (k *known) isStale(entry baseline.Entry, dir string, seen *completeness) bool {
	_, checked := k.results[entry.File]
	asked := checked || slices.ContainsFunc(k.selection.folders, func(folder string) bool { return project.Within(entry.File, folder) })
	switch {
	case !asked:
		return false
	case k.moved(entry):
		return seen.coversAllOf(dir)
	default:
		return k.isDecided(entry, seen)
	}
}

// isDecided reports whether the check has seen all the findings that can stand at an entry's place.
func (k *known) isDecided(entry baseline.Entry, seen *completeness) bool {
	hidesIt := func(problem diag.Problem) bool {
		return entry.Rule != notAnalysed && (problem.Function == entry.Function || k.sources.at(entry.File).declaresHelper(entry.Function))
	}
	return k.selection.settings.configOf(entry.File).Levels[entry.Rule] != config.Off &&
		!slices.ContainsFunc(k.results[entry.File].Problems, hidesIt) && seen.settled(entry.File)
}
