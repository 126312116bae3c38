package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

const allPatterns = "--exclude-standard"

// Ignored returns the files and folders in a folder that git ignores, at any depth. What git tracks is never among
// them, and an ignored folder stands for all in it. Root is the top of the work tree. If it is no repository, as in an
// unpacked archive, its .gitignore files apply as they would in a new one.
func Ignored(ctx context.Context, root, folder string) (map[string]bool, error) {
	// A partial clone must not fetch, which would run the transport that its configuration names.
	repository := &Repository{root, []string{"GIT_ALLOW_PROTOCOL=none", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(root)}}
	ignored, err := repository.ignored(ctx, folder, allPatterns)
	if err == nil {
		return ignored, nil
	}
	if _, invalid := repository.run(ctx, "rev-parse", "--resolve-git-dir", ".git"); invalid == nil {
		// Without its index, files that the repository tracks would count as ignored.
		return ignored, err
	}
	scratch, err := os.MkdirTemp("", "solward-git-")
	if err != nil {
		return ignored, err
	}
	defer os.RemoveAll(scratch)
	repository.env = []string{"GIT_DIR=" + scratch, "GIT_WORK_TREE=" + root}
	if _, err := repository.run(ctx, "init", "--quiet", "--template="); err != nil {
		return ignored, err
	}
	return repository.ignored(ctx, folder, allPatterns)
}

// IgnoredByAll is Ignored for the whole repository, without the patterns that only this user or this clone has.
func (r *Repository) IgnoredByAll(ctx context.Context) (map[string]bool, error) {
	return r.ignored(ctx, r.Root, "--exclude-per-directory=.gitignore")
}

func (r *Repository) ignored(ctx context.Context, folder, patterns string) (map[string]bool, error) {
	output, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", patterns, "--directory", "--", folder)
	ignored := map[string]bool{}
	for name := range strings.FieldsFuncSeq(output, func(char rune) bool { return char == 0 }) {
		ignored[filepath.Join(r.Root, filepath.FromSlash(name))] = true
	}
	return ignored, err
}
