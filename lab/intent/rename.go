package intent

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"solward/solc/syntax"
)

// kept holds the ERC-20 interface, and the words that belong to the language.
var kept = wordSet(`name symbol decimals totalSupply balanceOf transfer transferFrom approve allowance Transfer Approval
	_ abi abstract address anonymous as assembly assert block bool break byte calldata catch constant constructor continue contract
	days delete do else emit enum error ether event external fallback false finney for from function global gwei hex hours if immutable
	import indexed interface internal is library mapping memory minutes modifier msg new now override payable pragma private public
	pure receive require return returns revert seconds selfdestruct storage string struct suicide super szabo this throw true try tx
	type unchecked unicode using var view virtual weeks wei while years solidity experimental ABIEncoderV2 abicoder v1 v2 Error Panic
	addmod blockhash ecrecover gasleft keccak256 mulmod ripemd160 sha256 sha3 let switch case default leave
	balance basefee call chainid code codehash coinbase concat creationCode data decode delegatecall difficulty encode encodeCall
	encodePacked encodeWithSelector encodeWithSignature gas gaslimit gasprice interfaceId length max min number offset origin pop
	prevrandao push runtimeCode salt selector send sender sig slot staticcall timestamp value wrap unwrap`)

var sizedType = regexp.MustCompile(`^(u?int|bytes)\d*$`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// A renamer gives each name a meaningless one, the same in all files of a record.
type renamer struct {
	random *rand.Rand
	names  map[string]string
	taken  map[string]bool
}

func newRenamer(seed uint64) *renamer {
	return &renamer{rand.New(rand.NewPCG(seed, 0)), map[string]string{}, map[string]bool{}}
}

// source renames a file and drops its comments, whose documentation tags would no longer match.
func (r *renamer) source(text string) string {
	var out strings.Builder
	copied, assemblyDepth, inAssembly := 0, 0, false
	for token := range syntax.Tokens(text) {
		word := token.In(text)
		switch {
		case word == "assembly":
			inAssembly = true
		case inAssembly && word == "{":
			assemblyDepth++
		case inAssembly && word == "}":
			assemblyDepth--
			inAssembly = assemblyDepth > 0
		case token.Kind == syntax.Comment:
			word = " "
		case inAssembly && strings.HasPrefix(text[token.End:], "("):
			// Calls in assembly are to opcodes.
		case token.Kind == syntax.Identifier:
			word = r.name(word)
		}
		out.WriteString(text[copied:token.Start])
		out.WriteString(word)
		copied = token.End
	}
	return out.String()
}

func (r *renamer) name(old string) string {
	if r.names[old] == "" && (kept[old] || sizedType.MatchString(old)) {
		r.names[old] = old
	}
	for r.names[old] == "" {
		fresh := fmt.Sprintf("%c%d", 'a'+r.random.IntN(26), r.random.IntN(30+len(r.names)/8))
		if !r.taken[fresh] && !kept[fresh] {
			r.names[old], r.taken[fresh] = fresh, true
		}
	}
	return r.names[old]
}
