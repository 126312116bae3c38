package analyzers

import (
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/intents"
	"solward/models/intent"
)

func (a *Analysis) addIntents(contract *evm.Contract) error {
	verdicts, err := intents.Judge(contract)
	for _, verdict := range verdicts {
		evidence, model := verdict.Influences()
		finding := diag.Finding{
			Rule: verdict.Intent.Rule(), Severity: diag.Info, Confidence: verdict.Confidence, Model: verdict.Model, Message: verdict.Message,
			Influences: []diag.Influence{{Name: "evidence in the bytecode", Effect: evidence}, {Name: "the model's reading of the source", Effect: model}},
		}
		// A guess of the model alone never fails a build.
		if verdict.Effect != nil && verdict.Endangers() {
			finding.Severity = diag.Warning
		}
		a.addFinding(finding, contract, verdict.Position, verdict.Related)
	}
	return err
}

func intentRules() (infos []RuleInfo) {
	for each := range intent.Count {
		page := intents.Page(each)
		info := RuleInfo{Name: each.Rule(), Severity: diag.Info, Summary: strings.Split(page, "\n")[2], Page: page}
		if each == intent.Honeypot {
			info.Severity = diag.Warning
		}
		infos = append(infos, info)
	}
	return infos
}
