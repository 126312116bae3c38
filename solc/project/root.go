package project

import "path/filepath"

// ProjectRoot returns the folder of the project that a file is built in, spelled as the file's path spells it.
func (s *Snapshot) ProjectRoot(path string, roots []string) string {
	var resolved []string
	for _, root := range roots {
		resolved = append(resolved, s.lookUp(absolute(root)).real)
	}
	root := s.projectFor(path, resolved).root
	for ancestor := range ancestors(filepath.Dir(path)) {
		if s.lookUp(ancestor).real == root {
			return ancestor
		}
	}
	return root
}
