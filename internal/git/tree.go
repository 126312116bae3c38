package git

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// An entry names one version of a file, a link or a submodule. Two entries are equal when the contents are.
type entry struct{ mode, object string }

// A Tree holds the files of a commit or of the index by their absolute paths, with those of the submodules that are
// checked out, each at the commit that the tree names. It is safe for concurrent use.
type Tree struct {
	store   *Store
	entries map[string]entry
	// folders holds the names in each folder.
	folders map[string][]string
	// submodules lists each on first use. It gives nil for one that is not checked out.
	submodules map[string]func() *Tree
}

func (s *Store) newTree(entries map[string]entry) *Tree {
	t := &Tree{store: s, entries: entries, folders: map[string][]string{s.Root: nil}, submodules: map[string]func() *Tree{}}
	for path, entry := range entries {
		if entry.mode == submoduleMode {
			t.submodules[path] = s.submodule(path, entry.object)
		}
		for child, known := path, false; !known; child = filepath.Dir(child) {
			_, known = t.folders[filepath.Dir(child)]
			t.folders[filepath.Dir(child)] = append(t.folders[filepath.Dir(child)], filepath.Base(child))
		}
	}
	return t
}

// holder returns the tree that path would be in, which is nil in a submodule that is not checked out.
func (t *Tree) holder(path string) *Tree {
	for folder, submodule := range t.submodules {
		if path == folder || strings.HasPrefix(path, folder+string(filepath.Separator)) {
			if inner := submodule(); inner != nil {
				return inner.holder(path)
			}
			return nil
		}
	}
	return t
}

// Type says whether path is a file, a folder or a link, if the tree holds it.
func (t *Tree) Type(path string) (mode fs.FileMode, held bool) {
	if t = t.holder(path); t == nil {
		return 0, false
	}
	if _, held := t.folders[path]; held {
		return fs.ModeDir, true
	}
	entry, held := t.entries[path]
	if entry.mode == symlinkMode {
		return fs.ModeSymlink, held
	}
	return 0, held
}

// Names lists a folder, in no order.
func (t *Tree) Names(folder string) []string {
	if t = t.holder(folder); t == nil {
		return nil
	}
	return t.folders[folder]
}

// Read returns the text of a file, or where a link leads. Past limit bytes it fails with ErrTooLarge.
func (t *Tree) Read(path string, limit int) (string, error) {
	if t = t.holder(path); t == nil || t.entries[path].object == "" {
		return "", fs.ErrNotExist
	}
	return t.store.blobs.read(limit, t.entries[path].object)
}

// Prefetch reads ahead the files that wanted accepts, but nothing inside a submodule.
func (t *Tree) Prefetch(wanted func(path string) bool, limit int) {
	var objects []string
	for path, entry := range t.entries {
		if t.IsFile(path) && wanted(path) {
			objects = append(objects, entry.object)
		}
	}
	if len(objects) > 0 {
		_, _ = t.store.blobs.read(limit, objects...) // Read reports what failed.
	}
}

// Paths lists the files, links and submodules, but nothing inside a submodule.
func (t *Tree) Paths() []string { return slices.Collect(maps.Keys(t.entries)) }

// IsFile reports whether path is a plain file of the tree itself.
func (t *Tree) IsFile(path string) bool {
	entry, held := t.entries[path]
	return held && entry.mode != symlinkMode && entry.mode != submoduleMode
}

// ChangedSince returns the Paths that were added, removed or changed, in no order.
func (t *Tree) ChangedSince(before *Tree) []string {
	var paths []string
	for path, entry := range t.entries {
		if before.entries[path] != entry {
			paths = append(paths, path)
		}
	}
	for path := range before.entries {
		if _, held := t.entries[path]; !held {
			paths = append(paths, path)
		}
	}
	return paths
}

// With returns a copy of the tree in which some Paths are as in another. If that is nil, they are left out.
func (t *Tree) With(paths []string, from *Tree) *Tree {
	entries := maps.Clone(t.entries)
	for _, path := range paths {
		if delete(entries, path); from != nil && from.entries[path].object != "" {
			entries[path] = from.entries[path]
		}
	}
	return t.store.newTree(entries)
}
