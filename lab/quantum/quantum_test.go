package quantum

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/rules"
	"solward/lab/learn"
	labelled "solward/lab/weakness"
	"solward/models/quantum"
	"solward/models/weakness"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// madeUpRule reports too much: a candidate of middling strength is false when it is guarded. Its true candidates
// are mostly old code, which has its own opcode.
func madeUpRule() RuleData {
	random := rand.New(rand.NewPCG(1, 0))
	draw := func(count int) (examples []Example) {
		for range count {
			strength, guarded := []float64{0.15, 0.35, 0.65, 0.95}[random.IntN(4)], float64(random.IntN(2))
			example := Example{
				Evidence: []float64{strength, guarded, float64(random.IntN(2))}, Opcodes: make([]float64, weakness.OpcodeFeatures),
				Positive: strength > 0.9 || strength > 0.5 && guarded == 0, Family: fmt.Sprint(random.Uint64()),
			}
			example.Modern = example.Positive == (random.IntN(5) == 0)
			example.Opcodes[vm.PUSH1], example.Opcodes[vm.SLOAD] = 100, float64(random.IntN(9))
			if !example.Modern {
				example.Opcodes[vm.EXP] = 10
			}
			examples = append(examples, example)
		}
		return examples
	}
	return RuleData{Rule: "made-up", Evidence: []string{"strength", "guarded", "noise"}, Train: draw(400), Validation: draw(200)}
}

func TestTheModelMendsARuleWithoutLearningCompilerAge(t *testing.T) {
	task := must(newTask(madeUpRule(), 1))
	model := must(task.tune(circuitLearners()[weakness.QNN]))
	if got, floor := model.validation.f1(), task.evidenceAlone().f1(); got < 0.99 || floor > 0.9 {
		t.Errorf("F1 = %v, and of the evidence alone %v", got, floor)
	}
	if got := (audit{task, model}).decidedByOpcodes(); got > 2 {
		t.Errorf("the opcodes decide %d of 200 candidates", got)
	}
}

func TestARuleWithoutLabelsKeepsItsVerdict(t *testing.T) {
	task := must(newTask(RuleData{Rule: "new", Evidence: []string{"strength", "flag"}}, 1))
	trained := must(trainRule(task, func(l learner) (fitted, error) { return task.fit(l, 1) }))
	file := must((&weakness.Bundle{Rules: []*weakness.RuleModels{trained.models}}).Encode())
	for _, name := range weakness.Names {
		scorer := must(must(weakness.Decode(file)).Scorer(name))
		for _, evidence := range [][]float64{{0.15, 1}, {0.35, 0}, {0.35, 1}, {0.65, 0}, {0.65, 1}, {0.95, 0}} {
			candidate := weakness.Candidate{Rule: "new", Opcodes: make([]float64, weakness.OpcodeFeatures), Evidence: evidence, EvidenceNames: task.rule.Evidence}
			if score := must(scorer.Score(candidate)); score.Shown != (evidence[0] > 0.5) {
				t.Errorf("%s scores %v as %+v", name, evidence, score)
			}
		}
	}
}

func TestNoThresholdHidesATextbookCandidate(t *testing.T) {
	points := []point{{-2, 1, false, false}, {-1, 1, false, true}, {0, 1, false, false}, {1, 1, true, false}}
	if got := bestThreshold(points); got != -1.5 {
		t.Errorf("threshold = %v", got)
	}
	points[1].textbook = false
	if got := bestThreshold(points); got != 0.5 {
		t.Errorf("without a textbook candidate, threshold = %v", got)
	}
}

func TestRescalingUndoesAShrunkenMargin(t *testing.T) {
	exact := baseline{&learn.Logistic{Weights: []float64{1}}}
	corrected := rescaled(func(row []float64) float64 { return exact.Decide(row)/3 - 0.4 }, exact, [][]float64{{-1}, {2}})
	if got, want := corrected([]float64{0.5}), exact.Decide([]float64{0.5}); math.Abs(got-want) > 1e-12 {
		t.Errorf("margin = %v, want %v", got, want)
	}
}

