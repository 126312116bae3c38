package summary

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
	"solward/solc"
)

// A Summariser works out the summary of one contract, piece by piece. It is for one goroutine at a time.
type Summariser struct {
	*facts.Contract
	// place gives the site that stands for an entry point as a whole.
	place     func(*evm.Entry) solc.Span
	types     []Type
	addresses map[*evm.Term]*Address
	locks     map[*evm.Entry]*evm.Write
	stubs     map[string]bool
}

// New returns the summariser of a contract that has source. Place says where the user's code names an entry point.
func New(contract *facts.Contract, place func(*evm.Entry) solc.Span) *Summariser {
	return &Summariser{Contract: contract, place: place, addresses: map[*evm.Term]*Address{}, locks: map[*evm.Entry]*evm.Write{}}
}

// Summary returns nil for free functions and interfaces.
func (s *Summariser) Summary() *Contract {
	definition := s.Definition
	if definition == nil || definition.Kind != "ContractDefinition" || definition.Variant == "interface" {
		return nil
	}
	c := &Contract{
		Ref: RefOf(definition), Site: SiteOf(definition.NameSpan), IsAbstract: definition.Abstract, IsLibrary: definition.Variant == "library",
		IsTemplate: s.isTemplate(), Namespaces: s.namespaces(), Storage: s.storage(),
	}
	for _, base := range definition.Bases {
		c.Bases = append(c.Bases, RefOf(base))
		if slices.ContainsFunc(s.Storage, func(variable solc.StorageVariable) bool { return variable.Declaration.Parent == base }) {
			c.Layout = append(c.Layout, RefOf(base))
		}
	}
	for _, entry := range s.Entries {
		if entry.Kind != evm.Internal || entry.HasSelector {
			c.Functions = append(c.Functions, s.function(entry))
		}
	}
	c.Types = s.types
	return c
}

// Constructor is the signature that stands for a contract's creation.
const Constructor = "constructor()"

// SignatureOf returns what a summary calls an entry point.
func SignatureOf(entry *evm.Entry) string {
	if entry.HasSelector {
		return entry.Contract.Signatures[entry.Selector]
	}
	return entry.Name() + "()"
}

func (s *Summariser) function(entry *evm.Entry) *Function {
	f := &Function{
		Signature: SignatureOf(entry), Selector: entry.Selector, Site: SiteOf(s.place(entry)), Stubs: s.stubsOf(entry),
		IsInherited: entry.Function != nil && entry.Function.Span.Source.Dependency, Calls: s.calls(entry),
	}
	f.IsIncomplete = entry.Err != nil || len(f.Stubs) > 0
	if isDeclaredView(entry) {
		f.IsView, f.Counts = true, s.counts(entry)
		return f
	}
	f.Writes, f.ActsOn = s.writes(entry)
	if entry.Kind == evm.Constructor {
		return f
	}
	returned := facts.Returned(entry)
	f.ChangesState = len(entry.Exits) > 0
	f.ReturnsTrue = len(returned) == len(entry.Exits) && !slices.ContainsFunc(returned, func(value *evm.Term) bool { return !isTrue(value) })
	f.Access, f.Lock = s.EntryAccess(entry), s.lockOf(entry)
	f.RunsOnce = s.Initializer(entry) != nil
	f.TakesEther = entry.Function != nil && entry.Function.Mutability == "payable"
	s.addGuards(f, entry)
	f.IgnoresCaller = len(f.Checks) == 0 && !looksAtCaller(entry)
	return f
}

func looksAtCaller(entry *evm.Entry) bool {
	const caller = evm.FromCaller
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool { return branch.Condition.From(caller) }) ||
		slices.ContainsFunc(entry.Reads, func(read *evm.Read) bool { return read.KeyedBy(caller) }) ||
		slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return write.KeyedBy(caller) || write.Value.From(caller) }) ||
		slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return call.IsDelegate() || call.Target.From(caller) || call.Data.From(caller)
		})
}

func isDeclaredView(entry *evm.Entry) bool {
	f := entry.Function
	return f != nil && (f.Kind == "VariableDeclaration" || f.Mutability == "view" || f.Mutability == "pure")
}

func isTrue(value *evm.Term) bool {
	if value = value.Bare(); value.Op == evm.Choice {
		return value.Args[0].Is(1) && isTrue(value.Args[1])
	}
	return value.Is(1)
}

func (s *Summariser) writes(entry *evm.Entry) (writes []Write, actsOn Flow) {
	for _, write := range s.LastingWrites(entry) {
		actsOn |= s.FlowOf(write.Value) | s.FlowOf(write.Keys...)
		next := Write{Name: write.Name(), Slot: SlotOf(write.Variable), Grants: !write.Value.Is(0), Role: roleOf(write.Place)}
		if !slices.Contains(writes, next) {
			writes = append(writes, next)
		}
	}
	for _, call := range entry.Calls {
		if payment, pays := facts.PaymentOf(call); pays {
			actsOn |= s.FlowOf(payment.From, payment.To, payment.Amount)
		}
	}
	return writes, actsOn
}

