package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Discover returns the user's own Solidity files in the given files and folders, as sorted absolute paths.
// It leaves out dependencies, tests, scripts, build output and what git ignores, unless a path names them.
// With an error it still returns what it found, unless that is too much.
func (s *Snapshot) Discover(paths []string) ([]string, error) {
	search := search{snapshot: s, seen: map[string]bool{}}
	for _, path := range paths {
		whole := absolute(path)
		switch found := s.lookUp(whole); {
		case !found.exists:
			search.errors = append(search.errors, fmt.Errorf("%s: %w", path, fs.ErrNotExist))
		case found.folder:
			place, own := s.placeOf(whole)
			if !own {
				place = scope{path: whole, named: true}.entered(s)
			}
			search.walk(place)
		default:
			search.add(whole)
		}
	}
	if len(search.files) > maxFiles {
		return nil, errTooManyFiles
	}
	slices.Sort(search.files)
	return search.files, errors.Join(search.errors...)
}

// IsOwn reports whether Discover, given the top of the file's repository or project, would return the file.
func (s *Snapshot) IsOwn(path string) bool {
	path = absolute(path)
	place, own := s.placeOf(filepath.Dir(path))
	return own && place.keeps(filepath.Base(path), false)
}

// A scope is a folder, with the rules that decide which of its entries are the user's own.
type scope struct {
	path    string
	project *config
	ignores []gitignore.Pattern
	// named is true in a folder that the user asked for although it would be left out.
	named bool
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
	place := scope{path: top, project: s.plainProject(top)}.entered(s)
	for _, name := range steps(top, folder) {
		if name == "." {
			break
		}
		if !place.keeps(name, true) {
			return scope{}, false
		}
		place = place.child(name).entered(s)
	}
	return place, place.holdsSources()
}

func (c scope) child(name string) scope {
	c.path = filepath.Join(c.path, name)
	return c
}

// entered adds the rules of the scope's own folder.
func (c scope) entered(s *Snapshot) scope {
	if own := s.configIn(c.path); own != nil {
		c.project, c.named = own, false
	} else if c.project == nil || s.isFile(filepath.Join(c.path, "package.json")) && len(c.project.sources) == 0 {
		c.project = s.plainProject(c.path)
	}
	c.ignores = slices.Clip(c.ignores)
	for _, name := range []string{".git/info/exclude", ".gitignore"} {
		text, _ := s.Read(anchor(c.path, name)) // Git, too, passes over an ignore file that it cannot read.
		for line := range strings.Lines(text) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
				c.ignores = append(c.ignores, gitignore.ParsePattern(line, components(c.path)))
			}
		}
	}
	return c
}

func components(path string) []string {
	return strings.FieldsFunc(path, func(char rune) bool { return char == filepath.Separator })
}

// holdsSources is false for a folder beside its project's source folders, where only nested projects count.
func (c scope) holdsSources() bool {
	leadsThere := slices.ContainsFunc(c.project.sources, func(source string) bool { return Within(source, c.path) })
	return len(c.project.sources) == 0 || leadsThere || withinAny(c.path, c.project.sources)
}

// Folders of these names hold tests anywhere, and scripts or build output at the top of a project.
var (
	testFolders   = [...]string{"test", "tests", "mock", "mocks"}
	outputFolders = [...]string{"script", "scripts", "out", "cache", "artifacts", "build", "broadcast", "crytic-export"}
)

func (c scope) keeps(name string, folder bool) bool {
	path, lower := filepath.Join(c.path, name), strings.ToLower(name)
	if name[0] == '.' || len(c.ignores) > 0 && gitignore.NewMatcher(c.ignores).Match(components(path), folder) {
		return false
	}
	if !folder {
		inSources := len(c.project.sources) == 0 || withinAny(path, c.project.sources)
		isSource := inSources && !strings.HasSuffix(lower, ".t.sol") && !strings.HasSuffix(lower, ".s.sol") && !c.project.skips(path)
		return IsSolidity(name) && (c.named || isSource)
	}
	if slices.ContainsFunc(c.project.sources, func(source string) bool { return Within(source, path) }) {
		return true
	}
	if name == "node_modules" || slices.Contains(c.project.libraries, path) || slices.Contains(c.project.ignored, path) {
		return false
	}
	isOutput := c.path == c.project.root && slices.Contains(outputFolders[:], lower)
	return c.named || !isOutput && !slices.Contains(testFolders[:], lower)
}

type search struct {
	snapshot *Snapshot
	// seen holds real paths, so that links add nothing twice and cannot loop.
	seen   map[string]bool
	files  []string
	errors []error
}

func (s *search) first(path string) bool {
	resolved := s.snapshot.lookUp(path).real
	defer func() { s.seen[resolved] = true }()
	return !s.seen[resolved]
}

func (s *search) add(path string) {
	if s.first(path) {
		s.files = append(s.files, path)
	}
}

func (s *search) walk(place scope) {
	if len(s.files) > maxFiles || !s.first(place.path) {
		return
	}
	names, types, err := s.snapshot.list(place.path)
	if err != nil {
		s.errors = append(s.errors, err)
	}
	var links []string
	for _, name := range names {
		switch child := place.child(name); {
		case types[name]&linkModes != 0:
			links = append(links, name)
		case !types[name].IsDir():
			if IsSolidity(name) && place.keeps(name, false) {
				s.add(child.path)
			}
		case place.keeps(name, true):
			s.walk(child.entered(s.snapshot))
		}
	}
	for _, name := range links {
		s.follow(place, name)
	}
}

// follow takes in what a link leads to. A linked folder that holds the link itself is not entered.
func (s *search) follow(place scope, name string) {
	child := place.child(name)
	switch found := s.snapshot.lookUp(child.path); {
	case !place.keeps(name, found.folder):
	case !found.folder:
		// A link to some other kind of file could show its lines in a report.
		if IsSolidity(found.real) {
			s.add(child.path)
		}
	case !Within(s.snapshot.lookUp(place.path).real, found.real):
		s.walk(child.entered(s.snapshot))
	}
}
