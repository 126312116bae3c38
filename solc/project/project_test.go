package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/tools/txtar"
)

// unpack writes an archive to a new folder whose path holds a space, a hash and an accent.
// A file whose text starts with "-> " becomes a link.
func unpack(t testing.TB, archive string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "my #é project")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(root, file.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(strings.TrimSpace(string(file.Data)), "-> "); isLink && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, file.Data, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func readArchive(t *testing.T, path string) string {
	t.Helper()
	archive, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(archive)
}

func relative(root, path string) string { return strings.Join(steps(root, path), "/") }

// report describes what Discover and Plan make of a folder: each target with its compiler, imports and problems.
func report(t *testing.T, root string) []string {
	t.Helper()
	snapshot := Disk(nil)
	targets, err := snapshot.Discover([]string{root})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, job := range snapshot.Plan(targets, Options{Roots: []string{root}}) {
		for _, target := range job.Targets {
			name := relative(root, target.Path)
			if job.Version != nil {
				lines = append(lines, strings.TrimSpace(name+": solc "+job.Version.String()+" "+job.EVMVersion(job.Version)))
			}
			for _, file := range target.Closure {
				if kind := map[bool]string{true: "dependency", false: "own"}[file.Dependency]; file != target.File {
					lines = append(lines, name+": "+kind+" "+relative(root, file.Path))
				}
			}
			for _, problem := range target.Problems {
				lines = append(lines, name+": "+problem.Message)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// TestLayouts runs each archive in testdata, whose comment is the expected report, also as Windows would save its files.
func TestLayouts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := txtar.Parse([]byte(readArchive(t, path)))
			want := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(archive.Comment), "NEWEST", Newest().String())), "\n")
			slices.Sort(want)
			for _, style := range []string{"plain", "Windows"} {
				if got := report(t, unpack(t, string(txtar.Format(archive)))); !slices.Equal(got, want) {
					t.Errorf("%s files: got\n%s\nwant\n%s", style, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
				for i, file := range archive.Files {
					if text := string(file.Data); !strings.HasPrefix(text, "-> ") {
						archive.Files[i].Data = []byte("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"))
					}
				}
			}
		})
	}
}

func TestNamedPathsAreIncluded(t *testing.T) {
	root := unpack(t, readArchive(t, "testdata/foundry.txtar"))
	for named, want := range map[string]string{
		"test": "test/Vault.t.sol", "script/Deploy.s.sol": "script/Deploy.s.sol", "lib/solmate": "lib/solmate/src/Auth.sol",
	} {
		found, err := Disk(nil).Discover([]string{filepath.Join(root, named)})
		if err != nil || len(found) != 1 || relative(root, found[0]) != want {
			t.Errorf("%s gives %q, %v", named, found, err)
		}
	}
}

func TestFoundryProfile(t *testing.T) {
	t.Setenv("FOUNDRY_PROFILE", "old")
	if got := report(t, unpack(t, readArchive(t, "testdata/foundry.txtar"))); !slices.Contains(got, "src/Vault.sol: solc 0.8.19 paris") {
		t.Errorf("got %q", got)
	}
}

func TestImportsStayInsideTheProject(t *testing.T) {
	root := unpack(t, `
-- Secret.sol --
-- keys/secret.txt --
-- app/remappings.txt --
keys/=../keys/
-- app/Link.sol --
-> ../Secret.sol
`)
	for _, name := range []string{"../Secret.sol", filepath.ToSlash(root) + "/Secret.sol", "./Link.sol", "keys/secret.txt", "keys/../Secret.sol"} {
		path := filepath.Join(root, "app", "A.sol")
		snapshot := Disk(map[string]string{path: `import "` + name + `";`})
		target := snapshot.Plan([]string{path}, Options{})[0].Targets[0]
		if len(target.Closure) != 1 || len(target.Problems) != 1 || !strings.Contains(target.Problems[0].Message, "outside the project") {
			t.Errorf("%s: %d files, problems %v", name, len(target.Closure), target.Problems)
		}
	}
}

