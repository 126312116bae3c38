package accesscontrol

import (
	"regexp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

// checkOrigin reports a branch that admits a caller because of who started the transaction.
func (d detector) checkOrigin(branch *evm.Branch) {
	if !branch.Condition.From(evm.FromOrigin|evm.FromStorage) || branch.Entry.Kind == evm.Constructor {
		return
	}
	admits := func(condition *evm.Term) bool { return !d.ConditionGuard(branch.Entry, condition).Access.IsOpen() }
	for literal := range branch.Condition.Literals() {
		if !testsOrigin(literal) {
			continue
		}
		c := rule.Candidate{
			Kind: "tx-origin", Strength: rule.Textbook, Event: &branch.Event, Flags: rule.Flags{"uses-origin": true, "takes-authority": branch.Check},
			Message: "This check trusts `tx.origin`, so any contract that the authorised account calls can pass it in that account's name.",
		}
		if branch.Check {
			c.Drop(facts.When(!admits(branch.Condition) || !admits(literal), "the check keeps no outsider out"))
		} else {
			c.Strength = rule.Likely
			c.Drop(facts.When(!d.admitsToPayment(branch), "no payment lies behind the test"))
		}
		c.Position, c.Related = rule.Place(&branch.Event, rule.OutsideHelpers(&branch.Event), "`tx.origin` is tested here")
		d.Report(c)
	}
}

func testsOrigin(literal *evm.Term) bool {
	value, _ := literal.Tested()
	if sender, _, ok := facts.ComparedWithSender(value); ok {
		return sender.Bare().Op == evm.Origin
	}
	value = value.Bare()
	return value.Op == evm.Stored && value.Place.KeyedBy(evm.FromOrigin) && !value.Place.KeyedBy(evm.FromCaller)
}

// admitsToPayment reports whether the side of a branch that only the authorised account takes pays out or ends the contract.
func (d detector) admitsToPayment(branch *evm.Branch) bool {
	behind := func(event *evm.Event) bool {
		for condition := range event.Conditions.All() {
			if condition.Branch == branch && !d.ConditionGuard(branch.Entry, condition.Term).Access.IsOpen() {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(branch.Entry.Calls, func(call *evm.Call) bool { return facts.Pays(call) && behind(&call.Event) }) ||
		slices.ContainsFunc(branch.Entry.Exits, func(exit *evm.Exit) bool { return destroys(exit) && behind(&exit.Event) })
}

// reportDroppedCheck reports a statement that asks who the caller is and drops the answer, as in `msg.sender == owner;`.
// That statement is the one fault, however many functions rely on it.
func (d detector) reportDroppedCheck(entry *evm.Entry) bool {
	if !d.EntryAccess(entry).IsOpen() {
		return false
	}
	for _, operation := range entry.Operations {
		if operation.Op != evm.Discard || operation.Syntax().Type != "bool" {
			continue
		}
		if !comparesCaller(operation.Syntax()) && d.ConditionGuard(entry, d.Not(d.Not(operation.Result))).Access.IsOpen() {
			continue
		}
		c := rule.Candidate{
			Kind: "dropped-check", Strength: rule.Textbook, Event: &operation.Event, Flags: rule.Flags{"takes-authority": true},
			Message: facts.Sentence("The result of this test of the caller is dropped, so anyone can call %s.", entry),
		}
		c.Position, c.Related = rule.Place(c.Event, rule.Innermost, "the test")
		c.Related = append(c.Related, rule.StepAt(facts.Effects(entry)[0], "this happens for any caller"))
		d.Report(c)
		return true
	}
	return false
}

// comparesCaller goes by the source, since solc leaves out a comparison whose result nothing uses.
func comparesCaller(test *solc.Node) bool {
	return test.Operator == "==" && slices.ContainsFunc(test.Children, func(side *solc.Node) bool {
		called := evm.CalledExpression(side)
		if called == nil || called.Declaration == nil {
			return facts.NamesCaller(side)
		}
		getter := called.Declaration
		return getter.Mutability == "view" && len(side.Children) == 1 && callerInSource.MatchString(getter.Span.Text())
	})
}

var callerInSource = regexp.MustCompile(`\bmsg\.sender\b|\bcaller\(\)`)

// ofCallback judges a function that a pool or a lender calls back. It must check who calls and, if anyone can name this
// contract as the borrower, who started the loan.
func (d detector) ofCallback(entry *evm.Entry) opening {
	if !facts.Implements(entry, standards.Callback, standards.LoanCallback) {
		return opening{}
	}
	var effect *evm.Event
	for _, call := range slices.Backward(entry.Calls) {
		if !facts.IsView(call) && (effect == nil || facts.Pays(call)) {
			effect = &call.Event
		}
	}
	if effect == nil {
		return opening{}
	}
	if d.Access(effect).IsOpen() {
		o := open("callback", rule.Likely, effect, "make this contract act as if a pool or a lender had called it back")
		return o.unless(d.startedHere(effect), facts.When(!d.HoldsValue(), "the contract holds neither funds nor approvals"))
	}
	if !facts.Implements(entry, standards.LoanCallback) {
		return opening{}
	}
	return open("callback", rule.Likely, effect, "steer it, by starting a loan that names this contract as its receiver").unless(d.startedHere(effect))
}

// startedHere says that a callback checks the loan's initiator, or a note that the contract left itself.
func (d detector) startedHere(effect *evm.Event) facts.Reason {
	known := standards.Find(effect.Entry.Selector)
	isInitiator := func(value *evm.Term) bool {
		return facts.IsInput(value) && value.Bare().Detail.Is(uint64(4+32*slices.Index(known.Arguments, standards.Initiator)))
	}
	isNote := func(place *evm.Place) bool {
		return slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
			return write.Entry != effect.Entry && d.IsContext(write) && !d.IsLock(effect.Entry, place.Variable)
		})
	}
	switch {
	case !d.Access(effect).IsOpen() && d.Consults(effect, func(l facts.Literal) bool {
		return l.Equates(isInitiator) != nil || facts.HasPlace(l.Value, func(place *evm.Place) bool { return slices.ContainsFunc(place.Keys, isInitiator) })
	}):
		return "it checks who started the loan"
	case d.Consults(effect, func(l facts.Literal) bool { return facts.HasPlace(l.Value, isNote) }):
		return "it checks a note that this contract leaves before it starts the call"
	}
	return ""
}
