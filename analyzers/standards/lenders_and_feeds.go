package standards

var aave = &Standard{"Aave V2 and V3", []string{"@aave/core-v3@1.19.3"}, map[Action][]string{
	Deposit: {
		"supply(address token, uint256 amount, address to, uint16)",
		"deposit(address token, uint256 amount, address to, uint16)",
		"repay(address token, uint256 amount, uint256, address to) returns (uint256)",
	},
	Withdraw: {
		"withdraw(address token, uint256 amount, address to) returns (uint256)",
		"borrow(address token, uint256 amount, uint256, uint16, address from)",
	},
	FlashLoan: {
		"flashLoan(address to, address[] token, uint256[] amount, uint256[], address from, bytes data, uint16) notifies",
		"flashLoanSimple(address to, address token, uint256 amount, bytes data, uint16) notifies",
	},
	LoanCallback: {
		"executeOperation(address[] token, uint256[] amount, uint256[], address initiator, bytes data) returns (bool)",
		"executeOperation(address token, uint256 amount, uint256, address initiator, bytes data) returns (bool)",
	},
	FreshFeed: {"getAssetPrice(address token) view returns (uint256 answer)"},
}}

var chainlink = &Standard{"Chainlink", []string{"@chainlink/contracts@0.8.0"}, map[Action][]string{
	Feed: {
		"latestRoundData() view returns (uint80, int256 answer, uint256, uint256 time, uint80)",
		"latestAnswer() view returns (int256 answer)",
		"latestTimestamp() view returns (uint256 time)",
		// These are the feed registry's.
		"latestRoundData(address token, address token) view returns (uint80, int256 answer, uint256, uint256 time, uint80)",
		"latestAnswer(address token, address token) view returns (int256 answer)",
	},
}}

var pyth = &Standard{"Pyth", []string{"@pythnetwork/pyth-sdk-solidity@3.1.0"}, map[Action][]string{
	Feed: {
		"getPriceUnsafe(bytes32) view returns ((int64 answer, uint64, int32, uint256 time))",
		"getEmaPriceUnsafe(bytes32) view returns ((int64 answer, uint64, int32, uint256 time))",
	},
	FreshFeed: {
		"getPrice(bytes32) view returns ((int64 answer, uint64, int32, uint256 time))",
		"getPriceNoOlderThan(bytes32, uint256) view returns ((int64 answer, uint64, int32, uint256 time))",
		"getEmaPriceNoOlderThan(bytes32, uint256) view returns ((int64 answer, uint64, int32, uint256 time))",
	},
}}
