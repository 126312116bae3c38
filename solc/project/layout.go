package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"solward/solc/syntax"
)

// declaresLibrary reports whether all in a folder is someone else's. Without a foundry.toml, lib may be the user's own.
func (c *config) declaresLibrary(folder string) bool {
	return slices.Contains(c.libraries, folder) && (c.tests != "" || filepath.Base(folder) != "lib") && !slices.Contains(c.sources, folder)
}

// isPackage reports whether a folder is a dependency in one of a project's library folders.
func (s *Snapshot) isPackage(project *config, folder string) bool {
	if library := filepath.Dir(folder); !slices.Contains(project.libraries, library) || slices.Contains(project.sources, library) {
		return false
	} else if project.declaresLibrary(library) {
		return true
	}
	has := func(name string) bool { return s.lookUp(filepath.Join(folder, name)).exists }
	return filepath.Base(folder) == "forge-std" || s.isSubmodule(folder) || s.isWorkspace(folder) ||
		slices.ContainsFunc([]string{".git", "src", "contracts"}, has) ||
		slices.ContainsFunc(project.remappings, func(remapping remapping) bool { return Within(filepath.Clean(remapping.target), folder) })
}

// isOwnInLibrary reports whether a file is the user's although it lies in a folder that may hold dependencies.
func (s *Snapshot) isOwnInLibrary(project *config, path string) bool {
	library := filepath.Join(project.root, "lib")
	if !Within(path, library) || !slices.Contains(project.libraries, library) || project.declaresLibrary(library) {
		return false
	}
	entry := filepath.Join(library, steps(library, path)[0])
	return entry == path || !s.isPackage(project, entry)
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// isSubmodule reports whether the nearest .gitmodules lists a folder, or one in it.
func (s *Snapshot) isSubmodule(folder string) bool {
	for top := range ancestors(filepath.Dir(folder)) {
		if text, err := s.Read(filepath.Join(top, ".gitmodules")); err == nil || s.isRepository(top) {
			return slices.ContainsFunc(submodulePath.FindAllStringSubmatch(text, -1), func(match []string) bool {
				return Within(anchor(top, match[1]), folder)
			})
		}
	}
	return false
}

var (
	// sourcesKey finds where a Hardhat or Truffle config may set its source folders, in tokens that spaces separate.
	sourcesKey = regexp.MustCompile(`[{,.] "?(paths|sources|contracts_directory)"? `)
	// plainValue is an object without spreads for paths, and else a string, or a list or an object of strings.
	plainValue   = regexp.MustCompile(`^[{,] "?(paths"? : \{ (?:[^.{}]|"[^"]*"|\{[^{}]*\})*\}|(sources|contracts_directory)"? : (\{ solidity : )?(\[ )?("[^"$]*" , )*"[^"$]*" [,}\]])`)
	substitution = regexp.MustCompile(`\$\{[^}]*\}`)
)

// possibleSources serves a config that computes its source folders, which cannot be known without running it. It returns
// the default one and every folder that a string in the config names, short of those for tests and build output.
func possibleSources(root, script string) (folders []string) {
	script = strings.ReplaceAll(script, "`", `"`)
	var code strings.Builder
	for token := range syntax.Tokens(script) {
		switch word := token.In(script); token.Kind {
		case syntax.Comment:
		case syntax.String:
			word = strings.Trim(word, `"'`)
			code.WriteString(`"` + word + `" `)
			folders = append(folders, anchor(root, strings.TrimLeft(substitution.ReplaceAllString(word, ""), "/")))
		default:
			code.WriteString(word + " ")
		}
	}
	text := code.String()
	if !slices.ContainsFunc(sourcesKey.FindAllStringIndex(text, 100), func(at []int) bool { return !plainValue.MatchString(text[at[0]:]) }) {
		return nil
	}
	others := slices.Concat(testFolders, toolFolders, outputFolders, []string{".", "..", "lib", "dependencies", "node_modules"})
	return slices.DeleteFunc(append(folders, anchor(root, "contracts")), func(folder string) bool {
		return slices.ContainsFunc(steps(root, folder), func(name string) bool { return slices.Contains(others, name) })
	})
}
