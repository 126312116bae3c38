// Package learn trains the classical models: logistic regression, gradient-boosted trees, a support vector solver,
// and feature reduction.
package learn

import (
	"errors"
	"fmt"

	"solward/models/classical"
)

// Data is a training set for a binary classifier.
type Data struct {
	Rows   [][]float64
	Labels []bool
	// Weights says how much each row counts. Nil means 1 for each.
	Weights []float64
}

// Add appends a row to data that has weights.
func (d *Data) Add(row []float64, label bool, weight float64) {
	d.Rows = append(d.Rows, row)
	d.Labels = append(d.Labels, label)
	d.Weights = append(d.Weights, weight)
}

// Weight returns how much a row counts.
func (d Data) Weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// Target returns a row's label as 0 or 1.
func (d Data) Target(row int) float64 {
	if d.Labels[row] {
		return 1
	}
	return 0
}

// Width returns the number of features.
func (d Data) Width() int { return len(d.Rows[0]) }

// Column copies one feature of every row.
func (d Data) Column(feature int) []float64 {
	column := make([]float64, len(d.Rows))
	for i, row := range d.Rows {
		column[i] = row[feature]
	}
	return column
}

// Check refuses data that is empty, ragged or holds a value that is not a finite number.
func (d Data) Check() error {
	if err := d.checkShape(); err != nil {
		return err
	}
	for i, row := range d.Rows {
		if err := classical.CheckRow(row, d.Width()); err != nil {
			return fmt.Errorf("row %d: %w", i, err)
		}
	}
	return nil
}

func (d Data) checkShape() error {
	if len(d.Rows) == 0 || d.Width() == 0 {
		return errors.New("there is no training data")
	}
	if len(d.Labels) != len(d.Rows) || d.Weights != nil && len(d.Weights) != len(d.Rows) {
		return fmt.Errorf("%d rows have %d labels and %d weights", len(d.Rows), len(d.Labels), len(d.Weights))
	}
	for i, row := range d.Rows {
		if len(row) != d.Width() {
			return fmt.Errorf("row %d has %d features, and the first has %d", i, len(row), d.Width())
		}
		if weight := d.Weight(i); !classical.Finite(weight) || weight <= 0 {
			return fmt.Errorf("row %d has the weight %v, which is not a positive number", i, weight)
		}
	}
	return nil
}
