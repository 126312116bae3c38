package detect

import (
	"regexp"
	"testing"

	"solward/analyzers/evm"
	"solward/analyzers/rules"
	"solward/analyzers/standards"
	"solward/models/intent"
	"solward/solc"
	"solward/solc/solctest"
)

// example compiles the first or the second example of an intent's page.
func example(t *testing.T, of intent.Intent, index int) *solc.Contract {
	t.Helper()
	return solctest.Source(t, regexp.MustCompile("(?s)```solidity\n(.*?)```").FindAllStringSubmatch(rules.Named(of.Rule()).Page, -1)[index][1]).Contracts[0]
}

func TestAnIntentLinksItsSetter(t *testing.T) {
	related := Candidates(evm.Analyse(example(t, intent.Fee, 0)), rules.All).Strongest(intent.Fee).Related
	if len(related) != 1 || related[0].Span.Text() != "fee = percent" {
		t.Errorf("the related steps are %v", related)
	}
}

func TestAMintRaisesTheScoreAndDrivesIt(t *testing.T) {
	model, err := intentModel()
	if err != nil {
		t.Fatal(err)
	}
	bad, good := Read(example(t, intent.Mint, 0).Definition), Read(example(t, intent.Mint, 1).Definition)
	minting, fixed := model.Predict(bad.Functions), model.Predict(good.Functions)
	if minting.Scores[intent.Mint] <= fixed.Scores[intent.Mint] {
		t.Errorf("the scores are %.2f with a mint and %.2f without", minting.Scores[intent.Mint], fixed.Scores[intent.Mint])
	}
	if name := bad.Places[minting.Driver(intent.Mint)].Name; name != "sync" {
		t.Errorf("the score rests on %s", name)
	}
}

func TestATransferThatCannotBeFollowedIsLeftToTheModel(t *testing.T) {
	contract := evm.Analyse(example(t, intent.Blacklist, 0))
	*contract.Entry(standards.TransferSelector) = evm.Entry{Contract: contract, HasSelector: true, Selector: standards.TransferSelector, Err: evm.ErrBudget}
	verdicts, err := Candidates(contract, rules.All).scoreIntents()
	if err != nil || len(verdicts) != 1 {
		t.Fatalf("got %v, %v", verdicts, err)
	}
	if got := verdicts[0].Candidate; got.Rule.Name != intent.Blacklist.Rule() || got.Event != nil || got.Function == nil {
		t.Errorf("the verdict is %s, on %v: %s", got.Rule.Name, got.Function, got.Message)
	}
}
