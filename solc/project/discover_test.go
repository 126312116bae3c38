package project

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// layOut unpacks a list of paths. One may be followed by "=" and its text, in which "|" breaks the line.
func layOut(t testing.TB, files ...string) string {
	var archive strings.Builder
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		fmt.Fprintf(&archive, "-- %s --\n%s\n", name, strings.ReplaceAll(text, "|", "\n"))
	}
	return unpack(t, archive.String())
}

// searched lists the sources in a folder, and after them in brackets what is left out with a word.
func searched(root, folder string) string {
	found, err := Disk(nil).Search([]string{filepath.Join(root, folder)})
	var names []string
	for _, file := range found.Files {
		names = append(names, relative(root, file))
	}
	for _, left := range found.LeftOut {
		names = append(names, "("+relative(root, left.Path)+")")
	}
	if err != nil {
		names = append(names, "error")
	}
	return strings.Join(names, " ")
}

func TestOwnSourcesAreFoundOrTold(t *testing.T) {
	for name, test := range map[string]struct {
		files []string
		want  string
	}{
		"an unrelated submodule": {[]string{".gitmodules=path = docs/theme", "lib/A.sol", "lib/math/B.sol"}, "lib/A.sol lib/math/B.sol"},
		"own code beside submodules": {
			[]string{".gitmodules=\tpath = lib/dep|path = \"lib/org/x y\"", "lib/dep/D.sol", "lib/org/x y/D.sol", "lib/forge-std/D.sol", "lib/own/A.sol"},
			"lib/own/A.sol",
		},
		"only remappings":         {[]string{"remappings.txt=a/=lib/a/", "lib/a/D.sol", "lib/b/src/D.sol", "lib/A.sol", "dependencies/c/D.sol"}, "lib/A.sol"},
		"Foundry's lib":           {[]string{"foundry.toml", "src/lib/A.sol", "lib/dep/D.sol", "lib/B.sol", "test/T.sol", "out/O.sol"}, "src/lib/A.sol (lib/B.sol)"},
		"a second source folder":  {[]string{"foundry.toml", "src/A.sol", "contracts/B.sol", "pkg/foundry.toml", "pkg/src/C.sol"}, "pkg/src/C.sol src/A.sol (contracts/B.sol)"},
		"telling names":           {[]string{"A.sol", "cache/B.sol", "core/mock/C.sol", "core/.D.sol", "core/._A.sol", "script/S.sol"}, "A.sol (cache/B.sol) (core/.D.sol) (core/mock/C.sol)"},
		"a hidden source folder":  {[]string{"foundry.toml=[profile.default]|src = '.sol/src'", ".sol/src/A.sol", ".sol/src/.old/B.sol"}, ".sol/src/A.sol (.sol/src/.old/B.sol)"},
		"a link into the sources": {[]string{"foundry.toml", "shared/A.sol", "src/core=-> ../shared"}, "src/core/A.sol"},
		"a link to other text":    {[]string{"A.txt", "A.sol=-> A.txt"}, "(A.sol)"},
		"a broken link":           {[]string{"foundry.toml", "src/A.sol", "src/core=-> ../gone", "elsewhere=-> gone"}, "src/A.sol error"},
		"no repository":           {[]string{".gitignore=gen/", "gen/G.sol", "A.sol"}, "A.sol"},
	} {
		if got := searched(layOut(t, test.files...), "."); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSubmoduleOfSourcesMustBeCheckedOut(t *testing.T) {
	root := layOut(t, "foundry.toml", "src/A.sol", ".gitmodules=path = src/core")
	if err := os.Mkdir(filepath.Join(root, "src", "core"), 0o755); err != nil {
		t.Fatal(err)
	}
	if got := searched(root, "."); got != "src/A.sol error" {
		t.Errorf("got %q", got)
	}
}

func TestOwnCodeInLibIsNoDependency(t *testing.T) {
	root := layOut(t, ".git/HEAD", ".gitmodules=path = lib/dep", `A.sol=import "./lib/own/B.sol"; import "./lib/dep/D.sol";`, "lib/own/B.sol", "lib/dep/D.sol")
	for _, file := range Disk(nil).Plan([]string{filepath.Join(root, "A.sol")}, Options{})[0].Files() {
		if want := filepath.Base(file.Path) == "D.sol"; file.Dependency != want {
			t.Errorf("%s: Dependency = %v", file.Path, file.Dependency)
		}
	}
	if got := searched(root, "lib"); got != "lib/dep/D.sol lib/own/B.sol" {
		t.Errorf("named, lib holds %q", got)
	}
}

func TestComputedSourceFolders(t *testing.T) {
	const core, both, all = "contracts/core/A.sol (contracts/rest/B.sol) (sol/C.sol)", "contracts/core/A.sol contracts/rest/B.sol (sol/C.sol)", "contracts/core/A.sol contracts/rest/B.sol sol/C.sol"
	for script, want := range map[string]string{
		`module.exports = { paths: { sources: "contracts/core", tests: "sol" } }`:                   core,
		`module.exports = { "paths": { 'sources': ["./contracts/core"], }, }`:                       core,
		`module.exports = { paths: { sources: process.env.ALL ? "contracts" : "contracts/core" } }`: both,
		`module.exports = { paths: { sources: process.env.SRC || "contracts/core" } }`:              both,
		"module.exports = { paths: { sources: `contracts/${part}` } }":                              both,
		`module.exports = { paths: { sources: path.join(__dirname, "sol"), tests: "test" } }`:       all,
		"module.exports = { paths: { sources: `${__dirname}/sol` } }":                               all,
		`const sources = pick("sol"); module.exports = { paths: { sources } }`:                      all,
		`module.exports = { paths: pathsFor("sol") }`:                                               all,
		`const config = { paths: {} }; config.paths.sources = "sol"`:                                all,
	} {
		root := layOut(t, "contracts/core/A.sol", "contracts/rest/B.sol", "sol/C.sol", "test/T.sol")
		if err := os.WriteFile(filepath.Join(root, "hardhat.config.js"), []byte(script), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := searched(root, "."); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func runGit(t rapid.TB, dir string, args ...string) string {
	command := exec.Command("git", args...)
	command.Dir = dir
	output, err := command.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(output)
}

// A search finds what git tracks or would add, whatever the patterns and wherever they are written.
func TestSearchAgreesWithGit(t *testing.T) {
	files := []string{"A.sol", "src/B.sol", "src/gen/C.sol", "src/gen/deep/D.sol", "src/lib/E.sol", "src/é x/F.sol"}
	root := layOut(t, files...)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	runGit(t, root, "init", "--quiet")
	runGit(t, root, "config", "core.excludesFile", filepath.Join(root, "global"))
	pattern := rapid.SampledFrom([]string{
		"lib/", "/lib", "gen", "src/gen/**", "!src/gen/C.sol", "!C.sol", "*.sol", "!*/", "*", "!B.sol", "**/deep", "é*", "[A-C].sol", "gen/* ", "#A.sol", "\ufeffA.sol", "B.sol\r",
	})
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range []string{".gitignore", "src/.gitignore", ".git/info/exclude", "global"} {
			lines := rapid.SliceOfN(pattern, 0, 3).Draw(t, name)
			if err := os.WriteFile(filepath.Join(root, name), []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		_ = os.Remove(filepath.Join(root, ".git", "index")) // There is none in the first round.
		runGit(t, root, "add", "--force", rapid.SampledFrom(files).Draw(t, "tracked"))
		want := strings.FieldsFunc(runGit(t, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.sol"), func(char rune) bool { return char == 0 })
		found, err := Disk(nil).Discover([]string{root})
		for index, file := range found {
			found[index] = relative(root, file)
		}
		if slices.Sort(want); err != nil || !slices.Equal(found, want) {
			t.Fatalf("got %q, %v; want %q", found, err, want)
		}
	})
}

func TestIgnoredFolders(t *testing.T) {
	root := layOut(t, ".gitignore=gen/|inner/*.sol", "foundry.toml", "src/A.sol", "src/gen/a/b/G.sol", "src/inner/I.sol", "src/inner/J.sol", "src/inner/.gitignore=J.sol", "gen/H.sol")
	runGit(t, root, "init", "--quiet")
	runGit(t, filepath.Join(root, "src", "inner"), "init", "--quiet")
	// A hook's variables must not lead git to another repository.
	t.Setenv("GIT_DIR", filepath.Join(root, "nowhere"))
	for folder, want := range map[string]string{
		".": "src/A.sol src/inner/I.sol (src/gen/a/b/G.sol) (src/inner/J.sol)", "src/gen": "src/gen/a/b/G.sol", "src/gen/a/b": "src/gen/a/b/G.sol",
	} {
		if got := searched(root, folder); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}