func TestOtherLetterCaseIsNamed(t *testing.T) {
	snapshot := InMemory(map[string]string{"A.sol": `import "./utils/maths.sol";`, "Utils/Maths.sol": ""})
	problems := snapshot.Plan([]string{"A.sol"}, Options{})[0].Targets[0].Problems
	if len(problems) != 1 || !strings.HasSuffix(problems[0].Message, "the letter case differs from that of Utils/Maths.sol") {
		t.Errorf("got %v", problems)
	}
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	snapshot := InMemory(map[string]string{"Binary.sol": "\xff\xfep\x00", "Large.sol": strings.Repeat(" ", MaxFileSize+1)})
	for name, want := range map[string]string{"Binary.sol": "UTF-16", "Large.sol": "limit of 8 MB", "Absent.sol": "does not exist"} {
		job := snapshot.Plan([]string{name}, Options{})[0]
		if job.Version != nil || !strings.Contains(job.Targets[0].Problems[0].Message, want) {
			t.Errorf("%s: %v", name, job.Targets[0].Problems)
		}
	}
}

func TestKeyFollowsTheClosureAlone(t *testing.T) {
	key := func(base, other string, targets ...string) string {
		snapshot := InMemory(map[string]string{"A.sol": `pragma solidity ^0.8.0; import "./B.sol";`, "B.sol": base, "C.sol": other})
		return snapshot.Plan(append(targets, "A.sol"), Options{})[0].Targets[0].Key
	}
	if key("", "") != key("", "contract C {}", "B.sol", "C.sol") {
		t.Error("the key depends on a file that is not imported, or on the other targets")
	}
	if key("", "") == key("contract B {}", "") {
		t.Error("the key ignores an imported file")
	}
}

func TestSplitKeepsEveryTargetOnce(t *testing.T) {
	files := map[string]string{}
	var names []string
	for letter := 'a'; letter <= 'z'; letter++ {
		names = append(names, string(letter)+".sol")
		files[string(letter)+".sol"] = "pragma solidity ^0.8.0;" + strings.Repeat("function f() { g(); }", int(letter-'a')<<4)
	}
	job := InMemory(files).Plan(names, Options{})[0]
	var joined []*Target
	batches := job.Split(2)
	for _, batch := range batches {
		joined = append(joined, batch.Targets...)
	}
	if len(batches) < 2 || !slices.Equal(joined, job.Targets) {
		t.Errorf("%d batches hold %d of %d targets", len(batches), len(joined), len(job.Targets))
	}
}

