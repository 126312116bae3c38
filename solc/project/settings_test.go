package project

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// A settingsCase is a project's build files, and how its contracts/A.sol is to be compiled.
type settingsCase struct {
	name, files string
	// environment holds assignments. The home folder is the project's "home".
	environment []string
	want        string
}

const sources = `
-- contracts/A.sol --
pragma solidity ^0.8.0; import "./B.sol";
-- contracts/B.sol --
`

func (c settingsCase) prepare(t *testing.T) (root string) {
	t.Helper()
	root = unpack(t, c.files+sources)
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, filepath.Join(root, "home"))
	}
	for _, assignment := range c.environment {
		name, value, _ := strings.Cut(assignment, "=")
		t.Setenv(name, value)
	}
	return root
}

func jobIn(root string) *Job {
	return Disk(nil).Plan([]string{filepath.Join(root, "contracts", "A.sol")}, Options{})[0]
}

func describeSettings(job *Job) string {
	if job.Version == nil {
		return job.Targets[0].Problems[0].Message
	}
	text := job.Version.String() + " " + job.EVMVersion(job.Version)
	for _, codegen := range job.Settings.Codegens {
		text += fmt.Sprint(" viaIR=", codegen.ViaIR, " ", codegen.Optimizer)
	}
	return strings.TrimSpace(text)
}

var foundryCases = []settingsCase{
	{"other spellings", `
-- foundry.toml --
[default]
solc-version = "0.8.26"
evmVersion = "paris"
viaIR = true
optimizer_runs = 7
`, nil, `0.8.26 paris viaIR=true {"enabled":true,"runs":7}`},
	{"the user's own file lies below", `
-- home/.foundry/foundry.toml --
profile.default = { solc = "0.8.20", evm_version = "london" }
-- foundry.toml --
profile.default.solc_version = "0.8.26"
`, nil, "0.8.26 london"},
	{"extends", `
-- config/base.toml --
profile.default = { solc = "0.8.20", evm_version = "london" }
-- foundry.toml --
profile.default = { extends = { path = "config/base.toml", strategy = "replace-arrays" }, evm_version = "paris" }
`, nil, "0.8.20 paris"},
	{"the environment lies above", `
-- foundry.toml --
profile.default = { solc = "0.8.20", evm_version = "london" }
`, []string{"FOUNDRY_SOLC_VERSION=0.8.26", "FOUNDRY_EVM_VERSION=cancun", "DAPP_VIA_IR=true", "FOUNDRY_LIBS=[a, b]"},
		`0.8.26 cancun viaIR=true {"enabled":false,"runs":200}`},
	{".env lies below the environment", `
-- .env --
KEY="secret"
export FOUNDRY_PROFILE=ci # for now
FOUNDRY_EVM_VERSION=london
-- foundry.toml --
profile.default.solc = "0.8.20"
profile.ci.solc = "0.8.26"
`, []string{"FOUNDRY_EVM_VERSION=paris"}, "0.8.26 paris"},
	{"another file", `
-- foundry.toml --
-- other.toml --
profile.default = { solc = "0.8.20", evm_version = "paris" }
`, []string{"FOUNDRY_CONFIG=other.toml"}, "0.8.20 paris"},
}

