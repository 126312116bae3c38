package analyzers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"solward/solc"
	"solward/solc/project"
)

func TestInheritedFaultIsReportedOnce(t *testing.T) {
	b := newBench(t, map[string]string{
		"Base.sol": faulty("Base"),
		"A.sol":    `import "./Base.sol"; contract A is Base {}`,
		// Another solward.toml makes another job.
		"sub/solward.toml": `model = "vqc"`,
		"sub/B.sol":        `import "../Base.sol"; contract B is Base {}`,
	})
	b.expect(".", "Base.sol:2 warning reentrancy")
	b.expect("A.sol", "Base.sol:2 warning reentrancy")
}

func TestCacheFollowsTheFileThatRevealsAFinding(t *testing.T) {
	b := newBench(t, map[string]string{"Base.sol": latentBase, "D.sol": exposed, "Other.sol": "contract Other {}"})
	for _, step := range []struct {
		edit     func()
		want     []string
		analysed int32
	}{
		{func() {}, []string{"Base.sol:2 warning reentrancy"}, 3},
		{func() {}, []string{"Base.sol:2 warning reentrancy"}, 0},
		{func() { b.write("Base.sol", "\n"+latentBase) }, []string{"Base.sol:3 warning reentrancy"}, 2},
		{func() { b.write("solward.toml", "rules.reentrancy = 'error'") }, []string{"Base.sol:3 error reentrancy"}, 0},
		{func() { b.write("D.sol", strings.ReplaceAll(exposed, "Exposed", "Safe")) }, nil, 1},
		{func() { b.write("solward.toml", "model = 'vqc'") }, nil, 3},
	} {
		step.edit()
		b.expect(".", step.want...)
		if got := b.analysed.Swap(0); got != step.analysed {
			t.Errorf("analysed %d files on the way to %q, want %d", got, step.want, step.analysed)
		}
	}
}

