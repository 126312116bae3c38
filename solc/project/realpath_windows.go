package project

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// realPath returns what a link leads to, or the link if that cannot be told.
// It asks Windows, because filepath.EvalSymlinks does not follow junctions.
func realPath(link string) string {
	file, err := os.Open(link)
	if err != nil {
		return link
	}
	defer file.Close()
	name := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &name[0], uint32(len(name)), 0)
	if err != nil || int(length) > len(name) {
		return link
	}
	target := windows.UTF16ToString(name[:length])
	if share, remote := strings.CutPrefix(target, `\\?\UNC\`); remote {
		return `\\` + share
	}
	return strings.TrimPrefix(target, `\\?\`)
}
