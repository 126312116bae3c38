package project

import (
	"path/filepath"
	"slices"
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
