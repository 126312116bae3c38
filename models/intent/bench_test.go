package intent

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

// typicalFunction has about as many tokens as the mean function of the training set.
var typicalFunction = functionOf(`function _transfer ( address from , address to , uint256 amount ) internal override {
	require ( ! isBlocked [ from ] , "" ) ; uint256 fee = amount * sellTax / 100 ;
	balances [ from ] -= amount ; balances [ to ] += amount - fee ; emit Transfer ( from , to , amount - fee ) ; }`)

// BenchmarkAgainstPyTorch encodes one function here and there, with the same weights.
// SOLWARD_TORCH names a Python that has PyTorch.
func BenchmarkAgainstPyTorch(b *testing.B) {
	python := os.Getenv("SOLWARD_TORCH")
	if python == "" {
		b.Skip("SOLWARD_TORCH is not set")
	}
	tokenizer, encoder, err := LoadPretrained()
	if err != nil {
		b.Fatal(err)
	}
	functions := []Sequence{tokenizer.Encode(typicalFunction)}
	theirs := runPyTorch(b, python, functions[0])
	for index, value := range Encode(encoder, functions)[0] {
		// PyTorch's fused layer takes the exact GELU in place of the tanh form.
		if math.Abs(float64(value-theirs.Vector[index])) > 0.01 {
			b.Fatalf("feature %d is %g, and %g in PyTorch", index, value, theirs.Vector[index])
		}
	}
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		Encode(encoder, functions)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(len(functions[0])), "tokens")
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
	b.ReportMetric(theirs.Nanoseconds, "pytorch-median-ns")
}

type pytorchRun struct {
	Vector      []float32
	Nanoseconds float64
}

func runPyTorch(b *testing.B, python string, function Sequence) (run pytorchRun) {
	tokens, err := json.Marshal(function)
	if err != nil {
		b.Fatal(err)
	}
	command := exec.CommandContext(b.Context(), python, "-W", "ignore", "testdata/encoder.py", "weights/"+FileName(Pretrained))
	command.Stdin, command.Stderr = bytes.NewReader(tokens), os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &run)
	}
	if err != nil {
		b.Fatal(err)
	}
	return run
}
