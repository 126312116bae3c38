package solc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"solward/solc/compiler"
	"solward/solc/harness"
	"solward/solc/project"
)

// A run is one exchange with solc.
type run struct {
	program  *harness.Program
	pipeline pipeline
	version  *semver.Version
	allTrees bool
	// treesKnown is true if an earlier run of the same program has sent the trees, with the same ids.
	treesKnown bool
	// imports holds the trees that were not asked for because they are known. If it is nil and
	// importsKey is not, the trees that solc sent can be kept under that key.
	imports    *forest
	importsKey *[sha256.Size]byte
	answer
}

// An answer is solc's standard-JSON output.
type answer struct {
	Errors  []diagnostic `json:"errors"`
	Sources map[string]struct {
		ID  int            `json:"id"`
		AST jsontext.Value `json:"ast"`
	} `json:"sources"`
	Contracts map[string]map[string]artifact `json:"contracts"`
}

type diagnostic struct {
	Type     string `json:"type"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Formatted is all that some internal errors say.
	Formatted string     `json:"formattedMessage"`
	Location  location   `json:"sourceLocation"`
	Related   []location `json:"secondarySourceLocations"`
}

type location struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

type artifact struct {
	ABI    []jsontext.Value `json:"abi"`
	Layout struct {
		Storage []struct {
			Slot string `json:"slot"`
		} `json:"storage"`
	} `json:"storageLayout"`
	EVM struct {
		Creation  bytecode          `json:"bytecode"`
		Runtime   bytecode          `json:"deployedBytecode"`
		Selectors map[string]string `json:"methodIdentifiers"`
	} `json:"evm"`
}

type bytecode struct {
	Object     string                       `json:"object"`
	SourceMap  string                       `json:"sourceMap"`
	Links      map[string]map[string][]hole `json:"linkReferences"`
	Immutables map[string][]hole            `json:"immutableReferences"`
}

type hole struct {
	Start int `json:"start"`
}

// analysisRun asks solc for all that is left of the job: the trees and, if code is true, the bytecode.
func (c *compilation) analysisRun(ctx context.Context, code bool) (*run, error) {
	wanted := func(subject harness.Subject) bool { return code && c.includes(subject) }
	r := &run{program: harness.Build(harness.Request{Job: c.remaining, Version: c.version, Wanted: wanted, Changes: c.changes}), allTrees: true}
	if key, reusable := c.memory.importsKey(r.program, c.version); reusable {
		r.imports, r.importsKey = c.memory.recall(key), &key
	}
	return c.send(ctx, r)
}

// codeRun asks solc for the bytecode of some subjects, and gives it only the files that they need.
func (c *compilation) codeRun(ctx context.Context, changes harness.Changes, how pipeline, subjects ...harness.Subject) (*run, error) {
	program := harness.Build(harness.Request{
		Job: c.jobFor(subjects...), Version: cmp.Or(how.version, c.version), Changes: changes, ViaIR: how.ViaIR,
		Wanted: func(subject harness.Subject) bool { return slices.Contains(subjects, subject) },
	})
	return c.send(ctx, &run{program: program, pipeline: how})
}

func (c *compilation) jobFor(subjects ...harness.Subject) *project.Job {
	return c.remaining.Only(func(target *project.Target) bool {
		return slices.ContainsFunc(subjects, func(subject harness.Subject) bool { return subject.File == target.File })
	})
}

// wantsTree is true in a run for code alone only where the tree is needed to tell which immutable an id means.
func (r *run) wantsTree(source *harness.Source) bool {
	if r.allTrees {
		return source.Target || r.imports == nil
	}
	return !r.treesKnown && strings.Contains(source.Text, "immutable")
}

func (c *compilation) send(ctx context.Context, r *run) (*run, error) {
	r.version = cmp.Or(r.pipeline.version, c.version)
	input, err := json.Marshal(c.input(r), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	output, err := c.Pool.Run(ctx, r.version, input)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(output, &r.answer, lenient()); err != nil {
		return nil, &compiler.CrashError{Version: r.version, Cause: fmt.Sprintf("its output cannot be read: %.200s", err)}
	}
	r.Errors = slices.DeleteFunc(r.Errors, func(found diagnostic) bool { return found.Severity != "error" })
	for i, found := range r.Errors {
		r.Errors[i].Message, r.Errors[i].Formatted = r.program.InUsersNames(found.Message), r.program.InUsersNames(found.Formatted)
	}
	return r, nil
}

func (c *compilation) includes(subject harness.Subject) bool {
	return c.job.Contract == "" || subject.Contract != nil && subject.Contract.Name == c.job.Contract
}

// lenient skips two checks: old compilers copy any bytes into strings, and duplicates cost time to find.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

type object = map[string]any

func (c *compilation) input(r *run) object {
	sources, selection := object{}, map[string]map[string][]string{}
	for _, source := range r.program.Sources {
		sources[source.Name] = object{"content": source.Text}
		if r.wantsTree(source) {
			selection[source.Name] = map[string][]string{"": {"ast"}}
		}
	}
	if r.program.Prelude != "" {
		// Solc starts only from the sources of which something is asked.
		sources[harness.PreludeName], selection[harness.PreludeName] = object{"content": r.program.Prelude}, map[string][]string{"": {"ast"}}
	}
	for _, output := range r.program.Outputs {
		if selection[output.Source.Name] == nil {
			selection[output.Source.Name] = map[string][]string{}
		}
		selection[output.Source.Name][output.Name] = []string{
			"abi", "evm.methodIdentifiers",
			"evm.bytecode.object", "evm.bytecode.sourceMap", "evm.bytecode.linkReferences",
			"evm.deployedBytecode.object", "evm.deployedBytecode.sourceMap",
			"evm.deployedBytecode.linkReferences", "evm.deployedBytecode.immutableReferences",
		}
		if output.HasLayout() {
			// The base may be any constant expression, which only solc can work out.
			selection[output.Source.Name][output.Name] = append(selection[output.Source.Name][output.Name], "storageLayout")
		}
	}
	settings := object{"outputSelection": selection}
	if c.fork != "" {
		settings["evmVersion"] = c.fork
	}
	if project.Since(r.version, 8, 18) {
		// The metadata would hash every source for every contract.
		settings["metadata"] = object{"appendCBOR": false, "bytecodeHash": "none"}
	}
	r.pipeline.addTo(settings)
	return object{"language": "Solidity", "sources": sources, "settings": settings}
}

// source returns the program's source of the given name, or nil.
func (r *run) source(name string) *harness.Source {
	at, found := slices.BinarySearchFunc(r.program.Sources, name, func(source *harness.Source, name string) int {
		return strings.Compare(source.Name, name)
	})
	if !found {
		return nil
	}
	return r.program.Sources[at]
}
