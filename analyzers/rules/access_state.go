package rules

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/evm"
)

// opening judges a write that anyone can make.
func (r *roles) opening(write *evm.Write) (opening, bool) {
	role := r.of[write.Variable]
	if write.Transient || write.Access() != evm.Anyone || isRestored(write.Entry, write.Variable) {
		return opening{}, false
	}
	o := opening{event: &write.Event, variable: write.Variable, flags: evidence{"guarded-elsewhere": role.guardedWrite != nil}}
	switch {
	case opensAllSlots(write):
		o.explain("array-length", likely, "stretch "+quoteVariable(write.Variable)+" over all of storage, and then overwrite any variable", nil, "")
	case role.balance:
		r.judgeBalance(&o, write)
	case stepOf(write) != nil:
	case len(write.Keys) == 0:
		r.judgeSetting(&o, write, role)
	default:
		r.judgeRecord(&o, write, role)
	}
	if o.kind == "" || write.RunsOnce() {
		return opening{}, false
	}
	if isPaidFor(o.event) {
		o.strength = min(o.strength, doubtful)
	}
	return o, true
}

// opensAllSlots reports whether a caller can give an array a huge length, which Solidity allowed before 0.6:
// by choosing it, or by shortening an empty array. Some element must be open to a chosen index.
func opensAllSlots(write *evm.Write) bool {
	node := write.Syntax()
	target := cmp.Or(node.Child("leftHandSide"), node.Child("subExpression"))
	if target == nil || target.Kind != "MemberAccess" || target.Name != "length" || target.Declaration != nil {
		return false
	}
	bounds := write.RealisticBounds()
	_, subtracted := write.Change()
	stretches := write.Value.From(evm.FromInput) && subtracted == nil && bounds.Max(write.Value).BitLen() > 128 ||
		subtracted != nil && !requires(&write.Event, func(r requirement) bool { return r.Reads(write.Variable) && !r.merged })
	return stretches && slices.ContainsFunc(write.Entry.Contract.Variables, func(element *evm.Variable) bool {
		return element.Slot == write.Slot && slices.ContainsFunc(element.Writes, func(w *evm.Write) bool {
			return w.Variable != write.Variable && w.KeyedBy(evm.FromInput) && w.Value.From(evm.FromInput) && w.Access() == evm.Anyone
		})
	})
}

// judgeSetting handles a plain variable.
func (r *roles) judgeSetting(o *opening, write *evm.Write, role *role) {
	name := quoteVariable(write.Variable)
	chosen := isInput(write.Value) || write.Value.IsSender()
	conditional := dependsOnState(o.event, write.Variable)
	known := role.guardedWrite != nil || role.deployWrite != nil
	elsewhere := func(use *evm.Event) bool { return use != nil && use.Entry != write.Entry }
	switch {
	case chosen && (role.runs != nil || isProxySlot(write.Slot)):
		if isProxySlot(write.Slot) && strings.HasPrefix(write.Name(), "slot ") {
			name = "the proxy's implementation"
		}
		o.explain("upgrade", textbook, "set "+name+", the code that this contract runs", role.runs, "the contract delegates to "+name)
		o.flags["runs-code"] = true
	case chosen && (role.admits != nil || role.excludes != nil && known):
		check := role.admits
		if check == nil {
			check = role.excludes
		}
		o.explain("authority", textbook, "take over "+name+", which decides who is authorised", check, name+" authorises the caller here")
		o.flags["takes-authority"] = true
		conditional = conditional && (role.guardedWrite == nil || requires(o.event, testsCallersRecord))
	case write.Value.Is(0) && role.admits != nil && role.deployWrite != nil && write.Bits == 160 && len(write.Entry.Calls) == 0:
		o.explain("authority", likely, "clear "+name+", which locks out those who are authorised", role.admits, name+" authorises the caller here")
	case chosen && elsewhere(role.directs):
		o.explain("funds-setting", likely, "set "+name+", which directs the contract's funds", role.directs, name+" decides this payment")
		o.flags["moves-funds"] = true
	case role.guardedWrite != nil && (isInput(write.Value) || write.Value.Op == evm.Const && len(write.Entry.Calls) == 0):
		o.explain("setting", likely, "set "+name+", which other functions reserve for an admin", role.guardedWrite, "here only an admin can set "+name)
	case write.Value.From(evm.FromInput) && !write.Value.From(evm.FromStorage) && r.hasAdmin && elsewhere(role.steers):
		o.explain("setting", arguable, "set "+name+", which other functions rely on", role.steers, name+" is used here")
	}
	if conditional {
		o.strength = min(o.strength, doubtful)
	}
}

