// Package token reads a fungible token: its balances, its transfers, what can refuse one, and who steers that.
// No name in the source counts as evidence.
package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

const (
	// The calldata offsets of the first three arguments.
	firstArgument, secondArgument, thirdArgument = 4, 36, 68
)

// A Token is a fungible token, with its storage told apart by what the standard functions do with it.
type Token struct {
	*facts.Contract
	// Refusals holds the ways in which its transfers can fail that have a cause.
	Refusals []Refusal
	Flows    []*Flow
	// Shown holds the values that balanceOf returns, and scales the contract-wide variables that flow into them.
	Shown                                []*evm.Term
	Balances, scales, allowances, Supply facts.Variables
	// admins holds the variables that name a privileged account.
	admins   facts.Variables
	controls map[*evm.Variable][]*evm.Write
	// isClosed is set if every write to storage is known.
	isClosed bool
}

// A Flow is transfer or transferFrom.
type Flow struct {
	*evm.Entry
	*facts.Solver
	ledger *Ledger
	// The calldata offsets of the arguments. In transfer, senderAt is 0.
	senderAt, recipientAt, amountAt uint64
	amounts                         map[*evm.Term]bool
	tests                           map[facts.Literal]Test
}

func (t *Token) addFlow(entry *evm.Entry, senderAt, recipientAt, amountAt uint64) {
	f := &Flow{Entry: entry, senderAt: senderAt, recipientAt: recipientAt, amountAt: amountAt, amounts: map[*evm.Term]bool{}, tests: map[facts.Literal]Test{}}
	f.Solver = facts.NewSolver(t.settledIn(f))
	t.Flows = append(t.Flows, f)
}

func (f *Flow) isTransferFrom() bool { return f.senderAt != 0 }

// Of returns nil unless the contract has balances and a transfer that can succeed.
func Of(contract *facts.Contract) *Token {
	transfer, balanceOf := contract.Entry(standards.TransferSelector), contract.Entry(standards.BalanceOfSelector)
	if transfer == nil || balanceOf == nil || !transfer.ChangesState() || contract.Entry(standards.OwnerOfSelector) != nil {
		return nil
	}
	t := &Token{
		Contract: contract, Shown: facts.Returned(balanceOf),
		Balances: facts.Variables{}, scales: facts.Variables{}, allowances: facts.Variables{}, Supply: facts.Variables{}, admins: facts.Variables{},
		controls: map[*evm.Variable][]*evm.Write{}, isClosed: showsEveryWrite(contract.Contract),
	}
	t.addFlow(transfer, 0, firstArgument, secondArgument)
	if entry := contract.Entry(standards.TransferFromSelector); entry != nil {
		t.addFlow(entry, firstArgument, secondArgument, thirdArgument)
	}
	for _, place := range facts.PlacesIn(t.Shown...) {
		if len(place.Keys) == 0 {
			t.scales[place.Variable] = true
		} else if t.RoleOf(place.Variable).IsBalance && t.countsAmounts(place.Variable) {
			t.Balances[place.Variable] = true
		}
	}
	for _, place := range facts.PlacesIn(facts.Returned(contract.Entry(standards.AllowanceSelector))...) {
		t.allowances[place.Variable] = true
	}
	for _, place := range facts.PlacesIn(facts.Returned(contract.Entry(standards.TotalSupplySelector))...) {
		t.Supply[place.Variable] = len(place.Keys) == 0
	}
	for _, entry := range contract.Entries {
		for _, exit := range entry.Exits {
			if guard := t.Guard(&exit.Event); guard.Access == facts.Admin && guard.Place != nil && t.FlowOf(entry) == nil {
				t.admins[guard.Place.Variable] = true
			}
		}
	}
	t.Refusals = t.refusals()
	return t
}

func (t *Token) FlowOf(entry *evm.Entry) *Flow {
	for _, f := range t.Flows {
		if f.Entry == entry {
			return f
		}
	}
	return nil
}

// countsAmounts tells balances from the times and locks that balanceOf may also read.
func (t *Token) countsAmounts(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		f := t.FlowOf(write.Entry)
		return f != nil && (f.HasAmount(write.Value) || write.Value.From(evm.FromCall))
	})
}

// A Party is one end of a transfer.
type Party int

// The parties.
const (
	Nobody Party = iota
	Sender
	Recipient
)

// party says which end of the transfer an address is. A spender counts as the sender.
func (f *Flow) party(address *evm.Term) Party {
	switch address = address.Bare(); {
	case facts.IsSender(address), address.Op == evm.Input && address.Detail.Is(f.senderAt):
		return Sender
	case address.Op == evm.Input && address.Detail.Is(f.recipientAt):
		return Recipient
	case address.Op == evm.Choice && address.From(evm.FromInput):
		// Some tokens redirect a transfer in special cases.
		return max(f.party(address.Args[0]), f.party(address.Args[1]))
	}
	return Nobody
}

// Holder says whose record a place is.
func (f *Flow) Holder(place *evm.Place) Party {
	for _, key := range place.Keys {
		if side := f.party(key); side != Nobody {
			return side
		}
	}
	return Nobody
}

// HasAmount reports whether the transferred amount flows into a value.
func (f *Flow) HasAmount(value *evm.Term) bool {
	if !value.From(evm.FromInput) {
		return false
	}
	found, known := f.amounts[value]
	if !known {
		found = value.Op == evm.Input && value.Detail.Is(f.amountAt) || slices.ContainsFunc(value.Args, f.HasAmount)
		f.amounts[value] = found
	}
	return found
}

// moves returns the writes to the balance of one party.
func (t *Token) moves(f *Flow, side Party) (writes []*evm.Write) {
	for _, write := range f.Writes {
		if t.Balances[write.Variable] && f.Holder(write.Place) == side {
			writes = append(writes, write)
		}
	}
	return writes
}

// IsDebit reports whether a write takes from a balance.
func (t *Token) IsDebit(write *evm.Write) bool {
	if !t.Balances[write.Variable] {
		return false
	}
	f, change := t.FlowOf(write.Entry), facts.TrendOf(write)
	return change == facts.Lowered || change == facts.Replaced && f != nil && f.Holder(write.Place) == Sender && f.HasAmount(write.Value)
}

// IsSender reports whether an address is the account that the transfer is from, or its spender.
func (f *Flow) IsSender(address *evm.Term) bool { return f.party(address) == Sender }

// IsRecipient reports whether an address is the account that the transfer is to.
func (f *Flow) IsRecipient(address *evm.Term) bool { return f.party(address) == Recipient }
