package rules

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// judgeBalance handles an unguarded change to an account's holdings: taking from another, or creating out of nothing.
func (r *roles) judgeBalance(o *opening, write *evm.Write) {
	if len(write.Keys) != 1 {
		return
	}
	name, entry, account := quoteVariable(write.Variable), write.Entry, write.Keys[0]
	added, subtracted := write.Change()
	o.flags["moves-funds"] = true
	takes := subtracted != nil && !isCutOfCredit(write) || write.Value.Is(0) && paysCaller(entry)
	switch {
	case takes && isInput(account) && !consultsSpender(entry, account) && !paysOut(entry, account):
		o.explain("take-balance", textbook, "take from any account's entry in "+name+" without its consent", nil, "")
		// A liquidation takes from another account too, but repays for it or consults a price.
		trades := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !makesPayment(call) || pullsPayment(call) })
		if trades || !subtracted.From(evm.FromInput) && (!paysCaller(entry) || dependsOnState(o.event, write.Variable)) {
			o.strength = doubtful
		}
	case (added.From(evm.FromInput) || isInput(write.Value)) && !takesSomething(entry):
		o.explain("mint", likely, "create any amount in "+name, nil, "")
		if r.isRationed(o.event) {
			o.strength = doubtful
		}
	}
}

// isCutOfCredit reports whether a debit only takes back a share of what the call has just credited, as a fee on a transfer does.
func isCutOfCredit(debit *evm.Write) bool {
	_, cut := debit.Change()
	isShareOf := func(amount *evm.Term) bool {
		for part := range cut.Parts(evm.FromInput) {
			if part.Op == evm.Div && part.Args[0].Contains(amount.Bare()) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(debit.Entry.Writes, func(credit *evm.Write) bool {
		added, _ := credit.Change()
		return added != nil && credit.Same(debit.Place) && credit.Dominates(&debit.Event) && isShareOf(added)
	})
}

// isRationed reports whether more than a pause switch limits a free credit. A cap on the supply is no ration for a
// fungible token, which one caller can then take whole, but it is how free collectibles are given out.
func (r *roles) isRationed(credit *evm.Event) bool {
	fungible := r.Entry(evm.SelectorTransfer) != nil
	return requires(credit, func(test requirement) bool {
		if test.merged || isOverflowCheck(test.Term) {
			return false
		}
		for part := range test.Parts(evm.FromStorage) {
			if part.Op == evm.Stored && !isPauseSwitch(part) && (!fungible || part.Place.KeyedBy(evm.FromCaller|evm.FromHash)) {
				return true
			}
		}
		value, _ := test.Tested()
		limitsInput := value.Op == evm.Less && slices.ContainsFunc(value.Args, isInput) && !test.From(evm.FromStorage)
		return limitsInput || test.From(evm.FromCall|evm.FromHash|evm.FromClock)
	})
}

// consultsSpender reports whether an entry point reads a record that ties the caller to an account.
func consultsSpender(entry *evm.Entry, account *evm.Term) bool {
	return slices.ContainsFunc(entry.Reads, func(read *evm.Read) bool {
		return len(read.Keys) > 1 && read.Keys[0].Bare() == account.Bare() && read.Keys[len(read.Keys)-1].IsSender()
	})
}

// paysCaller reports whether an entry point pays the caller, or an account of the caller's choice.
func paysCaller(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		payment, ok := call.Payment()
		return ok && isPayout(payment)
	})
}

func isPayout(payment evm.Payment) bool {
	return payment.From == nil && (isInput(payment.To) || payment.To.IsSender())
}

func paysOut(entry *evm.Entry, account *evm.Term) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		payment, ok := call.Payment()
		return ok && payment.To.Bare() == account.Bare()
	})
}

// takesSomething reports whether an entry point debits a record, counts Ether or calls a contract that may.
func takesSomething(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !call.IsStatic() }) ||
		slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return write.Value.From(evm.FromCallValue) || len(write.Keys) > 0 && debits(write.Value)
		})
}

