package unsafeupgrade

import (
	"cmp"
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
)

// A move is data that a proxy holds, and that new code would look for elsewhere or read as something else.
type move struct {
	// cause is the field that took its place, or else the field itself. Moved is where it is declared now, if it still is.
	cause, moved summary.Site
	sentence     string
}

// compare reports the first move only, since one edit shifts all that follows it.
func compare(change *rule.Change) {
	if len(change.After.Storage) == 0 {
		return
	}
	first := firstMove(change.Before.Storage, change.After.Storage, "")
	if first == nil {
		return
	}
	site, sentence := cmp.Or(first.cause, first.moved, change.After.Site), first.sentence
	switch isInherited := site.Ref != change.After.Ref; {
	case isInherited && first.cause == summary.Site{}:
		// The base has not changed: the contract has put another before it.
		site = change.After.Site
	case isInherited && first.moved.Name != "" && first.moved.Ref != site.Ref:
		// Each heir has other variables, and the fault is one.
		sentence = fmt.Sprintf("This takes a slot that the heirs of `%s` have used, so their variables move.", site.Name)
		first.moved = site
	}
	finding := diag.Finding{
		Kind: "moved-storage", Location: change.New.Locate(site), Contract: site.Name,
		Message: sentence + " After an upgrade, every existing proxy misreads what it has stored for its users.",
	}
	if first.moved.Name != "" && first.moved != site {
		finding.Related = []diag.Step{{Location: change.New.Locate(first.moved), Message: "this has moved"}}
	}
	change.Report(finding)
}

func firstMove(before, after []summary.Field, prefix string) *move {
	find := func(fields []summary.Field, matches func(summary.Field) bool) *summary.Field {
		if i := slices.IndexFunc(fields, matches); i >= 0 {
			return &fields[i]
		}
		return nil
	}
	for _, old := range before {
		name := prefix + old.Name
		inPlace := find(after, func(f summary.Field) bool { return f.Position == old.Position })
		// Two bases may each have a private variable of one name.
		namesake := find(after, func(f summary.Field) bool {
			return f.Name == old.Name && !slices.ContainsFunc(before, func(other summary.Field) bool { return other.Name == f.Name && other.Position == f.Position })
		})
		switch {
		case namesake != nil && (inPlace == nil || inPlace.Name != old.Name):
			found := &move{moved: namesake.Site, sentence: fmt.Sprintf("`%s` was in %s, and is now in %s.", name, old.Position, namesake.Position)}
			if inPlace != nil {
				found.cause = inPlace.Site
			}
			return found
		case inPlace == nil:
			// Its place is left empty, or has become part of a gap.
		case inPlace.Name != old.Name && slices.ContainsFunc(before, func(f summary.Field) bool { return f.Name == inPlace.Name }):
			return &move{cause: inPlace.Site, sentence: fmt.Sprintf("`%s` is gone from %s, and `%s` has moved there.", name, old.Position, prefix+inPlace.Name)}
		case inPlace.Type != old.Type:
			return &move{cause: inPlace.Site, sentence: fmt.Sprintf("`%s` was stored as `%s`, and its place now holds `%s`.", name, old.Type, inPlace.Type)}
		default:
			if found := firstMove(old.Members, inPlace.Members, name+"."); found != nil {
				found.cause = cmp.Or(found.cause, found.moved, inPlace.Site)
				return found
			}
		}
	}
	return nil
}