func TestTooManyImportsAreAProblem(t *testing.T) {
	files := map[string]string{"wide.sol": strings.Repeat(`import "./0.sol";`, maxImports+1), "0.sol": ""}
	for i := range maxImports + 1 {
		files[fmt.Sprint(i+1, ".sol")] = fmt.Sprintf(`import "./%d.sol";`, i)
	}
	for name, refused := range map[string]bool{"wide.sol": true, fmt.Sprint(maxImports+1, ".sol"): true, fmt.Sprint(maxImports, ".sol"): false} {
		problems := InMemory(files).Plan([]string{name}, Options{})[0].Targets[0].Problems
		if strings.Contains(fmt.Sprint(problems), errTooManyImports.Error()) != refused {
			t.Errorf("%s has the problems %v", name, problems)
		}
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	files := map[string]string{}
	for i := range maxFiles + 1 {
		files[fmt.Sprintf("/%d/%d.sol", i/1000, i)] = ""
	}
	if found, err := InMemory(files).Discover([]string{"/"}); !errors.Is(err, errTooManyFiles) {
		t.Errorf("found %d files, and %v", len(found), err)
	}
}

func TestChooseVersions(t *testing.T) {
	parse := func(list string) (versions []*semver.Version) {
		for _, name := range strings.Fields(list) {
			versions = append(versions, semver.MustParse(name))
		}
		return versions
	}
	newest := Newest().String()
	for _, test := range []struct{ pragmas, pinned, installed, want string }{
		{"^0.8.0", "", "0.7.6", newest},
		{"^0.8.0", "", "0.8.20 0.8.9", "0.8.20 " + newest},
		{"^0.8.0", "0.7.6 0.8.10 0.8.4", "0.8.20", "0.8.10 0.8.4 0.8.20 " + newest},
		{"^0.7.0", "0.8.10", "", "0.7.6"},
		{">=0.4.22<0.6.0", "", "", "0.5.17 0.4.26"},
		{">= 0.6 .2;< 0.7", "", "", "0.6.12"},
		{"0.5.0 - 0.5.9 || 0.4.x", "", "", "0.5.9 0.4.26"},
		{"^0.7.1.0", "", "", "0.7.6"},
		{"=0.4.11", "", "", "0.4.13"},
		{"^0.9.2", "", "", "0.9.2"},
		{"^0.9.2", "", "0.9.5", "0.9.5"},
		{">=0.7.6", "", "0.9.5", newest + " 0.7.6"},
		{">=0.8.0", "0.9.1", "", "0.9.1 " + newest},
		{"^0.7.0", "0.7.9", "", ""},
		{"0.8.0-0.8.30", "", "", "0.8.30"},
		{"^0.7.0;^0.8.0", "", "", ""},
		{"banana", "", "", ""},
	} {
		chosen := demand{pragmas: strings.Split(test.pragmas, ";"), pinned: parse(test.pinned)}.choose(parse(test.installed))
		got, err := chosen.versions, chosen.err
		if !slices.EqualFunc(got, parse(test.want), (*semver.Version).Equal) || (err != nil) != (test.want == "") {
			t.Errorf("%+v: got %v, %v", test, got, err)
		}
	}
}

func FuzzBuildFiles(f *testing.F) {
	f.Add("[profile.default]\nsolc='0.8.1'\nlibs=['a']", "a/:b/=c/", `x = {"A.sol": {version: "0.8.2"}}`, "^0.8 .0")
	f.Add("profile.default.extends = 'foundry.toml'\nskip = ['{*']", "", "const a = [1], b = [...a, !(]; x = {solidity: c ? a : {...b", "0-1||")
	f.Fuzz(func(t *testing.T, foundry, remappings, hardhat, pragma string) {
		jobs := InMemory(map[string]string{
			"foundry.toml": foundry, "remappings.txt": remappings, "hardhat.config.js": hardhat,
			"A.sol": `import "b/B.sol"; pragma solidity ` + pragma + ";", "c/B.sol": "",
		}).Plan([]string{"A.sol"}, Options{})
		if len(jobs) != 1 || (jobs[0].Version == nil) != (len(jobs[0].Targets[0].Problems) > 0) {
			t.Errorf("a target has either a compiler or a problem: %+v", jobs)
		}
	})
}

// FuzzImports checks that no import, remapping or package leads to a file other than Solidity outside the project.
func FuzzImports(f *testing.F) {
	f.Add("pkg/B.sol", "pkg/=../", `{"name": "pkg", "exports": {"./*": {"default": "../../../*"}}}`)
	f.Add(`..\\secret.txt`, "", "[]")
	outside := f.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "secret.txt"), []byte("secret"), 0o600); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, name, remappings, manifest string) {
		root := filepath.Join(outside, "project")
		path := filepath.Join(root, "A.sol")
		job := Disk(map[string]string{
			path: fmt.Sprintf("import %q;", name), filepath.Join(root, "remappings.txt"): remappings,
			filepath.Join(root, "node_modules", "pkg", "package.json"): manifest,
		}).Plan([]string{path}, Options{Roots: []string{root}})[0]
		for _, file := range job.Files() {
			if !Within(file.Path, root) && !IsSolidity(file.Path) {
				t.Errorf("%s was read", file.Path)
			}
		}
	})
}
