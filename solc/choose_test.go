package solc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"solward/solc/project"
	"solward/solc/solctest"
)

func TestPinnedCompilerKeepsTheFilesThatItAccepts(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"foundry.toml": "[profile.default]\nsolc = '0.8.7'",
		"Plain.sol":    "pragma solidity ^0.8.0; contract Plain { uint n; function f() external { n = 1; } }",
		"New.sol":      "pragma solidity ^0.8.0; contract New { mapping(uint key => uint) m; function f() external { m[1] = 1; } }",
		"Old.sol":      "pragma solidity >=0.6.0; contract Old { uint n; function f() external { n = now; } }",
		"Typo.sol":     "pragma solidity ^0.8.0; contract Typo { function f() external { missing = 1; } function g() external {} }",
	})
	wantProblems(t, unit, "Typo.sol: f: DeclarationError")
	pinned := semver.MustParse("0.8.7")
	for name, order := range map[string]int{"Plain": 0, "Typo": 0, "New": 1, "Old": -1} {
		if got := contractNamed(t, unit, name).Version; got.Compare(pinned) != order {
			t.Errorf("%s is compiled with %s", name, got)
		}
	}
}

func TestEVMVersionFollowsTheCode(t *testing.T) {
	inAssembly := func(code string) string { return "function f() external { assembly { " + code + " } }" }
	for _, fork := range []string{"", "evm_version = 'london'", "evm_version = 'paris'", "evm_version = 'osaka'"} {
		files := map[string]string{"foundry.toml": "[profile.default]\n" + fork}
		for i, member := range []string{
			inAssembly("tstore(0, 1)"), inAssembly("sstore(0, clz(1))"), inAssembly("sstore(0, difficulty())"), inAssembly("sstore(0, prevrandao())"),
			inAssembly("function mcopy(a) { sstore(a, a) } mcopy(1)"), inAssembly("let clz := 1 tstore(0, clz)"),
			"bool transient busy; function f() external { busy = true; }", "uint n; function f() external { n = block.blobbasefee; }",
		} {
			files[fmt.Sprint("C", i, ".sol")] = fmt.Sprintf("pragma solidity %s; contract C%d { %s }", project.Newest(), i, member)
		}
		unit := solctest.Files(t, files)
		wantProblems(t, unit)
		wantWithoutCode(t, unit)
	}
}

func TestTypoDoesNotHideTheEVMVersion(t *testing.T) {
	files := editedVault("total = ", "function lock() external { assembly { tstore(0, 1) } }")
	files["foundry.toml"] = "[profile.default]\nevm_version = 'paris'"
	wantProblems(t, solctest.Files(t, files), "Vault.sol: edited: ParserError")
}

