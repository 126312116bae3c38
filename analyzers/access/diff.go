package access

import (
	"slices"
)

// A Change says how a row differs from the base commit's.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

// Diff returns the functions and roles that differ between two tables. Code that has only moved is the same.
func Diff(before, after []Contract) (changed []Contract) {
	isMatched := make([]bool, len(before))
	predecessors := make([]Contract, len(after))
	byName := map[string][]int{}
	for i, old := range before {
		byName[old.Name] = append(byName[old.Name], i)
	}
	for _, inPlace := range []bool{true, false} {
		for i, now := range after {
			for _, at := range byName[now.Name] {
				if !isMatched[at] && predecessors[i].Name == "" && (before[at].Path == now.Path || !inPlace) {
					isMatched[at], predecessors[i] = true, before[at]
				}
			}
		}
	}
	for i, now := range after {
		changed = append(changed, difference(predecessors[i], now))
	}
	for i, old := range before {
		if !isMatched[i] {
			changed = append(changed, difference(old, Contract{Location: old.Location, Name: old.Name}))
		}
	}
	return slices.DeleteFunc(changed, func(c Contract) bool { return len(c.Functions)+len(c.Roles) == 0 })
}

func difference(old, now Contract) Contract {
	diff := now
	diff.Functions, diff.Roles = nil, nil
	for _, f := range now.Functions {
		switch at := slices.IndexFunc(old.Functions, f.isFor); {
		case at < 0:
			f.Change = Added
		case f.saysTheSameAs(old.Functions[at]):
			continue
		default:
			f.Change, f.Before = Changed, &old.Functions[at]
		}
		diff.Functions = append(diff.Functions, f)
	}
	for _, f := range old.Functions {
		if !slices.ContainsFunc(now.Functions, f.isFor) {
			f.Change, f.Location = Removed, now.Location
			diff.Functions = append(diff.Functions, f)
		}
	}
	for _, role := range now.Roles {
		switch at := slices.IndexFunc(old.Roles, func(other Role) bool { return other.Name == role.Name }); {
		case at < 0:
			role.Change = Added
		case isSameSet(role.Grants, old.Roles[at].Grants):
			continue
		default:
			role.Change = Changed
		}
		diff.Roles = append(diff.Roles, role)
	}
	return diff
}

func (f *Function) isFor(other Function) bool { return f.Signature == other.Signature }

func (f *Function) saysTheSameAs(other Function) bool {
	return isSameSet(f.CallerLines(), other.CallerLines()) &&
		isSameSet(f.Writes, other.Writes) && isSameSet(f.Moves, other.Moves) &&
		f.Lock == other.Lock && f.RunsOnce == other.RunsOnce && f.IsIncomplete == other.IsIncomplete && f.Access == other.Access
}

// isSameSet takes lists without repeats.
func isSameSet[T comparable](a, b []T) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(item T) bool { return !slices.Contains(b, item) })
}
