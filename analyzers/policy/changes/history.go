package changes

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"solward/internal/git"
	"solward/solc/project"
)

// A history holds a repository's index, and the commit that a change starts from.
type history struct {
	*git.Store
	base, index *git.Tree
	// ignored lists what git ignores in the work tree, on first use, and ignoredByAll what .gitignore files do.
	ignored, ignoredByAll func() map[string]bool
}

// openHistory takes the commit where the branch left since, or without that the current one.
func openHistory(ctx context.Context, dir, since string) (*history, error) {
	repository, err := git.Open(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("--staged, --since and --pre-commit need a git repository: %w", err)
	}
	h := &history{Store: git.NewStore(ctx, repository)}
	// If git cannot tell, an import of an ignored file is a problem.
	h.ignored = sync.OnceValue(func() map[string]bool { ignored, _ := git.Ignored(ctx, h.Root, h.Root); return ignored })
	h.ignoredByAll = sync.OnceValue(func() map[string]bool { ignored, _ := h.IgnoredByAll(ctx); return ignored })
	if h.index, err = h.Index(); err != nil {
		return nil, err
	}
	if since == "" {
		h.base, err = h.Head()
	} else {
		h.base, err = h.Base(since)
	}
	return h, err
}

// staged returns a snapshot of a tree that nothing unstaged can alter, except installed packages and generated sources.
func (h *history) staged(tree *git.Tree) *project.Snapshot {
	return h.snapshot(tree, func(path string, folder bool) bool {
		return (folder || project.IsSolidity(path)) && h.ignoredByAll()[path] && h.ignoreFilesAreStaged(filepath.Dir(path))
	})
}

// baseOfWorkTree returns a snapshot of the base, with all that git ignores as it is today.
func (h *history) baseOfWorkTree(workTree *project.Snapshot) *project.Snapshot {
	return h.snapshot(asCheckedOut{h.base, workTree}, func(path string, _ bool) bool { return h.ignored()[path] })
}

func (h *history) snapshot(tree project.Tree, ignored func(string, bool) bool) *project.Snapshot {
	return project.AtRevision(project.Revision{Root: h.Root, Tree: tree, Others: []project.Tree{h.base, h.index}, Ignored: ignored})
}

// ignoreFilesAreStaged reports whether each .gitignore that applies in a folder is as the index has it.
func (h *history) ignoreFilesAreStaged(folder string) bool {
	path := filepath.Join(folder, ".gitignore")
	staged, _ := h.index.Read(path, project.MaxFileSize) // A file that is missing ignores as little as an empty one.
	saved, _ := project.Disk(nil).Read(path)
	return sameText(staged, saved) && (folder == h.Root || h.ignoreFilesAreStaged(filepath.Dir(folder)))
}

// asCheckedOut is a tree that spells a file as the work tree does, where the two differ only in their line endings.
type asCheckedOut struct {
	*git.Tree
	workTree *project.Snapshot
}

func (t asCheckedOut) Read(path string, limit int) (string, error) {
	stored, err := t.Tree.Read(path, limit)
	if text, failure := t.workTree.Read(path); err == nil && failure == nil && sameText(stored, text) {
		return text, nil
	}
	return stored, err
}

// sameText ignores what git changes when it checks a file out, and the byte order mark that a snapshot drops.
func sameText(stored, read string) bool {
	normal := func(text string) string { return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") }
	return normal(stored) == normal(read)
}
