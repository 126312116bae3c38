package baseline

import (
	"cmp"
	"slices"
)

// A Fault holds the entries of one rule at one place. Contracts that inherit it may each give it another kind.
type Fault []Entry

// Unmatched stands in Match's result where no accepted entry covers a current one.
const Unmatched = -1

// Match returns, for each entry of each fault, the index of the accepted entry that covers it.
//
// An accepted entry serves one fault, in its own file. Once moved says that its contract has left that file, it serves
// one in any file, preferably in a contract of the same name.
func Match(accepted []Entry, current []Fault, moved func(Entry) bool) [][]int {
	m := matcher{accepted: accepted, current: current, used: make([]bool, len(accepted))}
	for _, fault := range current {
		m.coveredBy = append(m.coveredBy, slices.Repeat([]int{Unmatched}, len(fault)))
	}
	m.pair(func(Entry) bool { return true }, func(e Entry) place { return place{e.Rule, e.Function, e.Hash, e.Contract, e.File} })
	m.pair(moved, func(e Entry) place { return place{e.Rule, e.Function, e.Hash, e.Contract, ""} })
	m.pair(moved, func(e Entry) place { return place{e.Rule, e.Function, e.Hash, "", ""} })
	return m.coveredBy
}

type place struct{ rule, function, hash, contract, file string }

type matcher struct {
	accepted  []Entry
	current   []Fault
	used      []bool
	coveredBy [][]int
}

func (m *matcher) pair(eligible func(Entry) bool, placeOf func(Entry) place) {
	waiting := map[place][]int{}
	for index, fault := range m.current {
		if slices.Contains(m.coveredBy[index], Unmatched) {
			waiting[placeOf(fault[0])] = append(waiting[placeOf(fault[0])], index)
		}
	}
	for _, index := range m.unusedNarrowestFirst() {
		if entry := m.accepted[index]; len(waiting[placeOf(entry)]) > 0 && eligible(entry) {
			m.used[index] = slices.ContainsFunc(waiting[placeOf(entry)], func(fault int) bool { return m.cover(fault, index) })
		}
	}
}

// unusedNarrowestFirst orders the entries so that none is spent on a finding that a narrower one would cover.
func (m *matcher) unusedNarrowestFirst() []int {
	var graded, ungraded []int
	for index, entry := range m.accepted {
		switch {
		case m.used[index]:
		case entry.Grade == "":
			ungraded = append(ungraded, index)
		default:
			graded = append(graded, index)
		}
	}
	slices.SortStableFunc(graded, func(a, b int) int {
		return cmp.Or(m.accepted[a].Grade.Compare(m.accepted[b].Grade), m.accepted[a].Shown.Compare(m.accepted[b].Shown))
	})
	return append(graded, ungraded...)
}

// cover has an accepted entry cover what it can of a fault, and reports whether that is anything.
func (m *matcher) cover(fault, accepted int) (covered bool) {
	for form, entry := range m.current[fault] {
		if m.coveredBy[fault][form] == Unmatched && m.accepted[accepted].covers(entry) {
			m.coveredBy[fault][form], covered = accepted, true
		}
	}
	return covered
}
