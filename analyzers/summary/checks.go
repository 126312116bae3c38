package summary

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
	"solward/solc"
)

// A Check is a test of who calls, which a stranger fails.
type Check struct {
	// ID is the same for one test, however it is spelled and wherever it stands.
	ID string
	// Who names those who pass, with names from the code in backticks.
	Who    string
	Access facts.Access
	// ByOrigin is set if it looks at the transaction's origin in the place of the caller.
	ByOrigin bool `json:",omitzero"`
	// IsOfArgument is set if the caller only has to be an account that it names itself.
	IsOfArgument bool `json:",omitzero"`
	// IsFixed is set if the caller must be an account that is fixed at deployment.
	IsFixed bool `json:",omitzero"`
	// Slot and Role are those of the Write that lets an account pass, if storage decides.
	Slot string `json:",omitzero"`
	Role string `json:",omitzero"`
	// Account is set if the caller must be one contract.
	Account *Address `json:",omitzero"`
	Route   []Frame  `json:",omitzero"`
}

// A Frame is a function or a modifier on the way from an entry point to some code.
type Frame struct {
	// Ref has no name for a free function.
	Ref
	Function     string
	IsDependency bool `json:",omitzero"`
}

func routeTo(event *evm.Event) (route []Frame) {
	for _, level := range event.Trail() {
		if owner := level.Owner(); owner != nil {
			route = append(route, Frame{RefOf(owner.Parent), evm.FunctionName(owner), owner.Span.Source.Dependency})
		}
	}
	return slices.Compact(route)
}

// A checkFinder numbers the checks of one entry point.
type checkFinder struct {
	*Summariser
	entry   *evm.Entry
	hasAny  bool
	checks  []foundCheck
	amounts []string
	ways    map[*evm.Term]Way
}

type foundCheck struct {
	Check
	test  *evm.Term
	place *evm.Place
	// account is what the caller must equal, if that is the test.
	account *evm.Term
}

func newCheckFinder(s *Summariser, entry *evm.Entry) *checkFinder {
	f := &checkFinder{Summariser: s, entry: entry, ways: map[*evm.Term]Way{}}
	f.hasAny = slices.ContainsFunc(facts.Effects(entry), func(event *evm.Event) bool { return s.Access(event) > facts.Anyone }) ||
		slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
			return !branch.Generated && branch.Condition.From(evm.FromCaller|evm.FromOrigin|evm.FromCall|evm.FromSigner)
		})
	return f
}

// wayOf returns the check that a test is, as a way of its own, or none.
func (f *checkFinder) wayOf(test *evm.Term) Way {
	way, known := f.ways[test]
	if known {
		return way
	}
	if check, isCheck := f.classify(test); isCheck {
		index := slices.IndexFunc(f.checks, func(other foundCheck) bool { return other.ID == check.ID })
		if index < 0 && len(f.checks) < maxChecks {
			f.checks = append(f.checks, check)
		}
		if index < 0 {
			index = len(f.checks) - 1
		}
		way = 1 << index
	}
	f.ways[test] = way
	return way
}

func (f *checkFinder) classify(test *evm.Term) (check foundCheck, isCheck bool) {
	l, guard := facts.LiteralOf(test), f.ConditionGuard(f.entry, test)
	check = foundCheck{Check: Check{Access: guard.Access}, test: test, place: guard.Place}
	check.ByOrigin = l.Value.From(evm.FromOrigin) || guard.Place != nil && guard.Place.KeyedBy(evm.FromOrigin)
	switch account := l.Equates(facts.IsSender); {
	case account != nil && !facts.IsSender(account) && !account.Is(0):
		check.ID, check.account = "is "+spell(account, 0), account
		if guard.Access == facts.Anyone {
			check.Access, check.IsOfArgument = facts.Holder, true
		}
	case signatoryOf(l) != nil:
		check.ID, check.Access = "signed by "+spell(signatoryOf(l), 0), facts.Holder
	case guard.Access == facts.Anyone || l.Value.Op == evm.Missing:
		return check, false
	case guard.Place != nil && l.Value.Op != evm.And:
		check.ID = "in " + spellPlace(guard.Place, 0)
	case len(facts.CallsBehind(test)) == 1:
		check.ID = "by " + spellCall(facts.CallsBehind(test)[0], 0)
	default:
		check.ID = spell(l.Value, 0)
	}
	if check.account == nil && check.Access == facts.Member && isAboutAmount(test, guard.Place) {
		f.amounts = append(f.amounts, check.ID)
		return check, false
	}
	return check, true
}

// signatoryOf returns the account that a test needs the signature of, or nil.
func signatoryOf(l facts.Literal) *evm.Term {
	if account := l.Equates(facts.IsSigner); account != nil && !account.Is(0) && !facts.IsSender(account) {
		return account
	}
	return nil
}

// isAboutAmount matches a test such as `balance[msg.sender] > 0`, which says that there is something to do, not who may.
func isAboutAmount(test *evm.Term, place *evm.Place) bool {
	if place == nil {
		return !slices.ContainsFunc(facts.CallsBehind(test), func(call *evm.Call) bool { return !facts.Does(call, standards.Holdings, standards.Right) })
	}
	return place.Bits > facts.FlagBits && place.Bits != facts.AddressBits && !slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
		return facts.IsListIndex(write.Value) && facts.StepOf(write) == nil
	})
}

