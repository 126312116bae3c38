// Package txscan reads transactions as nodes and tools write them, and says what the models make of each.
package txscan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"

	"solward/internal/fault"
	"solward/internal/stream"
	"solward/models/transactions"
)

// An Item is a transaction with its receipt, or else the reason why a part of the input is none.
type Item struct {
	// ID is the input's own, or else the transaction's hash, or else its place in the input.
	ID json.RawMessage
	transactions.Call
	Err error

	// isReceipt marks a receipt that has not met its transaction, and awaits a transaction whose receipt may follow.
	isReceipt, awaits bool
}

// An object is any JSON object of the input.
type object map[string]json.RawMessage

func (o object) has(key string) bool { return len(o[key]) > 0 && string(o[key]) != "null" }

// Read yields the transactions of a stream. A receipt belongs to a transaction of the same or the previous value.
func Read(values iter.Seq[stream.Value]) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		var held []Item
		release := func() bool {
			for ; len(held) > 0; held = held[1:] {
				if !yield(held[0]) {
					return false
				}
			}
			return true
		}
		for value := range values {
			place := quote(fmt.Sprint("line ", value.Line))
			items := []Item{{ID: place, Err: value.Err}}
			if value.Err == nil {
				items = parse(value.Data, place, 0)
			}
			items = pair(held, items)
			if !release() {
				return
			}
			if held = items; len(held) > 0 && !held[len(held)-1].awaits && !release() {
				return
			}
		}
		release()
	}
}

// FromNode returns the transactions among the objects that a node sent.
func FromNode(objects []json.RawMessage, id string) (items []Item) {
	for _, data := range objects {
		items = append(items, parse(data, quote(id), 0)...)
	}
	return pair(nil, items)
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // Every string can be encoded.
	return quoted
}

// pair gives each receipt among the items to its transaction there or among the earlier ones, and returns the other items.
func pair(earlier, items []Item) []Item {
	byHash := map[common.Hash]*Item{}
	for _, list := range [][]Item{earlier, items} {
		for index := range list {
			if list[index].awaits {
				byHash[*list[index].Tx.Hash] = &list[index]
			}
		}
	}
	for index, item := range items {
		if !item.isReceipt {
			continue
		}
		if owner := byHash[*item.Receipt.TransactionHash]; owner != nil {
			owner.Receipt, owner.awaits = item.Receipt, false
		} else {
			items[index] = Item{ID: item.ID, Err: fault.New(fault.BadTransaction, "this receipt does not follow its transaction")}
		}
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item.isReceipt })
}

// parse finds the transactions and receipts in an array, a response, a block, or an object with "tx" and "receipt".
func parse(data []byte, place json.RawMessage, depth int) []Item {
	const maxDepth = 8
	failed := func(err error) []Item { return []Item{{ID: place, Err: err}} }
	if depth > maxDepth {
		return failed(fault.New(fault.TooLarge, "the JSON is nested more than %d deep", maxDepth))
	}
	var list []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		if err := json.Unmarshal(data, &list); err != nil {
			return failed(fault.OfJSON(err))
		}
		var items []Item
		for _, element := range list {
			items = append(items, parse(element, place, depth+1)...)
		}
		return items
	}
	var fields object
	if err := json.Unmarshal(data, &fields); err != nil {
		return failed(fault.OfJSON(err))
	}
	switch {
	case fields.has("result"):
		return parse(fields["result"], place, depth+1)
	case fields.has("error"):
		return failed(fault.New(fault.NodeFailed, "this is a node's error response, not a transaction"))
	case fields["result"] != nil:
		return failed(fault.New(fault.NotFound, "this is a node's response that it found nothing"))
	case bytes.HasPrefix(bytes.TrimLeft(fields["transactions"], "[ \t\r\n"), []byte(`"`)):
		return failed(fault.New(fault.BadTransaction, "the block has only the hashes of its transactions: ask the node for the full ones"))
	case fields.has("transactions"):
		return parse(fields["transactions"], place, depth+1)
	}
	return []Item{fields.item(place)}
}

