package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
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
	detects bool
	// hardhat is the major version of Hardhat, or 0.
	hardhat int
	// pins are Hardhat's or Truffle's compilers, and overrides those of single files.
	pins      []pin
	overrides map[string]pin
	// profiles are Foundry's ways to compile, the default one first. Its restrictions choose among them.
	profiles     []pin
	restrictions []restriction
	// skipped holds the patterns of Foundry's skip.
	skipped []string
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
			return s.owner(found)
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

// owner returns the Hardhat 3 project around a folder that has only a remappings.txt, which there makes no project of its own.
func (s *Snapshot) owner(found *config) *config {
	above := filepath.Dir(found.root)
	if found.hardhat == 0 && found.tests == "" && above != found.root && !s.isRepository(found.root) && !s.isFile(filepath.Join(found.root, "package.json")) {
		if outer := s.projectOf(above); outer != nil && outer.hardhat >= 3 {
			return outer
		}
	}
	return found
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
		c.fail("the project's "+name, cause(err).Error())
	}
	return text, true
}

func (c *config) fail(name, reason string) {
	c.fault = &Problem{Message: fmt.Sprintf("cannot read %s: %s", name, reason)}
}

func (s *Snapshot) readRemappings(c *config) bool {
	text, exists := s.readBuildFile(c, remappingsName)
	c.addRemappings("the project's "+remappingsName, lines(text))
	return exists
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(char rune) bool { return char == '\n' || char == '\r' })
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
