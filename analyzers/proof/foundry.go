package proof

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/semver/v3"
	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"

	"solward/analyzers/proof/sandbox"
)

// A Test is the part of a Foundry test that depends on the proof, as lines of Solidity.
type Test struct {
	Contract string
	// StandIns runs before the deployment, Prelude after it, and Check is the test itself.
	StandIns, Prelude, Check []string
	// Arguments and Value go to the constructor.
	Arguments, Value string
	// Proxied is true if the code runs on fresh storage, as behind a proxy.
	Proxied bool
}

// oldestTestCompiler is the first version of solc that compiles the tests.
const oldestTestCompiler = "0.6.2"

// A Placement says how a test file finds the contract.
type Placement struct {
	// Name is that of the test contract.
	Name string
	// FromRoot and FromTests are the path of the contract's file, with slashes, from the project and from its tests.
	FromRoot, FromTests string
	Compiler            *semver.Version
}

// importPath is empty if the test must ask Foundry for the code instead: when the contract's compiler is too old
// for the test itself, or when the path needs escapes, which Foundry does not decode in an import.
func (p Placement) importPath() string {
	switch {
	case p.Compiler.LessThan(semver.MustParse(oldestTestCompiler)), stringLiteral(p.FromTests) != `"`+p.FromTests+`"`:
		return ""
	case strings.HasPrefix(p.FromTests, "../"):
		return p.FromTests
	}
	return "./" + p.FromTests
}

//go:embed solidity/test.sol.tmpl
var testTemplateText string

var testTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("test").Funcs(template.FuncMap{"literal": stringLiteral}).Parse(testTemplateText))
})

// Foundry returns the source of a test that fails while the fault is there. It needs no library, not even forge-std.
func Foundry(summary string, test Test, placement Placement) string {
	body := strings.Join(slices.Concat(test.StandIns, test.Prelude, test.Check, []string{test.Arguments}), "\n")
	accounts := map[string]string{}
	for name, address := range map[string]common.Address{"deployer": deployer, "user": user, "stranger": stranger, "attacker": attacker} {
		accounts[name] = shortAddress(address)
	}
	for n := range argumentStandIns {
		if name := "standIn" + strconv.Itoa(n+1); strings.Contains(body, name) {
			accounts[name] = shortAddress(standInAt(n))
		}
	}
	var text strings.Builder
	// The template and its data are both ours, and a Builder never fails.
	_ = testTemplate().Execute(&text, map[string]any{
		"Oldest": oldestTestCompiler, "Summary": strings.Join(strings.Fields(summary), " "), "Test": test, "Placement": placement, "Import": placement.importPath(), "Artifact": placement.FromRoot + ":" + test.Contract,
		"Accounts": accounts,
		"Uses":     func(helper string) bool { return strings.Contains(body, helper+"(") },
		"Attacker": attackerSource, "StandIn": standInSource,
		"GasPrice": uint64(sandbox.GasPrice), "StartTime": sandbox.StartTime, "BlockTime": sandbox.BlockTime, "CallGas": sandbox.CallGas, "Ether": startingEther,
	})
	return text.String()
}

