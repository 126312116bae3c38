package intents_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/intents"
	"solward/models/intent"
	"solward/solc"
	"solward/solc/solctest"
)

func intentFindings(t *testing.T, unit *solc.Unit) []diag.Finding {
	t.Helper()
	analysis := analyzers.Analyse(unit, "")
	for _, problem := range analysis.Problems {
		t.Errorf("%s:%d: %s", problem.Path, problem.Line, problem.Message)
	}
	return slices.DeleteFunc(analysis.Findings, func(f diag.Finding) bool { return !strings.HasPrefix(f.Rule, "intent-") })
}

// A marker gives the severity, the rule and part of the message of a finding on its line or, if it stands alone, on the next.
var marker = regexp.MustCompile(`^(.*?)// (info|warning) (intent-[a-z-]+): (.*)`)

func TestFixtures(t *testing.T) {
	for _, unit := range solctest.Dir(t, "testdata") {
		findings := intentFindings(t, unit)
		for _, source := range unit.Sources {
			for index, text := range strings.Split(source.Text, "\n") {
				want, line := marker.FindStringSubmatch(text), index+1
				if want == nil {
					continue
				}
				if strings.TrimSpace(want[1]) == "" {
					line++
				}
				found := slices.IndexFunc(findings, func(f diag.Finding) bool {
					return f.Path == source.Path && f.Line == line && string(f.Severity) == want[2] && f.Rule == want[3] && strings.Contains(f.Message, want[4])
				})
				if found < 0 {
					t.Errorf("%s:%d: no %s %s: %s", filepath.Base(source.Path), line, want[2], want[3], want[4])
					continue
				}
				findings = slices.Delete(findings, found, found+1)
			}
		}
		for _, f := range findings {
			t.Errorf("%s:%d: unexpected %s %s in %s: %s", filepath.Base(f.Path), f.Line, f.Severity, f.Rule, f.Contract, f.Message)
		}
	}
}

var example = regexp.MustCompile("(?s)```solidity\n(.*?)```")

func TestPagesShowWhatIsReported(t *testing.T) {
	for each := range intent.Count {
		examples := example.FindAllStringSubmatch(intents.Page(each), -1)
		if len(examples) != 2 {
			t.Fatalf("the page of %s has %d examples", each, len(examples))
		}
		bad := intentFindings(t, solctest.Source(t, examples[0][1]))
		if len(bad) != 1 || bad[0].Rule != each.Rule() {
			t.Errorf("the bad example of %s gives %v", each, bad)
		}
		if good := intentFindings(t, solctest.Source(t, examples[1][1])); len(good) > 0 {
			t.Errorf("the good example of %s gives %v", each, good)
		}
	}
}

func TestAFindingLinksItsSetter(t *testing.T) {
	text := example.FindStringSubmatch(intents.Page(intent.Fee))[1]
	related := intentFindings(t, solctest.Source(t, text))[0].Related
	if len(related) != 1 || text[related[0].Start:related[0].End] != "fee = percent" {
		t.Errorf("the related steps are %v", related)
	}
}

func TestBareBytecodeShowsTheSameIntents(t *testing.T) {
	held := func(compiled *solc.Contract) map[intent.Intent]bool {
		endangers := map[intent.Intent]bool{}
		for _, evidence := range intents.Strongest(intents.Gather(evm.Analyse(compiled))) {
			if evidence.Holds() {
				endangers[evidence.Intent] = evidence.Endangers()
			}
		}
		return endangers
	}
	for each := range intent.Count {
		for _, source := range example.FindAllStringSubmatch(intents.Page(each), -1) {
			compiled := solctest.Source(t, source[1]).Contracts[0]
			bare := &solc.Contract{Runtime: &solc.Code{Bytes: compiled.Runtime.Bytes}}
			if got, want := held(bare), held(compiled); !maps.Equal(got, want) {
				t.Errorf("an example of %s shows %v without source, and %v with it", each, got, want)
			}
		}
	}
}

func TestAMintRaisesTheScoreAndDrivesIt(t *testing.T) {
	model, err := intent.Load(intent.Embedded(), intent.V2)
	if err != nil {
		t.Fatal(err)
	}
	examples := example.FindAllStringSubmatch(intents.Page(intent.Mint), -1)
	bad, good := intents.Read(solctest.Source(t, examples[0][1]).Contracts[0].Definition), intents.Read(solctest.Source(t, examples[1][1]).Contracts[0].Definition)
	minting, fixed := model.Predict(bad.Functions), model.Predict(good.Functions)
	if minting.Scores[intent.Mint] <= fixed.Scores[intent.Mint] {
		t.Errorf("the scores are %.2f with a mint and %.2f without", minting.Scores[intent.Mint], fixed.Scores[intent.Mint])
	}
	if name := bad.Places[minting.Driver(intent.Mint)].Name; name != "sync" {
		t.Errorf("the score rests on %s", name)
	}
}

func TestATransferThatCannotBeFollowedIsLeftToTheModel(t *testing.T) {
	compiled := solctest.Source(t, example.FindStringSubmatch(intents.Page(intent.Blacklist))[1]).Contracts[0]
	contract := evm.Analyse(compiled)
	transfer := contract.Entry(evm.SelectorTransfer)
	*transfer = evm.Entry{Contract: contract, HasSelector: true, Selector: evm.SelectorTransfer, Err: evm.ErrBudget}
	verdicts, err := intents.Judge(contract)
	if err != nil || len(verdicts) != 1 {
		t.Fatalf("got %v, %v", verdicts, err)
	}
	if got := verdicts[0]; got.Intent != intent.Blacklist || got.Effect != nil || got.Function == nil {
		t.Errorf("the verdict is %s, on %v: %s", got.Intent, got.Function, got.Message)
	}
}
