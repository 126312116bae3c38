//go:build !windows

package project

import "path/filepath"

// realPath returns what a link leads to, or the link if that cannot be told.
func realPath(link string) string {
	if target, err := filepath.EvalSymlinks(link); err == nil {
		return target
	}
	return link
}
