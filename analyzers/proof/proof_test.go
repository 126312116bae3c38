package proof_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
	"solward/solc"
	"solward/solc/solctest"
)

func TestFaultsGetTheShortestProof(t *testing.T) {
	for _, f := range faults(t) {
		t.Run(f.name, func(t *testing.T) {
			finding := proveSource(t, f.faulty, f.rule)
			if finding.Proof == nil {
				t.Fatalf("not confirmed: %s", finding.Unproven)
			}
			lines := strings.Join(finding.Proof.Lines(), "\n")
			t.Log(lines)
			if !strings.Contains(finding.Proof.Summary, f.summary) || len(finding.Proof.Steps) > f.steps {
				t.Errorf("want at most %d steps, and %q", f.steps, f.summary)
			}
			if again := proveSource(t, f.faulty, f.rule); !reflect.DeepEqual(again.Proof, finding.Proof) {
				t.Errorf("a second search gives:\n%s", strings.Join(again.Proof.Lines(), "\n"))
			}
		})
	}
}

// The rules find no candidate in a fixed twin, so this test accuses each of its events that is like the faulty one.
func TestFixedTwinsAreNeverConfirmed(t *testing.T) {
	for _, f := range faults(t) {
		t.Run(f.name, func(t *testing.T) {
			analysis := analyzers.Analyse(solctest.Source(t, f.faulty), "evidence")
			finding := proveSource(t, f.faulty, f.rule)
			model := analysis.Candidates[slices.IndexFunc(analysis.Candidates, func(c *rule.Candidate) bool {
				return c.Rule.Name == f.rule && c.Dropped == "" && c.Span.Start == finding.Start
			})]
			unit := solctest.Source(t, f.fixed)
			link := func(context.Context, *solc.Node) *solc.Contract { return unit.Contracts[0] }
			for _, accused := range model.Accusation().In(facts.Of(evm.Analyse(unit.Contracts[len(unit.Contracts)-1]))) {
				task := accused.Prepare()
				task.Budget /= 4
				result, err := task.Run(t.Context(), link)
				if err != nil || result.Proof != nil || strings.Contains(result.Reason, "internal error") {
					t.Errorf("got %+v, %q, %v", result.Proof, result.Reason, err)
				}
				t.Log(result.Reason)
			}
		})
	}
}

// takeover is a contract with a plain fault, and room for something more in its constructor, its setter and its body.
func takeover(constructor, setter, members string) string {
	return fmt.Sprintf(`pragma solidity ^0.8.31;
contract Owned {
    address owner = msg.sender;
    constructor(uint256 seed) { %s }
    function handOver(address to) external { %s owner = to; }
    function collect() external { require(msg.sender == owner); payable(owner).transfer(1); }
    %s
}`, constructor, setter, members)
}

func TestHardInput(t *testing.T) {
	tests := []struct{ name, source, reason string }{
		{"reverting constructor", takeover("require(keccak256(abi.encode(seed)) == 0, \"a `secret`\\n\");", "", ""), "the constructor reverts with `\"a 'secret'\\n\"` for all"},
		{"endless constructor", takeover("while (seed == seed) {}", "", ""), "the constructor fails: it does not end within the step limit"},
		{"endless function", takeover("", "for (uint256 i; i != 1; ) { unchecked { i += 2; } }", ""), "call sequences got through `handOver`"},
		{"endless hashing", takeover("", "assembly { for {} gt(gas(), 0) {} { pop(keccak256(0, 1000000)) } }", ""), "call sequences got through `handOver`"},
		{"huge argument elsewhere", takeover("", "", "function fill(uint256[2**26] calldata) external payable {}"), ""},
		{"abstract contract", strings.Replace(takeover("", "", ""), "contract", "abstract contract", 1), "`Owned` cannot be deployed on its own"},
		{"code over the size limit", takeover("", "", `string public constant TEXT = "`+strings.Repeat("x", 60_000)+`";`), ""},
		{"newest opcodes", takeover("assembly { mcopy(0, 32, clz(seed)) tstore(0, blobbasefee()) }", "", ""), ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finding := proveSource(t, test.source, "access-control")
			if (finding.Proof != nil) != (test.reason == "") || !strings.Contains(finding.Unproven, test.reason) {
				t.Errorf("got the reason %q, want %q", finding.Unproven, test.reason)
			}
			if confirmed := strings.HasSuffix(finding.Message, "Confirmed by execution."); confirmed != (finding.Proof != nil) {
				t.Errorf("the message is %q", finding.Message)
			}
		})
	}
}

func trialOf(t *testing.T, source string) *analyzers.Trial {
	t.Helper()
	analysis := analyzers.Analyse(solctest.Source(t, source), "evidence")
	return analysis.Trial(analysis.Findings[0])
}

func TestKeyFollowsTheCodeAlone(t *testing.T) {
	key := trialOf(t, takeover("", "", "")).Key()
	if trialOf(t, "// A comment.\n\n"+takeover("", "/* another */", "")).Key() != key {
		t.Error("a comment changes the key")
	}
	if trialOf(t, takeover("require(seed > 5);", "", "")).Key() == key {
		t.Error("a new constructor leaves the key as it was")
	}
}

func TestCancelledSearchHasNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := trialOf(t, takeover("", "", "")).Run(ctx); !errors.Is(err, context.Canceled) || result.Result != (proof.Result{}) {
		t.Errorf("got %+v, %v", result, err)
	}
}
