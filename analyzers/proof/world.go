package proof

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/facts"
	"solward/analyzers/proof/sandbox"
	"solward/analyzers/standards"
	"solward/solc"
)

const (
	// maxCallSteps and maxDeploymentSteps end endless loops.
	maxCallSteps       = 100_000
	maxDeploymentSteps = 1_000_000
	// argumentStandIns is how many stand-ins can be passed as arguments.
	argumentStandIns = 4
)

// A world is a chain on which the subject has been deployed, among funded accounts and stand-ins.
type world struct {
	*subject
	policy policy
	chain  *sandbox.Chain
	tracer *tracer

	standIns   []common.Address
	deployment step
	// initialization holds the call of the initializer, if one was made.
	initialization scenario
	// empty and deployed are the moments before and after those two.
	empty, deployed sandbox.Snapshot
	// touched holds the addresses that were called with some input.
	touched map[common.Address]bool
	// outsidersName is set once the final scenario is known.
	outsidersName string
}

func newWorld(ctx context.Context, s *subject, p policy, link Linker) (*world, error) {
	w := &world{subject: s, policy: p, chain: sandbox.New(), touched: map[common.Address]bool{}}
	w.tracer = &tracer{world: w}
	for _, person := range people {
		w.chain.Fund(person, inEther(startingEther))
	}
	w.chain.Install(attacker, attackerCode)
	for n := range argumentStandIns {
		w.addStandIn(standInAt(n))
	}
	for _, address := range s.fixedAddresses {
		w.addStandIn(address)
	}
	err := w.linkLibraries(ctx, s.creation, link)
	w.empty = w.chain.Snapshot()
	return w, err
}

// linkLibraries puts each library at the address that the compiled code has for it.
func (w *world) linkLibraries(ctx context.Context, code *solc.Code, link Linker) error {
	for _, offset := range slices.Sorted(maps.Keys(code.Libraries)) {
		address, definition := common.Address(code.Bytes[offset:]), code.Libraries[offset]
		if len(w.chain.Code(address)) > 0 {
			continue
		}
		if definition == nil {
			return errors.New("the source of a linked library is missing")
		}
		library := link(ctx, definition)
		if library == nil || hasStubs(library.Runtime) {
			return fmt.Errorf("the library %s does not compile", facts.Quote(definition.Name))
		}
		w.chain.Install(address, library.Runtime.Bytes)
		if err := w.linkLibraries(ctx, library.Runtime, link); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) addStandIn(address common.Address) {
	w.standIns = append(w.standIns, address)
	w.chain.Install(address, standInCode)
	w.chain.Fund(address, inEther(startingEther))
	for _, holder := range slices.Concat(people, w.fixedAddresses) {
		w.prepare(address, helperCalls().fund.with(wordOf(holder), wordOf(target())))
	}
	for _, selector := range w.addressGetters {
		w.prepare(address, helperCalls().answerWithSelf.with(uint256.Int{3: uint64(selector) << 32}))
	}
}

func (w *world) isStandIn(address common.Address) bool { return slices.Contains(w.standIns, address) }

// isTokenCall reports whether a stand-in has a real answer to an input.
func isTokenCall(input []byte) bool {
	return len(input) >= 4 && slices.Contains([]uint32{
		standards.TransferSelector, standards.TransferFromSelector, standards.ApproveSelector, standards.BalanceOfSelector, standards.TotalSupplySelector,
		standards.AllowanceSelector, standards.DecimalsSelector,
	}, binary.BigEndian.Uint32(input))
}

// prepare sends a call that is no step of a scenario.
func (w *world) prepare(to common.Address, c *call) sandbox.Receipt {
	return w.chain.Send(sandbox.Message{From: stranger, Origin: stranger, To: to, Input: c.input, MaxSteps: maxCallSteps})
}

// query returns the first word that a call returns, or 0, and undoes the call.
func (w *world) query(to common.Address, c *call) *uint256.Int {
	defer w.chain.Restore(w.chain.Snapshot())
	if receipt := w.prepare(to, c); receipt.Err == nil && len(receipt.Output) >= 32 {
		return new(uint256.Int).SetBytes32(receipt.Output)
	}
	return new(uint256.Int)
}

// A run is a scenario with the outcome of each step that was played.
type run struct {
	scenario scenario
	outcomes []outcome
	// key is the key step's outcome.
	key *outcome
}

// reached reports whether the key step executed the faulty instruction and succeeded.
func (r *run) reached() bool { return r.key.Err == nil && len(r.key.hits) > 0 }

// play runs a scenario from the deployment on, and leaves the chain at its end.
func (w *world) play(s scenario) *run {
	w.chain.Restore(w.deployed)
	r := &run{scenario: s, outcomes: make([]outcome, len(s))}
	for i := range s {
		w.perform(&s[i], &r.outcomes[i], 1+bit(s[i].key)+2*bit(r.key != nil))
		if s[i].key {
			r.key = &r.outcomes[i]
		}
	}
	return r
}

func (w *world) perform(s *step, o *outcome, context uint64) {
	if s.inner != nil {
		w.arm(s.inner)
		defer w.prepare(attacker, helperCalls().disarm.with())
	}
	w.tracer.begin(o, s.key, context)
	o.Receipt = w.send(s, w.tracer, maxCallSteps)
	if s.key && o.Err == nil {
		o.changes = w.changesOf(o.stores)
	}
}

// send takes one step, in a block of its own.
func (w *world) send(s *step, observer sandbox.Observer, maxSteps int) sandbox.Receipt {
	w.chain.Wait(sandbox.BlockTime + s.wait)
	if s.toppedUp {
		w.chain.Fund(s.from, &s.value)
	}
	message := sandbox.Message{From: s.from, Origin: s.origin(), To: s.to, Value: s.value, MaxSteps: maxSteps}
	switch s.action {
	case refuse:
		w.chain.Install(s.to, refusingCode)
		return sandbox.Receipt{}
	case forceEther:
		message.To, message.Input = common.Address{}, slices.Concat([]byte{byte(vm.PUSH20)}, s.to[:], []byte{byte(vm.SELFDESTRUCT)})
	case transact:
		message.Input, message.Observer = s.call.input, observer
	}
	return w.chain.Send(message)
}

func (w *world) arm(inner *call) {
	arm := helperCalls().arm
	w.prepare(attacker, newCall(arm, []argument{{kind: &arm.Inputs[0].Type, word: wordOf(target())}, {kind: &arm.Inputs[1].Type, data: inner.input}}))
}

// A change is a part of the contract's storage that a transaction left different.
type change struct {
	field
	store
	before, after uint256.Int
}

// changesOf returns what the last transaction changed through the stores, in their order.
func (w *world) changesOf(stores []store) []change {
	var changes []change
	for _, s := range stores {
		part, known := w.fields[s.pc]
		if !known || !s.own {
			part = field{name: "slot " + formatNumber(new(uint256.Int).SetBytes32(s.slot[:])), bits: 256}
		}
		now, before := w.chain.Storage(target(), s.slot)
		if c := (change{part, s, part.cut(before), part.cut(now)}); c.before != c.after {
			changes = append(changes, c)
		}
	}
	return changes
}

func (f field) cut(word common.Hash) uint256.Int {
	value := new(uint256.Int).SetBytes32(word[:])
	return *value.Rsh(value.Lsh(value, uint(256-f.offset-f.bits)), uint(256-f.bits))
}

// usedStandIns returns the stand-ins that were called, in order.
func (w *world) usedStandIns() []common.Address {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(w.touched), common.Address.Cmp), func(a common.Address) bool { return !w.isStandIn(a) })
}
