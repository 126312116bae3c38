package intent

import (
	"embed"
	"encoding"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/blas32"

	"solward/models/nn"
)

// The names of the models, which are also those of their files.
const (
	V2 = "smart-intent-v2"
	// Pretrained is the encoder as masked language modelling left it.
	Pretrained = "pretrained-encoder"
	// TokenizerName is the tokenizer that all models share.
	TokenizerName = "tokenizer"
)

// cachedVectors bounds the cache, at about 20 MB.
const cachedVectors = 1 << 14

//go:embed weights
var embedded embed.FS

// A Model scores contracts. It is safe for concurrent use.
type Model struct {
	Name       string
	Tokenizer  *Tokenizer
	Encoder    FunctionEncoder
	Classifier *Classifier
	// Width is the length of a function vector.
	Width int

	mutex   sync.Mutex
	vectors map[string][]float32
}

// New adds the weights of a model to three sets, which may be the same.
func New(name string, tokenizer *Tokenizer, encoder, clues, classifier *nn.Params) *Model {
	transformer := NewEncoder(encoder)
	transformer.AddClues(clues)
	return Assemble(name, tokenizer, transformer, Width, classifier)
}

// Assemble adds the weights of a classifier to params, for an encoder whose vectors have that width.
func Assemble(name string, tokenizer *Tokenizer, encoder FunctionEncoder, width int, params *nn.Params) *Model {
	return &Model{
		Name: name, Tokenizer: tokenizer, Encoder: encoder, Classifier: NewClassifier(params, width), Width: width,
		vectors: map[string][]float32{},
	}
}

// Embedded returns the folder of weights that ships in the program.
func Embedded() fs.FS {
	folder, _ := fs.Sub(embedded, "weights") // Sub fails only on an invalid path.
	return folder
}

// FileName returns the name under which a model or the tokenizer is stored.
func FileName(name string) string { return name + ".bin" }

// Read fills weights or a tokenizer from a folder.
func Read(folder fs.FS, name string, into encoding.BinaryUnmarshaler) error {
	data, err := fs.ReadFile(folder, FileName(name))
	if err == nil {
		err = into.UnmarshalBinary(data)
	}
	if err != nil {
		return fmt.Errorf("loading %s: %w", name, err)
	}
	return nil
}

// Load reads a model and its tokenizer from a folder.
func Load(folder fs.FS, name string) (*Model, error) {
	params, tokenizer := nn.EmptyParams(), new(Tokenizer)
	model := New(name, tokenizer, params, params, params)
	params.Freeze()
	if err := Read(folder, TokenizerName, tokenizer); err != nil {
		return nil, err
	}
	return model, Read(folder, name, params)
}

// LoadPretrained returns the embedded tokenizer and the frozen, pre-trained encoder, for other models to build on.
func LoadPretrained() (*Tokenizer, *Encoder, error) {
	params, tokenizer := nn.EmptyParams(), new(Tokenizer)
	encoder := NewEncoder(params)
	params.Freeze()
	if err := Read(Embedded(), TokenizerName, tokenizer); err != nil {
		return nil, nil, err
	}
	return tokenizer, encoder, Read(Embedded(), Pretrained, params)
}

// A Prediction is a model's answer for one contract.
type Prediction struct {
	Scores Scores

	model   *Model
	vectors [][]float32
}

// Predict scores a contract from all its functions, inherited ones first.
// Only the functions that it has not seen lately go through the encoder.
func (m *Model) Predict(functions []Function) *Prediction {
	prediction := &Prediction{model: m, vectors: m.Vectors(functions)}
	tape := nn.Infer()
	defer tape.Release()
	for intent, logit := range m.Classifier.Logits(tape, tape.Stack(prediction.vectors, m.Width), []int{len(functions)}).Data {
		prediction.Scores[intent] = nn.Sigmoid(logit)
	}
	return prediction
}

// Vectors returns the vector of each function. The caller must not change them.
func (m *Model) Vectors(functions []Function) [][]float32 {
	vectors, keys := make([][]float32, len(functions)), make([]string, len(functions))
	var missing []int
	var sequences []Sequence
	for index, function := range functions {
		sequence := m.Tokenizer.Encode(function)
		keys[index] = sequence.Key()
		m.mutex.Lock()
		vectors[index] = m.vectors[keys[index]]
		m.mutex.Unlock()
		if vectors[index] == nil {
			missing, sequences = append(missing, index), append(sequences, sequence)
		}
	}
	fresh := Encode(m.Encoder, sequences)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.vectors)+len(fresh) > cachedVectors {
		clear(m.vectors)
	}
	for position, index := range missing {
		vectors[index], m.vectors[keys[index]] = fresh[position], fresh[position]
	}
	return vectors
}

// Driver returns the index of the function that raises an intent's score most, or -1 if there are no functions.
// It weighs, by the gradient, how far each vector lies from the contract's mean.
func (p *Prediction) Driver(intent Intent) int {
	if len(p.vectors) == 0 {
		return -1
	}
	tape := nn.Record(nil)
	defer tape.Release()
	vectors, lengths := tape.Stack(p.vectors, p.model.Width), []int{len(p.vectors)}
	mean := asVector(tape.MeanPool(vectors, lengths).Data)
	vectors.Learns = true
	tape.Backward(tape.Gather(tape.Transpose(p.model.Classifier.Logits(tape, vectors, lengths)), []int{int(intent)}))
	effects := make([]float32, vectors.Rows)
	for row := range effects {
		slope := asVector(tape.Grad(vectors).Row(row))
		effects[row] = blas32.Dot(slope, asVector(vectors.Row(row))) - blas32.Dot(slope, mean)
	}
	return slices.Index(effects, slices.Max(effects))
}

func asVector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}
