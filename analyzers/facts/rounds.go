package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// Repeats reports whether an event can happen more than once in a call: it is in a loop whose bounds allow a second round.
func Repeats(event *evm.Event) bool {
	for loop := event.Loop; loop != nil; loop = loop.Parent {
		if loop.Repeats != nil && !slices.ContainsFunc(event.Entry.Branches, func(branch *evm.Branch) bool {
			if branch.Leaves != loop || branch.Condition.Op != evm.Less {
				return false
			}
			start, stop := TripCount(branch.Condition, loop)
			return start.Is(0) && stop.Is(1)
		}) {
			return true
		}
	}
	return false
}
