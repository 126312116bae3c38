package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/proof/sandbox"
)

// BlockedPayout is met when one recipient keeps the others from being paid.
func BlockedPayout() *Goal { return plainly(blockedGoal{}) }

// Growth is met when calls of one entry point lengthen a loop until it runs out of gas.
func Growth(grower *evm.Entry) *Goal {
	return &Goal{bind: func(s *subject, _ Fault) goal { return growthGoal{grower: s.functionOf(grower)} }}
}

// A blockedGoal wants a payout to several recipients to succeed, and to revert once one of them refuses.
type blockedGoal struct{}

func (blockedGoal) policy() policy { return policy{trust: unlimited} }

func (blockedGoal) judge(w *world, r *run) conclusion {
	index := r.scenario.keyIndex()
	for _, blocker := range r.key.hits {
		other := slices.IndexFunc(r.key.hits, func(h hit) bool { return h.paid && h.callee != blocker.callee })
		if other < 0 || blocker.callee == deployer || blocker.callee == r.scenario[index].from || !w.canRefuse(blocker.callee) {
			continue
		}
		blocked := r.scenario.inserting(index, step{action: refuse, to: blocker.callee})
		if key := w.play(blocked).key; key.Err == nil || errors.Is(key.Err, sandbox.ErrStopped) {
			continue
		}
		return quickly(func() *Proof { return proveBlocked(w, r.scenario, blocked, r.key.hits[other].callee) })
	}
	return nil
}

func proveBlocked(w *world, open, blocked scenario, payee common.Address) *Proof {
	index := open.keyIndex()
	held := []gauge{w.etherGauge(w.nameOf(payee), payee)}
	before := w.readings(held, open[:index])[0]
	unblocked := held[0].value(before, w.readings(held, open)[0])
	unblocked.Name += " if nobody rejects"
	summary := fmt.Sprintf("One recipient that rejects Ether makes %s revert, and %s is not paid.", facts.Quote(open[index].call.RawName), w.nameOf(payee))
	check := slices.Concat(
		[]string{"uint256 fork = vm.snapshotState();"}, w.stepLiterals(open[index:]),
		[]string{"bool worksUnblocked = succeeded;", "vm.revertToState(fork);", ""}, w.stepLiterals(blocked[index:]),
		[]string{assertion("succeeded || !worksUnblocked", summary)},
	)
	return &Proof{
		Summary: summary, Steps: w.narrate(blocked), Values: []Value{held[0].value(before, w.readings(held, blocked)[0]), unblocked},
		Test: w.test(w.stepLiterals(open[:index]), check),
	}
}

const (
	// sampleElements is about how many elements lie between two measurements of gas.
	sampleElements = 6
	// growthSteps is the budget for really growing the list until the call runs out of gas.
	growthSteps = 30_000_000
	// firstNewcomer is the first of the numbers and addresses that make repeated calls differ.
	firstNewcomer = 0x1000_0000_0000
)

// A growthGoal wants repeated calls to lengthen the loop until it passes a transaction's gas limit.
type growthGoal struct{ grower *function }

func (g growthGoal) policy() policy { return policy{trust: unlimited, needs: g.grower} }

// A growth repeats one step of a scenario, before that step itself, so that what it adds comes last in the list.
type growth struct {
	scenario scenario
	index    int
	// newSenders gives each repeat another sender. newArgument is the index of the argument that differs, or -1.
	newSenders  bool
	newArgument int
}

func (g growthGoal) judge(w *world, r *run) conclusion {
	index := r.scenario.keyIndex() - 1
	for index >= 0 && (r.scenario[index].call == nil || r.scenario[index].call.function != g.grower || r.outcomes[index].Err != nil) {
		index--
	}
	if index < 0 {
		return nil
	}
	for _, way := range waysToGrow(r.scenario, index) {
		once := w.play(way.repeated(1)).key
		added := len(once.hits) - len(r.key.hits)
		if once.Err != nil || added <= 0 {
			continue
		}
		calls := max(sampleElements/added, 1)
		short, long := w.play(way.repeated(calls)).key, w.play(way.repeated(2*calls)).key
		if short.Err == nil && long.Err == nil && len(long.hits) >= len(short.hits)+calls && long.Gas > short.Gas+uint64(len(long.hits)) {
			return func(ctx context.Context) (*Proof, error) { return way.prove(ctx, w, calls, short, long) }
		}
	}
	return nil
}

func waysToGrow(s scenario, index int) []growth {
	var ways []growth
	for i, a := range s[index].call.arguments {
		if a.kind.T == abi.AddressTy || a.kind.T == abi.UintTy && a.kind.Size >= 64 || a.kind.T == abi.FixedBytesTy && a.kind.Size == 32 {
			ways = append(ways, growth{s, index, false, i})
		}
	}
	// Different elements come first, because the loop's work on a repeated one is untypically cheap.
	return append(ways, growth{s, index, true, -1}, growth{s, index, false, -1})
}

func (g growth) repeat(n int) step {
	repeated, newcomer := g.scenario[g.index], uint256.Int{firstNewcomer + uint64(n)}
	repeated.wait, repeated.toppedUp = 0, true
	if g.newSenders {
		repeated.from = newcomer.Bytes20()
	}
	if g.newArgument >= 0 {
		arguments := cloneArguments(repeated.call.arguments)
		arguments[g.newArgument].set(newcomer)
		repeated.call = newCall(repeated.call.function, arguments)
	}
	return repeated
}

