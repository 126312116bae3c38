// Package malicious trains and measures the models behind `solward scan`.
package malicious

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/scan"
	"solward/lab/corpus"
	"solward/lab/metrics"
	model "solward/models/malicious"
)

const (
	mainnet = "background-mainnet"
	// projects is the set under a non-commercial licence, which serves only as a test.
	projects = "rugpull-tm"
)

// kinds lists the sets of contracts with the kind of their positives. The reported addresses are mostly scam tokens.
var kinds = map[string]model.Kind{
	"ponzi-detector": model.Ponzi, "ponzi-sadponzi": model.Ponzi, "ponzi-tools": model.Ponzi, "ponzi-recent": model.Ponzi,
	"rugpull-rphunter": model.RugPull, "rugpull-crpwarner": model.RugPull, "reported-addresses": model.RugPull, projects: model.RugPull,
	"honeypot-honeybadger": model.Honeypot, "frontrun-bots": model.Bot, "attackers-blockwatchdog": model.Bot,
	mainnet: model.Kinds, "background-tokens": model.Kinds,
}

// A record is a line of a set of contracts.
type record struct {
	ID, Set, Address          string
	Runtime, Source, Skeleton string
	OtherAddresses            []string `json:"other_addresses"`
	Labels                    []corpus.Label
	Conflict                  bool
}

func (r *record) malicious() bool { return len(r.Labels) > 0 && r.Labels[0].Present }

func (r *record) keys() []string {
	return strings.Fields(strings.ToLower(r.Skeleton + " " + r.Address + " " + strings.Join(r.OtherAddresses, " ")))
}

// readRecords reads all sets of contracts.
func (l *Lab) readRecords() (all []*record, err error) {
	for _, set := range sortedKeys(kinds) {
		records, err := corpus.ReadLines[*record](filepath.Join(l.Folders.Data, "malicious", set+".jsonl.xz"))
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	return all, nil
}

// An Example is a contract with its label and its place in the splits. Unlabelled contracts count as not malicious.
type Example struct {
	ID, Set   string
	Split     corpus.Split
	Malicious bool
	Kind      model.Kind
	Era       era
	Length    int
	// Group is shared by the examples that no split may part.
	Group string

	bags []model.Bag
}

// A contract is an example with runtime code.
type contract struct {
	Example
	Runtime []byte

	code model.Code
}

// splitOf gives two thirds of the groups to training, and a sixth each to validation and the test.
func splitOf(group string) corpus.Split {
	switch corpus.Draw("malicious", group) % 6 {
	case 0:
		return corpus.Validation
	case 1:
		return corpus.Test
	}
	return corpus.Train
}

// contracts returns every record of the non-commercial set, and of the others one for each skeleton and class.
func (l *Lab) contracts() ([]*contract, error) {
	contracts, err := corpus.Cached(l.cached("contracts-2.gob"), func() ([]*contract, error) {
		records, err := l.readRecords()
		if err != nil {
			return nil, err
		}
		return selectContracts(records)
	})
	for _, c := range contracts {
		c.code = scan.Read(c.Runtime)
	}
	return contracts, err
}

// describe adds the traits and the bags, as a scan does. They follow the analysis, and so are not cached.
func describe(contracts []*contract) {
	for _, c := range contracts {
		c.code.Traits = scan.Analyse(c.Runtime).Traits
		c.bags = c.code.Bags()
	}
}

func selectContracts(records []*record) (contracts []*contract, err error) {
	// A skeleton's first record stands for it, and the flags of mainnet are counted, so its records come first.
	slices.SortStableFunc(records, func(a, b *record) int { return rank(b.Set == mainnet) - rank(a.Set == mainnet) })
	keys := make([][]string, len(records))
	for index, r := range records {
		keys[index] = r.keys()
	}
	copies, taken := groupCopies(records, keys), map[string]bool{}
	for index, r := range records {
		key := fmt.Sprint(r.Skeleton, r.malicious())
		if r.Runtime == "" || r.Conflict || r.Set != projects && (!copies.usable(index) || taken[key]) {
			continue
		}
		taken[key] = true
		runtime, err := hex.DecodeString(r.Runtime)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.ID, err)
		}
		example := Example{
			ID: r.ID, Set: r.Set, Group: copies.name(index), Split: splitOf(copies.name(index)),
			Malicious: r.malicious(), Kind: kinds[r.Set], Era: eraOf(runtime), Length: len(runtime),
		}
		if r.Set == projects {
			example.Split = corpus.Excluded
		}
		contracts = append(contracts, &contract{Example: example, Runtime: runtime})
	}
	return contracts, nil
}

// copies groups the records that share a key, across all sets.
type copies struct {
	records           []*record
	groups            []int
	reserved, accused map[int]bool
}

func groupCopies(records []*record, keys [][]string) copies {
	c := copies{records, corpus.Groups(keys, nil), map[int]bool{}, map[int]bool{}}
	for index, r := range records {
		group := c.groups[index]
		c.reserved[group], c.accused[group] = c.reserved[group] || r.Set == projects, c.accused[group] || r.malicious()
	}
	return c
}

func (c copies) name(index int) string { return c.records[c.groups[index]].ID }

// usable reports whether a record may enter the splits. A copy of a non-commercial record may not. Neither may
// a benign copy of a malicious one, since "benign" means only "not this kind of scam"; but mainnet stays as it is.
func (c copies) usable(index int) bool {
	r, group := c.records[index], c.groups[index]
	return !c.reserved[group] && (!c.accused[group] || r.malicious() || r.Set == mainnet)
}

// rank is 1 for true and 0 for false.
func rank(first bool) int {
	if first {
		return 1
	}
	return 0
}

func (e *Example) example() *Example { return e }

// An exampled value is a contract or a source.
type exampled interface{ example() *Example }

func where[T exampled](items []T, keep func(*Example) bool) []T {
	return corpus.Filter(items, func(item T) bool { return keep(item.example()) })
}

func inSplit[T exampled](items []T, split corpus.Split) []T {
	return where(items, func(e *Example) bool { return e.Split == split })
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for index, item := range items {
		converted[index] = convert(item)
	}
	return converted
}

func labelsOf[T exampled](items []T) []bool {
	return mapped(items, func(item T) bool { return item.example().Malicious })
}

// weightsOf matches the classes for compiler age.
func weightsOf[T exampled](items []T) []float64 {
	return metrics.Match(mapped(items, func(item T) era { return item.example().Era }), labelsOf(items))
}
