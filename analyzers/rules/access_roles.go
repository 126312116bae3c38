package rules

import (
	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// A role is what a contract uses one variable for. Each field holds an event that shows the use, or nil.
type role struct {
	// admits is a check that lets callers through because of the variable; excludes one that only compares them with it.
	admits, excludes *evm.Event
	// directs is a payment whose recipient or amount the variable decides; runs is a delegatecall to it.
	directs, runs *evm.Event
	// guardedWrite sets the variable for an admin alone; deployWrite sets it in the constructor.
	guardedWrite, deployWrite *evm.Event
	// holderWrite sets one entry of it for that entry's holder alone.
	holderWrite *evm.Event
	// steers is a decision, call or computation in some entry point that changes state.
	steers *evm.Event
	// balance marks a mapping from accounts to their holdings.
	balance bool
}

// roles tells which of a contract's variables are privileged, from how the contract uses them.
type roles struct {
	*pass
	of map[*evm.Variable]*role
	// hasAdmin is true if some entry point is for an admin alone.
	hasAdmin bool
}

func (p *pass) findRoles() *roles {
	r := &roles{pass: p, of: map[*evm.Variable]*role{}}
	for _, variable := range p.Variables {
		r.of[variable] = &role{}
	}
	for _, entry := range p.Entries {
		r.hasAdmin = r.hasAdmin || entry.ChangesState() && entry.Kind == evm.External && isMeantForAdmin(entry.Access())
		for _, branch := range entry.Branches {
			r.noteBranch(branch)
		}
		for _, call := range entry.Calls {
			r.noteCall(call)
		}
		for _, write := range entry.Writes {
			r.noteWrite(write)
		}
		for _, exit := range entry.Exits {
			r.noteExit(exit)
		}
	}
	return r
}

// each calls note with the role of every variable that flows into a value.
func (r *roles) each(value *evm.Term, note func(*role)) {
	for place := range value.Places() {
		if role := r.of[place.Variable]; role != nil {
			note(role)
		}
	}
}

// isMeantForAdmin also accepts an owner whom anyone can replace: that is one fault, and the rest keeps its meaning.
func isMeantForAdmin(access evm.Access) bool { return access == evm.Admin || access == evm.Incumbent }

func first(slot **evm.Event, event *evm.Event) {
	if *slot == nil {
		*slot = event
	}
}

func (r *roles) noteBranch(branch *evm.Branch) {
	if branch.Generated {
		return
	}
	event := &branch.Event
	r.hasAdmin = r.hasAdmin || branch.Check && isMeantForAdmin(r.AccessOf(branch.Condition))
	if branch.Entry.ChangesState() {
		r.each(branch.Condition, func(role *role) { first(&role.steers, event) })
	}
	for literal := range branch.Condition.Literals() {
		value, holds := literal.Tested()
		if _, account, ok := value.ComparedWithSender(); ok {
			r.each(account, func(role *role) {
				if holds || !branch.Check {
					first(&role.admits, event)
				} else {
					first(&role.excludes, event)
				}
			})
			continue
		}
		if !branch.Check || !evm.IsMembershipTest(value, holds) {
			continue
		}
		for place := range value.Places() {
			if role := r.of[place.Variable]; role != nil && place.KeyedBy(evm.FromCaller|evm.FromOrigin) {
				first(&role.admits, event)
			}
		}
	}
}

func (r *roles) noteCall(call *evm.Call) {
	event := &call.Event
	if payment, ok := call.Payment(); ok {
		for _, value := range []*evm.Term{payment.To, payment.Amount, payment.Token} {
			r.each(value, func(role *role) { first(&role.directs, event) })
		}
	}
	r.each(call.Target, func(role *role) {
		first(&role.steers, event)
		if call.IsDelegate() {
			first(&role.runs, event)
		}
	})
	r.each(call.Data, func(role *role) { first(&role.steers, event) })
}

func (r *roles) noteWrite(write *evm.Write) {
	own, event := r.of[write.Variable], &write.Event
	added, subtracted := write.Change()
	switch {
	case write.Entry.Kind == evm.Constructor:
		first(&own.deployWrite, event)
	case write.Entry.Kind == evm.External && stepOf(write) == nil && isMeantForAdmin(write.Access()) && !isRestored(write.Entry, write.Variable):
		first(&own.guardedWrite, event)
	}
	if write.Entry.Kind == evm.External && isInput(write.Value) && write.KeyedBy(evm.FromInput) && write.Access() == evm.Holder {
		first(&own.holderWrite, event)
	}
	own.balance = own.balance || subtracted != nil && len(write.Keys) == 1 && write.Keys[0].IsSender()
	r.each(write.Value, func(other *role) {
		if other != own {
			first(&other.steers, event)
		}
	})
	if added != nil && len(write.Keys) == 1 && write.Keys[0].Bits == 160 {
		r.each(write.Keys[0], func(other *role) { first(&other.directs, event) })
	}
}

func (r *roles) noteExit(exit *evm.Exit) {
	if exit.Op == vm.SELFDESTRUCT {
		r.each(exit.Values[0], func(role *role) { first(&role.directs, &exit.Event) })
	}
	if exit.Entry.Selector == evm.SelectorBalanceOf && len(exit.Values) == 1 {
		for place := range exit.Values[0].Places() {
			if role := r.of[place.Variable]; role != nil && place.KeyedBy(evm.FromInput) && place.Bits > 8 {
				role.balance = true
			}
		}
	}
}
