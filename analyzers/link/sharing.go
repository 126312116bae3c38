package link

import (
	"slices"

	"solward/analyzers/summary"
)

// Sharing returns the contracts whose code runs on the same storage as a contract's: a proxy with its implementation, an
// extension behind a fallback, or a diamond's facets. The contract itself is the first.
func (p *Project) Sharing(contract *summary.Contract) []*summary.Contract {
	if p.sharing == nil {
		p.findSharing()
	}
	others := slices.DeleteFunc(slices.Clone(p.sharing[contract.Ref]), func(other *summary.Contract) bool { return other.Ref == contract.Ref })
	return append([]*summary.Contract{contract}, others...)
}

func (p *Project) findSharing() {
	p.sharing = map[summary.Ref][]*summary.Contract{}
	p.need(pathsOf(p.implementers["fallback"])...)
	for _, ref := range p.implementers["fallback"] {
		if front := p.Contract(ref); front != nil && front.Forwarding() != nil && p.sharing[ref] == nil {
			group := p.groupOf(front)
			for _, member := range group {
				if p.sharing[member.Ref] == nil {
					p.sharing[member.Ref] = group
				}
			}
		}
	}
}

// groupOf returns a contract that forwards calls, and those that it forwards them to.
func (p *Project) groupOf(front *summary.Contract) []*summary.Contract {
	group := []*summary.Contract{front}
	if behind := p.bind(front, front.Forwarding().To, false); behind != nil && behind != front {
		return append(group, behind)
	}
	if len(front.Layout) > 0 {
		group = append(group, p.withLayoutOf(front)...)
	}
	if len(front.Namespaces) == 0 {
		return group
	}
	paths := p.Paths()
	p.need(paths...)
	users := map[string][]*summary.Contract{}
	for _, path := range paths {
		for _, contract := range p.files[path].Contracts {
			for _, slot := range contract.Namespaces {
				users[slot] = append(users[slot], contract)
			}
		}
	}
	isMember := map[*summary.Contract]bool{}
	for _, member := range group {
		isMember[member] = true
	}
	for i := 0; i < len(group); i++ {
		for _, slot := range group[i].Namespaces {
			for _, facet := range users[slot] {
				if !isMember[facet] && !facet.IsAbstract && !facet.IsLibrary {
					isMember[facet], group = true, append(group, facet)
				}
			}
			delete(users, slot)
		}
	}
	return group
}

// withLayoutOf returns the contracts with just the state variables of another, or else the only one that starts with them.
func (p *Project) withLayoutOf(front *summary.Contract) []*summary.Contract {
	var same, longer []*summary.Contract
	heirs := p.heirs[front.Layout[0].Name]
	p.need(pathsOf(heirs)...)
	for _, ref := range heirs {
		switch other := p.Contract(ref); {
		case other == nil || other == front || len(other.Layout) < len(front.Layout):
		case slices.Equal(other.Layout, front.Layout):
			same = append(same, other)
		case slices.Equal(other.Layout[len(other.Layout)-len(front.Layout):], front.Layout):
			longer = append(longer, other)
		}
	}
	if len(same) == 0 && len(longer) == 1 {
		return longer
	}
	return same
}

// behindFallback finds the callee where no one contract has all of an address's functions, but several that share storage do.
func (p *Project) behindFallback(from *summary.Contract, call *summary.Call) Entry {
	if p.implementers["fallback"] == nil || p.implementers[call.Name] == nil {
		return Entry{}
	}
	var group []*summary.Contract
	if bound := p.Bind(from, call.To); bound != nil {
		group = p.Sharing(bound)
	} else {
		group = p.groupOfType(from, call.To)
	}
	var found Entry
	for _, member := range group {
		if entry := p.entryOf(member, call); entry.Function != nil && found.Function != nil {
			return Entry{}
		} else if entry.Function != nil {
			found = entry
		}
	}
	return found
}

// groupOfType returns the only group that has all the functions of an address's interface, which no contract has alone.
func (p *Project) groupOfType(from *summary.Contract, address *summary.Address) (found []*summary.Contract) {
	if len(address.Types) == 0 {
		return nil
	}
	t := from.Type(address.Types[0])
	isMissing := func(name string) bool { return p.implementers[name] == nil }
	if t == nil || !t.IsDistinct || address.IsListed && t.IsToken || len(t.Names) == 0 || slices.ContainsFunc(t.Names, isMissing) || len(p.implementing(t.Names)) > 0 {
		return nil
	}
	p.need(pathsOf(p.implementers["fallback"])...)
	for _, ref := range p.implementers["fallback"] {
		front := p.Contract(ref)
		if front == nil {
			return nil
		}
		group := p.Sharing(front)
		if slices.ContainsFunc(t.Selectors, func(selector uint32) bool {
			return !slices.ContainsFunc(group, func(member *summary.Contract) bool { return member.Selected(selector) != nil })
		}) {
			continue
		}
		if found != nil && !slices.Contains(found, front) {
			return nil
		}
		found = group
	}
	return found
}