func (o object) item(place json.RawMessage) (item Item) {
	var transaction, receipt object
	switch {
	case o.has("tx") || o.has("transaction"):
		item.Err = cmp.Or(o.decode(&transaction, "tx", "transaction"), o.decode(&receipt, "receipt"))
	case o.has("transactionHash") && !o.has("input"):
		item.isReceipt, receipt = true, o
	default:
		// Etherscan lists the fields of both in one object.
		transaction, receipt = o, o
	}
	item.Err = cmp.Or(item.Err, transaction.transaction(&item.Tx), receipt.receipt(&item.Receipt))
	if item.Err == nil && !item.isReceipt {
		item.Err = check(&item.Call, transaction)
	}
	item.isReceipt = item.isReceipt && item.Err == nil
	item.awaits = item.Err == nil && item.Tx.Hash != nil && o.has("hash") && item.Receipt.GasUsed == nil
	if item.ID = place; o.has("id") {
		item.ID = o["id"]
	} else if hash := cmp.Or(item.Tx.Hash, item.Receipt.TransactionHash); hash != nil {
		item.ID = quote(hash.Hex())
	}
	return item
}

func check(call *transactions.Call, fields object) error {
	tx, receipt := call.Tx, call.Receipt
	if fields["to"] == nil && tx.Input == nil {
		return fault.New(fault.BadTransaction, `this is not a transaction: it has neither "to" nor "input"`)
	} else if tx.Hash != nil && receipt.TransactionHash != nil && *tx.Hash != *receipt.TransactionHash {
		return fault.New(fault.BadTransaction, "the receipt is that of another transaction")
	}
	return nil
}

// decode reads the first of the keys that the object has, and names it in an error.
func (o object) decode(into any, keys ...string) error {
	for _, key := range keys {
		// Etherscan writes an empty text for what is absent.
		if !o.has(key) || string(o[key]) == `""` {
			continue
		}
		err := json.Unmarshal(asNodesWrite(key, o[key]), into)
		if quantity, ok := into.(**transactions.Quantity); err != nil || ok && (*big.Int)(*quantity).Sign() < 0 {
			return fault.New(fault.BadTransaction, "%q cannot be %.40s", key, o[key])
		}
		break
	}
	return nil
}

// spelledOut holds the numbers for which viem has words.
var spelledOut = map[string][]string{
	"type":   {`"legacy"`, `"eip2930"`, `"eip1559"`, `"eip4844"`, `"eip7702"`},
	"status": {`"reverted"`, `"success"`},
}

// asNodesWrite turns viem's words, and the objects in which ethers 5 wraps numbers, into plain numbers.
func asNodesWrite(key string, value json.RawMessage) json.RawMessage {
	if number := slices.Index(spelledOut[key], string(value)); number >= 0 {
		return strconv.AppendInt(nil, int64(number), 10)
	}
	var wrapped object
	if value[0] == '{' && json.Unmarshal(value, &wrapped) == nil {
		for _, field := range []string{"hex", "_hex"} {
			if wrapped.has(field) {
				return wrapped[field]
			}
		}
	}
	return value
}

func (o object) transaction(tx *transactions.Transaction) error {
	return cmp.Or(
		o.decode(&tx.Hash, "hash"), o.decode(&tx.To, "to"), o.decode(&tx.Input, "input", "data"),
		o.decode(&tx.TransactionIndex, "transactionIndex", "index"), o.decode(&tx.Nonce, "nonce"), o.decode(&tx.Value, "value"),
		o.decode(&tx.Gas, "gas", "gasLimit"), o.decode(&tx.GasPrice, "gasPrice"), o.decode(&tx.Type, "typeHex", "type"),
		o.decode(&tx.MaxFeePerGas, "maxFeePerGas"), o.decode(&tx.MaxPriorityFeePerGas, "maxPriorityFeePerGas"))
}

func (o object) receipt(receipt *transactions.Receipt) error {
	return cmp.Or(
		o.decode(&receipt.TransactionHash, "transactionHash"), o.decode(&receipt.GasUsed, "gasUsed"), o.decode(&receipt.Status, "status"),
		o.decode(&receipt.CumulativeGasUsed, "cumulativeGasUsed"), o.decode(&receipt.EffectiveGasPrice, "effectiveGasPrice"))
}
