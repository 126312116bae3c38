package evm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/crypto"

	"solward/solc"
)

// A callee is what the source says of the function that a call names.
type callee struct {
	declaration *solc.Node
	signature   string
}

// Callee returns the function or public variable that the call names, also through abi.encodeCall or a selector.
// It is nil if the source does not say.
func (c *Call) Callee() *solc.Node { return c.resolved().declaration }

// Signature returns the callee's signature, such as "transfer(address,uint256)", or "" if the source does not say.
func (c *Call) Signature() string { return c.resolved().signature }

// Name returns what the callee is called, or else its selector or the call's opcode.
func (c *Call) Name() string {
	switch name, _, _ := strings.Cut(c.Signature(), "("); {
	case name != "":
		return name
	case c.HasSelector:
		return fmt.Sprintf("0x%08x", c.Selector)
	}
	return strings.ToLower(c.Op.String())
}

func (c *Call) resolved() *callee {
	if c.callee == nil {
		c.callee = c.resolve()
	}
	return c.callee
}

func (c *Call) resolve() *callee {
	if c.IsRecovery() {
		return &callee{signature: "ecrecover(bytes32,uint8,bytes32,bytes32)"}
	}
	if called := CalledExpression(c.Syntax()); called != nil && called.Kind == "MemberAccess" && isCallable(called.Declaration) {
		return &callee{called.Declaration, Signature(called.Declaration)}
	}
	if !c.HasSelector {
		return &callee{}
	}
	for _, level := range slices.Backward(c.Trail()) {
		for node := range level.Owner().Walk() {
			found := &callee{signature: strings.Trim(node.Span.Text(), `"'`)}
			if node.Kind == "MemberAccess" && node.Role != "baseExpression" && isCallable(node.Declaration) {
				found = &callee{node.Declaration, Signature(node.Declaration)}
			} else if node.Kind != "Literal" || node.Variant != "string" {
				continue
			}
			if Selector(found.signature) == c.Selector {
				return found
			}
		}
	}
	return &callee{}
}

func isCallable(declaration *solc.Node) bool {
	return declaration != nil && (declaration.Visibility == "public" || declaration.Visibility == "external")
}

// CalledExpression returns what a call calls, past `{value: x}` and the older `.value(x)` and `.gas(x)`. It is nil for other syntax.
func CalledExpression(call *solc.Node) *solc.Node {
	if call == nil || call.Kind != "FunctionCall" {
		return nil
	}
	called := call.Child("expression")
	for {
		switch option := called.Child("expression"); {
		case option == nil:
			return called
		case called.Kind == "FunctionCallOptions":
			called = option
		case called.Kind == "FunctionCall" && option.Declaration == nil && (option.Name == "value" || option.Name == "gas"):
			called = option.Child("expression")
		default:
			return called
		}
	}
}

// Selector returns the four bytes that name a signature.
func Selector(signature string) uint32 {
	return binary.BigEndian.Uint32(crypto.Keccak256([]byte(signature)))
}

// Signature returns that of a function, or of a variable's getter, in the types of the ABI.
func Signature(declaration *solc.Node) string {
	var types []string
	for _, parameter := range declaration.Child("parameters").All("parameters") {
		if parameter.Location == "storage" {
			// A library is passed the slot.
			types = append(types, "uint256")
		} else {
			types = append(types, abiType(parameter.Child("typeName"), 0))
		}
	}
	for kind := declaration.Child("typeName"); kind != nil; {
		switch kind.Kind {
		case "Mapping":
			types, kind = append(types, abiType(kind.Child("keyType"), 0)), kind.Child("valueType")
		case "ArrayTypeName":
			types, kind = append(types, "uint256"), kind.Child("baseType")
		default:
			kind = nil
		}
	}
	return declaration.Name + "(" + strings.Join(types, ",") + ")"
}

// maxTypeDepth ends a struct that holds an array of itself, which only a library may take.
const maxTypeDepth = 8

func abiType(name *solc.Node, depth int) string {
	if name == nil || depth > maxTypeDepth {
		return "uint256"
	}
	word, _, _ := strings.Cut(name.Type, " ")
	switch defined := name.Declaration; {
	case name.Kind == "ArrayTypeName":
		size, _, _ := strings.Cut(name.Type[strings.LastIndexByte(name.Type, '[')+1:], "]")
		return abiType(name.Child("baseType"), depth+1) + "[" + size + "]"
	case name.Kind == "FunctionTypeName":
		return "function"
	case word == "contract":
		return "address"
	case word == "enum":
		return "uint8"
	case defined != nil && word == "struct":
		var members []string
		for _, member := range defined.All("members") {
			members = append(members, abiType(member.Child("typeName"), depth+1))
		}
		return "(" + strings.Join(members, ",") + ")"
	case defined != nil:
		return abiType(defined.Child("underlyingType"), depth+1)
	}
	return word
}
