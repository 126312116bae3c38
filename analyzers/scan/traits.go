package scan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/detect"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// standardEntries names the entry points whose purpose a standard fixes.
var standardEntries = map[uint32]string{
	standards.TransferSelector: "transfer", standards.TransferFromSelector: "transfer", standards.ApproveSelector: "approve",
	standards.BalanceOfSelector: "balanceOf", standards.TotalSupplySelector: "totalSupply",
	standards.AllowanceSelector: "allowance", standards.OwnerSelector: "owner",
}

// A describer puts what a contract does into phrases that hold no slot, name or address. Contracts that
// behave alike then share phrases, whichever compiler made them and whatever their functions are called.
type describer struct {
	contract *facts.Contract
	roles    map[*evm.Variable]string
	shapes   map[shapeKey]string
	traits   map[string]bool
}

type shapeKey struct {
	term  *evm.Term
	depth int
}

// traitsOf returns the distinct phrases for a contract's storage, checks, writes, calls and intents.
func traitsOf(result *detect.Result) []string {
	contract := result.Contract
	d := describer{contract, map[*evm.Variable]string{}, map[shapeKey]string{}, map[string]bool{}}
	for _, variable := range contract.Variables {
		d.describeVariable(variable)
	}
	for _, entry := range contract.Entries {
		d.describeEntry(entry)
	}
	for _, each := range result.Candidates {
		if name, isIntent := strings.CutPrefix(each.Rule.Name, "intent-"); isIntent {
			d.add("intent", name, strconv.FormatBool(each.Weight() > rule.Doubtful), strconv.FormatBool(each.Kind == "uncapped"))
		}
	}
	return slices.Sorted(maps.Keys(d.traits))
}

func (d *describer) add(parts ...string) { d.traits[strings.Join(parts, " ")] = true }

func purpose(entry *evm.Entry) string {
	if !entry.HasSelector {
		return "fallback"
	} else if name, standard := standardEntries[entry.Selector]; standard {
		return name
	}
	return "other"
}

func accessName(access facts.Access) string {
	if access == facts.Admin {
		return "admin"
	}
	return "user"
}

func distinct(words []string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), ",")
}

// describeVariable gives a variable its role: its form, the getter that shows it, and who can write it.
func (d *describer) describeVariable(variable *evm.Variable) {
	var place *evm.Place
	var readers, getters, writers []string
	for _, read := range variable.Reads {
		place, readers = read.Place, append(readers, purpose(read.Entry))
		if read.Entry.HasSelector && standardEntries[read.Entry.Selector] != "" && len(read.Entry.Writes) == 0 {
			getters = append(getters, purpose(read.Entry))
		}
	}
	for _, write := range variable.Writes {
		place, writers = write.Place, append(writers, purpose(write.Entry)+"/"+accessName(d.contract.Access(&write.Event)))
	}
	form := "number"
	if place.Bits <= 8 {
		form = "flag"
	} else if place.Bits == 160 {
		form = "address"
	}
	form += strings.Repeat("[]", len(place.Keys))
	control := "set"
	if len(writers) == 0 {
		control = "fixed"
	} else if d.contract.IsOpen(variable) {
		control = "open"
	}
	d.roles[variable] = form + ":" + control + ":" + distinct(getters)
	d.add("variable", form, distinct(readers), distinct(writers))
}

// shape writes a term down to a depth, below which only the sources of a value count.
func (d *describer) shape(term *evm.Term, depth int) string {
	if term == nil {
		return ""
	}
	key := shapeKey{term.Bare(), depth}
	if _, known := d.shapes[key]; !known {
		d.shapes[key] = d.newShape(key.term, depth)
	}
	return d.shapes[key]
}

func (d *describer) newShape(term *evm.Term, depth int) string {
	switch {
	case term.Op == evm.Const:
		return constantClass(term)
	case term.Op == evm.Stored:
		return d.placeShape(term.Place, depth)
	case term.Op == evm.Result && term.Call.HasSelector:
		return "result:" + strconv.FormatUint(uint64(term.Call.Selector), 16)
	case len(term.Args) == 0:
		return term.Op.String()
	case term.Op == evm.IsZero:
		return "!" + d.shape(term.Args[0], depth)
	case depth == 0:
		return "from:" + strconv.FormatUint(uint64(term.Sources), 16)
	}
	return term.Op.String() + d.list(term.Args[:min(len(term.Args), 2)], depth-1)
}

func (d *describer) placeShape(place *evm.Place, depth int) string {
	if depth == 0 {
		return d.roles[place.Variable]
	}
	return d.roles[place.Variable] + d.list(place.Keys, 0)
}

func (d *describer) list(terms []*evm.Term, depth int) string {
	shapes := make([]string, len(terms))
	for index, term := range terms {
		shapes[index] = d.shape(term, depth)
	}
	return "(" + strings.Join(shapes, ",") + ")"
}

func constantClass(term *evm.Term) string {
	switch bits := term.Value.BitLen(); {
	case bits <= 1:
		return term.Value.Dec()
	case bits <= 32:
		return "small"
	case bits > 144 && bits <= 160:
		return "account"
	}
	return "large"
}

func (d *describer) describeEntry(entry *evm.Entry) {
	where := purpose(entry)
	var effects []string
	for _, branch := range entry.Branches {
		for literal := range branch.Condition.Literals() {
			d.add("test", d.shape(literal, 1))
			d.add("test", where, strconv.FormatBool(branch.Check), d.shape(literal, 2))
		}
	}
	for _, write := range entry.Writes {
		how := accessName(d.contract.Access(&write.Event)) + looping(&write.Event)
		effects = append(effects, d.roles[write.Variable])
		d.add("write", where, how, d.placeShape(write.Place, 1))
		d.add("write", how, d.placeShape(write.Place, 1), d.shape(write.Value, 1))
		d.add("write", d.roles[write.Variable], d.shape(write.Value, 2))
	}
	for _, call := range entry.Calls {
		how, what := accessName(d.contract.Access(&call.Event))+looping(&call.Event), call.Op.String()
		if call.HasSelector {
			what = strconv.FormatUint(uint64(call.Selector), 16)
		}
		effects = append(effects, what)
		d.add("call", where, how, d.shape(call.Target, 0), d.shape(call.Value, 0))
		d.add("call", how, what, d.shape(call.Target, 1))
		d.add("call", what, d.shape(call.Value, 2))
	}
	for _, exit := range entry.Exits {
		if exit.Op == vm.SELFDESTRUCT {
			d.add("selfdestruct", accessName(d.contract.Access(&exit.Event)), d.list(exit.Values, 0))
		} else if where != "other" {
			d.add("return", where, d.list(exit.Values, 2))
		}
	}
	d.add("entry", where, accessName(d.contract.EntryAccess(entry)), distinct(effects))
}

func looping(event *evm.Event) string {
	if event.Loop != nil {
		return "/loop"
	}
	return ""
}
