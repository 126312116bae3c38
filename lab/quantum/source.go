package quantum

import (
	"bytes"
	"context"
	"encoding/gob"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"solward/analyzers/rules"
	"solward/internal/cache"
	"solward/lab/corpus"
	labelled "solward/lab/weakness"
)

// modernSeries is the minor version of the first compiler with checked arithmetic.
const modernSeries = 8

// A Source gives the labelled data. Analysing it takes longer than training, so each build of the program, and with
// that each version of the rules, does it once.
type Source struct {
	lab   *labelled.Lab
	store *cache.Store
	data  string
}

// Open reads the data sets' index.
func Open(folders corpus.Folders) (*Source, error) {
	// The store keeps no entry above a small share of its limit, and these take some megabytes.
	store, err := cache.Open(filepath.Join(folders.Cache, "quantum"), 32*cache.DefaultLimit)
	if err != nil {
		return nil, err
	}
	lab, err := labelled.Open(labelled.Options{Folders: folders, Workers: runtime.GOMAXPROCS(0)})
	return &Source{lab: lab, store: store, data: folders.Data}, err
}

// Close stops the compilers.
func (s *Source) Close() error { return s.lab.Close() }

func remembered[T any](ctx context.Context, s *Source, name string, compute func(context.Context) ([]T, error)) (values []T, err error) {
	key := name + " of " + s.data
	if stored, found := s.store.Get(key); found {
		err = gob.NewDecoder(bytes.NewReader(stored)).Decode(&values)
		return values, err
	}
	if values, err = compute(ctx); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(values); err != nil {
		return nil, err
	}
	s.store.Put(key, encoded.Bytes())
	return values, nil
}

func exampleOf(from labelled.Provenance, opcodes, evidence []float64, positive bool) Example {
	return Example{Opcodes: opcodes, Evidence: evidence, Positive: positive, Family: from.Family, Modern: from.Series >= modernSeries}
}

func (r *RuleData) add(split corpus.Split, example Example) {
	switch split {
	case corpus.Train:
		r.Train = append(r.Train, example)
	case corpus.Validation:
		r.Validation = append(r.Validation, example)
	case corpus.Test:
		r.Test = append(r.Test, Site{Faulty: example.Positive, Candidates: []Example{example}})
	}
}

// Candidates runs the rules over the training and validation splits, and returns each rule's labelled candidates.
func (s *Source) Candidates(ctx context.Context) ([]RuleData, error) {
	examples, err := remembered(ctx, s, "candidates", s.lab.TrainingExamples)
	var all []RuleData
	// The data sets have labels for these rules only. Any other is scored by its evidence.
	for _, name := range labelled.Rules {
		rule := rules.Named(name)
		data := RuleData{Rule: rule.Name, Evidence: rule.EvidenceNames()}
		for _, example := range examples {
			if example.Rule == rule.Name {
				data.add(example.Split, exampleOf(example.Provenance, example.Opcodes, example.Evidence, example.Positive))
			}
		}
		all = append(all, data)
	}
	return all, err
}

// addTestSites runs the rules over the test sets.
func (s *Source) addTestSites(ctx context.Context, all []RuleData) error {
	sites, err := remembered(ctx, s, "test sites", s.lab.TestSites)
	for _, found := range sites {
		site := Site{Faulty: found.Faulty}
		for _, candidate := range found.Candidates {
			site.Candidates = append(site.Candidates, exampleOf(found.Provenance, candidate.Opcodes, candidate.Evidence, found.Faulty))
		}
		rule := &all[slices.IndexFunc(all, func(data RuleData) bool { return data.Rule == found.Rule })]
		rule.Test = append(rule.Test, site)
	}
	return err
}

// paperClasses are those of the paper's five classes that SolidiFI injects.
var paperClasses = []string{"reentrancy", "arithmetic", "access-control"}

// Functions returns the data of the paper's experiment: for each class the functions that have it, and those that
// have no class at all. Each split is a seeded sample. Validation and test have as many of one as of the other.
func (s *Source) Functions(ctx context.Context) ([]RuleData, error) {
	const mostOfALabel = 1000
	functions, err := remembered(ctx, s, "functions", s.lab.FunctionExamples)
	random := rand.New(rand.NewPCG(shippedSeed, 2))
	var all []RuleData
	for _, class := range paperClasses {
		data := RuleData{Rule: class}
		for _, split := range []corpus.Split{corpus.Train, corpus.Validation, corpus.Test} {
			byLabel := map[bool][]Example{}
			for _, function := range functions {
				positive := slices.Contains(function.Classes, class)
				if function.Split == split && (positive || len(function.Classes) == 0) {
					byLabel[positive] = append(byLabel[positive], exampleOf(function.Provenance, function.Opcodes, nil, positive))
				}
			}
			count := mostOfALabel
			if split != corpus.Train {
				count = min(count, len(byLabel[true]), len(byLabel[false]))
			}
			for _, example := range slices.Concat(subsample(byLabel[true], count, random), subsample(byLabel[false], count, random)) {
				data.add(split, example)
			}
		}
		all = append(all, data)
	}
	return all, err
}

// An Experiment trains its models once for each seed, and returns tables of their scores and of the cost of noise.
type Experiment struct {
	Name string
	Run  func(ctx context.Context, source *Source, seeds int) (scores, noise string, err error)
}

// Experiments lists the paper's experiment and the product's.
var Experiments = []Experiment{{"paper", runPaper}, {"product", runProduct}}

func runPaper(ctx context.Context, source *Source, seeds int) (scores, noise string, err error) {
	classes, err := source.Functions(ctx)
	if err != nil {
		return "", "", err
	}
	return paperTables(classes, seeds)
}

func runProduct(ctx context.Context, source *Source, seeds int) (scores, noise string, err error) {
	all, err := source.Candidates(ctx)
	if err != nil {
		return "", "", err
	}
	if err := source.addTestSites(ctx, all); err != nil {
		return "", "", err
	}
	return productTables(all, seeds)
}
