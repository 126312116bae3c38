package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// Found is what a search of files and folders finds. Its paths are absolute and sorted.
type Found struct {
	// Files are the user's own Solidity files.
	Files []string
	// LeftOut holds those that may be the user's own too, but that their place or name argues against.
	LeftOut []Omission
}

// An Omission is a Solidity file that a search leaves out.
type Omission struct {
	Path string
	// Within is the outermost folder that is left out for the same reason, or else Path.
	Within string
	Reason Reason
}

// Discover returns the Files that Search finds.
func (s *Snapshot) Discover(paths []string) ([]string, error) {
	found, err := s.Search(paths)
	return found.Files, err
}

// Search finds the user's own Solidity files in the given files and folders. It leaves out dependencies, tests,
// scripts, build output and what git ignores, unless a path names them.
// With an error it still returns what it found, unless that is too much.
func (s *Snapshot) Search(paths []string) (Found, error) {
	search := search{snapshot: s, seen: map[visit]bool{}}
	for _, path := range paths {
		whole := absolute(path)
		switch found := s.lookUp(whole); {
		case !found.exists:
			search.errors = append(search.errors, fmt.Errorf("%s: %w", path, fs.ErrNotExist))
		case found.folder:
			place, own := s.placeOf(whole)
			if !own {
				place = scope{snapshot: s, path: whole, named: true}.entered()
			}
			search.walk(place)
		default:
			search.add(scope{path: whole})
		}
	}
	if len(search.Files) > maxFiles {
		return Found{}, errTooManyFiles
	}
	search.LeftOut = slices.DeleteFunc(search.LeftOut, func(left Omission) bool { return search.seen[visit{s.lookUp(left.Path).real, true}] })
	slices.Sort(search.Files)
	slices.SortFunc(search.LeftOut, func(a, b Omission) int { return cmp.Compare(a.Path, b.Path) })
	return search.Found, errors.Join(search.errors...)
}

type search struct {
	Found
	snapshot *Snapshot
	// seen keeps links from adding anything twice, and from looping.
	seen   map[visit]bool
	errors []error
}

// A visit is a real path. What is left out under one name may be a source under another.
type visit struct {
	real string
	kept bool
}

func (s *search) first(place scope) bool {
	key := visit{s.snapshot.lookUp(place.path).real, place.reason == kept}
	defer func() { s.seen[key] = true }()
	return !s.seen[key]
}

func (s *search) add(file scope) {
	switch {
	case !s.first(file):
	case file.reason == kept:
		s.Files = append(s.Files, file.path)
	case len(s.LeftOut) < maxFiles:
		s.LeftOut = append(s.LeftOut, Omission{file.path, file.leftOutAt, file.reason})
	}
}

func (s *search) walk(place scope) {
	if len(s.Files) > maxFiles || !s.first(place) {
		return
	}
	names, types, err := s.snapshot.list(place.path)
	if err != nil && (place.reason == kept || place.reason == OutsideSources) {
		s.errors = append(s.errors, err)
	}
	if len(names) == 0 && place.isDeclaredSource() && s.snapshot.isSubmodule(place.path) {
		s.missing(place, "this submodule is not checked out; run `git submodule update --init`")
	}
	place = place.withIgnored()
	var links []string
	for _, name := range names {
		switch {
		case types[name]&linkModes != 0:
			links = append(links, name)
		case types[name].IsDir():
			if child := place.child(name, true); child.reason != foreign {
				s.walk(child.entered())
			}
		case IsSolidity(name):
			if child := place.child(name, false); child.reason != foreign {
				s.add(child)
			}
		}
	}
	for _, name := range links {
		s.follow(place, name)
	}
}

// follow takes in what a link leads to. A linked folder that holds the link itself is not entered.
func (s *search) follow(place scope, name string) {
	found := s.snapshot.lookUp(filepath.Join(place.path, name))
	mayBeFolder := found.folder || !found.exists && filepath.Ext(name) == ""
	switch child := place.child(name, mayBeFolder); {
	case child.reason == foreign:
	case found.folder:
		if !Within(s.snapshot.lookUp(place.path).real, found.real) {
			s.walk(child.entered())
		}
	case mayBeFolder:
		if child.isDeclaredSource() {
			s.missing(child, "this link leads nowhere")
		}
	case IsSolidity(found.real):
		s.add(child)
	default:
		// A link to some other kind of file could show its lines in a report.
		s.add(child.leftOut(LinkToOther))
	}
}

func (s *search) missing(place scope, why string) {
	s.errors = append(s.errors, &fs.PathError{Op: "search", Path: place.path, Err: errors.New(why)})
}
