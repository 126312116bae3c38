package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solward/solc/syntax"
)

var scriptNames = [...]string{
	"hardhat.config.ts", "hardhat.config.js", "hardhat.config.cjs", "hardhat.config.mjs",
	"hardhat.config.cts", "hardhat.config.mts", "truffle-config.js", "truffle.js",
}

// readScript takes what it can from the literals of a Hardhat or Truffle config, which is never run.
func (s *Snapshot) readScript(c *config) bool {
	for _, name := range scriptNames {
		if text, exists := s.readBuildFile(c, name); exists {
			if strings.HasPrefix(name, "hardhat") {
				c.hardhat = s.hardhatMajor(c.root, name, text)
			}
			c.applyScript(readLiterals(text))
			c.sources = append(c.sources, possibleSources(c.root, text)...)
			return true
		}
	}
	return false
}

// hardhatMajor tells Hardhat 2 from 3: by the version that is declared, else the one that is installed, else by the
// config being an ES module, which 3 demands and 2 refuses.
func (s *Snapshot) hardhatMajor(root, name, text string) int {
	own := s.manifestIn(root)
	versions := []string{own.DevDependencies["hardhat"], own.Dependencies["hardhat"]}
	for ancestor := range ancestors(root) {
		if installed := filepath.Join(ancestor, "node_modules", "hardhat"); s.isFolder(installed) {
			versions = append(versions, s.manifestIn(installed).Version)
		}
	}
	for _, version := range versions {
		if number := strings.TrimLeft(version, "^~=v"); number != "" && '2' <= number[0] && number[0] <= '9' {
			return int(number[0] - '0')
		}
	}
	isModule := own.Type == "module" && !strings.Contains(name, ".config.c") || strings.Contains(name, ".config.m")
	if isModule || strings.Contains(text, "defineConfig") {
		return 3
	}
	return 2
}

func (c *config) applyScript(script *script) {
	c.applySources(script)
	solidity := script.setting("solidity")
	if profiles := member[object](solidity, "profiles"); profiles != nil {
		if solidity = profiles[os.Getenv("HARDHAT_BUILD_PROFILE")]; solidity == nil {
			solidity = profiles["default"]
		}
	}
	compilers := slices.Concat(listOf(solidity), member[[]any](solidity, "compilers"))
	if c.hardhat == 0 {
		compilers = []any{member[any](script.setting("compilers"), "solc")}
	}
	for _, compiler := range compilers {
		if pinned, ok := c.pinOf(compiler); ok {
			c.pins = append(c.pins, pinned)
		}
	}
	c.overrides = map[string]pin{}
	for file, compiler := range member[object](solidity, "overrides") {
		if pinned, ok := c.pinOf(compiler); ok {
			c.overrides[anchor(c.root, file)] = pinned
		}
	}
	if len(c.pins) == 0 {
		c.guessPins(script)
	}
}

func (c *config) applySources(script *script) {
	paths := script.setting("paths")
	root, sources := anchor(c.root, member[string](paths, "root")), member[any](paths, "sources")
	if byLanguage, ok := sources.(object); ok {
		sources = byLanguage["solidity"]
	}
	var folders []string
	for _, folder := range append(listOf(sources), script.setting("contracts_directory")) {
		if name, ok := folder.(string); ok {
			folders = append(folders, name)
		}
	}
	if len(folders) == 0 {
		folders = []string{"contracts"}
	}
	c.sources = append(c.sources, anchorAll(root, folders...)...)
}

// guessPins serves a config that computes its compilers, mostly from a list of versions.
func (c *config) guessPins(script *script) {
	for _, token := range script.tokens {
		if token.Kind != syntax.String {
			continue
		}
		// Vyper's versions look like solc's oldest.
		if pinned, ok := c.pinOf(strings.Trim(token.In(script.text), `"'`)); ok && (pinned.version.Minor() > 4 || !strings.Contains(script.text, "vyper")) {
			pinned.fork = cmp.Or(member[string](script.setting("evmVersion")), pinned.fork)
			c.pins = append(c.pins, pinned)
		}
	}
}

// pinOf reads a version, or an object that has one and may have settings.
func (c *config) pinOf(compiler any) (pin, bool) {
	version, ok := ParseRelease(cmp.Or(member[string](compiler), member[string](compiler, "version")))
	if !ok {
		return pin{}, false
	}
	settings := member[object](compiler, "settings")
	if settings == nil {
		// Truffle also takes them beside the version.
		settings = member[object](compiler)
	}
	pinned := pin{
		version: version, fork: member[string](settings, "evmVersion"), viaIR: member[bool](settings, "viaIR"),
		optimized: member[bool](settings, "optimizer", "enabled"), runs: cmp.Or(member[int64](settings, "optimizer", "runs"), defaultRuns),
		details: optimizerDetails(member[object](settings, "optimizer", "details"), 2),
	}
	if c.hardhat == 2 && Since(version, 8, 20) {
		pinned.fork = cmp.Or(pinned.fork, "paris")
	}
	return pinned, true
}

// optimizerDetails keeps the switches and strings that are known, down to the depth that solc has.
func optimizerDetails(details object, depth int) object {
	known := object{}
	for key, value := range details {
		switch value := value.(type) {
		case bool, string:
			known[key] = value
		case object:
			if depth > 1 && key == "yulDetails" {
				known[key] = optimizerDetails(value, depth-1)
			}
		}
	}
	return known
}
