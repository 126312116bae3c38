package weakness

import (
	"testing"

	"solward/lab/corpus"
	"solward/lab/metrics"
	"solward/lab/peers"
)

func TestScoreMatchesRuleAndFunction(t *testing.T) {
	record := &corpus.Record{Labels: []corpus.Label{
		{Class: "reentrancy", Present: true, Function: "found", Span: []int{10, 20}, Lines: []int{12}},
		{Class: "reentrancy", Present: true, Function: "found", Span: []int{10, 20}, Lines: []int{14}},
		{Class: "reentrancy", Present: true, Function: "missed", Span: []int{30, 40}},
		{Class: "arithmetic"},
		{Class: "unchecked-call"},
		{Class: "gas-dos", Weak: true},
		{Class: "timestamp", Present: true},
	}}
	trial := Trial{Sites: Sites(record, nil)}
	trial.Outcomes[Solward].Warnings = []Warning{
		{Rule: "reentrancy", Place: peers.Place{Line: 20}, Path: []peers.Place{{Line: 35}}},
		{Rule: "arithmetic", Place: peers.Place{Line: 35}},
		{Rule: "gas-dos", Place: peers.Place{Line: 35}},
	}
	want := metrics.Confusion{TruePositives: 1, FalseNegatives: 1, FalsePositives: 1, TrueNegatives: 1}
	if got := Score([]Trial{trial}, Solward, anySite); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestInjectionsThatMeetTheDefinitions(t *testing.T) {
	for _, test := range []struct {
		rule, body string
		want       bool
	}{
		{"reentrancy", `{ (bool ok,) = a.call.value(due[a])(""); due[a] = 0; }`, true},
		{"reentrancy", `{ a.transfer(due[a]); due[a] = 0; }`, false},
		{"arithmetic", `{ until[msg.sender] += _seconds; }`, true},
		{"arithmetic", `{ uint8 small = 0; small = small - 10; }`, false},
		{"access-control", `{ require(tx.origin == boss); a.transfer(n); }`, true},
		{"access-control", `{ require(tx.origin == boss); a.call.value(n); }`, false},
		{"unchecked-call", `{ require(!paid); a.send(n); paid = true; }`, true},
		{"unchecked-call", `{ a.call.value(n)(""); }`, true},
		{"unchecked-call", `{ if (!a.send(1)) {} else {} }`, true},
		{"unchecked-call", `{ a.call.value(1 ether); }`, false},
		{"unchecked-call", `{ if (!a.send(1) || 1 == 1) { revert(); } }`, false},
	} {
		if got := meetsDefinition(test.rule, test.body); got != test.want {
			t.Errorf("%s in %s: got %t", test.rule, test.body, got)
		}
	}
}

func TestLabelsNeverRestOnAnAuditorsSilenceAlone(t *testing.T) {
	record := &corpus.Record{ID: "audited", Set: corpus.Unreported}
	strong := Candidate{Warning: Warning{Rule: "gas-dos", Function: "Pool.pay"}, Evidence: []float64{0.9}}
	if _, basis := labelOf(record, strong, nil, nil); basis != "" {
		t.Errorf("an unread strong candidate is labelled by %s", basis)
	}
	if positive, basis := labelOf(record, strong, nil, verdicts{strong.claim(record): {real: true}}); !positive || basis != ByReading {
		t.Errorf("a verdict gives %t by %s", positive, basis)
	}
}

func TestHeldOutVerdictsStayOutOfTraining(t *testing.T) {
	records := map[string]string{}
	for _, file := range []string{"training", HeldOut} {
		read, err := readVerdicts(file)
		if err != nil {
			t.Fatal(err)
		}
		for said := range read {
			if other := records[said.record]; other != "" && other != file {
				t.Errorf("%s has verdicts in both files", said.record)
			}
			records[said.record] = file
		}
	}
}