// proxySlots are where EIP-1967 keeps a proxy's implementation, beacon and admin. An implementation that writes
// them is upgrading its proxy, although it holds no delegatecall itself.
var proxySlots = []string{
	"0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc",
	"0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50",
	"0xb53127684a568b3173ae13b9f8a6016e243e63b6e8ee1178d6a717850b5d6103",
}

func isProxySlot(slot *evm.Term) bool {
	return slot != nil && slices.Contains(proxySlots, slot.Value.Hex())
}

func testsCallersRecord(r requirement) bool {
	for place := range r.Places() {
		if place.KeyedBy(evm.FromCaller) {
			return true
		}
	}
	return false
}

// judgeRecord handles an entry of a mapping or an array.
func (r *roles) judgeRecord(o *opening, write *evm.Write, role *role) {
	name := quoteVariable(write.Variable)
	account := write.Keys[len(write.Keys)-1]
	grants := write.Value.Op == evm.Const && !write.Value.Is(0) || isInput(write.Value) && write.Bits <= 8
	othersRecord := !write.KeyedBy(evm.FromCaller|evm.FromOrigin|evm.FromStorage) && write.KeyedBy(evm.FromInput)
	known := role.guardedWrite != nil || role.deployWrite != nil
	switch {
	case role.admits != nil && grants && (known && account.IsSender() && !write.Keys[0].From(evm.FromStorage) || othersRecord):
		o.explain("authority", textbook, "grant a place in "+name+", which decides who is authorised", role.admits, name+" authorises the caller here")
		o.flags["takes-authority"] = true
		if !known {
			o.strength = arguable
		}
	case role.admits != nil && othersRecord && (isInput(write.Value) || write.Value.IsSender() || write.Value.Is(0)) && write.Bits == 160:
		o.explain("authority", likely, "overwrite any entry of "+name+", which decides who is authorised",
			role.admits, name+" authorises the caller here")
		o.flags["takes-authority"] = true
	case len(write.Keys) == 2 && isInput(write.Keys[0]) && isInput(write.Value) && isAllowance(write.Variable):
		o.explain("allowance", textbook, "set any holder's entry in "+name, nil, "")
		o.flags["moves-funds"] = true
	case role.directs != nil && role.directs.Entry != write.Entry && othersRecord && isInput(write.Value) && write.Bits == 160:
		o.explain("funds-setting", likely, "overwrite any entry of "+name+", which directs the contract's funds",
			role.directs, name+" decides this payment")
		o.flags["moves-funds"] = true
	case role.guardedWrite != nil && othersRecord && (isInput(write.Value) || write.Value.Op == evm.Const):
		o.explain("setting", likely, "change "+name+", which other functions reserve for an admin",
			role.guardedWrite, "here only an admin can change "+name)
	case role.holderWrite != nil && othersRecord && isInput(write.Value) && !slices.ContainsFunc(write.Entry.Writes, recordsCaller):
		o.explain("setting", likely, "change any entry of "+name+", which other functions reserve for its holder",
			role.holderWrite, "here only the holder can change "+name)
	case r.hasAdmin && othersRecord && grants && role.steers != nil && role.steers.Entry != write.Entry:
		o.explain("setting", arguable, "change any entry of "+name+", which other functions rely on", role.steers, name+" is used here")
	}
	if o.kind == "" {
		return
	}
	// Granting only to those who lack the role is no guard, but taking only a free entry is first come, first served.
	firstCome := write.Bits > 8 && !grants && requires(o.event, func(r requirement) bool {
		value, nonZero := r.Tested()
		return !nonZero && !r.merged && value.Bare().Op == evm.Stored && value.Reads(write.Variable)
	})
	if firstCome || dependsOnState(o.event, write.Variable) || write.Value.Is(0) && write.Bits > 8 && len(write.Entry.Calls) > 0 {
		o.strength = min(o.strength, doubtful)
	}
}

// recordsCaller matches a write with which a caller creates an entry of their own.
func recordsCaller(write *evm.Write) bool { return write.Value.IsSender() }

// isAllowance reports whether holders set their own entries of a variable, and others spend from them.
func isAllowance(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(w *evm.Write) bool { return len(w.Keys) == 2 && w.Keys[0].IsSender() }) &&
		slices.ContainsFunc(variable.Reads, func(r *evm.Read) bool { return len(r.Keys) == 2 && isInput(r.Keys[0]) && r.Keys[1].IsSender() })
}

func (o *opening) explain(kind string, strength float64, power string, use *evm.Event, meaning string) {
	o.kind, o.strength, o.power = kind, strength, power
	if use != nil {
		o.why = []Step{StepAt(use, meaning)}
	}
}
