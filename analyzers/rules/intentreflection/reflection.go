package intentreflection

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

func (t detector) findReflections() (found []rule.Candidate) {
	seen := facts.Variables{}
	for _, write := range t.ScaleWrites() {
		if !t.FollowsAmount(write) || t.Supply[write.Variable] || seen[write.Variable] {
			continue
		}
		if seen[write.Variable] = true; !t.neverMoves(write.Variable) {
			message := facts.Sentence("Each transfer changes %s, which shares a cut of it among all holders in proportion to their balance", write)
			found = append(found, rule.Candidate{Kind: "cut", Strength: rule.Textbook, Event: &write.Event, Message: message})
		}
	}
	return found
}

// neverMoves reports whether all that transfers take from a total is a fee whose rate is always zero.
func (t detector) neverMoves(total *evm.Variable) bool {
	var cuts []*evm.Term
	for _, write := range total.Writes {
		if _, cut := write.Change(); write.Entry == t.Flows[0].Entry {
			cuts = append(cuts, cut)
		}
	}
	return len(cuts) > 0 && !slices.Contains(cuts, nil) && t.AreAlwaysZero(cuts)
}
