package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"

	"solward/analyzers/facts"
	"solward/analyzers/proof/sandbox"
)

// argumentTries bounds the search for arguments that a constructor or an initializer accepts.
const argumentTries = 150

// findInitializer looks for the function that sets the contract up. A deployer calls it at once, so no proof may rest on
// its being left open, unless that is the finding.
func (s *subject) findInitializer(contract *facts.Contract) {
	for _, f := range s.functions {
		entry := contract.Entries[f.entry]
		gate := contract.Initializer(entry)
		// An admin's function that runs once and names nobody opens a sale or the like, which is a step like any other.
		if gate == nil || f == s.faulty || contract.EntryAccess(entry).IsPrivileged() && len(f.Inputs) == 0 {
			continue
		}
		if s.initializer == nil || contract.EntryAccess(entry).IsOpen() && len(f.Inputs) > len(s.initializer.Inputs) {
			s.initializer, s.proxied = f, gate.Bits != facts.AddressBits && contract.IsDisabled(gate)
		}
	}
}

// deploy starts afresh with a deployment.
func (w *world) deploy(deployment step) outcome {
	w.chain.Restore(w.empty)
	creator := deployer
	if w.proxied {
		// This leaves the subject's address free for the proxy.
		creator = user
	}
	var o outcome
	w.tracer.begin(&o, false, 0)
	o.Receipt = w.chain.Send(sandbox.Message{
		From: creator, Origin: deployer, Input: slices.Concat(w.creation.Bytes, deployment.call.input), Value: deployment.value,
		MaxSteps: maxDeploymentSteps, Observer: constructorTracer{w.tracer},
	})
	if w.proxied {
		// The same code on fresh storage is what a proxy runs.
		w.chain.Install(target(), w.chain.Code(crypto.CreateAddress(creator, 0)))
	}
	if o.Err == nil && len(w.chain.Code(target())) == 0 {
		o.Err = errors.New("it leaves no code")
	}
	w.deployment, w.initialization, w.deployed = deployment, nil, w.chain.Snapshot()
	return o
}

// initialize makes a call a part of the deployment, if it succeeds.
func (w *world) initialize(initialization step) outcome {
	o := w.play(scenario{initialization}).outcomes[0]
	if o.Err == nil {
		w.initialization, w.deployed = scenario{initialization}, w.chain.Snapshot()
	}
	return o
}

func (w *world) redeploy() {
	initialization := w.initialization
	w.deploy(w.deployment)
	for _, s := range initialization {
		w.initialize(s)
	}
}

// findDeployment deploys and initializes the subject.
func (s *searcher) findDeployment(ctx context.Context, round int) error {
	if err := s.findArguments(ctx, s.constructor, round, s.deploy); err != nil {
		return fmt.Errorf("the constructor %w", err)
	}
	if s.initializer == nil {
		return nil
	}
	if err := s.findArguments(ctx, s.initializer, round, s.initialize); err != nil {
		return fmt.Errorf("%s %w", facts.Quote(s.initializer.RawName), err)
	}
	return nil
}

// findArguments tries calls of a function until one succeeds. The first two rounds start from plain arguments.
func (s *searcher) findArguments(ctx context.Context, f *function, round int, try func(step) outcome) error {
	s.numbers = nil
	next := s.step(deployer, f)
	if round < 2 {
		next = step{from: deployer, to: target(), call: s.plainCall(f, []uint64{1000, ether}[round])}
	}
	next.wait = 0
	var failed outcome
	for range argumentTries {
		if failed = try(next); failed.Err == nil {
			return nil
		}
		if ctx.Err() != nil || s.spent() > s.budget/4 || len(f.Inputs) == 0 && !f.IsPayable() {
			break
		}
		next = s.repair(next, failed.hints)
	}
	if !errors.Is(failed.Err, vm.ErrExecutionReverted) {
		return fmt.Errorf("fails: %w", failed.Err)
	}
	if reason, err := abi.UnpackRevert(failed.Output); err == nil {
		return fmt.Errorf("reverts with %s for all the arguments that were tried", quoteText(reason))
	}
	return errors.New("reverts for all the arguments that were tried")
}

// personalWords are parts of the names of parameters that take a person's address.
var personalWords = []string{"owner", "admin", "govern", "guardian", "operator", "treasury", "wallet", "beneficiary", "recipient", "signer"}

// plainCall has the likeliest arguments: the deployer or a stand-in of its own for each address, and one number throughout.
func (g *generator) plainCall(f *function, number uint64) *call {
	arguments, given := g.call(deployer, f).arguments, 0
	for i, input := range f.Inputs {
		isPerson := slices.ContainsFunc(personalWords, func(word string) bool { return strings.Contains(strings.ToLower(input.Name), word) })
		for word := range words(arguments[i : i+1]) {
			switch {
			case word.kind.T == abi.AddressTy && isPerson && word == &arguments[i]:
				word.set(wordOf(deployer))
			case word.kind.T == abi.AddressTy:
				word.set(wordOf(standInAt(given % argumentStandIns)))
				given++
			case word.kind.T == abi.UintTy && word.kind.Size >= 64:
				word.set(uint256.Int{number})
			}
		}
	}
	return newCall(f, arguments)
}

// repair returns a step that may get past the comparison at which another failed.
func (s *searcher) repair(failed step, hints []hint) step {
	const attempts = 6
	for range attempts {
		old, wanted, found := s.pickHint(hints)
		if !found {
			break
		}
		changed, wanted := failed, s.near(wanted)
		// Of several equal arguments, it may be that only some must change.
		changed.call = failed.call.mapWords(func(word *argument) {
			if word.word == old && s.chance(60) {
				word.set(wanted)
			}
		})
		if failed.value == old && failed.call.IsPayable() {
			changed.value = wanted
		}
		if changed != failed && s.policy.allows(&changed) && s.chance(80) {
			return changed
		}
	}
	s.vary(&failed)
	return failed
}
