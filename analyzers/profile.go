package analyzers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc"
)

// A Profile sums up what a function or modifier does, together with all that it calls inside its contract.
type Profile struct {
	// Name includes the contract, as in "Vault.withdraw".
	Name string
	// Callers says in words who may call it. Checks quotes the code that decides so.
	Callers string
	Checks  []string
	// ReachedFrom names the entry points that run an internal function or a modifier.
	ReachedFrom []string
	// Reads and Writes name storage. Calls quotes the external calls.
	Reads, Writes, Calls []string
	// Size counts the function's own instructions, and Mix divides them, the largest group first.
	Size int
	Mix  []Share
	// Incomplete is true if the analysis of an entry point that runs the function was cut short.
	Incomplete bool

	function *solc.Node
	contract *facts.Contract
}

// A Share counts the instructions of one group of opcodes.
type Share struct {
	Group string
	Count int
}

var callerWords = map[facts.Access]string{
	facts.Anyone:    "anyone",
	facts.Member:    "accounts on record, which anyone can join",
	facts.Holder:    "whoever holds a right or a proof",
	facts.Appointee: "privileged accounts, which anyone can appoint",
	facts.Admin:     "privileged accounts only",
}

// Profiles describes each function and modifier of a source that has code.
func (a *Analysis) Profiles(source *solc.Source) map[*solc.Node]*Profile {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	profiles := map[*solc.Node]*Profile{}
	for _, contract := range a.Contracts {
		if contract.Definition == nil || contract.Definition.Span.Source != source {
			continue
		}
		for _, member := range contract.Definition.Children {
			hasCode := (member.Kind == "FunctionDefinition" || member.Kind == "ModifierDefinition") && !member.Abstract
			if hasCode && (len(contract.Rescues) == 0 || slices.Contains(contract.Rescues, member)) {
				profiles[member] = newProfile(contract, member)
			}
		}
		for _, entry := range contract.Entries {
			describeEntry(profiles, contract, entry)
		}
	}
	maps.DeleteFunc(profiles, func(_ *solc.Node, profile *Profile) bool { return profile.Size == 0 })
	return profiles
}

func newProfile(contract *facts.Contract, function *solc.Node) *Profile {
	profile := &Profile{Name: evm.FunctionName(function), Callers: "internal only", function: function, contract: contract}
	if function.Parent.Kind == "ContractDefinition" {
		profile.Name = function.Parent.Name + "." + profile.Name
	}
	counts := map[string]int{}
	for _, instruction := range profile.instructions() {
		counts[opcodeGroup(instruction.Op)]++
		profile.Size++
	}
	for group, count := range counts {
		profile.Mix = append(profile.Mix, Share{group, count})
	}
	slices.SortFunc(profile.Mix, func(a, b Share) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Group, b.Group)) })
	return profile
}

// instructions returns the function's code. That of a modifier is the copy in the first function that uses it.
func (p *Profile) instructions() []evm.Instruction {
	if own := p.contract.Instructions(p.function); len(own) > 0 || p.function.Kind != "ModifierDefinition" {
		return own
	}
	for _, user := range p.contract.Definition.Children {
		copied := slices.DeleteFunc(p.contract.Instructions(user), func(instruction evm.Instruction) bool {
			return !p.function.Span.Contains(instruction.Span)
		})
		if len(copied) > 0 {
			return copied
		}
	}
	return nil
}

// describeEntry credits each effect of an entry point to the functions that it happens in.
func describeEntry(profiles map[*solc.Node]*Profile, contract *facts.Contract, entry *evm.Entry) {
	credit := func(event *evm.Event, note func(*Profile)) {
		owners := []*solc.Node{entry.Function}
		for _, level := range event.Trail() {
			owners = append(owners, level.Function, level.Owner())
		}
		for _, owner := range owners {
			if profile := profiles[owner]; profile != nil && profile.contract == contract {
				note(profile)
				profile.Incomplete = profile.Incomplete || entry.Err != nil
				if owner != entry.Function && entry.Kind != evm.Internal && owner.Visibility != "public" {
					addOnce(&profile.ReachedFrom, entry.Name())
				}
			}
		}
	}
	for _, read := range entry.Reads {
		credit(&read.Event, func(profile *Profile) { addOnce(&profile.Reads, read.Name()) })
	}
	for _, write := range entry.Writes {
		credit(&write.Event, func(profile *Profile) { addOnce(&profile.Writes, write.Name()) })
	}
	for _, call := range entry.Calls {
		credit(&call.Event, func(profile *Profile) { addOnce(&profile.Calls, describeCall(call)) })
	}
	if profile := profiles[entry.Function]; profile != nil && profile.contract == contract {
		describeCallers(profile, entry)
	}
}

func describeCallers(profile *Profile, entry *evm.Entry) {
	switch {
	case entry.Kind == evm.Constructor:
		profile.Callers = "the deployer, once"
		return
	case entry.Kind == evm.Internal:
		return
	case len(entry.Exits) == 0:
		profile.Callers = "nobody, as it always reverts"
		return
	}
	access := profile.contract.EntryAccess(entry)
	profile.Callers = callerWords[access]
	for _, branch := range entry.Branches {
		trail := branch.Trail()
		if access != facts.Anyone && branch.Check && len(trail) > 0 && profile.contract.ConditionGuard(entry, branch.Condition).Access >= access {
			addOnce(&profile.Checks, quote(cmp.Or(trail[0].Node.Child("condition"), trail[0].Node).Span))
		}
	}
}

// describeCall quotes what is called, without its arguments.
func describeCall(call *evm.Call) string {
	node := call.Syntax()
	if node == nil || node.Kind != "FunctionCall" {
		return strings.ToLower(call.Op.String()) + " in assembly"
	}
	return quote(node.Child("expression").Span)
}

// quote returns a span's text on one line, cut short if it is long.
func quote(span solc.Span) string {
	const limit = 60
	text := []rune(strings.Join(strings.Fields(span.Text()), " "))
	if len(text) > limit {
		return string(text[:limit-1]) + "…"
	}
	return string(text)
}

func addOnce(list *[]string, item string) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

func opcodeGroup(op vm.OpCode) string {
	switch {
	case op == vm.SLOAD || op == vm.SSTORE || op == vm.TLOAD || op == vm.TSTORE:
		return "storage"
	case op == vm.MLOAD || op == vm.MSTORE || op == vm.MSTORE8 || op == vm.MCOPY:
		return "memory"
	case op >= vm.PUSH0 && op <= vm.SWAP16 || op == vm.POP:
		return "stack"
	case op >= vm.ADD && op <= vm.KECCAK256:
		return "arithmetic"
	case op >= vm.ADDRESS && op < vm.POP || op == vm.GAS:
		return "environment"
	case op >= vm.LOG0 && op <= vm.LOG4:
		return "log"
	case op >= vm.CREATE && op <= vm.STATICCALL && op != vm.RETURN:
		return "call"
	}
	return "control"
}