func (g growth) repeated(count int) scenario {
	repeats := make(scenario, count)
	for n := range repeats {
		repeats[n] = g.repeat(n)
	}
	return g.scenario.inserting(g.index, repeats...)
}

// prove grows the list to the length that the two samples predict, which lie a number of calls apart,
// and sees the call run out of gas.
func (g growth) prove(ctx context.Context, w *world, calls int, short, long *outcome) (*Proof, error) {
	perCall := (long.Gas - short.Gas) / uint64(calls)
	perElement := (long.Gas - short.Gas) / uint64(len(long.hits)-len(short.hits))
	count := 2*calls + int((sandbox.CallGas-long.Gas)/perCall) + 1
	// The samples' few elements may cost a little more than the many that follow.
	count += count / 50
	deadline := w.chain.Steps + growthSteps
	w.play(g.scenario[:g.index])
	var last sandbox.Receipt
	for n := range count + len(g.scenario) - g.index {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next := g.repeat(n)
		if n >= count {
			next = g.scenario[g.index+n-count]
		}
		if last = w.send(&next, nil, deadline-w.chain.Steps); errors.Is(last.Err, sandbox.ErrStopped) {
			return nil, fmt.Errorf("each element costs %d gas, but adding enough of them exceeds the step budget", perElement)
		}
	}
	if last.Err == nil || last.Gas < sandbox.CallGas*outOfGasPercent/100 || !errors.Is(last.Err, vm.ErrOutOfGas) && !errors.Is(last.Err, vm.ErrExecutionReverted) {
		return nil, fmt.Errorf("each element costs %d gas, but %d calls of %s did not exhaust a transaction's gas", perElement, count, facts.Quote(g.scenario[g.index].call.RawName))
	}
	length := len(long.hits) - 1 + int((sandbox.CallGas-long.Gas)/perElement) + 1
	name := facts.Quote(g.scenario[g.scenario.keyIndex()].call.RawName)
	steps := w.narrate(g.scenario[:g.index])
	steps = append(steps, g.narrateRepeats(w, count+1))
	return &Proof{
		Summary: fmt.Sprintf("Each element costs %s %d gas, so from about %d elements on it passes a transaction's limit of %d.", name, perElement, length, params.MaxTxGas),
		Steps:   append(steps, w.narrate(g.scenario[g.index+1:])[1+len(w.initialization):]...),
		Values:  []Value{{"gas of " + name, strconv.FormatUint(w.play(g.scenario).key.Gas+params.TxGas, 10), fmt.Sprint("over ", params.MaxTxGas)}},
		Test:    g.test(w, count),
	}, nil
}

// outOfGasPercent is the least share of its gas that a call uses if it, or a call inside it, runs out.
const outOfGasPercent = 96

func (g growth) narrateRepeats(w *world, count int) Step {
	first := g.scenario[g.index]
	described := w.describe(&first, "calls")
	how := ""
	if g.newSenders {
		how = ", each time from another account"
	} else if g.newArgument >= 0 {
		how = fmt.Sprintf(", each time with another value as argument %d", g.newArgument+1)
	}
	described.Text = fmt.Sprintf("%s %d times%s.", described.Text[:len(described.Text)-1], count, how)
	return described
}

func (g growth) test(w *world, count int) Test {
	repeated, key := g.scenario[g.index], g.scenario.keyIndex()
	from, origin := w.addressLiteral(repeated.from), w.addressLiteral(repeated.origin())
	input := w.inputLiteral(repeated.call)
	loop := []string{
		"vm.pauseGasMetering();", "// Twice as many as unoptimised code needs, so that the optimizer does not hide the fault.",
		fmt.Sprintf("for (uint256 i = 0; i < %d; i++) {", 2*count),
	}
	if g.newSenders {
		from, origin = "newcomer", "newcomer"
		loop = append(loop, fmt.Sprintf("    address newcomer = address(uint160(%#x + i));", firstNewcomer))
	}
	if !repeated.value.IsZero() {
		loop = append(loop, fmt.Sprintf("    vm.deal(%[1]s, %[1]s.balance + %s);", from, formatEther(&repeated.value)))
	}
	if g.newArgument >= 0 {
		input = fmt.Sprintf("withWord(%s, %d, %#x + i)", input, headOffset(repeated.call, g.newArgument), firstNewcomer)
	}
	loop = append(loop, fmt.Sprintf("    send(%s, %s, target, %s, %s);", from, origin, valueLiteral(&repeated.value), input), "}")
	check := slices.Concat([]string{"uint256 gasBefore = gasleft();"}, w.stepLiterals(g.scenario[key:]), []string{
		assertion(fmt.Sprintf("succeeded || gasBefore - gasleft() < %d", sandbox.CallGas*outOfGasPercent/100), "The call runs out of gas."),
	})
	return w.test(slices.Concat(w.stepLiterals(g.scenario[:g.index]), loop, []string{"vm.resumeGasMetering();"}, w.stepLiterals(g.scenario[g.index:key])), check)
}

// headOffset returns where a one-word argument lies in a call's input.
func headOffset(c *call, index int) int {
	arguments := cloneArguments(c.arguments)
	arguments[index].set(*new(uint256.Int).Not(&arguments[index].word))
	other, offset := newCall(c.function, arguments).input, len(c.ID)
	for slices.Equal(c.input[offset:offset+32], other[offset:offset+32]) {
		offset += 32
	}
	return offset
}
