package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"
)

// The selectors of the token standards that the analyses recognise.
const (
	SelectorTransfer            = 0xa9059cbb // transfer(address,uint256)
	SelectorTransferFrom        = 0x23b872dd // transferFrom(address,address,uint256)
	SelectorApprove             = 0x095ea7b3 // approve(address,uint256)
	SelectorBalanceOf           = 0x70a08231 // balanceOf(address)
	SelectorTotalSupply         = 0x18160ddd // totalSupply()
	SelectorAllowance           = 0xdd62ed3e // allowance(address,address)
	SelectorDecimals            = 0x313ce567 // decimals()
	SelectorOwnerOf             = 0x6352211e // ownerOf(uint256)
	SelectorOwner               = 0x8da5cb5b // owner()
	selectorCanCall             = 0xb7009613 // DSAuthority's canCall(address,address,bytes4)
	selectorSafeTransfer721     = 0x42842e0e // safeTransferFrom(address,address,uint256)
	selectorSafeTransfer721Data = 0xb88d4fde // safeTransferFrom(address,address,uint256,bytes)
	selectorSafeTransfer1155    = 0xf242432a // safeTransferFrom(address,address,uint256,uint256,bytes)
	selectorSafeBatch1155       = 0x2eb2c2d6 // safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)
)

const (
	selectorBytes = 4
	// maxArguments bounds how many words of a call's input are read.
	maxArguments   = 6
	lastPrecompile = 0x100
	ecrecover      = 1
)

// A Call runs other code: one of the four call opcodes, CREATE or CREATE2.
type Call struct {
	Event
	Op vm.OpCode
	// Target and Gas are nil for a creation.
	Target, Value, Gas *Term
	// Selector is set if HasSelector is, and Args then holds the first words after it.
	Selector    uint32
	HasSelector bool
	Args        []*Term
	// Data is made of the whole input, and is the constant 0 if there is none.
	Data *Term
	// Success is the status that the opcode leaves, or the new address.
	Success *Term
	*Usage
}

// Usage says whether the code looks at the outcome of a call.
type Usage struct {
	SuccessUsed bool
	// ResultUsed leaves out the compiler's validation of the returned data.
	ResultUsed bool
	// receiver is the last function that the outcome was returned to.
	receiver *frame
}

// ReceivingDepth returns the depth in the call's trail of the function that is left with its outcome.
func (c *Call) ReceivingDepth() int {
	trail := c.Trail()
	for depth, level := range slices.Backward(trail) {
		if level.frame == c.receiver {
			return depth
		}
	}
	return len(trail) - 1
}

// IsStatic reports whether the call cannot change any state.
func (c *Call) IsStatic() bool { return c.Op == vm.STATICCALL || c.IsPrecompile() }

// IsPrecompile reports whether the callee is built into the chain.
func (c *Call) IsPrecompile() bool {
	if c.Target == nil {
		return false
	}
	address, ok := c.Target.Small()
	return ok && address > 0 && address <= lastPrecompile
}

// IsDelegate reports whether the callee runs on this contract's storage.
func (c *Call) IsDelegate() bool { return c.Op == vm.DELEGATECALL || c.Op == vm.CALLCODE }

// SendsEther reports whether the call's value can be above zero.
func (c *Call) SendsEther() bool { return !c.Value.Is(0) }

// HasOnlyStipend reports whether the callee gets too little gas to write storage, as with transfer and send.
func (c *Call) HasOnlyStipend() bool {
	return c.Gas != nil && c.Bounds().Max(c.Gas).LtUint64(params.CallStipend+1)
}

// A Payment moves Ether or tokens.
type Payment struct {
	// Token is nil for Ether. From is nil when the contract pays out of its own holdings.
	Token, From, To, Amount *Term
}

// Payment returns what the call moves, if it sends Ether or is a standard token transfer.
func (c *Call) Payment() (Payment, bool) {
	if c.Op != vm.CALL {
		return Payment{}, false
	}
	switch c.Selector {
	case SelectorTransfer:
		if len(c.Args) >= 2 {
			return Payment{Token: c.Target, To: c.Args[0], Amount: c.Args[1]}, true
		}
	case SelectorTransferFrom, selectorSafeTransfer721, selectorSafeTransfer721Data, selectorSafeTransfer1155, selectorSafeBatch1155:
		if len(c.Args) >= 3 {
			payment := Payment{Token: c.Target, From: c.Args[0], To: c.Args[1], Amount: c.Args[2]}
			if payment.From.Bare().Op == This {
				payment.From = nil
			}
			return payment, true
		}
	}
	return Payment{To: c.Target, Amount: c.Value}, c.SendsEther()
}

