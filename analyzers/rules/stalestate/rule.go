// Package stalestate finds an entry that is written from a value which a write to the same entry, under another name, has outdated.
package stalestate

import (
	"cmp"
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed stale-state.md
var page string

// Rule is stale-state.
var Rule = &rule.Rule{
	Name: "stale-state", Page: page, Severity: diag.Warning,
	Kinds:   []string{"same-entry", "duplicates"},
	Find:    find,
	Repairs: []fix.Proposer{refuseSameKey},
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.External {
		d.checkLists(entry)
		steps := map[*evm.Variable][]*evm.Write{}
		for _, write := range entry.Writes {
			if len(write.Keys) == 0 || facts.TrendOf(write) < facts.Raised {
				continue
			}
			for _, earlier := range steps[write.Variable] {
				if !write.Value.Is(0) {
					d.check(earlier, write)
				}
			}
			steps[write.Variable] = append(steps[write.Variable], write)
		}
	}
}

func (d detector) check(first, second *evm.Write) {
	if len(first.Keys) != len(second.Keys) || first.Same(second.Place) || !first.Precedes(&second.Event) {
		return
	}
	isFresh := func(read *evm.Read) bool {
		return read.Entry == second.Entry && read.Same(second.Place) && first.Precedes(&read.Event) && read.Precedes(&second.Event)
	}
	stale := slices.IndexFunc(second.Reads, func(read *evm.Read) bool {
		return read.Entry == second.Entry && read.Same(second.Place) && read.Precedes(&first.Event)
	})
	if stale < 0 || slices.ContainsFunc(second.Reads, isFresh) {
		return
	}
	c := rule.Candidate{Kind: "same-entry", Strength: rule.Textbook, Event: &second.Event, Cause: &first.Event, Variable: second.Variable}
	for i, key := range first.Keys {
		c.Drop(d.differ(key, second.Keys[i], &second.Event), needsFixedPayer(first, second, i), needsFixedPayer(second, first, i))
	}
	outcome := "one of the two changes is lost"
	switch up, down := facts.TrendOf(second) == facts.Raised, facts.TrendOf(first) == facts.Lowered; {
	case d.Privileged(&second.Event) != "":
		c.Severity = diag.Info
	case up && down:
		c.Severity, outcome = diag.Error, "the credit overwrites the debit, and the caller gains the amount out of nothing"
	}
	c.Position, c.Related = rule.Place(&second.Event, rule.PartingDepth(&first.Event, &second.Event), "written here")
	c.Related = append(c.Related, rule.StepAt(&second.Reads[stale].Event, "the old value is read here"), rule.StepAt(&first.Event, "the same entry may change here"))
	c.Message = facts.Sentence("Two entries of %s are both read before either is written. If a caller of %s makes them the same entry, %s.", second, second.Entry, outcome)
	d.Report(c)
}

// needsFixedPayer says that the keys meet only if a fixed account, such as a tax collector, is the one that pays.
func needsFixedPayer(debit, credit *evm.Write, key int) facts.Reason {
	isFixed := !credit.Keys[key].From(evm.FromInput|evm.FromCaller) && !facts.HasPlace(credit.Keys[key], func(place *evm.Place) bool { return len(place.Keys) > 0 })
	return facts.When(facts.TrendOf(debit) == facts.Lowered && isFixed && debit.Keys[key] != credit.Keys[key], "no outsider can spend for the fixed account")
}

// differ returns why two keys cannot be made equal at an event, if they cannot.
func (d detector) differ(x, y *evm.Term, at *evm.Event) facts.Reason {
	if facts.IsSameValue(x, y) {
		return ""
	}
	isNamed := func(key *evm.Term) bool {
		return facts.IsInput(key) || key.Bare().Op == evm.Stored && key.Bare().Place.KeyedBy(evm.FromInput)
	}
	isKey := func(key *evm.Term) func(*evm.Term) bool {
		return func(side *evm.Term) bool { return facts.IsSameValue(side, key) }
	}
	compares := d.Consults(at, func(l facts.Literal) bool {
		return !l.IsEquality() && slices.ContainsFunc(l.Value.Args, isKey(x)) && slices.ContainsFunc(l.Value.Args, isKey(y))
	})
	// Keys may also be told apart by what is stored under them, such as two orders' sides.
	comparesRecords := d.Consults(at, func(l facts.Literal) bool {
		under := func(key *evm.Term) func(*evm.Term) bool {
			return func(side *evm.Term) bool { return side.Bare().Op == evm.Stored && facts.HasKey(side.Bare().Place, key) }
		}
		return l.Negated().IsEquality() && slices.ContainsFunc(l.Value.Args, under(x)) && slices.ContainsFunc(l.Value.Args, under(y))
	})
	return cmp.Or(facts.When(!isNamed(x) && !isNamed(y), "the caller names neither key"), facts.When(compares || comparesRecords, "the two keys must differ"))
}
