package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"github.com/pelletier/go-toml/v2"
)

// A foundryProfile holds the keys of foundry.toml that bear on compilation.
type foundryProfile struct {
	Src, Test, Script, Out     string
	Libs, Remappings, Skip     []string
	AllowPaths, IncludePaths   []string
	AutoDetectRemappings       bool
	Solc, EVMVersion           string
	ViaIR                      bool
	Optimizer                  *bool
	OptimizerRuns              *int64
	OptimizerDetails           map[string]any
	AdditionalCompilerProfiles []compilerProfile
	CompilationRestrictions    []restriction
}

// A table is a profile, or one of the layers that it is made of. Its keys are in lower case, without separators.
type table = map[string]any

// readFoundry reports whether the folder has a foundry.toml. As forge does, it lays the
// user's own file, then the project's, then the environment over the defaults.
func (s *Snapshot) readFoundry(c *config) bool {
	path := filepath.Join(c.root, foundryName)
	if !s.isFile(path) {
		return false
	}
	variables := s.foundryVariables(c.root)
	if other := anchor(c.root, variables["FOUNDRY_CONFIG"]); s.isFile(other) {
		path = other
	}
	profile := foundryProfile{Src: "src", Test: "test", Script: "script", Out: "out", Libs: []string{"lib", "node_modules"}, AutoDetectRemappings: true}
	if !s.isFolder(filepath.Join(c.root, "src")) {
		profile.Src = "contracts"
	}
	files := []string{path}
	if home, err := os.UserHomeDir(); err == nil {
		files = []string{filepath.Join(home, ".foundry", foundryName), path}
	}
	for _, file := range files {
		layer, err := s.foundryLayer(file, strings.ToLower(cmp.Or(variables["FOUNDRY_PROFILE"], "default")))
		if err == nil {
			err = profile.lay(layer)
		}
		if err != nil && file == path {
			c.fail("the project's "+filepath.Base(file), err.Error())
		} else if err != nil && s.isFile(file) {
			c.fail(file, err.Error())
		}
	}
	if err := profile.lay(environmentLayer(variables)); err != nil {
		c.fail("Foundry's environment variables", err.Error())
	}
	// These win over remappings.txt, which has been read.
	fromFile := c.remappings
	c.remappings = nil
	c.addRemappings("FOUNDRY_REMAPPINGS", lines(cmp.Or(variables["DAPP_REMAPPINGS"], variables["FOUNDRY_REMAPPINGS"])))
	c.remappings = append(c.remappings, fromFile...)
	c.applyFoundry(profile)
	return true
}

func (c *config) applyFoundry(profile foundryProfile) {
	c.sources = append(c.sources, anchor(c.root, profile.Src))
	c.tests = anchor(c.root, profile.Test)
	c.libraries = anchorAll(c.root, append(profile.Libs, "dependencies")...)
	c.ignored = anchorAll(c.root, profile.Test, profile.Script, profile.Out)
	c.ignored = slices.DeleteFunc(c.ignored, func(folder string) bool { return Within(c.sources[0], folder) })
	c.searched, c.allowed = anchorAll(c.root, profile.IncludePaths...), anchorAll(c.root, profile.AllowPaths...)
	c.detects, c.skipped, c.restrictions = profile.AutoDetectRemappings, profile.Skip, profile.CompilationRestrictions
	c.addRemappings("the project's "+foundryName, profile.Remappings)

	base := pin{fork: profile.EVMVersion, viaIR: profile.ViaIR, runs: defaultRuns, details: profile.OptimizerDetails}
	// The key may also hold the path of a compiler, which is never run.
	if version, ok := ParseRelease(profile.Solc); ok {
		base.version = version
	}
	base = compilerProfile{Optimizer: profile.Optimizer, OptimizerRuns: profile.OptimizerRuns}.over(base)
	c.profiles = []pin{base}
	slices.SortFunc(profile.AdditionalCompilerProfiles, func(a, b compilerProfile) int { return strings.Compare(a.Name, b.Name) })
	for _, additional := range profile.AdditionalCompilerProfiles {
		c.profiles = append(c.profiles, additional.over(base))
	}
}

