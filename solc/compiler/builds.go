package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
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

// shelves returns those of native builds first.
func shelves(ownDir string) []shelf {
	// Each of these is empty where the system has none.
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	config, _ := os.UserConfigDir()
	found := []shelf{
		{"solward", ownDir, "*/" + nativeName()},
		{"Foundry", home, "{.svm,.local/share/svm}/*/solc-*"},
		{"Foundry", os.Getenv("XDG_DATA_HOME"), "svm/*/solc-*"},
		{"Foundry", config, "svm/*/solc-*"},
		{"solc-select", os.Getenv("VIRTUAL_ENV"), ".solc-select/artifacts/{solc-*,solc-*/solc-*}"},
		{"solc-select", home, ".solc-select/artifacts/{solc-*,solc-*/solc-*}"},
		// Windows builds before 0.7.2 come in an archive, which Hardhat unpacks beside it.
		{"Hardhat", cache, "hardhat-nodejs/{,Cache/}compilers-v*/" + platform() + "/{solc-*,*/solc.exe}"},
	}
	if findTool("node") != "" {
		found = append(found, shelf{"solward", ownDir, "*/" + scriptName}, shelf{"Hardhat", cache, "hardhat-nodejs/{,Cache/}compilers-v*/wasm/soljson-*.js"})
	}
	return slices.DeleteFunc(found, func(one shelf) bool { return !filepath.IsAbs(one.folder) })
}

var versionInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+(-[a-z]+)?`) })

// releaseIn returns the first version in a text, or nil if there is none or it is a prerelease.
func releaseIn(text string) *semver.Version {
	version, err := semver.StrictNewVersion(versionInText().FindString(text))
	if err != nil || version.Prerelease() != "" {
		return nil
	}
	return version
}

// findBuilds returns the installed builds that start, the newest first, and of one version the native ones first.
func findBuilds(ownDir string) []Build {
	var builds []Build
	if build, ok := buildOnPath(ownDir); ok {
		builds = append(builds, build)
	}
	for _, shelf := range shelves(ownDir) {
		// A shelf that cannot be read holds nothing.
		matches, _ := doublestar.Glob(os.DirFS(shelf.folder), shelf.pattern, doublestar.WithFilesOnly())
		for _, match := range matches {
			path := filepath.Join(shelf.folder, match)
			if version := releaseIn(match); version != nil && !isMarkedBroken(path) {
				builds = append(builds, Build{version, path, filepath.Ext(path) != ".js", shelf.origin})
			}
		}
	}
	var probes sync.WaitGroup
	for i, build := range builds {
		if build.Native {
			probes.Go(func() {
				if _, err := bannerOf(build.Path, ownDir); err != nil {
					builds[i].Version = nil
				}
			})
		}
	}
	probes.Wait()
	builds = slices.DeleteFunc(builds, func(build Build) bool { return build.Version == nil })
	slices.SortStableFunc(builds, func(a, b Build) int { return b.Version.Compare(a.Version) })
	return builds
}

// isMarkedBroken is true for a build that Hardhat could not run, and for its mark.
func isMarkedBroken(path string) bool {
	const mark = ".does.not.work"
	_, err := os.Stat(strings.TrimSuffix(path, mark) + mark)
	return err == nil
}

func buildOnPath(ownDir string) (Build, bool) {
	// Anything smaller is a version manager's shim or a package's script, whose target may change.
	const smallestBuild = 1 << 20
	path := findTool("solc")
	if info, err := os.Stat(path); err != nil || info.Size() < smallestBuild || strings.Contains(path, "node_modules") {
		return Build{}, false
	}
	banner, err := bannerOf(path, ownDir)
	version := releaseIn(banner)
	return Build{version, path, true, "PATH"}, err == nil && version != nil
}

// bannerOf is probe, but remembers a success, so that an unchanged rerun starts no process.
func bannerOf(path, ownDir string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	note := filepath.Join(ownDir, fmt.Sprintf("path-%x.txt", xxhash.Sum64(fmt.Append(nil, path, info.Size(), info.Mode(), info.ModTime().UnixNano()))))
	if banner, err := os.ReadFile(note); err == nil {
		return string(banner), nil
	}
	banner, err := probe(path)
	if err == nil {
		_ = writeAtomically(note, []byte(banner), 0o644) // Without the note the next run asks again.
	}
	return banner, err
}

// probe returns what a native build says of its version. It fails on one that this machine cannot start.
func probe(path string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	for {
		var said strings.Builder
		command := newCommand(ctx, filepath.Dir(path), path, "--version")
		command.Stderr = &said
		banner, err := outputOf(command)
		// A process that is being started elsewhere may for a moment hold a new file open.
		if errors.Is(err, syscall.ETXTBSY) && ctx.Err() == nil {
			time.Sleep(lockPoll)
			continue
		}
		if _, ran := errors.AsType[*exec.ExitError](err); ran && said.Len() > 0 {
			err = errors.New(firstLine(said.String()))
		}
		return string(banner), err
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return fmt.Sprintf("%.200s", strings.TrimSpace(line))
}
