package bench

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

//go:embed solc.js
var solcScript string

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

// withSite lays a subject out in a temporary folder, for as long as use runs.
func withSite(ctx context.Context, subject Subject, use func(*site) error) error {
	scratch, err := os.MkdirTemp("", "solward-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s := &site{dir: filepath.Join(scratch, "project"), scratch: scratch, importers: map[string]int{}}
	if err = s.create(ctx, subject); err == nil {
		err = use(s)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", subject.Name, err)
	}
	return nil
}

func (s *site) create(ctx context.Context, subject Subject) error {
	if err := writeFiles(s.dir, subject.Files); err != nil {
		return err
	}
	build, err := s.survey(ctx, subject.Version)
	if err != nil {
		return err
	}
	return errors.Join(
		writeFiles(s.scratch, map[string]string{"solc.js": solcScript, "solc": s.launcher(build)}),
		writeFiles(s.dir, map[string]string{
			"foundry.toml":  fmt.Sprintf(foundryConfig, s.solc(), subject.Optimized),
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
func (s *site) survey(ctx context.Context, pinned string) (compiler.Build, error) {
	compilers := solc.NewCompiler(compiler.Options{})
	defer compilers.Close()
	snapshot := project.Disk(nil)
	paths, err := snapshot.Discover([]string{filepath.Join(s.dir, "src")})
	if err != nil {
		return compiler.Build{}, err
	}
	jobs := compilers.Plan(snapshot, paths, project.Options{Roots: []string{s.dir}, Version: pinned})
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

// solc is the peers' compiler.
func (s *site) solc() string { return filepath.Join(s.scratch, "solc") }

func (s *site) launcher(build compiler.Build) string {
	if build.Native {
		return fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", build.Path)
	}
	return fmt.Sprintf("#!/bin/sh\nexec node '%s.js' '%s' %s '%s' \"$@\"\n", s.solc(), build.Path, s.version, s.compilerLog())
}

// compilerTime returns the CPU time that the peers' compiler has taken since the last call.
func (s *site) compilerTime() (total time.Duration, err error) {
	log, err := os.ReadFile(s.compilerLog())
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for field := range strings.FieldsSeq(string(log)) {
		spent, parseErr := time.ParseDuration(field)
		total, err = total+spent, errors.Join(err, parseErr)
	}
	return total, errors.Join(err, os.Remove(s.compilerLog()))
}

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
