package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// A role is what a contract uses one variable for. Each field holds an event that shows the use, or nil.
type role struct {
	// admits is a check that lets callers through because of the variable; excludes one that only compares them with it.
	admits, excludes *evm.Event
	// directs is a payment whose recipient or amount the variable decides; runs is a delegatecall to it.
	directs, runs *evm.Event
	// guardedWrite sets the variable for an admin alone; deployWrite sets it in the constructor.
	guardedWrite, deployWrite *evm.Event
	// holderWrite sets one entry of it for that entry's holder alone.
	holderWrite *evm.Event
	// steers is a decision, call or computation in some entry point that changes state.
	steers *evm.Event
	// balance marks a mapping from accounts to their holdings.
	balance bool
}

// roles tells which of a contract's variables are privileged, from how the contract uses them.
type roles struct {
	*pass
	of map[*evm.Variable]*role
	// hasAdmin is true if some entry point is for an admin alone.
	hasAdmin bool
}

func (p *pass) findRoles() *roles {
	r := &roles{pass: p, of: map[*evm.Variable]*role{}}
	for _, variable := range p.Variables {
		r.of[variable] = &role{}
	}
	for _, entry := range p.Entries {
		r.hasAdmin = r.hasAdmin || entry.ChangesState() && entry.Kind == evm.External && isMeantForAdmin(entry.Access())
		for _, branch := range entry.Branches {
			r.noteBranch(branch)
		}
		for _, call := range entry.Calls {
			r.noteCall(call)
		}
		for _, write := range entry.Writes {
			r.noteWrite(write)
		}
		for _, exit := range entry.Exits {
			r.noteExit(exit)
		}
	}
	return r
}

// each calls note with the role of every variable that flows into a value.
func (r *roles) each(value *evm.Term, note func(*role)) {
	for place := range value.Places() {
		if role := r.of[place.Variable]; role != nil {
			note(role)
		}
	}
}

// isMeantForAdmin also accepts an owner whom anyone can replace: that is one fault, and the rest keeps its meaning.
func isMeantForAdmin(access evm.Access) bool { return access == evm.Admin || access == evm.Incumbent }

func first(slot **evm.Event, event *evm.Event) {
	if *slot == nil {
		*slot = event
	}
}

func (r *roles) noteBranch(branch *evm.Branch) {
	if branch.Generated {
		return
	}
	event := &branch.Event
	r.hasAdmin = r.hasAdmin || branch.Check && isMeantForAdmin(r.AccessOf(branch.Condition))
	if branch.Entry.ChangesState() {
		r.each(branch.Condition, func(role *role) { first(&role.steers, event) })
	}
	for literal := range branch.Condition.Literals() {
		value, holds := literal.Tested()
		if _, account, ok := value.ComparedWithSender(); ok {
			r.each(account, func(role *role) {
				if holds || !branch.Check {
					first(&role.admits, event)
				} else {
					first(&role.excludes, event)
				}
			})
			continue
		}
		for place := range value.Places() {
			if role := r.of[place.Variable]; role != nil && branch.Check && place.KeyedBy(evm.FromCaller|evm.FromOrigin) && evm.IsMembershipTest(value, holds) {
				first(&role.admits, event)
			}
		}
	}
}

func (r *roles) noteCall(call *evm.Call) {
	event := &call.Event
	if payment, ok := call.Payment(); ok {
		for _, value := range []*evm.Term{payment.To, payment.Amount, payment.Token} {
			r.each(value, func(role *role) { first(&role.directs, event) })
		}
	}
	r.each(call.Target, func(role *role) {
		first(&role.steers, event)
		if call.IsDelegate() {
			first(&role.runs, event)
		}
	})
	r.each(call.Data, func(role *role) { first(&role.steers, event) })
}

func (r *roles) noteWrite(write *evm.Write) {
	own, event := r.of[write.Variable], &write.Event
	added, subtracted := write.Change()
	switch {
	case write.Entry.Kind == evm.Constructor:
		first(&own.deployWrite, event)
	case write.Entry.Kind == evm.External && added == nil && subtracted == nil && isMeantForAdmin(write.Access()) && !isRestored(write.Entry, write.Variable):
		first(&own.guardedWrite, event)
	}
	if write.Entry.Kind == evm.External && isInput(write.Value) && write.KeyedBy(evm.FromInput) && write.Access() == evm.Holder {
		first(&own.holderWrite, event)
	}
	own.balance = own.balance || subtracted != nil && len(write.Keys) == 1 && write.Keys[0].IsSender()
	r.each(write.Value, func(other *role) {
		if other != own {
			first(&other.steers, event)
		}
	})
	if added != nil && len(write.Keys) == 1 && write.Keys[0].Bits == 160 {
		r.each(write.Keys[0], func(other *role) { first(&other.directs, event) })
	}
}

func (r *roles) noteExit(exit *evm.Exit) {
	if exit.Op == vm.SELFDESTRUCT {
		r.each(exit.Values[0], func(role *role) { first(&role.directs, &exit.Event) })
	}
	if exit.Entry.Selector == evm.SelectorBalanceOf && len(exit.Values) == 1 {
		for place := range exit.Values[0].Places() {
			if role := r.of[place.Variable]; role != nil && place.KeyedBy(evm.FromInput) && place.Bits > 8 {
				role.balance = true
			}
		}
	}
}

// opening judges a write that anyone can make.
func (r *roles) opening(write *evm.Write) (opening, bool) {
	role := r.of[write.Variable]
	if write.Transient || write.Access() != evm.Anyone || isRestored(write.Entry, write.Variable) {
		return opening{}, false
	}
	o := opening{event: &write.Event, variable: write.Variable, flags: evidence{"guarded-elsewhere": role.guardedWrite != nil}}
	added, subtracted := write.Change()
	switch {
	case opensAllSlots(write):
		o.explain("array-length", likely, "stretch "+quoteVariable(write.Variable)+" over all of storage, and then overwrite any variable", nil, "")
	case role.balance:
		r.judgeBalance(&o, write)
	case added != nil || subtracted != nil:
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
		o.explain("authority", likely, "overwrite any entry of "+name+", which decides who is authorised", role.admits, name+" authorises the caller here")
		o.flags["takes-authority"] = true
	case len(write.Keys) == 2 && isInput(write.Keys[0]) && isInput(write.Value) && isAllowance(write.Variable):
		o.explain("allowance", textbook, "set any holder's entry in "+name, nil, "")
		o.flags["moves-funds"] = true
	case role.directs != nil && role.directs.Entry != write.Entry && othersRecord && isInput(write.Value) && write.Bits == 160:
		o.explain("funds-setting", likely, "overwrite any entry of "+name+", which directs the contract's funds", role.directs, name+" decides this payment")
		o.flags["moves-funds"] = true
	case role.guardedWrite != nil && othersRecord && (isInput(write.Value) || write.Value.Op == evm.Const):
		o.explain("setting", likely, "change "+name+", which other functions reserve for an admin", role.guardedWrite, "here only an admin can change "+name)
	case role.holderWrite != nil && othersRecord && isInput(write.Value) && !slices.ContainsFunc(write.Entry.Writes, recordsCaller):
		o.explain("setting", likely, "change any entry of "+name+", which other functions reserve for its holder", role.holderWrite, "here only the holder can change "+name)
	case r.hasAdmin && othersRecord && grants && role.steers != nil && role.steers.Entry != write.Entry:
		o.explain("setting", arguable, "change any entry of "+name+", which other functions rely on", role.steers, name+" is used here")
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
