package analyzers

import (
	"slices"
	"sync"

	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/analyzers/summary"
)

// A fileResult is all that one file reveals by itself. It never changes.
type fileResult struct {
	policy.Result
	// Cases holds the findings that other contracts decide.
	Cases []link.Case `json:",omitzero"`
	// contracts decodes the summaries when they are first needed, which in most checks is never.
	contracts func() []*summary.Contract
	// isBroken is set if some of the file does not compile, and hasFailed if another run might fare better.
	isBroken, hasFailed bool
}

func noContracts() []*summary.Contract { return nil }

// versionsKept is enough for a file as it is and as the base commit has it.
const versionsKept = 2

// A memory holds the last results of each file, so that an editor neither decodes nor compiles a sibling after each edit.
type memory struct {
	mutex   sync.Mutex
	results map[string][]remembered
}

type remembered struct {
	key    string
	result fileResult
}

func (m *memory) get(path, key string) (fileResult, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	versions := m.results[path]
	for i, version := range versions {
		if version.key == key {
			versions[0], versions[i] = versions[i], versions[0]
			return version.result, true
		}
	}
	return fileResult{}, false
}

func (m *memory) put(path, key string, result fileResult) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.results == nil {
		m.results = map[string][]remembered{}
	}
	// A target holds the text of all that the file imports.
	result.Target = nil
	older := slices.DeleteFunc(m.results[path], func(version remembered) bool { return version.key == key })
	m.results[path] = append([]remembered{{key, result}}, older[:min(len(older), versionsKept-1)]...)
}
