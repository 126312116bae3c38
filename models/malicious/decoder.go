package malicious

import (
	"slices"

	"solward/models/nn"
)

// Window is the number of commands that the decoder reads at once.
const Window = 600

const (
	decoderWidth = 64
	vocabulary   = 256
)

// A Decoder is a GPT-style transformer over commands.
type Decoder struct {
	commands, positions *nn.Tensor
	stack               *nn.Transformer
}

// NewDecoder adds the weights of a decoder to params.
func NewDecoder(params *nn.Params) *Decoder {
	return &Decoder{
		commands:  params.Normal("commands", vocabulary, decoderWidth, 0.1),
		positions: params.Sinusoids("positions", Window, decoderWidth, 0.15),
		stack:     params.Transformer("decoder", nn.Shape{Layers: 2, Width: decoderWidth, Heads: 2, FeedForward: 128, Mask: nn.Causal}),
	}
}

// Windows cuts commands into as few windows as possible, of about equal length.
func Windows(commands []byte) [][]byte {
	windows := make([][]byte, (len(commands)+Window-1)/Window)
	for index := range windows {
		windows[index] = commands[index*len(commands)/len(windows) : (index+1)*len(commands)/len(windows)]
	}
	return windows
}

func (d *Decoder) read(tape *nn.Tape, windows ...[]byte) (rows *nn.Tensor, lengths []int) {
	for _, window := range windows {
		lengths = append(lengths, len(window))
	}
	rows = tape.GatherSum([]*nn.Tensor{d.commands, d.positions}, asRows(slices.Concat(windows...)), nn.Positions(lengths))
	return d.stack.Apply(tape, rows, lengths), lengths
}

func asRows(commands []byte) []int {
	rows := make([]int, len(commands))
	for index, command := range commands {
		rows[index] = int(command)
	}
	return rows
}

// Surprise is the pre-training loss: the mean cross-entropy of each next command in a window of two or more.
func (d *Decoder) Surprise(tape *nn.Tape, window []byte) *nn.Tensor {
	rows, _ := d.read(tape, window[:len(window)-1])
	logits := tape.Affine(rows, tape.Transpose(d.commands), nil)
	return tape.CrossEntropy(logits, asRows(window[1:]))
}

// Summarize returns one row per window: the largest value of each feature over its commands.
func (d *Decoder) Summarize(tape *nn.Tape, windows [][]byte) *nn.Tensor {
	rows, lengths := d.read(tape, windows...)
	return tape.MaxPool(rows, lengths)
}

// summaries reads the windows one by one, which keeps the work within the processor's cache.
func (d *Decoder) summaries(commands []byte) (rows [][]float32) {
	for _, window := range Windows(commands) {
		tape := nn.Infer()
		rows = append(rows, slices.Clone(d.Summarize(tape, [][]byte{window}).Data))
		tape.Release()
	}
	return rows
}
