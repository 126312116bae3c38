package project

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Settings are what a project's build tools would give solc for a file.
type Settings struct {
	// Fork is the EVM version, or empty for the compiler's default.
	Fork string
	// Codegens holds each tool's way to generate code, unless that is the legacy one with the optimizer off.
	Codegens []Codegen
}

// A Codegen is a way to generate code.
type Codegen struct {
	ViaIR bool
	// Optimizer is that object of solc's standard JSON.
	Optimizer string
}

// A pin is a compiler that a build file asks for.
type pin struct {
	// version is nil if the pragmas are to decide.
	version *semver.Version
	fork    string
	viaIR   bool
	// optimized, runs and details describe the optimizer.
	optimized bool
	runs      int64
	details   map[string]any
}

const defaultRuns = 200

// settingsFor merges the pins that apply to a version. A project with two tools has the newer of their forks.
func settingsFor(version *semver.Version, pins []pin) (settings Settings) {
	if fitting := slices.DeleteFunc(slices.Clone(pins), func(other pin) bool {
		return other.version != nil && !BuildFor(other.version).Equal(version)
	}); len(fitting) > 0 {
		pins = fitting
	}
	for _, pin := range pins {
		if forkIndex(pin.fork) > forkIndex(settings.Fork) {
			settings.Fork = pin.fork
		}
		if codegen := pin.codegen(); (pin.viaIR || pin.optimized || len(pin.details) > 0) && !slices.Contains(settings.Codegens, codegen) {
			settings.Codegens = append(settings.Codegens, codegen)
		}
	}
	return settings
}

func versionsOf(pins []pin) (versions []*semver.Version) {
	for _, pin := range pins {
		if pin.version != nil {
			versions = append(versions, pin.version)
		}
	}
	return versions
}

func (p pin) codegen() Codegen {
	optimizer := map[string]any{"enabled": p.optimized, "runs": p.runs}
	if len(p.details) > 0 {
		optimizer["details"] = p.details
	}
	encoded, err := json.Marshal(optimizer)
	if err != nil {
		// TOML has numbers that JSON lacks, and solc takes none of them.
		encoded = []byte("{}")
	}
	return Codegen{p.viaIR, string(encoded)}
}

// A fork is an EVM version, with the first solc that accepts its name.
type fork struct {
	name, since string
	// builtins are the names that it adds to the language or, for difficulty, takes away.
	builtins string
}

var forks = [...]fork{
	{"homestead", "0.4.21", ""}, {"tangerineWhistle", "0.4.21", ""}, {"spuriousDragon", "0.4.21", ""},
	{"byzantium", "0.4.21", "returndatasize returndatacopy staticcall"},
	{"constantinople", "0.4.21", "shl shr sar create2 extcodehash codehash salt"}, {"petersburg", "0.5.5", ""},
	{"istanbul", "0.5.14", "chainid selfbalance"}, {"berlin", "0.8.5", ""}, {"london", "0.8.7", "basefee"},
	{"paris", "0.8.18", "prevrandao difficulty"}, {"shanghai", "0.8.20", ""},
	{"cancun", "0.8.24", "tload tstore transient mcopy blobhash blobbasefee"}, {"prague", "0.8.27", ""}, {"osaka", "0.8.29", "clz"},
}

func forkIndex(name string) int {
	return slices.IndexFunc(forks[:], func(known fork) bool { return strings.EqualFold(known.name, name) })
}

// newestFork returns the last fork up to an index that a compiler knows, or "".
func newestFork(compiler *semver.Version, limit int) string {
	for _, known := range slices.Backward(forks[:limit+1]) {
		if !compiler.LessThan(semver.MustParse(known.since)) {
			return known.name
		}
	}
	return ""
}

// EVMVersion returns the evmVersion to give a compiler, or "" for its default.
// Like Foundry, it lowers the project's choice to the newest that the compiler knows.
func (j *Job) EVMVersion(compiler *semver.Version) string {
	wanted := forkIndex(j.Settings.Fork)
	if wanted < 0 && compiler.String() == "0.8.24" {
		// This release has transient storage, but does not yet enable it.
		return "cancun"
	}
	return newestFork(compiler, wanted)
}

// ForksAround returns the EVM versions on each side of the one that gives a word its meaning, as far as a compiler knows them.
// Code that is rejected at such a word either lacks the builtin or uses its name for something else.
func ForksAround(compiler *semver.Version, word string) []string {
	for at, known := range forks {
		if slices.Contains(strings.Fields(known.builtins), word) && newestFork(compiler, at) == known.name {
			return []string{known.name, forks[at-1].name}
		}
	}
	return nil
}
