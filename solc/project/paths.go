package project

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// ancestors yields folder and each folder above it.
func ancestors(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
	}
}

// Within reports whether path is folder or lies below it. Both must be clean.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(path, folder) })
}

// anchor resolves a path from an import or a config file, which may use either separator, against a folder.
func anchor(folder, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func anchorAll(folder string, paths ...string) []string {
	anchored := make([]string, len(paths))
	for i, path := range paths {
		anchored[i] = anchor(folder, path)
	}
	return anchored
}

// steps returns the names that lead from folder to path, which start with ".." if path is outside.
func steps(folder, path string) []string {
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		relative = path
	}
	return strings.Split(relative, string(filepath.Separator))
}

// IsSolidity reports whether a path ends in .sol, in any letter case.
func IsSolidity(path string) bool { return strings.EqualFold(filepath.Ext(path), ".sol") }
