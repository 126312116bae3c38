package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/spf13/cobra"

	"solward/analyzers/scan"
	"solward/internal/chain"
	"solward/internal/fault"
	"solward/internal/stream"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

// scanMemory is where the collector starts to work harder. Without it, the garbage of one huge contract doubles the peak.
const scanMemory = 200 << 20

func init() { root.AddCommand(scanCommand()) }

func scanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scan INPUT...",
		Short: "Say whether a contract resembles known scams",
		Long: `Say whether a contract resembles known scams, and list its weaknesses and
intents. An INPUT is one of:

  a .sol file, which is compiled if a compiler for it is installed
  runtime code in hex, or a file that holds it
  a Foundry or Hardhat artifact
  an address, with --rpc
  a .jsonl file, or - for standard input: lines of {"id", "runtime" | "source"},
    or of hex or addresses

` + strings.ReplaceAll(scan.Coverage, ". ", ".\n") + `

Exit status:
  0  nothing is suspicious
  1  something is suspicious
  2  some code could not be analysed, or the call is wrong`,
		Example: `  solward scan Token.sol
  solward scan out/Token.sol/Token.json
  solward scan 0x5FbDB2315678afecb367f032d93F642f64180aa3 --rpc "$RPC_URL"
  solward scan --format json - < contracts.jsonl`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := addAnswerFlags(command)
	contract := command.Flags().String("contract", "", "the `NAME` of the contract in a .sol file (default: its token, or else its largest)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(scanMemory)
		}
		compilers := solc.NewCompiler(compiler.Options{})
		defer compilers.Close()
		return flags.run(command.Context(), args, scan.Coverage, func(node *chain.Node, arg string) iter.Seq[answer] {
			return scanner{node, compilers, *contract}.argument(command.Context(), arg)
		})
	}
	return command
}

// A scanner holds what the flags set for all inputs. Its node is nil without --rpc.
type scanner struct {
	node      *chain.Node
	compilers *solc.Compiler
	contract  string
}

func (s scanner) argument(ctx context.Context, arg string) iter.Seq[answer] {
	const longestID = len("0x") + 2*common.HashLength
	id, extension := quoteID(arg), strings.ToLower(filepath.Ext(arg))
	switch {
	case arg == "-" || extension == ".jsonl" || extension == ".ndjson":
		return withInput(arg, func(input io.Reader) iter.Seq[answer] {
			return stream.Map(stream.Values(input), func(line stream.Value) answer { return s.line(ctx, line) })
		})
	case extension == ".sol":
		return only(scanAnswer(id)(s.solidity(ctx, arg)))
	case exists(arg) || strings.ContainsAny(arg, `./\`):
		return withInput(arg, func(input io.Reader) iter.Seq[answer] { return only(scanAnswer(id)(s.file(ctx, input))) })
	case s.node != nil && len(strings.TrimSpace(arg)) < 2*common.AddressLength:
		return only(failedAnswer(id, fault.New(fault.NotHex, "this is neither a file nor an address, which has 40 hex digits")))
	case len(arg) > longestID:
		id = quoteID(fmt.Sprintf("%.18s…", strings.TrimSpace(arg)))
	}
	return only(scanAnswer(id)(scan.Text(ctx, s.node, arg)))
}

func (s scanner) solidity(ctx context.Context, path string) (*scan.Result, error) {
	request, err := newRequest([]string{path})
	if err != nil {
		return nil, err
	}
	job := s.compilers.Plan(request.Snapshot, request.Paths, project.Options{Roots: request.Roots})[0]
	result, err := scan.SourceFile(ctx, s.compilers, job, s.contract)
	if err != nil {
		return nil, err
	}
	for index, finding := range result.Findings {
		if relative, err := filepath.Rel(request.Roots[0], finding.File); err == nil {
			result.Findings[index].File = filepath.ToSlash(relative)
		}
	}
	return result, nil
}

// file scans a file that holds one contract, as hex or as JSON.
func (s scanner) file(ctx context.Context, input io.Reader) (*scan.Result, error) {
	data, err := io.ReadAll(io.LimitReader(stream.Text(input), stream.MaxValue+1))
	if err != nil {
		return nil, fault.New(fault.Unreadable, "%v", err)
	} else if len(data) > stream.MaxValue {
		return nil, fault.New(fault.TooLarge, "the file is larger than %d MB", stream.MaxValue>>20)
	}
	_, result, err := s.value(ctx, data)
	return result, err
}

func (s scanner) line(ctx context.Context, line stream.Value) answer {
	place := quoteID(fmt.Sprint("line ", line.Line))
	if line.Err != nil {
		return failedAnswer(place, line.Err)
	}
	id, result, err := s.value(ctx, line.Data)
	if id == nil {
		id = place
	}
	return scanAnswer(id)(result, err)
}

func (s scanner) value(ctx context.Context, data []byte) (id json.RawMessage, result *scan.Result, err error) {
	if data = bytes.TrimSpace(data); !bytes.ContainsAny(data[:min(1, len(data))], `{["`) {
		result, err = scan.Text(ctx, s.node, string(data))
		if address := string(data); common.IsHexAddress(address) {
			id = quoteID(address)
		}
		return id, result, err
	}
	record, err := scan.ParseRecord(data)
	if err == nil {
		result, err = record.Scan()
	}
	return record.ID, result, err
}

// scanAnswer returns a function that takes what a scan returns.
func scanAnswer(id json.RawMessage) func(*scan.Result, error) answer {
	return func(result *scan.Result, err error) answer {
		if err != nil {
			return failedAnswer(id, err)
		}
		summary := result.Summary()
		if result.Contract != "" {
			summary = result.Contract + ": " + summary
		}
		return answer{id, result, summary, scanDetails(result), result.Verdict == scan.Suspicious, len(result.Problems) > 0}
	}
}

func scanDetails(result *scan.Result) (lines []string) {
	for _, hop := range result.Proxies {
		lines = append(lines, fmt.Sprintf("%s proxy to %s", hop.Standard, hop.To))
	}
	for _, reason := range result.Reasons {
		lines = append(lines, "reason: "+reason)
	}
	for index, finding := range result.Findings {
		if index == 0 || finding.Place() != result.Findings[index-1].Place() {
			lines = append(lines, finding.Place())
		}
		lines = append(lines, fmt.Sprintf("  %s[%s]: %s", finding.Severity, finding.Rule, finding.Message))
	}
	for _, problem := range result.Problems {
		lines = append(lines, "problem: "+problem)
	}
	if result.Unchecked != "" {
		lines = append(lines, "not searched for weaknesses and intents: "+result.Unchecked)
	}
	return lines
}
