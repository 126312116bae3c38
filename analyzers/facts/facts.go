// Package facts gives the one answer to each question that rules, intents, fixes and proofs ask of a contract:
// who may cause an event, and what is a guard, a lock, an initializer, a payment, a bound or an account.
//
// An answer that can make a rule keep quiet comes with a Reason. What the analysis does not understand is never one.
package facts

import (
	"fmt"

	"solward/analyzers/evm"
)

// A Contract holds the answers about one contract. It works them out when asked, so it is for one goroutine at a time.
type Contract struct {
	*evm.Contract
	// External holds the entry points that a transaction can call.
	External []*evm.Entry

	// openers holds, for each variable, the writes with which an outsider can set it.
	openers map[*evm.Variable][]*evm.Write
	// earned says of each opener whether outsiders are meant to make it.
	earned map[*evm.Write]bool
	// isOpenWrite marks those that need no right at all.
	isOpenWrite map[*evm.Write]bool
	guards      map[*evm.Entry]*entryGuards
	roles       map[*evm.Variable]*Role
	// hasAdmin is set along with roles.
	hasAdmin     bool
	locks        map[entryVariable]bool
	gates        map[*evm.Entry]*gates
	receipts     map[*evm.Entry][]Receipt
	requirements map[*evm.Event][]*evm.Term
	deciding     map[*evm.Term][]*evm.Term
	verdicts     map[*evm.Term][]*evm.Call
	// pins holds, for each argument, the tests that pin it down.
	pins  map[*evm.Term]*grader
	atoms map[*evm.Term][]*evm.Term
}

type entryVariable struct {
	entry    *evm.Entry
	variable *evm.Variable
}

// Of returns the facts of an interpreted contract.
func Of(contract *evm.Contract) *Contract {
	c := &Contract{
		Contract: contract, locks: map[entryVariable]bool{}, gates: map[*evm.Entry]*gates{},
		requirements: map[*evm.Event][]*evm.Term{}, atoms: map[*evm.Term][]*evm.Term{},
		deciding: map[*evm.Term][]*evm.Term{}, verdicts: map[*evm.Term][]*evm.Call{},
	}
	for _, entry := range contract.Entries {
		if entry.Kind == evm.External {
			c.External = append(c.External, entry)
		}
	}
	c.findOpeners()
	return c
}

// A Reason is a fact in words, such as "the caller must be `owner`, which no outsider can set". The empty one says that
// there is no such fact.
type Reason string

// Because words a Reason. Variables, places, entry points and calls among the values are quoted by name.
func Because(format string, values ...any) Reason { return Reason(Sentence(format, values...)) }

// When returns the reason if a condition holds, and else none.
func When(holds bool, format string, values ...any) Reason {
	if !holds {
		return ""
	}
	return Because(format, values...)
}

// Unless returns no reason if a condition holds, and else the reason itself.
func (r Reason) Unless(holds bool) Reason { return When(!holds, "%s", string(r)) }

// Sentence is like fmt.Sprintf, but quotes each value that has a name.
func Sentence(format string, values ...any) string {
	texts := make([]any, len(values))
	for i, value := range values {
		if named, hasName := value.(interface{ Name() string }); hasName {
			value = Quote(named.Name())
		}
		texts[i] = value
	}
	return fmt.Sprintf(format, texts...)
}

// Quote marks a name from the code in a message.
func Quote(name string) string { return "`" + name + "`" }

// first returns the first item that matches, or the zero value.
func first[T any](items []T, matches func(T) bool) (found T) {
	for _, item := range items {
		if matches(item) {
			return item
		}
	}
	return found
}
