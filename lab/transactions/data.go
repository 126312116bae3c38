// Package transactions trains and measures the models behind `solward tx`.
package transactions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"solward/lab/corpus"
	"solward/lab/fourbyte"
	model "solward/models/transactions"
)

// The sets.
const (
	displacement = "tx-frontrun-displacement"
	suppression  = "tx-frontrun-suppression"
	ponzi        = "tx-ponzi"
	tokens       = "tx-tokens"
	exploits     = "tx-exploits"
	blocks       = "tx-mainnet-blocks"
	receipts     = "tx-mainnet-receipts"
)

const (
	folds = 5
	// perGroup bounds the transactions of one bot or contract, some of which have thousands.
	perGroup = 50
	// periodBlocks is the length of the periods within which the classes are matched: about a year.
	periodBlocks = 2_000_000
)

// A Lab holds the data and the folders of one run.
type Lab struct {
	// Weights is the folder that training writes to.
	Weights string
	Log     io.Writer

	known model.Selectors
	calls []*example
}

// An example is a call to a contract. Unlabelled calls count as not malicious.
type example struct {
	model.Call
	ID, Set, Group string
	Labels         []corpus.Label

	malicious bool
	row       model.Row
	words     []uint32
	// knownWords holds the distinct words that are known selectors.
	knownWords []uint32
}

// Open reads the sets of transactions, in a fixed random order.
func Open(ctx context.Context, folders corpus.Folders, weights string, log io.Writer) (*Lab, error) {
	signatures, err := fourbyte.Signatures(ctx)
	if err != nil {
		return nil, err
	}
	l := &Lab{Weights: weights, Log: log, known: model.NewSelectors(slices.Collect(maps.Keys(signatures)))}
	for _, set := range []string{displacement, suppression, ponzi, tokens, exploits, blocks, receipts} {
		examples, err := corpus.ReadLines[*example](filepath.Join(folders.Data, "malicious", set+".jsonl.xz"))
		if err != nil {
			return nil, err
		}
		l.calls = append(l.calls, corpus.Filter(examples, l.prepare)...)
	}
	slices.SortFunc(l.calls, func(a, b *example) int { return cmp.Compare(corpus.Draw("order", a.ID), corpus.Draw("order", b.ID)) })
	return l, nil
}

// prepare fills in an example, and says whether it is of use.
func (l *Lab) prepare(e *example) bool {
	// Most of the rows with receipts are rebuilt from traces, and lack the fields of a transaction.
	if !e.MayRunCode() || e.Set == receipts && e.Tx.Gas == nil {
		return false
	}
	e.malicious, e.row, e.words = len(e.Labels) > 0 && e.Labels[0].Present, e.Row(l.known), e.Words()
	e.Group = cmp.Or(e.Group, fmt.Sprintf("%#x", *e.Tx.To))
	e.knownWords = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(e.words))), func(word uint32) bool { return !l.known.Has(word) })
	return true
}

func (l *Lab) logf(format string, values ...any) { fmt.Fprintf(l.Log, format+"\n", values...) }

// class returns one class of some sets.
func (l *Lab) class(malicious bool, sets ...string) []*example {
	return corpus.Filter(l.calls, func(e *example) bool { return e.malicious == malicious && slices.Contains(sets, e.Set) })
}

func (e *example) fold() int { return int(corpus.Draw("fold", e.Group) % folds) }

func (e *example) period() int {
	if e.Tx.BlockNumber == nil {
		return -1
	}
	return int(model.Number(e.Tx.BlockNumber)) / periodBlocks
}

func (e *example) hasReceipt() bool { return !math.IsNaN(e.row[model.GasUsed]) }

func mapped[T any](examples []*example, convert func(*example) T) []T {
	converted := make([]T, len(examples))
	for index, e := range examples {
		converted[index] = convert(e)
	}
	return converted
}

func labelsOf(examples []*example) []bool {
	return mapped(examples, func(e *example) bool { return e.malicious })
}

// capped keeps the first transactions of each group and class.
func capped(examples []*example) []*example {
	taken := map[string]int{}
	return corpus.Filter(examples, func(e *example) bool {
		key := e.Group + strconv.FormatBool(e.malicious)
		taken[key]++
		return taken[key] <= perGroup
	})
}
