package rules

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/solc"
)

// A reach says how easily an attacker gets to run code during a call.
type reach int

const (
	// sealed calls cannot come back.
	sealed reach = iota
	// trusted calls go to a contract that only an admin chooses.
	trusted
	// informed calls go to such a contract too, but tell it of an account that the caller chooses.
	informed
	// hooked calls move a fixed token to or from such an account, and some tokens notify it.
	hooked
	// handedOver calls run the attacker's own code.
	handedOver
)

func (p *pass) reachOf(call *evm.Call) reach {
	switch {
	case call.IsStatic() || call.HasOnlyStipend():
		return sealed
	case call.Target == nil:
		return p.reachOfCreation(call)
	case call.Target.Bare().Op == evm.This || p.hasHarmlessCode(call.Target):
		return sealed
	case call.DeclaredView() && (!call.Target.From(evm.FromCaller|evm.FromInput) || p.isVetted(call)):
		// Before 0.5 nothing enforces a view, but only an attacker's contract would lie about it.
		return sealed
	case p.isChosen(call.Target) && !p.isVetted(call):
		return handedOver
	}
	if payment, ok := call.Payment(); ok && payment.Token != nil && (p.isChosen(payment.To) || payment.From != nil && p.isChosen(payment.From)) {
		if call.NotifiesRecipient() && p.isChosen(payment.To) {
			return handedOver
		}
		return hooked
	}
	if slices.ContainsFunc(call.Args, (*evm.Term).IsSender) {
		return informed
	}
	return trusted
}

// isVetted reports whether a caller names the contract to call, but only from a list that an admin keeps.
// A listed account that is merely paid is a user like any other.
func (p *pass) isVetted(call *evm.Call) bool {
	if !call.HasSelector || !isInput(call.Target) {
		return false
	}
	for condition := range call.Conditions.All() {
		test, holds := condition.Term.Tested()
		if test.IsLogical() || !evm.IsMembershipTest(test, holds) {
			continue
		}
		for place := range test.Places() {
			if len(place.Keys) == 1 && place.Keys[0].Bare() == call.Target.Bare() && !p.IsOpen(place.Variable) {
				return true
			}
		}
	}
	return false
}

// reachOfCreation judges a constructor, which is known code unless assembly deploys the caller's.
func (p *pass) reachOfCreation(call *evm.Call) reach {
	created := createdContract(call.Syntax())
	switch {
	case created != nil && !callsOut(created, true):
		return sealed
	case created == nil && call.Data.Bare().Op == evm.Input:
		return handedOver
	case p.isChosen(call.Data):
		return informed
	}
	return trusted
}

// hasHarmlessCode reports whether an address only ever holds contracts that this one creates and that call nobody.
func (p *pass) hasHarmlessCode(target *evm.Term) bool {
	var values []*solc.Node
	switch target = target.Bare(); target.Op {
	case evm.Success:
		values = append(values, target.Call.Syntax())
	case evm.Immutable:
		if target.Node.Variant == "library" {
			return !callsOut(target.Node, false)
		}
		values = assignedValues(target.Node)
	case evm.Stored:
		for _, write := range target.Place.Writes {
			value := write.Value.Bare()
			if value.Op != evm.Success {
				return false
			}
			values = append(values, value.Call.Syntax())
		}
	}
	return len(values) > 0 && !slices.ContainsFunc(values, func(value *solc.Node) bool {
		created := createdContract(value)
		return created == nil || callsOut(created, false)
	})
}

// assignedValues returns the expressions that an immutable variable is given.
func assignedValues(variable *solc.Node) []*solc.Node {
	values := variable.All("value")
	for node := range variable.Parent.Walk() {
		if left := node.Child("leftHandSide"); left != nil && left.Declaration == variable {
			values = append(values, node.Child("rightHandSide"))
		}
	}
	return values
}

// createdContract returns the contract that a "new" in an expression deploys, or nil.
func createdContract(expression *solc.Node) *solc.Node {
	for node := range expression.Walk() {
		if name := node.Child("typeName"); node.Kind == "NewExpression" && name != nil {
			return name.Declaration
		}
	}
	return nil
}

// callsOut reports whether a contract's source, or its constructors' alone, may call another contract.
func callsOut(contract *solc.Node, constructorsOnly bool) bool {
	for _, base := range contract.Bases {
		for _, member := range base.Children {
			if constructorsOnly && member.Variant != "constructor" {
				continue
			}
			for node := range member.Walk() {
				if mayCallOut(node) {
					return true
				}
			}
		}
	}
	return false
}

func mayCallOut(node *solc.Node) bool {
	switch callee := node.Declaration; {
	case node.Kind == "InlineAssembly":
		return strings.Contains(node.Span.Text(), "call(")
	case node.Kind != "MemberAccess":
		return false
	case callee == nil:
		return node.Name == "call" || node.Name == "delegatecall" || node.Name == "callcode"
	default:
		changesState := callee.Kind == "FunctionDefinition" && callee.Mutability != "view" && callee.Mutability != "pure"
		return changesState && node.Child("expression").Name != "super"
	}
}
