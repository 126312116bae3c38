package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"solward/internal/git"
)

// A Reason says why a search leaves a file out.
type Reason string

// The reasons that users hear of.
const (
	OutsideSources Reason = "outside the project's source folders"
	TestName       Reason = "in a folder named like tests or mocks"
	OutputName     Reason = "in a folder named like build output"
	Hidden         Reason = "hidden"
	GitIgnored     Reason = "ignored by git"
	LinkToOther    Reason = "a link to a file that does not end in .sol"

	kept Reason = ""
	// foreign is for what is plainly no source of the user's, and not worth a word.
	foreign Reason = "foreign"
)

// Folders of these names hold tests anywhere, and at the top of a project tests, scripts or build output.
var (
	testFolders   = []string{"test", "tests", "mock", "mocks"}
	toolFolders   = []string{"test", "tests", "script", "scripts", "broadcast", "crytic-export"}
	outputFolders = []string{"out", "cache", "artifacts", "build"}
)

// A scope is a file or a folder, with the rules that decide whether it and its entries are the user's own.
type scope struct {
	snapshot *Snapshot
	path     string
	project  *config
	// named is true in a folder that the user asked for although it would be left out.
	named bool
	// reason says why the path is left out, and leftOutAt from which folder on.
	reason    Reason
	leftOutAt string
	// workTree is the real folder whose ignore rules apply, if any. ignored is nil until git has been asked.
	workTree string
	ignored  map[string]bool
}

// placeOf walks down to a folder from the top of its repository or project, and reports whether the way is open.
func (s *Snapshot) placeOf(folder string) (scope, bool) {
	top := folder
	for ancestor := range ancestors(folder) {
		if s.isRepository(ancestor) {
			top = ancestor
			break
		}
		if s.isWorkspace(ancestor) {
			top = ancestor
		}
	}
	place := scope{snapshot: s, path: top, project: s.plainProject(top)}.entered()
	for _, name := range steps(top, folder) {
		if name != "." && place.reason != foreign {
			place = place.child(name, true).entered()
		}
	}
	return place, place.reason == kept && (!slices.Contains(place.project.libraries, folder) || slices.Contains(place.project.sources, folder))
}

// entered adds the rules of the scope's own folder.
func (c scope) entered() scope {
	s := c.snapshot
	if own := s.configIn(c.path); own != nil {
		c.project, c.named = own, false
		if c.reason == OutsideSources {
			c.reason = kept
		}
	} else if c.project == nil || s.isFile(filepath.Join(c.path, "package.json")) && len(c.project.sources) == 0 {
		c.project = s.plainProject(c.path)
	}
	if s.isRepository(c.path) || c.workTree == "" && s.isFile(filepath.Join(c.path, ".gitignore")) {
		c.workTree, c.ignored = s.lookUp(c.path).real, nil
	}
	return c
}

// withIgnored asks git what it ignores in the scope's folder, unless that is known from a folder above.
func (c scope) withIgnored() scope {
	if c.ignored == nil && c.workTree != "" && c.snapshot.onDisk && c.snapshot.revision == nil {
		// Where git is missing or fails, nothing is ignored, so that too much is checked and never too little.
		c.ignored, _ = git.Ignored(context.Background(), c.workTree, c.snapshot.lookUp(c.path).real)
	}
	return c
}

func (c scope) isIgnored(name string) bool {
	path := filepath.Join(c.snapshot.lookUp(c.path).real, name)
	if revision := c.snapshot.revision; revision != nil {
		return !c.named && Within(path, revision.Root) && !revision.holds(path)
	}
	return c.ignored[path]
}

// isDeclaredSource reports whether the scope is kept, and lies in a source folder that the build files name.
func (c scope) isDeclaredSource() bool {
	return c.reason == kept && withinAny(c.path, c.project.sources)
}

func (c scope) child(name string, folder bool) scope {
	child := c
	if child.path = filepath.Join(c.path, name); folder {
		return child.leftOut(c.againstFolder(name))
	}
	return child.leftOut(c.againstFile(name))
}

// leftOut adds a reason. The first stands, except that one which only a nested project can lift gives way.
func (c scope) leftOut(reason Reason) scope {
	if reason != kept && reason != c.reason && (c.reason == kept || c.reason == OutsideSources || reason == foreign) {
		c.reason, c.leftOutAt = reason, c.path
	}
	return c
}

func (c scope) againstFile(name string) Reason {
	path, lower := filepath.Join(c.path, name), strings.ToLower(name)
	inSources := c.named || len(c.project.sources) == 0 || withinAny(path, c.project.sources)
	isTest := strings.HasSuffix(lower, ".t.sol") || strings.HasSuffix(lower, ".s.sol")
	switch {
	// Emacs and macOS leave such files beside the user's.
	case !IsSolidity(name), strings.HasPrefix(name, ".#"), strings.HasPrefix(name, "._"), !c.named && (isTest || c.project.skips(path)):
		return foreign
	case c.isIgnored(name):
		return toldIf(inSources, GitIgnored)
	case name[0] == '.':
		return toldIf(inSources, Hidden)
	case !inSources, c.project.declaresLibrary(c.path):
		return OutsideSources
	}
	return kept
}

func (c scope) againstFolder(name string) Reason {
	path, lower, project := filepath.Join(c.path, name), strings.ToLower(name), c.project
	inSources, atTop := withinAny(path, project.sources), c.path == project.root
	besideSources := len(project.sources) > 0 && !inSources
	switch {
	case slices.ContainsFunc(project.sources, func(source string) bool { return Within(source, path) }):
		return kept
	case name == "node_modules", name == ".git", slices.Contains(project.ignored, path), c.snapshot.isPackage(project, path):
		return foreign
	case c.isIgnored(name):
		return toldIf(inSources, GitIgnored)
	case name[0] == '.':
		return toldIf(inSources, Hidden)
	case c.named:
		return kept
	case atTop && slices.Contains(toolFolders, lower):
		return foreign
	case atTop && slices.Contains(outputFolders, lower):
		return toldIf(!besideSources, OutputName)
	case slices.Contains(testFolders, lower):
		return TestName
	case besideSources:
		return OutsideSources
	}
	return kept
}

func toldIf(worthTelling bool, reason Reason) Reason {
	if worthTelling {
		return reason
	}
	return foreign
}