func debits(value *evm.Term) bool {
	for part := range value.Parts(evm.FromStorage) {
		if part.Op == evm.Sub {
			return true
		}
	}
	return value.Is(0)
}

// callOpening judges a call that anyone can trigger.
func (r *roles) callOpening(call *evm.Call) (opening, bool) {
	if call.Target == nil || call.IsStatic() {
		return opening{}, false
	}
	o := opening{event: &call.Event, flags: evidence{}}
	payment, pays := call.Payment()
	access := call.Access()
	switch {
	case access > evm.Member:
	case pays && isPayout(payment) && isRepeatable(call, payment):
		o.explain("repeat-payout", likely, "collect the same payment again and again, since nothing records it", nil, "")
	case pays && isPayout(payment):
		r.judgePayout(&o, call, payment)
	case access != evm.Anyone:
	case call.IsDelegate() && isInput(call.Target):
		o.explain("delegatecall", textbook, "run any code with this contract's storage and funds", nil, "")
	case pays && isInput(payment.From):
		o.explain("take-tokens", likely, "move the tokens of any account that has approved this contract", nil, "")
		if !isInput(payment.To) && !payment.To.IsSender() && credits(call.Entry, payment.From) {
			o.strength = doubtful
		}
	case isInput(call.Target) && !call.HasSelector && startsWithInput(call.Data) && call.Op == vm.CALL:
		o.explain("any-call", arguable, "make this contract send any call to any address", nil, "")
		if !r.keepsFunds() {
			o.strength = doubtful
		}
	}
	if o.kind == "" || call.RunsOnce() {
		return opening{}, false
	}
	o.flags["runs-code"], o.flags["moves-funds"] = !pays, pays
	if o.kind != "repeat-payout" && (dependsOnState(o.event, nil) && !onlyChecksFunds(o.event) || isPaidFor(o.event)) {
		o.strength = min(o.strength, doubtful)
	}
	return o, true
}

// startsWithInput reports whether the caller picks the selector of a call's data.
func startsWithInput(data *evm.Term) bool {
	for data.Op == evm.Mix && len(data.Args) > 0 {
		data = data.Args[0]
	}
	return data.From(evm.FromInput)
}

func credits(entry *evm.Entry, account *evm.Term) bool {
	return slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
		return write.Value.Bare() == account.Bare() || slices.ContainsFunc(write.Keys, func(key *evm.Term) bool { return key.Bare() == account.Bare() })
	})
}

// isRepeatable reports whether a payout is the caller's recorded due, in a call that records nothing.
func isRepeatable(call *evm.Call, payment evm.Payment) bool {
	amount := payment.Amount.Bare()
	isDue := amount.Op == evm.Stored && amount.Place.KeyedBy(evm.FromCaller)
	changes := slices.ContainsFunc(call.Entry.Writes, func(write *evm.Write) bool { return !isRestored(call.Entry, write.Variable) })
	return isDue && !changes && !hasOtherCalls(call)
}

func hasOtherCalls(call *evm.Call) bool {
	return slices.ContainsFunc(call.Entry.Calls, func(other *evm.Call) bool {
		return other != call && !other.IsStatic() && !other.DeclaredView() && (!makesPayment(other) || pullsPayment(other))
	})
}

func (r *roles) judgePayout(o *opening, call *evm.Call, payment evm.Payment) {
	if payment.Amount.From(evm.FromCallValue) || hasOtherCalls(call) || isLoan(call) || !isUnearned(payment.Amount) {
		return
	}
	if slices.ContainsFunc(call.Entry.Writes, func(write *evm.Write) bool { return len(write.Keys) > 0 || write.Value.From(evm.FromCallValue) }) {
		return
	}
	asset := "Ether"
	if payment.Token != nil {
		asset = "tokens"
	}
	o.explain("drain", textbook, "take the contract's "+asset, nil, "")
	// What exceeds the recorded holdings is commonly left for anyone to skim.
	if amount := payment.Amount.Bare(); amount.Op == evm.Sub && amount.Args[1].From(evm.FromStorage) || r.passesFundsOn(call.Entry) {
		o.strength = doubtful
	}
}

