package standards

import (
	"slices"

	"github.com/holiman/uint256"
)

// The selectors by which a contract shows what it is.
const (
	TransferSelector     = 0xa9059cbb // transfer(address,uint256)
	TransferFromSelector = 0x23b872dd // transferFrom(address,address,uint256)
	ApproveSelector      = 0x095ea7b3 // approve(address,uint256)
	BalanceOfSelector    = 0x70a08231 // balanceOf(address)
	TotalSupplySelector  = 0x18160ddd // totalSupply()
	AllowanceSelector    = 0xdd62ed3e // allowance(address,address)
	DecimalsSelector     = 0x313ce567 // decimals()
	OwnerOfSelector      = 0x6352211e // ownerOf(uint256)
	OwnerSelector        = 0x8da5cb5b // owner()
	WETHSelector         = 0xad5c4648 // WETH()
	TotalAssetsSelector  = 0x01e1d114 // totalAssets()
	LoadSlotSelector     = 0x1e2eaeaf // extsload(bytes32)
)

// proxySlots are where EIP-1967 keeps a proxy's implementation, beacon and admin.
var proxySlots = []string{
	"0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc",
	"0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50",
	"0xb53127684a568b3173ae13b9f8a6016e243e63b6e8ee1178d6a717850b5d6103",
}

// IsProxySlot reports whether a slot is one of those of EIP-1967.
func IsProxySlot(slot *uint256.Int) bool {
	return slot.BitLen() > 128 && slices.Contains(proxySlots, slot.Hex())
}

// poolSelectors are those of token0(), token1(), getReserves() and slot0().
var poolSelectors = []uint32{0x0dfe1681, 0xd21220a7, 0x0902f1ac, 0x3850c7bd}

// IsPoolSelector reports whether a function is one by which a pool of two tokens describes itself.
func IsPoolSelector(selector uint32) bool { return slices.Contains(poolSelectors, selector) }
