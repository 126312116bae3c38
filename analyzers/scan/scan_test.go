package scan

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"solward/internal/fault"
	"solward/models/malicious"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
	"solward/solc/solctest"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".sol"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func compiled(t testing.TB, name string) *solc.Contract {
	t.Helper()
	return solctest.Source(t, fixture(t, name)).Contracts[0]
}

// must returns a function that takes what a scan returns.
func must(t testing.TB) func(*Result, error) *Result {
	return func(result *Result, err error) *Result {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func wantCode(t *testing.T, err error, want fault.Code) {
	t.Helper()
	if err == nil || fault.Of(err).Code != want {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

func TestBothModelsTellAPonziSchemeFromABank(t *testing.T) {
	for name, want := range map[string]string{"Doubler": Suspicious, "Bank": NoMatch} {
		fromCode := must(t)(Bytecode(compiled(t, name).Runtime.Bytes))
		fromSource := must(t)(Record{Source: new(fixture(t, name))}.Scan())
		for _, result := range []*Result{fromCode, fromSource} {
			if result.Verdict != want || len(result.Reasons) > 0 != (want == Suspicious) {
				t.Errorf("%s: got %+v, want %s, with reasons only if suspicious", name, result, want)
			} else if want == Suspicious && *result.Closest != malicious.Ponzi {
				t.Errorf("%s: the %s model says that it %s", name, result.Model, result.Summary())
			}
		}
	}
}

func TestFindingsStandOnTheirSelectors(t *testing.T) {
	for name, want := range map[string][]string{
		"Bank":  {"0x3ccfd60b withdraw() reentrancy"},
		"Token": {"0x40c10f19 mint(address,uint256) intent-mint"},
	} {
		var got []string
		for _, finding := range must(t)(Bytecode(compiled(t, name).Runtime.Bytes)).Findings {
			got = append(got, finding.Selector+" "+finding.Signature+" "+finding.Rule)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestBareCodeRaisesNoNeedlessWarning(t *testing.T) {
	for name, test := range map[string]struct {
		members string
		want    int
	}{
		"an owner whom the constructor sets": {`address owner = msg.sender;
			function hand(address to) external { require(owner == address(0) || msg.sender == owner); owner = to; }
			function end() external { require(msg.sender == owner); selfdestruct(payable(owner)); }`, 0},
		"an owner whom anyone sets": {`address owner; function hand(address to) external { owner = to; }
			function end() external { require(msg.sender == owner); selfdestruct(payable(owner)); }`, 1},
		"one fault behind two selectors": {`uint paid; function pay() private { paid++; payable(address(77777)).send(1); }
			function a() external { pay(); } function b() external { pay(); }`, 1},
		"approveAndCall": {`mapping(address => mapping(address => uint)) allowed;
			function approveAndCall(address spender, uint amount, bytes calldata data) external { allowed[msg.sender][spender] = amount;
			(bool done,) = spender.call(abi.encodeWithSignature("receiveApproval(address,uint256,address,bytes)", msg.sender, amount, this, data));
			require(done); }`, 0},
	} {
		code := solctest.Source(t, "pragma solidity ^0.8.0; contract C {"+test.members+"}").Contracts[0].Runtime.Bytes
		if got := Analyse(code).Findings; len(got) != test.want {
			t.Errorf("%s: got %+v, want %d findings", name, got, test.want)
		}
	}
}

func TestEveryFormOfTheSameCodeGivesTheSameResult(t *testing.T) {
	runtime := compiled(t, "Bank").Runtime.Bytes
	want, digits := must(t)(Bytecode(runtime)), hex.EncodeToString(runtime)
	for _, form := range []string{
		`{"runtime": "%"}`, `{"runtime": "0x%\r\n", "source": "contract Other {}"}`, `{"deployedBytecode": "0x%", "bytecode": "0x00"}`,
		`{"deployedBytecode": {"object": "0x%"}}`, `{"evm": {"deployedBytecode": {"object": "%"}}}`,
	} {
		record, err := ParseRecord([]byte(strings.Replace(form, "%", digits, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if got := must(t)(record.Scan()); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", form, got, want)
		}
	}
}

func TestMetadataIsNotRead(t *testing.T) {
	code := []byte("\x60\x80\x60\x40\x52\x33\x31")
	withMetadata := append(slices.Clone(code), "\xa1\x64solc\x43\x00\x08\x14\x00\x0a"...)
	if got, want := Read(withMetadata), Read(code); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHexInAnyDress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.SliceOf(rapid.Byte()).Draw(t, "code")
		text := rapid.SampledFrom([]string{"", "0x", " 0X"}).Draw(t, "prefix") + hex.EncodeToString(code)
		if rapid.Bool().Draw(t, "upper") {
			text = strings.ToUpper(text)
		}
		got, err := DecodeHex(text + rapid.SampledFrom([]string{"", "\n", "\r\n"}).Draw(t, "end"))
		if err != nil || !bytes.Equal(got, code) {
			t.Fatalf("%q gave %x, %v", text, got, err)
		}
	})
}

func TestUnlinkedLibrariesAreZero(t *testing.T) {
	got, err := DecodeHex("73__$" + strings.Repeat("ab", 17) + "$__31")
	if want := slices.Concat([]byte{0x73}, make([]byte, 20), []byte{0x31}); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for text, want := range map[string]fault.Code{
		`{"runtime": "0x608"}`: fault.OddHex, `{"runtime": "60é0"}`: fault.NotHex, `{"runtime": "0x"}`: fault.NoCode,
		`{"runtime": 5}`: fault.BadJSON, `{"runtime": "60`: fault.BadJSON, `[]`: fault.BadJSON, `{}`: fault.NoCode,
		`{"source": "interface I { function f() external; }"}`:                 fault.NoContract,
		`{"source": "contract A { function f() public {} }", "contract": "B"}`: fault.NoContract,
		`{"runtime": "` + strings.Repeat("5b", MaxCodeSize+1) + `"}`:           fault.TooLarge,
	} {
		record, err := ParseRecord([]byte(text))
		if err == nil {
			_, err = record.Scan()
		}
		wantCode(t, err, want)
	}
	for _, name := range []string{"Bank", "Doubler"} {
		_, err := Bytecode(compiled(t, name).Creation.Bytes)
		wantCode(t, err, fault.CreationCode)
	}
}

func TestSourceIsReadWithItsBases(t *testing.T) {
	const child = `import "./Doubler.sol"; contract Child is Doubler { function ping() public {} }`
	dir := t.TempDir()
	path := filepath.Join(dir, "Child.sol")
	whole := project.InMemory(map[string]string{path: child, filepath.Join(dir, "Doubler.sol"): fixture(t, "Doubler")})
	if got := scanFile(t, solctest.Options(), whole, path); got.Contract != "Child" || got.Verdict != Suspicious || len(got.Problems) > 0 {
		t.Errorf("with the base: %+v", got)
	}
	got := scanFile(t, solctest.Options(), project.InMemory(map[string]string{path: child}), path)
	if len(got.Problems) != 1 || !strings.Contains(got.Unchecked, "does not compile") {
		t.Errorf("a missing base must be a problem: %+v", got)
	}
}

func scanFile(t *testing.T, options compiler.Options, snapshot *project.Snapshot, path string) *Result {
	t.Helper()
	compilers := solc.NewCompiler(options)
	defer compilers.Close()
	return must(t)(SourceFile(t.Context(), compilers, compilers.Plan(snapshot, []string{path}, project.Options{})[0], ""))
}

func TestSourceCannotSilenceItsFindings(t *testing.T) {
	compiled(t, "Token") // This installs the compiler.
	path := filepath.Join(t.TempDir(), "Token.sol")
	text := strings.ReplaceAll(fixture(t, "Token"), "\n", "\n// solward-disable-next-line intent-mint\n")
	other := "\ncontract Other { function kill() public { selfdestruct(payable(msg.sender)); } }"
	got := scanFile(t, solctest.Options(), project.InMemory(map[string]string{path: text + other}), path)
	if len(got.Findings) != 1 || got.Findings[0].Rule != "intent-mint" || got.Findings[0].Function != "mint" || got.Unchecked != "" {
		t.Errorf("got %+v", got)
	}
}

func TestNoCompilerIsFetched(t *testing.T) {
	for _, variable := range []string{"PATH", "HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	mirror := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a compiler was asked for") }))
	defer mirror.Close()
	path := filepath.Join(t.TempDir(), "Bank.sol")
	got := scanFile(t, compiler.Options{Dir: t.TempDir(), Mirror: mirror.URL}, project.InMemory(map[string]string{path: fixture(t, "Bank")}), path)
	if got.Verdict != NoMatch || !strings.Contains(got.Unchecked, "solward solc install") {
		t.Errorf("got %+v", got)
	}
}

// The traits are meant to be what stays when the names, the slots and the way of writing change.
func TestTraitsFollowBehaviour(t *testing.T) {
	traits := func(members string) []string {
		return Analyse(solctest.Source(t, "pragma solidity ^0.8.0; contract C {"+members+"}").Contracts[0].Runtime.Bytes).Traits
	}
	plain := traits("address owner; uint fee; function setFee(uint to) external { require(msg.sender == owner); fee = to; }")
	disguised := traits(`uint unused; uint a; address b; error No();
		function approveMax(uint c) external { check(); a = c; } function check() private view { require(msg.sender == b, "no"); }`)
	open := traits("address owner; uint fee; function setFee(uint to) external { fee = to; }")
	if !slices.Equal(plain, disguised) || slices.Equal(plain, open) {
		t.Errorf("plain: %q\ndisguised: %q\nopen: %q", plain, disguised, open)
	}
}

// Without a budget for the whole contract this takes minutes, and it is small enough to deploy.
func TestManySelectorsIntoOneHeavyBodyAreCutShort(t *testing.T) {
	const selectors, writes = 400, 2400
	code := "60003560e01c"
	for selector := range selectors {
		code += fmt.Sprintf("8063%08x1461%04x57", selector+1, 7+11*selectors)
	}
	code += "005b"
	for slot := range writes {
		code += fmt.Sprintf("61%04x5461%04x55", slot, slot+1)
	}
	if got := must(t)(Hex(code + "00")); len(got.Problems) != 1 || !strings.Contains(got.Problems[0], "step budget") {
		t.Errorf("got %.200q", got.Problems)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		"\x00", "\x63\x01", "\x60\x80\x60\x40\x52", "\x5b\x60\x00\x56", "\x00\x00",
		`{"source":"contract A is A { function f() {} }"}`, `{"runtime":"0x60 80"}`, `{"deployedBytecode":{"object":"73__$ab$__"}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := Bytecode(data)
		if record, notJSON := ParseRecord(data); notJSON == nil {
			result, err = record.Scan()
		}
		if err != nil && fault.Of(err).Code == fault.Internal {
			t.Fatal(err)
		}
		if err == nil && (!(result.Score >= 0 && result.Score <= 1) || strings.Contains(strings.Join(result.Problems, ""), "internal error")) {
			t.Fatalf("%+v", result)
		}
	})
}
