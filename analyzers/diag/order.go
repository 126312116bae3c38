package diag

import (
	"cmp"
	"slices"
)

// A Fault holds the findings of one rule at one place: the gravest of each kind, and the gravest of all first.
// A report shows only one of them, however many contracts inherit the fault.
type Fault []Finding

// Faults groups findings, in the order of their places. A proof of any finding confirms the first of its fault.
func Faults(findings []Finding) []Fault {
	var faults []Fault
	for _, finding := range slices.SortedFunc(slices.Values(findings), compareFindings) {
		last := len(faults) - 1
		if last < 0 || compareFaults(faults[last][0], finding) != 0 {
			faults = append(faults, Fault{finding})
			continue
		}
		fault := faults[last]
		if fault[0].Proof == nil && finding.Proof != nil {
			fault[0] = fault[0].ConfirmedBy(finding.Proof)
		}
		if !slices.ContainsFunc(fault, func(other Finding) bool { return other.Kind == finding.Kind }) {
			faults[last] = append(fault, finding)
		}
	}
	return faults
}

// DistinctProblems keeps one problem per place and message. The result is sorted.
func DistinctProblems(problems []Problem) []Problem {
	compare := func(a, b Problem) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Contract, b.Contract))
	}
	problems = slices.SortedFunc(slices.Values(problems), compare)
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Identity() == b.Identity() })
}

// compareFindings orders findings by place and rule, and those of one fault from the gravest down.
func compareFindings(a, b Finding) int {
	return cmp.Or(
		compareFaults(a, b), b.Severity.Compare(a.Severity), cmp.Compare(b.Confidence, a.Confidence),
		cmp.Compare(a.Contract, b.Contract), cmp.Compare(a.Message, b.Message),
	)
}

// compareFaults is 0 for two findings of the same fault.
func compareFaults(a, b Finding) int {
	// All the faults of a dependency stand on its name in an inheritance list, and only their paths tell them apart.
	inner := func(finding Finding) Location {
		if finding.Function != "" && !finding.Inherited || len(finding.Related) == 0 {
			return Location{}
		}
		return finding.Related[0].Location
	}
	return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Rule, b.Rule), compareLocations(inner(a), inner(b)))
}

func compareLocations(a, b Location) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}
