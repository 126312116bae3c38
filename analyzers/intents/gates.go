package intents

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// gates finds the switches that stop all trading and the lists that bar chosen accounts.
func (t *token) gates(refusals []refusal) (found []Evidence) {
	for _, r := range refusals {
		switch r.cause.kind {
		case switched:
			if !t.stopsOnlySales(r, refusals) {
				found = append(found, t.tradingSwitch(r))
			}
		case listed:
			found = append(found, t.barringList(r))
		case unlisted:
			if setters := t.setters(r.cause.variable); len(setters) > 0 && !r.isConditional() {
				setter := &setters[0].Event
				message := power(setter, "bar any account from transfers by leaving it out of `%s`", r.cause.variable.Name())
				found = append(found, Evidence{Intent: intent.Blacklist, Strength: likely, Effect: r.check, Setter: setter, Message: message})
			}
		case delegated:
			found = append(found, decidedOutside(r.check))
		}
	}
	return found
}

// closer returns a setter that can make a test true, or nil if they all make it false.
func (t *token) closer(cause test) *evm.Write {
	for _, write := range t.settersOf(cause.value) {
		isPlainFlag := cause.value.Op == evm.Stored
		switch {
		case isInitializing(write) && !write.Value.Reads(write.Variable):
		case write.Value.Op == evm.Const && isPlainFlag && write.Value.Is(0) == cause.holds:
		case write.Value.From(evm.FromClock) && !write.Value.From(evm.FromInput) && (!cause.value.From(evm.FromClock) || !cause.value.From(evm.FromStorage)):
		default:
			return write
		}
	}
	return nil
}

func (t *token) tradingSwitch(r refusal) Evidence {
	found, name := Evidence{Intent: intent.DisableTrading, Strength: firm, Effect: r.check}, r.cause.variable.Name()
	if closer := t.closer(r.cause); closer != nil {
		found.Setter = &closer.Event
		found.Message = power(found.Setter, "stop trading at any time by setting `%s`", closer.Name())
		return found
	}
	found.Strength = strong
	found.Setter = &t.setters(r.cause.variable)[0].Event
	found.Message = power(found.Setter, "keep trading closed until it sets `%s`", name) + ", and cannot close it again"
	return found
}

func (t *token) barringList(r refusal) Evidence {
	found, name := Evidence{Intent: intent.Blacklist, Strength: firm, Effect: r.check}, r.cause.variable.Name()
	if !slices.Contains(r.own, r.cause) {
		found.Strength = likely
	}
	for _, write := range t.setters(r.cause.variable) {
		if !write.Value.Is(0) {
			found.Setter = &write.Event
			found.Message = power(found.Setter, "bar any account from transfers by entering it in `%s`", name)
			return found
		}
	}
	if marking := t.marking(r.cause.variable); marking != nil {
		found.Setter, found.Message = &marking.Event, fmt.Sprintf("A transfer can enter an account in `%s`, which bars it from later transfers", name)
		found.Strength = likely
		return found
	}
	found.Strength, found.Message = doubtful, fmt.Sprintf("The accounts in `%s` are barred from transfers", name)
	return found
}
