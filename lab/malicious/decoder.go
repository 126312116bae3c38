package malicious

import (
	"context"
	"math/rand/v2"
	"os"

	"solward/lab/corpus"
	"solward/lab/stages"
	model "solward/models/malicious"
	"solward/models/nn"
)

const (
	pretrainSteps = 4000
	fineTuneSteps = 1500
	pretrained    = "pretrained-decoder.bin"
)

// Pretrain teaches the decoder to predict the next command of the training contracts, whose labels it does not see.
func (l *Lab) Pretrain(ctx context.Context) error {
	contracts, err := l.contracts()
	if err != nil {
		return err
	}
	windows := windowsOf(inSplit(contracts, corpus.Train))
	l.logf("pre-training on %d windows", len(windows))
	params := nn.NewParams(1)
	decoder := model.NewDecoder(params)
	err = l.run(ctx, "pretrain", stages.Training{
		Params: params, Steps: pretrainSteps, Rate: 4e-3, Decay: 0.01,
		Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
			return surprise(decoder, tape, windows[random.IntN(len(windows))])
		},
	})
	if err != nil {
		return err
	}
	const sample = 300
	unseen, total := windowsOf(inSplit(contracts, corpus.Validation)), float32(0)
	for index := range sample {
		tape := nn.Infer()
		total += surprise(decoder, tape, unseen[index*len(unseen)/sample]).Data[0]
		tape.Release()
	}
	l.logf("next-command loss on validation contracts: %.3f", total/sample)
	return stages.Save(l.cached(pretrained), params)
}

// surprise is the pre-training loss: the mean cross-entropy of each next command in a window of two or more.
func surprise(decoder *model.Decoder, tape *nn.Tape, window []byte) *nn.Tensor {
	rows, _ := decoder.Read(tape, window[:len(window)-1])
	logits := tape.Affine(rows, tape.Transpose(decoder.Commands), nil)
	return tape.CrossEntropy(logits, mapped(window[1:], func(command byte) int { return int(command) }))
}

func windowsOf(contracts []*contract) (windows [][]byte) {
	for _, c := range contracts {
		if commands := c.code.Commands(); len(commands) > 1 {
			windows = append(windows, model.Windows(commands)...)
		}
	}
	return windows
}

// fineTune returns the weights of a decoder that has learned the labels of the contracts.
// They are kept in the cache under the stage's name, and a later run takes them from there.
func (l *Lab) fineTune(ctx context.Context, stage string, contracts []*contract) ([]byte, error) {
	return corpus.Cached(l.cached(stage+".gob"), func() ([]byte, error) {
		decoder, head := nn.NewParams(1), nn.NewParams(2)
		reader := model.NewCodeReader(decoder, head)
		if err := model.ReadWeights(os.DirFS(l.cached("")), pretrained, decoder); err != nil {
			return nil, err
		}
		params, draw := nn.Merge(decoder, head), balancedDraws(contracts)
		err := l.run(ctx, stage, stages.Training{
			Params: params, Steps: fineTuneSteps, Rate: 1.5e-3, Decay: 0.05,
			Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
				batch := draw(random)
				var windows [][]byte
				counts := mapped(batch, func(c *contract) int {
					own := model.Windows(c.code.Commands())
					windows = append(windows, own...)
					return len(own)
				})
				return kindLoss(tape, reader.Head.Apply(tape, reader.Summarize(tape, windows), counts), batch)
			},
		})
		if err != nil {
			return nil, err
		}
		return params.MarshalBinary()
	})
}