// stringLiteral quotes any text for any version of Solidity.
func stringLiteral(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\x%02x`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

func assertion(condition, message string) string {
	return fmt.Sprintf("require(%s, %s);", condition, stringLiteral(message))
}

// numberLiteral keeps a hexadecimal number from being taken for an address with a wrong checksum.
func numberLiteral(text string) string {
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex && len(digits) >= 39 && len(digits) <= 41 {
		return "0x000" + digits
	}
	return text
}

func shortAddress(address common.Address) string {
	word := wordOf(address)
	if word.BitLen() > 148 {
		return address.Hex()
	}
	return word.Hex()
}

func valueLiteral(wei *uint256.Int) string {
	if wei.IsZero() {
		return "0"
	}
	return formatEther(wei)
}

func (w *world) addressLiteral(address common.Address) string {
	switch name := w.nameOf(address); {
	case address == target():
		return "target"
	case strings.HasPrefix(name, "0x"):
		return "address(" + shortAddress(address) + ")"
	default:
		return name
	}
}

// argumentLiterals returns the arguments as Solidity expressions, if none is an array or a tuple.
func (w *world) argumentLiterals(c *call) ([]string, bool) {
	literals := make([]string, len(c.arguments))
	for i := range c.arguments {
		switch a := &c.arguments[i]; a.kind.T {
		case abi.AddressTy:
			literals[i] = w.addressLiteral(a.word.Bytes20())
		case abi.BoolTy, abi.StringTy:
			literals[i] = w.formatArgument(a)
		case abi.UintTy, abi.IntTy, abi.BytesTy, abi.FixedBytesTy:
			literals[i] = a.kind.String() + "(" + w.formatArgument(a) + ")"
		default:
			return nil, false
		}
	}
	return literals, true
}

func (w *world) inputLiteral(c *call) string {
	literals, plain := w.argumentLiterals(c)
	switch {
	case c.function == w.constructor && plain && len(literals) > 0:
		return "abi.encode(" + strings.Join(literals, ", ") + ")"
	case c.Type == abi.Function && plain:
		return "abi.encodeWithSignature(" + strings.Join(append([]string{strconv.Quote(c.Sig)}, literals...), ", ") + ")"
	case plain:
		return fmt.Sprintf(`hex"%x"`, c.input)
	}
	return fmt.Sprintf(`/* %s */ hex"%x"`, w.formatCall(c), c.input)
}

func (w *world) queryLiteral(contract common.Address, c *call) string {
	return fmt.Sprintf("query(%s, %s)", w.addressLiteral(contract), w.inputLiteral(c))
}

func (w *world) stepLiterals(s scenario) []string {
	var lines []string
	for i := range s {
		current, to := &s[i], w.addressLiteral(s[i].to)
		if current.wait > 0 {
			lines = append(lines, fmt.Sprintf("pass(%s);", strings.TrimSuffix(formatWait(current.wait), "s")+"s"))
		}
		switch current.action {
		case refuse:
			lines = append(lines, fmt.Sprintf("rejectCalls(%s);", to))
		case forceEther:
			lines = append(lines, fmt.Sprintf("forceEther(%s);", formatEther(&current.value)))
		case transact:
			if current.inner != nil {
				lines = append(lines, fmt.Sprintf("Attacker(payable(attacker)).arm(target, %s);", w.inputLiteral(current.inner)))
			}
			lines = append(lines, fmt.Sprintf("send(%s, %s, %s, %s, %s);",
				w.addressLiteral(current.from), w.addressLiteral(current.origin()), to, valueLiteral(&current.value), w.inputLiteral(current.call)))
		}
	}
	return lines
}

func (w *world) test(prelude, check []string) Test {
	prelude = append(w.stepLiterals(w.initialization), prelude...)
	test := Test{
		Contract: w.name, Prelude: prelude, Check: check,
		Arguments: w.inputLiteral(w.deployment.call), Value: valueLiteral(&w.deployment.value), Proxied: w.proxied,
	}
	// A stand-in that is never called may still be asked whether it has code.
	body, used := strings.Join(slices.Concat(prelude, check, []string{test.Arguments}), "\n"), w.usedStandIns()
	for i, address := range w.standIns {
		literal := w.addressLiteral(address)
		if i < argumentStandIns && !slices.Contains(used, address) && !strings.Contains(body, w.nameOf(address)) {
			continue
		}
		test.StandIns = append(test.StandIns, fmt.Sprintf("addStandIn(%s);", literal))
		if !slices.Contains(used, address) {
			continue
		}
		for _, holder := range w.fixedAddresses {
			test.StandIns = append(test.StandIns, fmt.Sprintf("StandIn(payable(%s)).standInFund(%s, target);", literal, w.addressLiteral(holder)))
		}
		for _, selector := range w.addressGetters {
			test.StandIns = append(test.StandIns, fmt.Sprintf("StandIn(payable(%s)).standInAnswerWithSelf(0x%08x);", literal, selector))
		}
	}
	return test
}
