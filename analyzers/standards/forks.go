package standards

var algebra = &Standard{"Algebra", []string{"@cryptoalgebra/core@3.0.0", "@cryptoalgebra/periphery@2.0.1", "@cryptoalgebra/integral-periphery@1.2.4"}, map[Action][]string{
	Swap: {
		"exactInputSingle((address token, address token, address to, uint256 deadline, uint256 amount, uint256 minimum, uint160 limit)) returns (uint256)",
		"exactInputSingle((address token, address token, address, address to, uint256 deadline, uint256 amount, uint256 minimum, uint160 limit)) returns (uint256)",
		"exactOutputSingle((address token, address token, address, address to, uint256 deadline, uint256 amount, uint256 maximum, uint160 limit)) returns (uint256)",
	},
	SpotPrice:    {"globalState() view returns (uint160 answer, int24 answer, int24, uint16, uint16, uint8, bool)"},
	AveragePrice: {"getTimepoints(uint32[]) view returns (int56[], uint112[])"},
	FindPool:     {"poolByPair(address token, address token) view returns (address)"},
}}

var traderJoe = &Standard{"Trader Joe", []string{"@traderjoe-xyz/core@2.4.6"}, map[Action][]string{
	Swap: {
		"swapExactAVAXForTokens(uint256 minimum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForAVAX(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapTokensForExactAVAX(uint256 amount, uint256 maximum, address[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactAVAXForTokensSupportingFeeOnTransferTokens(uint256 minimum, address[] token, address to, uint256 deadline)",
		"swapExactTokensForAVAXSupportingFeeOnTransferTokens(uint256 amount, uint256 minimum, address[] token, address to, uint256 deadline)",
	},
	Liquidity: {
		"addLiquidityAVAX(address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256, uint256)",
		"removeLiquidityAVAX(address token, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256)",
	},
}}

// The makers of these exchanges ship no ABI on npm. A route of Velodrome V2 and Aerodrome also names a factory, and Camelot takes a referrer.
var solidly = &Standard{"Solidly, its forks and Camelot", nil, map[Action][]string{
	Swap: {
		"swapExactTokensForTokensSimple(uint256 amount, uint256 minimum, address token, address token, bool, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForTokens(uint256 amount, uint256 minimum, (address, address, bool)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForETH(uint256 amount, uint256 minimum, (address, address, bool)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactETHForTokens(uint256 minimum, (address, address, bool)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForTokens(uint256 amount, uint256 minimum, (address, address, bool, address)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForETH(uint256 amount, uint256 minimum, (address, address, bool, address)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactETHForTokens(uint256 minimum, (address, address, bool, address)[] token, address to, uint256 deadline) returns (uint256[])",
		"swapExactTokensForTokensSupportingFeeOnTransferTokens(uint256 amount, uint256 minimum, address[] token, address to, address, uint256 deadline)",
		"swapExactTokensForETHSupportingFeeOnTransferTokens(uint256 amount, uint256 minimum, address[] token, address to, address, uint256 deadline)",
		"swapExactETHForTokensSupportingFeeOnTransferTokens(uint256 minimum, address[] token, address to, address, uint256 deadline)",
		"exactInputSingle((address token, address token, int24, address to, uint256 deadline, uint256 amount, uint256 minimum, uint160 limit)) returns (uint256)",
	},
	Liquidity: {
		"addLiquidity(address token, address token, bool, uint256 amount, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256, uint256)",
		"addLiquidityETH(address token, bool, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256, uint256)",
		"removeLiquidity(address token, address token, bool, uint256 amount, uint256 minimum, uint256 minimum, address to, uint256 deadline) returns (uint256, uint256)",
	},
	SpotPrice: {
		"getAmountOut(uint256 amount, address token) view returns (uint256 amount)",
		"getAmountsOut(uint256 amount, (address, address, bool)[] token) view returns (uint256[] amount)",
		"getAmountsOut(uint256 amount, (address, address, bool, address)[] token) view returns (uint256[] amount)",
		"getReserves(address token, address token, bool) view returns (uint256 amount, uint256 amount)",
		"getReserves(address token, address token, bool, address) view returns (uint256 amount, uint256 amount)",
		"reserve0() view returns (uint256 amount)", "reserve1() view returns (uint256 amount)",
	},
	AveragePrice: {"currentCumulativePrices() view returns (uint256, uint256, uint256 time)"},
	FindPool:     {"getPair(address token, address token, bool) view returns (address)", "getPool(address token, address token, bool) view returns (address)"},
	CreatePool:   {"createPair(address token, address token, bool) returns (address)"},
}}

// ERC-5115 wraps any source of yield, and may trade on the way out.
var pendle = &Standard{"ERC-5115", []string{"@pendle/core-v2@6.11.0"}, map[Action][]string{
	Swap: {"redeem(address to, uint256 amount, address token, uint256 minimum, bool) returns (uint256)"},
}}

// The receiver is an optional argument in Vyper. The ABIs that Curve ships on npm leave out the forms that have it.
var curveWithReceiver = &Standard{"Curve, with a receiver", nil, map[Action][]string{
	Swap: {
		"exchange(int128, int128, uint256 amount, uint256 minimum, address to)",
		"exchange(uint256, uint256, uint256 amount, uint256 minimum, address to)",
		"exchange(uint256, uint256, uint256 amount, uint256 minimum, bool, address to)",
		"exchange_underlying(int128, int128, uint256 amount, uint256 minimum, address to)",
	},
	Liquidity: {"remove_liquidity_one_coin(uint256 amount, int128, uint256 minimum, address to)"},
}}
