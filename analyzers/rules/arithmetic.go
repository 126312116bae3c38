package rules

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/solc"
)

var arithmetic = &Rule{
	Name:    "arithmetic",
	Summary: "A value that the caller steers can wrap around, and the result is then stored, paid or checked.",
	Evidence: []string{
		Strength, "subtraction", "multiplication", "cast", "operand-is-input", "stored", "sent", "admin-only", "related-check",
	},
	find: findArithmetic,
}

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

func canWrap(operation *evm.Operation) bool {
	if isCheckedAfterwards(operation) {
		return false
	}
	bounds := operation.RealisticBounds()
	if operation.Op != evm.Cast {
		bounds.AssumePayments(operation.Entry)
	}
	bounds = bounds.Without(operation.Result)
	left, right := operation.Left, operation.Right
	valueBits := operation.Bits
	if operation.Signed {
		valueBits--
	}
	// A narrow type or a long product can overflow even on realistic amounts, but then the caller does not steer it there.
	isFree := func(operand *evm.Term) bool {
		if operation.Bits < 256 {
			return operand.From(evm.FromInput|evm.FromCallValue) && isCappedByConstant(bounds, operand)
		}
		for part := range operand.Parts(evm.FromInput) {
			if part.Op == evm.Input && bounds.Max(part).BitLen() > 128 {
				return true
			}
		}
		return false
	}
	exceeds := func(result *uint256.Int, overflow bool) bool {
		return (overflow || result.BitLen() > valueBits) && (isFree(left) || isFree(right))
	}
	switch operation.Op {
	case evm.Add:
		return exceeds(new(uint256.Int).AddOverflow(bounds.Max(left), bounds.Max(right))) && !isPartOfCheckedTotal(operation)
	case evm.Mul:
		return exceeds(new(uint256.Int).MulOverflow(bounds.Max(left), bounds.Max(right)))
	case evm.Sub:
		return !operation.Signed && !bounds.AtMost(right, left) && !isTotalOfBalances(operation, bounds)
	case evm.Cast:
		return exceeds(bounds.Max(left), false)
	}
	return bounds.Max(left).BitLen()*int(min(bounds.Max(right).Uint64(), 256)) > valueBits && right.From(evm.FromInput) && len(bounds.Above(right)) == 0
}

// isCappedByConstant reports whether all that limits a value are constants, which its maximum already reflects.
func isCappedByConstant(bounds *evm.Bounds, value *evm.Term) bool {
	return !slices.ContainsFunc(bounds.Above(value), func(limit *evm.Term) bool { return limit.Op != evm.Const })
}

// isCheckedAfterwards reports whether some branch tests for the wrap itself, as safe-math libraries do.
func isCheckedAfterwards(operation *evm.Operation) bool {
	result := operation.Result.Bare()
	isOperand := func(t *evm.Term) bool {
		return t.Bare() == operation.Left.Bare() || operation.Right != nil && t.Bare() == operation.Right.Bare()
	}
	for _, branch := range operation.Entry.Branches {
		for literal := range branch.Condition.Literals() {
			test, _ := literal.Tested()
			if len(test.Args) != 2 {
				continue
			}
			for i, side := range test.Args {
				if !isOperand(test.Args[1-i]) {
					continue
				}
				bare := side.Bare()
				undoes := bare.Op == evm.Div || bare.Op == evm.Op(vm.SDIV) || bare.Op == evm.Sub
				switch {
				case operation.Op == evm.Cast:
					if side == operation.Result && !branch.Generated {
						return true
					}
				case bare == result && operation.Op != evm.Mul, undoes && bare.Args[0].Bare() == result:
					return true
				case undoes && operation.Op != evm.Sub && bare.Args[0].Op == evm.Const && isOperand(bare.Args[1]):
					return true
				}
			}
		}
	}
	return false
}

// isOverflowCheck reports whether a comparison only makes sure that a sum or a product does not wrap.
func isOverflowCheck(condition *evm.Term) bool { return len(checkedOperands(condition)) > 0 }

// checkedOperands returns the operands of the sum or product that a comparison keeps from wrapping.
func checkedOperands(condition *evm.Term) []*evm.Term {
	test, _ := condition.Tested()
	if test.Op != evm.Less && test.Op != evm.Equal {
		return nil
	}
	for i, side := range test.Args {
		side, other := side.Bare(), test.Args[1-i].Bare()
		switch {
		case side.Op == evm.Add && (side.Args[0].Bare() == other || side.Args[1].Bare() == other):
			return side.Args
		case side.Op == evm.Sub && side.Args[0].Op == evm.Const && side.Args[0].Bits >= 64:
			return []*evm.Term{side.Args[1], other}
		case side.Op == evm.Div && side.Args[0].Op == evm.Mul && test.Op == evm.Equal:
			return side.Args[0].Args
		}
	}
	return nil
}

// isPartOfCheckedTotal reports whether the amount that is added to a record is also added, with a check, to other storage.
func isPartOfCheckedTotal(operation *evm.Operation) bool {
	record, amount := operation.Left, operation.Right
	if record.From(evm.FromInput) {
		record, amount = amount, record
	}
	return record.From(evm.FromStorage) && slices.ContainsFunc(operation.Entry.Branches, func(branch *evm.Branch) bool {
		operands := checkedOperands(branch.Condition)
		return slices.ContainsFunc(operands, func(operand *evm.Term) bool { return amount.Contains(operand.Bare()) && operand.From(evm.FromInput) }) &&
			slices.ContainsFunc(operands, func(operand *evm.Term) bool { return operand.From(evm.FromStorage) })
	})
}

// isTotalOfBalances reports whether the minuend is a total, and the amount is covered by one of the records that it sums.
func isTotalOfBalances(operation *evm.Operation, bounds *evm.Bounds) bool {
	total := operation.Left.Bare()
	return total.Op != evm.Input && slices.ContainsFunc(operation.Entry.Reads, func(read *evm.Read) bool {
		if slices.ContainsFunc(read.Writes, func(write *evm.Write) bool { return isInput(write.Value) && write.KeyedBy(evm.FromCaller) }) {
			// A limit that its owner sets at will, such as an allowance, is part of no total.
			return false
		}
		for place := range total.Places() {
			if len(place.Keys) < len(read.Keys) || !place.KeyedBy(evm.FromCaller|evm.FromInput) && len(read.Keys) > 0 {
				return slices.ContainsFunc(bounds.Above(operation.Right), func(limit *evm.Term) bool { return limit.Reads(read.Variable) })
			}
		}
		return false
	})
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
	case adminOnly && write != nil && len(write.Keys) > 0 && operation.Op != evm.Cast && (isInput(operation.Left) || isInput(operation.Right)) && operation.Result.Reads(write.Variable):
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

// isBlindDebit reports whether an account's record is reduced although nothing in the call ever tests that record.
func isBlindDebit(operation *evm.Operation, write *evm.Write) bool {
	return operation.Op == evm.Sub && write != nil && write.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromParameter) && !operation.Right.Reads(write.Variable) &&
		operation.Left.Reads(write.Variable) && !slices.ContainsFunc(operation.Entry.Branches, func(branch *evm.Branch) bool {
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
