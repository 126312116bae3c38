package protocols

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	"solward/analyzers/rules/lostguard"
	"solward/lab/corpus"
	"solward/lab/mutate"
	"solward/solc/project"
)

// A trial is one edit of one file, to be checked against the record as its base.
type trial struct {
	kind, path, text string
	// function is the one that loses a guard. It is empty for a harmless edit.
	contract, function string
}

// Guards commits one edit at a time to each record, and prints how many of those that drop a guard lost-guard stops, and how
// many harmless ones. It takes at most limit faults of a kind, and so many harmless edits, from one record.
func (l *Lab) Guards(ctx context.Context, out io.Writer, records []*Record, limit, harmless int, listing Listing) error {
	stopped, tried := map[string]int{}, map[string]int{}
	for _, record := range records {
		root, scope, err := record.write(l.folders)
		if err != nil {
			return err
		}
		trials, err := l.trialsOf(ctx, root, scope, limit, harmless)
		if err != nil {
			return err
		}
		// The engine then remembers each original, as a cache would.
		if _, err := l.check(ctx, project.Disk(nil), root, scope); err != nil {
			return err
		}
		for _, each := range trials {
			report, err := l.checkEdit(ctx, root, each)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(report.Problems, func(problem diag.Problem) bool { return problem.CompileError }) {
				continue
			}
			lost := slices.DeleteFunc(report.Findings, func(f diag.Finding) bool { return f.Rule != lostguard.Rule.Name })
			tried[each.kind]++
			stopped[each.kind] += min(len(lost), 1)
			switch name := (corpus.Program{Root: root}).Name(each.path); {
			case !listing.Misses || record.Part() != Study:
			case each.function != "" && len(lost) != 1:
				fmt.Fprintf(out, "%d findings for %s: %s %s %s.%s\n", len(lost), each.kind, record.ID, name, each.contract, each.function)
			case each.function == "" && len(lost) > 0:
				fmt.Fprintf(out, "false alarm on %s: %s %s:%d %s\n", each.kind, record.ID, name, lost[0].Line, lost[0].Message)
			}
		}
	}
	for _, kind := range byCount(tried) {
		fmt.Fprintf(out, "%-50s %4d of %4d stopped (%.1f%%)\n", kind, stopped[kind], tried[kind], 100*float64(stopped[kind])/float64(tried[kind]))
	}
	return nil
}

func (l *Lab) trialsOf(ctx context.Context, root string, scope []string, limit, harmless int) (trials []trial, err error) {
	for _, job := range l.compiler.Plan(project.Disk(nil), scope, project.Options{Roots: []string{root}}) {
		for _, batch := range job.Split(l.compiler.Pool.Workers()) {
			unit, err := l.compiler.Compile(ctx, batch)
			if err != nil {
				return nil, err
			}
			for _, mutant := range mutate.Each(unit) {
				if mutant.Operator == "drop a caller check" || mutant.Operator == "drop a lock" {
					trials = append(trials, trial{mutant.Operator, mutant.Path, mutant.Text, mutant.Contract, mutant.Function})
				}
			}
			for _, edit := range mutate.Refactor(unit) {
				trials = append(trials, trial{kind: "harmless: " + edit.Name, path: edit.Path, text: edit.Text})
			}
		}
	}
	// The same draw as for Mutants, so that both compile the same texts.
	draw := func(t trial) uint64 {
		return corpus.Draw("mutant", cmp.Or(t.contract+t.function, t.kind+filepath.Base(t.path)))
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(draw(a), draw(b)) })
	taken := map[string]int{}
	return slices.DeleteFunc(trials, func(t trial) bool {
		if t.function == "" {
			taken[""]++
			return taken[""] > harmless
		}
		taken[t.kind]++
		return taken[t.kind] > limit
	}), nil
}

// checkEdit checks one edited file against its original, as the hook does.
func (l *Lab) checkEdit(ctx context.Context, root string, edit trial) (*analyzers.Report, error) {
	scope := policy.Scope{Snapshot: project.Disk(map[string]string{edit.path: edit.text}), Roots: []string{root}, Paths: []string{edit.path}}
	scope.Base = changes.BaseIn(project.Disk(nil), scope, analyzers.Names(), l.engine.Plan)
	return l.engine.Check(ctx, analyzers.Request{Scope: scope})
}
