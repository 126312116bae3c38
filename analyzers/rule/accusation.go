package rule

import (
	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// An Accusation is a candidate apart from its contract, so that its proof can be tried on another version of the code.
type Accusation struct {
	model        Candidate
	contract     string
	event, cause *likeness
	variable     string
}

// A likeness finds an event again by its entry point, its opcode and its text.
type likeness struct {
	entry, text string
	opcode      vm.OpCode
}

func likenessOf(event *evm.Event) *likeness {
	if event == nil || event.Syntax() == nil {
		return nil
	}
	return &likeness{event.Entry.Name(), event.Syntax().Span.Text(), event.Opcode()}
}

func (l *likeness) in(contract *facts.Contract) (found []*evm.Event) {
	for _, entry := range contract.External {
		if l == nil || entry.Name() != l.entry {
			continue
		}
		for event := range entry.Events() {
			if event.Opcode() == l.opcode && event.Syntax() != nil && event.Syntax().Span.Text() == l.text {
				found = append(found, event)
			}
		}
	}
	return found
}

// Accusation returns what the candidate says, without the facts that it says it of.
func (c *Candidate) Accusation() *Accusation {
	a := &Accusation{
		model:    Candidate{Rule: c.Rule, Kind: c.Kind, Message: c.Message},
		contract: c.Contract.Name, event: likenessOf(c.Event), cause: likenessOf(c.Cause),
	}
	if c.Variable != nil {
		a.variable = c.Variable.Name()
	}
	return a
}

// In returns a candidate for each event of a contract that is like the one at fault.
func (a *Accusation) In(contract *facts.Contract) (accused []*Candidate) {
	if contract.Name != a.contract {
		return nil
	}
	for _, event := range a.event.in(contract) {
		c := a.model
		c.Contract, c.Event = contract, event
		if a.cause != nil {
			c.Cause = append(a.cause.in(contract), event)[0]
		}
		for _, variable := range contract.Variables {
			if a.variable != "" && variable.Name() == a.variable {
				c.Variable = variable
			}
		}
		accused = append(accused, &c)
	}
	return accused
}
