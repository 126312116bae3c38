package project

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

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
			c.applyScript(scriptSettings(text))
			return true
		}
	}
	return false
}

// A setting is a string in a script, with the keys and variables that lead to it, outermost first.
type setting struct {
	keys  []string
	value string
}

func (s setting) under(wanted func(key string) bool) (string, bool) {
	for _, key := range s.keys {
		if wanted(key) {
			return key, true
		}
	}
	return "", false
}

func (c *config) applyScript(settings []setting) {
	var sources []string
	c.overrides = map[string]*semver.Version{}
	for _, setting := range settings {
		version, isVersion := ParseRelease(setting.value)
		file, isOverride := setting.under(IsSolidity)
		_, isSources := setting.under(func(key string) bool { return key == "sources" || key == "contracts_directory" })
		_, isEVM := setting.under(func(key string) bool { return key == "evmVersion" })
		_, isVyper := setting.under(func(key string) bool { return key == "vyper" })
		switch {
		case isVyper:
		case isVersion && isOverride:
			c.overrides[anchor(c.root, file)] = version
		case isVersion:
			c.versions = append(c.versions, version)
		case isEVM && !isOverride:
			c.evmVersion = newerEVM(c.evmVersion, setting.value)
		case isSources:
			sources = append(sources, setting.value)
		}
	}
	if len(sources) == 0 {
		sources = []string{"contracts"}
	}
	c.sources = append(c.sources, anchorAll(c.root, sources...)...)
}

// scriptSettings lists the strings of a JavaScript file, which shares its comments and quotes with Solidity.
func scriptSettings(text string) []setting {
	var settings []setting
	// keys holds the key being assigned at each open bracket, and last the one in the innermost.
	keys, previous := []string{""}, ""
	const maxDepth = 64
	for token := range syntax.Tokens(strings.ReplaceAll(text, "`", `"`)) {
		word, last := token.In(text), len(keys)-1
		switch {
		case token.Kind == syntax.Comment:
			continue
		case token.Kind == syntax.String:
			word = strings.Trim(word, "\"'`")
			settings = append(settings, setting{append([]string(nil), keys[:min(len(keys), maxDepth)]...), word})
		case word == ":" || word == "=":
			keys[last] = cmp.Or(keys[last], previous)
		case word == "," || word == ";" || word == "const":
			keys[last] = ""
		case word == "{" || word == "[" || word == "(":
			keys = append(keys, "")
		case (word == "}" || word == "]" || word == ")") && last > 0:
			keys = keys[:last]
		}
		previous = word
	}
	return settings
}
