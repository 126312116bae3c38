package malicious

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"

	"gonum.org/v1/gonum/floats"

	"solward/lab/corpus"
	"solward/lab/metrics"
	"solward/lab/stages"
	"solward/models/intent"
	model "solward/models/malicious"
	"solward/models/nn"
)

const (
	adapterSteps = 1500
	// sourceTokens bounds what one step reads of a contract. A longer one gives a random part of its functions.
	sourceTokens = 2500
)

// TrainSource trains the models that read source, and fits their ensemble on the validation split.
func (l *Lab) TrainSource(ctx context.Context) error {
	params := nn.NewParams(1)
	reader, err := model.NewSourceReader(params)
	if err != nil {
		return err
	}
	all, err := l.sources(reader)
	if err != nil {
		return err
	}
	training, validation := inSplit(all.Examples, corpus.Train), inSplit(all.Examples, corpus.Validation)
	l.logCensus(mapped(all.Examples, (*source).example))
	adapters, err := corpus.Cached(l.cached("adapters.gob"), func() ([]byte, error) {
		if err := l.run(ctx, "adapters", all.adaptation(reader, params, training)); err != nil {
			return nil, err
		}
		return params.MarshalBinary()
	})
	if err != nil {
		return err
	}
	patterns, patternParams, err := fitPatterns(training)
	if err := errors.Join(err, params.UnmarshalBinary(adapters)); err != nil {
		return err
	}
	unseen := all.score(&model.SourceModel{Reader: reader, Patterns: patterns}, validation)
	ensemble, err := fitSourceEnsemble(unseen)
	if err != nil {
		return err
	}
	l.logValidation(ensemble, unseen)
	return errors.Join(
		os.WriteFile(l.shipped(model.AdaptersFile), adapters, 0o600),
		stages.Save(l.shipped(model.SourcePatternsFile), patternParams), saveValue(l.shipped(model.SourceEnsembleFile), ensemble))
}

// fitSourceEnsemble reports every kind from the same odds. One split has too few sources to give each kind its own share.
func fitSourceEnsemble(unseen []scored) (*model.Ensemble, error) {
	ensemble, err := fitEnsemble(unseen)
	if err != nil {
		return nil, err
	}
	// No bot has source.
	ensemble.Thresholds[model.Bot] = math.Inf(1)
	margins := mapped(where(unseen, func(e *Example) bool { return !e.Malicious }), func(e scored) float64 {
		_, margin := ensemble.Closest(e.opinions)
		return margin
	})
	floats.AddConst(metrics.CutOff(margins, allowedFlags), ensemble.Thresholds[:])
	return ensemble, nil
}

func (s *sources) adaptation(reader *model.SourceReader, params *nn.Params, training []*source) stages.Training {
	draw := balancedDraws(training)
	return stages.Training{
		Params: params, Steps: adapterSteps, Rate: 2e-3, Decay: 0.05,
		Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
			batch := draw(random)
			var functions []intent.Sequence
			counts := mapped(batch, func(each *source) (count int) {
				tokens := 0
				for _, index := range random.Perm(len(each.Functions)) {
					if function := s.Functions[each.Functions[index]]; tokens < sourceTokens {
						functions, tokens, count = append(functions, function), tokens+len(function), count+1
					}
				}
				return count
			})
			return kindLoss(tape, reader.Head.Apply(tape, reader.Encoder.Vectors(tape, functions), counts), batch)
		},
	}
}

// score encodes each distinct function once.
func (s *sources) score(trained *model.SourceModel, examples []*source) []scored {
	vectors := map[int][]float32{}
	return mapped(examples, func(each *source) scored {
		own := mapped(each.Functions, func(index int) []float32 {
			if vectors[index] == nil {
				vectors[index] = intent.Encode(trained.Reader.Encoder, s.Functions[index:index+1])[0]
			}
			return vectors[index]
		})
		return scored{&each.Example, trained.Opinions(s.tokens(each), own)}
	})
}
