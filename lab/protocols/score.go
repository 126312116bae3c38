package protocols

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc"
	"solward/solc/project"
)

// fittingRules lists the rules that can find a kind of published fault, where that is not just the rule of the kind's name.
var fittingRules = map[string][]string{
	"arbitrary-call": {"access-control"}, "arbitrary-transfer": {"access-control"}, "signature-replay": {"weak-signature"},
	"access-control": {"access-control", "unsafe-upgrade"}, "unsafe-upgrade": {"unsafe-upgrade", "access-control"},
	"lost-write": {"lost-write", "stale-state"}, "spot-price": {"spot-price", "pair-burn"},
}

// A Lab checks records, with solc's answers cached.
type Lab struct {
	folders  corpus.Folders
	compiler *solc.Compiler
	engine   *analyzers.Engine
	slither  *peers.Slither
	semgrep  *peers.Semgrep
}

// Open starts no process until one is needed.
func Open(folders corpus.Folders, where Peers) *Lab {
	compiler := corpus.NewCompiler(folders, 2)
	slither := &peers.Slither{Python: where.Python, Cache: filepath.Join(folders.Cache, "slither"), Compile: compiler.Pool.Run}
	semgrep := &peers.Semgrep{Command: where.Semgrep, Rules: where.SemgrepRules, Cache: filepath.Join(folders.Cache, "semgrep")}
	return &Lab{folders, compiler, analyzers.NewEngine(compiler, nil), slither, semgrep}
}

// Close stops the compilers and the peer.
func (l *Lab) Close() error {
	l.compiler.Close()
	return l.slither.Close()
}

// An Alarm is a tool's finding. It starts at the first of its places.
type Alarm struct {
	Rule, Kind, Message string
	Severity            diag.Severity
	Places              []peers.Place
	// Credit lists the rules of ours whose faults the alarm can find.
	Credit []string
}

// An Outcome is what a tool says of a record.
type Outcome struct {
	*Record
	Alarms   []Alarm
	Problems int
}

// A Tool checks a record.
type Tool func(context.Context, *Record) (Outcome, error)

// Solward checks a record as `solward check` does.
func (l *Lab) Solward(ctx context.Context, record *Record) (Outcome, error) {
	root, scope, err := record.write(l.folders)
	if err != nil {
		return Outcome{}, err
	}
	report, err := l.check(ctx, project.Disk(nil), root, scope)
	if err != nil {
		return Outcome{}, err
	}
	outcome, program := Outcome{Record: record, Problems: len(report.Problems)}, corpus.Program{Root: root}
	for _, f := range report.Findings {
		alarm := Alarm{Rule: f.Rule, Kind: f.Kind, Message: f.Message, Severity: f.Severity, Places: []peers.Place{{File: program.Name(f.Path), Line: f.Line}}}
		// Only these two rules find a fault with an `info`.
		if f.Severity != diag.Info || f.Rule == "unsafe-token" || f.Rule == "precision-loss" {
			alarm.Credit = []string{f.Rule}
		}
		outcome.Alarms = append(outcome.Alarms, alarm)
	}
	return outcome, nil
}

func (l *Lab) check(ctx context.Context, snapshot *project.Snapshot, root string, paths []string) (*analyzers.Report, error) {
	return l.engine.Check(ctx, analyzers.Request{Scope: policy.Scope{Snapshot: snapshot, Roots: []string{root}, Paths: paths}})
}

// Run has a tool check each record.
func Run(ctx context.Context, tool Tool, records []*Record) ([]Outcome, error) {
	outcomes := make([]Outcome, len(records))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for i, record := range records {
		group.Go(func() (err error) {
			outcomes[i], err = tool(ctx, record)
			return err
		})
	}
	return outcomes, group.Wait()
}

// isScored leaves out faults of logic, and those that no function is named for.
func (p Published) isScored() bool {
	return p.Kind != "logic" && p.Kind != "other" && slices.ContainsFunc(p.Locations, func(at Location) bool { return at.Function != "" })
}

// finds reports whether an alarm of a fitting rule starts in a function that a published finding names.
func (a Alarm) finds(p Published) bool {
	rules := fittingRules[p.Kind]
	if rules == nil {
		rules = []string{p.Kind}
	}
	fits := slices.ContainsFunc(a.Credit, func(rule string) bool { return slices.Contains(rules, rule) })
	return fits && slices.ContainsFunc(p.Locations, func(at Location) bool {
		return len(at.Span) == 2 && slices.ContainsFunc(a.Places, func(place peers.Place) bool {
			return place.File == at.File && at.Span[0] <= place.Line && place.Line <= at.Span[1]
		})
	})
}

// A Listing says what to print of the study part, besides totals.
type Listing struct {
	Misses bool
	// Rules names those whose findings are listed.
	Rules []string
}

// Print writes recall by kind, and warnings by rule.
func Print(out io.Writer, name string, outcomes []Outcome, listing Listing) {
	found, total, warnings := map[string]int{}, map[string]int{}, map[string]int{}
	var lines, problems, errors int
	for _, outcome := range outcomes {
		isListed := outcome.Part() == Study
		lines, problems = lines+outcome.Lines, problems+outcome.Problems
		for _, alarm := range outcome.Alarms {
			if alarm.Severity != diag.Info {
				warnings[alarm.Rule]++
			}
			if alarm.Severity == diag.Error {
				errors++
			}
			if at := alarm.Places[0]; isListed && slices.Contains(listing.Rules, alarm.Rule) {
				fmt.Fprintf(out, "%s %s %s: %s %s:%d %s\n", alarm.Severity, alarm.Rule, alarm.Kind, outcome.ID, at.File, at.Line, alarm.Message)
			}
		}
		for _, published := range slices.DeleteFunc(slices.Clone(outcome.Findings), func(p Published) bool { return !p.isScored() }) {
			total[published.Kind]++
			if slices.ContainsFunc(outcome.Alarms, func(alarm Alarm) bool { return alarm.finds(published) }) {
				found[published.Kind]++
			} else if at := published.Locations[0]; isListed && listing.Misses {
				fmt.Fprintf(out, "missed %s: %s %s:%d %s\n", published.Kind, outcome.ID, at.File, at.Line, published.Title)
			}
		}
	}
	for _, kind := range byCount(total) {
		fmt.Fprintf(out, "  %-20s %3d of %d\n", kind, found[kind], total[kind])
	}
	for _, rule := range byCount(warnings) {
		fmt.Fprintf(out, "  warnings of %-22s %4d\n", rule, warnings[rule])
	}
	thousands := float64(lines) / 1000
	fmt.Fprintf(out, "%s: %d of %d found; %.2f warnings and errors per 1,000 lines, %.2f errors; %d problems\n",
		name, sum(found), sum(total), float64(sum(warnings))/thousands, float64(errors)/thousands, problems)
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func sum(counts map[string]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
