package protocols

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/lab/corpus"
	"solward/lab/mutate"
	"solward/solc/project"
)

// Mutants puts one fault at a time into each record, and prints the share of each kind that is reported. It takes at most
// limit faults of a kind from one record, so that no project outweighs the rest; 0 takes all.
func (l *Lab) Mutants(ctx context.Context, out io.Writer, records []*Record, limit int, listing Listing) error {
	reported, tried, findings := map[string]int{}, map[string]int{}, map[int]int{}
	var turn sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, record := range records {
		group.Go(func() error {
			return l.mutate(ctx, record, limit, listing.Rules, func(mutant mutate.Mutant, name string, fresh []diag.Finding) {
				turn.Lock()
				defer turn.Unlock()
				tried[mutant.Operator]++
				if slices.ContainsFunc(fresh, func(f diag.Finding) bool { return standsFor(f, mutant) }) {
					reported[mutant.Operator]++
					findings[len(fresh)]++
					if len(fresh) > 1 && listing.Misses && record.Part() == Study {
						fmt.Fprintf(out, "%d findings for %s: %s %s %s\n", len(fresh), mutant.Operator, record.ID, name, mutant.Function)
					}
				} else if listing.Misses && record.Part() == Study {
					fmt.Fprintf(out, "missed %s: %s %s %s.%s %s\n", mutant.Operator, record.ID, name, mutant.Contract, mutant.Function, l.dropped(ctx, record, mutant))
				}
			})
		})
	}
	err := group.Wait()
	for _, operator := range byCount(tried) {
		fmt.Fprintf(out, "%-28s %4d of %4d reported (%.0f%%)\n", operator, reported[operator], tried[operator], 100*float64(reported[operator])/float64(tried[operator]))
	}
	fmt.Fprintf(out, "reported faults by their number of new warnings: %v\n", findings)
	return err
}

// dropped lists the facts that ruled out the candidates in a mutant's function.
func (l *Lab) dropped(ctx context.Context, record *Record, mutant mutate.Mutant) (reasons []string) {
	inspection, err := l.engine.Inspect(ctx, project.Disk(map[string]string{mutant.Path: mutant.Text}), []string{record.root(l.folders)}, mutant.Path)
	if err != nil || inspection.Analysis == nil {
		return nil
	}
	for _, c := range inspection.Analysis.Candidates {
		if c.Rule.Name == mutant.Rule && c.Event.Entry.Name() == mutant.Function {
			reasons = append(reasons, fmt.Sprintf("%s: %s", c.Kind, cmp.Or(c.Dropped, "not dropped")))
		}
	}
	return reasons
}

// standsFor reports whether a new warning is the mutant's. Only a missing check of the caller must stand in its own function:
// other faults may show in a helper, or in a loop elsewhere.
func standsFor(finding diag.Finding, mutant mutate.Mutant) bool {
	return finding.Rule == mutant.Rule && (finding.Function == mutant.Function || mutant.Rule != "access-control")
}

func (l *Lab) mutate(ctx context.Context, record *Record, limit int, rules []string, note func(mutate.Mutant, string, []diag.Finding)) error {
	root, scope, err := record.write(l.folders)
	if err != nil {
		return err
	}
	mutants, err := l.mutantsOf(ctx, root, scope)
	if err != nil {
		return err
	}
	program := corpus.Program{Root: root}
	slices.SortStableFunc(mutants, func(a, b mutate.Mutant) int {
		return cmp.Compare(corpus.Draw("mutant", a.Contract+a.Function), corpus.Draw("mutant", b.Contract+b.Function))
	})
	taken, originals := map[string]int{}, map[string]*analyzers.Report{}
	for _, mutant := range mutants {
		if taken[mutant.Operator]++; limit > 0 && taken[mutant.Operator] > limit || len(rules) > 0 && !slices.Contains(rules, mutant.Rule) {
			continue
		}
		paths := []string{mutant.Path}
		if originals[mutant.Path] == nil {
			if originals[mutant.Path], err = l.check(ctx, project.Disk(nil), root, paths); err != nil {
				return err
			}
		}
		report, err := l.check(ctx, project.Disk(map[string]string{mutant.Path: mutant.Text}), root, paths)
		if err != nil {
			return err
		}
		// A mutant that does not compile is no fault.
		if !slices.ContainsFunc(report.Problems, func(problem diag.Problem) bool { return problem.CompileError }) {
			note(mutant, program.Name(mutant.Path), newWarnings(originals[mutant.Path], report))
		}
	}
	return nil
}

func (l *Lab) mutantsOf(ctx context.Context, root string, scope []string) (mutants []mutate.Mutant, err error) {
	for _, job := range l.compiler.Plan(project.Disk(nil), scope, project.Options{Roots: []string{root}}) {
		for _, batch := range job.Split(l.compiler.Pool.Workers()) {
			unit, err := l.compiler.Compile(ctx, batch)
			if err != nil {
				return nil, err
			}
			mutants = append(mutants, mutate.Each(unit)...)
		}
	}
	return mutants, nil
}

func newWarnings(before, after *analyzers.Report) (fresh []diag.Finding) {
	type fault struct{ rule, contract, function string }
	known := map[fault]int{}
	for _, f := range before.Findings {
		if f.Severity != diag.Info {
			known[fault{f.Rule, f.Contract, f.Function}]++
		}
	}
	for _, f := range after.Findings {
		key := fault{f.Rule, f.Contract, f.Function}
		if f.Severity == diag.Info {
			continue
		}
		if known[key]--; known[key] < 0 {
			fresh = append(fresh, f)
		}
	}
	return fresh
}
