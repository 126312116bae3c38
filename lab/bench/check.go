package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"solward/report"
	"solward/solc/syntax"
)

// commits is the number of files that are changed in turn, evenly spread over the ranking by importers.
const commits = 9

func (b Bench) solward(arguments ...string) contender {
	return contender{name: "solward", command: []string{b.Solward}, statuses: []int{1}}.with(arguments...)
}

// Check times `solward check` on a subject: cold, unchanged, with proofs, and as a pre-commit hook.
func (b Bench) Check(ctx context.Context, subject Subject) error {
	return withSite(ctx, subject, func(s *site) error {
		rows := &section{b.Out, fmt.Sprintf("%s (%s, solc %s)", subject.Name, report.Count(len(s.sources), "file"), s.version)}
		check := b.solward("check")
		forge := contender{name: "forge lint", command: []string{"forge", "lint", "--severity", "high", "med"}, peer: true}
		// This is also the command of Slither's pre-commit hook, which checks the whole project whatever has changed.
		slither := contender{name: "Slither", command: []string{"slither", ".", "--fail-none"}, peer: true}
		solhint := contender{name: "solhint", command: []string{"solhint", "--disc", "--noPoster", "src/**/*.sol"}, statuses: []int{1}, peer: true}
		coldCheck := check.forgetting(filepath.Join(s.cache(), "results"))
		prove := coldCheck.with("--prove")
		prove.name = "solward `--prove`"
		// The plain check comes after the one with proofs, so that its results are those left in the cache.
		cold := []contender{prove, coldCheck, slither, solhint, forge.forgetting(filepath.Join(s.dir, "out"), filepath.Join(s.dir, "cache"))}
		warm, runs := []contender{check, forge}, b.Runs
		if subject.Alone {
			cold, warm, runs = cold[1:2], warm[:1], 1
		}

		coldEntries, err := s.race(ctx, runs, cold...)
		if err != nil {
			return err
		}
		if !subject.Alone {
			coldEntries[0], coldEntries[1] = coldEntries[1], coldEntries[0]
		}
		rows.add("cold", coldEntries...)
		warmEntries, err := s.race(ctx, quickRuns, warm...)
		if err != nil {
			return err
		}
		rows.add("unchanged rerun", warmEntries...)
		if subject.Alone || len(s.sources) == 1 {
			return nil
		}
		return s.timeHook(ctx, check.with("--staged"), coldEntries[2], rows)
	})
}

func (s *site) timeHook(ctx context.Context, hook contender, slither entry, rows *section) error {
	var costs []Cost
	count := min(commits, len(s.sources))
	for number := range count {
		cost, err := s.commit(ctx, hook, s.sources[number*(len(s.sources)-1)/(count-1)], changeEveryContract)
		if err != nil {
			return err
		}
		costs = append(costs, cost)
	}
	most := s.sources[len(s.sources)-1]
	unused, err := s.commit(ctx, hook, most, addContract)
	if err != nil {
		return err
	}
	rows.add(fmt.Sprintf("commit of one file, median of %d", count), entry{hook.name, median(costs)}, slither)
	rows.add(fmt.Sprintf("commit of %s, which %d import", filepath.Base(most), s.importers[most]-1), entry{hook.name, costs[count-1]}, slither)
	rows.add("the same, with only new code", entry{hook.name, unused}, slither)
	return nil
}

// commit stages a change to one file, times the hook, and undoes the change.
func (s *site) commit(ctx context.Context, hook contender, path string, change func(string) string) (Cost, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Cost{}, err
	}
	if err := errors.Join(os.WriteFile(path, []byte(change(string(text))), 0o644), s.git(ctx, "add", path)); err != nil {
		return Cost{}, err
	}
	cost, err := s.time(ctx, hook)
	return cost, errors.Join(err, s.git(ctx, "reset", "--hard"))
}

// addContract changes nothing that another file uses.
func addContract(text string) string { return text + "\ncontract Added { uint256 public value; }\n" }

// changeEveryContract is the worst case: whoever uses a contract, library or interface of the file is checked again.
func changeEveryContract(text string) string {
	for _, contract := range slices.Backward(syntax.Parse(text).Contracts) {
		text = text[:contract.End-1] + "event AddedTo" + contract.Name + "(); " + text[contract.End-1:]
	}
	return addContract(text)
}
