package link

import (
	"slices"

	"solward/analyzers/summary"
)

// Callee returns the entry point that a contract's call runs, or the zero Entry.
func (p *Project) Callee(from *summary.Contract, call *summary.Call) Entry {
	callee, known := p.callees[call]
	if !known {
		callee = p.entryOf(p.Bind(from, call.To), call)
		if callee.Function == nil && call.To != nil && call.Selector != 0 {
			callee = p.behindFallback(from, call)
		}
		p.callees[call] = callee
	}
	return callee
}

func (p *Project) entryOf(contract *summary.Contract, call *summary.Call) Entry {
	if contract == nil {
		return Entry{}
	}
	function := contract.Selected(call.Selector)
	if call.IsCreation {
		function = contract.Function(summary.Constructor)
	}
	if function == nil {
		return Entry{}
	}
	return Entry{contract, function}
}

// Bind returns the one contract that can stand behind an address, or nil. It goes by what the address is given, then by
// its declared types, and then by what the project passes to the constructor or the initializer that sets it.
func (p *Project) Bind(from *summary.Contract, address *summary.Address) *summary.Contract {
	return p.bind(from, address, true)
}

func (p *Project) bind(from *summary.Contract, address *summary.Address, followsArguments bool) *summary.Contract {
	if address == nil {
		return nil
	}
	isCreated := func(source summary.Source) bool { return source.Created != nil }
	if len(address.Given) > 0 && !slices.ContainsFunc(address.Given, func(source summary.Source) bool { return !isCreated(source) }) {
		return agreed(address.Given, func(source summary.Source) *summary.Contract { return p.Contract(*source.Created) })
	}
	declared := p.byType(from, address.Types, address.IsListed)
	if declared != nil || len(address.Given) == 0 {
		return declared
	}
	return agreed(address.Given, func(source summary.Source) *summary.Contract {
		if found := p.bySource(from, source, address.IsListed); found != nil || source.Setter == "" || !followsArguments {
			return found
		}
		return p.byArgument(from, source)
	})
}

// agreed returns the contract that every item leads to, or nil.
func agreed[T any](items []T, bind func(T) *summary.Contract) (found *summary.Contract) {
	for _, item := range items {
		next := bind(item)
		if next == nil || found != nil && next != found {
			return nil
		}
		found = next
	}
	return found
}

func (p *Project) bySource(from *summary.Contract, source summary.Source, isListed bool) *summary.Contract {
	if source.Created != nil {
		return p.Contract(*source.Created)
	}
	return p.byType(from, source.Types, isListed)
}

// byType takes the first type that has one implementation. A token from a list may be any token at all.
func (p *Project) byType(from *summary.Contract, types []summary.Ref, isListed bool) *summary.Contract {
	for _, ref := range types {
		if described := from.Type(ref); described != nil && (!isListed || !described.IsToken) {
			if found := p.implementationOf(described); found != nil {
				return found
			}
		}
	}
	return nil
}

// setUps holds the project's calls of one name by their callee. Unknown holds the selectors of those that have none.
type setUps struct {
	byCallee map[summary.Ref][]Edge
	unknown  map[uint32]bool
	isBroken bool
}

func (p *Project) setUpsNamed(name string) *setUps {
	if p.setUps[name] == nil {
		found := &setUps{byCallee: map[summary.Ref][]Edge{}, unknown: map[uint32]bool{}}
		for _, edge := range p.named(name) {
			if to := p.bind(edge.From.Contract, edge.To, false); to != nil {
				found.byCallee[to.Ref] = append(found.byCallee[to.Ref], edge)
			} else {
				found.unknown[edge.Selector] = true
			}
		}
		found.isBroken = slices.ContainsFunc(p.calling(name), func(path string) bool { return p.files[path].IsBroken })
		p.setUps[name] = found
	}
	return p.setUps[name]
}

// byArgument returns the contract that all of the project's own calls of a constructor or an initializer pass.
func (p *Project) byArgument(contract *summary.Contract, source summary.Source) *summary.Contract {
	setter := contract.Function(source.Setter)
	if setter == nil {
		return nil
	}
	name := setter.Name()
	if source.Setter == summary.Constructor {
		name = contract.Name
	}
	// A call whose callee is not known may be one of them.
	all := p.setUpsNamed(name)
	if all.isBroken || all.unknown[setter.Selector] {
		return nil
	}
	calls := slices.DeleteFunc(slices.Clone(all.byCallee[contract.Ref]), func(edge Edge) bool { return edge.Selector != setter.Selector })
	return agreed(calls, func(edge Edge) *summary.Contract {
		for _, passed := range edge.Passes {
			if passed.Index == source.Index {
				return p.bySource(edge.From.Contract, passed.Source, false)
			}
		}
		return nil
	})
}

// implementationOf returns the only contract of a type that the project can deploy, or nil.
func (p *Project) implementationOf(t *summary.Type) *summary.Contract {
	found, known := p.implementations[t.Ref]
	if known {
		return found
	}
	candidates := p.heirs[t.Name]
	if t.IsInterface && t.IsDistinct {
		candidates = slices.Concat(candidates, p.implementing(t.Names))
	}
	p.need(pathsOf(candidates)...)
	for _, ref := range candidates {
		contract := p.Contract(ref)
		fits := contract != nil && isOfType(contract, t)
		if contract == nil || !fits && p.files[ref.Path].IsBroken || fits && (contract.IsTemplate || found != nil && found != contract) {
			found = nil
			break
		}
		if fits {
			found = contract
		}
	}
	p.implementations[t.Ref] = found
	return found
}

func isOfType(contract *summary.Contract, t *summary.Type) bool {
	switch {
	case contract.IsAbstract:
		return false
	case slices.Contains(contract.Bases, t.Ref):
		return true
	case !t.IsInterface || !t.IsDistinct:
		return false
	}
	// Where two files each hold a copy of everything, a contract belongs to the interface of its own file.
	hasOwnCopy := slices.ContainsFunc(contract.Bases, func(base summary.Ref) bool { return base.Name == t.Name && base.Path == contract.Path })
	return !hasOwnCopy && !slices.ContainsFunc(t.Selectors, func(selector uint32) bool { return contract.Selected(selector) == nil })
}
