package detect

import "solward/analyzers/rule"

// A Case holds the forms of a fault that other contracts decide. The first whose premise holds is shown.
type Case []Verdict

// Cases scores what depends on other contracts: the verdicts that a link may refute, and the suspicions that one may confirm.
func (r *Result) Cases(verdicts []Verdict, model string) (cases []Case, err error) {
	for _, verdict := range verdicts {
		if verdict.Candidate.Premise != nil {
			fallbacks, err := scoreAll(verdict.Candidate.Fallbacks, model)
			if err != nil {
				return nil, err
			}
			cases = append(cases, append(Case{verdict}, fallbacks...))
		}
	}
	for _, suspicion := range r.Suspicions {
		forms, err := scoreAll(append([]*rule.Candidate{suspicion}, suspicion.Fallbacks...), model)
		if err != nil {
			return nil, err
		}
		if len(forms) > 0 {
			cases = append(cases, forms)
		}
	}
	return cases, nil
}

func scoreAll(candidates []*rule.Candidate, model string) (verdicts []Verdict, err error) {
	for _, candidate := range candidates {
		if candidate.Dropped != "" || candidate.Rule.IsIntent {
			continue
		}
		finding, isShown, err := ScoreWeakness(candidate, model)
		if err != nil {
			return verdicts, err
		}
		if isShown {
			verdicts = append(verdicts, Verdict{candidate, finding})
		}
	}
	return verdicts, nil
}
