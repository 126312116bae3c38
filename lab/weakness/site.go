// Package weakness measures the weakness rules on public data and real projects, beside Slither,
// and makes the examples that their scorers learn from.
package weakness

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"solward/lab/corpus"
)

// Rules names the seven weakness rules, which are also the data sets' class names.
var Rules = []string{
	"reentrancy", "access-control", "arithmetic", "gas-dos", "uninitialized-storage", "unchecked-call", "bad-randomness",
}

// A Site is the unit of scoring: a function or a whole record, which is known to have or to lack one weakness.
type Site struct {
	Rule string
	// File is empty when the site is not tied to one file.
	File        string
	First, Last int
	// Name is "Contract.function", or empty for a whole record.
	Name   string
	Faulty bool
	// Harmless marks an injected fault that does not meet the rule's definition.
	Harmless bool
	// Weak marks a label that its data set doubts.
	Weak bool
}

func (s Site) String() string {
	if s.Last == math.MaxInt {
		return "whole record"
	}
	return fmt.Sprintf("%s (lines %d-%d)", s.Name, s.First, s.Last)
}

// Holds reports whether the line lies in the site.
func (s Site) Holds(file string, line int) bool {
	return (s.File == "" || s.File == file) && s.First <= line && line <= s.Last
}

// Sites returns what is known of a record. Doubtful negatives say nothing, and are left out.
func Sites(record *corpus.Record, files map[string]string) []Site {
	if record.Set == solidifi {
		return injectionSites(record, files[corpus.SingleFile])
	}
	var sites []Site
	for _, label := range record.Labels {
		if !slices.Contains(Rules, label.Class) || !label.Present && !label.Firm() {
			continue
		}
		if site := siteOf(label); !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

func siteOf(label corpus.Label) Site {
	site := Site{Rule: label.Class, File: label.File, Last: math.MaxInt, Faulty: label.Present, Weak: !label.Firm()}
	lines := label.Span
	if len(lines) == 0 {
		lines = label.Lines
	}
	if len(lines) > 0 {
		site.First, site.Last = slices.Min(lines), slices.Max(lines)
		site.Name = qualified(label.Contract, label.Function)
	}
	return site
}

func qualified(contract, function string) string {
	return cmp.Or(contract, "-") + "." + cmp.Or(function, "-")
}
