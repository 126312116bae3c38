package link

import (
	"slices"

	"solward/analyzers/facts"
	"solward/analyzers/summary"
)

// maxHops bounds the contracts on one way, which keeps linking linear in the size of the project.
const maxHops = 4

// A Step is one place, in any contract, on the way that explains a finding.
type Step struct {
	Site    summary.Site
	Message string
}

// isSealed reports whether all the code that a call runs is known, and gives nobody else control.
func (p *Project) isSealed(from *summary.Contract, call *summary.Call) bool {
	if call.Reach == facts.Sealed {
		return true
	}
	callee := p.Callee(from, call)
	if !p.isCertain(callee) {
		return false
	}
	sealed, known := p.sealed[callee.Function]
	if !known {
		// A cycle finds this answer, and every function on it or before it keeps it.
		p.sealed[callee.Function] = false
		sealed = true
		for i := range callee.Calls {
			sealed = sealed && p.isSealed(callee.Contract, &callee.Calls[i])
		}
		p.sealed[callee.Function] = sealed
	}
	return sealed
}

type handover struct {
	function *summary.Function
	say      summary.Flow
	hops     int
}

// handsOver returns the way on which an entry point runs the code of an account that an outsider has a say in, or nil.
func (p *Project) handsOver(entry Entry, say summary.Flow, hops int) []Step {
	if entry.Function == nil || hops == maxHops {
		return nil
	}
	key := handover{entry.Function, say, hops}
	way, known := p.handovers[key]
	for i := 0; !known && way == nil && i < len(entry.Calls); i++ {
		call := &entry.Calls[i]
		if call.Reach == facts.Sealed || call.IsView {
			continue
		}
		if callee := p.Callee(entry.Contract, call); callee.Function != nil {
			if rest := p.handsOver(callee, call.Passing(say), hops+1); rest != nil {
				way = append([]Step{{call.Site, entry.Title() + " calls " + callee.Title()}}, rest...)
			}
		} else if call.Reach == facts.HandedOver && call.Party&say != 0 {
			way = []Step{{call.Site, entry.Title() + " runs the outsider's code here"}}
		}
	}
	p.handovers[key] = way
	return way
}

// A Drive is a chain of calls from an entry point that outsiders can call to one that they cannot.
type Drive []Edge

// Start returns the entry point that an outsider calls.
func (d Drive) Start() Entry { return d[0].From }

// Say returns what the outsider has a say in, among the arguments of the last call.
func (d Drive) Say() summary.Flow { return d.passing(summary.Everything) }

func (d Drive) passing(say summary.Flow) summary.Flow {
	for _, edge := range d {
		say = edge.Passing(say)
	}
	return say
}

func (d Drive) isLocked() bool {
	return slices.ContainsFunc(d, func(edge Edge) bool { return edge.IsLocked })
}

func (d Drive) steps() (steps []Step) {
	for i, edge := range d {
		message := edge.From.Title() + " calls `" + edge.Name + "`"
		if i == 0 {
			message = "an outsider can call " + edge.From.Title() + ", which calls `" + edge.Name + "`"
		}
		steps = append(steps, Step{edge.Site, message})
	}
	return steps
}

// maxDrives is how many ways to one entry point are looked at.
const maxDrives = 64

// Drives returns the ways in which outsiders can have a sibling call an entry point, the shortest first.
func (p *Project) Drives(callee Entry) (drives []Drive) {
	seen := map[*summary.Function]bool{callee.Function: true}
	type partial struct {
		callee Entry
		rest   Drive
	}
	for work := []partial{{callee, nil}}; len(work) > 0; work = work[1:] {
		for _, edge := range p.Callers(work[0].callee) {
			if len(drives)+len(seen) > maxDrives {
				return drives
			}
			if edge.From.Signature == summary.Constructor || edge.From.RunsOnce || !p.MayCall(edge.From.Contract, work[0].callee) {
				continue
			}
			switch drive := append(Drive{edge}, work[0].rest...); {
			case !edge.Access.IsPrivileged() && !edge.From.IsView:
				drives = append(drives, drive)
			case !seen[edge.From.Function] && len(drive) < maxHops:
				seen[edge.From.Function], work = true, append(work, partial{edge.From, drive})
			}
		}
	}
	return drives
}

// MayCall is false if an entry point admits only other contracts. Else a sibling that calls it is taken to have the right.
func (p *Project) MayCall(caller *summary.Contract, callee Entry) bool {
	return callee.IsView || slices.ContainsFunc(callee.Ways(), func(way summary.Way) bool {
		return !slices.ContainsFunc(callee.ChecksOf(way), func(check summary.Check) bool {
			admitted := p.Bind(callee.Contract, check.Account)
			return admitted != nil && !slices.Contains(caller.Bases, admitted.Ref) && !slices.Contains(p.Sharing(admitted), caller)
		})
	})
}
