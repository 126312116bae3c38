package solc

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"solward/solc/harness"
	"solward/solc/project"
)

// rememberedTrees is how many sets of imports are kept, one for each of the files last edited.
const rememberedTrees = 6

// A memory holds what an editor's next compilation can reuse. The nil memory keeps nothing.
type memory struct {
	mutex sync.Mutex
	// versions is keyed by the path of a job's first target.
	versions map[string]*semver.Version
	// imports is ordered from the least to the most recently used.
	imports []importedTrees
}

// importedTrees are the trees of all that some targets import. Nothing in them points into a target.
type importedTrees struct {
	key   [sha256.Size]byte
	trees *forest
}

func newMemory() *memory { return &memory{versions: map[string]*semver.Version{}} }

func (m *memory) rememberVersion(job *project.Job, version *semver.Version) {
	if m == nil || len(job.Fallbacks) == 0 {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.versions[job.Targets[0].Path] = version
}

// compiledWith reports whether the job's files last compiled with this version, so that an error is a slip of the hand.
func (m *memory) compiledWith(job *project.Job, version *semver.Version) bool {
	if m == nil {
		return false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	last := m.versions[job.Targets[0].Path]
	return last != nil && last.Equal(version)
}

// importsKey identifies the trees of a program's imported files. They cannot be kept if one of them imports a target.
func (m *memory) importsKey(program *harness.Program, version *semver.Version) (key [sha256.Size]byte, reusable bool) {
	if m == nil {
		return key, false
	}
	isTarget := func(file *project.File) bool {
		return slices.ContainsFunc(program.Sources, func(source *harness.Source) bool { return source.Target && source.File == file })
	}
	hash := sha256.New()
	fmt.Fprintln(hash, version, program.Prelude)
	for _, source := range program.Sources {
		if source.Target {
			break
		}
		if slices.ContainsFunc(source.File.Imported, isTarget) {
			return key, false
		}
		reusable = true
		fmt.Fprintln(hash, source.File.Digest, len(source.Text))
		_, _ = io.WriteString(hash, source.Text) // A hash accepts every write.
	}
	return [sha256.Size]byte(hash.Sum(nil)), reusable
}

func (m *memory) recall(key [sha256.Size]byte) *forest {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	at := slices.IndexFunc(m.imports, func(kept importedTrees) bool { return kept.key == key })
	if at < 0 {
		return nil
	}
	found := m.imports[at]
	m.imports = append(slices.Delete(m.imports, at, at+1), found)
	return found.trees
}

func (m *memory) remember(key [sha256.Size]byte, trees *forest) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.imports) == rememberedTrees {
		m.imports = slices.Delete(m.imports, 0, 1)
	}
	m.imports = append(m.imports, importedTrees{key, trees})
}
