package evm

// Anyone can deploy bytecode in which hundreds of selectors each lead to the most work that one entry point may take.
// So a contract without source also has one budget for all of them, in instructions run. A block that is unfolded
// and an event that the rules will visit cost more. Real contracts have under 2,000 events.
const (
	bareBudget = 8_000_000
	blockCost  = 8
	eventCost  = 800
	// lookupCost is that of following memory or storage through one meeting of paths.
	lookupCost = 2
	// bareBlocks replaces MaxBlocks. Deployed code is small and optimized, and real functions stay far below it.
	bareBlocks = 60_000
)

func (e *Entry) eventsCost() int {
	return eventCost * (len(e.Reads) + len(e.Writes) + len(e.Calls) + (len(e.Operations)+len(e.Logs))/8)
}

// afford charges the entry point's contract for some work, and reports whether the analysis may go on.
func (e *Entry) afford(work int) bool {
	e.Contract.spent += work
	return e.Contract.Definition != nil || e.Contract.spent+e.eventsCost()+lookupCost*e.Contract.builder.lookups <= bareBudget
}

func (c *Contract) maxBlocks() int {
	if c.Definition == nil {
		return bareBlocks
	}
	return MaxBlocks
}
