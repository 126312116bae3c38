package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/pelletier/go-toml/v2"
)

const (
	foundryName    = "foundry.toml"
	remappingsName = "remappings.txt"
)

// A config is what a folder's build files say. All of its paths are absolute.
type config struct {
	root string
	// tests is the folder of Foundry's tests, if there is a foundry.toml.
	tests string
	// sources is empty if the layout is not known. ignored holds tests, scripts and build output.
	sources, libraries, ignored []string
	// searched holds further folders that imports are relative to, and allowed those that they may reach.
	searched, allowed []string
	// remappings come in order of priority.
	remappings []remapping
	// detects is true if remappings are derived from the libraries' folders.
	detects  bool
	versions []*semver.Version
	// overrides pins the version of single files.
	overrides  map[string]*semver.Version
	evmVersion string
	// fault is a build file that cannot be read.
	fault *Problem
}

// A remapping replaces the start of an import by the start of an absolute path, in files whose path starts with context.
type remapping struct{ context, prefix, target string }

// IsBuildFile reports whether a path names a file that makes its folder a project.
func IsBuildFile(path string) bool {
	name := filepath.Base(path)
	return name == foundryName || name == remappingsName || slices.Contains(scriptNames[:], name)
}

// configIn returns the config of a folder, or nil if it holds no build file.
func (s *Snapshot) configIn(folder string) *config {
	return s.configs.get(folder, func() *config {
		found := &config{root: folder}
		hasRemappings, hasFoundry, hasScript := s.readRemappings(found), s.readFoundry(found), s.readScript(found)
		if !hasRemappings && !hasFoundry && !hasScript {
			return nil
		}
		if hasRemappings && !hasFoundry {
			found.libraries, found.detects = anchorAll(folder, "lib", "dependencies"), true
		}
		found.sources = slices.DeleteFunc(found.sources, func(source string) bool { return !s.isFolder(source) })
		return found
	})
}

// projectOf returns the project that the files of a folder belong to: the nearest with a build file,
// else the nearest package or repository. It returns nil for a plain folder.
func (s *Snapshot) projectOf(folder string) *config {
	var plain *config
	for ancestor := range ancestors(folder) {
		if filepath.Base(ancestor) == "node_modules" {
			break
		}
		if found := s.configIn(ancestor); found != nil {
			return found
		}
		isRepository := s.isRepository(ancestor)
		if plain == nil && (isRepository || s.isFile(filepath.Join(ancestor, "package.json"))) {
			plain = s.plainProject(ancestor)
		}
		if isRepository {
			break
		}
	}
	return plain
}

// TestFolder returns the root of a file's project, and the folder in it where Foundry looks for tests.
func (s *Snapshot) TestFolder(path string) (root, folder string) {
	root = filepath.Dir(path)
	if found := s.projectOf(root); found != nil {
		root, folder = found.root, found.tests
	}
	// A build file must not direct what we write to a place outside its project.
	if folder == "" || !Within(folder, root) {
		folder = filepath.Join(root, "test")
	}
	return root, folder
}

func (s *Snapshot) isRepository(folder string) bool {
	return s.lookUp(filepath.Join(folder, ".git")).exists
}

// plainProject describes a folder without build files. Its lib folder counts as the user's own
// unless the layout is Foundry's, with git submodules.
func (s *Snapshot) plainProject(root string) *config {
	return s.configs.get("plain "+root, func() *config {
		plain := &config{root: root}
		if s.isFile(filepath.Join(root, ".gitmodules")) || s.isFolder(filepath.Join(root, "lib", "forge-std")) {
			plain.libraries, plain.detects = anchorAll(root, "lib"), true
		}
		return plain
	})
}

// readBuildFile reports whether the file exists, and records a fault if it cannot be read.
func (s *Snapshot) readBuildFile(c *config, name string) (text string, exists bool) {
	path := filepath.Join(c.root, name)
	text, err := s.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	if err != nil {
		c.fail(name, cause(err).Error())
	}
	return text, true
}

func (c *config) fail(name, reason string) {
	c.fault = &Problem{Message: fmt.Sprintf("cannot read the project's %s: %s", name, reason)}
}

func (s *Snapshot) readRemappings(c *config) bool {
	text, exists := s.readBuildFile(c, remappingsName)
	c.addRemappings(remappingsName, strings.FieldsFunc(text, func(char rune) bool { return char == '\n' || char == '\r' }))
	return exists
}

