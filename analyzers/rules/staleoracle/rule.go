// Package staleoracle finds answers of a price feed that are used without a look at their age or their sign.
package staleoracle

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

//go:embed stale-oracle.md
var page string

// Rule is stale-oracle.
var Rule = &rule.Rule{
	Name: "stale-oracle", Page: page, Severity: diag.Warning,
	Kinds:   []string{"age", "sign"},
	Slither: []string{"pyth-deprecated-functions", "pyth-unchecked-publishtime"},
	Find:    find,
	Repairs: []fix.Proposer{checkAnswer},
}

// A reading is one call of a feed, and where its answer and the time of that answer go.
type reading struct {
	*evm.Call
	answer, time *facts.Trace
}

func find(p *rule.Pass) {
	for _, entry := range p.Entries {
		for _, call := range entry.Calls {
			if facts.Does(call, standards.Feed) && facts.Known(call).Result(standards.Answer) >= 0 && !facts.IsThis(call.Target) {
				report(p, readingOf(call))
			}
		}
	}
}

func readingOf(call *evm.Call) reading {
	return reading{call, traceOf(call, standards.Answer), traceOf(call, standards.Time)}
}

// traceOf follows one result of a call. The time may also come from a second call to the same feed.
func traceOf(call *evm.Call, role standards.Role) *facts.Trace {
	return facts.NewTrace(evm.FromCall, func(part *evm.Term) bool {
		if part.Op != evm.Result || !facts.Does(part.Call, standards.Feed) || part.Index != facts.Known(part.Call).Result(role) {
			return false
		}
		return part.Call == call || role == standards.Time && facts.IsSameValue(part.Call.Target, call.Target)
	})
}

func report(p *rule.Pass, r reading) {
	if !r.isPrice() {
		return
	}
	c := rule.Candidate{Kind: "age", Strength: rule.Textbook, Event: &r.Event}
	// A helper that hands the time to other callers is sound, and the fault is with the one that drops it.
	isHelperSound := !r.heedsTime() && slices.ContainsFunc(facts.Twins(r.Call), func(twin *evm.Call) bool { return readingOf(twin).isPassedOn(readingOf(twin).time) })
	depth := rule.Innermost
	if isHelperSound && returnsSeveral(r.Call) {
		depth = len(r.Trail()) - 2
		c.Drop(facts.When(facts.Implements(r.Entry, standards.Feed), "the contract is a feed, and gives the time in another function"))
	}
	c.Position, c.Related = rule.Place(c.Event, depth, "reads the feed")
	function := facts.Quote(r.Entry.Name())
	if c.Function != nil {
		function = facts.Quote(evm.FunctionName(c.Function))
	}
	c.Message = facts.Sentence("%s uses the answer of %s however old it is. If the feed stops, anyone can go on trading or borrowing at the last price, at the cost of the other side.", function, r.Call)
	if r.heedsTime() {
		c.Kind, c.Strength = "sign", rule.Likely
		c.Message = facts.Sentence("%s uses the answer of %s without checking that it is above zero. A broken feed then values an asset at nothing or, as an unsigned number, at nearly 2^256, and its holders or their lenders lose.", function, r.Call)
		c.Drop(facts.When(r.isSignChecked(), "both the answer and its time are checked"), facts.When(!r.isAgeChecked(), "the time is passed on with the answer"))
	}
	c.Drop(facts.When(r.isOnlyForwarded(), "a feed of the same kind passes the answer on as it is"))
	p.Report(c)
}

func (r reading) heedsTime() bool { return r.isAgeChecked() || r.isPassedOn(r.time) }

func returnsSeveral(call *evm.Call) bool {
	return len(call.Syntax().Enclosing("FunctionDefinition").Child("returnParameters").All("parameters")) > 1
}

// isPrice reports whether the answer is computed with or passed on. That of a sequencer's feed is a flag, and only tested.
func (r reading) isPrice() bool {
	return r.isPassedOn(r.answer) || slices.ContainsFunc(facts.Comparisons(r.Entry), func(each facts.Comparison) bool {
		other := each.Against(r.answer)
		return r.answer.Reaches(each.Test) && (other == nil || other.Bits > 1)
	})
}

func (r reading) isPassedOn(trace *facts.Trace) bool {
	return slices.ContainsFunc(facts.Returned(r.Entry), func(value *evm.Term) bool { return trace.Reaches(value) && (trace == r.time || value.Bits > 1) }) ||
		slices.ContainsFunc(facts.Uses(r.Entry), func(use facts.Use) bool { return trace.Reaches(use.Value) })
}

// isAgeChecked wants the time to be held against something that moves on. That it is not zero, or not in the future, says nothing of its age.
func (r reading) isAgeChecked() bool {
	return slices.ContainsFunc(facts.Comparisons(r.Entry), func(each facts.Comparison) bool {
		other := each.Against(r.time)
		if other == nil {
			return r.time.Reaches(each.Test) && !isUnderflowTest(each.Test)
		}
		isAgainstNow := other.Bare().From(evm.FromClock) && len(other.Bare().Args) == 0 && (each.Test.Args[0].Bare().Op == evm.Result || each.Test.Args[1].Bare().Op == evm.Result)
		return !isAgainstNow && (other.Op != evm.Const || each.Test.From(evm.FromClock))
	})
}

func isUnderflowTest(test *evm.Term) bool {
	return test.Args[1].Op == evm.Sub && test.Args[1].Args[0] == test.Args[0]
}

// isSignChecked accepts any test of the answer, also one after it was scaled, and one whose verdict is returned.
func (r reading) isSignChecked() bool {
	tests := func(condition *evm.Term) bool {
		for literal := range condition.Literals() {
			test := facts.LiteralOf(literal).Value
			isAgainstConstant := len(test.Args) == 2 && test.Bits == 1 && (test.Args[0].Op == evm.Const || test.Args[1].Op == evm.Const)
			isDirect := test.Op == evm.Result || slices.ContainsFunc(test.Args, func(side *evm.Term) bool { return side.Bare().Op == evm.Result && r.answer.Reaches(side) })
			if r.answer.Reaches(test) && (isDirect || isAgainstConstant || test.Bits > 1 || test.Op == evm.Less && !facts.IsOverflowCheck(test) && !test.From(evm.FromInput)) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(r.Entry.Branches, func(branch *evm.Branch) bool { return !branch.Generated && tests(branch.Condition) }) ||
		slices.ContainsFunc(facts.Returned(r.Entry), func(value *evm.Term) bool {
			return value.Bits == 1 && tests(value) || facts.Implements(r.Entry, standards.Feed) && value.Bare().Op == evm.Result && r.answer.Reaches(value)
		})
}

func (r reading) isOnlyForwarded() bool {
	return r.Entry.HasSelector && r.Entry.Selector == r.Selector && slices.ContainsFunc(facts.Returned(r.Entry), func(value *evm.Term) bool {
		return value.Bare().Op == evm.Result && r.answer.Reaches(value)
	})
}
