package reusedvalue

import (
	"solward/analyzers/fix"
)

// dropPayable makes a multicall refuse Ether. How a loop should split it is for its author to say.
func dropPayable(at fix.Site) [][]fix.Fix {
	for _, entry := range at.Contract.External {
		if entry.Function == at.Function && selfDelegation(entry) != nil {
			return fix.DropPayable(at.Function)
		}
	}
	return nil
}
