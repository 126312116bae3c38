package compiler

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/cespare/xxhash/v2"
)

// A Build is an installed compiler.
type Build struct {
	Version *semver.Version
	// Path is the executable, or a soljson.js that runs under Node.js.
	Path   string
	Native bool
	// Origin names who installed it: "solward", "Foundry", "Hardhat", "solc-select" or "PATH".
	Origin string
}

const scriptName = "soljson.js"

func nativeName() string {
	if runtime.GOOS == "windows" {
		return "solc.exe"
	}
	return "solc"
}

// A shelf is a folder in which some tool keeps compilers. The pattern matches them, and holds their version.
type shelf struct{ origin, folder, pattern string }

func shelves(ownDir string) []shelf {
	found := []shelf{{"solward", ownDir, "*/" + nativeName()}}
	if home, err := os.UserHomeDir(); err == nil {
		for _, data := range []string{".svm", ".local/share/svm", "Library/Application Support/svm", "AppData/Roaming/svm"} {
			found = append(found, shelf{"Foundry", filepath.Join(home, data), "*/solc-*"})
		}
		found = append(found, shelf{"solc-select", filepath.Join(home, ".solc-select", "artifacts"), "solc-*/solc-*"})
	}
	if cache, err := os.UserCacheDir(); err == nil {
		found = append(found, shelf{"Hardhat", filepath.Join(cache, "hardhat-nodejs"), "{,Cache/}compilers-v*/" + platform() + "/solc-*"})
	}
	if onPath("node") {
		found = append(found, shelf{"solward", ownDir, "*/" + scriptName})
	}
	return found
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func hasNPM() bool { return onPath("node") && onPath("npm") }

var releaseNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+`) })

// findBuilds returns one build of each installed version, a native one if there is any, newest first.
func findBuilds(ownDir string) []Build {
	var builds []Build
	for _, shelf := range shelves(ownDir) {
		// A shelf that cannot be read holds nothing.
		matches, _ := doublestar.Glob(os.DirFS(shelf.folder), shelf.pattern, doublestar.WithFilesOnly())
		for _, match := range matches {
			version, err := semver.StrictNewVersion(releaseNumber().FindString(match))
			path := filepath.Join(shelf.folder, match)
			if native := filepath.Base(path) != scriptName; err == nil && (!native || usable(path)) {
				builds = append(builds, Build{version, path, native, shelf.origin})
			}
		}
	}
	if build, ok := buildOnPath(ownDir); ok {
		builds = slices.Insert(builds, 0, build)
	}
	slices.SortStableFunc(builds, func(a, b Build) int { return b.Version.Compare(a.Version) })
	return slices.CompactFunc(builds, func(a, b Build) bool { return a.Version.Equal(b.Version) })
}

// usable leaves out what is not executable, and the builds that Hardhat has marked as broken.
func usable(path string) bool {
	_, err := os.Stat(path + ".does.not.work")
	return err != nil && onPath(path)
}

// buildOnPath returns the solc on PATH. Its version is remembered, so that an unchanged rerun starts no process.
func buildOnPath(ownDir string) (Build, bool) {
	// Anything smaller is a version manager's shim or a package's script, whose target may change.
	const smallestBuild = 1 << 20
	path, err := exec.LookPath("solc")
	if err != nil || strings.Contains(path, "node_modules") {
		return Build{}, false
	}
	info, err := os.Stat(path)
	if err != nil || info.Size() < smallestBuild {
		return Build{}, false
	}
	note := filepath.Join(ownDir, fmt.Sprintf("path-%x.txt", xxhash.Sum64(fmt.Append(nil, path, info.Size(), info.ModTime().UnixNano()))))
	banner, err := os.ReadFile(note)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if banner, err = exec.CommandContext(ctx, path, "--version").Output(); err != nil {
			return Build{}, false
		}
		_ = writeAtomically(note, banner, 0o644) // Without the note the next run asks again.
	}
	version, err := semver.StrictNewVersion(releaseNumber().FindString(string(banner)))
	return Build{version, path, true, "PATH"}, err == nil
}
