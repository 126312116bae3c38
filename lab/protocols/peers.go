package protocols

import (
	"context"
	"slices"

	"solward/analyzers/diag"
	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc/project"
)

// Peers says where the other tools are.
type Peers struct {
	// Python is an interpreter that has Slither.
	Python string
	// Semgrep is that program, and SemgrepRules the folder of its rules.
	Semgrep, SemgrepRules string
}

// Slither checks a record with all of that tool's detectors. The high and medium ones count as warnings.
// Both the function that a result names and its first statement count as its place.
func (l *Lab) Slither(ctx context.Context, record *Record) (Outcome, error) {
	root, scope, err := record.write(l.folders)
	if err != nil {
		return Outcome{}, err
	}
	outcome, program := Outcome{Record: record}, corpus.Program{Root: root, Snapshot: project.Disk(nil), Targets: scope}
	for _, job := range l.compiler.Plan(program.Snapshot, scope, project.Options{Roots: []string{root}}) {
		report, err := l.slither.Analyse(ctx, peers.InputOf(program, job))
		if err != nil {
			return outcome, err
		}
		outcome.add(report, peers.SlitherCredit, "High", "Medium")
	}
	return outcome, nil
}

// Semgrep checks a record with Decurity's security rules. What they grade INFO can find a fault, and is no warning.
func (l *Lab) Semgrep(ctx context.Context, record *Record) (Outcome, error) {
	root, _, err := record.write(l.folders)
	if err != nil {
		return Outcome{}, err
	}
	sources := map[string]string{}
	for _, name := range record.Scope {
		sources[name] = record.Sources[name]
	}
	report, err := l.semgrep.Analyse(ctx, root, sources)
	outcome := Outcome{Record: record}
	outcome.add(report, peers.SemgrepCredit, "ERROR", "WARNING")
	return outcome, err
}

// add takes a peer's results in the record's scope. Only those of the given impacts count as warnings, but any may find a fault.
func (o *Outcome) add(report peers.Report, credit func(check string) []string, impacts ...string) {
	if report.Crash != "" {
		o.Problems++
	}
	for _, result := range report.Results {
		alarm := Alarm{Rule: result.Detector, Kind: result.Detector, Severity: diag.Info, Places: result.Places, Credit: credit(result.Detector)}
		if slices.Contains(impacts, result.Impact) {
			alarm.Severity = diag.Warning
		}
		// A file that two compilations share would count twice.
		isSame := func(other Alarm) bool { return other.Kind == alarm.Kind && slices.Equal(other.Places, alarm.Places) }
		if len(alarm.Places) > 0 && slices.Contains(o.Scope, alarm.Places[0].File) && !slices.ContainsFunc(o.Alarms, isSame) {
			o.Alarms = append(o.Alarms, alarm)
		}
	}
}
