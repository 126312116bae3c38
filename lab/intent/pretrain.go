package intent

import (
	"context"
	"math/rand/v2"
	"os"

	"solward/lab/corpus"
	"solward/lab/stages"
	model "solward/models/intent"
	"solward/models/nn"
)

const (
	pretrainSteps = 14000
	// shardTokens is the least number of tokens in one shard of a batch of functions.
	shardTokens = 800
	// renamedShare is the part of the contracts that pre-training also reads renamed: one in this many.
	renamedShare = 6
)

// TrainTokenizer learns subwords from the training tokens. A name counts once per contract.
func (l *Lab) TrainTokenizer() error {
	frequency := map[string]int{}
	for _, record := range corpus.OnePerFamily(l.tokens(corpus.Train)) {
		token, err := readToken(record, 0)
		if err != nil {
			return err
		}
		seen := map[string]bool{}
		for _, function := range token.Functions {
			for _, word := range function.Words {
				seen[word.Text] = true
			}
		}
		for word := range seen {
			for part := range model.Parts(word) {
				frequency[part]++
			}
		}
	}
	l.logf("tokenizer: %d distinct parts of names", len(frequency))
	return save(l.Weights, model.TokenizerName, learnTokenizer(frequency))
}

func (l *Lab) tokenizer() (*model.Tokenizer, error) {
	tokenizer := new(model.Tokenizer)
	return tokenizer, model.Read(os.DirFS(l.Weights), model.TokenizerName, tokenizer)
}

// Pretrain teaches the encoder to fill in masked subwords of the distinct functions of the training tokens.
func (l *Lab) Pretrain(ctx context.Context) error {
	tokenizer, err := l.tokenizer()
	if err != nil {
		return err
	}
	windows, err := l.distinctWindows(tokenizer, corpus.Train)
	if err != nil {
		return err
	}
	unseen, err := l.distinctWindows(tokenizer, corpus.Validation)
	if err != nil {
		return err
	}
	encoder, head := nn.NewParams(1), nn.NewParams(2)
	pretrainer := newPretrainer(head, model.NewEncoder(encoder))
	err = l.run(ctx, model.Pretrained, stages.Training{
		Params: nn.Merge(encoder, head), Steps: pretrainSteps, Rate: 2e-3, Decay: 0.01,
		Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
			return pretrainer.Loss(tape, random, drawWindows(random, windows, shardTokens))
		},
	})
	if err != nil {
		return err
	}
	tape, random := nn.Infer(), rand.New(rand.NewPCG(1, 1))
	defer tape.Release()
	l.logf("masked-subword loss on validation families: %.3f", pretrainer.Loss(tape, random, drawWindows(random, unseen, 30000)).Data[0])
	return save(l.Weights, model.Pretrained, encoder)
}

func drawWindows(random *rand.Rand, windows []model.Sequence, tokens int) (batch []model.Sequence) {
	for tokens > 0 {
		batch = append(batch, windows[random.IntN(len(windows))])
		tokens -= len(batch[len(batch)-1])
	}
	return batch
}

func (l *Lab) distinctWindows(tokenizer *model.Tokenizer, split corpus.Split) ([]model.Sequence, error) {
	var windows []model.Sequence
	seen, tokens, records := map[string]bool{}, 0, l.tokens(split)
	for index, record := range append(records, records[:len(records)/renamedShare]...) {
		token, err := readToken(record, index/len(records))
		if err != nil {
			return nil, err
		}
		for _, sequence := range token.encode(tokenizer) {
			if key := sequence.Key(); !seen[key] {
				seen[key] = true
				windows = append(windows, model.Windows(sequence)...)
				tokens += len(sequence)
			}
		}
	}
	l.logf("%s: %d contracts, %d distinct functions, %d tokens", split, len(records), len(seen), tokens)
	return windows, nil
}

func (l *Lab) run(ctx context.Context, stage string, training stages.Training) error {
	return stages.Train(ctx, stage, l.cached(stage+".checkpoint"), l.Log, training)
}
