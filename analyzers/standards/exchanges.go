package standards

var uniswapV2 = &Standard{"Uniswap V2", []string{"@uniswap/v2-core@1.0.1", "@uniswap/v2-periphery@1.1.0-beta.0"}, map[Action][]string{
	Swap: {
		"swapExactTokensForTokens(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForETH(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactETHForTokens(uint256 minimum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapTokensForExactTokens(uint256 amount, uint256 maximum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapTokensForExactETH(uint256 amount, uint256 maximum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapETHForExactTokens(uint256 amount, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForTokensSupportingFeeOnTransferTokens(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline)",
		"swapExactTokensForETHSupportingFeeOnTransferTokens(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline)",
		"swapExactETHForTokensSupportingFeeOnTransferTokens(uint256 minimum, address[] token, address to, uint256 deadline)",
		// A pair pays out exactly what it is asked for.
		"swap(uint256 minimum, uint256 minimum, address to, bytes data)",
	},
	Liquidity: {
		"addLiquidity(address token, address token, uint256 amount, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256, uint256)",
		"addLiquidityETH(address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256, uint256)",
		"removeLiquidity(address token, address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256)",
		"removeLiquidityETH(address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256)",
		"removeLiquidityETHSupportingFeeOnTransferTokens(address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256)",
	},
	Sync:         {"sync()", "skim(address to)"},
	LoanCallback: {"uniswapV2Call(address initiator, uint256 amount, uint256 amount, bytes data)"},
	SpotPrice: {
		"getReserves() view returns (uint112 amount, uint112 amount, uint32 time)",
		"getAmountsOut(uint256 amount, address[] token) view returns (uint256[] amount)",
		"getAmountsIn(uint256 amount, address[] token) view returns (uint256[] amount)",
	},
	AveragePrice: {"price0CumulativeLast() view returns (uint256)", "price1CumulativeLast() view returns (uint256)"},
	FindPool:     {"getPair(address token, address token) view returns (address)"},
	CreatePool:   {"createPair(address token, address token) returns (address)"},
	Description: {
		"token0() view returns (address token)", "token1() view returns (address token)",
		"factory() view returns (address)", "WETH() view returns (address token)",
	},
}}