// spell writes a value without what a refactoring changes: the positions of arguments and of storage, and how it was cleaned up.
func spell(value *evm.Term, depth int) string {
	switch bare := value.Bare(); {
	case facts.IsSender(value):
		return "caller"
	case value.Sources&^evm.FromHash == 0, bare.Op == evm.Immutable:
		return bare.String()
	case depth > maxSteps:
		return "_"
	case bare.Op == evm.Stored:
		return spellPlace(bare.Place, depth)
	case bare.Op == evm.Result || bare.Op == evm.Success:
		return spellCall(bare.Call, depth)
	default:
		return bare.Op.String() + spellAll(bare.Args, depth)
	}
}

func spellAll(values []*evm.Term, depth int) string {
	var texts []string
	for _, value := range values {
		texts = append(texts, spell(value, depth+1))
	}
	return "(" + strings.Join(texts, ",") + ")"
}

func spellPlace(place *evm.Place, depth int) string {
	return place.Name() + spellAll(place.Keys, depth)
}

func spellCall(call *evm.Call, depth int) string {
	if call.Target == nil || call.IsPrecompile() {
		return call.Name()
	}
	return spell(call.Target, depth+1) + "." + call.Name() + spellAll(facts.Words(call), depth)
}

// describe adds what only a check that is kept needs.
func (f *checkFinder) describe(found foundCheck) Check {
	check, value := found.Check, facts.LiteralOf(found.test).Value
	var trail []evm.Level
	for _, branch := range f.entry.Branches {
		if slices.ContainsFunc(slices.Collect(branch.Condition.Literals()), func(l *evm.Term) bool { return facts.LiteralOf(l).Value == value }) {
			check.Route, trail = routeTo(&branch.Event), branch.Trail()
			break
		}
	}
	if found.place != nil {
		check.Slot, check.Role = SlotOf(found.place.Variable), roleOf(found.place)
	}
	if found.account != nil && check.Access.IsPrivileged() {
		check.IsFixed = found.account.Bare().Op == evm.Immutable
		if address := f.Summariser.describe(found.account.Bare(), f.entry); address.saysSomething() {
			check.Account = address
		}
	}
	if check.Who = f.who(found, trail); check.ByOrigin {
		check.Who += " as `tx.origin`"
	}
	return check
}

func (f *checkFinder) who(found foundCheck, trail []evm.Level) string {
	place, calls := found.place, facts.CallsBehind(found.test)
	if value := facts.LiteralOf(found.test).Value; value.Op == evm.Success {
		calls = append(calls, value.Call)
	}
	role := namedRole(trail)
	switch {
	case found.test.From(evm.FromSigner) || place != nil && place.KeyedBy(evm.FromSigner) || len(calls) > 0 && facts.Does(calls[0], standards.Signature):
		return "the bearer of a signature"
	case found.IsOfArgument && facts.IsInput(found.account):
		return "the account named in " + strings.TrimPrefix(nameOf(found.account, f.entry), "an address from ")
	case found.account != nil:
		return nameOf(found.account, f.entry)
	case role != "" && (len(calls) > 0 || place != nil && (roleOf(place) != "" || place.Bits > facts.FlagBits)):
		return facts.Quote(role)
	case place != nil && len(place.Keys) == 0:
		return "a callback under " + facts.Quote(place.Name())
	case place != nil && len(place.Keys) > 1 && place.Keys[0].Bare().Op == evm.Stored && place.Keys[0].Bits == facts.WordBits:
		return "holders of " + nameOf(place.Keys[0], f.entry)
	case place != nil:
		return "accounts in " + facts.Quote(place.Name())
	case len(calls) > 0:
		return "accounts that " + nameOf(calls[0].Result(0), f.entry) + " accepts"
	case found.test.From(evm.FromHash):
		return "the bearer of a proof"
	}
	return "accounts on a list"
}

// namedRole returns the first constant that the calls on the way to a check are passed.
func namedRole(trail []evm.Level) string {
	for _, level := range trail {
		node := level.Node
		if condition := node.Child("condition"); condition != nil {
			node = condition
		}
		for part := range node.Walk() {
			if isRole(part) {
				return part.Name
			}
		}
	}
	return ""
}

func isRole(node *solc.Node) bool {
	variable := node.Declaration
	isFixed := variable != nil && (variable.Mutability == "constant" || variable.Mutability == "immutable")
	return isFixed && node.Role == "arguments" && (node.Type == "bytes32" || strings.HasPrefix(node.Type, "uint"))
}

// AccessOf returns who passes all of some checks.
func AccessOf(checks []Check) (access facts.Access) {
	for _, check := range checks {
		access = max(access, check.Access)
	}
	return access
}

// Describe words alternatives, each a set of checks that must all pass.
func Describe(ways [][]Check) string {
	var alternatives []string
	for _, way := range ways {
		var names []string
		for _, check := range way {
			names = append(names, check.Who)
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(distinct(names), " and "), "anyone"))
	}
	return strings.Join(distinct(alternatives), " or ")
}