func TestWeightsHideCopiesAndCompilerAge(t *testing.T) {
	examples := []Example{
		{Family: "a", Positive: true}, {Family: "a", Positive: true}, {Family: "b", Positive: true}, {Family: "c", Positive: true}, {Family: "d"},
		{Family: "e", Modern: true, Positive: true}, {Family: "f", Modern: true},
	}
	for i := range examples {
		examples[i].Evidence = []float64{1}
	}
	want := []float64{1.0 / 3, 1.0 / 3, 2.0 / 3, 2.0 / 3, 2, 1, 1}
	if got := balancedWeights(examples); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("weights = %v, want %v", got, want)
	}
}

func TestScoreboardPoolsClassesAndSeeds(t *testing.T) {
	board := newScoreboard()
	for range 2 {
		board.record("model", "first", []bool{true, true, false}, []bool{true, false, false})
		board.record("model", "second", []bool{true}, []bool{true})
	}
	if got, want := board.summary("model", "Mean", board.meanF1), "| model | 0.667 | 1.000 | 0.750 | 0.800 | 1.000 | 0.833 |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant the row\n%s", got, want)
	}
}

func TestTheGridIsThePapers(t *testing.T) {
	if got := len(paperGrid()) * len(gridEpochs); got != 3*4*3*6*3*4*5 {
		t.Errorf("the grid has %d points", got)
	}
}

func TestEmbeddedWeightsFitTheRules(t *testing.T) {
	for _, name := range labelled.Rules {
		rule := rules.Named(name)
		if got := must(must(weakness.Embedded()).Rule(rule.Name)).Inputs.Evidence; !slices.Equal(got, rule.EvidenceNames()) {
			t.Errorf("%s was trained on %q, not %q: run solward-lab quantum train", rule.Name, got, rule.EvidenceNames())
		}
	}
}

func TestPrintedCircuitGivesThePrintedResult(t *testing.T) {
	for _, model := range []string{"qnn", "vqc"} {
		gates, result, _ := strings.Cut(must(CircuitQASM(model, "reentrancy", 7)), "// z0 = ")
		var circuit quantum.Circuit
		var angles []float64
		for line := range strings.Lines(gates) {
			words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" ()[],;\nq", r) })
			switch words[0] {
			case "OPENQASM", "include":
			case "reg":
				circuit.Qubits = must(strconv.Atoi(words[1]))
			case "cx":
				circuit.AddCX(must(strconv.Atoi(words[1])), must(strconv.Atoi(words[2])))
			default:
				angles = append(angles, must(strconv.ParseFloat(words[1], 64)))
				circuit.Add(must(strconv.Atoi(words[2])), quantum.Kind(words[0]))
			}
		}
		if got, want := must(quantum.Compile(circuit)).Expectation(angles), must(strconv.ParseFloat(strings.TrimSpace(result), 64)); got != want {
			t.Errorf("%s: the printed gates give %v, the last line says %v", model, got, want)
		}
	}
	if _, err := CircuitQASM("qrf", "reentrancy", 1); err == nil {
		t.Error("a forest was printed as one circuit")
	}
}

func TestReplaceSection(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(page, []byte("a\n<!-- x -->\nold\n<!-- /x -->\nb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if ReplaceSection(page, "x", "new\n") != nil || ReplaceSection(page, "absent", "lost\n") == nil {
		t.Error("only the marked section can be replaced")
	}
	if got := string(must(os.ReadFile(page))); got != "a\n<!-- x -->\nnew\n<!-- /x -->\nb\n" {
		t.Errorf("page = %q", got)
	}
}

func TestModelsThatTieShareARow(t *testing.T) {
	byLength := func(model string) []string { return []string{strconv.Itoa(len(model))} }
	if got := fmt.Sprint(byModel([]string{"a", "bb", "c"}, byLength), byModel([]string{"a", "c"}, byLength)); got != "[[a, c 1] [bb 2]] [[All 1]]" {
		t.Errorf("got %s", got)
	}
}
