package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/facts"
)

// narrate returns the deployment and a scenario's steps in words.
func (w *world) narrate(s scenario) []Step {
	deployment := w.describe(&w.deployment, "deploys")
	if w.proxied {
		deployment.Text = strings.TrimSuffix(deployment.Text, ".") + " behind a proxy."
	}
	if standIns := w.usedStandIns(); len(standIns) > 0 {
		names := make([]string, len(standIns))
		for i, address := range standIns {
			names[i] = w.nameOf(address)
		}
		deployment.Text = fmt.Sprintf("%s; a mock token that every account holds and has approved plays %s.",
			strings.TrimSuffix(deployment.Text, "."), strings.Join(names, " and "))
	}
	steps := []Step{deployment}
	s = slices.Concat(w.initialization, s)
	for i := range s {
		steps = append(steps, w.narrateStep(&s[i])...)
	}
	return steps
}

func (w *world) narrateStep(s *step) []Step {
	switch {
	case s.action == refuse:
		return []Step{{Entry: NoEntry, Text: w.nameOf(s.to) + " is a contract that rejects every call from now on."}}
	case s.action == forceEther:
		return []Step{{Entry: NoEntry, Text: fmt.Sprintf("%s forces %s into the contract with `selfdestruct`.", w.nameOf(s.from), formatEther(&s.value))}}
	case s.call.function == helperCalls().decline:
		return []Step{{Entry: NoEntry, Text: w.nameOf(s.to) + " answers every transfer with false from now on, as ERC-20 allows."}}
	}
	steps := []Step{w.describe(s, "calls")}
	if s.inner != nil {
		steps = append(steps, w.describe(&step{from: attacker, to: target(), call: s.inner}, "is called back, and re-enters through"))
	}
	return steps
}

func (w *world) describe(s *step, verb string) Step {
	described := Step{Caller: w.nameOf(s.from), Call: w.formatCall(s.call), Wei: s.value.Dec(), Entry: s.call.entry, AtFault: s.key}
	if s.to != target() && s.call.function != w.constructor {
		described.Call = w.nameOf(s.to) + "." + described.Call
	}
	text := fmt.Sprintf("%s %s %s", described.Caller, verb, facts.Quote(described.Call))
	if s.isLure() {
		text = fmt.Sprintf("%s is lured into calling attacker, which calls %s", w.nameOf(s.lured), facts.Quote(described.Call))
	}
	if !s.value.IsZero() {
		text += " with " + formatEther(&s.value)
	}
	if s.wait > 0 {
		text = formatWait(s.wait) + " later, " + text
	}
	described.Text = text + "."
	return described
}

// proveChange writes the proof that a scenario's key step moves a gauge. The test demands that the gauge
// stays where it was, or if the fixed code may move it too, that it does not end where it does now.
func (w *world) proveChange(s scenario, g gauge, mayMove bool, summary string) *Proof {
	index := s.keyIndex()
	before, after := w.readings([]gauge{g}, s[:index])[0], w.readings([]gauge{g}, s)[0]
	_, expression := g.describe()
	check := slices.Concat([]string{"uint256 before = " + expression + ";"}, w.stepLiterals(s[index:]), []string{assertion(expression+" == before", summary)})
	if mayMove {
		check = append(w.stepLiterals(s[index:]), assertion(expression+" != "+numberLiteral(formatNumber(after)), summary))
	}
	return &Proof{Summary: summary, Steps: w.narrate(s), Values: []Value{g.value(before, after)}, Test: w.test(w.stepLiterals(s[:index]), check)}
}

// quickly makes a conclusion of a proof that takes no time to write.
func quickly(write func() *Proof) conclusion {
	return func(context.Context) (*Proof, error) { return write(), nil }
}
