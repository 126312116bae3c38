package weakness

import (
	"context"
	"slices"

	"solward/lab/corpus"
	"solward/lab/mutate"
)

// Provenance says where an example comes from.
type Provenance struct {
	Record, Set, Family string
	Split               corpus.Split
	// Series is the compiler's minor version: 4 for 0.4.26.
	Series int
}

// An Example is a candidate with its label.
type Example struct {
	Provenance
	Candidate
	Positive bool
	// Basis says what the label rests on.
	Basis Basis
}

// A Basis is the source of a label.
type Basis string

// The sources of labels, from the most trusted.
const (
	// ByReading is a model-labelled verdict.
	ByReading Basis = "reading"
	// ByExecution marks a candidate whose harm a proof has shown.
	ByExecution Basis = "execution"
	// ByMutation marks a candidate that is in a twin, and was weaker or absent in its original.
	ByMutation Basis = "mutation"
	// ByDataSet is a firm public label.
	ByDataSet Basis = "data set"
	// ByAudit marks a near miss in audited code whose report says nothing of the rule.
	ByAudit Basis = "audit"
)

// A TestSite is a labelled function or record of a test set, with the candidates that stand in it, if any.
type TestSite struct {
	Provenance
	Site
	Candidates []Candidate
}

// TrainingExamples returns the labelled candidates of the training and validation splits, twins included.
func (l *Lab) TrainingExamples(ctx context.Context) ([]Example, error) {
	read, err := readVerdicts("training")
	if err != nil {
		return nil, err
	}
	var records []*corpus.Record
	for _, set := range TrainingSets {
		records = append(records, Select(l.Data, set)...)
	}
	examples, err := visit(ctx, l, records, func(compiled *subject) ([]Example, error) {
		candidates := candidatesOf(compiled)
		examples := labelCandidates(ctx, compiled, candidates, read)
		if compiled.record.Set != corpus.Unreported {
			return examples, nil
		}
		twins, err := l.twinExamples(ctx, compiled, candidates)
		return append(examples, twins...), err
	})
	return slices.Concat(examples...), err
}

func labelCandidates(ctx context.Context, compiled *subject, candidates []Candidate, read verdicts) []Example {
	sites := Sites(compiled.record, compiled.files)
	var examples []Example
	for _, candidate := range candidates {
		positive, basis := labelOf(compiled.record, candidate, sites, read)
		// Execution shows what can be done. Only a reader can tell that it is meant to be so.
		if basis != ByReading && !positive && compiled.confirms(ctx, candidate) {
			positive, basis = true, ByExecution
		}
		if basis != "" && (!positive || basis == ByExecution || candidate.leads(candidates)) {
			examples = append(examples, Example{compiled.provenance(), candidate, positive, basis})
		}
	}
	return examples
}

// labelOf returns no basis where nothing is known. Auditors leave many real faults out of their reports, so their
// silence labels only what the rule itself doubts; a strong candidate in audited code has to be read.
// The public sets draw their lines elsewhere than the rules do: they count an overflow that only the owner can cause,
// and no token's result. So their labels stand where the rule agrees, and a disagreement has to be read too.
func labelOf(record *corpus.Record, candidate Candidate, sites []Site, read verdicts) (positive bool, basis Basis) {
	if said, found := read[candidate.claim(record)]; found {
		return said.real, ByReading
	}
	for _, site := range sites {
		if site.Rule == candidate.Rule && !site.Weak && site.Holds(candidate.File, candidate.Line) && site.Faulty == candidate.Strong() {
			return site.Faulty, ByDataSet
		}
	}
	if record.Set == corpus.Unreported && !candidate.Strong() {
		return false, ByAudit
	}
	return false, ""
}

// twinExamples returns the candidates that a mutation brought about, as positives.
func (l *Lab) twinExamples(ctx context.Context, original *subject, before []Candidate) ([]Example, error) {
	twin, mutations, err := l.compileTwin(ctx, original)
	if twin == nil || err != nil {
		return nil, err
	}
	var examples []Example
	after := candidatesOf(twin)
	for _, candidate := range after {
		if slices.ContainsFunc(mutations, candidate.stemsFrom) && candidate.leads(after) && candidate.isSurelyFaulty() &&
			!slices.ContainsFunc(before, candidate.matches) {
			examples = append(examples, Example{original.provenance(), candidate, true, ByMutation})
		}
	}
	return examples, nil
}

// compileTwin returns nil if no operator applies to the original.
func (l *Lab) compileTwin(ctx context.Context, original *subject) (*subject, []mutate.Mutation, error) {
	if len(original.compilations) != 1 || !original.hasCode() {
		return nil, nil, nil
	}
	twin := mutate.Make(original.compilations[0].Unit, corpus.Draw("twin", original.record.ID))
	if len(twin.Mutations) == 0 {
		return nil, nil, nil
	}
	files := map[string]string{}
	for path, text := range twin.Texts {
		files[original.Name(path)] = text
	}
	compiled, err := l.compileFiles(ctx, original.record, files)
	return compiled, twin.Mutations, err
}

// stemsFrom reports whether the warning stands where the mutation's fault would be reported.
func (w Warning) stemsFrom(mutation mutate.Mutation) bool {
	// An array's limit is dropped where it grows, and the loop is elsewhere.
	return w.Rule == mutation.Rule && (w.Function == qualified(mutation.Contract, mutation.Function) || w.Rule == "gas-dos")
}

// isSurelyFaulty is false for a near miss that a mutation may have left harmless: a caller often bounds the
// amount that now could wrap, and a delayed write is often one that an attacker cannot use.
func (c Candidate) isSurelyFaulty() bool {
	return c.Strong() || c.Rule != "arithmetic" && c.Rule != "reentrancy"
}

// leads reports whether no candidate of the same rule and function is stronger. A function's fault is credited
// to its strongest candidate, and says nothing of the near misses beside it.
func (c Candidate) leads(all []Candidate) bool {
	return !slices.ContainsFunc(all, func(other Candidate) bool { return c.matches(other) && other.Evidence[0] > c.Evidence[0] })
}

// matches reports whether the original already had the candidate, with at least its strength.
func (c Candidate) matches(original Candidate) bool {
	return c.Rule == original.Rule && c.Function == original.Function && original.Evidence[0] >= c.Evidence[0]
}

// TestSites returns every scored site of the test sets. Harmless injections are left out.
func (l *Lab) TestSites(ctx context.Context) ([]TestSite, error) {
	var records []*corpus.Record
	for _, set := range TestSets {
		records = append(records, Select(l.Data, set)...)
	}
	sites, err := visit(ctx, l, records, func(compiled *subject) ([]TestSite, error) {
		candidates := candidatesOf(compiled)
		var sites []TestSite
		for _, site := range Sites(compiled.record, compiled.files) {
			if withinDefinition(site) {
				inside := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Rule != site.Rule || !site.Holds(c.File, c.Line) })
				sites = append(sites, TestSite{compiled.provenance(), site, inside})
			}
		}
		return sites, nil
	})
	return slices.Concat(sites...), err
}

func (s *subject) provenance() Provenance {
	from := Provenance{Record: s.record.ID, Set: s.record.Set, Family: s.record.Family, Split: s.record.Split}
	for _, compilation := range s.compilations {
		if version := compilation.Unit.Version; version != nil {
			from.Series = int(version.Minor())
		}
	}
	return from
}

func (w Warning) claim(record *corpus.Record) claim { return claim{record.ID, w.Function, w.Rule} }
