package analyzers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/policy/baseline"
	"solward/internal/cache"
	"solward/solc"
	"solward/solc/project"
	"solward/solc/solctest"
)

// plainRule stands in for the analysis, so that tests of the engine do not depend on a model. It reports each
// `delete` that a contract has or inherits. One in a function called latent counts only in a contract called Exposed.
func plainRule(unit *solc.Unit, model string) *Analysis {
	compiled := *unit
	compiled.Contracts = nil
	analysis := Analyse(&compiled, "")
	for _, contract := range unit.Contracts {
		if contract.Definition.Name == "Panics" {
			panic("boom")
		}
		for _, base := range contract.Definition.Bases {
			for node := range base.Walk() {
				function := node.Enclosing("FunctionDefinition")
				if node.Operator != "delete" || function.Name == "latent" && contract.Definition.Name != "Exposed" {
					continue
				}
				source := node.Span.Source
				kind, grade := formIn(contract.Definition)
				analysis.Findings = append(analysis.Findings, diag.Finding{
					Location: diag.LocationIn(source.Path, solc.NewMapper(source.Text), node.Span.Start, node.Span.End),
					Rule:     "reentrancy", Kind: kind, Severity: grade, Model: model, Contract: contract.Definition.Name,
				})
			}
		}
	}
	return analysis
}

// formIn returns the kind and grade that a contract asks for with a variable such as "uint theft_error".
func formIn(contract *solc.Node) (kind string, grade diag.Severity) {
	for _, member := range contract.Children {
		if kind, grade, found := strings.Cut(member.Name, "_"); found {
			return kind, diag.Severity(grade)
		}
	}
	return "plain", diag.Warning
}

// A bench is a project on disk with an engine and a cache of its own.
type bench struct {
	t        *testing.T
	dir      string
	engine   *Engine
	analysed atomic.Int32
}

func newBench(t *testing.T, files map[string]string) *bench {
	t.Helper()
	store, err := cache.Open(t.TempDir(), cache.DefaultLimit)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{t: t, dir: t.TempDir(), engine: NewEngine(solctest.Compiler(), store)}
	b.engine.analyse = func(unit *solc.Unit, model string) *Analysis {
		b.analysed.Add(1)
		return plainRule(unit, model)
	}
	for name, text := range files {
		b.write(name, text)
	}
	return b
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// write saves a file. A source gets a pragma on its first line.
func (b *bench) write(name, text string) {
	b.t.Helper()
	if strings.HasSuffix(name, ".sol") {
		text = "pragma solidity ^0.8.0; " + text
	}
	if err := os.MkdirAll(filepath.Dir(b.path(name)), 0o755); err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(b.path(name), []byte(text), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) remove(name string) {
	b.t.Helper()
	if err := os.Remove(b.path(name)); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) request(names ...string) Request {
	request := Request{Scope: policy.Scope{Snapshot: project.Disk(nil), Roots: []string{b.dir}}}
	for _, name := range names {
		request.Paths = append(request.Paths, b.path(name))
	}
	return request
}

// expect checks a path and compares the report, one line per item, with want.
func (b *bench) expect(name string, want ...string) *Report {
	b.t.Helper()
	report, err := b.engine.Check(b.t.Context(), b.request(name))
	if err != nil {
		b.t.Fatal(err)
	}
	if got := b.describe(report); !slices.Equal(got, want) {
		b.t.Errorf("check %s:\n got %q\nwant %q\nproblems: %v", name, got, want, report.Problems)
	}
	return report
}

func (b *bench) describe(report *Report) []string {
	name := func(path string) string {
		relative, _ := filepath.Rel(b.dir, path)
		return filepath.ToSlash(relative)
	}
	var lines []string
	for _, finding := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s", name(finding.Path), finding.Line, finding.Severity, finding.Rule))
	}
	for _, problem := range report.Problems {
		kind := map[bool]string{false: "problem", true: "accepted"}[problem.Accepted]
		lines = append(lines, fmt.Sprintf("%s:%d %s", name(problem.Path), problem.Line, kind))
	}
	for _, entry := range report.Stale {
		lines = append(lines, fmt.Sprintf("%s stale %s", name(entry.File), entry.Function))
	}
	return lines
}

// accept runs `solward baseline` on a path, and returns how many files it wrote.
func (b *bench) accept(name string) int {
	b.t.Helper()
	outcome, err := b.engine.Run(b.t.Context(), b.request(name))
	if err != nil {
		b.t.Fatal(err)
	}
	baselines, _ := outcome.Accept()
	for path, entries := range baselines {
		if err := baseline.Write(path, entries); err != nil {
			b.t.Fatal(err)
		}
	}
	return len(baselines)
}

// faulty returns a contract with one finding, on its second line.
func faulty(name string) string {
	return "contract " + name + " { uint x;\nfunction f() public { delete x; } }"
}

const (
	latentBase = "contract Base { uint x;\nfunction latent() public { delete x; } }"
	exposed    = `import "./Base.sol"; contract Exposed is Base {}`
)