func TestCachedAndFreshResultsAgree(t *testing.T) {
	b := newBench(t, nil)
	fresh := NewEngine(b.engine.compiler, nil)
	fresh.analyse = plainRule
	versions := map[string][]string{
		"one/Base.sol": {latentBase, "\n" + latentBase, "contract Base {}", "contract Base {"},
		"two/Base.sol": {faulty("Base"), latentBase, "contract Base { function g() public { half } }"},
		"D.sol": {
			`import "base/Base.sol"; contract Exposed is Base {}`, `import "base/Base.sol"; contract Safe is Base {}`,
			`import "./two/Base.sol"; contract Exposed is Base {}`, `import "./Missing.sol";`,
		},
		"remappings.txt": {"base/=one/", "base/=two/", ""},
		"solward.toml":   {"", "remappings = ['base/=two/']", "model = 'vqc'", "exclude = ['one']"},
	}
	names := []string{"one/Base.sol", "two/Base.sol", "D.sol", "remappings.txt", "solward.toml"}
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range names {
			b.write(name, rapid.SampledFrom(versions[name]).Draw(t, name))
		}
		// The cache outlives each round, so it holds the results of all earlier states of the project.
		path := rapid.SampledFrom([]string{".", "D.sol", "two"}).Draw(t, "path")
		cached, _ := b.engine.Check(b.t.Context(), b.request(path))
		want, _ := fresh.Check(b.t.Context(), b.request(path))
		if diff := cmp.Diff(want, cached); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPanicIsAProblemOfOneFileAndIsNotCached(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A"), "P.sol": faulty("Panics")})
	for range 2 {
		b.expect(".", "A.sol:2 warning reentrancy", "P.sol:0 problem")
	}
	if got := b.analysed.Load(); got != 3 {
		t.Errorf("analysed %d times, want 3", got)
	}
}

func TestWrongPathsNeverPassAsClean(t *testing.T) {
	b := newBench(t, map[string]string{
		"docs/a.txt": "", "old/A.sol": faulty("A"), "solward.toml": "exclude = ['old']",
	})
	for path, cause := range map[string]string{
		"Typo.sol": "no such file", "docs": "no Solidity files", "docs/a.txt": "not a Solidity file",
		"old": "`exclude`", "old/A.sol": "excludes this file",
	} {
		if report := b.expect(path, path+":0 problem"); !strings.Contains(fmt.Sprint(report.Problems), cause) {
			t.Errorf("%s: got %v, want %q", path, report.Problems, cause)
		}
		if b.accept(path) != 0 {
			t.Errorf("%s: wrote a baseline", path)
		}
	}
}

func TestSettings(t *testing.T) {
	b := newBench(t, map[string]string{"src/A.sol": faulty("A"), "src/old/B.sol": faulty("B"), "test/T.sol": faulty("T")})
	const inA, inB, inT = "src/A.sol:2 warning reentrancy", "src/old/B.sol:2 warning reentrancy", "test/T.sol:2 warning reentrancy"
	for text, want := range map[string][]string{
		"":                                      {inA, inB},
		"exclude = ['src/old']":                 {inA},
		"include = ['src/old', 'test']":         {inB, inT},
		"include = ['src/old', 'typo']":         {inB, "solward.toml:0 problem"},
		"[rules]\nreentrancy = 'off'":           nil,
		"exclude = ['src/old']\nsol = '0.8.30'": {inA, "solward.toml:2 problem"},
	} {
		b.write("solward.toml", text)
		b.expect(".", want...)
	}
}

func TestSettingsFileInAnotherLetterCase(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A"), "Solward.toml": "rules.reentrancy = 'error'"})
	b.expect(".", "A.sol:2 error reentrancy")
}

func TestInspectAgreesWithCheck(t *testing.T) {
	b := newBench(t, map[string]string{
		"Base.sol": latentBase, "D.sol": exposed, "Old.sol": faulty("Old"), "Gone.sol": faulty("Gone"),
	})
	b.accept("Old.sol")
	b.write("solward.toml", "exclude = ['Gone.sol']\n[rules]\nreentrancy = 'error'")
	for name, want := range map[string][]string{"D.sol": {"Base.sol:2 error reentrancy"}, "Old.sol": nil, "Gone.sol": nil} {
		inspection, err := b.engine.Inspect(t.Context(), project.Disk(nil), []string{b.dir}, b.path(name))
		if err != nil {
			t.Fatal(err)
		}
		if got := b.describe(inspection.Report); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
		if name != "Gone.sol" {
			b.expect(name, want...)
		}
	}
}

func TestCancelledCheckDoesNotWaitForTheAnalysis(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A")})
	ctx, cancel := context.WithCancel(t.Context())
	b.engine.results = nil
	b.engine.analyse = func(*solc.Unit, string) *Analysis {
		cancel()
		<-t.Context().Done()
		return &Analysis{}
	}
	if _, err := b.engine.Check(ctx, b.request(".")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFaultOfADependencyNamesItsFunction(t *testing.T) {
	b := newBench(t, map[string]string{
		"node_modules/dep/Base.sol": "contract Base { function a(address to) public { to.call(''); } function b(address to) public { to.call(''); } }",
		"Own.sol":                   `import "dep/Base.sol"; contract Own is Base {}`,
	})
	b.engine.analyse = Analyse
	report := b.expect(".", "Own.sol:1 warning unchecked-call", "Own.sol:1 warning unchecked-call")
	for index, finding := range report.Findings {
		if want := "Own." + "ab"[index:index+1]; finding.Contract+"."+finding.Function != want {
			t.Errorf("got %s.%s, want %s", finding.Contract, finding.Function, want)
		}
	}
}

func TestFaultOfADependencyIsNotProvenByItsNeighbour(t *testing.T) {
	b := newBench(t, map[string]string{
		"node_modules/dep/Base.sol": `contract Base { uint x;
			function a(address to) public { x++; to.call(''); }
			function b(address to) public { require(x > 1e9); x++; to.call(''); } }`,
		"Own.sol": `import "dep/Base.sol"; contract Own is Base {}`,
	})
	b.engine.analyse = Analyse
	request := b.request(".")
	request.Prove = true
	report, err := b.engine.Check(t.Context(), request)
	if err != nil || len(report.Findings) != 2 || report.Findings[0].Proof == nil || report.Findings[1].Proof != nil {
		t.Errorf("want a proof for a and none for b, got %+v, %v", report, err)
	}
}
