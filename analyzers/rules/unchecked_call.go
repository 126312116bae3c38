package rules

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/solc"
)

var _ = register(&Rule{
	Name:     "unchecked-call",
	Summary:  "The code goes on as if a call had succeeded, without looking at its result.",
	Slither:  []string{"unchecked-lowlevel", "unchecked-send", "unchecked-transfer"},
	Evidence: []string{Strength, "token-result", "sends-ether", "pulls-payment", "changes-state", "admin-only", "in-assembly"},
	find:     findUncheckedCall,
})

func findUncheckedCall(p *pass) {
	for _, entry := range p.Entries {
		for _, call := range entry.Calls {
			switch {
			case call.Target == nil || call.IsStatic():
			case !call.SuccessUsed || isTestedInVain(call) && call.Syntax().Child("expression").Declaration == nil:
				p.reportUnchecked(call, "low-level", "This call can fail without reverting, and %s goes on as if it had succeeded.")
			case p.ignoresTokenResult(call):
				p.reportUnchecked(call, "token", "A token can refuse this transfer by returning false, and %s goes on as if it had succeeded.")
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

// ignoresTokenResult reports whether an ERC-20 transfer is declared to return a bool that nothing reads.
func (p *pass) ignoresTokenResult(call *evm.Call) bool {
	if call.Selector != evm.SelectorTransfer && call.Selector != evm.SelectorTransferFrom || call.ResultUsed && !isTestedInVain(call) {
		return false
	}
	node := call.Syntax()
	return node != nil && node.Type == "bool" && call.Target.Bare().Op != evm.This && !p.hasHarmlessCode(call.Target) && !isMeasured(call)
}

// isMeasured reports whether the code takes the difference of the token's balances before and after a transfer,
// which shows what really moved.
func isMeasured(transfer *evm.Call) bool {
	var before, after []*evm.Call
	for _, call := range transfer.Entry.Calls {
		switch {
		case call.Selector != evm.SelectorBalanceOf || call.Target != transfer.Target:
		case call.Precedes(&transfer.Event):
			before = append(before, call)
		case transfer.Precedes(&call.Event):
			after = append(after, call)
		}
	}
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	compares := func(value *evm.Term) bool { return answers(before[len(before)-1], value) && answers(after[0], value) }
	return slices.ContainsFunc(resultsOf(transfer.Entry), compares) ||
		slices.ContainsFunc(transfer.Entry.Branches, func(branch *evm.Branch) bool { return compares(branch.Condition) })
}

// isBestEffortSweep reports whether the code takes the result and knowingly leaves it, when it passes spare Ether to
// a wallet that an admin chose. If that fails, the Ether stays for the next time.
func (p *pass) isBestEffortSweep(call *evm.Call) bool {
	node := call.Syntax()
	// Bare bytecode does not show whether the result was taken.
	taken := node == nil || node.Parent.Kind != "ExpressionStatement"
	return taken && call.Value.From(evm.FromBalance) && call.Data.Is(0) && !p.isChosen(call.Target)
}

func (p *pass) reportUnchecked(call *evm.Call, kind, format string) {
	changesState := slices.ContainsFunc(call.Entry.Writes, func(write *evm.Write) bool { return !isRestored(call.Entry, write.Variable) })
	adminOnly := call.Entry.Kind == evm.Constructor || call.Access() == evm.Admin
	inAssembly := call.Syntax() != nil && call.Syntax().Kind == "InlineAssembly"
	strength := textbook
	switch {
	case inAssembly && call.Entry.Kind == evm.Internal && !changesState:
		// A library that is written in assembly drops a result on purpose.
		strength = doubtful
	case p.isBestEffortSweep(call):
		strength = doubtful
	case kind == "token" && adminOnly && !changesState:
		strength = arguable
	case !changesState || adminOnly:
		strength = likely
	}
	position, steps := Place(&call.Event, call.ReceivingDepth(), "the call whose result is dropped")
	function := call.Entry.Name()
	if position.Function != nil {
		function = evm.FunctionName(position.Function)
	}
	p.report(Candidate{Kind: kind, Position: position, Related: steps, Event: &call.Event, Message: fmt.Sprintf(format, Quote(function))},
		strength, evidence{
			"token-result": kind == "token", "sends-ether": call.SendsEther(), "pulls-payment": pullsPayment(call),
			"changes-state": changesState, "admin-only": adminOnly, "in-assembly": inAssembly,
		})
}
