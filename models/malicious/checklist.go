package malicious

import (
	"errors"
	"slices"

	"solward/models/classical"
)

// A Checklist is boosted trees for each kind, over the mix of a contract's commands and some telling patterns.
// Unlike Patterns, it can learn that two things are harmless apart and typical of a scam together.
type Checklist struct {
	Version int
	// Opcodes lists the commands whose shares the trees read.
	Opcodes []byte
	// Buckets lists the patterns that each kind's trees ask for.
	Buckets [Kinds][]uint32
	Trees   [Kinds]*classical.Trees
}

// Items returns the buckets that a checklist may ask for, in order. Runs of commands are too many to be among them.
func Items(bags []Bag) (buckets []uint32) {
	for _, bag := range bags[1:] {
		buckets = append(buckets, bag.Buckets...)
	}
	slices.Sort(buckets)
	return slices.Compact(buckets)
}

// Row returns the input of one kind's trees: the number of opcodes, the shares, and 1 for each pattern that is there.
func (c *Checklist) Row(kind Kind, code Code, items []uint32) []float64 {
	counts, total := code.Counts(), float64(max(len(code.Opcodes), 1))
	row := append(make([]float64, 0, c.width(kind)), total)
	for _, op := range c.Opcodes {
		row = append(row, float64(counts[op])/total)
	}
	for _, bucket := range c.Buckets[kind] {
		row = append(row, 0)
		if _, present := slices.BinarySearch(items, bucket); present {
			row[len(row)-1] = 1
		}
	}
	return row
}

func (c *Checklist) width(kind Kind) int { return 1 + len(c.Opcodes) + len(c.Buckets[kind]) }

// Logits scores one contract, given its bags.
func (c *Checklist) Logits(code Code, bags []Bag) (logits Logits) {
	items := Items(bags)
	for kind := range Kinds {
		logits[kind] = c.Trees[kind].LogOdds(c.Row(kind, code, items))
	}
	return logits
}

func (c *Checklist) check() (err error) {
	for kind := range Kinds {
		err = errors.Join(err, c.Trees[kind].Check(c.width(kind)))
	}
	return err
}
