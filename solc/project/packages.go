package project

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// inPackages looks for name as Node.js would, in the node_modules of folder and above, and in the package itself.
func (r *resolver) inPackages(folder, name string) []string {
	packageName, rest := splitPackage(name)
	var paths []string
	for ancestor := range ancestors(folder) {
		if installed := anchor(filepath.Join(ancestor, "node_modules"), packageName); r.snapshot.isFolder(installed) {
			paths = append(paths, inPackage(installed, r.snapshot.manifestIn(installed), rest)...)
		} else if own := r.snapshot.manifestIn(ancestor); own.Name != "" && own.Name == packageName {
			paths = append(paths, inPackage(ancestor, own, rest)...)
		}
	}
	return paths
}

// splitPackage parts "@scope/name/a.sol" after the package's name, from which it drops a version such as Remix allows.
func splitPackage(name string) (packageName, rest string) {
	scope := ""
	if strings.HasPrefix(name, "@") {
		scope, name, _ = strings.Cut(name, "/")
		scope += "/"
	}
	name, rest, _ = strings.Cut(name, "/")
	name, _, _ = strings.Cut(name, "@")
	return scope + name, rest
}

// A manifest is a package.json.
type manifest struct {
	Name, Version, Type           string
	Dependencies, DevDependencies map[string]string
	Exports                       map[string]any
}

func (s *Snapshot) manifestIn(folder string) manifest {
	return s.manifests.get(folder, func() (found manifest) {
		if text, err := s.Read(filepath.Join(folder, "package.json")); err == nil {
			// Exports of another shape name no Solidity file.
			_ = json.Unmarshal([]byte(text), &found)
		}
		return found
	})
}

// inPackage returns where a package's exports, which Hardhat 3 follows, put a file, and then its plain place.
func inPackage(folder string, manifest manifest, name string) []string {
	var paths []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	for _, pattern := range slices.SortedFunc(maps.Keys(manifest.Exports), longestFirst) {
		target, ok := manifest.Exports[pattern].(string)
		if conditions, conditional := manifest.Exports[pattern].(map[string]any); conditional {
			target, ok = conditions["default"].(string)
		}
		before, after, wild := strings.Cut(pattern, "*")
		middle, starts := strings.CutPrefix("./"+name, before)
		middle, ends := strings.CutSuffix(middle, after)
		if ok && starts && ends && (wild || middle == "") {
			paths = append(paths, anchor(folder, strings.ReplaceAll(target, "*", middle)))
		}
	}
	return append(paths, anchor(folder, name))
}
