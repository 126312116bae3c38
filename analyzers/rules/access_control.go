package rules

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

var _ = register(&Rule{
	Name:    "access-control",
	Summary: "Anyone can do something that is meant for the owner, or for the holder of the funds.",
	Slither: []string{
		"arbitrary-send-eth", "arbitrary-send-erc20", "arbitrary-send-erc20-permit", "controlled-array-length",
		"controlled-delegatecall", "protected-vars", "suicidal", "tx-origin", "unprotected-upgrade",
	},
	Evidence: []string{
		Strength, "takes-authority", "moves-funds", "runs-code", "uses-origin", "guarded-elsewhere", "paid-for", "depends-on-state",
	},
	find: findAccessControl,
})

// An opening is an unguarded event that access-control reports.
type opening struct {
	kind     string
	event    *evm.Event
	strength float64
	// power completes the sentence "Anyone can call f and ...".
	power    string
	variable *evm.Variable
	// why shows that the variable is privileged.
	why   []Step
	flags evidence
}

func findAccessControl(p *pass) {
	roles := p.findRoles()
	for _, entry := range p.external() {
		var openings []opening
		for _, write := range entry.Writes {
			if o, found := roles.opening(write); found {
				openings = append(openings, o)
			}
		}
		for _, call := range entry.Calls {
			if o, found := roles.callOpening(call); found {
				openings = append(openings, o)
			}
		}
		for _, exit := range entry.Exits {
			if exit.Op == vm.SELFDESTRUCT && exit.Access() == evm.Anyone {
				openings = append(openings, destruction(exit))
			}
		}
		if len(openings) > 0 {
			// One missing check is one fault, however much lies behind it, and one check repairs it.
			p.reportOpening(slices.MaxFunc(openings, func(a, b opening) int { return int(100 * (a.strength - b.strength)) }))
		}
	}
	for _, entry := range p.Entries {
		for _, branch := range entry.Branches {
			p.checkOrigin(branch)
		}
	}
}

func destruction(exit *evm.Exit) opening {
	o := opening{event: &exit.Event, flags: evidence{"runs-code": true}}
	o.explain("selfdestruct", textbook, "destroy the contract or take all its Ether", nil, "")
	if dependsOnState(o.event, nil) || isPaidFor(o.event) {
		o.strength = doubtful
	}
	return o
}

func (p *pass) reportOpening(o opening) {
	position, steps := Place(o.event, 0, "this happens with no check on the caller")
	o.flags["paid-for"] = isPaidFor(o.event)
	o.flags["depends-on-state"] = dependsOnState(o.event, o.variable)
	p.report(Candidate{
		Kind: o.kind, Position: position, Related: append(steps, o.why...), Event: o.event, Variable: o.variable,
		Message: fmt.Sprintf("Anyone can call %s and %s.", quoteEntry(o.event.Entry), o.power),
	}, o.strength, o.flags)
}

// checkOrigin reports a branch that admits a caller because of who started the transaction.
func (p *pass) checkOrigin(branch *evm.Branch) {
	if !branch.Condition.From(evm.FromOrigin|evm.FromStorage) || branch.Entry.Kind == evm.Constructor {
		return
	}
	for literal := range branch.Condition.Literals() {
		if !testsOrigin(literal) {
			continue
		}
		strength := unlikely
		switch {
		case branch.Check && p.AccessOf(branch.Condition) > evm.Member && p.AccessOf(literal) > evm.Member:
			strength = textbook
		case !branch.Check && p.admitsToPayment(branch):
			strength = likely
		}
		position, steps := Place(&branch.Event, Innermost, "`tx.origin` is tested here")
		p.report(Candidate{
			Kind: "tx-origin", Position: position, Related: steps, Event: &branch.Event,
			Message: "This check trusts `tx.origin`, so any contract that the authorised account calls can pass it in that account's name.",
		}, strength, evidence{"uses-origin": true, "takes-authority": branch.Check})
	}
}

func testsOrigin(literal *evm.Term) bool {
	value, _ := literal.Tested()
	if sender, _, ok := value.ComparedWithSender(); ok {
		return sender.Bare().Op == evm.Origin
	}
	value = value.Bare()
	return value.Op == evm.Stored && value.Place.KeyedBy(evm.FromOrigin) && !value.Place.KeyedBy(evm.FromCaller)
}

// admitsToPayment reports whether the side of a branch that only the authorised account takes pays out or ends the contract.
func (p *pass) admitsToPayment(branch *evm.Branch) bool {
	behind := func(event *evm.Event) bool {
		for condition := range event.Conditions.All() {
			if condition.Branch == branch && p.AccessOf(condition.Term) > evm.Member {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(branch.Entry.Calls, func(call *evm.Call) bool { return makesPayment(call) && behind(&call.Event) }) ||
		slices.ContainsFunc(branch.Entry.Exits, func(exit *evm.Exit) bool { return exit.Op == vm.SELFDESTRUCT && behind(&exit.Event) })
}
