package malicious

import (
	"bytes"
	"embed"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"

	"solward/models/intent"
	"solward/models/nn"
)

// Version is that of the files that hold an Ensemble, a Checklist or Networks.
const Version = 1

// The files of the models.
const (
	DecoderFile        = "decoder.bin"
	CodePatternsFile   = "code-patterns.bin"
	ChecklistFile      = "code-checklist.gob"
	CodeEnsembleFile   = "code-ensemble.gob"
	NetworksFile       = "networks.gob"
	AdaptersFile       = "source-adapters.bin"
	SourcePatternsFile = "source-patterns.bin"
	SourceEnsembleFile = "source-ensemble.gob"
)

const adapterRank = 8

//go:embed weights
var embedded embed.FS

// Embedded returns the folder of weights that ships in the program.
func Embedded() fs.FS {
	folder, _ := fs.Sub(embedded, "weights") // Sub fails only on an invalid path.
	return folder
}

// A CodeReader is the decoder with the head that fine-tuning adds.
type CodeReader struct {
	*Decoder
	Head *Head
}

// NewCodeReader adds the weights of the decoder and of the head to two sets, which may be the same.
func NewCodeReader(decoder, head *nn.Params) *CodeReader {
	return &CodeReader{NewDecoder(decoder), newHead(head, decoderWidth)}
}

// Logits scores one contract.
func (r *CodeReader) Logits(code Code) Logits { return r.Head.Logits(r.summaries(code.Commands())) }

// A CodeModel judges runtime code. It is safe for concurrent use.
type CodeModel struct {
	Reader    *CodeReader
	Patterns  *Patterns
	Checklist *Checklist
	Ensemble  Ensemble
	Networks  Networks
}

// LoadCodeModel reads the model from a folder.
func LoadCodeModel(folder fs.FS) (*CodeModel, error) {
	reader, patterns := nn.EmptyParams(), nn.EmptyParams()
	m := &CodeModel{Reader: NewCodeReader(reader, reader), Patterns: NewPatterns(patterns), Checklist: &Checklist{}}
	err := errors.Join(
		ReadWeights(folder, DecoderFile, reader), ReadWeights(folder, CodePatternsFile, patterns),
		readValue(folder, ChecklistFile, m.Checklist, &m.Checklist.Version),
		readValue(folder, CodeEnsembleFile, &m.Ensemble, &m.Ensemble.Version), readValue(folder, NetworksFile, &m.Networks, &m.Networks.Version))
	if err != nil {
		return nil, err
	}
	return m, m.Checklist.check()
}

// Opinions returns the logits of the decoder, of the patterns and of the checklist.
func (m *CodeModel) Opinions(code Code) []Logits {
	bags := code.Bags()
	return []Logits{m.Reader.Logits(code), m.Patterns.Logits(bags), m.Checklist.Logits(code, bags)}
}

// Judge scores runtime code.
func (m *CodeModel) Judge(code Code) Verdict { return m.Ensemble.Judge(m.Opinions(code)) }

// A SourceReader is the intent model's pre-trained function encoder with low-rank adapters and a head.
type SourceReader struct {
	Tokenizer *intent.Tokenizer
	Encoder   *intent.Encoder
	Head      *Head
}

// NewSourceReader adds the weights of the adapters and of the head to params. The encoder's own stay frozen.
func NewSourceReader(params *nn.Params) (*SourceReader, error) {
	tokenizer, encoder, err := intent.LoadPretrained()
	if err != nil {
		return nil, err
	}
	return &SourceReader{tokenizer, encoder.Adapt(params, adapterRank), newHead(params, intent.Width)}, nil
}

// Tokenize turns each function into tokens.
func (r *SourceReader) Tokenize(functions []intent.Function) []intent.Sequence {
	sequences := make([]intent.Sequence, len(functions))
	for index, function := range functions {
		sequences[index] = r.Tokenizer.Encode(function)
	}
	return sequences
}

// A SourceModel judges the functions of a contract's source. It is safe for concurrent use.
type SourceModel struct {
	Reader   *SourceReader
	Patterns *Patterns
	Ensemble Ensemble
}

// LoadSourceModel reads the model from a folder.
func LoadSourceModel(folder fs.FS) (*SourceModel, error) {
	adapters, patterns := nn.EmptyParams(), nn.EmptyParams()
	reader, err := NewSourceReader(adapters)
	if err != nil {
		return nil, err
	}
	m := &SourceModel{Reader: reader, Patterns: NewPatterns(patterns)}
	return m, errors.Join(
		ReadWeights(folder, AdaptersFile, adapters), ReadWeights(folder, SourcePatternsFile, patterns),
		readValue(folder, SourceEnsembleFile, &m.Ensemble, &m.Ensemble.Version))
}

// Opinions returns the logits of the encoder and of the patterns, given the functions' tokens and vectors.
func (m *SourceModel) Opinions(sequences []intent.Sequence, vectors [][]float32) []Logits {
	return []Logits{m.Reader.Head.Logits(vectors), m.Patterns.Logits(SourceBags(sequences))}
}

// Judge scores a contract. If it is suspicious, alone holds each function's own joint logit for the verdict's kind.
func (m *SourceModel) Judge(functions []intent.Function) (verdict Verdict, alone []float64) {
	sequences := m.Reader.Tokenize(functions)
	vectors := intent.Encode(m.Reader.Encoder, sequences)
	if verdict = m.Ensemble.Judge(m.Opinions(sequences, vectors)); !verdict.Suspicious() {
		return verdict, nil
	}
	for index := range sequences {
		alone = append(alone, m.Ensemble.Join(m.Opinions(sequences[index:index+1], vectors[index:index+1]))[verdict.Kind])
	}
	return verdict, alone
}

// ReadWeights fills params from a file.
func ReadWeights(folder fs.FS, name string, params *nn.Params) error {
	data, err := fs.ReadFile(folder, name)
	if err == nil {
		err = params.UnmarshalBinary(data)
	}
	if err != nil {
		return fmt.Errorf("loading %s: %w", name, err)
	}
	return nil
}

// readValue decodes a value, of which version is a field.
func readValue(folder fs.FS, name string, value any, version *int) error {
	data, err := fs.ReadFile(folder, name)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(value)
	}
	if err != nil {
		return fmt.Errorf("loading %s: %w", name, err)
	}
	if *version != Version {
		return fmt.Errorf("%s has version %d, not %d", name, *version, Version)
	}
	return nil
}
