package scan

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rpc"

	"solward/internal/chain"
	"solward/internal/fault"
	"solward/solc/solctest"
)

// A world is the state behind a mock node. Every beacon in it names the same implementation.
type world struct {
	code       map[common.Address][]byte
	storage    map[string]common.Address
	fromBeacon common.Address
}

func (w *world) GetCode(account common.Address, _ string) hexutil.Bytes { return w.code[account] }

func (w *world) GetStorageAt(account common.Address, slot, _ string) common.Hash {
	return common.BytesToHash(w.storage[account.Hex()+slot].Bytes())
}

func (w *world) Call(map[string]any, string) common.Hash {
	return common.BytesToHash(w.fromBeacon.Bytes())
}

func (w *world) serve(t *testing.T) *chain.Node {
	t.Helper()
	handler := rpc.NewServer()
	if err := handler.RegisterName("eth", w); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	node, err := chain.Dial(t.Context(), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func cloneOf(target common.Address) []byte {
	return slices.Concat(common.FromHex("363d3d373d3d3d363d73"), target.Bytes(), common.FromHex("5af43d82803e903d91602b57fd5bf3"))
}

const proxySource = `pragma solidity ^0.8.20;
contract Proxy {
    fallback() external payable {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let done := delegatecall(gas(), sload(` + implementationSlot + `), 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(done) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}`

func TestProxiesAreFollowed(t *testing.T) {
	var scheme, bank, clone, proxy, beaconProxy, cloneOfProxy, delegator, decoy, unset, loop, dangling, wallet common.Address
	for index, address := range []*common.Address{&scheme, &bank, &clone, &proxy, &beaconProxy, &cloneOfProxy, &delegator, &decoy, &unset, &loop, &dangling, &wallet} {
		address[0] = byte(index + 1)
	}
	proxyCode, schemeCode := solctest.Source(t, proxySource).Contracts[0].Runtime.Bytes, compiled(t, "Doubler").Runtime.Bytes
	node := (&world{
		code: map[common.Address][]byte{
			scheme: schemeCode, bank: compiled(t, "Bank").Runtime.Bytes, clone: cloneOf(scheme), cloneOfProxy: cloneOf(unset),
			proxy: proxyCode, beaconProxy: proxyCode, unset: proxyCode, delegator: types.AddressToDelegation(scheme),
			decoy: slices.Concat(withoutMetadata(schemeCode), []byte("\x5b\xf4")), loop: cloneOf(loop), dangling: cloneOf(wallet),
		},
		storage: map[string]common.Address{
			proxy.Hex() + implementationSlot: scheme, cloneOfProxy.Hex() + implementationSlot: scheme,
			beaconProxy.Hex() + beaconSlot: bank, decoy.Hex() + implementationSlot: bank,
		},
		fromBeacon: scheme,
	}).serve(t)

	for account, want := range map[common.Address][]Hop{
		scheme: nil, clone: {{"EIP-1167", scheme}}, proxy: {{"EIP-1967", scheme}}, beaconProxy: {{"EIP-1967 beacon", scheme}},
		delegator: {{"EIP-7702", scheme}}, cloneOfProxy: {{"EIP-1167", unset}, {"EIP-1967", scheme}},
		// A scam that names a harmless implementation is still judged by its own code.
		decoy: {{"EIP-1967", bank}},
	} {
		if got := must(t)(Account(t.Context(), node, account)); got.Verdict != Suspicious || !slices.Equal(got.Proxies, want) {
			t.Errorf("%s: got %s through %v, want suspicious through %v", account, got.Verdict, got.Proxies, want)
		}
	}
	for _, unread := range []*Result{must(t)(Account(t.Context(), node, unset)), must(t)(Bytecode(cloneOf(scheme)))} {
		if unread.Verdict != Proxy || len(unread.Problems) != 1 {
			t.Errorf("a proxy that was not followed must not pass as clean: %+v", unread)
		}
	}
	for account, want := range map[common.Address]fault.Code{wallet: fault.EmptyAccount, dangling: fault.EmptyAccount, loop: fault.ProxyLoop} {
		_, err := Account(t.Context(), node, account)
		wantCode(t, err, want)
	}
}
