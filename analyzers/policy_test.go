package analyzers

import (
	"strings"
	"testing"

	"solward/analyzers/policy/baseline"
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
