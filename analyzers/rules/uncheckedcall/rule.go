// Package uncheckedcall finds calls whose failure goes unnoticed.
package uncheckedcall

import (
	"fmt"
	"slices"

	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/link"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

//go:embed unchecked-call.md
var page string

// Rule is unchecked-call.
var Rule = &rule.Rule{
	Name: "unchecked-call", Page: page, Severity: diag.Warning,
	Kinds:   []string{"low-level", "token"},
	Slither: []string{"unchecked-lowlevel", "unchecked-send", "unchecked-transfer"},
	Evidence: []string{
		"token-result", "sends-ether", "pulls-payment", "changes-state", "admin-only", "in-assembly",
	},
	Find: find,
	Premise: func(s *rule.Subject, c *rule.Candidate) *link.Premise {
		if c.Kind != "token" {
			return nil
		}
		return s.About(link.MayRefuse, c.Call())
	},
	Repairs: []fix.Proposer{checkResult},
	Goal:    func(c *rule.Candidate) *proof.Goal { return proof.FailedCall(c.Kind == "token") },
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.Entries {
		for _, call := range entry.Calls {
			switch {
			case call.Target == nil || call.IsStatic():
			case !call.SuccessUsed || isTestedInVain(call) && call.Syntax().Child("expression").Declaration == nil:
				d.reportUnchecked(call, "low-level", "This call can fail without reverting, and %s goes on as if it had succeeded.")
			case d.ignoresTokenResult(call):
				d.reportUnchecked(call, "token", "A token can refuse this call by returning false, and %s goes on as if it had succeeded.")
			}
		}
	}
}

// isTestedInVain reports whether a call is the whole condition of an if statement that does nothing either way.
func isTestedInVain(call *evm.Call) bool {
	test := call.Syntax()
	if test == nil || test.Kind != "FunctionCall" {
		return false
	}
	for test.Parent.Kind == "UnaryOperation" || test.Parent.Kind == "TupleExpression" {
		test = test.Parent
	}
	return test.Parent.Kind == "IfStatement" && !slices.ContainsFunc(test.Parent.Children, func(part *solc.Node) bool {
		return part != test && (part.Kind != "Block" || len(part.Children) > 0)
	})
}

// ignoresTokenResult reports whether a token's transfer or approval is declared to return a bool that nothing reads.
func (d detector) ignoresTokenResult(call *evm.Call) bool {
	if known := facts.Known(call); known == nil || known.Result(standards.Done) < 0 || call.ResultUsed && !isTestedInVain(call) {
		return false
	}
	node := call.Syntax()
	return node != nil && node.Type == "bool"
}

// isMeasured reports whether the code takes the difference of the token's balances before and after a transfer,
// which shows what really moved.
func isMeasured(transfer *evm.Call) bool {
	var before, after []*evm.Call
	for _, call := range transfer.Entry.Calls {
		switch {
		case call.Selector != standards.BalanceOfSelector || call.Target != transfer.Target:
		case call.Precedes(&transfer.Event):
			before = append(before, call)
		case transfer.Precedes(&call.Event):
			after = append(after, call)
		}
	}
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	compares := func(value *evm.Term) bool {
		return facts.Answers(before[len(before)-1], value) && facts.Answers(after[0], value)
	}
	return slices.ContainsFunc(facts.Outcomes(transfer.Entry), compares) ||
		slices.ContainsFunc(transfer.Entry.Branches, func(branch *evm.Branch) bool { return compares(branch.Condition) })
}

// isBestEffortSweep reports whether the code takes the result and knowingly leaves it, when it passes spare Ether to
// a wallet that an admin chose. If that fails, the Ether stays for the next time.
func (d detector) isBestEffortSweep(call *evm.Call) bool {
	node := call.Syntax()
	// Bare bytecode does not show whether the result was taken.
	taken := node == nil || node.Parent.Kind != "ExpressionStatement"
	return taken && call.Value.From(evm.FromBalance) && call.Data.Is(0) && !d.IsChosen(call.Target)
}

func (d detector) reportUnchecked(call *evm.Call, kind, format string) {
	changesState := len(d.LastingWrites(call.Entry)) > 0
	isForAdmin := d.Privileged(&call.Event) != ""
	inAssembly := call.Syntax() != nil && call.Syntax().Kind == "InlineAssembly"
	c := rule.Candidate{Kind: kind, Strength: rule.Textbook, Severity: diag.Warning, Event: &call.Event, Flags: rule.Flags{
		"token-result": kind == "token", "sends-ether": call.SendsEther(), "pulls-payment": facts.PullsFromCaller(call),
		"changes-state": changesState, "admin-only": isForAdmin, "in-assembly": inAssembly,
	}}
	switch {
	case kind == "token" && (isForAdmin && !changesState || facts.Does(call, standards.Approve)):
		c.Strength = rule.Arguable
	case !changesState || isForAdmin:
		c.Strength = rule.Likely
	}
	isSweep := kind == "token" && !facts.Does(call, standards.Approve) && d.isSweep(call)
	if isSweep || kind == "token" && isSpentByCheckedCall(call) {
		c.Severity = diag.Info
	}
	c.Drop(
		facts.When(inAssembly && call.Entry.Kind == evm.Internal && !changesState, "a library that is written in assembly drops a result on purpose"),
		facts.When(d.isBestEffortSweep(call), "spare Ether stays for the next time"), facts.When(isRetried(call), "a checked call to the same function follows"),
		facts.When(kind == "token" && (facts.IsThis(call.Target) || d.HasHarmlessCode(call.Target)), "the token is this contract, or one that it creates"),
		facts.When(kind == "token" && isMeasured(call), "the balances before and after show what really moved"),
	)
	c.Position, c.Related = rule.Place(&call.Event, call.ReceivingDepth(), "the call whose result is dropped")
	function := call.Entry.Name()
	if c.Function != nil {
		function = evm.FunctionName(c.Function)
	}
	c.Message = fmt.Sprintf(format, facts.Quote(function))
	c.Drop(facts.When(kind == "token" && slices.ContainsFunc(d.Reported(), func(other *rule.Candidate) bool {
		isAlike := other.Dropped == "" && other.Kind == kind && other.Function == c.Function && other.Span != c.Span && c.Severity.Compare(other.Severity) <= 0
		return isAlike && c.Function != nil && facts.IsSameValue(other.Call().Target, call.Target)
	}), "another call of the same token in this function is reported"))
	d.Report(c)
	if isSweep && isForAdmin && d.About(link.MayRefuse, call) == nil {
		// A sibling that has it pay a user goes on too.
		c.Severity, c.Premise = diag.Warning, d.On(link.IsDriven, call.Entry)
		c.Message = fmt.Sprintf(format, link.Sibling)
		d.Suspect(c)
	}
}

// isSweep reports whether a function only pays its own tokens out, so that they stay for the next time if that fails.
func (d detector) isSweep(call *evm.Call) bool {
	isOwnPayment := func(other *evm.Call) bool {
		payment, pays := facts.PaymentOf(other)
		return pays && (payment.From == nil || other != call && !d.TakesPayment(&call.Event))
	}
	entry := call.Entry
	records := func(write *evm.Write) bool {
		return d.HoldsBack(write, &call.Event) || facts.TrendOf(write) == facts.Lowered || d.AreRelated(write.Value, call.Data) || call.Data.Reads(write.Variable)
	}
	return entry.Kind == evm.External && !d.HasEffectOnOthers(entry) && !slices.ContainsFunc(d.LastingWrites(entry), records) && !d.TakesPayment(&call.Event) &&
		!slices.ContainsFunc(entry.Calls, func(other *evm.Call) bool { return !facts.IsView(other) && !isOwnPayment(other) })
}

// isSpentByCheckedCall reports whether a call of the spender follows an approval, and fails in its place.
func isSpentByCheckedCall(approval *evm.Call) bool {
	spender := facts.Argument(approval, standards.To)
	return facts.Does(approval, standards.Approve) && slices.ContainsFunc(approval.Entry.Calls, func(call *evm.Call) bool {
		isNeighbour := approval.Precedes(&call.Event) || facts.Argument(approval, standards.Amount).Is(0)
		return call != approval && call.SuccessUsed && !facts.IsView(call) && facts.IsSameValue(call.Target, spender) && isNeighbour
	})
}

// isRetried recognises a call that only prepares another, as when an allowance is reset before it is set.
func isRetried(call *evm.Call) bool {
	return call.HasSelector && !facts.Pays(call) && slices.ContainsFunc(call.Entry.Calls, func(retry *evm.Call) bool {
		isChecked := retry.SuccessUsed && (retry.ResultUsed || !call.SuccessUsed)
		return isChecked && retry.Selector == call.Selector && facts.IsSameValue(retry.Target, call.Target) && call.Precedes(&retry.Event) && facts.GoesWith(&call.Event, &retry.Event)
	})
}
