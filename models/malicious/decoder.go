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
	// Commands holds one row per command.
	Commands  *nn.Tensor
	positions *nn.Tensor
	stack     *nn.Transformer
}

// NewDecoder adds the weights of a decoder to params.
func NewDecoder(params *nn.Params) *Decoder {
	return &Decoder{
		Commands:  params.Normal("commands", vocabulary, decoderWidth, 0.1),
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

// Read returns one row per command, and the length of each window.
func (d *Decoder) Read(tape *nn.Tape, windows ...[]byte) (rows *nn.Tensor, lengths []int) {
	for _, window := range windows {
		lengths = append(lengths, len(window))
	}
	rows = tape.GatherSum([]*nn.Tensor{d.Commands, d.positions}, asRows(slices.Concat(windows...)), nn.Positions(lengths))
	return d.stack.Apply(tape, rows, lengths), lengths
}

func asRows(commands []byte) []int {
	rows := make([]int, len(commands))
	for index, command := range commands {
		rows[index] = int(command)
	}
	return rows
}

// Summarize returns one row per window: the largest value of each feature over its commands.
func (d *Decoder) Summarize(tape *nn.Tape, windows [][]byte) *nn.Tensor {
	rows, lengths := d.Read(tape, windows...)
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
