package scan

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/ethereum/go-ethereum/common"

	"solward/internal/chain"
	"solward/internal/fault"
	"solward/solc/project"
	"solward/solc/syntax"
)

// placeholder matches where the address of a library is yet to be linked.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`__.{36}__`) })

// DecodeHex reads bytecode with or without 0x, in either case. White space may stand anywhere.
func DecodeHex(text string) ([]byte, error) {
	text = strings.TrimPrefix(strings.ToLower(strings.Join(strings.Fields(text), "")), "0x")
	if strings.Contains(text, "__") {
		text = placeholder().ReplaceAllString(text, strings.Repeat("0", 40))
	}
	code, err := hex.DecodeString(text)
	if _, invalid := errors.AsType[hex.InvalidByteError](err); invalid {
		at := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune("0123456789abcdef", r) })
		return nil, fault.New(fault.NotHex, "the code is not hex: it has %.1q after %d digits", text[at:], at)
	} else if err != nil {
		return nil, fault.New(fault.OddHex, "the code has an odd number of hex digits, %d: it may be cut short", len(text))
	}
	return code, nil
}

// Hex scans runtime code that is written in hex.
func Hex(text string) (*Result, error) {
	code, err := DecodeHex(text)
	if err != nil {
		return nil, err
	}
	return Bytecode(code)
}

// Text scans hex that does not say what it is: an address, for which node must not be nil, or runtime code.
// An address or a hash would pass for harmless code, so hex of about their lengths is never taken for code.
func Text(ctx context.Context, node *chain.Node, text string) (*Result, error) {
	const addressDigits, slip = 2 * common.AddressLength, 4
	text = strings.TrimSpace(text)
	switch digits := len(strings.TrimPrefix(strings.ToLower(text), "0x")); {
	case common.IsHexAddress(text) && node == nil:
		return nil, fault.New(fault.NeedsRPC, "this is an address: name a node with --rpc URL")
	case common.IsHexAddress(text):
		return Account(ctx, node, common.HexToAddress(text))
	case common.IsHexHash(text):
		return nil, fault.New(fault.NoCode, "this is a hash: `solward tx` scores transactions")
	case digits >= addressDigits-slip && digits <= addressDigits+slip:
		return nil, fault.New(fault.NotHex, "this is no address, which has %d hex digits", addressDigits)
	}
	return Hex(text)
}

// artifactCode is bytecode as Hardhat writes it, a string, or as Foundry and solc do, an object.
type artifactCode string

func (c *artifactCode) UnmarshalJSON(data []byte) error {
	var wrapped struct{ Object string }
	if json.Unmarshal(data, &wrapped) == nil {
		*c = artifactCode(wrapped.Object)
		return nil
	}
	return json.Unmarshal(data, (*string)(c))
}

// A Record is a line of a stream, or a compiler's artifact.
type Record struct {
	ID json.RawMessage
	// Runtime comes before Source, if both are there.
	Runtime *string
	Source  *string
	// Contract names the contract to read from the source.
	Contract string

	DeployedBytecode *artifactCode
	EVM              struct{ DeployedBytecode *artifactCode }
}

// ParseRecord decodes JSON. With an error, the record still has its ID if that could be read.
func ParseRecord(data []byte) (record Record, err error) {
	if err := json.Unmarshal(data, &record); err != nil {
		return record, fault.OfJSON(err)
	}
	return record, nil
}

// Scan scans the record's code.
func (r Record) Scan() (*Result, error) {
	switch artifact := cmp.Or(r.DeployedBytecode, r.EVM.DeployedBytecode); {
	case artifact != nil:
		return Hex(string(*artifact))
	case r.Runtime != nil && (*r.Runtime != "" || r.Source == nil):
		return Hex(*r.Runtime)
	case r.Source == nil:
		return nil, fault.New(fault.NoCode, `the JSON has none of "runtime", "source" and "deployedBytecode"`)
	case len(*r.Source) > project.MaxFileSize:
		return nil, fault.New(fault.TooLarge, "the source has %d bytes, and the limit is %d", len(*r.Source), project.MaxFileSize)
	}
	source, err := ReadSource(syntax.Parse(strings.TrimPrefix(*r.Source, "\ufeff")), nil, r.Contract)
	if err != nil {
		return nil, err
	}
	return source.Scan()
}
