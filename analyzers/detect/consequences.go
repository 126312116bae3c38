package detect

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rules/accesscontrol"
)

// lowerConsequences makes `info` of a call that is only at fault because anyone can name its callee, where that open setter
// is reported. One check repairs them all.
func (r *Result) lowerConsequences() {
	open := map[*evm.Entry]bool{}
	for _, c := range r.Candidates {
		if c.Rule == accesscontrol.Rule && c.Dropped == "" && c.Severity != diag.Info && c.Variable != nil {
			open[c.Event.Entry] = true
		}
	}
	if len(open) == 0 {
		return
	}
	isSetThere := func(place *evm.Place) bool {
		openers := r.Openers(place)
		return len(openers) > 0 && !slices.ContainsFunc(openers, func(write *evm.Write) bool { return !open[write.Entry] })
	}
	for _, c := range r.Candidates {
		if c.Rule.IsIntent || c.Dropped != "" || c.Cause == nil || open[c.Event.Entry] {
			continue
		}
		if call := c.Call(); call != nil && call.HasSelector && !facts.Pays(call) && facts.HasPlace(call.Target, isSetThere) {
			c.Severity = diag.Info
		}
	}
}
