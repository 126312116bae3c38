//go:build peers

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/rpc"

	"solward/solc/solctest"
)

// An anvil is a real node on loopback, which .ci/chain installs.
type anvil struct {
	t      *testing.T
	url    string
	client *rpc.Client
}

func startAnvil(t *testing.T) *anvil {
	node := exec.CommandContext(t.Context(), "anvil", "--host", "127.0.0.1", "--port", "0")
	// The command may be a launcher, which passes on only a signal that it can catch.
	node.Cancel = func() error { return node.Process.Signal(os.Interrupt) }
	log, err := node.StdoutPipe()
	if err == nil {
		err = node.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // Being interrupted is its only way to end.
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "Listening on "); found {
			client, err := rpc.DialContext(t.Context(), "http://"+address)
			if err != nil {
				t.Fatal(err)
			}
			return &anvil{t, "http://" + address, client}
		}
	}
	t.Fatal("anvil did not start")
	return nil
}

func (a *anvil) call(result any, method string, args ...any) {
	a.t.Helper()
	if err := a.client.CallContext(a.t.Context(), result, method, args...); err != nil {
		a.t.Fatal(err)
	}
}

type mined struct{ TransactionHash, BlockHash, BlockNumber, ContractAddress, From string }

func (a *anvil) send(to any, data string) (receipt mined) {
	var accounts []string
	a.call(&accounts, "eth_accounts")
	a.call(&receipt, "eth_sendTransactionSync", map[string]any{"from": accounts[0], "to": to, "data": data})
	return receipt
}

func (a *anvil) deploy(source string) string {
	return a.send(nil, hexutil.Encode(solctest.Source(a.t, source).Contracts[0].Creation.Bytes)).ContractAddress
}

// ask returns the one line that solward prints, less its id.
func (a *anvil) ask(command, arg string) string {
	a.t.Helper()
	output, _ := exec.CommandContext(a.t.Context(), "solward", command, arg, "--format", "json", "--rpc", a.url).Output()
	if !json.Valid(output) {
		a.t.Fatalf("solward %s %s printed %q", command, arg, output)
	}
	_, rest, _ := strings.Cut(string(output), ",")
	return rest
}

func (a *anvil) expect(command, arg string, wanted ...string) {
	a.t.Helper()
	got := strings.ToLower(a.ask(command, arg))
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			a.t.Errorf("solward %s %s: %s lacks %s", command, arg, got, want)
		}
	}
}

const proxyTo = `pragma solidity ^0.8.20;
contract Proxy {
    bytes32 constant SLOT = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);
    constructor() { bytes32 slot = SLOT; assembly { sstore(slot, %s) } }
    fallback() external payable {
        bytes32 slot = SLOT;
        assembly {
            calldatacopy(0, 0, calldatasize())
            if iszero(delegatecall(gas(), sload(slot), 0, calldatasize(), 0, 0)) { revert(0, 0) }
        }
    }
}`

func TestAgainstAnvil(t *testing.T) {
	node := startAnvil(t)
	source, err := os.ReadFile(filepath.Join("..", "..", "analyzers", "scan", "testdata", "Bank.sol"))
	if err != nil {
		t.Fatal(err)
	}
	bank := node.deploy(string(source))
	proxy := node.deploy(fmt.Sprintf(proxyTo, bank))
	clone := node.send(nil, "0x3d602d80600a3d3981f3363d3d373d3d3d363d73"+bank[2:]+"5af43d82803e903d91602b57fd5bf3")
	deposit := node.send(proxy, "0xd0e30db0")

	const reentrancy = `"selector":"0x3ccfd60b","signature":"withdraw()","rule":"reentrancy"`
	node.expect("scan", bank, reentrancy)
	node.expect("scan", proxy, reentrancy, `{"standard":"eip-1967","to":"`+bank)
	node.expect("scan", clone.ContractAddress, reentrancy, `{"standard":"eip-1167","to":"`+bank)
	node.expect("scan", deposit.From, `"error":"empty-account"`)

	node.expect("tx", deposit.TransactionHash, `"closest"`, `"anomaly"`)
	for _, block := range []string{"latest", "4", deposit.BlockNumber, deposit.BlockHash} {
		if got, want := node.ask("tx", block), node.ask("tx", deposit.TransactionHash); got != want {
			t.Errorf("block %s gave %s, and the hash %s", block, got, want)
		}
	}
	node.expect("tx", clone.TransactionHash, `"verdict":"not-a-call"`)
	node.expect("tx", "99", `"error":"not-found"`)
	node.expect("tx", "0x"+strings.Repeat("1", 64), `"error":"not-found"`)
}
