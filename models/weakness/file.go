package weakness

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"sync"
)

// A model file is this header, the SHA-256 of the rest, and a Bundle in gob.
const header = "solward weakness models 1\n"

// weights is written by `solward-lab quantum train`.
//
//go:embed weights.bin
var weights []byte

// Embedded returns the models that ship with solward. They are shared: do not change them.
var Embedded = sync.OnceValues(func() (*Bundle, error) { return Decode(weights) })

// A Bundle is the content of a model file.
type Bundle struct {
	// Default is the model that was best on the validation split.
	Default Model
	Rules   []*RuleModels
}

// Encode returns the model file.
func (b *Bundle) Encode() ([]byte, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(b); err != nil {
		return nil, fmt.Errorf("encoding the weakness models: %w", err)
	}
	sum := sha256.Sum256(body.Bytes())
	return bytes.Join([][]byte{[]byte(header), sum[:], body.Bytes()}, nil), nil
}

// Decode reads and checks a model file.
func Decode(file []byte) (*Bundle, error) {
	rest, known := bytes.CutPrefix(file, []byte(header))
	if !known {
		return nil, errors.New("this is no weakness model file of version 1")
	}
	if len(rest) < sha256.Size || sha256.Sum256(rest[sha256.Size:]) != [sha256.Size]byte(rest) {
		return nil, errors.New("the weakness model file is truncated or damaged: its checksum is wrong")
	}
	var bundle Bundle
	if err := gob.NewDecoder(bytes.NewReader(rest[sha256.Size:])).Decode(&bundle); err != nil {
		return nil, fmt.Errorf("decoding the weakness model file: %w", err)
	}
	if bundle.Default < QNN || bundle.Default > Vote {
		return nil, errors.New("the weakness model file names an unknown default model")
	}
	for _, rule := range bundle.Rules {
		if err := rule.prepare(); err != nil {
			return nil, fmt.Errorf("the model for %s is unusable: %w", rule.Rule, err)
		}
	}
	return &bundle, nil
}

// Rule returns the models of a rule.
func (b *Bundle) Rule(name string) (*RuleModels, error) {
	for _, rule := range b.Rules {
		if rule.Rule == name {
			return rule, nil
		}
	}
	return nil, fmt.Errorf("no model is trained for the rule %q", name)
}
