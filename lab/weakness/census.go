package weakness

import (
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"solward/lab/corpus"
	"solward/lab/mutate"
)

// PrintExamples counts the training examples of each rule by their label's basis.
func (l *Lab) PrintExamples(ctx context.Context, out io.Writer) error {
	examples, err := l.TrainingExamples(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rule\tbasis\tlabel\texamples\tvalidation\tsolc 0.8\tshown by evidence alone")
	for _, rule := range Rules {
		for _, basis := range []Basis{ByReading, ByExecution, ByMutation, ByDataSet, ByAudit} {
			for _, positive := range []bool{true, false} {
				group := slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Rule != rule || e.Basis != basis || e.Positive != positive })
				if len(group) > 0 {
					fmt.Fprintf(table, "%s\t%s\t%t\t%d\t%d\t%d\t%d\n", rule, basis, positive, len(group),
						count(group, func(e Example) bool { return e.Split == corpus.Validation }),
						count(group, func(e Example) bool { return e.Series >= 8 }), count(group, Example.Strong))
				}
			}
		}
	}
	return table.Flush()
}

// printTwins says how many of each operator's faults solward reports. With details it lists the others.
func (l *Lab) printTwins(ctx context.Context, out io.Writer, listing Listing) error {
	type attempt struct {
		mutate.Mutation
		record   string
		reported bool
	}
	attempts, err := visit(ctx, l, listing.limited(Select(l.Data, corpus.Unreported)), func(original *subject) ([]attempt, error) {
		twin, mutations, err := l.compileTwin(ctx, original)
		if err != nil || twin == nil || !twin.hasCode() {
			return nil, err
		}
		warnings := l.askSolward(twin).Warnings
		var attempts []attempt
		for _, mutation := range mutations {
			reported := slices.ContainsFunc(warnings, func(w Warning) bool { return w.stemsFrom(mutation) })
			attempts = append(attempts, attempt{mutation, original.record.ID, reported})
		}
		return attempts, nil
	})
	if err != nil {
		return err
	}
	all := slices.Concat(attempts...)
	for _, operator := range mutate.Operators() {
		group := slices.DeleteFunc(slices.Clone(all), func(a attempt) bool { return a.Operator != operator })
		for _, a := range group {
			if listing.Details && !a.reported {
				fmt.Fprintf(out, "MISS %s %s %s.%s (%s)\n", a.Rule, a.record, a.Contract, a.Function, operator)
			}
		}
		fmt.Fprintf(out, "== %s: %d of %d reported\n", operator, count(group, func(a attempt) bool { return a.reported }), len(group))
	}
	return nil
}

func count[T any](items []T, match func(T) bool) int {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
