package reentrancy

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	var all []rule.Candidate
	// unlocked holds the way back of each call that is made under a lock.
	unlocked := map[*evm.Event]*evm.Entry{}
	for _, entry := range p.Entries {
		if entry.Kind == evm.Constructor {
			continue
		}
		var found []rule.Candidate
		for _, call := range entry.Calls {
			reach := d.ReachOf(call)
			if reach == facts.Sealed {
				continue
			}
			if worst, isExposed := d.worstExposure(call, reach); isExposed {
				found = append(found, d.describe(call, reach, worst))
				if worst.wayBack != entry && d.ReentryAt(call, worst.write.Place).Barred(entry) != "" {
					unlocked[&call.Event] = worst.wayBack
				}
			}
			if reach >= facts.Hooked && entry.Kind == evm.External {
				found = append(found, d.outsideState(call, reach)...)
			}
		}
		all = append(all, keepStrongest(found)...)
	}
	for i := range all {
		all[i].Drop(sharesMissingLock(i, all, unlocked))
		d.Report(all[i])
	}
	d.checkForeignPools()
}

// keepStrongest drops all but one candidate of an entry point, since one lock repairs them all.
func keepStrongest(found []rule.Candidate) []rule.Candidate {
	kept := slices.Clone(found)
	for i, c := range found {
		for j, other := range found {
			order := cmp.Or(cmp.Compare(other.Weight(), c.Weight()), other.Severity.Compare(c.Severity), i-j)
			kept[i].Drop(rule.Repeated.Unless(other.Dropped != "" || order <= 0 || other.Span == c.Span))
		}
	}
	return kept
}

// sharesMissingLock says that a locked function is exposed only by another that lacks the lock, and that this is reported.
func sharesMissingLock(index int, all []rule.Candidate, unlocked map[*evm.Event]*evm.Entry) facts.Reason {
	c, wayBack := all[index], unlocked[all[index].Event]
	for i, other := range all {
		isShown := other.Dropped == "" && other.Severity.Compare(c.Severity) >= 0 && other.Span != c.Span
		if wayBack != nil && isShown && (other.Event.Entry == wayBack && unlocked[other.Event] == nil || i < index && unlocked[other.Event] == wayBack) {
			return facts.Because("the lock that %s lacks is reported elsewhere", wayBack)
		}
	}
	return ""
}

func flagsOf(call *evm.Call, reach facts.Reach) rule.Flags {
	payment, _ := facts.PaymentOf(call)
	return rule.Flags{"callee-is-chosen": reach == facts.HandedOver, "moves-token": payment.Token != nil, "sends-ether": call.SendsEther()}
}