var uniswapV3 = &Standard{"Uniswap V3", []string{"@uniswap/v3-core@1.0.1", "@uniswap/v3-periphery@1.4.4", "@uniswap/swap-router-contracts@1.3.1"}, map[Action][]string{
	Swap: {
		"exactInputSingle((address token, address token, uint24, address to, uint256 deadline, uint256 amount, uint256 minimum, uint160 limit)) returns (uint256)",
		"exactInput((bytes token, address to, uint256 deadline, uint256 amount, uint256 minimum)) returns (uint256)",
		"exactOutputSingle((address token, address token, uint24, address to, uint256 deadline, uint256 amount, uint256 maximum, uint160 limit)) returns (uint256)",
		"exactOutput((bytes token, address to, uint256 deadline, uint256 amount, uint256 maximum)) returns (uint256)",
		// The second router takes no deadline.
		"exactInputSingle((address token, address token, uint24, address to, uint256 amount, uint256 minimum, uint160 limit)) returns (uint256)",
		"exactInput((bytes token, address to, uint256 amount, uint256 minimum)) returns (uint256)",
		"exactOutputSingle((address token, address token, uint24, address to, uint256 amount, uint256 maximum, uint160 limit)) returns (uint256)",
		"exactOutput((bytes token, address to, uint256 amount, uint256 maximum)) returns (uint256)",
		"swapExactTokensForTokens(uint256 amount, uint256 minimum, address[] token, address to) returns (uint256)",
		"swap(address to, bool, int256 amount, uint160 limit, bytes data) returns (int256, int256)",
	},
	Liquidity: {
		"mint((address token, address token, uint24, int24, int24, uint256 amount, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline)) returns (uint256 item, uint128, uint256, uint256)",
		"increaseLiquidity((uint256 item, uint256 amount, uint256 amount, uint256 minimum, uint256 minimum, uint256 deadline)) returns (uint128, uint256, uint256)",
		"decreaseLiquidity((uint256 item, uint128 amount, uint256 minimum, uint256 minimum, uint256 deadline)) returns (uint256, uint256)",
		"mint(address to, int24, int24, uint128 amount, bytes data) returns (uint256, uint256)",
		"burn(int24, int24, uint128 amount) returns (uint256, uint256)",
	},
	Withdraw:  {"collect((uint256 item, address to, uint128 amount, uint128 amount)) returns (uint256, uint256)"},
	FlashLoan: {"flash(address to, uint256 amount, uint256 amount, bytes data)"},
	Callback: {
		"uniswapV3SwapCallback(int256 amount, int256 amount, bytes data)",
		"uniswapV3MintCallback(uint256 amount, uint256 amount, bytes data)",
		"uniswapV3FlashCallback(uint256 amount, uint256 amount, bytes data)",
	},
	SpotPrice: {
		"slot0() view returns (uint160 answer, int24 answer, uint16, uint16, uint16, uint8, bool)",
		// A quoter changes nothing, but is no view.
		"quoteExactInputSingle(address token, address token, uint24, uint256 amount, uint160 limit) returns (uint256 amount)",
		"quoteExactInput(bytes token, uint256 amount) returns (uint256 amount)",
		"quoteExactOutputSingle(address token, address token, uint24, uint256 amount, uint160 limit) returns (uint256 amount)",
		"quoteExactOutput(bytes token, uint256 amount) returns (uint256 amount)",
		"quoteExactInputSingle((address token, address token, uint256 amount, uint24, uint160 limit)) returns (uint256 amount, uint160 answer, uint32, uint256)",
	},
	AveragePrice: {"observe(uint32[]) view returns (int56[], uint160[])", "observations(uint256) view returns (uint32 time, int56, uint160, bool)"},
	FindPool:     {"getPool(address token, address token, uint24) view returns (address)"},
	CreatePool:   {"createPool(address token, address token, uint24) returns (address)"},
}}

var uniswapV4 = &Standard{"Uniswap V4", []string{"@uniswap/v4-core@1.0.2", "@uniswap/v4-periphery@1.0.3"}, map[Action][]string{
	Swap:      {"swap((address token, address token, uint24, int24, address), (bool, int256 amount, uint160 limit), bytes data) returns (int256)"},
	Liquidity: {"modifyLiquidity((address token, address token, uint24, int24, address), (int24, int24, int256 amount, bytes32), bytes data) returns (int256, int256)"},
	Withdraw:  {"take(address token, address to, uint256 amount)"},
	FlashLoan: {"unlock(bytes data) returns (bytes)"},
	Callback:  {"unlockCallback(bytes data) returns (bytes)"},
	SpotPrice: {"getSlot0(bytes32) view returns (uint160 answer, int24 answer, uint24, uint24)"},
}}

var balancer = &Standard{"Balancer V2", []string{"@balancer-labs/v2-deployments@3.2.0"}, map[Action][]string{
	Swap: {
		// The last number is a minimum or a maximum, by the kind of swap.
		"swap((bytes32, uint8, address token, address token, uint256 amount, bytes), (address from, bool, address to, bool), uint256 minimum, uint256 deadline) returns (uint256)",
		"batchSwap(uint8, (bytes32, uint256, uint256, uint256, bytes)[] amount, address[] token, (address from, bool, address to, bool), int256[] limit, uint256 deadline) returns (int256[])",
	},
	Liquidity: {
		"joinPool(bytes32, address from, address to, (address[] token, uint256[] amount, bytes limit, bool))",
		"exitPool(bytes32, address from, address to, (address[] token, uint256[] minimum, bytes, bool))",
	},
	FlashLoan:    {"flashLoan(address to, address[] token, uint256[] amount, bytes data) notifies"},
	LoanCallback: {"receiveFlashLoan(address[] token, uint256[] amount, uint256[], bytes data)"},
	LockProbe:    {"manageUserBalance((uint8, address, uint256, address, address)[])"},
	SpotPrice:    {"getPoolTokens(bytes32) view returns (address[] token, uint256[] amount, uint256)"},
	SharePrice:   {"getInvariant() view unlocked returns (uint256)", "getActualSupply() view unlocked returns (uint256)"},
}}

