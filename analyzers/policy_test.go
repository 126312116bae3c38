package analyzers

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"solward/analyzers/policy"
	"solward/analyzers/policy/baseline"
	"solward/solc/project"
)

func TestComments(t *testing.T) {
	b := newBench(t, nil)
	const found, unused, mistaken = "A.sol:4 warning reentrancy", "A.sol:3 info unused-suppression", "A.sol:3 warning unused-suppression"
	for comment, want := range map[string][]string{
		"solward-disable-next-line reentrancy -- ours":  nil,
		"solward-disable-next-line":                     nil,
		"solward-disable-function reentrancy":           nil,
		"solward-disable-next-line reentrancy, gas-dos": {unused},
		"solward-disable-line reentrancy":               {unused, found},
		"solward-disable-next-line reentrency":          {mistaken, found},
		"solward-disable-next-line reentrancy, gas-dso": {mistaken, found},
		"solward-disable-next-line : gas-dos":           {unused, found},
		"Solward-Disable-Next-Line Reentrancy":          nil,
		"slither-disable-next-line timestamp all good":  {found},
		"solward-disable-start":                         {mistaken, found},
		"slither-disable-next-line reentrancy-eth,x":    nil,
		"slither-disable-start all":                     nil,
		"slither-disable-next-line timestamp":           {found},
	} {
		b.write("A.sol", "contract A { uint x;\nfunction f() public {\n// "+comment+"\ndelete x;\n} }")
		b.expect(".", want...)
	}
	b.write("A.sol", "contract A { uint x;\n// slither-disable-next-line reentrancy-no-eth\nfunction f() public {\ndelete x;\n} }")
	b.expect(".")
}

func TestCommentIsUnusedOnlyIfAllImportersWereSeen(t *testing.T) {
	b := newBench(t, map[string]string{"Base.sol": latentBase + " // solward-disable-line reentrancy", "D.sol": exposed})
	b.expect(".")
	b.expect("Base.sol")
	b.write("D.sol", exposed+` import "./Missing.sol";`)
	b.expect(".", "D.sol:1 problem")
	b.remove("D.sol")
	b.expect("Base.sol", "Base.sol:2 info unused-suppression")
}

func TestBaselineFollowsTheCode(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A")})
	fingerprint := b.expect(".", "A.sol:2 warning reentrancy").Findings[0].Fingerprint
	reformatted := "\r\n\r\ncontract A {\r\n\tuint x;\r\n\tfunction f()\r\n\tpublic {\r\n delete /* it */ x ;\r\n}\r\n}"
	b.write("A.sol", reformatted)
	if got := b.expect(".", "A.sol:7 warning reentrancy").Findings[0].Fingerprint; got != fingerprint {
		t.Errorf("formatting changed the fingerprint from %s to %s", fingerprint, got)
	}
	b.accept(".")
	b.write("A.sol", faulty("A"))
	b.expect(".")

	b.write("A.sol", strings.Replace(faulty("A"), "delete x;", "delete x;\ndelete x;", 1))
	b.expect(".", "A.sol:3 warning reentrancy")

	b.write("A.sol", faulty("A"))
	b.write("src/B.sol", faulty("B"))
	b.expect(".", "src/B.sol:2 warning reentrancy")
	b.remove("A.sol")
	b.expect(".")
	b.expect("src/B.sol")

	b.write("src/B.sol", "contract B {}")
	b.expect(".", "A.sol stale f")
	b.accept(".")
	b.expect(".")
}

func TestBaselineKeepsWhatWasNotAnalysed(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A"), "Base.sol": latentBase, "D.sol": exposed})
	b.accept(".")
	b.expect("Base.sol")
	b.accept("Base.sol")
	b.write("A.sol", `import "./Missing.sol"; `+faulty("A"))
	b.expect(".", "A.sol:1 problem")
	b.accept(".")
	b.expect(".", "A.sol:1 problem")
	b.write("A.sol", strings.Replace(faulty("A"), "delete", "half delete", 1))
	b.accept(".")
	b.expect(".", "A.sol:2 accepted")
	b.accept(".")
	b.write("A.sol", faulty("A"))
	b.accept("D.sol")
	if report := b.expect(".", "A.sol stale f"); report.Baselined != 2 {
		t.Errorf("%d findings are in the baseline, want 2", report.Baselined)
	}
}

func TestBrokenBaselineIsAProblemAndStaysAsItIs(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": faulty("A"), baseline.FileName: `{"version": 1, "entries": [`})
	b.expect(".", "A.sol:2 warning reentrancy", baseline.FileName+":0 problem")
	if b.accept(".") != 0 {
		t.Error("the broken baseline was replaced")
	}
}

func TestSkippedFunctionCanBeAccepted(t *testing.T) {
	const broken = "contract A {\n%\nfunction f() public {\nunknown();\n} }"
	b := newBench(t, map[string]string{"A.sol": strings.Replace(broken, "%", "// solward-disable-next-line not-analysed", 1)})
	b.expect(".", "A.sol:4 accepted")
	b.write("A.sol", strings.Replace(broken, "%", "", 1))
	b.expect(".", "A.sol:4 problem")
	b.accept(".")
	b.expect(".", "A.sol:4 accepted")
	b.write("A.sol", strings.NewReplacer("%", "", "unknown", "another").Replace(broken))
	b.expect(".", "A.sol:4 problem")
}

