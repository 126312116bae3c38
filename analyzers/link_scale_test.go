package analyzers

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"solward/analyzers/policy"
	"solward/solc/project"
	"solward/solc/solctest"
)

var protocolNames = regexp.MustCompile(`\b(I?Coin|I?Roll|IHook|Bank|Gate|Payroll|Types)\b`)

// linker checks a project of some copies of one protocol, whose functions have the same names in all. It returns how long
// that took, and a function that links the results afresh.
func linker(t testing.TB, copies int) (time.Duration, func()) {
	root, files := t.TempDir(), map[string]string{}
	for i := range copies {
		for name, texts := range versions {
			text := texts[0]
			if name != "Types.sol" {
				text = `import "./Types.sol"; ` + text
			}
			// One function of its own keeps each interface apart from its copies.
			text = regexp.MustCompile(`\b(reward|size)\b`).ReplaceAllString(text, fmt.Sprint("${1}", i))
			if rename := fmt.Sprint("${1}", i); texts[0] != "" {
				files[filepath.Join(root, protocolNames.ReplaceAllString(name, rename))] = "pragma solidity ^0.8.20; " + protocolNames.ReplaceAllString(text, rename)
			}
		}
	}
	engine, started := NewEngine(solctest.Compiler(), nil), time.Now()
	request := Request{Scope: policy.Scope{Snapshot: project.InMemory(files), Roots: []string{root}, Paths: []string{root}}}
	cold := engine.newState(policy.Select(request.Scope, Names()), request)
	results := cold.gather(t.Context(), cold.Plan(engine.Plan), everything)
	return time.Since(started), func() {
		warm, loops := engine.newState(cold.Selection, request), 0
		warm.results = cold.results
		for _, result := range warm.link(t.Context(), results) {
			for _, finding := range result.Findings {
				if finding.Rule == "gas-dos" {
					loops++
				}
			}
		}
		if loops != copies {
			t.Fatalf("linking found %d loops in %d copies", loops, copies)
		}
	}
}

func TestLinkingGrowsLinearly(t *testing.T) {
	_, few := linker(t, 3)
	_, many := linker(t, 30)
	if small, large := testing.AllocsPerRun(1, few), testing.AllocsPerRun(1, many); large > 11*small {
		t.Errorf("ten times the contracts take %.1f times the allocations", large/small)
	}
}

func BenchmarkLink(b *testing.B) {
	for _, copies := range []int{20, 200} {
		b.Run(fmt.Sprint(5*copies, " contracts"), func(b *testing.B) {
			cold, link := linker(b, copies)
			for b.Loop() {
				link()
			}
			b.ReportMetric(float64(cold.Milliseconds()), "ms-to-compile-and-analyse")
		})
	}
}
