package analyzers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"solward/analyzers/policy"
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

func (c resultCache) get(target *project.Target, task policy.Task) (policy.Result, bool) {
	key := c.key(target, task)
	stored, found := c.store.Get(key)
	if !found {
		if stored, found = c.store.Get(c.cleanKey(target, task)); found {
			c.store.Put(key, stored)
		}
	}
	result := policy.Result{Target: target}
	found = found && json.Unmarshal(stored, &result) == nil
	return result, found
}

func (c resultCache) put(result policy.Result, task policy.Task) {
	encoded, err := json.Marshal(result)
	// JSON replaces the bytes of a path or a message that are not UTF-8, and such a result would not come back the same.
	if err != nil || bytes.Contains(encoded, []byte(`\ufffd`)) {
		return
	}
	c.store.Put(c.key(result.Target, task), encoded)
	if len(result.Findings)+len(result.Problems) > 0 {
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
// Those changes move positions, so it is only for a result that has none. It is empty where it cannot help.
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
