package git

import (
	"context"
	"path/filepath"
	"strings"
)

// HeadFiles returns the files of which one changes whenever HEAD comes to name another commit. Some may not exist.
func (r *Repository) HeadFiles(ctx context.Context) []string {
	args := []string{"rev-parse", "--git-path", "HEAD", "--git-path", "reftable/tables.list"}
	// A detached HEAD names no branch.
	if branch, err := r.line(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		args = append(args, "--git-path", branch)
	}
	output, err := r.line(ctx, args...)
	if err != nil {
		return nil
	}
	paths := strings.Split(output, "\n")
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(r.Root, path)
		}
	}
	return paths
}
