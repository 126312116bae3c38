package corpus

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

// A Program is code to compile as the product would: a record, a twin of one, or a folder on disk.
type Program struct {
	Root     string
	Snapshot *project.Snapshot
	Targets  []string
	// Version is the compiler that the data set names. It is tried only if the product's own choice fails.
	Version string
	// Contract, if set, names the only contract that is wanted.
	Contract string
}

// NewCompiler returns a compiler that keeps all of solc's answers in the cache.
func NewCompiler(folders Folders, workers int) *solc.Compiler {
	return solc.NewCompiler(compiler.Options{OutputCache: filepath.Join(folders.Cache, "solc"), Workers: workers})
}

// Program returns the record's files as a project in memory.
func (r *Record) Program() (Program, error) {
	files, err := r.Files()
	if err != nil {
		return Program{}, err
	}
	return InMemory(files, r.Solc)
}

// InMemory makes a program of files with relative paths. Copies of packages are imported, and not analysed.
func InMemory(files map[string]string, version string) (Program, error) {
	root, err := filepath.Abs(filepath.FromSlash("/record"))
	program := Program{Root: root, Version: version}
	texts := map[string]string{}
	for name, text := range files {
		path := filepath.Join(root, name)
		texts[path] = text
		if !isPackaged(name) {
			program.Targets = append(program.Targets, path)
		}
	}
	slices.Sort(program.Targets)
	program.Snapshot = project.InMemory(texts)
	return program, err
}

func isPackaged(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
		return strings.HasPrefix(folder, "@") || folder == "node_modules"
	})
}

// OnDisk makes a program of the user's own sources in a folder.
func OnDisk(folder string) (Program, error) {
	root, err := filepath.Abs(folder)
	if err != nil {
		return Program{}, err
	}
	snapshot := project.Disk(nil)
	targets, err := snapshot.Discover([]string{root})
	return Program{Root: root, Snapshot: snapshot, Targets: targets}, err
}

// Name returns a path relative to the program's root, with forward slashes.
func (p Program) Name(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, p.Root+string(filepath.Separator)))
}

// A Compilation is a job with its result.
type Compilation struct {
	Job  *project.Job
	Unit *solc.Unit
}

// Compile returns one compilation for each compiler that the program needs.
func (p Program) Compile(ctx context.Context, solidity *solc.Compiler) ([]Compilation, error) {
	compilations, err := p.compileWith(ctx, solidity, "")
	if err != nil || p.Version == "" || slices.ContainsFunc(compilations, func(c Compilation) bool { return len(c.Unit.Contracts) > 0 }) {
		return compilations, err
	}
	return p.compileWith(ctx, solidity, p.Version)
}

func (p Program) compileWith(ctx context.Context, solidity *solc.Compiler, version string) ([]Compilation, error) {
	var compilations []Compilation
	for _, job := range p.plan(version) {
		unit, err := solidity.Compile(ctx, job.OnlyContract(p.Contract))
		if err != nil {
			return nil, err
		}
		compilations = append(compilations, Compilation{job, unit})
	}
	return compilations, nil
}

// plan ignores which compilers are installed, so that the cache's keys and the results do not depend on the machine.
func (p Program) plan(version string) []*project.Job {
	return p.Snapshot.Plan(p.Targets, project.Options{Version: version, Roots: []string{p.Root}})
}

// ByCompiler orders records so that those which share a compiler follow each other, and its worker stays warm.
func ByCompiler(records []*Record) []*Record {
	key := func(r *Record) string {
		if strings.ContainsAny(r.Pragma, "^<>~") {
			return r.Series()
		}
		return strings.TrimLeft(r.Pragma, "= ")
	}
	return slices.SortedStableFunc(slices.Values(records), func(a, b *Record) int { return cmp.Compare(key(a), key(b)) })
}
