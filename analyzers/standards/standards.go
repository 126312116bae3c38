// Package standards holds well-known functions as data: their selectors, what they do, and the roles of their arguments
// and results. `solward-lab standards` checks each one against the ABI that its makers publish.
package standards

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ethereum/go-ethereum/crypto"
)

// An Action says what a function does.
type Action string

// The actions that change state.
const (
	// Transfer moves tokens on the strength of the caller's balance or allowance, and SignedTransfer on that of their holder's signature.
	Transfer       Action = "transfer"
	SignedTransfer Action = "signed transfer"
	Approve        Action = "approve"
	Permit         Action = "permit"
	Mint           Action = "mint"
	Burn           Action = "burn"
	// Deposit puts the caller's assets into a vault or a lending pool. Withdraw takes assets out, also as a loan.
	Deposit   Action = "deposit"
	Withdraw  Action = "withdraw"
	Swap      Action = "swap"
	Liquidity Action = "liquidity"
	// Sync makes a pool take its balances for its reserves.
	Sync      Action = "sync"
	FlashLoan Action = "flash loan"
	// Callback is what a pool calls on the contract that started a swap. LoanCallback goes to any contract that the starter names.
	Callback     Action = "callback"
	LoanCallback Action = "loan callback"
	// Hook is what a token calls on a party to a transfer.
	Hook Action = "hook"
	// LockProbe fails while a pool is in the middle of a change.
	LockProbe Action = "lock probe"
	// Upgrade manages a proxy.
	Upgrade Action = "upgrade"
)

// The actions that answer a question.
const (
	// Holdings is what an account holds, and Right whether it owns or may spend something.
	Holdings Action = "holdings"
	Right    Action = "right"
	// Authority says who administers a contract.
	Authority Action = "authority"
	Signature Action = "signature"
	// Description is a figure or an address that says what a token or a pool is.
	Description Action = "description"
	Supply      Action = "supply"
	// FindPool returns the one pool of a factory for some tokens, and CreatePool makes it.
	FindPool   Action = "find pool"
	CreatePool Action = "create pool"
	// SpotPrice follows a pool's last trade. SharePrice is what a share of a pool or a vault is worth.
	SpotPrice    Action = "spot price"
	SharePrice   Action = "share price"
	AveragePrice Action = "average price"
	// Feed is an oracle's last answer, however old. FreshFeed fails if that is too old.
	Feed      Action = "feed"
	FreshFeed Action = "fresh feed"
)

// A Role says what an argument or a result is for.
type Role string

// The roles.
const (
	// From is the account whose assets move, and To the one that gets them or may spend them.
	From   Role = "from"
	To     Role = "to"
	Token  Role = "token"
	Amount Role = "amount"
	// Item identifies a non-fungible token or a position.
	Item Role = "item"
	// Account is the one that a question is about.
	Account Role = "account"
	// Minimum is the least that a trade must give, Maximum the most that it may take, and Limit a bound on its price.
	Minimum  Role = "minimum"
	Maximum  Role = "maximum"
	Limit    Role = "limit"
	Deadline Role = "deadline"
	// Initiator is the account that started what a callback belongs to, and Data what that account passed along.
	Initiator Role = "initiator"
	Data      Role = "data"
	Digest    Role = "digest"
	// Done is a result that is false if the call did nothing.
	Done Role = "done"
	// Answer is a feed's price, and Time when it was written.
	Answer Role = "answer"
	Time   Role = "time"
)

// A Function is one function of a standard.
type Function struct {
	Standard *Standard
	Action   Action
	// Signature is in the form that gives the Selector.
	Signature string
	Selector  uint32
	IsView    bool
	// Notifies is set if the standard has the function call the recipient's code.
	Notifies bool
	// ChangesMidCall is set for a price that is wrong while its pool pays someone out.
	ChangesMidCall bool
	// Arguments and Results hold a role, or "", for each value. A struct stands for its members, and an array is one value.
	Arguments, Results []Role
}

// A Standard is a set of functions with one publisher.
type Standard struct {
	Name string
	// Packages names the npm packages in which the publisher, or for an ERC a reference implementation, ships the ABI.
	Packages []string
	// declarations lists each action's functions as in Solidity, with roles in the place of names.
	declarations map[Action][]string
}

// Find returns the well-known function with a selector, or nil.
func Find(selector uint32) *Function { return bySelector()[selector] }

// Functions returns all the well-known functions, in no order.
func Functions() (all []*Function) {
	for _, standard := range standards {
		for action, declarations := range standard.declarations {
			for _, declaration := range declarations {
				all = append(all, parse(standard, action, declaration))
			}
		}
	}
	return all
}

var bySelector = sync.OnceValue(func() map[uint32]*Function {
	found := map[uint32]*Function{}
	for _, function := range Functions() {
		found[function.Selector] = function
	}
	return found
})

// Result returns the index of the result that has a role, or -1.
func (f *Function) Result(role Role) int { return slices.Index(f.Results, role) }

var (
	roleName    = regexp.MustCompile(`([^,]) [a-z]+`)
	structArray = regexp.MustCompile(`\([^()]*\)\[\]`)
)

func parse(standard *Standard, action Action, declaration string) *Function {
	f := &Function{Standard: standard, Action: action}
	head, results, _ := strings.Cut(declaration, " returns ")
	head, f.Notifies = strings.CutSuffix(head, " notifies")
	head, f.ChangesMidCall = strings.CutSuffix(head, " unlocked")
	head, f.IsView = strings.CutSuffix(head, " view")
	f.Signature = strings.ReplaceAll(roleName.ReplaceAllString(head, "$1"), " ", "")
	f.Selector = binary.BigEndian.Uint32(crypto.Keccak256([]byte(f.Signature)))
	f.Arguments, f.Results = rolesIn(head[strings.IndexByte(head, '('):]), rolesIn(results)
	return f
}

func rolesIn(list string) (roles []Role) {
	for _, value := range strings.Split(structArray.ReplaceAllString(list, "array"), ",") {
		if words := strings.Fields(strings.Trim(value, "() ")); len(words) > 0 {
			roles = append(roles, Role(strings.Join(words[1:], "")))
		}
	}
	return roles
}
