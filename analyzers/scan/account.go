package scan

import (
	"context"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"solward/internal/chain"
	"solward/internal/fault"
)

const maxHops = 8

// The storage slots that EIP-1967 gives to the implementation and to the beacon, and the beacon's function.
const (
	implementationSlot = "0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc"
	beaconSlot         = "0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50"
	implementationCall = "0x5c60da1b"
)

// A Hop is one step from a proxy to the code behind it.
type Hop struct {
	Standard string `json:"standard"`
	// To is the address whose code the proxy runs.
	To common.Address `json:"to"`
}

// Account scans the code that runs when an address is called. A proxy that has functions of its own is scanned
// as well as the code behind it, so that a scam cannot hide by naming a harmless implementation.
func Account(ctx context.Context, node *chain.Node, account common.Address) (*Result, error) {
	var hops []Hop
	var results []*Result
	for address := account; len(hops) <= maxHops; address = hops[len(hops)-1].To {
		code, err := node.Code(ctx, address)
		if err != nil {
			return nil, err
		}
		if len(code) == 0 && address == account {
			return nil, fault.New(fault.EmptyAccount, "the account has no code on this chain: it is a wallet, or no contract is deployed there")
		} else if len(code) == 0 {
			return nil, fault.New(fault.EmptyAccount, "the proxy forwards to %s, which has no code", address)
		}
		hop, err := nextHop(ctx, node, account, code, hops)
		if err != nil {
			return nil, err
		}
		if hop == nil || !IsBareProxy(code) {
			result, err := deployed(code, "it follows neither EIP-1167 nor EIP-1967")
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		if hop == nil {
			return merge(results, hops), nil
		}
		hops = append(hops, *hop)
	}
	return nil, fault.New(fault.ProxyLoop, "the account leads through more than %d proxies", maxHops)
}

// nextHop returns where code forwards to, or nil. All the code on the way runs on the first account's storage.
func nextHop(ctx context.Context, node *chain.Node, account common.Address, code []byte, taken []Hop) (*Hop, error) {
	if target, standard := fixedTarget(code); standard != "" {
		return &Hop{standard, target}, nil
	}
	if !Delegates(code) {
		return nil, nil
	}
	hop := &Hop{Standard: "EIP-1967"}
	word, err := node.Storage(ctx, account, implementationSlot)
	if hop.To = common.BytesToAddress(word); err == nil && hop.To == (common.Address{}) {
		hop.Standard = "EIP-1967 beacon"
		hop.To, err = beaconTarget(ctx, node, account)
	}
	// An implementation that can upgrade itself delegates too, and the slot then names it again.
	if err != nil || hop.To == (common.Address{}) || slices.Contains(taken, *hop) {
		return nil, err
	}
	return hop, nil
}

func beaconTarget(ctx context.Context, node *chain.Node, account common.Address) (common.Address, error) {
	word, err := node.Storage(ctx, account, beaconSlot)
	if beacon := common.BytesToAddress(word); err == nil && beacon != (common.Address{}) {
		word, err = node.Call(ctx, beacon, hexutil.MustDecode(implementationCall))
	}
	return common.BytesToAddress(word), err
}

// merge gives the verdict of the highest score, with the findings and problems of all.
func merge(results []*Result, hops []Hop) *Result {
	merged := *results[len(results)-1]
	for _, result := range results[:len(results)-1] {
		if result.Score > merged.Score {
			merged.Score, merged.Verdict, merged.Closest, merged.Reasons = result.Score, result.Verdict, result.Closest, result.Reasons
		}
		merged.Findings, merged.Problems = append(merged.Findings, result.Findings...), append(merged.Problems, result.Problems...)
	}
	merged.Proxies = hops
	return &merged
}
