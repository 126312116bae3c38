package transactions

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"github.com/ethereum/go-ethereum/params"
)

// A Feature indexes a Row.
type Feature int

// The features: those of the transaction, of the receipt, and of the calldata.
const (
	Gas Feature = iota
	GasDigits
	GasPrice
	GasPriceDigits
	MaxFee
	MaxTip
	TipShare
	Type
	Nonce
	Position
	Value
	ValueDigits

	GasUsed
	GasUsedShare
	GasLeft
	CumulativeGasUsed
	Status

	Words
	KnownWords
	KnownSelector
	BenignWords
	MaliciousWords
	BenignSelector
	TransfersTokens
	Approves
	ZeroArguments
	SmallArguments
	AmountArguments
	AddressArguments
	LargeArguments
	LooseBytes
	AmountBits
	AmountDigits

	Features
)

func (f Feature) String() string {
	return [Features]string{
		"gas limit", "significant digits of the gas limit", "gas price in gwei", "significant digits of the gas price",
		"fee cap in gwei", "tip cap in gwei", "tip cap over fee cap", "type", "nonce", "position in the block",
		"value in ether", "significant digits of the value",
		"gas used", "share of the gas limit used", "gas left over", "gas used in the block so far", "status",
		"calldata words", "words that are known selectors", "calldata starts with a known selector",
		"words typical of ordinary calls", "words typical of this kind", "selector typical of ordinary calls",
		"transfers tokens", "approves a spender",
		"arguments that are zero", "small arguments", "amounts among the arguments", "addresses among the arguments",
		"arguments longer than an address", "bytes after the last argument", "bits of the first amount", "significant digits of the first amount",
	}[f]
}

// A Row holds a call's features. NaN stands for a missing one.
type Row [Features]float64

// Without returns the row with a range of features missing.
func (r Row) Without(first, last Feature) Row {
	for feature := first; feature <= last; feature++ {
		r[feature] = math.NaN()
	}
	return r
}

// WithoutReceipt returns the row as it would be with no receipt.
func (r Row) WithoutReceipt() Row { return r.Without(GasUsed, Status) }

// Number converts a quantity, or gives NaN for a missing one.
func Number(quantity *Quantity) float64 {
	if quantity == nil {
		return math.NaN()
	}
	number, _ := (*big.Int)(quantity).Float64()
	return number
}

// digits tells an amount that a person typed from one that a program computed.
func digits(quantity *Quantity) float64 {
	if quantity == nil {
		return math.NaN()
	}
	return float64(len(strings.TrimRight((*big.Int)(quantity).String(), "0")))
}

func share(part, whole *Quantity) float64 { return Number(part) / max(Number(whole), 1) }

// Row returns the features that do not depend on the kind: all but those that Detector.Complete adds.
func (c *Call) Row(known Selectors) Row {
	tx, receipt := &c.Tx, &c.Receipt
	price := cmp.Or(receipt.EffectiveGasPrice, tx.GasPrice)
	row := Row{
		Gas: Number(tx.Gas), GasDigits: digits(tx.Gas), GasPrice: Number(price) / params.GWei, GasPriceDigits: digits(price),
		MaxFee: Number(tx.MaxFeePerGas) / params.GWei, MaxTip: Number(tx.MaxPriorityFeePerGas) / params.GWei,
		TipShare: share(tx.MaxPriorityFeePerGas, tx.MaxFeePerGas), Type: Number(tx.Type),
		Nonce: Number(tx.Nonce), Position: Number(tx.TransactionIndex),
		Value: Number(tx.Value) / params.Ether, ValueDigits: digits(tx.Value),
		GasUsed: Number(receipt.GasUsed), GasUsedShare: share(receipt.GasUsed, tx.Gas),
		GasLeft: Number(tx.Gas) - Number(receipt.GasUsed), CumulativeGasUsed: Number(receipt.CumulativeGasUsed), Status: Number(receipt.Status),
	}
	if tx.Input == nil {
		return row.Without(Words, Features-1)
	}
	words := c.Words()
	row[Words], row[KnownWords] = float64(len(words)), known.Count(words)
	row[KnownSelector] = known.Count(words[:min(1, len(words))])
	row.describeArguments(c.Calldata(), words)
	return row.Without(BenignWords, BenignSelector)
}
