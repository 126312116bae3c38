// Package transactions holds the models that say how much a transaction resembles front-running
// or a call to a scam contract, and how unusual it is.
package transactions

import (
	"encoding/hex"
	"math/big"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"
	"github.com/ethereum/go-ethereum/params"
)

// A Quantity is a number in hex, as nodes write it, or in decimal, as libraries do.
type Quantity = math.HexOrDecimal256

// Calldata is hex with or without 0x.
type Calldata []byte

// UnmarshalText decodes the hex.
func (c *Calldata) UnmarshalText(text []byte) (err error) {
	*c, err = hex.DecodeString(strings.TrimPrefix(strings.ToLower(string(text)), "0x"))
	return err
}

// A Transaction has the fields of JSON-RPC. Any of them may be missing.
type Transaction struct {
	Hash                 *common.Hash
	To                   *common.Address
	Input                *Calldata
	BlockNumber          *Quantity
	TransactionIndex     *Quantity
	Type, Nonce, Value   *Quantity
	Gas, GasPrice        *Quantity
	MaxFeePerGas         *Quantity
	MaxPriorityFeePerGas *Quantity
}

// A Receipt has the fields of JSON-RPC. Any of them may be missing.
type Receipt struct {
	TransactionHash            *common.Hash
	GasUsed, CumulativeGasUsed *Quantity
	EffectiveGasPrice, Status  *Quantity
}

// A Call is a transaction with its receipt, which is empty if there is none.
type Call struct {
	Tx      Transaction
	Receipt Receipt
}

// Calldata returns the transaction's input.
func (c *Call) Calldata() []byte {
	if c.Tx.Input == nil {
		return nil
	}
	return *c.Tx.Input
}

// MayRunCode reports whether the transaction may call a contract. The models know of no others.
func (c *Call) MayRunCode() bool {
	isPlain := func(gas *Quantity) bool {
		return gas != nil && (*big.Int)(gas).Cmp(big.NewInt(int64(params.TxGas))) == 0
	}
	return c.Tx.To != nil && !isPlain(c.Tx.Gas) && !isPlain(c.Receipt.GasUsed)
}
