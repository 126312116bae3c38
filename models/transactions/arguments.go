package transactions

import (
	"math/big"
	"slices"
)

const argumentSize = 32

// The selectors of ERC-20's transfer, transferFrom and approve.
const (
	transferSelector     = 0xa9059cbb
	transferFromSelector = 0x23b872dd
	approveSelector      = 0x095ea7b3
)

// describeArguments fills in what calldata shows when it is read as the ABI lays it out: a selector and words of 32 bytes.
func (r *Row) describeArguments(calldata []byte, words []uint32) {
	selector := words[:min(1, len(words))]
	r[TransfersTokens] = oneIf(slices.Contains(selector, transferSelector) || slices.Contains(selector, transferFromSelector))
	r[Approves] = oneIf(slices.Contains(selector, approveSelector))
	arguments := calldata[min(wordSize, len(calldata)):]
	loose := len(arguments) % argumentSize
	r[LooseBytes] = float64(loose)
	var value big.Int
	for argument := range slices.Chunk(arguments[:len(arguments)-loose], argumentSize) {
		sort := argumentSort(value.SetBytes(argument).BitLen())
		if r[sort]++; sort == AmountArguments && r[sort] == 1 {
			r[AmountBits], r[AmountDigits] = float64(value.BitLen()), digits((*Quantity)(&value))
		}
	}
}

// argumentSort guesses an argument's type from its size, and returns the feature that counts that type.
func argumentSort(bits int) Feature {
	switch {
	case bits == 0:
		return ZeroArguments
	case bits <= 32:
		return SmallArguments
	case bits <= 128:
		return AmountArguments
	case bits <= 160:
		return AddressArguments
	}
	return LargeArguments
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
