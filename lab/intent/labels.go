package intent

import (
	"context"
	"encoding/json"
	"fmt"

	"os"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/detect"
	"solward/analyzers/evm"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/lab/corpus"
	model "solward/models/intent"
	"solward/solc"
)

// A group is a list of records that are labelled together.
type group struct {
	name    string
	records []*corpus.Record
	// variant is 0 for the source as written.
	variant int
}

// testVariant is the renaming that the tests use. Training uses the lower ones.
const testVariant = 100

func (l *Lab) groups() []group {
	return []group{
		{name: "validation", records: l.tokens(corpus.Validation)},
		{name: "train", records: l.tokens(corpus.Train)},
		{name: "held-out", records: l.heldOut()},
		{name: "read", records: l.readSample()},
		{name: "read-for-rules", records: l.readForRules()},
		{name: "renamed", records: l.readSample(), variant: testVariant},
		{name: "audited", records: l.audited()},
		{name: "crpwarner", records: l.corpus.Sets("crpwarner")},
		{name: "trapdoor", records: l.trapdoors()},
		{name: "trapdoor-tools", records: l.forRules("trapdoor")},
		{name: "rphunter", records: l.forRules("rphunter")},
		{name: "pied-piper", records: l.forRules("pied-piper")},
		{name: "honeybadger-for-rules", records: l.forRules("honeybadger")},
		{name: "honeybadger", records: corpus.InSplits(l.corpus.Sets("honeybadger"), corpus.Test)},
	}
}

func (l *Lab) group(name string) (group, error) {
	var names []string
	for _, each := range l.groups() {
		if names = append(names, each.name); each.name == name {
			return each, nil
		}
	}
	return group{}, fmt.Errorf("no group %q: the groups are %v", name, names)
}

// A site is a byte of a record's source.
type site struct {
	Path   string
	Offset int
}

// A mark is one piece of evidence, as plain data.
type mark struct {
	Intent         model.Intent
	Strength       float64
	Uncapped       bool
	Message        string
	Effect, Setter site
}

// An analysis is what the bytecode of one record shows. Only records that compile have one.
type analysis struct {
	// Partial is set if the interpreter gave up on a transfer.
	Partial bool
	Marks   []mark
}

// strengths returns the strongest evidence of each intent.
func (a *analysis) strengths() (strengths model.Scores) {
	for _, each := range a.Marks {
		strengths[each.Intent] = max(strengths[each.Intent], float32(each.Strength))
	}
	return strengths
}

func (a *analysis) labels() (labels model.Scores) {
	for intent, strength := range a.strengths() {
		if strength >= threshold {
			labels[intent] = 1
		}
	}
	return labels
}