var otherCases = []settingsCase{
	{"a restriction on an import", `
-- foundry.toml --
[profile.default]
evm_version = "paris"
additional_compiler_profiles = [{ name = "fast", via_ir = true }, { name = "new", evm_version = "cancun" }]
compilation_restrictions = [{ paths = "**/B.sol", min_evm_version = "cancun", version = ">=0.8.24, <0.8.27" }, { paths = "test/**", via_ir = true }]
`, nil, "0.8.26 cancun"},
	{"a missing base", "-- foundry.toml --\nprofile.default.extends = 'base.toml'", nil,
		"cannot read the project's foundry.toml: base.toml, which it extends: no such file"},
	{"a malformed .env", "-- foundry.toml --\nprofile.default.solc = '0.8.26'\n-- .env --\nNOT VALID", nil, "0.8.26"},
	{"Hardhat 2 targets paris", `-- hardhat.config.js --
module.exports = { solidity: "0.8.30", vyper: { version: "0.4.1" } };`, nil, "0.8.30 paris"},
	{"Hardhat 3 leaves the fork to solc", `-- package.json --
{"devDependencies": {"hardhat": "^3.0.0"}}
-- hardhat.config.ts --
import { defineConfig } from "hardhat/config";
export default defineConfig({ solidity: { profiles: { default: { version: "0.8.28" }, production: { version: "0.8.30" } } } });`, nil, "0.8.28"},
	{"an override", `-- hardhat.config.ts --
const shared = { optimizer: { enabled: !process.env.FAST ? false : true, runs: 1_000, details: { yulDetails: { optimizerSteps: "u" }, other } } };
const modern: SolcUserConfig = { version: '0.8.26', settings: { ...shared, evmVersion: process.env.FORK ?? "cancun", viaIR: process.env.OFF ? false : true } };
const compilers = [{ version: "0.8.30" }];
function key() { return /['"]/.test(x) ? [] : [1];
}
const config: HardhatUserConfig = { solidity: { compilers, overrides: { "contracts/A.sol": modern } } } satisfies X;`, nil,
		`0.8.26 cancun viaIR=true {"details":{"yulDetails":{"optimizerSteps":"u"}},"enabled":false,"runs":1000}`},
	{"each compiler has its own settings", `-- hardhat.config.js --
module.exports = { solidity: { compilers: [{ version: "0.7.6", settings: { viaIR: true } }, { version: "0.8.19", settings: { evmVersion: "london" } }] } };`,
		nil, "0.8.19 london"},
	{"computed compilers", `-- hardhat.config.js --
module.exports = { solidity: { compilers: ["0.7.6", "0.8.26"].map((version) => ({ version, settings: { evmVersion: "cancun" } })) } };`,
		nil, "0.8.26 cancun"},
	{"Truffle", `-- truffle-config.js --
module.exports = { compilers: { solc: { version: "0.8.20", settings: { optimizer: { enabled: true } } } } };`,
		nil, `0.8.20  viaIR=false {"enabled":true,"runs":200}`},
}

func TestSettings(t *testing.T) {
	for _, test := range append(otherCases, foundryCases...) {
		t.Run(test.name, func(t *testing.T) {
			if got := describeSettings(jobIn(test.prepare(t))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestRemappingsComeFromEveryLayer(t *testing.T) {
	root := settingsCase{files: `
-- base.toml --
profile.default.remappings = ["base/=vendor/base/", "both/=vendor/wrong/"]
-- foundry.toml --
profile.default = { extends = "base.toml", remappings = ["own/=vendor/own/"] }
-- remappings.txt --
both/=vendor/wrong/
-- contracts/C.sol --
import "base/X.sol"; import "own/X.sol"; import "both/X.sol";
-- vendor/base/X.sol --
-- vendor/own/X.sol --
-- vendor/right/X.sol --
-- vendor/wrong/X.sol --`, environment: []string{"FOUNDRY_REMAPPINGS=both/=vendor/right/"}}.prepare(t)
	var got []string
	for _, file := range Disk(nil).Plan([]string{filepath.Join(root, "contracts", "C.sol")}, Options{})[0].Targets[0].File.Imported {
		got = append(got, relative(root, filepath.Dir(file.Path)))
	}
	if want := "vendor/base vendor/own vendor/right"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestRemappingFindsAHoistedPackage(t *testing.T) {
	root := unpack(t, `
-- node_modules/far/src/X.sol --
-- app/remappings.txt --
near/=node_modules/far/src/
-- app/A.sol --
import "near/X.sol";`)
	if target := Disk(nil).Plan([]string{filepath.Join(root, "app", "A.sol")}, Options{})[0].Targets[0]; len(target.Problems) > 0 {
		t.Errorf("got %v", target.Problems)
	}
}

func TestSettingsChangeTheKey(t *testing.T) {
	key := func(settings string) string {
		return InMemory(map[string]string{"A.sol": "", "foundry.toml": "[profile.default]\n" + settings}).Plan([]string{"A.sol"}, Options{})[0].Targets[0].Key
	}
	if key("") == key("via_ir = true") || key("") == key("evm_version = 'paris'") || key("") != key("ffi = true") {
		t.Error("the key does not follow the settings that bear on compilation")
	}
}
