// Package skippedelement finds loops that shorten a list while they count up through it.
package skippedelement

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

//go:embed skipped-element.md
var page string

// Rule is skipped-element.
var Rule = &rule.Rule{
	Name: "skipped-element", Page: page, Severity: diag.Warning,
	Kinds: []string{"removal"},
	Find:  find,
}

func find(p *rule.Pass) {
	for _, entry := range p.External {
		for _, write := range entry.Writes {
			if write.Loop == nil || !isPop(write) || !facts.Repeats(&write.Event) {
				continue
			}
			if read := readAtCounter(write); read != nil {
				report(p, write, read)
			}
		}
	}
}

// isPop matches a length that goes down by one, which the compiler may write as a sum with minus one.
func isPop(write *evm.Write) bool {
	added, subtracted := write.Change()
	return subtracted.Is(1) || added != nil && added.Op == evm.Const && added.Value.Clone().Not(&added.Value).IsZero()
}

// readAtCounter returns where the loop around a pop reads the same list at an index that rises in every round, or nil.
func readAtCounter(pop *evm.Write) *evm.Read {
	for _, read := range pop.Entry.Reads {
		if read.Loop != pop.Loop || len(read.Keys) == 0 || !read.Precedes(&pop.Event) {
			continue
		}
		isOfList := facts.HasPart(read.Address, evm.FromHash, func(part *evm.Term) bool {
			return part.Op == evm.Hash && len(part.Args) == 1 && part.Args[0] == pop.Address
		})
		index := read.Keys[len(read.Keys)-1].Bare()
		if index.Op == evm.Mul || index.Op == evm.Div {
			index = index.Args[0].Bare()
		}
		if isOfList && index.Op == evm.Carried && index.Loop == pop.Loop && index.Detail != nil {
			if next := index.Detail.Bare(); next.Op == evm.Add && next.Args[0].Bare() == index && next.Args[1].Is(1) {
				return read
			}
		}
	}
	return nil
}

func report(p *rule.Pass, pop *evm.Write, read *evm.Read) {
	c := rule.Candidate{Kind: "removal", Strength: rule.Likely, Event: &pop.Event, Variable: pop.Variable}
	c.Drop(facts.When(slices.ContainsFunc(facts.EnclosingTests(&pop.Event), func(l facts.Literal) bool {
		wanted := l.Equates(func(side *evm.Term) bool { return facts.HasPlace(side, read.Same) })
		return wanted != nil && !wanted.From(evm.FromLoop) && wanted.From(evm.FromInput|evm.FromCaller|evm.FromStorage)
	}), "it looks for one element, and the one that it skips is another"))
	c.Position, c.Related = rule.Place(&pop.Event, rule.PartingDepth(&read.Event, &pop.Event), "the list gets shorter here")
	c.Related = append(c.Related, rule.Step{Span: rule.Statement(&read.Event), Message: "read at the loop's counter"})
	c.Message = facts.Sentence("This removes an element while the loop counts up, so the one that takes its place is skipped. %s leaves entries unhandled, or reverts past the end of the list.", pop.Entry)
	p.Report(c)
}
