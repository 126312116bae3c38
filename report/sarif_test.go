package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/proof"
)

// officialSchema returns the OASIS schema, which go-sarif carries in a constant that it does not export.
func officialSchema(t *testing.T) gojsonschema.JSONLoader {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewBytesLoader(file[bytes.IndexByte(file, '`')+1 : bytes.LastIndexByte(file, '`')])
}

func TestSARIFIsValidAndComplete(t *testing.T) {
	text, schema := render(t, "sarif", sample(), source), officialSchema(t)
	for _, document := range []string{text, render(t, "sarif", &analyzers.Report{}, "")} {
		verdict, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(document))
		if err != nil || !verdict.Valid() {
			t.Fatal(err, verdict)
		}
	}
	log, err := sarif.FromString(text)
	if err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	result := run.Results[0]
	rule := run.Tool.Driver.Rules[result.RuleIndex]
	if *rule.ID != "reentrancy" || *rule.Help.Markdown == "" || result.PartialFingerprints["solward/v1"] != "ab:1" {
		t.Errorf("got rule %+v for result %+v", rule, result)
	}
	if len(result.PartialFingerprints) != 1 {
		t.Errorf("GitHub's own fingerprint is not left to it: %v", result.PartialFingerprints)
	}
	if uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "src/%C3%A9%20%231,V.sol" {
		t.Errorf("got URI %s", uri)
	}
	if step := result.CodeFlows[0].ThreadFlows[0].Locations[0].Location; *step.PhysicalLocation.Region.StartLine != 3 {
		t.Errorf("got step %+v", step)
	}
	if invocation := run.Invocations[0]; *invocation.ExecutionSuccessful || len(invocation.ToolExecutionNotifications) != 2 {
		t.Errorf("got invocation %+v", invocation)
	}
}

func TestSARIFShowsAProofAsTheFirstCodeFlow(t *testing.T) {
	report := sample()
	finding := &report.Findings[0]
	finding.Proof = &diag.Proof{
		Summary: "It pays twice.", Values: []proof.Value{{Name: "Ether", Before: "1", After: "2"}},
		Steps: []diag.ProofStep{{Location: finding.Location, Step: proof.Step{Text: "attacker calls `f()`."}}},
	}
	text := render(t, "sarif", report, source)
	if verdict, err := gojsonschema.Validate(officialSchema(t), gojsonschema.NewStringLoader(text)); err != nil || !verdict.Valid() {
		t.Fatal(err, verdict)
	}
	log, err := sarif.FromString(text)
	if err != nil {
		t.Fatal(err)
	}
	flow := log.Runs[0].Results[0].CodeFlows[0]
	if step := flow.ThreadFlows[0].Locations[0].Location; *flow.Message.Text != "It pays twice. Ether: 1 before, 2 after." || *step.Message.Text != "attacker calls `f()`." {
		t.Errorf("got %s", text)
	}
}

func TestSARIFKeepsTheGravestWithinGitHubsLimits(t *testing.T) {
	grave := diag.Finding{Severity: diag.Error, Related: make([]diag.Step, 2*maxSteps)}
	findings := append(slices.Repeat([]diag.Finding{{Severity: diag.Info}}, maxResults), grave)
	run := asSARIF(&analyzers.Report{Findings: findings}, Options{})["runs"].([]object)[0]
	results := run["results"].([]object)
	if len(results) != 25000 || results[0]["level"] != "error" || len(results[0]["relatedLocations"].([]object)) != 100 {
		t.Errorf("got %d results, starting with level %s", len(results), results[0]["level"])
	}
	for _, rule := range analyzers.AllRules() {
		if rule.Summary() == "" || len(rule.Summary()) > 1024 || rule.Page == "" {
			t.Errorf("GitHub needs help and a description of at most 1,024 characters for %s", rule.Name)
		}
	}
}

func TestSARIFMessageHoldsNoLinkOrPlaceholder(t *testing.T) {
	for text, want := range map[string]string{"a[i] {0}": "a[i] {{0}}", "[here](1)": `\[here\](1)`} {
		if got := sarifMessage(text)["text"]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
