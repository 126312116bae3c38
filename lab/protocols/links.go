package protocols

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/lab/corpus"
	"solward/solc/project"
)

// Links counts the warnings that other contracts refute, confirm and leave standing, by rule. Of the study part it can
// list them, each with the callee that it was bound to.
func (l *Lab) Links(ctx context.Context, out io.Writer, records []*Record, listing Listing) error {
	counts := map[string]int{}
	for _, record := range records {
		root, scope, err := record.write(l.folders)
		if err != nil {
			return err
		}
		program, outcomes := corpus.Program{Root: root}, map[string]string{}
		request := analyzers.Request{Scope: policy.Scope{Snapshot: project.Disk(nil), Roots: []string{root}, Paths: scope}}
		request.OnVerdict = func(finding diag.Finding, premise *link.Premise, verdict link.Verdict) {
			key := fmt.Sprintf("%s %s %s:%d", finding.Rule, record.ID, program.Name(finding.Path), finding.Line)
			// A fault that several contracts inherit is shown if any of them shows it.
			if outcome := outcomeOf(premise, verdict); finding.Severity != diag.Info && outcome != "" && (outcomes[key] == "" || verdict.Holds) {
				outcomes[key] = outcome + ": " + verdict.Sibling
			}
		}
		if _, err := l.engine.Check(ctx, request); err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(outcomes)) {
			rule, _, _ := strings.Cut(key, " ")
			outcome, _, _ := strings.Cut(outcomes[key], ":")
			if counts[rule+" "+outcome]++; record.Part() == Study && slices.Contains(listing.Rules, rule) {
				fmt.Fprintln(out, key, outcomes[key])
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(out, "  %-44s %4d\n", key, counts[key])
	}
	return nil
}

func outcomeOf(premise *link.Premise, verdict link.Verdict) string {
	switch isShownAlone := premise.Unlinked().Holds; {
	case !isShownAlone && verdict.Holds:
		return "found through a sibling"
	case !isShownAlone:
		return ""
	case !verdict.Holds:
		return "refuted"
	case verdict.Sibling == "":
		return "kept, the callee is unknown"
	}
	return "kept, the callee is known"
}
