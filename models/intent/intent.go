// Package intent holds the models that tell, from a contract's functions, which of ten powers it has.
// The shipped model follows SmartIntentV2: a pre-trained function encoder, a BiLSTM over the function vectors
// and ten sigmoids. The baseline follows its first version.
package intent

// An Intent is a power that a contract has over its holders.
type Intent int

// The intents, in the order of the models' outputs.
const (
	Fee Intent = iota
	DisableTrading
	Blacklist
	Reflection
	MaxTx
	Mint
	Honeypot
	Reward
	Rebase
	MaxSell
	// Count is the number of intents, to range over.
	Count
)

var names = [Count]string{"fee", "disable-trading", "blacklist", "reflection", "max-tx", "mint", "honeypot", "reward", "rebase", "max-sell"}

func (i Intent) String() string { return names[i] }

// Rule returns the name of the rule that reports the intent.
func (i Intent) Rule() string { return "intent-" + names[i] }

// Scores holds a probability for each intent.
type Scores [Count]float32

// A Function is what the models read of one function or modifier. It holds no comments.
type Function struct {
	Words []Word
	Reach Reach
}

// A Word is a keyword, a name, a literal or an operator.
// Its tags survive any renaming, so the models need not rely on its text.
type Word struct {
	Text string
	Role Role
	Use  Use
	Clues
}

// Clues are the tags that tie a word to transfers. Pre-training does not see them.
type Clues struct {
	Subject Subject
	Scope   Scope
	Duty    Duty
}

// A Subject says what a parameter or a local variable stands for in a transfer.
type Subject uint8

// The subjects. A share is worked out from the amount.
const (
	Nothing Subject = iota
	Sender
	Recipient
	Amount
	Share
	subjectCount
)

// A Scope is a set of facts about the statements around a word.
type Scope uint8

// The facts. The last three say that an if statement around the word singles out a party, or leaves out one sender.
const (
	InCheck Scope = 1 << iota
	InCondition
	BeforeCheck
	ForRecipient
	ForSender
	ExceptSender
	scopeCount
)

// A Duty is a set of jobs that a state variable has in transfers, and of ways in which other functions set it.
type Duty uint8

// The duties.
const (
	MeetsAmount Duty = 1 << iota
	ChecksSales
	ChecksOthers
	SetAtWill
	SetToPreset
	dutyCount
)

// A Role says what a name stands for.
type Role uint8

// The roles. Plain is that of everything but the contract's own names.
const (
	Plain Role = iota
	FirstParameter
	SecondParameter
	ThirdParameter
	LaterParameter
	Local
	Callee
	Modifier
	StateFlag
	StateNumber
	StateAddress
	MapToFlag
	MapToNumber
	MapToMap
	StateOther
	roleCount
)

// A Use is a set of things that the contract does with a state variable.
type Use uint8

// The uses.
const (
	ReadOnTransfer Use = 1 << iota
	WrittenOnTransfer
	WrittenElsewhere
	ReadByBalanceOf
	ReadByTotalSupply
	useCount
)

// A Reach is the set of entry points that lead to a function.
type Reach uint8

// The kinds of entry point. FromOther stands for all others that may change state.
const (
	FromTransfer Reach = 1 << iota
	FromBalanceOf
	FromTotalSupply
	FromOther
	reachCount
)
