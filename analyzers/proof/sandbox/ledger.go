package sandbox

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/stateless"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/types/bal"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"
)

type account struct {
	balance  uint256.Int
	nonce    uint64
	code     []byte
	codeHash common.Hash
}

type cell struct {
	owner common.Address
	slot  common.Hash
}

// A ledger is a vm.StateDB whose snapshots outlive transactions. Those of go-ethereum's own end with each
// transaction, and copying its state costs more than most of the calls that a search tries.
type ledger struct {
	accounts map[common.Address]account
	storage  map[cell]common.Hash
	undo     []func()
	// preimages maps the slot of a mapping's entry to its key and the mapping's slot.
	preimages map[common.Hash][2]common.Hash

	// These last for one transaction.
	committed, transient map[cell]common.Hash
	warmCells            map[cell]bool
	warm, created        map[common.Address]bool
}

func newLedger() *ledger {
	return &ledger{
		accounts: map[common.Address]account{}, storage: map[cell]common.Hash{}, preimages: map[common.Hash][2]common.Hash{},
		committed: map[cell]common.Hash{}, transient: map[cell]common.Hash{},
		warmCells: map[cell]bool{}, warm: map[common.Address]bool{}, created: map[common.Address]bool{},
	}
}

// assign changes an entry in a way that can be undone, and returns what it held.
func assign[K comparable, V any](l *ledger, entries map[K]V, key K, value V) V {
	old, existed := entries[key]
	entries[key] = value
	l.undo = append(l.undo, func() {
		if existed {
			entries[key] = old
		} else {
			delete(entries, key)
		}
	})
	return old
}

func (l *ledger) update(address common.Address, change func(*account)) account {
	changed := l.accounts[address]
	change(&changed)
	return assign(l, l.accounts, address, changed)
}

func (l *ledger) Snapshot() int { return len(l.undo) }

func (l *ledger) RevertToSnapshot(snapshot int) {
	for i := len(l.undo) - 1; i >= snapshot; i-- {
		l.undo[i]()
	}
	l.undo = l.undo[:snapshot]
}

// Prepare starts a transaction.
func (l *ledger) Prepare(_ params.Rules, sender, _ common.Address, recipient *common.Address, precompiles []common.Address, _ types.AccessList) {
	clear(l.committed)
	clear(l.transient)
	clear(l.warmCells)
	clear(l.warm)
	clear(l.created)
	l.warm[sender], l.warm[*recipient] = true, true
	for _, precompile := range precompiles {
		l.warm[precompile] = true
	}
}

func (l *ledger) CreateContract(address common.Address) {
	assign(l, l.created, address, true)
	// The EVM leaves this out, as it is a part of EIP-158.
	l.SetNonce(address, 1, tracing.NonceChangeNewContract)
}

func (l *ledger) SubBalance(address common.Address, amount *uint256.Int, _ tracing.BalanceChangeReason) uint256.Int {
	return l.update(address, func(a *account) { a.balance.Sub(&a.balance, amount) }).balance
}

func (l *ledger) AddBalance(address common.Address, amount *uint256.Int, _ tracing.BalanceChangeReason) uint256.Int {
	return l.update(address, func(a *account) { a.balance.Add(&a.balance, amount) }).balance
}

func (l *ledger) GetBalance(address common.Address) *uint256.Int {
	balance := l.accounts[address].balance
	return &balance
}

func (l *ledger) SetNonce(address common.Address, nonce uint64, _ tracing.NonceChangeReason) {
	l.update(address, func(a *account) { a.nonce = nonce })
}

func (l *ledger) SetCode(address common.Address, code []byte, _ tracing.CodeChangeReason) []byte {
	return l.update(address, func(a *account) { a.code, a.codeHash = code, crypto.Keccak256Hash(code) }).code
}

func (l *ledger) GetCodeHash(address common.Address) common.Hash {
	if found := l.accounts[address]; len(found.code) > 0 {
		return found.codeHash
	}
	return types.EmptyCodeHash
}

func (l *ledger) GetStateAndCommittedState(address common.Address, slot common.Hash) (current, committed common.Hash) {
	current = l.GetState(address, slot)
	if committed, written := l.committed[cell{address, slot}]; written {
		return current, committed
	}
	return current, current
}

func (l *ledger) SetState(address common.Address, slot, value common.Hash) common.Hash {
	at := cell{address, slot}
	old := assign(l, l.storage, at, value)
	if _, written := l.committed[at]; !written {
		l.committed[at] = old
	}
	return old
}

func (l *ledger) GetState(address common.Address, slot common.Hash) common.Hash {
	return l.storage[cell{address, slot}]
}

func (l *ledger) GetTransientState(address common.Address, slot common.Hash) common.Hash {
	return l.transient[cell{address, slot}]
}

func (l *ledger) SetTransientState(address common.Address, slot, value common.Hash) {
	assign(l, l.transient, cell{address, slot}, value)
}

func (l *ledger) Empty(address common.Address) bool {
	found := l.accounts[address]
	return found.nonce == 0 && found.balance.IsZero() && len(found.code) == 0
}

func (l *ledger) SlotInAccessList(address common.Address, slot common.Hash) (addressIsWarm, slotIsWarm bool) {
	return l.warm[address], l.warmCells[cell{address, slot}]
}

func (l *ledger) AddSlotToAccessList(address common.Address, slot common.Hash) {
	assign(l, l.warmCells, cell{address, slot}, true)
}

func (l *ledger) AddPreimage(hash common.Hash, data []byte) {
	if len(data) == 2*common.HashLength {
		l.preimages[hash] = [2]common.Hash{common.Hash(data), common.Hash(data[common.HashLength:])}
	}
}

func (l *ledger) GetNonce(address common.Address) uint64          { return l.accounts[address].nonce }
func (l *ledger) GetCode(address common.Address) []byte           { return l.accounts[address].code }
func (l *ledger) GetCodeSize(address common.Address) int          { return len(l.GetCode(address)) }
func (l *ledger) IsNewContract(address common.Address) bool       { return l.created[address] }
func (l *ledger) AddressInAccessList(address common.Address) bool { return l.warm[address] }
func (l *ledger) AddAddressToAccessList(address common.Address)   { assign(l, l.warm, address, true) }
func (l *ledger) SelfDestruct(address common.Address)             { assign(l, l.accounts, address, account{}) }

// Exist is always true, since without EIP-158 the EVM would charge for any call to an unused address.
func (*ledger) Exist(common.Address) bool { return true }

// Refunds, logs and witnesses play no part in a proof.

func (*ledger) CreateAccount(common.Address)                           {}
func (*ledger) Touch(common.Address)                                   {}
func (*ledger) AddRefund(uint64)                                       {}
func (*ledger) SubRefund(uint64)                                       {}
func (*ledger) GetRefund() uint64                                      { return 0 }
func (*ledger) HasSelfDestructed(common.Address) bool                  { return false }
func (*ledger) AddLog(*types.Log)                                      {}
func (*ledger) Witness() *stateless.Witness                            { return nil }
func (*ledger) AccessEvents() *state.AccessEvents                      { return nil }
func (*ledger) Finalise(params.Rules) *bal.ConstructionBlockAccessList { return nil }
func (*ledger) SetTxContext(common.Hash, int, uint32)                  {}
