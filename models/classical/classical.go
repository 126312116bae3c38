// Package classical holds the models that are neither neural nor quantum: gradient-boosted trees and principal
// components. They are plain data that gob can store.
package classical

import (
	"fmt"
	"math"
)

// CheckRow refuses a row of another width, or with a value that is not a finite number.
func CheckRow(row []float64, width int) error {
	if len(row) != width {
		return fmt.Errorf("got %d features, and the model takes %d", len(row), width)
	}
	for feature, value := range row {
		if !Finite(value) {
			return fmt.Errorf("feature %d is %v, not a finite number", feature, value)
		}
	}
	return nil
}

// Finite reports whether a value is neither infinite nor NaN.
func Finite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// Sigmoid turns log odds into a probability.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
