package project

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// A pragma is a version pragma as solc reads it, which differs from npm's ranges: spaces are optional
// everywhere, and there are no prereleases. Any of its alternatives may hold, each with all of its comparisons.
type pragma [][]comparison

// A comparison looks only at the numbers that it gives.
type comparison struct {
	operator string
	numbers  []int
}

const anyNumber = -1

var comparisonPattern = sync.OnceValue(func() *regexp.Regexp {
	const number = `(?:0|[1-9]\d{0,8}|[xX*])`
	return regexp.MustCompile(`^\s*(<=|>=|[<>=^~]?)\s*(` + number + `(?:\s*\.\s*` + number + `){0,2})(?:\s*\.)?\s*`)
})

func parsePragma(text string) (parsed pragma, ok bool) {
	for alternative := range strings.SplitSeq(strings.NewReplacer(`"`, " ", "'", " ").Replace(text), "||") {
		from, to, isRange := strings.Cut(alternative, "-")
		lower, upper := parseComparisons(from), parseComparisons(to)
		if len(lower) == 0 || isRange && (len(lower) != 1 || len(upper) != 1) {
			return nil, false
		}
		if isRange {
			lower[0].operator, upper[0].operator = ">=", "<="
		}
		parsed = append(parsed, append(lower, upper...))
	}
	return parsed, true
}

// parseComparisons returns nil unless all of the text is understood.
func parseComparisons(text string) (all []comparison) {
	for text != "" {
		match := comparisonPattern().FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		next := comparison{operator: match[1]}
		for part := range strings.SplitSeq(match[2], ".") {
			number, err := strconv.Atoi(strings.TrimSpace(part))
			if err != nil {
				number = anyNumber
			}
			next.numbers = append(next.numbers, number)
		}
		all, text = append(all, next), text[len(match[0]):]
	}
	return all
}

// Check reports whether the pragma allows a version.
func (p pragma) Check(version *semver.Version) bool {
	return slices.ContainsFunc(p, func(all []comparison) bool {
		return !slices.ContainsFunc(all, func(one comparison) bool { return !one.holds(version) })
	})
}

func (c comparison) holds(version *semver.Version) bool {
	order := c.order(version, len(c.numbers))
	switch c.operator {
	case "^", "~":
		fixed := 2
		if c.operator == "^" && c.numbers[0] != 0 {
			fixed = 1
		}
		return order >= 0 && c.order(version, fixed) <= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	default:
		return order == 0
	}
}

// order compares a version with the first few numbers.
func (c comparison) order(version *semver.Version, levels int) (order int) {
	own := [...]uint64{version.Major(), version.Minor(), version.Patch()}
	for level, number := range c.numbers[:min(levels, len(c.numbers))] {
		if number != anyNumber {
			order = cmp.Or(order, cmp.Compare(own[level], uint64(number)))
		}
	}
	return order
}