// Label compiles the records of the named groups, gathers their evidence, and keeps it in the cache.
func (l *Lab) Label(ctx context.Context, names []string) error {
	// One record compiles at a time. The other workers only keep the compilers of the other series warm.
	const series = 5
	solidity := corpus.NewCompiler(l.Folders, series)
	defer solidity.Close()
	for _, name := range names {
		if err := l.labelGroup(ctx, solidity, name); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) labelGroup(ctx context.Context, solidity *solc.Compiler, name string) error {
	chosen, err := l.group(name)
	if err != nil {
		return err
	}
	analyses := map[string]*analysis{}
	for index, record := range bySeries(chosen.records) {
		contract, program, err := compileToken(ctx, solidity, record, chosen.variant)
		if err != nil {
			return err
		}
		if contract != nil {
			analyses[record.ID] = analyse(contract, program)
		}
		if done := index + 1; done%100 == 0 || done == len(chosen.records) {
			l.logf("%s: %d of %d records, %d compiled", name, done, len(chosen.records), len(analyses))
		}
	}
	data, err := json.Marshal(analyses)
	if err != nil {
		return err
	}
	return os.WriteFile(l.cached(name+".json"), data, 0o600)
}

// bySeries lets records that share a compiler follow each other.
func bySeries(records []*corpus.Record) []*corpus.Record {
	return slices.SortedStableFunc(slices.Values(records), func(a, b *corpus.Record) int { return strings.Compare(b.Series(), a.Series()) })
}

// compileToken returns the facts of a record's token, or nil if it does not compile.
func compileToken(ctx context.Context, solidity *solc.Compiler, record *corpus.Record, variant int) (*evm.Contract, corpus.Program, error) {
	token, err := readToken(record, variant)
	if err != nil || len(token.parts) == 0 {
		return nil, corpus.Program{}, err
	}
	program, err := corpus.InMemory(relax(trim(token.files)), "")
	if err != nil {
		return nil, program, err
	}
	program.Targets = []string{filepath.Join(program.Root, token.paths[token.parts[len(token.parts)-1].File])}
	program.Contract = token.contract
	compilations, err := program.Compile(ctx, solidity)
	if err != nil || len(compilations) == 0 || len(compilations[0].Unit.Contracts) == 0 {
		return nil, program, err
	}
	return evm.Analyse(compilations[0].Unit.Contracts[0]), program, nil
}

func analyse(contract *evm.Contract, program corpus.Program) *analysis {
	siteOf := func(event *evm.Event) site {
		if span := rule.Statement(event); span.Source != nil {
			return site{program.Name(span.Source.Path), span.Start}
		}
		return site{}
	}
	result := &analysis{Partial: detect.IsPartial(contract)}
	for _, found := range evidenceIn(contract) {
		added := mark{intentOf(found), found.Strength, found.Kind == "uncapped", found.Message, siteOf(found.Event), siteOf(found.Cause)}
		if !slices.Contains(result.Marks, added) {
			result.Marks = append(result.Marks, added)
		}
	}
	return result
}

// evidenceIn returns the intents' candidates, by intent and with the strongest first.
func evidenceIn(contract *evm.Contract) []*rule.Candidate {
	found := detect.Candidates(contract, slices.DeleteFunc(slices.Clone(rules.All), func(r *rule.Rule) bool { return !r.IsIntent })).Candidates
	found = slices.DeleteFunc(found, func(c *rule.Candidate) bool { return c.Dropped != "" })
	slices.SortStableFunc(found, func(a, b *rule.Candidate) int {
		switch {
		case a.Rule != b.Rule:
			return int(intentOf(a) - intentOf(b))
		case a.Outranks(b):
			return -1
		case b.Outranks(a):
			return 1
		}
		return 0
	})
	return found
}

func intentOf(candidate *rule.Candidate) (found model.Intent) {
	for each := range model.Count {
		if each.Rule() == candidate.Rule.Name {
			found = each
		}
	}
	return found
}

// A labelled record has its evidence, which is nil if it does not compile.
type labelled struct {
	*corpus.Record
	*analysis
	variant int
}

// labelled reads what Label stored.
func (l *Lab) labelled(name string) ([]labelled, error) {
	chosen, err := l.group(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(l.cached(name + ".json"))
	if err != nil {
		return nil, fmt.Errorf("run `solward-lab intent label %s` first: %w", name, err)
	}
	var analyses map[string]*analysis
	if err := json.Unmarshal(data, &analyses); err != nil {
		return nil, err
	}
	records := make([]labelled, len(chosen.records))
	for index, record := range chosen.records {
		records[index] = labelled{record, analyses[record.ID], chosen.variant}
	}
	return records, nil
}

// Disagreements lists the tokens of a group on which the evidence and the names differ, for someone to read.
func (l *Lab) Disagreements(name string) error {
	records, err := l.labelled(name)
	if err != nil {
		return err
	}
	for _, record := range records {
		token, err := readToken(record.Record, 0)
		if err != nil {
			return err
		}
		if record.analysis == nil {
			continue
		}
		for intent, named := range byKeywords(token) {
			if named == record.labels()[intent] {
				continue
			}
			said := "names only"
			if index := slices.IndexFunc(record.Marks, func(each mark) bool { return each.Intent == model.Intent(intent) }); named == 0 {
				said = "evidence only: " + record.Marks[index].Message
			}
			l.logf("%s\t%s\t%s", model.Intent(intent), record.ID, said)
		}
	}
	return nil
}
