package project

import (
	"path/filepath"
	"slices"
	"strings"
)

// detectRemappings derives remappings as Foundry does, from the libraries' folders and their own
// configs, the least nested first. Where Foundry picks one of src, contracts and the library's root, each is tried.
func (s *Snapshot) detectRemappings(project *config) []remapping {
	if !project.detects {
		return nil
	}
	var declared, derived []remapping
	seen := map[string]bool{}
	for queue := slices.Clone(project.libraries); len(queue) > 0; queue = queue[1:] {
		if filepath.Base(queue[0]) == "node_modules" || seen[s.lookUp(queue[0]).real] {
			continue
		}
		seen[s.lookUp(queue[0]).real] = true
		// A library folder that cannot be listed shows up as imports that are not found.
		names, _, _ := s.list(queue[0])
		for _, name := range names {
			library := filepath.Join(queue[0], name)
			if !s.isFolder(library) {
				continue
			}
			sources, nested := anchorAll(library, "src", "contracts", "."), anchorAll(library, "lib")
			if own := s.configIn(library); own != nil {
				declared = append(declared, own.remappings...)
				sources, nested = slices.Concat(own.sources, sources), slices.Concat(own.libraries, nested)
			}
			for _, source := range sources {
				for _, prefix := range slices.Compact([]string{name, withoutVersion(name)}) {
					derived = append(derived, remapping{prefix: prefix + "/", target: source + string(filepath.Separator)})
				}
			}
			queue = append(queue, nested...)
		}
	}
	// A library that the project installs itself wins over another library's copy of it.
	all := slices.Concat(declared, derived)
	slices.SortStableFunc(all, func(a, b remapping) int { return nesting(project.root, a) - nesting(project.root, b) })
	return all
}

func nesting(root string, remapping remapping) int {
	count := 0
	for _, step := range steps(root, remapping.target) {
		if step == "lib" || step == "dependencies" || step == "node_modules" {
			count++
		}
	}
	return count
}

// withoutVersion turns Soldeer's "forge-std-1.9.2" into "forge-std".
func withoutVersion(name string) string {
	if at := versionNumber().FindStringIndex(name); at != nil && at[0] > 1 && name[at[0]-1] == '-' {
		return name[:at[0]-1]
	}
	return name
}

// How many folders lie between a library and the lib or node_modules of its own, or the sources that its name stands for.
const (
	maxLibraryDepth = 3
	maxSourceDepth  = 6
)

func isLibraryFolder(name string) bool { return name == "lib" || name == "node_modules" }

// searchable returns the subfolders in which Foundry looks for sources.
func (s *Snapshot) searchable(folder string) (folders []string) {
	names, types, _ := s.list(folder) // What cannot be listed shows up as imports that are not found.
	for _, name := range names {
		path := filepath.Join(folder, name)
		if name[0] != '.' && name != "test" && name != "tests" && name != "demo" && !types[name].IsRegular() && s.isFolder(path) {
			folders = append(folders, path)
		}
	}
	return folders
}

// nestedLibraries returns by name the entries of the library folders, and of every lib and node_modules in those, the least nested first.
func (s *Snapshot) nestedLibraries(project *config) map[string][]string {
	type place struct {
		path string
		// depth counts the folders since the last library folder.
		depth int
	}
	var queue []place
	for _, folder := range project.libraries {
		queue = append(queue, place{folder, 0})
	}
	libraries, seen := map[string][]string{}, map[string]bool{}
	for ; len(queue) > 0 && len(seen) < maxFiles; queue = queue[1:] {
		current := queue[0]
		if seen[s.lookUp(current.path).real] {
			continue
		}
		seen[s.lookUp(current.path).real] = true
		// Most npm packages hold only JavaScript, in many folders.
		inPackage := slices.Contains(steps(project.root, current.path), "node_modules") && filepath.Base(current.path)[0] != '@'
		for _, child := range s.searchable(current.path) {
			name := filepath.Base(child)
			if current.depth == 0 {
				libraries[name] = append(libraries[name], child)
			}
			if isLibraryFolder(name) {
				queue = append(queue, place{child, 0})
			} else if current.depth == 0 || !inPackage && current.depth < maxLibraryDepth {
				queue = append(queue, place{child, current.depth + 1})
			}
		}
	}
	return libraries
}

// inNestedLibraries covers the rest of what Foundry detects: it lets a library's name stand for the
// folder in it that holds the sources, however deep, and also names the libraries of libraries.
func (r *resolver) inNestedLibraries(name string) (paths []string) {
	library, rest, _ := strings.Cut(name, "/")
	if !r.config.detects || rest == "" {
		return nil
	}
	for _, root := range r.nested()[library] {
		var sources, others []string
		for depth, level := 0, []string{root}; depth <= maxSourceDepth && len(others) < maxFiles; depth++ {
			var next []string
			for _, folder := range level {
				if base := filepath.Base(folder); base == "src" || base == "contracts" {
					sources = append(sources, folder)
				} else {
					others = append(others, folder)
				}
				next = append(next, r.snapshot.searchable(folder)...)
			}
			level = slices.DeleteFunc(next, func(folder string) bool { return isLibraryFolder(filepath.Base(folder)) })
		}
		// Only files that exist are named, since the editor watches each one that was looked for.
		found := inEach(append(sources, others...), rest)
		paths = append(paths, slices.DeleteFunc(found, func(path string) bool { return !r.snapshot.lookUp(path).exists })...)
	}
	return paths
}