// SlotOf spells a variable's root slot and the way from there, since the code that reaches it may call it something else.
func SlotOf(variable *evm.Variable) string {
	if variable.Slot == nil {
		return variable.Name()
	}
	return variable.Slot.String() + " " + variable.Layout()
}

func roleOf(place *evm.Place) string {
	if len(place.Keys) > 1 && place.Keys[0].Sources&^evm.FromHash == 0 {
		return place.Keys[0].String()
	}
	return ""
}

func (s *Summariser) namespaces() (slots []string) {
	for _, variable := range s.Variables {
		if !isNamespaced(variable) {
			continue
		}
		// The members of a struct follow its slot, and the compiler adds the two up.
		slot := variable.Slot.String()
		if variable.Slot.Op == evm.Const {
			slot = slot[:len(slot)-len("ffff")]
		}
		if !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	return slots
}

func isNamespaced(variable *evm.Variable) bool {
	root := variable.Slot
	if root == nil || root.Sources&^evm.FromHash != 0 || root.Bits <= facts.AddressBits || root.Op == evm.Const && standards.IsProxySlot(&root.Value) {
		return false
	}
	isOwn := func(event *evm.Event) bool { return event.Syntax() != nil && !event.Syntax().Span.Source.Dependency }
	return len(variable.Reads) > 0 && isOwn(&variable.Reads[0].Event) || len(variable.Writes) > 0 && isOwn(&variable.Writes[0].Event)
}

// MayShare reports whether a variable lies where another contract's code can have it too: in a namespace, or in a base.
func (s *Summariser) MayShare(variable *evm.Variable) bool {
	return isNamespaced(variable) || variable.Slot != nil && slices.ContainsFunc(s.Storage, func(declared solc.StorageVariable) bool {
		return declared.Slot.Eq(&variable.Slot.Value) && declared.Declaration.Parent != s.Definition
	})
}

func (s *Summariser) isTemplate() bool {
	return s.Entry(standards.TransferSelector) != nil && !slices.ContainsFunc(s.Entries, func(entry *evm.Entry) bool {
		writesEntries := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return len(write.Keys) > 0 })
		return entry.Kind != evm.Internal && writesEntries && !isTokenBasic(entry.Name(), entry.Selector)
	})
}

// counts returns the list whose length a view returns, alone or along with all of its items.
func (s *Summariser) counts(entry *evm.Entry) *List {
	var counts []*evm.Place
	if returned := facts.Returned(entry); len(returned) == 1 {
		counts = append(counts, facts.StoredCount(returned[0]))
	}
	for _, branch := range entry.Branches {
		if branch.Leaves != nil && !facts.IsCapped(entry, branch.Leaves) {
			if count, resumes := s.LoopCount(branch); !resumes {
				counts = append(counts, count)
			}
		}
	}
	for _, count := range counts {
		if count == nil {
			continue
		}
		list := &List{Name: count.Name(), Keys: s.FlowOf(count.Keys...)}
		for _, write := range s.Growths(count.Variable) {
			if write.Entry.Kind == evm.External {
				list.Growths = append(list.Growths, s.Growth(write))
			}
		}
		if len(list.Growths) > 0 {
			return list
		}
	}
	return nil
}

// Growth sums up a write that lengthens a list.
func (s *Summariser) Growth(write *evm.Write) Growth {
	return Growth{SignatureOf(write.Entry), s.siteOf(&write.Event), s.Access(&write.Event), s.FlowOf(write.Keys...)}
}

// siteOf returns the innermost place on the way to an event that lies in one of the user's contracts.
func (s *Summariser) siteOf(event *evm.Event) Site {
	for _, level := range slices.Backward(event.Trail()) {
		if contract := level.Node.Enclosing("ContractDefinition"); contract != nil && contract.Variant == "contract" && !level.Span.Source.Dependency {
			return SiteOf(level.Span)
		}
	}
	return SiteOf(s.place(event.Entry))
}

// Merge adds the summaries of a unit's contracts up. A second one for a definition holds the functions that the first lacks.
func Merge(summaries []*Contract, next *Contract) []*Contract {
	i := slices.IndexFunc(summaries, func(c *Contract) bool { return c.Ref == next.Ref })
	if i < 0 {
		return append(summaries, next)
	}
	first := summaries[i]
	for _, f := range next.Functions {
		switch at := slices.IndexFunc(first.Functions, func(other *Function) bool { return other.Signature == f.Signature }); {
		case at < 0:
			first.Functions = append(first.Functions, f)
		case first.Functions[at].IsIncomplete && !f.IsIncomplete:
			first.Functions[at] = f
		}
	}
	first.Types = append(first.Types, next.Types...)
	return summaries
}
