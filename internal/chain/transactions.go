package chain

import (
	"context"
	"encoding/json"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rpc"

	"solward/internal/fault"
)

// ByHash returns the transaction with a hash and, if it is mined, its receipt. Failing that, it tries the block with the hash.
func (n *Node) ByHash(ctx context.Context, hash common.Hash) ([]json.RawMessage, error) {
	transaction, err := n.object(ctx, "eth_getTransactionByHash", hash)
	if err != nil {
		return nil, err
	} else if transaction == nil {
		return n.block(ctx, "eth_getBlockByHash", hash, "transaction or block")
	}
	receipt, err := n.object(ctx, "eth_getTransactionReceipt", hash)
	if receipt == nil {
		return []json.RawMessage{transaction}, err
	}
	return []json.RawMessage{transaction, receipt}, nil
}

// ByNumber returns the transactions of a block, and then their receipts.
func (n *Node) ByNumber(ctx context.Context, number rpc.BlockNumber) ([]json.RawMessage, error) {
	return n.block(ctx, "eth_getBlockByNumber", number, "block")
}

func (n *Node) block(ctx context.Context, method string, key any, wanted string) ([]json.RawMessage, error) {
	var block *struct {
		Hash         *common.Hash
		Transactions []json.RawMessage
	}
	if err := n.request(ctx, &block, method, key, true); err != nil {
		return nil, err
	} else if block == nil {
		return nil, fault.New(fault.NotFound, "the node knows no such %s", wanted)
	}
	// A pending block has no hash, and no receipts.
	if block.Hash == nil || len(block.Transactions) == 0 {
		return block.Transactions, nil
	}
	var receipts []json.RawMessage
	err := n.request(ctx, &receipts, "eth_getBlockReceipts", block.Hash)
	if err != nil && fault.Of(err).Code == fault.NodeFailed {
		// Not every node has that method.
		receipts, err = n.receipts(ctx, block.Transactions)
	}
	return append(block.Transactions, receipts...), err
}

func (n *Node) receipts(ctx context.Context, transactions []json.RawMessage) (receipts []json.RawMessage, err error) {
	for _, raw := range transactions {
		var transaction struct{ Hash common.Hash }
		if err := json.Unmarshal(raw, &transaction); err != nil {
			return nil, fault.New(fault.NodeFailed, "the node sent a transaction without a valid hash")
		}
		if receipt, err := n.object(ctx, "eth_getTransactionReceipt", transaction.Hash); err != nil {
			return nil, err
		} else if receipt != nil {
			receipts = append(receipts, receipt)
		}
	}
	return receipts, nil
}
