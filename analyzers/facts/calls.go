package facts

import (
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// Known returns the well-known function that a call names, or nil.
func Known(call *evm.Call) *standards.Function {
	if !call.HasSelector {
		return nil
	}
	return standards.Find(call.Selector)
}

// Does reports whether a call names a well-known function with one of the actions.
func Does(call *evm.Call, actions ...standards.Action) bool {
	known := Known(call)
	return known != nil && slices.Contains(actions, known.Action)
}

// Implements reports whether an entry point is a well-known function with one of the actions.
func Implements(entry *evm.Entry, actions ...standards.Action) bool {
	known := standards.Find(entry.Selector)
	return entry.HasSelector && known != nil && slices.Contains(actions, known.Action)
}

// Arguments returns a call's arguments by the types of its standard, or else of its source.
func Arguments(call *evm.Call) []evm.Argument {
	if known := Known(call); known != nil {
		return call.ArgumentsAs(known.Signature)
	}
	return call.Arguments()
}

// Words returns the single values among a call's arguments, however deep they lie.
func Words(call *evm.Call) []*evm.Term { return evm.Leaves(Arguments(call)) }

// InRole returns the values that a call of a well-known function passes in a role. An array gives its elements, if they are known.
func InRole(call *evm.Call, role standards.Role) (values []*evm.Term) {
	if known := Known(call); known != nil {
		for i, argument := range Flattened(Arguments(call)) {
			if known.Arguments[i] == role {
				values = append(values, evm.Leaves([]evm.Argument{argument})...)
			}
		}
	}
	return values
}

// Argument returns the first value that a call passes in a role, or nil.
func Argument(call *evm.Call, role standards.Role) *evm.Term {
	return first(InRole(call, role), func(*evm.Term) bool { return true })
}

// Flattened puts the members of each struct in its place.
func Flattened(arguments []evm.Argument) (flat []evm.Argument) {
	for _, argument := range arguments {
		if strings.HasSuffix(argument.Type, ")") {
			flat = append(flat, Flattened(argument.Items)...)
		} else {
			flat = append(flat, argument)
		}
	}
	return flat
}

// IsView reports whether a call cannot change state, or the source or a standard declares that its callee does not.
// Before 0.5 the call of a view is still a CALL.
func IsView(call *evm.Call) bool {
	if call.IsStatic() {
		return true
	}
	if call.Entry.Contract.Definition == nil {
		return Known(call) != nil && Known(call).IsView
	}
	callee := call.Callee()
	return callee != nil && (callee.Kind == "VariableDeclaration" || callee.Mutability == "view" || callee.Mutability == "pure")
}

// A Payment moves Ether or tokens.
type Payment struct {
	// Token is nil for Ether. From is nil when the contract pays out of its own holdings. For a non-fungible token, Amount is the item.
	Token, From, To, Amount *evm.Term
}

// PaymentOf returns what a call moves, if it sends Ether or is a standard transfer.
func PaymentOf(call *evm.Call) (Payment, bool) {
	if call.Op != vm.CALL {
		return Payment{}, false
	}
	if !Does(call, standards.Transfer, standards.SignedTransfer) {
		return Payment{To: call.Target, Amount: call.Value}, call.SendsEther()
	}
	payment := Payment{Argument(call, standards.Token), Argument(call, standards.From), Argument(call, standards.To), Argument(call, standards.Amount)}
	if payment.Token == nil {
		payment.Token = call.Target
	}
	if payment.Amount == nil {
		payment.Amount = Argument(call, standards.Item)
	}
	if IsThis(payment.From) {
		payment.From = nil
	}
	return payment, payment.Amount != nil
}

// Pays reports whether a call moves Ether or tokens.
func Pays(call *evm.Call) bool {
	_, pays := PaymentOf(call)
	return pays
}

// PullsFromCaller reports whether a call takes tokens from the caller.
func PullsFromCaller(call *evm.Call) bool {
	payment, pays := PaymentOf(call)
	return pays && payment.From.From(evm.FromCaller)
}

// CallsBehind returns the calls whose results flow into a value.
func CallsBehind(value *evm.Term) (calls []*evm.Call) {
	for part := range value.Parts(evm.FromCall) {
		if part.Op == evm.Result && !part.Call.IsPrecompile() && !slices.Contains(calls, part.Call) {
			calls = append(calls, part.Call)
		}
	}
	return calls
}

// Answers reports whether what a call returned flows into a value.
func Answers(call *evm.Call, value *evm.Term) bool { return slices.Contains(CallsBehind(value), call) }

// IsOwnBalance reports whether a value is the Ether, or the tokens of one kind, that the contract holds.
func IsOwnBalance(value *evm.Term) bool {
	value = value.Bare()
	return value.Op == evm.Balance && IsThis(value.Detail) || value.Op == evm.Result && MeasuresOwnBalance(value.Call)
}

// MeasuresOwnBalance reports whether a call asks a token what the contract holds.
func MeasuresOwnBalance(call *evm.Call) bool {
	return Does(call, standards.Holdings) && IsThis(Argument(call, standards.Account))
}

// OwnBalancesIn returns the measures of the contract's holdings that flow into a value.
func OwnBalancesIn(value *evm.Term) (measures []*evm.Term) {
	for part := range value.Parts(evm.FromBalance | evm.FromCall) {
		if part == part.Bare() && IsOwnBalance(part) {
			measures = append(measures, part)
		}
	}
	return measures
}

// MustSucceed reports whether the entry point reverts if a call fails.
func MustSucceed(call *evm.Call) bool {
	return slices.ContainsFunc(call.Entry.Branches, func(branch *evm.Branch) bool {
		return branch.Required != nil && slices.Contains(branch.Required.Conjuncts(), call.Success)
	})
}
