package analyzers

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	"solward/internal/cache"
	"solward/solc"
	"solward/solc/project"
	"solward/solc/solctest"
)

// versions holds the texts that each file of a small protocol can have. An empty one stands for no file.
// No file imports another's contract, so only links carry a change from one to the next.
var versions = map[string][]string{
	"Types.sol": {`
		interface ICoin { function transfer(address, uint256) external returns (bool); function reward(address) external; }
		interface IRoll { function add(address) external; function size() external view returns (uint256); }
		interface IHook { function hook() external; }`},
	"Coin.sol": {
		coin("Coin", "return true;", ""), coin("Coin", "return amount > 0;", ""), coin("Coin", "return true;", "IHook(to).hook();"),
		coin("Coin", "return amount > 0;", "IHook(to).hook();"), coin("Coin", "return true;", "missing();"), "",
	},
	"Twin.sol": {"", "", coin("Twin", "return true;", "")},
	"Bank.sol": {`
		contract Bank {
			ICoin private coin; mapping(address => uint256) private due; uint256 public rewards;
			function pay() external payable { due[msg.sender] += msg.value; }
			function take() external { uint256 amount = due[msg.sender]; due[msg.sender] = 0;
				coin.transfer(msg.sender, amount); }
			function claim() external { require(rewards < 9);
				coin.reward(msg.sender); rewards += 1; }
		}`},
	"Roll.sol": {roll("require(msg.sender == gate);"), roll(""), roll("require(members.length < 9);")},
	"Gate.sol": {gate(""), gate("require(msg.sender == admin);"), ""},
	"Payroll.sol": {`
		contract Payroll {
			IRoll private roll; mapping(uint256 => uint256) public paid;
			function run() external { uint256 count = roll.size();
				for (uint256 i = 0; i < count; i++) paid[i] += 1; }
		}`},
}

func coin(name, result, onReward string) string {
	return fmt.Sprintf(`contract %s is ICoin {
		address private immutable bank = msg.sender; mapping(address => uint256) private held;
		function transfer(address to, uint256 amount) external returns (bool) { held[msg.sender] -= amount; held[to] += amount; %s }
		function reward(address to) external { require(msg.sender == bank); held[to] += 1; %s }
	}`, name, result, onReward)
}

func roll(check string) string {
	return `contract Roll is IRoll { address private immutable gate = msg.sender; address[] private members;
		function add(address who) external { ` + check + ` members.push(who); }
		function size() external view returns (uint256) { return members.length; } }`
}

func gate(check string) string {
	return `contract Gate { address private immutable admin = msg.sender; IRoll private roll;
		function join() external { ` + check + ` roll.add(msg.sender); } }`
}

// A protocol is one choice among the versions, by path.
type protocol map[string]string

func (p protocol) with(root, name string, random *rand.Rand) protocol {
	next, path := maps.Clone(p), filepath.Join(root, name)
	text := versions[name][random.IntN(len(versions[name]))]
	if delete(next, path); text != "" && name != "Types.sol" {
		text = `import "./Types.sol"; ` + text
	}
	if text != "" {
		next[path] = "pragma solidity ^0.8.20; " + text
	}
	return next
}

func spelled(findings []diag.Finding, keep func(diag.Finding) bool) (lines []string) {
	for _, f := range findings {
		if keep(f) && f.Rule != "lost-guard" {
			lines = append(lines, fmt.Sprint(filepath.Base(f.Path), f.Line, f.Rule, f.Severity, f.Message, f.Related))
		}
	}
	slices.Sort(lines)
	return lines
}