// foundryVariables returns Foundry's variables, of the process and else of the project's .env.
func (s *Snapshot) foundryVariables(root string) map[string]string {
	variables := map[string]string{}
	if text, err := s.Read(filepath.Join(root, ".env")); err == nil {
		// Forge, too, keeps what precedes a malformed line. The error would quote the file's secrets.
		variables, _ = godotenv.Unmarshal(text)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	maps.DeleteFunc(variables, func(name, value string) bool {
		return value == "" || !strings.HasPrefix(name, "FOUNDRY_") && !strings.HasPrefix(name, "DAPP_")
	})
	return variables
}

func environmentLayer(variables map[string]string) table {
	layer := table{}
	for _, prefix := range []string{"DAPP_", "FOUNDRY_"} {
		own := table{}
		for name, value := range variables {
			if key, found := strings.CutPrefix(name, prefix); found && key != "REMAPPINGS" {
				own[key] = environmentValue(value)
			}
		}
		maps.Copy(layer, normalized(own))
	}
	return layer
}

// environmentValue reads a TOML value, in which strings need no quotes.
func environmentValue(text string) any {
	var parsed struct{ Value any }
	if toml.Unmarshal([]byte("value = "+text), &parsed) == nil {
		return parsed.Value
	}
	if strings.HasPrefix(text, "[") {
		return strings.FieldsFunc(text, func(char rune) bool { return strings.ContainsRune(`[], "`, char) })
	}
	return text
}

// foundryLayer returns what a file, with the one that it extends, says for a profile.
func (s *Snapshot) foundryLayer(path, profile string) (table, error) {
	profiles, err := s.foundryProfiles(path)
	if err != nil {
		return nil, err
	}
	// Forge follows only the selected profile's key, but a project that names a base in its default one needs it in all.
	basePath, strategy := extension(profiles[profile])
	if basePath == "" {
		basePath, strategy = extension(profiles["default"])
	}
	var bases map[string]table
	if basePath != "" {
		if bases, err = s.foundryProfiles(anchor(filepath.Dir(path), basePath)); err != nil {
			return nil, fmt.Errorf("%s, which it extends: %w", basePath, err)
		}
	}
	layer := table{}
	for _, name := range []string{"default", profile} {
		maps.Copy(layer, bases[name])
		for key, value := range profiles[name] {
			inherited, _ := bases[name][key].([]any)
			if list, isList := value.([]any); isList && strategy != "replace-arrays" {
				value = slices.Concat(inherited, list)
			}
			layer[key] = value
		}
	}
	return layer, nil
}

func extension(profile table) (path, strategy string) {
	if detailed, ok := profile["extends"].(table); ok {
		path, _ = detailed["path"].(string)
		strategy, _ = detailed["strategy"].(string)
		return path, strategy
	}
	path, _ = profile["extends"].(string)
	return path, ""
}

// foundryProfiles returns a file's profiles by their names in lower case.
func (s *Snapshot) foundryProfiles(path string) (map[string]table, error) {
	text, err := s.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("no such file")
	} else if err != nil {
		return nil, cause(err)
	}
	var file table
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	profiles := map[string]table{}
	named, _ := file["profile"].(table)
	// [default] is the older spelling of [profile.default].
	for _, sections := range []table{file, named} {
		for name, section := range sections {
			if keys, ok := section.(table); ok {
				name = strings.ToLower(name)
				merged := normalized(profiles[name])
				maps.Copy(merged, normalized(keys))
				profiles[name] = merged
			}
		}
	}
	return profiles, nil
}

// normalized makes via_ir, via-ir and viaIR one key, as they are to forge.
func normalized(keys table) table {
	plain := table{}
	for key, value := range keys {
		plain[strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key))] = value
	}
	if older, found := plain["solcversion"]; found && plain["solc"] == nil {
		plain["solc"] = older
	}
	return plain
}

func (p *foundryProfile) lay(layer table) error {
	// The decoder would append to these.
	if layer["additionalcompilerprofiles"] != nil {
		p.AdditionalCompilerProfiles = nil
	}
	if layer["compilationrestrictions"] != nil {
		p.CompilationRestrictions = nil
	}
	encoded, err := toml.Marshal(layer)
	if err != nil {
		return err
	}
	return toml.Unmarshal(encoded, p)
}
