// Package intent labels tokens, trains the intent models and measures them.
package intent

import (
	"encoding"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"solward/analyzers/reading"
	"solward/lab/corpus"
	"solward/lab/stages"
	model "solward/models/intent"
	"solward/solc/syntax"
)

// heldOutTokens is the size of the test set with rule-made labels.
const heldOutTokens = 2000

// A Lab holds the data and the folders of one run.
type Lab struct {
	Folders corpus.Folders
	// Weights is the folder that training writes to and evaluation reads from.
	Weights string
	// BaselineWeights is the folder of the baseline model, which does not ship.
	BaselineWeights string
	Log             io.Writer

	corpus *corpus.Corpus
}

// Open reads the index of the intent sets.
func Open(folders corpus.Folders, weights, baselineWeights string, log io.Writer) (*Lab, error) {
	records, err := corpus.Open(folders, corpus.Intent)
	if err != nil {
		return nil, err
	}
	lab := &Lab{folders, weights, baselineWeights, log, records}
	return lab, os.MkdirAll(lab.cached(""), 0o750)
}

func (l *Lab) cached(name string) string { return filepath.Join(l.Folders.Cache, "intent", name) }

func (l *Lab) logf(format string, values ...any) { fmt.Fprintf(l.Log, format+"\n", values...) }

func (l *Lab) audited() []*corpus.Record { return l.corpus.Sets("audit-checklist", "audit-findings") }

func (l *Lab) trapdoors() []*corpus.Record {
	return corpus.Filter(l.corpus.Sets("trapdoor"), func(r *corpus.Record) bool { return r.LabelledBy == "people" })
}

// tokens returns the training or validation tokens.
func (l *Lab) tokens(split corpus.Split) []*corpus.Record { return l.untested("tokens", split) }

// untested returns a set's records in some splits, in a fixed random order, less the families of the labelled records that serve as tests.
func (l *Lab) untested(set string, splits ...corpus.Split) []*corpus.Record {
	tested := map[string]bool{}
	for _, record := range slices.Concat(l.trapdoors(), l.corpus.Sets("crpwarner")) {
		tested[record.Family] = true
	}
	records := corpus.Filter(corpus.InSplits(l.corpus.Sets(set), splits...), func(r *corpus.Record) bool {
		return !tested[r.Family] && !r.NonCommercial()
	})
	return diverseFirst(records)
}

// forRules returns the records of a labelled set on which the rules may be corrected.
func (l *Lab) forRules(set string) []*corpus.Record {
	return l.untested(set, corpus.Train, corpus.Validation)
}

// heldOut returns the test split of the tokens, filled up from the families of the audited sets, on which nothing trains either.
func (l *Lab) heldOut() []*corpus.Record {
	tokens := l.corpus.Sets("tokens")
	records := slices.Concat(diverseFirst(corpus.InSplits(tokens, corpus.Test)), diverseFirst(corpus.InSplits(tokens, corpus.Excluded)))
	return records[:min(heldOutTokens, len(records))]
}

// diverseFirst shuffles the records, then puts one of each family before the second of any.
func diverseFirst(records []*corpus.Record) []*corpus.Record {
	records = corpus.Sample(records, len(records))
	taken, turn := map[string]int{}, map[*corpus.Record]int{}
	for _, record := range records {
		turn[record] = taken[record.Family]
		taken[record.Family]++
	}
	slices.SortStableFunc(records, func(a, b *corpus.Record) int { return turn[a] - turn[b] })
	return records
}

// A token is a record's source, as written or renamed.
type token struct {
	files    map[string]string
	contract string
	paths    map[*syntax.File]string
	parts    []reading.Part
	reading.Reading
}

// readToken parses a record. A variant other than 0 renames it first.
func readToken(record *corpus.Record, variant int) (*token, error) {
	files, err := record.Files()
	if err != nil {
		return nil, err
	}
	t := &token{files: files, contract: record.Contract, paths: map[*syntax.File]string{}}
	rename := newRenamer(corpus.Draw(fmt.Sprint("rename", variant), record.ID))
	var parsed []*syntax.File
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if variant != 0 {
			files[path] = rename.source(files[path])
		}
		parsed = append(parsed, syntax.Parse(files[path]))
		t.paths[parsed[len(parsed)-1]] = path
	}
	if variant != 0 {
		t.contract = rename.names[t.contract]
	}
	if t.parts = reading.Find(parsed, t.contract); len(t.parts) > 0 {
		t.contract = t.parts[len(t.parts)-1].Contract.Name
	}
	t.Reading = reading.Read(t.parts)
	return t, nil
}

func (t *token) encode(tokenizer *model.Tokenizer) []model.Sequence {
	sequences := make([]model.Sequence, len(t.Functions))
	for index, function := range t.Functions {
		sequences[index] = tokenizer.Encode(function)
	}
	return sequences
}

func save(folder, name string, content encoding.BinaryMarshaler) error {
	return stages.Save(filepath.Join(folder, model.FileName(name)), content)
}