// TestAllChecksAgree edits one file at a time. A check of the project, one of each file, the editor and the hook must all
// end on the same findings, whatever each has cached or remembered.
func TestAllChecksAgree(t *testing.T) {
	const edits = 40
	root, random, names := t.TempDir(), rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(versions))
	newEngine := func() *Engine {
		store, err := cache.Open(t.TempDir(), cache.DefaultLimit)
		if err != nil {
			t.Fatal(err)
		}
		return NewEngine(solctest.Compiler(), store)
	}
	whole, single, editor, hook := newEngine(), newEngine(), NewEngine(solctest.Compiler(), nil), newEngine()
	scopeOf := func(files protocol, path string) policy.Scope {
		return policy.Scope{Snapshot: project.InMemory(files), Roots: []string{root}, Paths: []string{path}}
	}
	check := func(engine *Engine, scope policy.Scope) *Report {
		report, err := engine.Check(t.Context(), Request{Scope: scope})
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	all := func(diag.Finding) bool { return true }
	now := protocol{}
	for _, name := range names {
		now = now.with(root, name, random)
	}
	last, open, seen, swayed := check(whole, scopeOf(now, root)).Findings, map[string]*Inspection{}, map[string]bool{}, 0
	for step := 0; step < edits; {
		before, name := now, names[random.IntN(len(names))]
		if now = now.with(root, name, random); maps.Equal(now, before) {
			continue
		}
		step++
		want := check(whole, scopeOf(now, root)).Findings
		for _, path := range slices.Sorted(maps.Keys(now)) {
			inFile := spelled(want, func(f diag.Finding) bool { return f.Path == path })
			if got := spelled(check(single, scopeOf(now, path)).Findings, all); !slices.Equal(got, inFile) {
				t.Fatalf("step %d, the file %s:\n got %q\nwant %q", step, path, got, inFile)
			}
			draft, err := editor.Draft(t.Context(), project.InMemory(now), []string{root}, path, open[path])
			if err == nil {
				open[path], err = editor.Link(t.Context(), draft, nil)
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := spelled(open[path].Findings, all); !slices.Equal(got, inFile) {
				t.Fatalf("step %d, the editor on %s:\n got %q\nwant %q", step, path, got, inFile)
			}
		}

		// The hook speaks of the files that it checks, and the others must be as they were.
		scope := scopeOf(now, root)
		scope.Base = changes.BaseIn(project.InMemory(before), scope, Names(), hook.Plan)
		scope.Only = func(target *project.Target) bool { return filepath.Base(target.Path) == name }
		report := check(hook, scope)
		kept := slices.DeleteFunc(slices.Clone(last), func(f diag.Finding) bool { return slices.Contains(report.Files, f.Path) || now[f.Path] == "" })
		if got := slices.Concat(kept, report.Findings); !slices.Equal(spelled(withoutSteps(got), all), spelled(withoutSteps(want), all)) {
			t.Fatalf("step %d, the hook on %s:\n got %q\nwant %q", step, name, spelled(got, all), spelled(want, all))
		}
		swayed += len(slices.DeleteFunc(report.Files, func(path string) bool { return filepath.Base(path) == name }))
		for _, f := range want {
			seen[f.Rule] = true
		}
		last = want
	}
	if swayed == 0 || !seen["reentrancy"] || !seen["gas-dos"] || !seen["unchecked-call"] {
		t.Errorf("the edits swayed %d other files, and showed only %v", swayed, seen)
	}
}

// withoutSteps drops what merely moves when a sibling is edited.
func withoutSteps(findings []diag.Finding) []diag.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Related = nil
	}
	return findings
}

func TestSiblingsAreCompiledOnlyForAPremise(t *testing.T) {
	root, files := t.TempDir(), protocol{}
	for name, texts := range versions {
		if text := "pragma solidity ^0.8.20; " + texts[0]; name == "Types.sol" {
			files[filepath.Join(root, name)] = text
		} else if texts[0] != "" {
			files[filepath.Join(root, name)] = `import "./Types.sol"; ` + text
		}
	}
	for name, want := range map[string][]string{"Coin.sol": {"Coin"}, "Bank.sol": {"Bank", "Coin"}, "Payroll.sol": {"Gate", "Payroll", "Roll"}} {
		engine, got := NewEngine(solctest.Compiler(), nil), []string(nil)
		var mutex sync.Mutex
		engine.analyse = func(unit *solc.Unit, model string) *Analysis {
			mutex.Lock()
			defer mutex.Unlock()
			got = append(got, unit.Contracts[0].Name)
			return Analyse(unit, model)
		}
		scope := policy.Scope{Snapshot: project.InMemory(files), Roots: []string{root}, Paths: []string{filepath.Join(root, name)}}
		if _, err := engine.Check(t.Context(), Request{Scope: scope}); err != nil {
			t.Fatal(err)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("a check of %s analysed %v, want %v", name, got, want)
		}
	}
}
