// Package fourbyte reads go-ethereum's list of function signatures.
package fourbyte

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Signatures returns a signature for each selector. Go-ethereum's own package answers look-ups but cannot list
// its entries, so this reads its file from the version of the module that solward builds with.
func Signatures(ctx context.Context) (map[uint32]string, error) {
	module, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/ethereum/go-ethereum").Output()
	if err != nil {
		return nil, fmt.Errorf("finding go-ethereum, which needs solward's checkout as the working folder: %w", err)
	}
	list, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "signer", "fourbyte", "4byte.json"))
	if err != nil {
		return nil, err
	}
	var byHex map[string]string
	if err := json.Unmarshal(list, &byHex); err != nil {
		return nil, err
	}
	signatures := make(map[uint32]string, len(byHex))
	for text, signature := range byHex {
		selector, err := strconv.ParseUint(text, 16, 32)
		if err != nil {
			return nil, err
		}
		signatures[uint32(selector)] = signature
	}
	return signatures, nil
}
