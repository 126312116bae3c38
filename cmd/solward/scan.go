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
  a .jsonl file, or - for standard input: lines of {"id", "runtime" | "source"}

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
	flags := addVerdictFlags(command)
	contract := command.Flags().String("contract", "", "the `NAME` of the contract in a .sol file (default: its token, or else its largest)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(scanMemory)
		}
		compilers := solc.NewCompiler(compiler.Options{})
		defer compilers.Close()
		return flags.run(command.Context(), args, scan.Coverage, func(node *chain.Node, arg string) iter.Seq[verdict] {
			return scanArgument(command.Context(), node, compilers, arg, *contract)
		})
	}
	return command
}

func scanArgument(ctx context.Context, node *chain.Node, compilers *solc.Compiler, arg, contract string) iter.Seq[verdict] {
	// Hex of about an address's length is far likelier a mistyped address than a contract.
	const addressLength, slip = 42, 4
	id, extension := quoteID(arg), strings.ToLower(filepath.Ext(arg))
	switch text := strings.TrimSpace(arg); {
	case arg == "-" || extension == ".jsonl" || extension == ".ndjson":
		return withInput(arg, func(input io.Reader) iter.Seq[verdict] { return stream.Map(stream.Values(input), scanLine) })
	case extension == ".sol":
		return only(scanVerdict(id)(scanSolidity(ctx, compilers, arg, contract)))
	case exists(arg) || strings.ContainsAny(arg, `./\`):
		return withInput(arg, func(input io.Reader) iter.Seq[verdict] { return only(scanVerdict(id)(scanFile(input))) })
	case common.IsHexAddress(text) && node == nil:
		return only(failedVerdict(id, fault.New(fault.NeedsRPC, "this is an address: name a node with --rpc URL")))
	case common.IsHexAddress(text):
		return only(scanVerdict(id)(scan.Account(ctx, node, common.HexToAddress(text))))
	case len(text) <= addressLength+slip && (node != nil || len(text) >= addressLength-slip):
		return only(failedVerdict(id, fault.New(fault.NotHex, "this is neither a file nor an address, which has 40 hex digits")))
	case len(text) > addressLength:
		id = quoteID(fmt.Sprintf("%.18s…", text))
	}
	return only(scanVerdict(id)(scan.Hex(arg)))
}

func scanSolidity(ctx context.Context, compilers *solc.Compiler, path, contract string) (*scan.Result, error) {
	request, err := newRequest([]string{path})
	if err != nil {
		return nil, err
	}
	job := compilers.Plan(request.Snapshot, request.Paths, project.Options{Roots: request.Roots})[0]
	result, err := scan.SourceFile(ctx, compilers, job, contract)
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

// scanFile scans a file that holds one contract, as hex or as JSON.
func scanFile(input io.Reader) (*scan.Result, error) {
	data, err := io.ReadAll(io.LimitReader(stream.Text(input), stream.MaxValue+1))
	if err != nil {
		return nil, fault.New(fault.Unreadable, "%v", err)
	} else if len(data) > stream.MaxValue {
		return nil, fault.New(fault.TooLarge, "the file is larger than %d MB", stream.MaxValue>>20)
	}
	_, result, err := scanValue(data)
	return result, err
}

func scanLine(line stream.Value) verdict {
	place := quoteID(fmt.Sprint("line ", line.Line))
	if line.Err != nil {
		return failedVerdict(place, line.Err)
	}
	id, result, err := scanValue(line.Data)
	if id == nil {
		id = place
	}
	return scanVerdict(id)(result, err)
}

func scanValue(data []byte) (id json.RawMessage, result *scan.Result, err error) {
	if data = bytes.TrimSpace(data); !bytes.ContainsAny(data[:min(1, len(data))], `{["`) {
		result, err = scan.Hex(string(data))
		return nil, result, err
	}
	record, err := scan.ParseRecord(data)
	if err == nil {
		result, err = record.Scan()
	}
	return record.ID, result, err
}

// scanVerdict returns a function that takes what a scan returns.
func scanVerdict(id json.RawMessage) func(*scan.Result, error) verdict {
	return func(result *scan.Result, err error) verdict {
		if err != nil {
			return failedVerdict(id, err)
		}
		summary := result.Summary()
		if result.Contract != "" {
			summary = result.Contract + ": " + summary
		}
		return verdict{id, result, summary, scanDetails(result), result.Verdict == scan.Suspicious, len(result.Problems) > 0}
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
