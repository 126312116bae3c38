package malicious

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"solward/analyzers/scan"
	"solward/lab/corpus"
	"solward/models/intent"
	model "solward/models/malicious"
	"solward/solc/syntax"
)

const (
	// ordinaryPerEra bounds the ordinary sources, of which the old eras have thousands.
	ordinaryPerEra  = 900
	auditedProjects = 1000
)

// A source is an example with the tokens of its main contract's functions.
type source struct {
	Example
	// Functions indexes the distinct functions of all sources.
	Functions []int
}

// sources holds each function once, since most recur in many contracts.
type sources struct {
	Examples  []*source
	Functions []intent.Sequence
}

func (s *sources) tokens(of *source) []intent.Sequence {
	return mapped(of.Functions, func(index int) intent.Sequence { return s.Functions[index] })
}

func (l *Lab) sources(reader *model.SourceReader) (*sources, error) {
	all, err := corpus.Cached(l.cached("sources-1.gob"), func() (*sources, error) {
		records, err := l.readRecords()
		if err != nil {
			return nil, err
		}
		modern, err := l.modernRecords()
		if err != nil {
			return nil, err
		}
		return selectSources(reader, append(records, modern...)), nil
	})
	if err != nil {
		return nil, err
	}
	for _, each := range all.Examples {
		each.bags = model.SourceBags(all.tokens(each))
	}
	return all, nil
}

// modernRecords takes labelled tokens and audited projects from the other collections.
// The sets of malicious contracts hold almost no source for Solidity 0.5 or later.
func (l *Lab) modernRecords() (records []*record, err error) {
	tokens, err := corpus.Open(l.Folders, corpus.Intent)
	if err != nil {
		return nil, err
	}
	weaknesses, err := corpus.Open(l.Folders, corpus.Vuln)
	if err != nil {
		return nil, err
	}
	for _, each := range append(tokens.Sets("rphunter", "trapdoor"), corpus.Sample(weaknesses.Sets(corpus.Unreported), auditedProjects)...) {
		if each.NonCommercial() {
			continue
		}
		files, err := each.Files()
		if err != nil {
			return nil, err
		}
		scam := each.Set != corpus.Unreported && slices.ContainsFunc(each.Labels, func(label corpus.Label) bool { return label.Present })
		texts := mapped(sortedKeys(files), func(path string) string { return files[path] })
		records = append(records, &record{
			ID: each.ID, Set: each.Set, Address: each.Address, Source: strings.Join(texts, "\n"), Labels: []corpus.Label{{Present: scam}},
		})
	}
	return records, nil
}

// selectSources keeps the non-commercial set, and of the others one source for each text that the model can tell apart.
// Copies of the non-commercial records, by skeleton, address or text, are dropped. The rest is split by near-copies.
func selectSources(reader *model.SourceReader, records []*record) *sources {
	slices.SortFunc(records, func(a, b *record) int { return cmp.Compare(corpus.Draw("order", a.ID), corpus.Draw("order", b.ID)) })
	all, indexOf := &sources{}, map[string]int{}
	keys, examples := make([][]string, len(records)), make([]*source, len(records))
	for index, r := range records {
		keys[index] = r.keys()
		if read, err := scan.ReadSource(syntax.Parse(r.Source), nil, ""); err == nil && !r.Conflict {
			examples[index] = all.add(r, reader.Tokenize(read.Functions), indexOf)
			keys[index] = append(keys[index], examples[index].key())
		}
	}
	copies := groupCopies(records, keys)
	var keptKeys [][]string
	var keptFiles []map[string]string
	var ordinary [eras]int
	var tested []*source
	taken := map[string]bool{}
	for index, each := range examples {
		switch {
		case each == nil:
		case each.Set == projects:
			each.Split, tested = corpus.Excluded, append(tested, each)
		case copies.usable(index) && !taken[each.key()] && (each.Malicious || ordinary[each.Era] < ordinaryPerEra):
			taken[each.key()] = true
			ordinary[each.Era] += rank(!each.Malicious)
			all.Examples = append(all.Examples, each)
			keptKeys, keptFiles = append(keptKeys, []string{copies.name(index)}), append(keptFiles, map[string]string{"": records[index].Source})
		}
	}
	for index, family := range corpus.Groups(keptKeys, keptFiles) {
		each := all.Examples[index]
		each.Group = all.Examples[family].ID
		each.Split = splitOf(each.Group)
	}
	all.Examples = append(all.Examples, tested...)
	return all
}

func (s *sources) add(r *record, functions []intent.Sequence, indexOf map[string]int) *source {
	kind, listed := kinds[r.Set]
	if !listed {
		kind = model.RugPull
	}
	indices := map[int]bool{}
	for _, function := range functions {
		key := function.Key()
		if _, known := indexOf[key]; !known {
			indexOf[key], s.Functions = len(s.Functions), append(s.Functions, function)
		}
		indices[indexOf[key]] = true
	}
	return &source{
		Example{ID: r.ID, Set: r.Set, Malicious: r.malicious(), Kind: kind, Era: eraOfSource(r.Source), Length: len(r.Source)},
		slices.Sorted(maps.Keys(indices)),
	}
}

// key is equal for sources with the same functions.
func (s *source) key() string {
	return fmt.Sprint("text ", xxhash.Sum64String(fmt.Sprint(s.Functions)))
}
