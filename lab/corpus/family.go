package corpus

import "strings"

// nearCopy is the similarity from which two sources count as copies of one another.
const nearCopy = 0.8

// A forest is a union-find structure over the indices of the records.
type forest []int

func (f forest) root(i int) int {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f forest) join(a, b int) {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
}

// assignFamilies links records by group, hash, template, address and similar text. A family is all that is linked,
// however indirectly, and is named after its first record.
func assignFamilies(records []*Record, sketches []sketch) {
	keys := make([][]string, len(records))
	for i, record := range records {
		// A group is often the hash of another record, so all keys share one table.
		keys[i] = []string{record.Group, record.Hash, record.Template, strings.ToLower(record.Address)}
	}
	for i, first := range link(keys, sketches) {
		records[i].Family = records[first].ID
	}
}

// Groups links items that share a key other than "", and returns for each item the first one of its group.
// Given each item's files, it also links near-copies.
func Groups(keys [][]string, files []map[string]string) []int {
	sketches := make([]sketch, len(files))
	for i := range files {
		sketches[i] = sketchOf(files[i])
	}
	return link(keys, sketches)
}

func link(keys [][]string, sketches []sketch) []int {
	groups := make(forest, len(keys))
	firstWith := map[string]int{}
	for i := range keys {
		groups[i] = i
		for _, key := range keys[i] {
			if first, seen := firstWith[key]; seen {
				groups.join(first, i)
			} else if key != "" {
				firstWith[key] = i
			}
		}
	}
	for band := range bands {
		joinSimilar(groups, sketches, band)
	}
	for i := range groups {
		groups[i] = groups.root(i)
	}
	return groups
}

// joinSimilar compares the sketches that agree on one band.
func joinSimilar(families forest, sketches []sketch, band int) {
	buckets := map[[bandBins]uint32][]int{}
	for i := range sketches {
		key := [bandBins]uint32(sketches[i][band*bandBins:])
		if key == [bandBins]uint32{} {
			continue
		}
		for _, other := range buckets[key] {
			if families.root(i) != families.root(other) && sketches[i].similarity(&sketches[other]) >= nearCopy {
				families.join(i, other)
			}
		}
		buckets[key] = append(buckets[key], i)
	}
}