var curve = &Standard{"Curve", []string{"@curvefi/api@2.58.2"}, map[Action][]string{
	Swap: {
		"exchange(int128, int128, uint256 amount, uint256 minimum)",
		"exchange(uint256, uint256, uint256 amount, uint256 minimum)",
		"exchange(uint256, uint256, uint256 amount, uint256 minimum, bool)",
		"exchange_underlying(int128, int128, uint256 amount, uint256 minimum)",
		"exchange_underlying(uint256, uint256, uint256 amount, uint256 minimum)",
		"exchange(address[11] token, uint256[5][5], uint256 amount, uint256 minimum)",
		"exchange(address[11] token, uint256[5][5], uint256 amount, uint256 minimum, address[5])",
	},
	Liquidity: {
		"add_liquidity(uint256[2] amount, uint256 minimum)", "add_liquidity(uint256[3] amount, uint256 minimum)",
		"add_liquidity(uint256[4] amount, uint256 minimum)", "add_liquidity(uint256[] amount, uint256 minimum)",
		"add_liquidity(uint256[2] amount, uint256 minimum, bool)", "add_liquidity(uint256[3] amount, uint256 minimum, bool)",
		"remove_liquidity(uint256 amount, uint256[2] minimum)", "remove_liquidity(uint256 amount, uint256[3] minimum)",
		"remove_liquidity(uint256 amount, uint256[4] minimum)", "remove_liquidity(uint256 amount, uint256[] minimum)",
		"add_liquidity(address, uint256[4] amount, uint256 minimum)", "remove_liquidity_one_coin(address, uint256 amount, int128, uint256 minimum)",
		"remove_liquidity_one_coin(uint256 amount, int128, uint256 minimum, bool)",
		"remove_liquidity_one_coin(uint256 amount, uint256, uint256 minimum, bool)",
		"remove_liquidity_imbalance(uint256[2] amount, uint256 maximum)", "remove_liquidity_imbalance(uint256[3] amount, uint256 maximum)",
		"remove_liquidity_one_coin(uint256 amount, int128, uint256 minimum)", "remove_liquidity_one_coin(uint256 amount, uint256, uint256 minimum)",
	},
	LockProbe: {"withdraw_admin_fees()", "claim_admin_fees()"},
	SpotPrice: {
		"get_dy(int128, int128, uint256 amount) view returns (uint256 amount)", "get_dy(uint256, uint256, uint256 amount) view returns (uint256 amount)",
		"get_dy_underlying(int128, int128, uint256 amount) view returns (uint256 amount)",
		"get_p() view returns (uint256 answer)", "get_p(uint256) view returns (uint256 answer)",
		"last_prices() view returns (uint256 answer)", "last_prices(uint256) view returns (uint256 answer)",
		"balances(uint256) view returns (uint256 amount)",
		"calc_withdraw_one_coin(uint256 amount, int128) view returns (uint256 amount)", "calc_withdraw_one_coin(uint256 amount, uint256) view returns (uint256 amount)",
		"calc_token_amount(uint256[2] amount, bool) view returns (uint256 amount)", "calc_token_amount(uint256[3] amount, bool) view returns (uint256 amount)",
	},
	SharePrice:   {"get_virtual_price() view unlocked returns (uint256)"},
	AveragePrice: {"price_oracle() view returns (uint256)", "price_oracle(uint256) view returns (uint256)"},
}}
