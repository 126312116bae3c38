package bench

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	"solward/solc/project"
)

var (
	//go:embed testdata/Vault.sol
	vault string
	//go:embed testdata/Token.sol
	token string
	//go:embed testdata/Council.sol
	council string
)

// A Subject is the code that the tools are run on, by path within a Foundry project.
type Subject struct {
	Name  string
	Files map[string]string
	// Version pins the compiler, if it is set.
	Version string
	// Alone leaves the peers out, where they would take many minutes.
	Alone bool
	// Optimized turns Foundry's optimizer on. Slither builds with Foundry, and OpenZeppelin does not build without it.
	Optimized bool
}

// Load takes the user's own sources in a folder, and what they import. All imports must be relative.
func Load(name, dir string) (Subject, error) {
	paths, err := project.Disk(nil).Discover([]string{dir})
	return Subject{Name: name, Files: closure(project.Disk(nil), dir, "src", paths...), Optimized: true}, err
}

// closure returns some files of a folder and what they import, as they would lie in another folder.
func closure(snapshot *project.Snapshot, dir, into string, paths ...string) map[string]string {
	files := map[string]string{}
	for _, job := range snapshot.Plan(paths, project.Options{Roots: []string{dir}}) {
		for _, file := range job.Files() {
			files[filepath.Join(into, strings.TrimPrefix(file.Path, dir))] = file.Text
		}
	}
	return files
}

// OneFile returns an ERC-20 token that has OpenZeppelin as its dependency.
func OneFile(openZeppelin Subject) Subject {
	return onOpenZeppelin("one ERC-20", "src/Token.sol", token, openZeppelin)
}

func onOpenZeppelin(name, path, text string, openZeppelin Subject) Subject {
	const dir, library, remappings = "/project", "lib/openzeppelin", "remappings.txt"
	all := map[string]string{filepath.Join(dir, path): text, filepath.Join(dir, remappings): "@openzeppelin/contracts/=" + library + "/\n"}
	for path, text := range openZeppelin.Files {
		all[filepath.Join(dir, library, strings.TrimPrefix(path, "src"))] = text
	}
	files := closure(project.InMemory(all), dir, ".", filepath.Join(dir, path))
	files[remappings] = all[filepath.Join(dir, remappings)]
	return Subject{Name: name, Files: files}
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

// A Document is a contract to type in, within its project.
type Document struct {
	Subject
	Contract string
	// After is the text after which a statement is typed.
	After string
}

func (d Document) path() string { return "src/" + d.Contract + ".sol" }

// editingVersion is a compiler that Wake accepts. It refuses those that are newer than itself.
const editingVersion = "0.8.30"

// Documents returns contracts of four sizes. uniswap is the folder of Uniswap's v4-core.
func Documents(openZeppelin Subject, uniswap string) []Document {
	own := func(name, contract, text, after string) Document {
		document := Document{Contract: contract, After: after}
		document.Subject = onOpenZeppelin(name, document.path(), text, openZeppelin)
		document.Version = editingVersion
		return document
	}
	manager := Document{Contract: "PoolManager", After: "returns (BalanceDelta swapDelta)\n    {"}
	manager.Name, manager.Files = "PoolManager, in `swap`", closure(project.Disk(nil), uniswap, ".", filepath.Join(uniswap, manager.path()))
	manager.Files["remappings.txt"] = "solmate/=lib/solmate/\n"
	return []Document{
		own("a vault with no imports", "Vault", vault, "function deposit() external payable {"),
		own("the ERC-20", "Token", token, "external onlyOwner {"),
		own("a Governor with 4 extensions", "Council", council, "override(Governor, GovernorSettings) returns (uint256) {"),
		manager,
	}
}