func (c *config) addRemappings(origin string, lines []string) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' || strings.HasPrefix(line, "//") {
			continue
		}
		if parsed, ok := parseRemapping(c.root, line); ok {
			c.remappings = append(c.remappings, parsed)
		} else {
			c.fail(origin, fmt.Sprintf("%q is not of the form [context:]prefix=path", line))
		}
	}
}

func parseRemapping(root, line string) (remapping, bool) {
	prefix, target, found := strings.Cut(line, "=")
	parsed := remapping{prefix: strings.TrimSpace(prefix)}
	if context, rest, scoped := strings.Cut(parsed.prefix, ":"); scoped && !strings.HasPrefix(rest, "//") {
		parsed.prefix = rest
		if context != "" {
			parsed.context = anchorPrefix(root, context)
		}
	}
	parsed.target = anchorPrefix(root, strings.TrimSpace(target))
	// Foundry ends both sides with a slash, so "a=lib/a/src" and "a/=lib/a/src" mean the same.
	if !IsSolidity(parsed.prefix) && parsed.prefix != "" {
		parsed.prefix = strings.TrimSuffix(parsed.prefix, "/") + "/"
		parsed.target = anchorPrefix(root, parsed.target+"/")
	}
	return parsed, found && parsed.prefix != ""
}

// anchorPrefix is anchor for the start of a path, in which a final separator matters.
func anchorPrefix(root, prefix string) string {
	if strings.HasSuffix(prefix, "/") || strings.HasSuffix(prefix, `\`) {
		return anchor(root, prefix) + string(filepath.Separator)
	}
	return anchor(root, prefix)
}

// A foundryProfile holds the keys of foundry.toml that bear on compilation.
type foundryProfile struct {
	Src, Test, Script, Out string
	Libs, Remappings       []string
	Solc                   string
	SolcVersion            string   `toml:"solc_version"`
	EVMVersion             string   `toml:"evm_version"`
	AllowPaths             []string `toml:"allow_paths"`
	IncludePaths           []string `toml:"include_paths"`
	AutoDetectRemappings   bool     `toml:"auto_detect_remappings"`
}

func (s *Snapshot) readFoundry(c *config) bool {
	text, exists := s.readBuildFile(c, foundryName)
	if !exists {
		return false
	}
	profile := foundryProfile{Src: "src", Test: "test", Script: "script", Out: "out", Libs: []string{"lib"}, AutoDetectRemappings: true}
	if !s.isFolder(filepath.Join(c.root, "src")) {
		profile.Src = "contracts"
	}
	if err := profile.decode(text); err != nil {
		c.fail(foundryName, err.Error())
	}
	c.sources = append(c.sources, anchor(c.root, profile.Src))
	c.tests = anchor(c.root, profile.Test)
	c.libraries = anchorAll(c.root, append(profile.Libs, "dependencies")...)
	c.ignored = anchorAll(c.root, profile.Test, profile.Script, profile.Out)
	c.ignored = slices.DeleteFunc(c.ignored, func(folder string) bool { return Within(c.sources[0], folder) })
	c.searched, c.allowed = anchorAll(c.root, profile.IncludePaths...), anchorAll(c.root, profile.AllowPaths...)
	c.detects, c.evmVersion = profile.AutoDetectRemappings, profile.EVMVersion
	c.addRemappings(foundryName, profile.Remappings)
	// The key may also hold the path of a compiler, which is never run.
	if version, ok := ParseRelease(cmp.Or(profile.Solc, profile.SolcVersion)); ok {
		c.versions = append(c.versions, version)
	}
	return true
}

// decode applies the default profile, and over it the one that FOUNDRY_PROFILE selects.
func (p *foundryProfile) decode(text string) error {
	var file struct {
		Profile map[string]map[string]any
		// Default is the older spelling of [profile.default].
		Default map[string]any
	}
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	for _, table := range []map[string]any{file.Default, file.Profile["default"], file.Profile[os.Getenv("FOUNDRY_PROFILE")]} {
		keys := map[string]any{}
		for key, value := range table {
			keys[strings.ReplaceAll(key, "-", "_")] = value
		}
		layer, err := toml.Marshal(keys)
		if err != nil {
			return err
		}
		if err := toml.Unmarshal(layer, p); err != nil {
			return err
		}
	}
	return nil
}
