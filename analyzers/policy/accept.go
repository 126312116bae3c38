package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
)

// Accept returns, by path, the baselines that accept all that the check found, and the problems that it met.
// Entries for code that was not analysed are kept. It returns no baseline when a baseline or a solward.toml is
// broken, when a path is wrong or when nothing could be analysed, because what it wrote then could be wrong too.
func (o *Outcome) Accept() (map[string][]baseline.Entry, []diag.Problem) {
	selection, problems := o.known.selection, slices.Clone(o.Problems)
	analysed := false
	for _, result := range o.known.results {
		analysed = analysed || !slices.ContainsFunc(result.Problems, func(p diag.Problem) bool { return !p.IsAcceptable() })
	}
	if !analysed || len(selection.wrongPaths) > 0 || len(selection.settings.problems) > 0 {
		return nil, problems
	}
	for index, problem := range problems {
		problems[index].Accepted = problem.IsAcceptable()
	}

	baselines := map[string][]baseline.Entry{}
	for path := range selection.settings.baselines {
		if path != "" {
			baselines[path] = slices.Clone(o.undecided[path])
		}
	}
	for index, fault := range o.faults {
		path := selection.baselineFor(fault[0].File)
		baselines[path] = append(baselines[path], o.entriesFor(fault, o.coveredBy[index])...)
	}
	if len(baselines) == 0 {
		baselines[selection.baselineFor(o.Files[0])] = nil
	}
	return baselines, problems
}

// entriesFor returns what to store for a fault. An entry that covers more than was found is narrowed only if all was
// seen, because a contract that was not analysed may have the fault in a worse form.
func (o *Outcome) entriesFor(fault baseline.Fault, coveredBy []*baseline.Entry) []baseline.Entry {
	var entries []baseline.Entry
	for form, entry := range fault {
		stored := coveredBy[form]
		if stored != nil && stored.Grade != entry.Grade && !o.known.isDecided(entry, o.seen) {
			if slices.Index(coveredBy, stored) < form {
				continue
			}
			entry.Kind, entry.Grade, entry.Inherited = stored.Kind, stored.Grade, stored.Inherited
		}
		entries = append(entries, entry)
	}
	return entries
}

// baselineFor returns the baseline that a check of the file reads. If there is none yet, its place is beside
// solward.toml, or else in the file's home.
func (s *Selection) baselineFor(file string) string {
	if existing := s.settings.baselineIn(filepath.Dir(file)); existing != "" {
		return existing
	}
	return filepath.Join(cmp.Or(s.settings.configOf(file).Dir, s.home(file)), baseline.FileName)
}
