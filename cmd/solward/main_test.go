package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"solward/solc/compiler"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"solward": main})
}

// TestScripts runs the program as users do. Each script has an empty result cache, and shares the user's compilers.
func TestScripts(t *testing.T) {
	runScripts(t, "testdata/script")
}

func runScripts(t *testing.T, dir string) {
	compilers := filepath.Join(compiler.CacheDir(), "solc")
	if err := os.MkdirAll(compilers, 0o755); err != nil {
		t.Fatal(err)
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  dir,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			// npm and Go need the user's own settings to reach their registries.
			env.Vars = append(os.Environ(), env.Vars...)
			env.Setenv("HOME", os.Getenv("HOME"))
			for name, value := range map[string]string{
				"GIT_CONFIG_GLOBAL": os.DevNull, "GITHUB_WORKSPACE": "", "NO_COLOR": "",
				"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
				"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
				"CHECKOUT": filepath.Join(here, "..", ".."), "VAULTS": filepath.Join(here, "testdata", "vaults"),
			} {
				env.Setenv(name, value)
			}
			cache := t.TempDir()
			env.Setenv("SOLWARD_CACHE", cache)
			if runtime.GOOS == "windows" {
				// A link takes a privilege there.
				return os.CopyFS(filepath.Join(cache, "solc"), os.DirFS(compilers))
			}
			return os.Symlink(compilers, filepath.Join(cache, "solc"))
		},
	})
}

// exits is the script command `exits STATUS PROGRAM ARG...`.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}