// NotifiesRecipient reports whether the call is an NFT transfer, which by its standard calls the recipient.
func (c *Call) NotifiesRecipient() bool {
	_, pays := c.Payment()
	return pays && c.HasSelector && !c.SendsEther() && c.Selector != SelectorTransfer && c.Selector != SelectorTransferFrom
}

type callSite struct {
	frame       *frame
	instruction int
}

// newCall records a call. A loop's body may run twice, and both runs share what is known of the call's use.
func (m *machine) newCall(op vm.OpCode) *Call {
	site := callSite{m.node.frame, m.instruction}
	if m.usages[site] == nil {
		m.usages[site] = &Usage{}
	}
	call := &Call{Event: m.event(), Op: op, Value: m.zero, Data: m.zero, Usage: m.usages[site]}
	call.Success = m.fresh(Success, FromCall, 1)
	call.Success.Call = call
	m.entry.Calls = append(m.entry.Calls, call)
	if op != vm.STATICCALL {
		m.state.lastPayment = call.Success.id
	}
	return call
}

func (m *machine) create(op vm.OpCode) {
	call := m.newCall(op)
	call.Value = m.pop()
	call.Data = m.mix(m.popRange()...)
	if op == vm.CREATE2 {
		m.drop(1)
	}
	call.Success.Bits = addressBits
	m.state.lastCall = call
	m.state.storage = &storage{previous: m.state.storage, call: call.Success}
	m.push(call.Success)
}

func (m *machine) call(op vm.OpCode) {
	call := m.newCall(op)
	call.Gas, call.Target = m.pop(), m.pop()
	if op == vm.CALL || op == vm.CALLCODE {
		call.Value = m.pop()
	}
	input, inputSize := m.locate(m.pop()), sizeOf(m.pop())
	output, outputSize := m.pop(), m.pop()
	if inputSize > 0 {
		m.decodeInput(call, input, inputSize)
	}
	m.state.lastCall = call
	m.copyIn(output, outputSize, func(distance *Term) *Term { return m.result(call, distance) })
	if !call.IsStatic() && !call.HasOnlyStipend() {
		m.state.storage = &storage{previous: m.state.storage, call: call.Success}
	}
	m.push(call.Success)
}

func (m *machine) decodeInput(call *Call, input address, size int) {
	memory := *m.memoryFor(input)
	call.Data = m.mix(m.parts(memory, input, size)...)
	if call.IsPrecompile() {
		return
	}
	if call.Selector, call.HasSelector = m.selectorAt(memory, input); !call.HasSelector {
		return
	}
	for offset := selectorBytes; offset+wordBytes <= size && len(call.Args) < maxArguments; offset += wordBytes {
		call.Args = append(call.Args, m.read(memory, m.locate(m.binary(Add, input.term, m.number(offset)))))
	}
}

// selectorAt returns the four bytes at an address, if the newest write that covers them makes them constant.
func (b *builder) selectorAt(m *memory, start address) (uint32, bool) {
	for ; m.mayHold(start.object); m = m.previous {
		distance := start.offset - m.at.offset
		if m.condition != nil || m.at.object != start.object || !m.at.exact && m.source == nil || distance < 0 || distance >= m.size {
			continue
		}
		word := m.value
		if m.source != nil {
			word, distance = m.source(b.number(distance)).Bare(), 0
		}
		if word.Op == Or {
			// abi.encodeWithSelector merges the selector into the word that starts the first argument.
			word = word.Args[1]
		}
		if word.Op != Const || distance > wordBytes-selectorBytes {
			return 0, false
		}
		selector := uint32(new(uint256.Int).Rsh(&word.Value, uint(8*(wordBytes-selectorBytes-distance))).Uint64())
		return selector, selector != 0
	}
	return 0, false
}

// result returns the word at a position of what a call returned.
func (b *builder) result(call *Call, position *Term) *Term {
	if call == nil {
		return b.unknown()
	}
	if call.IsPrecompile() && !call.Target.Is(ecrecover) {
		return b.hash([]*Term{call.Data, position}, 0)
	}
	offset, _ := position.Small()
	t := b.intern(termKey{op: Result, extra: offset, detail: call.Success})
	t.Call, t.Sources = call, FromCall
	if call.Target.Is(ecrecover) {
		t.Sources |= FromSigner
	}
	return t
}

func (b *builder) resultSize(call *Call) *Term {
	if call == nil {
		return b.zero
	}
	t := b.intern(termKey{op: ResultSize, detail: call.Success})
	t.Call, t.Sources = call, FromCall
	return t
}

// markUsed notes that the code acts on the value, and so on the status, and perhaps the results, of the calls behind it.
func (t *Term) markUsed(results bool) {
	for part := range t.Parts(FromCall) {
		switch {
		case part.Op == Success:
			part.Call.SuccessUsed = true
		case part.Op == Result && results:
			part.Call.ResultUsed = true
		}
	}
}
