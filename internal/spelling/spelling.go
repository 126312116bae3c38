// Package spelling suggests what a mistyped name was meant to be.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid name that takes the fewest edits to reach from word. There must be at least one.
func Nearest(word string, valid []string) string {
	word = strings.ToLower(word)
	distance := func(name string) int {
		// "randomness" means "bad-randomness", however many letters lie between them.
		if len(word) > 3 && (strings.Contains(name, word) || strings.Contains(word, name)) {
			return 1
		}
		return 2 * levenshtein.ComputeDistance(word, name)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}

// IsNear reports whether a word is no more than two slips of the hand away from a valid name.
func IsNear(word string, valid []string) bool {
	return slices.ContainsFunc(valid, func(name string) bool { return levenshtein.ComputeDistance(word, name) <= 2 })
}
