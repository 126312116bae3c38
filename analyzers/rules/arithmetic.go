package rules

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/solc"
)

var _ = register(&Rule{
	Name:    "arithmetic",
	Summary: "A value that the caller steers can wrap around, and the result is then stored, paid or checked.",
	Evidence: []string{
		Strength, "subtraction", "multiplication", "cast", "operand-is-input", "stored", "sent", "admin-only", "related-check",
	},
	find: findArithmetic,
})

func findArithmetic(p *pass) {
	bitLevel := bitLevelFunctions{}
	for _, entry := range p.Entries {
		if entry.Kind == evm.Constructor || !entry.ChangesState() {
			continue
		}
		// What is computed from a wrapped value is the same fault.
		var wrapped []*evm.Term
		for _, operation := range entry.Operations {
			if operation.Bits == 0 || !isSteered(operation) || bitLevel.hold(operation) || slices.ContainsFunc(wrapped, func(earlier *evm.Term) bool {
				return operation.Result.Contains(earlier)
			}) {
				continue
			}
			if canWrap(operation) && p.reportWrap(operation) {
				wrapped = append(wrapped, operation.Result)
			}
		}
	}
}

func isSteered(operation *evm.Operation) bool {
	if operation.Entry.Kind == evm.Internal {
		// The callers may bound the arguments, but a function that debits an account is the one to check that account.
		return operation.Right != nil && operation.Right.Bare().Op == evm.Parameter && operation.Entry.Function.Visibility != "private" &&
			isBlindDebit(operation, storedBy(operation.Entry, operation.Result))
	}
	steering := evm.FromInput
	if operation.Op == evm.Sub || operation.Op == evm.Cast && operation.Bits < 96 {
		steering |= evm.FromCallValue
	}
	return operation.Left.From(steering) || operation.Right.From(steering)
}

// isDirect reports whether an operand is an argument, or one step of plain arithmetic away from one.
func isDirect(operand *evm.Term) bool {
	if operand == nil {
		return false
	}
	switch operand = operand.Bare(); operand.Op {
	case evm.Add, evm.Mul:
		return isInput(operand.Args[0]) || isInput(operand.Args[1])
	case evm.Op(vm.CALLVALUE):
		return true
	}
	return operand.Op == evm.Input && !operand.IsInputLength()
}

func (p *pass) reportWrap(operation *evm.Operation) bool {
	entry := operation.Entry
	result := operation.Result
	for _, operand := range []*evm.Term{operation.Left, operation.Right} {
		// What a loop sums up is known afterwards by its variable.
		if operand != nil && operand.Op == evm.Carried && operand.Detail == operation.Result {
			result = operand
		}
	}
	write, call, branch := storedBy(entry, result), sentBy(entry, result), testedBy(entry, result)
	c := Candidate{Kind: operation.Op.String(), Event: &operation.Event}
	var outcome string
	switch {
	case write != nil:
		outcome, c.Cause, c.Variable = "is stored in "+quoteVariable(write.Variable), &write.Event, write.Variable
	case call != nil:
		outcome, c.Cause = "is passed to an external call", &call.Event
	case branch != nil && branch.Leaves == nil:
		outcome, c.Cause = "decides a check", &branch.Event
	default:
		return false
	}
	node, wraps := operation.Syntax(), "wrap around"
	switch operation.Op {
	case evm.Cast:
		node, wraps = node.Parent, "drop the high bits"
	case evm.Sub:
		wraps = "wrap below zero"
	}
	c.Message = fmt.Sprintf("A caller can make %s %s, and the wrong result %s.", excerpt(node, "this arithmetic"), wraps, outcome)
	c.Position, c.Related = Place(c.Event, outsideHelpers(c.Event), "the value wraps here")
	c.Related = append(c.Related, StepAt(c.Cause, "the result "+outcome))

	direct := isDirect(operation.Left) || isDirect(operation.Right) || isBlindDebit(operation, write)
	adminOnly := operation.Access() == evm.Admin
	related := operation.Op == evm.Sub && requires(c.Event, func(r requirement) bool {
		return !r.Contains(operation.Result) && r.Contains(operation.Left.Bare()) && r.Contains(operation.Right.Bare())
	})
	strength := textbook
	switch {
	case adminOnly && movesRecordByInput(operation, write):
		// An admin is trusted with settings, but not with wrapping a holder's balance to any value.
		strength = arguable
	case adminOnly:
		strength = unlikely
	case !direct || operation.Signed && operation.Op != evm.Cast || operation.Op == evm.Cast && isSplit(operation):
		strength = doubtful
	case write == nil && call == nil && (!branch.Check || !hasEffect(operation)) || related && !isInput(operation.Right):
		strength = doubtful
	case write == nil || operation.Op == evm.Cast || related:
		strength = likely
	}
	p.report(c, strength, evidence{
		"subtraction": operation.Op == evm.Sub, "multiplication": operation.Op == evm.Mul || operation.Op == evm.Exp,
		"cast": operation.Op == evm.Cast, "operand-is-input": direct, "stored": write != nil, "sent": call != nil,
		"admin-only": adminOnly, "related-check": related,
	})
	return strength > doubtful
}

func movesRecordByInput(operation *evm.Operation, write *evm.Write) bool {
	byInput := operation.Op != evm.Cast && (isInput(operation.Left) || isInput(operation.Right))
	return byInput && write != nil && len(write.Keys) > 0 && operation.Result.Reads(write.Variable)
}

// isBlindDebit reports whether an account's record is reduced although nothing in the call ever tests that record.
func isBlindDebit(operation *evm.Operation, write *evm.Write) bool {
	if operation.Op != evm.Sub || write == nil || !write.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromParameter) {
		return false
	}
	debits := operation.Left.Reads(write.Variable) && !operation.Right.Reads(write.Variable)
	return debits && !slices.ContainsFunc(operation.Entry.Branches, func(branch *evm.Branch) bool {
		for place := range branch.Condition.Places() {
			if place.Same(write.Place) && !branch.Generated {
				return true
			}
		}
		return false
	})
}

// hasEffect reports whether an input of the operation is also stored or sent, so that fooling a check gains something.
func hasEffect(operation *evm.Operation) bool {
	for part := range operation.Result.Parts(evm.FromInput) {
		if part.Op == evm.Input && (storedBy(operation.Entry, part) != nil || sentBy(operation.Entry, part) != nil) {
			return true
		}
	}
	return slices.ContainsFunc(operation.Entry.Writes, func(write *evm.Write) bool { return write.Loop != nil })
}

// bitLevelFunctions remembers which pure functions also use assembly. Such code, like 512-bit multiplication, wraps on purpose.
type bitLevelFunctions map[*solc.Node]bool

func (known bitLevelFunctions) hold(operation *evm.Operation) bool {
	function := operation.Syntax().Enclosing("FunctionDefinition")
	if function == nil || function.Mutability != "pure" {
		return false
	}
	if _, seen := known[function]; !seen {
		known[function] = slices.ContainsFunc(slices.Collect(function.Walk()), func(node *solc.Node) bool { return node.Kind == "InlineAssembly" })
	}
	return known[function]
}

// isSplit reports whether a cast takes one part of a word whose other parts are used too, as in unpacking.
func isSplit(cast *evm.Operation) bool {
	return slices.ContainsFunc(cast.Entry.Operations, func(other *evm.Operation) bool {
		return other.Op == evm.Cast && other.Left.Op == evm.Shr && other.Left.Args[1] == cast.Left
	})
}
