package intents

import (
	"slices"

	"solward/analyzers/evm"
)

const (
	// The calldata offsets of the first three arguments.
	firstArgument, secondArgument, thirdArgument = 4, 36, 68
)

type variables map[*evm.Variable]bool

func (set variables) readBy(value *evm.Term) bool {
	for place := range value.Places() {
		if set[place.Variable] {
			return true
		}
	}
	return false
}

// A token is a fungible token, with its storage told apart by what the standard functions do with it.
type token struct {
	*evm.Contract
	flows []*flow
	// shown holds the values that balanceOf returns, and scales the contract-wide variables that flow into them.
	shown                                []*evm.Term
	balances, scales, allowances, supply variables
	// admins holds the variables that name a privileged account.
	admins   variables
	controls map[*evm.Variable][]*evm.Write
	// isClosed is set if every write to storage is known.
	isClosed bool
}

// A flow is transfer or transferFrom.
type flow struct {
	*evm.Entry
	*paths
	// The calldata offsets of the arguments. In transfer, senderAt is 0.
	senderAt, recipientAt, amountAt uint64
	amounts                         map[*evm.Term]bool
	tests                           map[literal]test
}

func (t *token) addFlow(entry *evm.Entry, senderAt, recipientAt, amountAt uint64) {
	f := &flow{Entry: entry, senderAt: senderAt, recipientAt: recipientAt, amountAt: amountAt, amounts: map[*evm.Term]bool{}, tests: map[literal]test{}}
	f.paths = newPaths(t.settledIn(f))
	t.flows = append(t.flows, f)
}

func (f *flow) isTransferFrom() bool { return f.senderAt != 0 }

// asToken returns nil unless the contract has balances and a transfer that can succeed.
func asToken(contract *evm.Contract) *token {
	transfer, balanceOf := contract.Entry(evm.SelectorTransfer), contract.Entry(evm.SelectorBalanceOf)
	if transfer == nil || balanceOf == nil || !transfer.ChangesState() || contract.Entry(evm.SelectorOwnerOf) != nil {
		return nil
	}
	t := &token{
		Contract: contract, shown: returned(balanceOf),
		balances: variables{}, scales: variables{}, allowances: variables{}, supply: variables{}, admins: variables{},
		controls: map[*evm.Variable][]*evm.Write{}, isClosed: showsEveryWrite(contract),
	}
	t.addFlow(transfer, 0, firstArgument, secondArgument)
	if entry := contract.Entry(evm.SelectorTransferFrom); entry != nil {
		t.addFlow(entry, firstArgument, secondArgument, thirdArgument)
	}
	for _, place := range placesIn(t.shown...) {
		if len(place.Keys) == 0 {
			t.scales[place.Variable] = true
		} else if place.KeyedBy(evm.FromInput) && t.countsAmounts(place.Variable) {
			t.balances[place.Variable] = true
		}
	}
	for _, place := range placesIn(returned(contract.Entry(evm.SelectorAllowance))...) {
		t.allowances[place.Variable] = true
	}
	for _, place := range placesIn(returned(contract.Entry(evm.SelectorTotalSupply))...) {
		t.supply[place.Variable] = len(place.Keys) == 0
	}
	for _, entry := range contract.Entries {
		for _, exit := range entry.Exits {
			if guard := adminGuard(&exit.Event); guard != nil && t.flowOf(entry) == nil {
				t.admins[guard.Variable] = true
			}
		}
	}
	return t
}

func returned(entry *evm.Entry) (values []*evm.Term) {
	if entry != nil {
		for _, exit := range entry.Exits {
			values = append(values, exit.Values...)
		}
	}
	return values
}

func placesIn(values ...*evm.Term) (places []*evm.Place) {
	for _, value := range values {
		places = slices.AppendSeq(places, value.Places())
	}
	return places
}

func (t *token) flowOf(entry *evm.Entry) *flow {
	for _, f := range t.flows {
		if f.Entry == entry {
			return f
		}
	}
	return nil
}

// countsAmounts tells balances from the times and locks that balanceOf may also read.
func (t *token) countsAmounts(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		f := t.flowOf(write.Entry)
		return f != nil && (f.hasAmount(write.Value) || write.Value.From(evm.FromCall))
	})
}

// A party is one end of a transfer.
type party int

const (
	nobody party = iota
	sender
	recipient
)

// party says which end of the transfer an address is. A spender counts as the sender.
func (f *flow) party(address *evm.Term) party {
	switch address = address.Bare(); {
	case address.IsSender(), address.Op == evm.Input && address.Detail.Is(f.senderAt):
		return sender
	case address.Op == evm.Input && address.Detail.Is(f.recipientAt):
		return recipient
	case address.Op == evm.Choice && address.From(evm.FromInput):
		// Some tokens redirect a transfer in special cases.
		return max(f.party(address.Args[0]), f.party(address.Args[1]))
	}
	return nobody
}

// holder says whose record a place is.
func (f *flow) holder(place *evm.Place) party {
	for _, key := range place.Keys {
		if side := f.party(key); side != nobody {
			return side
		}
	}
	return nobody
}

// hasAmount reports whether the transferred amount flows into a value.
func (f *flow) hasAmount(value *evm.Term) bool {
	if !value.From(evm.FromInput) {
		return false
	}
	found, known := f.amounts[value]
	if !known {
		found = value.Op == evm.Input && value.Detail.Is(f.amountAt) || slices.ContainsFunc(value.Args, f.hasAmount)
		f.amounts[value] = found
	}
	return found
}

// moves returns the writes to the balance of one party.
func (t *token) moves(f *flow, side party) (writes []*evm.Write) {
	for _, write := range f.Writes {
		if t.balances[write.Variable] && f.holder(write.Place) == side {
			writes = append(writes, write)
		}
	}
	return writes
}

// A trend says how a write changes a number.
type trend int

const (
	// replaced is a value that is not made by adding to or subtracting from the old one.
	replaced trend = iota
	unchanged
	raised
	lowered
)

// trendOf follows sums and differences down to the old value. What is both raised and lowered counts as lowered.
func trendOf(write *evm.Write) trend {
	const deepest = 6
	var running []*evm.Term
	var follow func(value *evm.Term, depth int) trend
	follow = func(value *evm.Term, depth int) trend {
		value = value.Bare()
		if value == write.Previous.Bare() || value.Op == evm.Stored && value.Place.Same(write.Place) {
			return unchanged
		}
		if value.Op == evm.Carried && value.Detail != nil && follow(value.Args[0], deepest) == unchanged {
			// A loop keeps the number in a local variable.
			if slices.Contains(running, value) {
				return unchanged
			}
			running = append(running, value)
			return follow(value.Detail, depth)
		}
		if depth == deepest || value.Op != evm.Add && value.Op != evm.Sub && value.Op != evm.Choice {
			return replaced
		}
		inner := follow(value.Args[0], depth+1)
		if value.Op != evm.Sub {
			inner = max(inner, follow(value.Args[1], depth+1))
		}
		switch {
		case inner == replaced || value.Op == evm.Choice:
			return inner
		case value.Op == evm.Sub:
			return lowered
		}
		return max(inner, raised)
	}
	if write.Value.Is(0) {
		return lowered
	}
	return follow(write.Value, 0)
}
