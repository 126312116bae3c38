// Package inspect prints what the analysis knows of a function, for those who work on a rule.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
	"solward/solc/project"
)

// Print writes the events, facts and candidates of each entry point of a file that has a name, or that runs a function of
// that name. The name may start with its contract's, as in "Vault.withdraw".
func Print(ctx context.Context, out io.Writer, compiler *solc.Compiler, path, name string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	inspection, err := analyzers.NewEngine(compiler, nil).Inspect(ctx, project.Disk(nil), []string{filepath.Dir(path)}, path)
	if err != nil {
		return err
	}
	for _, problem := range inspection.Problems {
		fmt.Fprintf(out, "problem: %s\n", problem.Message)
	}
	count := 0
	if analysis := inspection.Analysis; analysis != nil {
		for _, entry := range entriesNamed(analysis.Contracts, name) {
			count++
			printer{out, analysis, entry.contract}.entry(entry.Entry)
		}
	}
	if count == 0 {
		return fmt.Errorf("no entry point of %s runs a function named %s", filepath.Base(path), name)
	}
	return nil
}

type entryOf struct {
	*evm.Entry
	contract *facts.Contract
}

func entriesNamed(contracts []*facts.Contract, qualified string) []entryOf {
	owner, name, isQualified := strings.Cut(qualified, ".")
	if !isQualified {
		name = owner
	}
	var named, running []entryOf
	for _, contract := range contracts {
		for _, entry := range contract.Entries {
			switch {
			case isQualified && contract.Name != owner:
			case entry.Name() == name:
				named = append(named, entryOf{entry, contract})
			case runs(entry, name):
				running = append(running, entryOf{entry, contract})
			}
		}
	}
	if len(named) > 0 {
		return named
	}
	return running
}

func runs(entry *evm.Entry, name string) bool {
	for event := range entry.Events() {
		if slices.ContainsFunc(event.Trail(), func(level evm.Level) bool { return evm.FunctionName(level.Owner()) == name }) {
			return true
		}
	}
	return false
}

type printer struct {
	out      io.Writer
	analysis *analyzers.Analysis
	*facts.Contract
}

func (p printer) entry(entry *evm.Entry) {
	fmt.Fprintf(p.out, "%s.%s\nevents:\n", p.Name, entry.Name())
	p.events(entry)
	fmt.Fprintln(p.out, "facts:")
	p.facts(entry)
	fmt.Fprintln(p.out, "candidates:")
	for _, c := range p.analysis.Candidates {
		if c.Event.Entry != entry {
			continue
		}
		verdict := fmt.Sprintf("strength %.2f", c.Strength)
		if c.Dropped != "" {
			verdict = "dropped: " + string(c.Dropped)
		}
		fmt.Fprintf(p.out, "  line %d: %s (%s): %s\n    %s\n", p.analysis.Locate(c.Span).Line, c.Rule.Name, c.Kind, c.Message, verdict)
	}
}

func (p printer) events(entry *evm.Entry) {
	type row struct {
		event *evm.Event
		text  string
	}
	var rows []row
	add := func(event *evm.Event, format string, values ...any) {
		rows = append(rows, row{event, fmt.Sprintf(format, values...)})
	}
	for _, read := range entry.Reads {
		add(&read.Event, "read %s%v", read.Name(), read.Keys)
	}
	for _, write := range entry.Writes {
		add(&write.Event, "write %s%v = %v; by %v", write.Name(), write.Keys, write.Value, p.Access(&write.Event))
	}
	for _, call := range entry.Calls {
		add(&call.Event, "%s %v.%s%v value %v; by %v; %v", strings.ToLower(call.Op.String()), call.Target, call.Name(), facts.Words(call), call.Value, p.Access(&call.Event), p.ReachOf(call))
	}
	for _, branch := range entry.Branches {
		if guard := p.ConditionGuard(entry, cmp.Or(branch.Required, branch.Condition)); branch.Required != nil && (!branch.Generated || guard.Access > facts.Anyone) {
			add(&branch.Event, "check %v; admits %v", branch.Required, guard.Access)
		} else if !branch.Generated {
			add(&branch.Event, "branch %v", branch.Condition)
		}
	}
	for _, operation := range entry.Operations {
		add(&operation.Event, "%v: %v", operation.Op, operation.Result)
	}
	for _, log := range entry.Logs {
		add(&log.Event, "log %v", slices.Concat(log.Topics[min(1, len(log.Topics)):], log.Data))
	}
	for _, write := range entry.CopyWrites {
		add(&write.Event, "write to memory %v, was %v; read later: %t", write.Value, write.Previous, write.IsRead())
	}
	for _, exit := range entry.Exits {
		add(&exit.Event, "%s %v", strings.ToLower(exit.Op.String()), exit.Values)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.event.Compare(b.event) })
	for _, each := range rows {
		position, _ := rule.Place(each.event, rule.Innermost, "")
		fmt.Fprintf(p.out, "  line %d: %s\n", p.analysis.Locate(position.Span).Line, each.text)
	}
}

func (p printer) facts(entry *evm.Entry) {
	guard := p.EntryGuard(entry)
	fmt.Fprintf(p.out, "  callers: %v %s\n  contract has an admin: %t; holds value: %t\n", guard.Access, guard.Reason, p.HasAdmin(), p.HoldsValue())
	if entry.Err != nil {
		fmt.Fprintf(p.out, "  not fully analysed: %v\n", entry.Err)
	}
	if gate := p.Initializer(entry); gate != nil {
		fmt.Fprintf(p.out, "  initializer: closed by %s\n", gate.Name())
	}
	for _, receipt := range p.Receipts(entry) {
		fmt.Fprintf(p.out, "  receipt: %v: %s\n", receipt.Amounts, receipt.Reason)
	}
	seen := facts.Variables{}
	for _, write := range entry.Writes {
		if !seen[write.Variable] {
			seen[write.Variable] = true
			fmt.Fprintf(p.out, "  variable %s: %s\n", write.Name(), strings.Join(p.traits(entry, write.Variable), ", "))
		}
	}
}

func (p printer) traits(entry *evm.Entry, variable *evm.Variable) (words []string) {
	role := p.RoleOf(variable)
	for word, holds := range map[string]bool{
		"lock": p.IsLock(entry, variable), "open": p.IsOpen(variable), "holdings": role.IsHoldings, "admits callers": role.Admits != nil,
		"directs funds": role.Directs != nil, "is run": role.Runs != nil, "steers": role.Steers != nil, "published": role.Shows != nil,
		"set by an admin": role.AdminWrite != nil, "set up once": role.SetUp != nil, "set by its holder": role.HolderWrite != nil,
	} {
		if holds {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return words
}
