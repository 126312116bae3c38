// Package arithmetic finds values that a caller can make wrap around, or lose their high bits.
package arithmetic

import (
	"cmp"
	"fmt"
	"slices"

	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed arithmetic.md
var page string

// Rule is arithmetic.
var Rule = &rule.Rule{
	Name: "arithmetic", Page: page, Severity: diag.Warning,
	Kinds: []string{"add", "sub", "mul", "exp", "cast"},
	Evidence: []string{
		"subtraction", "multiplication", "cast", "operand-is-input", "stored", "sent", "admin-only", "related-check",
	},
	Find:        find,
	NeedsSource: true,
	Repairs:     []fix.Proposer{removeUnchecked},
	Goal: func(c *rule.Candidate) *proof.Goal {
		operations := c.Event.Entry.Operations
		if i := slices.IndexFunc(operations, func(o *evm.Operation) bool { return &o.Event == c.Event }); i >= 0 {
			return proof.Wrap(operations[i], c.Cause)
		}
		return nil
	},
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	bitLevel := bitLevelFunctions{}
	for _, entry := range d.Entries {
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
			if d.canWrap(operation) && d.reportWrap(operation) {
				wrapped = append(wrapped, operation.Result)
			}
		}
	}
}

func isSteered(operation *evm.Operation) bool {
	if operation.Entry.Kind == evm.Internal {
		// The callers may bound the arguments, but a function that debits an account is the one to check that account.
		return operation.Right != nil && operation.Right.Bare().Op == evm.Parameter && operation.Entry.Function.Visibility != "private" &&
			isBlindDebit(operation, facts.StoredBy(operation.Entry, operation.Result))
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
		return facts.IsInput(operand.Args[0]) || facts.IsInput(operand.Args[1])
	case evm.CallValue:
		return true
	}
	return operand.Op == evm.Input && !operand.IsInputLength()
}

func (d detector) reportWrap(operation *evm.Operation) bool {
	entry := operation.Entry
	result := operation.Result
	for _, operand := range []*evm.Term{operation.Left, operation.Right} {
		// What a loop sums up is known afterwards by its variable.
		if operand != nil && operand.Op == evm.Carried && operand.Detail == operation.Result {
			result = operand
		}
	}
	write, call, branch := facts.StoredBy(entry, result), facts.SentBy(entry, result), facts.TestedBy(entry, result)
	c := rule.Candidate{Kind: operation.Op.String(), Event: &operation.Event}
	var outcome string
	switch {
	case write != nil:
		outcome, c.Cause, c.Variable = "is stored in "+facts.Quote(write.Name()), &write.Event, write.Variable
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
	c.Message = fmt.Sprintf("A caller can make %s %s, and the wrong result %s.", rule.Excerpt(node, "this arithmetic"), wraps, outcome)
	c.Position, c.Related = rule.Place(c.Event, rule.OutsideHelpers(c.Event), "the value wraps here")
	c.Related = append(c.Related, rule.StepAt(c.Cause, "the result "+outcome))

	direct := isDirect(operation.Left) || isDirect(operation.Right) || isBlindDebit(operation, write)
	trusted := cmp.Or(d.Privileged(c.Event), d.RunsOnce(c.Event))
	related := operation.Op == evm.Sub && d.Consults(c.Event, func(l facts.Literal) bool {
		return !l.Value.Contains(operation.Result) && l.Value.Contains(operation.Left.Bare()) && l.Value.Contains(operation.Right.Bare())
	})
	c.Strength = rule.Textbook
	switch {
	case trusted != "" && movesRecordByInput(operation, write):
		// An admin is trusted with settings, but not with wrapping a holder's balance to any value.
		c.Strength = rule.Arguable
	case trusted != "":
		c.Drop(trusted)
	case operation.Op == evm.Cast && isSplit(operation):
		c.Drop("the other part of the word is used too")
	case !direct && (operation.Op != evm.Cast || !d.isAlsoUsedWhole(operation)):
		c.Drop("no operand is within one step of an argument")
	case operation.Signed && operation.Op != evm.Cast:
		c.Drop("signed values wrap on purpose, as deltas")
	case write == nil && call == nil && (!branch.Check || !hasEffect(operation)):
		c.Drop("fooling the test gains nothing")
	case related && !facts.IsInput(operation.Right):
		c.Drop("a check compares the two operands")
	case write == nil || operation.Op == evm.Cast || related:
		c.Strength = rule.Likely
	}
	c.Flags = rule.Flags{
		"subtraction": operation.Op == evm.Sub, "multiplication": operation.Op == evm.Mul || operation.Op == evm.Exp,
		"cast": operation.Op == evm.Cast, "operand-is-input": direct, "stored": write != nil, "sent": call != nil,
		"admin-only": trusted != "", "related-check": related,
	}
	d.Report(c)
	return c.Dropped == ""
}

// isAlsoUsedWhole reports whether the amount that a cast cuts is paid or credited in full beside it.
func (d detector) isAlsoUsedWhole(cast *evm.Operation) bool {
	isWhole := func(value *evm.Term) bool { return value == cast.Left }
	return slices.ContainsFunc(cast.Entry.Writes, func(write *evm.Write) bool { return isWhole(facts.StepOf(write)) && len(write.Keys) > 0 }) ||
		slices.ContainsFunc(cast.Entry.Calls, func(call *evm.Call) bool {
			payment, pays := facts.PaymentOf(call)
			return pays && isWhole(payment.Amount)
		})
}

func movesRecordByInput(operation *evm.Operation, write *evm.Write) bool {
	byInput := operation.Op != evm.Cast && (facts.IsInput(operation.Left) || facts.IsInput(operation.Right))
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
		if part.Op == evm.Input && (facts.StoredBy(operation.Entry, part) != nil || facts.SentBy(operation.Entry, part) != nil) {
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
	isUpperPart := func(part *evm.Term) bool {
		return part.Op == evm.Shr && part.Args[1].Contains(cast.Left) && (part.Args[1] == cast.Left || part.Args[1].Op == evm.And)
	}
	uses := func(value *evm.Term) bool { return facts.HasPart(value, cast.Left.Sources, isUpperPart) }
	return slices.ContainsFunc(facts.Outcomes(cast.Entry), uses) ||
		slices.ContainsFunc(cast.Entry.Calls, func(call *evm.Call) bool { return uses(call.Data) || uses(call.Target) }) ||
		slices.ContainsFunc(cast.Entry.Operations, func(other *evm.Operation) bool { return other.Op == evm.Cast && isUpperPart(other.Left) })
}
