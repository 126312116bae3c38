package analyzers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/policy"
	"solward/analyzers/summary"
	"solward/internal/cache"
	"solward/solc"
	"solward/solc/harness"
	"solward/solc/project"
)

// A resultCache keeps each file's result, which depends on nothing but its import closure, compiler and model.
type resultCache struct {
	store *cache.Store
	// proven is true if the findings carry proofs.
	proven bool
}

func (c resultCache) get(target *project.Target, task policy.Task) (fileResult, bool) {
	key := c.key(target, task)
	stored, found := c.store.Get(key)
	if !found {
		if stored, found = c.store.Get(c.cleanKey(target, task)); found {
			c.store.Put(key, stored)
		}
	}
	head, summaries, _ := bytes.Cut(stored, []byte("\n"))
	result := fileResult{Result: policy.Result{Target: target}}
	found = found && json.Unmarshal(head, &result) == nil
	result.contracts = sync.OnceValue(func() (contracts []*summary.Contract) {
		_ = json.Unmarshal(summaries, &contracts) // The store has checked that these are the bytes that were put.
		return contracts
	})
	return result, found
}

func (c resultCache) put(result fileResult, task policy.Task) {
	if c.store == nil {
		return
	}
	head, err := json.Marshal(result)
	summaries, failure := json.Marshal(result.contracts())
	encoded := slices.Concat(head, []byte("\n"), summaries)
	// JSON replaces the bytes of a path or a message that are not UTF-8, and such a result would not come back the same.
	if err != nil || failure != nil || bytes.Contains(encoded, []byte(`\ufffd`)) {
		return
	}
	c.store.Put(c.key(result.Target, task), encoded)
	if len(result.Findings)+len(result.Problems)+len(result.Cases) > 0 {
		return
	}
	if key := c.cleanKey(result.Target, task); key != "" {
		c.store.Put(key, encoded)
	}
}

func (c resultCache) key(target *project.Target, task policy.Task) string {
	return fmt.Sprint(target.Key, " ", task.Model, " ", c.proven)
}

// cleanKey is a second key, which outlasts changes to the parts of a file's imports that it does not use.
// Those changes move positions, so it is only for a result that has none but its summaries' sites.
// It is empty where it cannot help.
func (c resultCache) cleanKey(target *project.Target, task policy.Task) string {
	if c.store == nil || task.Job.Version == nil || len(target.Closure) < 2 {
		return ""
	}
	return fmt.Sprint("clean ", harness.Essence(task.Job, target), " ", task.Model)
}

// isRepeatable is false if another run might fare better: a problem without a place comes from a compiler that was
// missing or crashed, and how much is salvaged around a mistake depends on the rest of the batch.
func isRepeatable(unit *solc.Unit) bool {
	return !slices.ContainsFunc(unit.Problems, func(problem solc.Problem) bool {
		return problem.Span.Source == nil || problem.CompileError
	})
}