// graded returns a contract whose one finding has a kind and a grade, as in "theft_error".
func graded(form string) string {
	return strings.Replace(faulty("A"), "uint x;", "uint x; uint "+form+";", 1)
}

func heirOfA(name, form string) string {
	return `import "./A.sol"; contract ` + name + " is A { uint " + form + "; }"
}

// asVersion1 rewrites the baseline as the first release wrote it.
func (b *bench) asVersion1() {
	b.t.Helper()
	text, err := os.ReadFile(b.path(baseline.FileName))
	if err != nil {
		b.t.Fatal(err)
	}
	text = regexp.MustCompile(`.*"(kind|grade|inherited)".*\n`).ReplaceAll(text, nil)
	b.write(baseline.FileName, strings.Replace(string(text), `"version": 2`, `"version": 1`, 1))
}

func TestAcceptedFindingHidesNoWorseOne(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": graded("theft_warning")})
	b.accept(".")
	for form, want := range map[string][]string{
		"theft_info":    nil,
		"theft_warning": nil,
		"theft_error":   {"A.sol:2 error reentrancy", "A.sol stale f"},
		"other_info":    {"A.sol:2 info reentrancy", "A.sol stale f"},
	} {
		b.write("A.sol", graded(form))
		b.expect(".", want...)
	}
	// A level in solward.toml neither revives the accepted finding nor masks a worse one.
	b.write("solward.toml", "rules.reentrancy = 'error'")
	b.write("A.sol", graded("theft_warning"))
	b.expect(".")
	b.accept(".")
	b.write("A.sol", graded("theft_error"))
	b.expect(".", "A.sol:2 error reentrancy", "A.sol stale f")
}

func TestAcceptedFindingHidesNoOtherKindInAnHeir(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": graded("theft_error")})
	b.accept(".")
	b.write("B.sol", heirOfA("B", "other_warning"))
	b.expect(".", "A.sol:2 warning reentrancy")
	b.accept(".")
	for _, path := range []string{".", "A.sol", "B.sol"} {
		b.expect(path)
	}
}

func TestAcceptedFaultOfADependencyHidesNoOther(t *testing.T) {
	const own = `import "dep/Base.sol"; contract Own is Base { function %s(address) public override {} }`
	b := newBench(t, map[string]string{
		"node_modules/dep/Base.sol": "contract Base { function a(address to) public virtual { to.call(''); } function b(address to) public virtual { to.call(''); } }",
		"Own.sol":                   fmt.Sprintf(own, "a"),
	})
	b.engine.analyse = Analyse
	b.accept(".")
	b.write("Own.sol", fmt.Sprintf(own, "b"))
	if report, err := b.engine.Check(t.Context(), b.request(".")); err != nil || len(report.Findings) == 0 || report.Findings[0].Function != "a" {
		t.Errorf("want a finding in a, got %+v, %v", report, err)
	}
}

func TestVersion1BaselineGoesOnAccepting(t *testing.T) {
	b := newBench(t, map[string]string{"A.sol": graded("theft_info"), "C.sol": faulty("C"), "Fine.sol": "contract Fine {}"})
	b.accept(".")
	b.asVersion1()
	heir := heirOfA("B", "other_error")
	b.write("B.sol", heir)
	b.expect(".")

	for name, hide := range map[string]func() string{
		"one file":    func() string { return "A.sol" },
		"broken heir": func() string { b.write("B.sol", heir+`import "./Missing.sol";`); return "." },
		"broken file": func() string { b.write("C.sol", `import "./Missing.sol";`+faulty("C")); return "." },
		"excluded":    func() string { b.write("solward.toml", "exclude = ['A.sol', 'C.sol']"); return "." },
		"rule off":    func() string { b.write("solward.toml", "rules.reentrancy = 'off'"); return "." },
	} {
		if b.accept(hide()) != 1 {
			t.Fatalf("%s: no baseline was written", name)
		}
		b.write("B.sol", heir)
		b.write("C.sol", faulty("C"))
		b.write("solward.toml", "")
		if report := b.expect("."); report.Baselined != 2 {
			t.Errorf("%s: %d findings are accepted, want 2", name, report.Baselined)
		}
	}

	// Once all is analysed, the entries get their kinds and grades.
	b.accept(".")
	b.write("A.sol", graded("theft_warning"))
	b.expect(".", "A.sol:2 warning reentrancy", "A.sol stale f")
}

func TestOldFindingHidesNoWorseOne(t *testing.T) {
	b := newBench(t, nil)
	before := b.request(".").Scope
	before.Snapshot = project.Disk(map[string]string{b.path("A.sol"): "pragma solidity ^0.8.0; " + graded("theft_warning")})
	for form, want := range map[string]int{"theft_info": 0, "theft_warning": 0, "theft_error": 1, "other_info": 1} {
		b.write("A.sol", graded(form))
		request := b.request(".")
		request.Base, request.OnlyNew = func() *policy.Selection { return policy.Select(before, Names()) }, true
		if report, err := b.engine.Check(t.Context(), request); err != nil || len(report.Findings) != want || report.Old != 1-want {
			t.Errorf("%s: got %+v, %v", form, report, err)
		}
	}
}
