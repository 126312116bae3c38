package accesscontrol

import (
	"cmp"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

type detector struct{ *rule.Pass }

// An opening is an effect that an outsider can cause. One with no kind is of no concern to anyone else.
type opening struct {
	rule.Candidate
	// power completes the sentence "Anyone can call f and ...".
	power string
	// who takes the place of "Anyone" there, if it is set.
	who string
	// depth says where in the event's trail the check belongs. It is the entry point, unless several share the fault.
	depth int
}

func open(kind string, strength float64, event *evm.Event, format string, values ...any) opening {
	return opening{Candidate: rule.Candidate{Kind: kind, Strength: strength, Event: event}, power: facts.Sentence(format, values...)}
}

// shownBy adds the use that makes a variable privileged.
func (o opening) shownBy(use *evm.Event, format string, values ...any) opening {
	if use != nil {
		o.Related = append(o.Related, rule.StepAt(use, facts.Sentence(format, values...)))
	}
	return o
}

func (o opening) unless(reasons ...facts.Reason) opening {
	o.Drop(reasons...)
	return o
}

func find(p *rule.Pass) {
	d := detector{p}
	var found []opening
	for _, entry := range p.External {
		if !entry.ChangesState() && !slices.ContainsFunc(entry.Exits, destroys) || d.reportDroppedCheck(entry) {
			continue
		}
		// One missing check is one fault, however much lies behind it, and one check repairs it.
		var worst *opening
		for _, o := range d.openings(entry) {
			if o.Rule, o.Severity = p.Rule, cmp.Or(o.Severity, diag.Warning); o.Kind != "" && (worst == nil || o.Outranks(&worst.Candidate)) {
				worst = &o
			}
		}
		if worst != nil {
			found = append(found, *worst)
		}
	}
	for i, o := range found {
		found[i].Drop(reportedWithin(o, found))
	}
	for i := range found {
		d.mergeInto(&found[i], found[i+1:])
		d.report(found[i])
	}
	for _, entry := range p.Entries {
		for _, branch := range entry.Branches {
			d.checkOrigin(branch)
		}
	}
}

// reportedWithin says that an entry point only leads to another public function, which is where the check belongs.
func reportedWithin(o opening, all []opening) facts.Reason {
	for _, level := range o.Event.Trail() {
		for _, other := range all {
			if inner := other.Event.Entry; o.Dropped == "" && other.Dropped == "" && inner != o.Event.Entry && inner.Function == level.Function && level.Function != nil {
				return facts.Because("it goes through %s, which is reported", inner)
			}
		}
	}
	return ""
}

// mergeInto makes one fault of the entry points that lead to one statement, if none that leads there checks its caller.
func (d detector) mergeInto(first *opening, later []opening) {
	isSame := func(event *evm.Event) bool { return event.PC() == first.Event.PC() && event.Entry.Kind == evm.External }
	for i, other := range later {
		if first.Dropped != "" || other.Dropped != "" || other.Kind != first.Kind || other.Severity != first.Severity || !isSame(other.Event) || !isOwnHelper(first.Event) {
			continue
		}
		if !slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
			return slices.ContainsFunc(facts.Effects(entry), func(event *evm.Event) bool { return isSame(event) && !d.Access(event).IsOpen() })
		}) && rule.Statement(other.Event) == rule.Statement(first.Event) {
			later[i].Drop(facts.Because("the same statement is reported in %s", first.Event.Entry))
			first.depth = max(first.depth, sharedDepth(first.Event, other.Event))
			first.Related = append(first.Related, rule.Step{Span: rule.PlaceOnName(other.Event.Entry).Span, Message: facts.Sentence("%s leads there too", other.Event.Entry)})
		}
	}
}

// sharedDepth returns the depth, in the first event's trail, of the outermost function that both go through.
func sharedDepth(event, other *evm.Event) int {
	return slices.IndexFunc(event.Trail(), func(level evm.Level) bool {
		return slices.ContainsFunc(other.Trail(), func(another evm.Level) bool { return another.Span == level.Span })
	})
}

// isOwnHelper tells code that serves one purpose from a dependency's, such as a token's mint, which serves many.
func isOwnHelper(event *evm.Event) bool {
	trail := event.Trail()
	return len(trail) > 1 && !trail[rule.OutsideHelpers(event)].Span.Source.Dependency
}

// isForAnyHolder reports whether an event only needs the caller to hold an entry of its choice, of a kind that outsiders can get.
func (d detector) isForAnyHolder(event *evm.Event) bool {
	guard := d.Guard(event)
	return guard.Access == facts.Holder && guard.Place != nil && guard.Place.KeyedBy(evm.FromInput) && !guard.Place.KeyedBy(evm.FromSigner) &&
		!guard.Test.From(evm.FromSigner) && d.IsOpen(guard.Place.Variable)
}

func destroys(exit *evm.Exit) bool { return exit.Op == vm.SELFDESTRUCT }

func (d detector) openings(entry *evm.Entry) []opening {
	all := []opening{d.ofCallback(entry)}
	for _, call := range entry.Calls {
		// A right to one position is no right to act in the whole contract's name.
		if call.Target != nil && !facts.IsView(call) && d.isForAnyHolder(&call.Event) {
			if o := d.ofCall(call); o.Kind == "any-call" || o.Kind == "delegatecall" {
				o.who = "The holder of any entry"
				all = append(all, o)
			}
		}
	}
	if guard := d.EntryGuard(entry); !guard.Access.IsOpen() {
		return append(all, open("setting", rule.Arguable, facts.Effects(entry)[0], "change the contract's state").unless(guard.Reason))
	}
	for _, write := range d.LastingWrites(entry) {
		if d.Access(&write.Event).IsOpen() {
			all = append(all, d.ofWrite(write))
		}
	}
	for _, call := range entry.Calls {
		if call.Target != nil && !facts.IsView(call) && d.Access(&call.Event).IsOpen() {
			all = append(all, d.ofCall(call).unless(d.setsUp(entry)))
		}
	}
	for _, exit := range entry.Exits {
		if destroys(exit) {
			destruction := open("selfdestruct", rule.Textbook, &exit.Event, "destroy the contract or take all its Ether")
			all = append(all, destruction.unless(d.Guarded(&exit.Event), d.wager(&exit.Event)))
		}
	}
	return all
}

// setsUp says that whoever runs an initializer is the contract's deployer.
func (d detector) setsUp(entry *evm.Entry) facts.Reason {
	gate := d.Initializer(entry)
	if gate == nil {
		return ""
	}
	return facts.Because("it is an initializer, which %s closes", gate)
}

func (d detector) report(o opening) {
	position, steps := rule.Place(o.Event, o.depth, "this happens with no check on the caller")
	o.Position, o.Related = position, append(steps, o.Related...)
	o.Message = facts.Sentence("%s can call %s and %s.", cmp.Or(o.who, "Anyone"), o.Event.Entry, o.power)
	o.Flags = rule.Flags{
		"takes-authority":   o.Kind == "authority",
		"runs-code":         slices.Contains([]string{"delegatecall", "upgrade", "selfdestruct", "any-call"}, o.Kind),
		"moves-funds":       slices.Contains([]string{"take-tokens", "drain", "take-balance", "mint", "allowance", "repeat-payout", "funds-setting"}, o.Kind),
		"guarded-elsewhere": o.Variable != nil && d.RoleOf(o.Variable).AdminWrite != nil,
		"paid-for":          o.Dropped != "" && d.TakesPayment(o.Event),
		"depends-on-state":  o.Dropped != "",
	}
	d.Report(o.Candidate)
}
