// Package proof confirms a weakness by running it.
//
// It deploys the contract on a chain in memory and searches for a short sequence of transactions that shows the harm.
// The search is a seeded fuzzer: the analysis says which functions matter and which instruction is at fault, and the
// comparisons that the code makes suggest the arguments. A Goal judges what a sequence did.
package proof

import (
	"context"
	"fmt"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc"
)

// A Proof is a sequence of transactions that does harm, as plain data. Its texts put code in backticks.
type Proof struct {
	// Summary is one sentence that names the harm.
	Summary string
	Steps   []Step
	Values  []Value
	Test    Test
}

// NoEntry is the Entry of a step that calls none of the contract's functions.
const NoEntry = -1

// A Step is a transaction, a call from inside one, or a change in the surroundings.
type Step struct {
	// Text is a whole sentence. Caller, Call and Wei repeat its parts, where it has them.
	Text              string
	Caller, Call, Wei string
	// Entry is the index of the called function among the contract's entry points.
	Entry int
	// AtFault marks the call in which the reported statement does the harm.
	AtFault bool
}

// A Value is something that the steps change.
type Value struct {
	Name, Before, After string
}

func (v Value) String() string {
	return fmt.Sprintf("%s: %s before, %s after.", v.Name, v.Before, v.After)
}

// A Result is a proof, or else the reason why there is none, as a phrase in lower case.
type Result struct {
	Proof  *Proof
	Reason string
}

// A goal judges the runs of one search.
type goal interface {
	policy() policy
	// judge looks at a run whose key step succeeded and executed the faulty instruction. It may use the chain,
	// and returns nil if the run shows no harm.
	judge(w *world, r *run) conclusion
}

// A conclusion writes the proof. It is put off until the scenario has been shrunk.
type conclusion func(ctx context.Context) (*Proof, error)

// A Goal is a harm that a search looks for. A rule picks one for each of its candidates.
type Goal struct {
	bind func(*subject, Fault) goal
	// isOneFunction is set if other functions that run the same statement do not share the fault.
	isOneFunction bool
}

// A Fault is what a search is to confirm.
type Fault struct {
	Contract *facts.Contract
	// Event is the instruction at fault, and Span the statement that leads to it.
	Event *evm.Event
	Span  solc.Span
	// Name tells the fault from others at that instruction.
	Name string
}

// plainly returns a goal that needs nothing of the subject.
func plainly(g goal) *Goal { return &Goal{bind: func(*subject, Fault) goal { return g }} }

// A Task is the search for one candidate's proof. It holds none of the analysis's facts.
type Task struct {
	subject *subject
	goal    goal
	// obstacle says why the search cannot start.
	obstacle error
	// Budget is the most instructions that the search may run.
	Budget int
}

// A Linker returns the compiled code of a library, or nil.
type Linker func(ctx context.Context, library *solc.Node) *solc.Contract

// Prepare reads what the search needs from the fault's facts.
// As with all of those facts, only one goroutine at a time may do so for a contract.
func Prepare(fault Fault, harm *Goal) *Task {
	s, err := newSubject(fault, harm)
	if err != nil {
		return &Task{obstacle: err}
	}
	return &Task{subject: s, goal: harm.bind(s, fault), Budget: searchSteps}
}

// CanStart is false if no transaction can reach the fault, so that Run only gives the reason.
func (t *Task) CanStart() bool { return t.obstacle == nil }

// Key identifies the task. It changes with the contract's bytecode, and not with comments or layout.
func (t *Task) Key() string {
	if t.obstacle != nil {
		return t.obstacle.Error()
	}
	return t.subject.key
}

// Run searches within the budget, and always gives the same result. It fails only when the context ends.
func (t *Task) Run(ctx context.Context, link Linker) (result Result, err error) {
	if t.obstacle != nil {
		return Result{Reason: t.obstacle.Error()}, nil
	}
	defer func() {
		// A fault of ours must cost the proof, and not the finding.
		if fault := recover(); fault != nil {
			result = Result{Reason: fmt.Sprintf("internal error: %v", fault)}
		}
	}()
	found, reason := t.search(ctx, link)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if reason != nil {
		return Result{Reason: reason.Error()}, nil
	}
	return Result{Proof: found}, nil
}
