package facts

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
	"solward/solc"
)

// A Reach says how easily an outsider gets to run code during a call.
type Reach int

// The reaches, from the least.
const (
	// Sealed calls cannot come back.
	Sealed Reach = iota
	// Trusted calls go to a contract that only an admin chooses.
	Trusted
	// Informed calls go to such a contract too, but tell it of an account that the caller chooses.
	Informed
	// Hooked calls move a fixed token to or from such an account, and some tokens notify it.
	Hooked
	// HandedOver calls run the outsider's own code.
	HandedOver
)

func (r Reach) String() string {
	return [...]string{"sealed", "trusted", "informed", "hooked", "handed over"}[r]
}

// ReachOf says whether an outsider's code can run during a call.
func (c *Contract) ReachOf(call *evm.Call) Reach {
	switch {
	case call.IsStatic() || call.HasOnlyStipend():
		return Sealed
	case call.Target == nil:
		return c.reachOfCreation(call)
	case IsThis(call.Target) || c.HasHarmlessCode(call.Target) || c.isOwnCreation(call):
		return Sealed
	case IsView(call) && (!call.Target.From(evm.FromCaller|evm.FromInput) || c.isListed(call)):
		// Before 0.5 nothing enforces a view, but only an attacker's contract would lie about it.
		return Sealed
	case c.IsChosen(call.Target) && !c.isListed(call), c.forwardsChosenData(call):
		return HandedOver
	}
	if call.IsDelegate() && call.Callee() != nil && paysInSource(call.Callee()) && slices.ContainsFunc(c.Atoms(call.Data), c.isChosenAccount) {
		return Hooked
	}
	isPicked := func(token *evm.Term) bool { return c.Picks(token, &call.Event) }
	if Does(call, standards.Swap, standards.Liquidity) && slices.ContainsFunc(InRole(call, standards.Token), isPicked) {
		// The exchange runs the code of a token that the caller has written.
		return HandedOver
	}
	isParty := func(role standards.Role) bool { return slices.ContainsFunc(InRole(call, role), c.IsChosen) }
	switch known := Known(call); {
	case known != nil && known.Notifies && isParty(standards.To), Does(call, standards.Swap) && isParty(standards.To) && paysEther(known):
		return HandedOver
	case Does(call, standards.Transfer, standards.SignedTransfer) && (isParty(standards.To) || isParty(standards.From)):
		return Hooked
	case slices.ContainsFunc(Words(call), IsSender):
		return Informed
	}
	return Trusted
}

// isOwnCreation reports whether a call sets up a contract that was just deployed from fixed code, and names no contract of the caller's choice.
func (c *Contract) isOwnCreation(call *evm.Call) bool {
	target := call.Target.Bare()
	return target.Op == evm.Success && c.reachOfCreation(target.Call) != HandedOver &&
		!slices.ContainsFunc(Words(call), func(word *evm.Term) bool { return word.Bits == AddressBits && c.Picks(word, &call.Event) })
}

// ConcernsCaller reports whether a linked library is told who the caller is, or its code asks.
func ConcernsCaller(call *evm.Call) bool {
	return call.Data.From(evm.FromCaller) || reachesSyntax(call.Callee(), NamesCaller)
}

// paysInSource reports whether a linked library's function makes a low-level call, as it does to send Ether or tokens.
func paysInSource(function *solc.Node) bool {
	return function.Parent.Variant == "library" && reachesSyntax(function, func(node *solc.Node) bool {
		return node.Kind == "MemberAccess" && node.Declaration == nil && node.Name == "call"
	})
}

func (c *Contract) isChosenAccount(atom *evm.Term) bool {
	return atom.Op == evm.Stored && atom.Bits == AddressBits && len(atom.Place.Keys) > 0 && c.IsOpen(atom.Place.Variable)
}

// reachesSyntax reports whether some piece of a function, or of those that it names, matches.
func reachesSyntax(function *solc.Node, matches func(*solc.Node) bool) bool {
	pending := []*solc.Node{function}
	for i := 0; i < len(pending); i++ {
		for node := range pending[i].Walk() {
			if matches(node) {
				return true
			}
			if named := node.Declaration; named.Child("body") != nil && !slices.Contains(pending, named) {
				pending = append(pending, named)
			}
		}
	}
	return false
}

func paysEther(swap *standards.Function) bool {
	return strings.Contains(swap.Signature, "ForETH") || strings.Contains(swap.Signature, "ForExactETH")
}

// forwardsChosenData reports whether the caller writes the whole input of a call, as for an aggregator, which runs what it is told to.
func (c *Contract) forwardsChosenData(call *evm.Call) bool {
	return !call.IsDelegate() && c.PicksData(call)
}

// PicksData reports whether the caller picks the selector of a call, and so all that it asks for.
func (c *Contract) PicksData(call *evm.Call) bool {
	return !call.HasSelector && c.Picks(call.Data.Pieces()[0], &call.Event)
}

// isListed reports whether the caller names the contract to call, but only from a list that an admin keeps. That also holds
// for one that was stored from such a list. A listed account that is merely paid is a user like any other.
func (c *Contract) isListed(call *evm.Call) bool {
	if !call.HasSelector || call.Target.From(evm.FromCaller|evm.FromOrigin|evm.FromParameter) {
		return false
	}
	return !c.Steers(call.Target, &call.Event) && !HasPlace(call.Target, func(place *evm.Place) bool {
		return slices.ContainsFunc(c.Openers(place), func(write *evm.Write) bool {
			return write.Value.From(evm.FromCaller|evm.FromOrigin) || c.Steers(write.Value, &write.Event)
		})
	})
}

// reachOfCreation judges a constructor, which is known code unless assembly deploys the caller's.
func (c *Contract) reachOfCreation(call *evm.Call) Reach {
	created := createdContract(call.Syntax())
	switch {
	case created != nil && !callsOut(created, true):
		return Sealed
	case created == nil && call.Data.Bare().Op == evm.Input:
		return HandedOver
	case c.IsChosen(call.Data):
		return Informed
	}
	return Trusted
}

// HasHarmlessCode reports whether an address only ever holds contracts that this one creates and that call nobody.
func (c *Contract) HasHarmlessCode(target *evm.Term) bool {
	var values []*solc.Node
	switch target = target.Bare(); target.Op {
	case evm.Success:
		values = append(values, target.Call.Syntax())
	case evm.Immutable:
		if target.Node.Variant == "library" {
			return !callsOut(target.Node, false)
		}
		values = AssignedValues(target.Node)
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

// AssignedValues returns the expressions that a variable is given.
func AssignedValues(variable *solc.Node) []*solc.Node {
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
