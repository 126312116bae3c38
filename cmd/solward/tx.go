package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rpc"
	"github.com/spf13/cobra"

	"solward/analyzers/txscan"
	"solward/internal/chain"
	"solward/internal/fault"
	"solward/internal/stream"
)

func init() { root.AddCommand(txCommand()) }

func txCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tx [INPUT...]",
		Short: "Say whether a transaction resembles front-running or calls to scams",
		Long: `Say whether a transaction resembles front-running or calls to scam contracts,
and how unusual it is. An INPUT is one of:

  a file of JSON-RPC transactions, receipts or blocks
  - or nothing, for standard input
  the hash of a transaction or a block, with --rpc
  a block's number, or latest, with --rpc

` + strings.ReplaceAll(txscan.Coverage, ". ", ".\n") + `

Exit status:
  0  nothing is suspicious
  1  something is suspicious
  2  some input could not be read, or the call is wrong`,
		Example: `  solward tx latest --rpc "$RPC_URL"
  solward tx --format json < transactions.jsonl`,
	}
	flags := addAnswerFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 && isTerminal(os.Stdin) {
			return errors.New("name a file, a hash or a block, or pipe transactions in")
		} else if len(args) == 0 {
			args = []string{"-"}
		}
		return flags.run(command.Context(), args, txscan.Coverage, func(node *chain.Node, arg string) iter.Seq[answer] {
			return txArgument(command.Context(), node, arg)
		})
	}
	return command
}

func txArgument(ctx context.Context, node *chain.Node, arg string) iter.Seq[answer] {
	fetch := parseChainKey(strings.ToLower(strings.TrimSpace(arg)))
	switch isFile := exists(arg); {
	case fetch == nil && !isFile && strings.HasPrefix(arg, "0x"):
		return only(failedAnswer(quoteID(arg), fault.New(fault.NotHex, "this is neither a file nor a hash, which has 64 hex digits")))
	case fetch == nil || isFile:
		return withInput(arg, func(input io.Reader) iter.Seq[answer] { return txAnswers(txscan.Read(stream.Values(input))) })
	case node == nil:
		return only(failedAnswer(quoteID(arg), fault.New(fault.NeedsRPC, "this is a hash or a block: name a node with --rpc URL")))
	}
	objects, err := fetch(ctx, node)
	if err != nil {
		return only(failedAnswer(quoteID(arg), err))
	} else if len(objects) == 0 {
		fmt.Fprintln(os.Stderr, "solward: the block has no transactions")
	}
	return txAnswers(slices.Values(txscan.FromNode(objects, arg)))
}

// parseChainKey returns the request for a hash or a block's number or tag, or nil for any other text.
func parseChainKey(text string) func(context.Context, *chain.Node) ([]json.RawMessage, error) {
	if common.IsHexHash(text) {
		return func(ctx context.Context, node *chain.Node) ([]json.RawMessage, error) {
			return node.ByHash(ctx, common.HexToHash(text))
		}
	}
	decimal, err := strconv.ParseUint(text, 10, 63)
	number := rpc.BlockNumber(decimal)
	if err != nil && number.UnmarshalJSON([]byte(text)) != nil {
		return nil
	}
	return func(ctx context.Context, node *chain.Node) ([]json.RawMessage, error) {
		return node.ByNumber(ctx, number)
	}
}

func txAnswers(items iter.Seq[txscan.Item]) iter.Seq[answer] {
	return func(yield func(answer) bool) {
		for item := range items {
			if !yield(txAnswer(item)) {
				return
			}
		}
	}
}

func txAnswer(item txscan.Item) answer {
	result, err := item.Assess()
	if err != nil {
		return failedAnswer(item.ID, err)
	}
	var details []string
	for _, feature := range result.Features {
		value := strconv.FormatFloat(math.Round(feature.Value*1e6)/1e6, 'f', -1, 64)
		details = append(details, fmt.Sprintf("%+.2f  %s: %s", feature.Effect, feature.Name, value))
	}
	if result.Unusual != "" {
		details = append(details, "most unusual: "+result.Unusual)
	}
	return answer{id: item.ID, result: result, summary: result.Summary(), details: details, suspicious: result.Verdict == txscan.Suspicious}
}
