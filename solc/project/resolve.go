package project

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A resolver finds the files that one project's imports name. It works on real paths.
type resolver struct {
	snapshot *Snapshot
	config   *config
	// remappings are the user's and the project's. detected are derived from its libraries, only when needed.
	remappings []remapping
	detected   func() []remapping
	// nested holds the libraries at any depth by name, and is only needed for an import that is found nowhere else.
	nested func() map[string][]string
	// reach holds the folders that an import may lead into, besides installed packages.
	reach []string
}

func newResolver(snapshot *Snapshot, project *config, own []remapping, roots []string) *resolver {
	r := &resolver{snapshot: snapshot, config: project, remappings: slices.Concat(own, project.remappings)}
	r.detected = sync.OnceValue(func() []remapping { return snapshot.detectRemappings(project) })
	r.nested = sync.OnceValue(func() map[string][]string { return snapshot.nestedLibraries(project) })
	reach := slices.Concat([]string{project.root}, project.libraries, project.searched, project.allowed)
	for _, remapping := range r.remappings {
		reach = append(reach, filepath.Clean(remapping.target))
	}
	for ancestor := range ancestors(project.root) {
		if snapshot.isRepository(ancestor) || slices.Contains(roots, ancestor) && snapshot.isWorkspace(ancestor) {
			reach = append(reach, ancestor)
			break
		}
	}
	for _, folder := range reach {
		r.reach = append(r.reach, snapshot.lookUp(folder).real)
	}
	return r
}

// isWorkspace reports whether a folder above a project is the top of a monorepo.
func (s *Snapshot) isWorkspace(folder string) bool {
	return s.isFile(filepath.Join(folder, "package.json")) || s.configIn(folder) != nil
}

var (
	errNotFound  = errors.New("no such file; are the project's dependencies installed?")
	errUntracked = errors.New("the file is in the work tree, but the commit would not hold it; stage it with `git add`, or update its submodule")
	errOutside   = errors.New("it lies outside the project and its dependency folders")
)

