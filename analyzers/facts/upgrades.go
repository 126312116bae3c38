package facts

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
	"solward/solc"
)

// IsDeployable reports whether the code is all there is: that of a contract which is not abstract, and was analysed in full.
func (c *Contract) IsDeployable() bool {
	isWhole := !slices.ContainsFunc(c.Entries, func(entry *evm.Entry) bool { return entry.Err != nil })
	if c.Definition == nil {
		return isWhole
	}
	hasStub := slices.ContainsFunc(c.Runtime.Map, func(mapping solc.Mapping) bool { return mapping.Stub })
	return isWhole && !hasStub && len(c.Rescues) == 0 && c.Definition.Variant == "contract" && !c.Definition.Abstract
}

// HasHeir reports whether another contract of the same file inherits from this one, and so may add what it lacks.
func (c *Contract) HasHeir() bool {
	return c.Definition != nil && c.Definition.Parent != nil && slices.ContainsFunc(c.Definition.Parent.Children, func(other *solc.Node) bool {
		return other != c.Definition && slices.Contains(other.Bases, c.Definition)
	})
}

// Gates returns the write that closes each initializer, in the order of the entry points.
func (c *Contract) Gates() (gates []*evm.Write) {
	for _, entry := range c.External {
		// Of several marks the first is the outermost. One that only skips a step does not make the function run once.
		gate := first(c.LastingWrites(entry), func(write *evm.Write) bool {
			return c.Gate(&write.Event) == write && slices.ContainsFunc(entry.Branches, func(check *evm.Branch) bool {
				return check.Required.Reads(write.Variable) && !slices.ContainsFunc(EnclosingTests(&check.Event), func(l Literal) bool {
					return HasPlace(l.Value, func(place *evm.Place) bool { return place.Address != write.Address })
				})
			})
		})
		if gate != nil && (c.IsVersioned(gate) || c.Initializer(entry) != nil) {
			gates = append(gates, gate)
		}
	}
	return gates
}

// Forwarding returns the delegatecall with which a proxy passes on the calls that it does not know, or nil.
func (c *Contract) Forwarding() *evm.Call {
	for _, entry := range c.External {
		if call := first(entry.Calls, func(call *evm.Call) bool { return call.IsDelegate() && !call.HasSelector }); call != nil && !entry.HasSelector {
			return call
		}
	}
	return nil
}

// IsProxySlot reports whether a variable is one of those of EIP-1967.
func IsProxySlot(variable *evm.Variable) bool {
	return variable.Slot != nil && variable.Slot.Op == evm.Const && standards.IsProxySlot(&variable.Slot.Value)
}

// Upgradeable returns what shows that the contract is meant to run behind a proxy or a clone, if anything does.
func (c *Contract) Upgradeable() Reason {
	if c.Forwarding() != nil {
		return ""
	}
	for _, gate := range c.Gates() {
		if gate.Bits <= 64 && c.IsDisabled(gate) && c.isShutByConstructor(gate) {
			return Because("its constructor disables %s", gate.Entry)
		}
		if c.IsVersioned(gate) {
			return Because("%s stands in for a constructor", gate.Entry)
		}
	}
	return When(slices.ContainsFunc(c.Variables, func(variable *evm.Variable) bool { return IsProxySlot(variable) && len(variable.Writes) > 0 }),
		"it can upgrade its proxy")
}

// isShutByConstructor tells a mark that only says "initialized" from a stage that the constructor opens.
func (c *Contract) isShutByConstructor(gate *evm.Write) bool {
	return slices.ContainsFunc(gate.Writes, func(write *evm.Write) bool {
		return write.Entry.Kind == evm.Constructor && write.Value.Op == evm.Const && gate.Value.Op == evm.Const && !write.Value.Value.Lt(&gate.Value.Value)
	})
}

// IsVersioned reports whether a gate is that of a library's initializer, which serves a contract through all its versions.
func (c *Contract) IsVersioned(gate *evm.Write) bool {
	return gate.Bits <= 64 && (asksIfUnderConstruction(gate.Entry) || c.marksInitializing(gate))
}

// marksInitializing recognises the libraries' initializers, which raise a second flag in the same slot while they run.
func (c *Contract) marksInitializing(gate *evm.Write) bool {
	return slices.ContainsFunc(gate.Entry.Writes, func(write *evm.Write) bool {
		return write.Address == gate.Address && write.Variable != gate.Variable && write.Bits <= FlagBits && c.IsLock(gate.Entry, write.Variable)
	})
}

func asksIfUnderConstruction(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		return !branch.Generated && HasPart(branch.Condition, evm.FromChain, func(part *evm.Term) bool {
			return part.Op == evm.Op(vm.EXTCODESIZE) && (IsThis(part.Detail) || len(part.Args) > 0 && IsThis(part.Args[0]))
		}) && branch.Condition.From(evm.FromStorage)
	})
}
