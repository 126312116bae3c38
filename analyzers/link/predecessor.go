package link

import (
	"slices"

	"solward/analyzers/summary"
)

// Predecessor returns the contract of this, an earlier, project that a new one was before it was moved or renamed: one that
// is gone now, and has its name or nearly all of its entry points. It is the zero Ref if none or several fit.
func (x *Index) Predecessor(ref summary.Ref, now *Sources) summary.Ref {
	present := now.Declaration(ref)
	if present == nil {
		return summary.Ref{}
	}
	var named, alike []summary.Ref
	for _, target := range x.targets {
		if text, err := now.snapshot.Read(target.Path); err == nil && text == target.File.Text {
			continue
		}
		for _, old := range target.File.Outline().Contracts {
			switch gone := (summary.Ref{Path: target.Path, Name: old.Name}); {
			case old.Kind != present.Kind || now.Declaration(gone) != nil:
			case old.Name == ref.Name:
				named = append(named, gone)
			case overlap(EntryNames(old), EntryNames(present)):
				alike = append(alike, gone)
			}
		}
	}
	if len(named) == 0 {
		named = alike
	}
	if len(named) != 1 {
		return summary.Ref{}
	}
	return named[0]
}

// overlap reports whether two lists share four in five of their names.
func overlap(old, present []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(old), func(name string) bool { return !slices.Contains(present, name) }))
	return shared > 0 && 5*shared >= 4*max(len(old), len(present))
}