// isLoan reports whether the contract's holdings are compared after a payout with what they were before it.
func isLoan(payout *evm.Call) bool {
	return slices.ContainsFunc(payout.Entry.Branches, func(check *evm.Branch) bool {
		measures := 0
		for part := range check.Condition.Parts(evm.FromBalance | evm.FromCall) {
			if part.Op == evm.Op(vm.BALANCE) || part.Op == evm.Result && isOwnTokenBalance(part) {
				measures++
			}
		}
		return measures > 1 && check.Check && payout.Precedes(&check.Event)
	})
}

// isUnearned reports whether an amount is the caller's choice, a constant or the contract's whole holdings.
func isUnearned(amount *evm.Term) bool {
	for part := range amount.Parts(evm.FromStorage | evm.FromCall | evm.FromUnknown) {
		switch {
		case part.Op == evm.Stored && len(part.Place.Keys) > 0, part.Op == evm.Unknown:
			return false
		case part.Op == evm.Result && !isOwnTokenBalance(part):
			return false
		}
	}
	return true
}

func isOwnTokenBalance(result *evm.Term) bool {
	call := result.Call
	return call.Selector == evm.SelectorBalanceOf && len(call.Args) > 0 && call.Args[0].Bare().Op == evm.This
}

// onlyChecksFunds reports whether the only state that an event depends on is the outcome of payments and the contract's holdings.
func onlyChecksFunds(event *evm.Event) bool {
	return !requires(event, func(r requirement) bool {
		if r.From(evm.FromClock | evm.FromEntropy | evm.FromHash) {
			return true
		}
		for part := range r.Parts(evm.FromStorage | evm.FromCall) {
			if part.Op == evm.Stored && isRecord(event.Entry, part) || part.Op == evm.Result && isOutsideVerdict(part) {
				return true
			}
		}
		return false
	})
}

// isRecord reports whether stored state is more than a lock, a pause switch or the address of a token.
func isRecord(entry *evm.Entry, stored *evm.Term) bool {
	isAddress := stored.Bits == 160 && len(stored.Place.Keys) == 0
	return !isAddress && !isRestored(entry, stored.Place.Variable) && !isPauseSwitch(stored)
}

// isOutsideVerdict reports whether a call's result tells more than holdings or a payment's success, and is not the caller's to choose.
func isOutsideVerdict(result *evm.Term) bool {
	call := result.Call
	return !isOwnTokenBalance(result) && !makesPayment(call) && !call.IsDelegate() && !isInput(call.Target)
}

// keepsFunds reports whether the contract has something to lose: an admin, accounts, or its users' approvals.
func (r *roles) keepsFunds() bool {
	pulls := func(entry *evm.Entry) bool { return slices.ContainsFunc(entry.Calls, pullsPayment) }
	return r.hasAdmin || r.keepsAccounts() || slices.ContainsFunc(r.Entries, pulls)
}

func (r *roles) keepsAccounts() bool {
	return slices.ContainsFunc(r.Variables, func(variable *evm.Variable) bool { return r.of[variable].balance })
}

// passesFundsOn recognises a router: it has no admin, and forwards to other contracts what it holds only within a transaction.
func (r *roles) passesFundsOn(sweeper *evm.Entry) bool {
	return !r.hasAdmin && !r.keepsAccounts() && slices.ContainsFunc(r.Entries, func(entry *evm.Entry) bool {
		return entry != sweeper && slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return call.HasSelector && !call.IsStatic() && !makesPayment(call)
		})
	})
}
