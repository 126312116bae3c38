package agreement

import (
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/proof/sandbox"
)

// An evaluator gives terms their values in one transaction, which must be the chain's last.
type evaluator struct {
	contract *evm.Contract
	chain    *sandbox.Chain
	message  sandbox.Message
	values   map[*evm.Term]*uint256.Int
}

// value returns nil for a term that only says what it is made of, such as a variable of a loop.
func (e *evaluator) value(t *evm.Term) *uint256.Int {
	value, known := e.values[t]
	if !known {
		value = e.compute(t)
		e.values[t] = value
	}
	return value
}

func (e *evaluator) compute(t *evm.Term) *uint256.Int {
	switch t.Op {
	case evm.Const:
		return &t.Value
	case evm.Caller:
		return new(uint256.Int).SetBytes(e.message.From[:])
	case evm.This:
		return new(uint256.Int).SetBytes(e.message.To[:])
	case evm.CallValue:
		return &e.message.Value
	case evm.Op(vm.CALLDATASIZE):
		return uint256.NewInt(uint64(len(e.message.Input)))
	case evm.Input:
		return e.input(e.value(t.Detail))
	case evm.Stored:
		return e.stored(t)
	case evm.Hash:
		return e.hash(t)
	case evm.Success, evm.Op(vm.EXTCODESIZE):
		return uint256.NewInt(1)
	case evm.ResultSize:
		return uint256.NewInt(uint64(32 * len(peerAnswers)))
	case evm.Result:
		return uint256.NewInt(uint64(peerAnswers[t.Index]))
	case evm.Choice:
		if taken := e.value(t.Detail); taken != nil && taken.IsZero() {
			return e.value(t.Args[1])
		} else if taken != nil {
			return e.value(t.Args[0])
		}
	}
	return e.operation(t)
}

func (e *evaluator) operation(t *evm.Term) *uint256.Int {
	if t.Op >= evm.Const || len(t.Args) == 0 {
		return nil
	}
	op, x, y := t.Op, e.value(t.Args[0]), e.value(t.Args[len(t.Args)-1])
	for _, known := range []*uint256.Int{x, y} {
		if t.IsLogical() && known != nil && known.IsZero() == (op == evm.And) {
			return known
		}
	}
	switch {
	case x == nil || y == nil:
		return nil
	case op == evm.IsZero:
		op, y = evm.Equal, new(uint256.Int)
	case op == evm.Op(vm.NOT):
		return new(uint256.Int).Not(x)
	}
	// The interpreter's own tests hold this folding of constants equal to the EVM's.
	return &e.contract.Apply(op, e.contract.Constant(x), e.contract.Constant(y)).Value
}

func (e *evaluator) input(offset *uint256.Int) *uint256.Int {
	if offset == nil || offset.GtUint64(uint64(len(e.message.Input))) {
		return nil
	}
	return wordAt(e.message.Input, int(offset.Uint64()))
}

func (e *evaluator) stored(t *evm.Term) *uint256.Int {
	slot := e.value(t.Place.Address)
	switch {
	case slot == nil || t.Detail != nil && t.Detail.Call == nil:
		return nil
	case t.Detail != nil:
		// The peer never calls back.
		return e.value(t.Detail.Call.Holding(t.Place))
	}
	_, before := e.chain.Storage(e.message.To, slot.Bytes32())
	return fieldOf(new(uint256.Int).SetBytes32(before[:]), t.Place)
}

func fieldOf(word *uint256.Int, place *evm.Place) *uint256.Int {
	field := new(uint256.Int).Lsh(word, uint(256-place.Offset-place.Bits))
	return field.Rsh(field, uint(256-place.Bits))
}

func (e *evaluator) hash(t *evm.Term) *uint256.Int {
	var data []byte
	for _, piece := range t.Pieces() {
		value := e.value(piece)
		if value == nil {
			return nil
		}
		data = append(data, value.PaddedBytes(32)...)
	}
	if len(data) != t.Size {
		return nil
	}
	return new(uint256.Int).SetBytes32(crypto.Keccak256(data))
}

// happens says whether an event's conditions can all hold, and whether they surely do.
func (e *evaluator) happens(event *evm.Event) (possibly, surely bool) {
	surely = event.Loop == nil
	for condition := range event.Conditions.All() {
		truth := e.value(condition.Term)
		if truth != nil && truth.IsZero() {
			return false, false
		}
		surely = surely && truth != nil
	}
	return true, surely
}

// hasAliases reports whether the keys of two different terms lead to one slot. The interpreter takes them to differ.
func (e *evaluator) hasAliases(entry *evm.Entry) bool {
	written := map[uint256.Int]*evm.Term{}
	for _, write := range entry.Writes {
		slot := e.value(write.Address)
		if possibly, _ := e.happens(&write.Event); !possibly {
			continue
		}
		if slot == nil && len(write.Reads) > 0 && write.Loop != nil || slot != nil && written[*slot] != nil && written[*slot] != write.Address {
			return true
		}
		if slot != nil {
			written[*slot] = write.Address
		}
	}
	for _, read := range entry.Reads {
		if slot := e.value(read.Address); slot != nil && written[*slot] != nil && written[*slot] != read.Address {
			return true
		}
	}
	return false
}
