package diag

import (
	"cmp"
	"slices"
)

// DistinctFindings keeps one finding per rule and place, the gravest, however many contracts inherit the fault.
// A proof on any of them confirms it. The result is sorted.
func DistinctFindings(findings []Finding) []Finding {
	findings = slices.SortedFunc(slices.Values(findings), CompareFindings)
	var distinct []Finding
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

// DistinctProblems keeps one problem per place and message. The result is sorted.
func DistinctProblems(problems []Problem) []Problem {
	compare := func(a, b Problem) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Contract, b.Contract))
	}
	problems = slices.SortedFunc(slices.Values(problems), compare)
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Identity() == b.Identity() })
}

// CompareFindings orders findings by place and rule, and those of one fault from the gravest down.
func CompareFindings(a, b Finding) int {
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
