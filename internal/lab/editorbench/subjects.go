package editorbench

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
)

var (
	//go:embed testdata/Vault.sol
	vault string
	//go:embed testdata/Token.sol
	token string
	//go:embed testdata/Council.sol
	council string
)

// A Subject is a file to type in.
type Subject struct {
	Name       string
	Root, Path string
	// Contract is the one that the bare compile asks for.
	Contract string
	// After is the text after which a statement is typed.
	After string
}

// Subjects writes the benchmark's own contracts to an empty folder. The two packages are only read.
func Subjects(openZeppelin, uniswap, folder string) ([]Subject, error) {
	err := os.CopyFS(filepath.Join(folder, "node_modules", "@openzeppelin", "contracts"), os.DirFS(openZeppelin))
	for name, text := range map[string]string{"package.json": "{}", "Vault.sol": vault, "Token.sol": token, "Council.sol": council} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	manager := filepath.Join(uniswap, "src", "PoolManager.sol")
	return []Subject{
		{"Vault, no imports", folder, filepath.Join(folder, "Vault.sol"), "Vault", "function deposit() external payable {"},
		{"OpenZeppelin ERC-20", folder, filepath.Join(folder, "Token.sol"), "Token", "external onlyOwner {"},
		{"Governor, 4 extensions", folder, filepath.Join(folder, "Council.sol"), "Council", "function proposalThreshold() public view override(Governor, GovernorSettings) returns (uint256) {"},
		{"PoolManager, in swap", uniswap, manager, "PoolManager", "returns (BalanceDelta swapDelta)\n    {"},
	}, err
}
