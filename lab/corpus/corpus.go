// Package corpus reads the public data sets, groups near-copies into families and fixes the splits.
package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// The collections: each is a folder of .jsonl.xz sets.
const (
	Vuln   = "vuln"
	Intent = "intent"
)

// indexVersion changes with the index format and with the way that families are found.
const indexVersion = 1

// Folders says where the data sets are and where derived files may go.
type Folders struct{ Data, Cache string }

// A Corpus is every record of one collection.
type Corpus struct{ Records []*Record }

// Open reads a collection. The first call unpacks it into the cache; later calls read only an index.
func Open(folders Folders, collection string) (*Corpus, error) {
	folder := filepath.Join(folders.Data, collection)
	archives, err := fs.Glob(os.DirFS(folder), "*.jsonl.xz")
	if err != nil || len(archives) == 0 {
		return nil, fmt.Errorf("no .jsonl.xz data sets in %s: name their folder with --data", folder)
	}
	digest := sha256.New()
	for i, name := range archives {
		archives[i] = filepath.Join(folder, name)
		info, err := os.Stat(archives[i])
		if err != nil {
			return nil, err
		}
		fmt.Fprintln(digest, indexVersion, name, info.Size())
	}
	base := filepath.Join(folders.Cache, "corpus", fmt.Sprintf("%s-%x", collection, digest.Sum(nil)[:6]))
	if err := ensureUnpacked(archives, base); err != nil {
		return nil, err
	}
	records, err := readIndex(base)
	if err != nil {
		return nil, err
	}
	assignSplits(records, collection)
	return &Corpus{Records: records}, nil
}

func ensureUnpacked(archives []string, base string) error {
	if err := os.MkdirAll(filepath.Dir(base), 0o750); err != nil {
		return err
	}
	lock := flock.New(base + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(base + indexSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return unpack(archives, base)
}

func readIndex(base string) ([]*Record, error) {
	index, err := os.Open(base + indexSuffix)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	var records []*Record
	if err := gob.NewDecoder(index).Decode(&records); err != nil {
		return nil, fmt.Errorf("%s is damaged, delete it: %w", index.Name(), err)
	}
	for _, record := range records {
		record.textPath = base + textSuffix
	}
	return records, nil
}

// SetNames returns the names of the sets, sorted.
func (c *Corpus) SetNames() []string {
	var names []string
	for _, record := range c.Records {
		names = append(names, record.Set)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Sets returns the records of the named sets, in the order of their files.
func (c *Corpus) Sets(names ...string) []*Record {
	return Filter(c.Records, func(r *Record) bool { return slices.Contains(names, r.Set) })
}

// Find returns the record with the given id, or nil.
func (c *Corpus) Find(id string) *Record {
	if i := slices.IndexFunc(c.Records, func(r *Record) bool { return r.ID == id }); i >= 0 {
		return c.Records[i]
	}
	return nil
}

// Filter returns the items that keep accepts.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// InSplits returns the records that belong to one of the splits.
func InSplits(records []*Record, splits ...Split) []*Record {
	return Filter(records, func(r *Record) bool { return slices.Contains(splits, r.Split) })
}

// Sample returns up to n records in a fixed random order. A larger sample starts with the smaller one,
// so it reuses what the smaller one compiled.
func Sample(records []*Record, n int) []*Record {
	ranks := make(map[*Record]uint64, len(records))
	for _, record := range records {
		ranks[record] = Draw("sample", record.ID)
	}
	shuffled := slices.SortedFunc(slices.Values(records), func(a, b *Record) int { return cmp.Compare(ranks[a], ranks[b]) })
	return shuffled[:min(n, len(shuffled))]
}

// OnePerFamily keeps the first record of each family.
func OnePerFamily(records []*Record) []*Record {
	seen := map[string]bool{}
	return Filter(records, func(r *Record) bool {
		first := !seen[r.Family]
		seen[r.Family] = true
		return first
	})
}