func TestImportCyclesCompileFromAnyFile(t *testing.T) {
	for name, texts := range map[string][]string{
		"base": {`import "./B.sol"; contract Base { Heir h; function f() external {} }`, `import "./A.sol"; contract Heir is Base {}`},
		"chain": {
			`import "./C.sol"; contract Base { Last l; function f() external {} }`, `import "./A.sol"; contract Heir is Base {}`,
			`import "./B.sol"; contract Last is Heir {}`,
		},
		"passed on": {
			`import "./B.sol"; import "./C.sol"; contract User { function f(Other) external {} }`,
			`import {Far} from "./A.sol"; contract Other { function f(Far) external {} }`, `interface Far {}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, rename := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("A.sol", "Z.sol")} {
				files := map[string]string{}
				for i, text := range texts {
					files[rename.Replace(fmt.Sprintf("%c.sol", 'A'+i))] = "pragma solidity ^0.8.0;" + rename.Replace(text)
				}
				wantProblems(t, solctest.Files(t, files))
				for target := range files {
					unit := solctest.Files(t, files, target)
					wantProblems(t, unit)
					wantWithoutCode(t, unit)
				}
			}
		})
	}
}

func TestSignatureSpelledInTwoWaysIsOneFunction(t *testing.T) {
	for _, test := range []struct{ pragma, abstract, virtual, override, declared, implemented string }{
		{"^0.4.24", "", "", "", "uint[N] memory", "uint[2] memory"},
		{"^0.4.24", "", "", "", "uint[0x2] memory", "uint[1 + 1] memory"},
		{"^0.4.24", "", "", "", "function(uint) external", "function(uint256 amount) external"},
		{"^0.8.0", "abstract", "virtual", "override", "uint[N] memory", "uint[2] memory"},
	} {
		unit := solctest.Files(t, map[string]string{
			"Base.sol": fmt.Sprintf(`pragma solidity %s; %s contract I { uint constant N = 2; function f(%s) public %s; }
				contract Base is I { uint n; function f(%s a) public %s { n = 7; } }`,
				test.pragma, test.abstract, test.declared, test.virtual, test.implemented, test.override),
			"Heir.sol": `import "./Base.sol"; contract Heir is Base {}` + test.abstract + ` contract Own is Base { function g() public { n = 1; } }`,
		}, "Heir.sol")
		wantProblems(t, unit)
		for _, name := range []string{"Heir", "Own"} {
			if !mapsTo(contractNamed(t, unit, name).Runtime, "n = 7") {
				t.Errorf("%+v: %s lacks the inherited function", test, name)
			}
		}
	}
}

// The outline does not know that fixed stands for fixed128x18.
func TestSolcDecidesWhetherAnOldContractIsAbstract(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"Base.sol": `pragma solidity ^0.4.24; contract I { function f(fixed a) internal; }
			contract Base is I { uint n; function f(fixed128x18 a) internal {} function g() public { n = 7; } }`,
		"Heir.sol": `import "./Base.sol"; contract Heir is Base {}`,
	}, "Heir.sol")
	if heir := contractNamed(t, unit, "Heir"); heir.Harnessed || !mapsTo(heir.Runtime, "n = 7") {
		t.Error("the heir is not compiled as it is")
	}
}

func TestMessagesNameTheUsersFiles(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"Main.sol": `pragma solidity ^0.8.0; import {Absent} from "./Parts.sol";`, "Parts.sol": "",
		"Module.sol": `pragma solidity ^0.8.0; import "./Parts.sol" as P; contract M { function f() external { P.absent(); } }`,
	}, "Main.sol", "Module.sol")
	for _, problem := range describe(unit) {
		if !strings.Contains(problem, `"Parts.sol"`) || strings.Contains(problem, "0000") {
			t.Errorf("got %s", problem)
		}
	}
	if len(unit.Problems) != 2 {
		t.Errorf("got %q", describe(unit))
	}
}

func TestPragmasAreReadAsBySolc(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	comparison := func() string {
		return pick("", "", "=", "^", "~", ">", ">=", "<", "<=") + pick("", " ") +
			pick("0", "1", "*", "0.7", "0.8", "0.9", "0.x", "0.8.*", "0.8.0", "0.8.25", "0.8.26", "0.8.27", "0.7.6", "0 .8. 26", "0.8.26.0")
	}
	compiler, sources := semver.MustParse("0.8.26"), map[string]string{}
	var inputs []string
	for i := range 250 {
		pragma := comparison()
		for range random.IntN(3) {
			pragma += pick(" ", " ", "||", " || ", "- ", " - ") + comparison()
		}
		name := fmt.Sprint("P", i, ".sol")
		sources[name] = "pragma solidity " + pragma + ";"
		inputs = append(inputs, fmt.Sprintf(`%q: {"content": %q}`, name, sources[name]))
	}
	answer, err := solctest.Compiler().Pool.Run(t.Context(), compiler, []byte(`{"language": "Solidity", "sources": {`+strings.Join(inputs, ",")+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	for i := range 250 {
		name := fmt.Sprint("P", i, ".sol")
		job := project.InMemory(sources).Plan([]string{name}, project.Options{Version: compiler.String()})[0]
		rejected := slices.ContainsFunc(strings.Split(string(answer), `"component"`), func(message string) bool {
			return strings.Contains(message, `"file":"`+name) && strings.Contains(message, `"severity":"error"`)
		})
		if allowed := job.Version != nil && job.Version.Equal(compiler); allowed == rejected {
			t.Errorf("%s: allowed here %t, rejected by solc %t", sources[name], allowed, rejected)
		}
	}
}
