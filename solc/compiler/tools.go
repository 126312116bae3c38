package compiler

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// toolPath is PATH without the programs of a project, which npx and npm's scripts put first.
func toolPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		return !filepath.IsAbs(folder) || strings.HasSuffix(filepath.ToSlash(filepath.Clean(folder)), "/node_modules/.bin")
	})
}

// findTool returns the path of one of the user's programs, or "".
func findTool(name string) string {
	for _, folder := range toolPath() {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

// newCommand runs in a folder away from the project, so that nothing of the project's can be loaded or read.
func newCommand(ctx context.Context, folder, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.WaitDelay = folder, time.Second
	command.Env = append(command.Environ(), "PATH="+strings.Join(toolPath(), string(filepath.ListSeparator)))
	// Yarn has Node.js preload a project's code. Other options, such as those for certificates, are the user's.
	if regexp.MustCompile(`(^|[\s"])(-r\b|--(require|import|(experimental[-_])?loader))`).MatchString(os.Getenv("NODE_OPTIONS")) {
		command.Env = append(command.Env, "NODE_OPTIONS=")
	}
	return command
}

// outputOf runs a command to its end.
func outputOf(command *exec.Cmd) ([]byte, error) {
	var output bytes.Buffer
	command.Stdout = &output
	release, err := startTethered(command)
	if err != nil {
		return nil, err
	}
	defer release()
	err = command.Wait()
	return output.Bytes(), err
}

// nodeVersionFiles are where version managers read a folder's Node.js. Each pattern finds a plain version, and never a path.
var nodeVersionFiles = [...]struct{ name, pattern string }{
	{".tool-versions", `(?m)^\s*node(?:js)?\s+v?(\d[\d.]*|lts|latest)\s`},
	{".node-version", `^\s*v?(\d[\d.]*)\s`},
	{".nvmrc", `^\s*v?(\d[\d.]*)\s`},
	{"mise.toml", `(?m)^\s*node(?:js)?\s*=\s*["'](\d[\d.]*|lts|latest)["']`},
	{".mise.toml", `(?m)^\s*node(?:js)?\s*=\s*["'](\d[\d.]*|lts|latest)["']`},
}

// localNodeVersion returns the version of Node.js that the working folder asks for, or "".
func localNodeVersion() string {
	const largestFile = 1 << 20
	folder, err := os.Getwd()
	for previous := ""; err == nil && folder != previous; previous, folder = folder, filepath.Dir(folder) {
		for _, file := range nodeVersionFiles {
			path := filepath.Join(folder, file.name)
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
				continue
			}
			text, _ := os.ReadFile(path) // One that cannot be read asks for nothing.
			if match := regexp.MustCompile(file.pattern).FindSubmatch(append(bytes.TrimPrefix(text, []byte("\uFEFF")), '\n')); match != nil {
				return string(match[1])
			}
		}
	}
	return ""
}

// askForNode makes the shims of asdf, mise and nodenv start a version in a folder. They choose by the working folder, and
// may have no default. They are not run in the project, whose files can also name a program of its own.
func askForNode(folder, version string) error {
	return errors.Join(
		writeAtomically(filepath.Join(folder, ".tool-versions"), []byte("nodejs "+version+"\n"), 0o644),
		writeAtomically(filepath.Join(folder, ".node-version"), []byte(version+"\n"), 0o644),
		writeAtomically(filepath.Join(folder, ".nvmrc"), []byte(version+"\n"), 0o644),
	)
}
