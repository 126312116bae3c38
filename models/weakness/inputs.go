package weakness

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"solward/models/classical"
)

// OpcodeFeatures is the length of a function's feature vector: 256 opcode counts and two totals.
const OpcodeFeatures = opcodeCounts + 2

const opcodeCounts = 256

// Inputs turns a candidate into the row that the circuits of its rule read: the evidence, and then a few principal
// components of the opcodes. All lie between 0 and 1, so no function, however unusual, gives an unusual row.
type Inputs struct {
	Evidence []string
	// Typical holds the mean of each piece of evidence in training.
	Typical []float64
	// Opcodes reduces the result of Shares.
	Opcodes *classical.PCA
}

// Shares returns the square root of each feature's share of a function's instructions, which does not grow with
// the function's size.
func Shares(opcodes []float64) []float64 {
	instructions := max(1, floats.Sum(opcodes[:opcodeCounts]))
	shares := make([]float64, len(opcodes))
	for i, count := range opcodes {
		shares[i] = math.Sqrt(count / instructions)
	}
	return shares
}

// Width returns the length of a row.
func (in *Inputs) Width() int { return len(in.Evidence) + len(in.Opcodes.Components) }

// Row returns the circuits' input for evidence and the Shares of a function.
func (in *Inputs) Row(evidence, shares []float64) []float64 {
	row := in.Opcodes.Project(append(make([]float64, 0, in.Width()), evidence...), shares)
	for i := len(evidence); i < len(row); i++ {
		row[i] = classical.Sigmoid(row[i])
	}
	return row
}

func (in *Inputs) check() error {
	if in.Opcodes == nil || len(in.Evidence) == 0 {
		return errors.New("it has no inputs")
	}
	if slices.ContainsFunc(in.Opcodes.Features, func(feature int) bool { return feature < 0 || feature >= opcodeCounts }) {
		return errors.New("it reads a feature that is no opcode")
	}
	err := classical.CheckRow(in.Typical, len(in.Evidence))
	for _, weights := range append([][]float64{in.Opcodes.Means}, in.Opcodes.Components...) {
		err = errors.Join(err, classical.CheckRow(weights, len(in.Opcodes.Features)))
	}
	return err
}

// check refuses a candidate whose numbers no model should see.
func (c Candidate) check() error {
	if err := classical.CheckRow(c.Opcodes, OpcodeFeatures); err != nil {
		return fmt.Errorf("opcodes: %w", err)
	}
	if lowest := floats.Min(c.Opcodes); lowest < 0 {
		return fmt.Errorf("an opcode count is %v", lowest)
	}
	if len(c.Evidence) == 0 || len(c.Evidence) != len(c.EvidenceNames) {
		return fmt.Errorf("%d pieces of evidence have %d names", len(c.Evidence), len(c.EvidenceNames))
	}
	for i, value := range c.Evidence {
		if math.IsNaN(value) || value < 0 || value > 1 {
			return fmt.Errorf("the evidence %q is %v, not a number between 0 and 1", c.EvidenceNames[i], value)
		}
	}
	return nil
}
