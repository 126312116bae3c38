package evm

import (
	"iter"
	"slices"
	"sync/atomic"
)

// A variableSet is a filter that rules out most variables without a search.
type variableSet [2]uint64

func variableBit(index int) (set variableSet) {
	set[index/64%len(set)] = 1 << (index % 64)
	return set
}

func (s variableSet) union(other variableSet) variableSet {
	return variableSet{s[0] | other[0], s[1] | other[1]}
}

func (s variableSet) covers(other variableSet) bool { return s.union(other) == s }

// searches numbers each walk over terms, which marks what it has seen with its number.
var searches atomic.Uint64

// search visits, once each, the terms that flow into t and that enter accepts, until found is true of one.
// Neither function may search.
func (t *Term) search(enter, found func(*Term) bool) bool {
	return t != nil && enter(t) && t.visit(searches.Add(1), enter, found)
}

func (t *Term) visit(search uint64, enter, found func(*Term) bool) bool {
	t.visited = search
	if found(t) {
		return true
	}
	for _, arg := range t.Args {
		if arg.visited != search && enter(arg) && arg.visit(search, enter, found) {
			return true
		}
	}
	return false
}

// Parts yields, once each, the term and everything that flows into it, as far as they come from one of the sources.
func (t *Term) Parts(sources Sources) iter.Seq[*Term] {
	var parts []*Term
	t.search(
		func(part *Term) bool { return part.Sources&sources != 0 },
		func(part *Term) bool { parts = append(parts, part); return false },
	)
	return slices.Values(parts)
}

// Contains reports whether part flows into the term.
func (t *Term) Contains(part *Term) bool {
	return t.search(
		func(candidate *Term) bool {
			return candidate.id >= part.id && candidate.variables.covers(part.variables)
		},
		func(candidate *Term) bool { return candidate == part },
	)
}

// Places yields the storage that flows into the term.
func (t *Term) Places() iter.Seq[*Place] {
	var places []*Place
	t.search(
		func(part *Term) bool { return part.Sources&FromStorage != 0 },
		func(part *Term) bool {
			if part.Op == Stored {
				places = append(places, part.Place)
			}
			return false
		},
	)
	return slices.Values(places)
}

// Reads reports whether the variable flows into the term.
func (t *Term) Reads(variable *Variable) bool {
	return t.search(
		func(part *Term) bool { return part.variables.covers(variable.bit) },
		func(part *Term) bool { return part.Op == Stored && part.Place.Variable == variable },
	)
}

// Literals yields the comparisons that a condition joins with And and Or.
func (t *Term) Literals() iter.Seq[*Term] {
	if t.literals == nil {
		t.collectLiterals(searches.Add(1), &t.literals)
	}
	return slices.Values(t.literals)
}

func (t *Term) collectLiterals(search uint64, literals *[]*Term) {
	if t.visited == search {
		return
	}
	t.visited = search
	if !t.IsLogical() {
		*literals = append(*literals, t)
		return
	}
	for _, arg := range t.Args {
		arg.collectLiterals(search, literals)
	}
}