// resolve returns the real path of the file that importer means by name.
func (r *resolver) resolve(importer, name string) (string, error) {
	failure, candidates := errNotFound, r.candidates(importer, strings.ReplaceAll(name, `\`, "/"))
	for candidate := range candidates {
		if !r.snapshot.isFile(candidate) {
			continue
		}
		if r.permits(importer, candidate) {
			return r.snapshot.lookUp(candidate).real, nil
		}
		failure = errOutside
	}
	for candidate := range candidates {
		if r.snapshot.hides(candidate) {
			return "", errUntracked
		}
		if twin := r.inOtherCase(candidate); twin != candidate && r.snapshot.isFile(twin) && r.permits(importer, twin) {
			return "", fmt.Errorf("the letter case differs from that of %s", strings.Join(steps(r.config.root, twin), "/"))
		}
	}
	return "", failure
}

// inOtherCase respells a path in the project as the disk does. Imports written on macOS or Windows often differ.
func (r *resolver) inOtherCase(path string) string {
	if !Within(filepath.Dir(path), r.config.root) || filepath.Dir(path) == path || r.snapshot.lookUp(path).exists {
		return path
	}
	folder := r.inOtherCase(filepath.Dir(path))
	names, _, _ := r.snapshot.list(folder) // What cannot be listed offers no other spelling.
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, filepath.Base(path)) }); at >= 0 {
		return filepath.Join(folder, names[at])
	}
	return path
}

// permits keeps an import inside the project. Beyond its root only Solidity files may be read,
// because the project's own config decides what else is in reach.
func (r *resolver) permits(importer, path string) bool {
	resolved := r.snapshot.lookUp(path).real
	if _, buffered := r.snapshot.buffers[resolved]; buffered && !r.snapshot.onDisk || Within(resolved, r.config.root) {
		return true
	}
	if !IsSolidity(resolved) {
		return false
	}
	if withinAny(resolved, r.reach) {
		return true
	}
	// An installed package may be a link to anywhere. Its files may import each other.
	for ancestor := range ancestors(filepath.Dir(path)) {
		linked := r.isInstalled(importer, ancestor) ||
			!withinAny(importer, r.reach) && Within(importer, ancestor) && r.snapshot.isWorkspace(ancestor)
		if linked && Within(resolved, r.snapshot.lookUp(ancestor).real) {
			return true
		}
	}
	return false
}

// isInstalled reports whether folder is a package in a library folder, or in a node_modules that importer sees.
func (r *resolver) isInstalled(importer, folder string) bool {
	parent := filepath.Dir(folder)
	if strings.HasPrefix(filepath.Base(parent), "@") {
		parent = filepath.Dir(parent)
	}
	if filepath.Base(parent) == "node_modules" {
		return Within(importer, filepath.Dir(parent)) || Within(r.config.root, filepath.Dir(parent))
	}
	return slices.Contains(r.config.libraries, parent)
}

// candidates yields the paths that a name may stand for, the build tools' own choices first.
func (r *resolver) candidates(importer, name string) iter.Seq[string] {
	folder := filepath.Dir(importer)
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return slices.Values([]string{anchor(folder, name)})
	}
	stages := []func() []string{
		func() []string { return r.remapByOwnFolder(importer, name) },
		func() []string { return r.withHoisted(remap(r.remappings, importer, name)) },
		func() []string { return r.remapByOwnPackage(importer, name, false) },
		func() []string { return remap(r.detected(), importer, name) },
		func() []string {
			// Hardhat 3 knows only packages, so one wins over a folder of its name. For all other tools the folder does.
			if r.config.hardhat < 3 {
				return nil
			}
			return r.inPackages(folder, name)
		},
		func() []string {
			// A package's own node_modules comes before the project's.
			libraries := slices.DeleteFunc(slices.Clone(r.config.libraries), func(library string) bool {
				return library == filepath.Join(r.config.root, "node_modules")
			})
			return inEach(slices.Concat([]string{r.config.root}, r.config.searched, libraries), name)
		},
		func() []string { return r.inPackages(folder, name) },
		func() []string { return r.inPackages(r.config.root, name) },
		func() []string { return r.remapByOwnPackage(importer, name, true) },
		// A library's files name each other from its root, and loose files from wherever solc was run.
		func() []string { return inEach(slices.Collect(ancestors(folder)), name) },
		func() []string { return r.inNestedLibraries(name) },
		func() []string { return r.byLibraryName(name) },
	}
	return func(yield func(string) bool) {
		for _, stage := range stages {
			for _, path := range stage() {
				if !yield(path) {
					return
				}
			}
		}
	}
}

func inEach(folders []string, name string) []string {
	paths := make([]string, len(folders))
	for i, folder := range folders {
		paths[i] = anchor(folder, name)
	}
	return paths
}

// byLibraryName serves sources from a block explorer, which come with a lib folder but no remappings.
// It finds "@openzeppelin/contracts/A.sol" in lib/openzeppelin-contracts, if no other library fits too.
func (r *resolver) byLibraryName(name string) []string {
	owner, rest, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	folder := filepath.Join(r.config.root, "lib")
	libraries, _, _ := r.snapshot.list(folder) // Without the folder, nothing fits.
	var fitting []string
	for _, library := range libraries {
		if library == owner || strings.HasPrefix(library, owner+"-") {
			fitting = append(fitting, inEach(anchorAll(filepath.Join(folder, library), "src", "contracts", "."), rest)...)
		}
	}
	if fitting = slices.DeleteFunc(fitting, func(path string) bool { return !r.snapshot.isFile(path) }); len(fitting) != 1 {
		return nil
	}
	return fitting
}

// remapByOwnPackage applies the remappings of the importer's own package. Hardhat 3 does that
// for npm packages; for Foundry's libraries it is only a last resort.
func (r *resolver) remapByOwnPackage(importer, name string, lastResort bool) []string {
	if !lastResort && !slices.Contains(steps(r.config.root, importer), "node_modules") {
		return nil
	}
	own := r.snapshot.projectOf(filepath.Dir(importer))
	if own == nil || own == r.config {
		return nil
	}
	return r.withHoisted(remap(own.remappings, importer, name))
}

// remapByOwnFolder applies each remappings.txt between the importer and the root of a Hardhat 3 project, the nearest first.
func (r *resolver) remapByOwnFolder(importer, name string) (paths []string) {
	if r.config.hardhat < 3 {
		return nil
	}
	for folder := range ancestors(filepath.Dir(importer)) {
		if folder == r.config.root || filepath.Base(folder) == "node_modules" || !Within(folder, r.config.root) {
			break
		}
		if own := r.snapshot.configIn(folder); own != nil {
			paths = append(paths, r.withHoisted(remap(own.remappings, importer, name))...)
		}
	}
	return paths
}

// withHoisted follows each path into a node_modules by the places where Node.js would look for that package, as Hardhat 3 does.
func (r *resolver) withHoisted(paths []string) (all []string) {
	const modules = string(filepath.Separator) + "node_modules" + string(filepath.Separator)
	for _, path := range paths {
		all = append(all, path)
		if at := strings.LastIndex(path, modules); at > 0 && !r.snapshot.isFile(path) {
			all = append(all, r.inPackages(path[:at], filepath.ToSlash(path[at+len(modules):]))...)
		}
	}
	return all
}

// remap applies each remapping that fits, in solc's order: the longest context, then the longest prefix.
func remap(remappings []remapping, importer, name string) []string {
	var fitting []remapping
	for _, remapping := range remappings {
		if strings.HasPrefix(name, remapping.prefix) && strings.HasPrefix(importer, remapping.context) {
			fitting = append(fitting, remapping)
		}
	}
	slices.SortStableFunc(fitting, func(a, b remapping) int {
		return cmp.Or(len(b.context)-len(a.context), len(b.prefix)-len(a.prefix))
	})
	paths := make([]string, len(fitting))
	for i, remapping := range fitting {
		paths[i] = filepath.Clean(remapping.target + filepath.FromSlash(name[len(remapping.prefix):]))
	}
	return paths
}
