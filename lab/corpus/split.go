package corpus

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A Split says what a record may be used for. Training and validation never share a family with each other or with a test.
type Split string

// The splits.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
	// Excluded records are near-copies of test records. They serve for nothing.
	Excluded Split = "excluded"
)

// Unreported is the set of audited projects, of which a fixed third is held out.
const Unreported = "forge-unreported"

var testSets = map[string][]string{
	Vuln:   {"curated", "curated-08", "solidifi", "access-control", "reentrancy-scenarios", "reentrancy-verified"},
	Intent: {"audit-checklist", "audit-findings"},
}

// Draw returns a fixed random number for a key. Draws for different purposes are independent.
func Draw(purpose, key string) uint64 { return xxhash.Sum64String(purpose + "\x00" + key) }

func assignSplits(records []*Record, collection string) {
	isTest := func(r *Record) bool {
		return slices.Contains(testSets[collection], r.Set) || r.Set == Unreported && Draw("held out", r.Family)%3 == 0
	}
	tested := map[string]bool{}
	for _, record := range Filter(records, isTest) {
		tested[record.Family] = true
	}
	for _, record := range records {
		switch {
		case isTest(record):
			record.Split = Test
		case tested[record.Family]:
			record.Split = Excluded
		default:
			record.Split = untestedSplit(record.Family, collection)
		}
	}
}

// untestedSplit divides the weakness families 75/25, since their tests are whole sets, and the intent families 80/10/10.
func untestedSplit(family, collection string) Split {
	percent := Draw("split", family) % 100
	switch {
	case collection == Vuln && percent < 25, collection == Intent && percent < 10:
		return Validation
	case collection == Intent && percent < 20:
		return Test
	}
	return Train
}
