package standards

var standards = []*Standard{
	erc20, erc721, erc777, erc1155, erc4626, erc3156, permits, permit2, wrappedEther, administration,
	uniswapV2, uniswapV3, uniswapV4, balancer, curve, curveWithReceiver, algebra, traderJoe, solidly, pendle, aave, chainlink, pyth,
}

const openZeppelin = "@openzeppelin/contracts@4.9.6"

var erc20 = &Standard{"ERC-20", []string{openZeppelin}, map[Action][]string{
	Transfer: {
		"transfer(address to, uint256 amount) returns (bool done)",
		"transferFrom(address from, address to, uint256 amount) returns (bool done)",
	},
	Approve: {
		"approve(address to, uint256 amount) returns (bool done)",
		"increaseAllowance(address to, uint256 amount) returns (bool done)",
	},
	// These extensions are no part of the ERC, but nearly every token that mints or burns spells them so.
	Mint:        {"mint(address to, uint256 amount)"},
	Burn:        {"burn(uint256 amount)", "burnFrom(address from, uint256 amount)"},
	Holdings:    {"balanceOf(address account) view returns (uint256 amount)"},
	Right:       {"allowance(address from, address to) view returns (uint256 amount)"},
	Supply:      {"totalSupply() view returns (uint256 amount)"},
	Description: {"decimals() view returns (uint8)"},
}}

// ERC-721 shares transferFrom, approve and balanceOf with ERC-20.
var erc721 = &Standard{"ERC-721", []string{openZeppelin}, map[Action][]string{
	Transfer: {
		"safeTransferFrom(address from, address to, uint256 item) notifies",
		"safeTransferFrom(address from, address to, uint256 item, bytes data) notifies",
	},
	Approve: {"setApprovalForAll(address to, bool)"},
	Right: {
		"ownerOf(uint256 item) view returns (address account)",
		"getApproved(uint256 item) view returns (address account)",
		"isApprovedForAll(address from, address to) view returns (bool)",
	},
	Hook: {"onERC721Received(address initiator, address from, uint256 item, bytes data) returns (bytes4)"},
}}

var erc777 = &Standard{"ERC-777", []string{openZeppelin}, map[Action][]string{
	Transfer: {
		"send(address to, uint256 amount, bytes data) notifies",
		"operatorSend(address from, address to, uint256 amount, bytes data, bytes) notifies",
	},
	Hook: {
		"tokensReceived(address initiator, address from, address to, uint256 amount, bytes data, bytes)",
		"tokensToSend(address initiator, address from, address to, uint256 amount, bytes data, bytes)",
	},
}}

var erc1155 = &Standard{"ERC-1155", []string{openZeppelin}, map[Action][]string{
	Transfer: {
		"safeTransferFrom(address from, address to, uint256 item, uint256 amount, bytes data) notifies",
		"safeBatchTransferFrom(address from, address to, uint256[] item, uint256[] amount, bytes data) notifies",
	},
	Holdings: {"balanceOf(address account, uint256 item) view returns (uint256 amount)"},
	Hook: {
		"onERC1155Received(address initiator, address from, uint256 item, uint256 amount, bytes data) returns (bytes4)",
		"onERC1155BatchReceived(address initiator, address from, uint256[] item, uint256[] amount, bytes data) returns (bytes4)",
	},
}}

var erc4626 = &Standard{"ERC-4626", []string{openZeppelin}, map[Action][]string{
	Deposit: {"deposit(uint256 amount, address to) returns (uint256)", "mint(uint256 amount, address to) returns (uint256)"},
	Withdraw: {
		"withdraw(uint256 amount, address to, address from) returns (uint256)",
		"redeem(uint256 amount, address to, address from) returns (uint256)",
	},
	SharePrice: {
		"convertToAssets(uint256 amount) view returns (uint256)", "convertToShares(uint256 amount) view returns (uint256)",
		"previewDeposit(uint256 amount) view returns (uint256)", "previewMint(uint256 amount) view returns (uint256)",
		"previewWithdraw(uint256 amount) view returns (uint256)", "previewRedeem(uint256 amount) view returns (uint256)",
	},
	Description: {"asset() view returns (address token)", "totalAssets() view returns (uint256 amount)"},
}}

var erc3156 = &Standard{"ERC-3156", []string{openZeppelin}, map[Action][]string{
	FlashLoan:    {"flashLoan(address to, address token, uint256 amount, bytes data) notifies returns (bool)"},
	LoanCallback: {"onFlashLoan(address initiator, address token, uint256 amount, uint256, bytes data) returns (bytes32)"},
}}

var permits = &Standard{"ERC-2612 and ERC-1271", []string{openZeppelin, "@uniswap/v3-periphery@1.4.4"}, map[Action][]string{
	Permit: {
		"permit(address from, address to, uint256 amount, uint256 deadline, uint8, bytes32, bytes32)",
		// This is Dai's form.
		"permit(address from, address to, uint256, uint256 deadline, bool, uint8, bytes32, bytes32)",
	},
	Signature: {"isValidSignature(bytes32 digest, bytes) view returns (bytes4)"},
}}

var permit2 = &Standard{"Permit2", []string{"@uniswap/v4-periphery@1.0.3"}, map[Action][]string{
	Transfer: {"transferFrom(address from, address to, uint160 amount, address token)"},
	Approve:  {"approve(address token, address to, uint160 amount, uint48 deadline)"},
	Permit:   {"permit(address from, ((address token, uint160 amount, uint48, uint48), address to, uint256 deadline), bytes)"},
	SignedTransfer: {
		"permitTransferFrom(((address token, uint256), uint256, uint256 deadline), (address to, uint256 amount), address from, bytes)",
		"permitWitnessTransferFrom(((address token, uint256), uint256, uint256 deadline), (address to, uint256 amount), address from, bytes32 digest, string, bytes)",
	},
}}

var wrappedEther = &Standard{"WETH", []string{"@uniswap/v2-periphery@1.1.0-beta.0"}, map[Action][]string{
	Deposit:  {"deposit()"},
	Withdraw: {"withdraw(uint256 amount)"},
}}

var administration = &Standard{"ERC-173, roles and proxies", []string{openZeppelin, "@gnosis.pm/safe-contracts@1.3.0", "@makerdao/dai-plugin-governance@0.12.20"}, map[Action][]string{
	Authority: {
		"owner() view returns (address account)",
		"hasRole(bytes32, address account) view returns (bool)",
		"canCall(address account, address, bytes4) view returns (bool)",
	},
	Upgrade: {
		"upgradeTo(address)", "upgradeToAndCall(address, bytes data)", "changeAdmin(address)",
		"implementation() view returns (address)", "admin() view returns (address)", "masterCopy() view returns (address)",
	},
}}
