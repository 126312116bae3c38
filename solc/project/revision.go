package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"solward/internal/git"
)

// A Tree holds the files that git tracks at some point, as [git.Tree] does.
type Tree interface {
	Type(path string) (mode fs.FileMode, held bool)
	Names(folder string) []string
	Read(path string, limit int) (string, error)
}

// A Revision is a repository as the index or a commit has it. Of the work tree it shows only what a checkout
// would install or generate too: untracked packages, and what Ignored accepts.
type Revision struct {
	// Root is the repository's top folder, without links.
	Root string
	Tree Tree
	// Others are the other states in play. What they track and Tree lacks was added or removed, and not installed.
	Others []Tree
	// Ignored reports whether an untracked file or folder is meant to stay so.
	Ignored func(path string, folder bool) bool
}

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// A revision is the state of a Revision inside a snapshot.
type revision struct {
	Revision
	// tracked is the same revision with nothing untracked. Its build files say where packages are installed.
	tracked *Snapshot
	shown   memo[bool]
}

// AtRevision returns the disk with a revision in place of the repository's work tree.
func AtRevision(of Revision) *Snapshot {
	tracked, whole := Disk(nil), Disk(nil)
	tracked.revision, whole.revision = &revision{Revision: of}, &revision{Revision: of, tracked: tracked}
	return whole
}

// IsUntracked reports whether a snapshot of a revision takes a path from the disk.
func (s *Snapshot) IsUntracked(path string) bool {
	return s.revision != nil && !s.revision.holds(s.lookUp(path).real)
}

func (r *revision) holds(path string) bool {
	_, held := r.Tree.Type(path)
	return held
}

// entryInRevision says what a path leads to, whose folder has no links. It does not use lookUp, which would wait for
// itself on a loop of links.
func (s *Snapshot) entryInRevision(path string, links *int) entry {
	r, target := s.revision, ""
	switch mode, held := r.Tree.Type(path); {
	case held && mode&fs.ModeSymlink == 0:
		return entry{path, true, mode.IsDir()}
	case held:
		text, err := r.Tree.Read(path, MaxFileSize)
		if err != nil {
			return entry{real: path}
		}
		target = anchor(filepath.Dir(path), text)
	case !r.shows(path):
		return entry{real: path}
	default:
		// An installed package may be a link back into the repository.
		found := s.onDiskEntry(path)
		if found.real == path || !Within(found.real, r.Root) {
			return found
		}
		target = found.real
	}
	if *links++; *links > maxLinks {
		return entry{real: path}
	}
	var found entry
	for _, step := range slices.Backward(slices.Collect(ancestors(target))) {
		if filepath.Dir(step) == step {
			found = entry{canonicalVolume(step), true, true}
		} else {
			found = s.entryInRevision(filepath.Join(found.real, filepath.Base(step)), links)
		}
	}
	return found
}

// shows reports whether an untracked path is taken from the disk. Its outermost untracked folder decides.
func (r *revision) shows(path string) bool {
	if !Within(path, r.Root) {
		return true
	}
	if !r.holds(filepath.Dir(path)) {
		return r.shows(filepath.Dir(path))
	}
	return r.shown.get(path, func() bool {
		info, err := os.Stat(path)
		switch name := filepath.Base(path); {
		case err != nil || name == ".git":
			return err == nil
		case r.tracked == nil:
			return false
		case slices.ContainsFunc(r.Others, func(other Tree) bool { _, held := other.Type(path); return held }):
			return info.IsDir() && r.Ignored(path, true)
		default:
			return name == "node_modules" || info.IsDir() && r.holdsPackages(path) || r.Ignored(path, info.IsDir())
		}
	})
}

// holdsPackages reports whether a folder is one of a project's library folders, or a package in one.
func (r *revision) holdsPackages(folder string) bool {
	project := r.tracked.projectOf(filepath.Dir(folder))
	if project == nil || withinAny(folder, project.sources) && !slices.Contains(project.sources, project.root) {
		return false
	}
	return slices.ContainsFunc(slices.Concat(project.libraries, anchorAll(project.root, "lib", "dependencies")), func(library string) bool {
		return Within(library, folder) || library == filepath.Dir(folder)
	})
}

// hides reports whether a file of the work tree is missing only because git does not track it.
func (s *Snapshot) hides(path string) bool {
	return s.revision != nil && !s.lookUp(path).exists && s.onDiskEntry(path).exists
}

func (r *revision) read(path string) (string, error) {
	text, err := r.Tree.Read(path, MaxFileSize)
	if errors.Is(err, git.ErrTooLarge) {
		return "", errTooLarge
	}
	return text, err
}

// amend turns the listing of a folder on disk into that of the revision.
func (r *revision) amend(folder string, types map[string]fs.FileMode) {
	for name := range types {
		if path := filepath.Join(folder, name); !r.holds(path) && !r.shows(path) {
			delete(types, name)
		}
	}
	for _, name := range r.Tree.Names(folder) {
		if mode, held := r.Tree.Type(filepath.Join(folder, name)); held {
			types[name] = mode
		}
	}
}
