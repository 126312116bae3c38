package bench

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

//go:embed solc.js
var solcScript string

// A Subject is the code that the tools are run on, by path within a Foundry project.
type Subject struct {
	Name  string
	Files map[string]string
	// Alone leaves the peers out, where they would take many minutes.
	Alone bool
	// Optimized turns Foundry's optimizer on. Slither builds with Foundry, and OpenZeppelin does not build without it.
	Optimized bool
}

// Load takes the user's own sources in a folder, and what they import. All imports must be relative.
func Load(dir string) (Subject, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Subject{}, err
	}
	snapshot := project.Disk(nil)
	paths, err := snapshot.Discover([]string{dir})
	subject := Subject{Name: filepath.Base(dir), Files: map[string]string{}, Optimized: true}
	for _, job := range snapshot.Plan(paths, project.Options{Roots: []string{dir}}) {
		for _, file := range job.Files() {
			subject.Files["src"+strings.TrimPrefix(file.Path, dir)] = file.Text
		}
	}
	return subject, err
}

const token = `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20} from "../lib/token/ERC20/ERC20.sol";
import {Ownable} from "../lib/access/Ownable.sol";

contract Token is ERC20, Ownable {
    constructor() ERC20("Token", "TKN") Ownable(msg.sender) {}

    function mint(address to, uint256 amount) external onlyOwner {
        _mint(to, amount);
    }
}
`

// OneFile returns an ERC-20 token that has OpenZeppelin as its dependency.
func OneFile(openZeppelin Subject) Subject {
	files := map[string]string{"src/Token.sol": token}
	for path, text := range openZeppelin.Files {
		files["lib"+strings.TrimPrefix(path, "src")] = text
	}
	return Subject{Name: "one ERC-20", Files: files}
}

// Repeat returns a subject of several copies of another.
func Repeat(subject Subject, times int) Subject {
	files := map[string]string{}
	for number := range times {
		for path, text := range subject.Files {
			files[fmt.Sprintf("src/copy%d%s", number, strings.TrimPrefix(path, "src"))] = text + fmt.Sprintf("// Copy %d.\n", number)
		}
	}
	return Subject{Name: fmt.Sprintf("%d x %s", times, subject.Name), Files: files, Alone: true}
}

const foundryConfig = `[profile.default]
solc = %q
optimizer = %t
offline = true

[lint]
lint_on_build = false
`

// A site is a subject on disk: a git repository and Foundry project in which every tool uses one compiler.
type site struct {
	// dir holds the project, and scratch all that is kept outside it.
	dir, scratch string
	version      string
	// sources are the project's own, from the one that the fewest import to the one that the most do.
	sources   []string
	importers map[string]int
}

func newSite(ctx context.Context, subject Subject, scratch string) (*site, error) {
	s := &site{dir: filepath.Join(scratch, "project"), scratch: scratch, importers: map[string]int{}}
	if err := writeFiles(s.dir, subject.Files); err != nil {
		return nil, err
	}
	build, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	command := build.Path
	if !build.Native {
		command = filepath.Join(scratch, "solc")
	}
	return s, errors.Join(
		writeFiles(scratch, map[string]string{
			"solc.js": solcScript,
			"solc":    fmt.Sprintf("#!/bin/sh\nexec node '%s/solc.js' '%s' %s '%s' \"$@\"\n", scratch, build.Path, s.version, s.compilerLog()),
		}),
		writeFiles(s.dir, map[string]string{
			"foundry.toml":  fmt.Sprintf(foundryConfig, command, subject.Optimized),
			"solward.toml":  fmt.Sprintf("solc = %q\n", s.version),
			".solhint.json": `{"extends": "solhint:recommended"}`,
			".gitignore":    "/out\n/cache\n",
		}),
		os.Mkdir(s.cache(), 0o755),
		os.Symlink(filepath.Join(compiler.CacheDir(), "solc"), filepath.Join(s.cache(), "solc")),
		s.git(ctx, "init"), s.git(ctx, "add", "."), s.git(ctx, "commit", "--message", "Start"),
	)
}

// survey ranks the sources, and gets the oldest compiler that solward chooses for any of them.
func (s *site) survey(ctx context.Context) (compiler.Build, error) {
	compilers := solc.NewCompiler(compiler.Options{})
	defer compilers.Close()
	snapshot := project.Disk(nil)
	paths, err := snapshot.Discover([]string{filepath.Join(s.dir, "src")})
	if err != nil {
		return compiler.Build{}, err
	}
	jobs := compilers.Plan(snapshot, paths, project.Options{Roots: []string{s.dir}})
	if len(jobs) == 0 || slices.ContainsFunc(jobs, func(job *project.Job) bool { return job.Version == nil }) {
		return compiler.Build{}, errors.New("the project has no sources, or some that solward cannot compile")
	}
	for _, job := range jobs {
		for _, target := range job.Targets {
			for _, file := range target.Closure {
				s.importers[file.Path]++
			}
		}
	}
	s.sources = paths
	slices.SortStableFunc(s.sources, func(a, b string) int { return cmp.Compare(s.importers[a], s.importers[b]) })
	version := slices.MinFunc(jobs, func(a, b *project.Job) int { return a.Version.Compare(b.Version) }).Version
	s.version = version.String()
	return compilers.Pool.Obtain(ctx, version)
}

func (s *site) cache() string { return filepath.Join(s.scratch, "cache") }

func (s *site) compilerLog() string { return filepath.Join(s.scratch, "solc.log") }

func (s *site) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = s.dir, append(os.Environ(), "SOLWARD_CACHE="+s.cache(), "FOUNDRY_DISABLE_NIGHTLY_WARNING=1")
	return command
}

func (s *site) git(ctx context.Context, args ...string) error {
	identity := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com"}
	_, err := Measure(ctx, s.command(ctx, "git", append(identity, args...)...))
	return err
}

// writeFiles makes every file executable, for the sake of the one script among them.
func writeFiles(dir string, files map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[name]), 0o755)); err != nil {
			return err
		}
	}
	return nil
}
