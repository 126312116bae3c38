package weakness

import (
	"context"
	"maps"
	"slices"
	"strings"

	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc/project"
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
		input := slitherInput(compiled.Program, compilation)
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

// slitherInput hands Slither the compiler and the import resolution that solward found.
func slitherInput(program corpus.Program, compilation corpus.Compilation) peers.Input {
	input := peers.Input{Version: compilation.Unit.Version, Sources: map[string]string{}}
	for _, file := range compilation.Job.Files() {
		name := program.Name(file.Path)
		input.Sources[name] = withoutVersionPragmas(file)
		for i, directive := range file.Imports {
			if imported := file.Imported[i]; imported != nil && !strings.HasPrefix(directive.Path, ".") {
				input.Remappings = append(input.Remappings, name+":"+directive.Path+"="+program.Name(imported.Path))
			}
		}
	}
	return input
}

// withoutVersionPragmas lets Slither see code whose exact compiler cannot be had, as solward does. Offsets stay.
func withoutVersionPragmas(file *project.File) string {
	text := []byte(file.Text)
	for _, pragma := range file.Versions {
		for i := pragma.Start; i < pragma.End; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}
