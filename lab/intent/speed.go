package intent

import (
	"context"
	"math"
	"os"
	"slices"
	"time"

	"solward/analyzers/detect"
	"solward/lab/corpus"
	model "solward/models/intent"
	"solward/models/nn"
)

// Speed times the shipped model and the evidence on real tokens of about sixty functions. All of it runs on one core.
func (l *Lab) Speed(ctx context.Context) error {
	const fewest, most, repeats = 55, 70, 5
	solidity := corpus.NewCompiler(l.Folders, 1)
	defer solidity.Close()
	stages := []string{"load the weights", "a whole token", "after an edit to its longest function", "gather the evidence", "ten tokens as one"}
	times := make([][]time.Duration, len(stages))
	for _, record := range l.readSample() {
		token, err := readToken(record, 0)
		if err != nil {
			return err
		}
		if len(token.Functions) < fewest || len(token.Functions) > most {
			continue
		}
		contract, _, err := compileToken(ctx, solidity, record, 0)
		if err != nil {
			return err
		}
		if contract == nil {
			continue
		}
		best := slices.Repeat([]time.Duration{math.MaxInt64}, len(stages))
		for range repeats {
			var loaded *model.Model
			for stage, run := range []func(){
				func() { loaded, err = model.Load(os.DirFS(l.Weights), model.V2) },
				func() { loaded.Predict(detect.Read(contract.Definition).Functions) },
				func() { loaded.Predict(editLongest(detect.Read(contract.Definition).Functions)) },
				func() { evidenceIn(contract) },
				func() { loaded.Predict(tenfold(token.Functions)) },
			} {
				start := time.Now()
				if run(); err != nil {
					return err
				}
				best[stage] = min(best[stage], time.Since(start))
			}
		}
		for stage := range stages {
			times[stage] = append(times[stage], best[stage])
		}
	}
	l.logf("%d tokens of %d to %d functions, %s kernel\n\n| Step | Median | Slowest |\n|---|---:|---:|", len(times[0]), fewest, most, nn.Kernel())
	for stage, measured := range times {
		slices.Sort(measured)
		l.logf("| %s | %.1f ms | %.1f ms |", stages[stage], 1000*measured[len(measured)/2].Seconds(), 1000*slices.Max(measured).Seconds())
	}
	return nil
}

func editLongest(functions []model.Function) []model.Function {
	longest := slices.MaxFunc(functions, func(a, b model.Function) int { return len(a.Words) - len(b.Words) })
	longest.Words[len(longest.Words)/2].Text += "Edited"
	return functions
}

// tenfold returns ten copies of the functions, which differ so that no cache can serve them.
func tenfold(functions []model.Function) (all []model.Function) {
	for _, mark := range "abcdefghij" {
		for _, each := range functions {
			all = append(all, model.Function{Words: append(slices.Clone(each.Words), model.Word{Text: string(mark)}), Reach: each.Reach})
		}
	}
	return all
}
