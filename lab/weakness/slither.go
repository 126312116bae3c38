package weakness

import (
	"context"
	"maps"
	"slices"

	"solward/lab/corpus"
	"solward/lab/peers"
)

// askSlither returns Slither's warnings on the subject's own files. A detector that matches none of our rules
// keeps its own name, and counts if its impact is high or medium. With allDetectors it runs as it does by default.
func (l *Lab) askSlither(ctx context.Context, compiled *subject, allDetectors bool) (Outcome, error) {
	var outcome Outcome
	for _, compilation := range compiled.compilations {
		if len(compilation.Unit.Contracts) == 0 {
			// A job of interfaces alone has no code either, and is no failure.
			if len(compilation.Unit.Problems) > 0 {
				outcome.Problems = append(outcome.Problems, "does not compile")
			}
			continue
		}
		input := peers.InputOf(compiled.Program, compilation.Job)
		if !allDetectors {
			input.Detectors = slices.Sorted(maps.Keys(peers.SlitherRules))
		}
		report, err := l.slither.Analyse(ctx, input)
		if err != nil {
			return outcome, err
		}
		if report.Crash != "" {
			outcome.Problems = append(outcome.Problems, report.Crash)
		}
		outcome.Seconds += report.Seconds
		outcome.Warnings = append(outcome.Warnings, slitherWarnings(compiled.Program, report.Results)...)
	}
	return outcome, nil
}

func slitherWarnings(program corpus.Program, results []peers.Result) []Warning {
	own := map[string]bool{}
	for _, target := range program.Targets {
		own[program.Name(target)] = true
	}
	var warnings []Warning
	for _, result := range results {
		rule, mapped := peers.SlitherRules[result.Detector]
		if !mapped {
			rule = result.Detector
		}
		if (mapped || result.Impact == "High" || result.Impact == "Medium") && len(result.Places) > 0 && own[result.Places[0].File] {
			warnings = append(warnings, Warning{Rule: rule, Place: result.Places[0], Also: result.Places[1:], Message: result.Detector})
		}
	}
	return warnings
}
