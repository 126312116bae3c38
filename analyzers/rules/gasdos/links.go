package gasdos

import (
	"maps"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
	"solward/solc"
)

// suspectDriver takes the admin that grows a list for a sibling that anyone can drive.
func (d detector) suspectDriver(c rule.Candidate, count *evm.Place, growth *evm.Write) {
	// A sibling that adds to its caller's list passes that account as a key.
	if len(growth.Keys) > 0 && count.KeyedBy(evm.FromCaller) {
		return
	}
	c.Premise, c.Severity, c.Strength = d.On(link.IsDriven, growth.Entry), diag.Warning, rule.Likely
	// A sibling that only carries out what it has on record, as a governor does, lets nobody add at will.
	if c.Premise != nil {
		c.Premise.Needs = summary.Everything &^ summary.FromOutsider
	}
	c.Message = facts.Sentence(growthMessage, count, "anyone", link.Sibling, c.Event.Entry)
	c.Flags = maps.Clone(c.Flags)
	c.Flags["anyone-grows"] = true
	d.Suspect(c)
}

// suspectSiblingsList finds a loop that runs as often as another contract says.
func (d detector) suspectSiblingsList(branch *evm.Branch) {
	// A second condition, or a second way out, may end it in time.
	endsOtherwise := branch.Condition.IsLogical() || slices.ContainsFunc(branch.Entry.Branches, func(other *evm.Branch) bool {
		return other != branch && other.Leaves == branch.Leaves && other.Condition.From(evm.FromGas|evm.FromInput)
	})
	for literal := range branch.Condition.Literals() {
		start, stop := facts.TripCount(literal, branch.Leaves)
		if stop == nil || stop.Bare().Op != evm.Result || start.From(evm.FromStorage|evm.FromInput) || d.IsFew(stop, &branch.Event) {
			continue
		}
		view := stop.Bare().Call
		if !facts.IsView(view) || branch.Generated || endsOtherwise {
			continue
		}
		c := d.loopCandidate(branch, true)
		c.Premise = d.About(link.CountsOpenList, view)
		c.Message = facts.Sentence("This loop runs over all of the list behind %s, which anyone can grow through %s until %s runs out of gas.", view, link.Sibling, branch.Entry)
		if key := (listUse{view.Target, c.Function}); c.Premise != nil && branch.Entry.Kind == evm.External && !slices.Contains(*d.suspected, key) {
			*d.suspected = append(*d.suspected, key)
			d.Suspect(c)
		}
	}
}

// A listUse is a function that runs over a list of some other contract.
type listUse struct {
	keeper   *evm.Term
	function *solc.Node
}
