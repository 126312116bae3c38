package transactions

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"solward/models/classical"
	"solward/models/nn"
)

// Version is that of the model's file.
const Version = 1

// The files of the model, and the start of the one that holds the selectors.
const (
	ModelFile       = "model.gob"
	SelectorsFile   = "selectors.bin"
	SelectorsHeader = "solward selectors 1\n"
)

var (
	//go:embed weights/model.gob
	embeddedModel []byte
	//go:embed weights/selectors.bin
	embeddedSelectors []byte
)

// A Detector tells one kind of transaction from ordinary ones.
type Detector struct {
	// Kind is the detector's name, and Resembles completes "resembles ..." without accusing the sender.
	Kind, Resembles string
	Trees           *classical.Trees
	// Benign and Malicious hold the known selectors that are typical of each class.
	Benign, Malicious Selectors
	// Threshold is the logit from which a transaction is reported.
	Threshold float64
}

// Complete adds the features that depend on the detector's lists.
func (d *Detector) Complete(row Row, words []uint32) Row {
	if !math.IsNaN(row[Words]) {
		row[BenignWords], row[MaliciousWords] = d.Benign.Count(words), d.Malicious.Count(words)
		row[BenignSelector] = d.Benign.Count(words[:min(1, len(words))])
	}
	return row
}

// Logit returns the log odds of a complete row, and the row as it was counted. A receipt can lower the odds but never
// raise them: the ordinary transactions that have one in the training data are few in kind, nearly all token calls.
func (d *Detector) Logit(row Row) (float64, Row) {
	bare := row.WithoutReceipt()
	logit := d.Trees.LogOdds(bare[:])
	if informed := d.Trees.LogOdds(row[:]); informed < logit {
		return informed, row
	}
	return logit, bare
}

// Stored is what the model's file holds.
type Stored struct {
	Version   int
	Detectors []*Detector
	// Weights are those of the auto-encoder, and Errors is evenly spaced quantiles of its error on ordinary calls.
	Weights []byte
	Errors  []float64
}

// A Model scores transactions. It is safe for concurrent use.
type Model struct {
	Stored
	Known       Selectors
	Autoencoder *Autoencoder
}

// Embedded returns the model that ships in the program.
func Embedded() (*Model, error) { return Load(embeddedModel, embeddedSelectors) }

// Load decodes the two files of a model.
func Load(stored, selectors []byte) (*Model, error) {
	params := nn.EmptyParams()
	m := &Model{Autoencoder: NewAutoencoder(params)}
	if err := gob.NewDecoder(bytes.NewReader(stored)).Decode(&m.Stored); err != nil {
		return nil, fmt.Errorf("loading %s: %w", ModelFile, err)
	}
	var current bool
	if m.Known, current = bytes.CutPrefix(selectors, []byte(SelectorsHeader)); !current || m.Version != Version {
		return nil, fmt.Errorf("the transaction model is not of version %d", Version)
	}
	err := params.UnmarshalBinary(m.Weights)
	for _, detector := range m.Detectors {
		err = errors.Join(err, detector.Trees.Check(int(Features)))
	}
	return m, err
}

// An Influence is a feature's value, and how far it moved the log odds.
type Influence struct {
	Feature       Feature
	Value, Effect float64
}

// An Assessment is the model's answer for one call.
type Assessment struct {
	// Closest is the detector that comes nearest to, or farthest past, its threshold.
	Closest *Detector
	// Score lies between 0 and 1, and is one half at that threshold. It is not a probability.
	Score float64
	// Influences holds the features that are present and have an effect, the strongest first.
	Influences []Influence
	// Anomaly is the share of ordinary calls that the auto-encoder restores better, and Unusual what it restores worst.
	Anomaly float64
	Unusual Feature
}

// Assess scores a call.
func (m *Model) Assess(call *Call) (assessment Assessment) {
	// The spread keeps ordinary calls apart in the two decimals that users see.
	const spread = 2
	row, words := call.Row(m.Known), call.Words()
	var counted Row
	for _, detector := range m.Detectors {
		logit, seen := detector.Logit(detector.Complete(row, words))
		if score := classical.Sigmoid((logit - detector.Threshold) / spread); score >= assessment.Score {
			assessment.Closest, assessment.Score, counted = detector, score, seen
		}
	}
	for feature, effect := range assessment.Closest.Trees.Contributions(counted[:]) {
		if effect != 0 && !math.IsNaN(counted[feature]) {
			assessment.Influences = append(assessment.Influences, Influence{Feature(feature), counted[feature], effect})
		}
	}
	slices.SortStableFunc(assessment.Influences, func(a, b Influence) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	total, worst := m.Autoencoder.Error(row)
	assessment.Anomaly, assessment.Unusual = float64(sort.SearchFloat64s(m.Errors, total))/float64(len(m.Errors)), worst
	return assessment
}
