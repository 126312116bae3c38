package lostguard_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	"solward/analyzers/rules/lostguard"
	"solward/solc/project"
	"solward/solc/solctest"
)

var original = map[string]string{
	"Base.sol": `pragma solidity ^0.8.20;
abstract contract Base {
    address internal owner = msg.sender;
    bool private busy;
    mapping(bytes32 => mapping(address => bool)) internal roles;
    modifier onlyOwner() { checkOwner(); _; }
    modifier onlyRole(bytes32 role) { require(roles[role][msg.sender]); _; }
    modifier locked() { require(!busy); busy = true; _; busy = false; }
    function checkOwner() internal view { require(msg.sender == owner, "owner"); }
    function setOwner(address next) external onlyOwner { owner = next; }
    function grant(bytes32 role, address who) external onlyOwner { roles[role][who] = true; }
}`,
	"Vault.sol": `pragma solidity ^0.8.20;
import "./Base.sol";
contract Vault is Base {
    bytes32 constant KEEPER = keccak256("keeper");
    bytes32 constant PAUSER = keccak256("pauser");
    uint256 public fee;
    uint256 public cap;
    uint256 public pokes;
    address public guardian;
    mapping(address => uint256) public due;
    mapping(address => bool) public joined;
    mapping(address => mapping(address => uint256)) public allowed;
    event Noted();
    function setFee(uint256 next) external onlyOwner { fee = next; }
    function setCap(uint256 next) external onlyRole(KEEPER) onlyOwner { cap = next; }
    function harvest() external onlyRole(KEEPER) { pokes += 1; }
    function announce() external onlyOwner { emit Noted(); }
    function poke(bool reset) external { pokes += 1; if (reset) { checkOwner(); fee = 0; } }
    function join() external payable { joined[msg.sender] = true; due[msg.sender] += msg.value; }
    function allow(address who, uint256 amount) external { allowed[msg.sender][who] = amount; }
    function take(address from, uint256 amount) external {
        if (from != msg.sender) allowed[from][msg.sender] -= amount;
        due[from] -= amount;
    }
    function allowSigned(address from, bytes32 digest, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(digest, v, r, s) == from);
        allowed[from][guardian] = 1;
    }
    function vote() external { require(cap == 0 || roles[PAUSER][msg.sender]); pokes += 2; }
    function leave() external locked {
        require(due[msg.sender] > 0);
        uint256 amount = due[msg.sender];
        due[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent);
    }
}`,
}

// lost returns the rule's findings on a change of some files, as "file function kind severity".
func lost(t *testing.T, before, after map[string]string) (found, messages []string) {
	t.Helper()
	root := t.TempDir()
	snapshot := func(files map[string]string) *project.Snapshot {
		placed := map[string]string{}
		for name, text := range files {
			placed[filepath.Join(root, name)] = text
		}
		return project.InMemory(placed)
	}
	engine := analyzers.NewEngine(solctest.Compiler(), nil)
	scope := policy.Scope{Snapshot: snapshot(after), Roots: []string{root}, Paths: []string{root}}
	scope.Base = changes.BaseIn(snapshot(before), scope, analyzers.Names(), engine.Plan)
	report, err := engine.Check(t.Context(), analyzers.Request{Scope: scope})
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Problems) > 0 != strings.Contains(t.Name(), "compile") {
		t.Fatalf("problems: %v", report.Problems)
	}
	for _, f := range report.Findings {
		if f.Rule == lostguard.Rule.Name || f.Rule == policy.UnusedSuppression {
			found = append(found, fmt.Sprintf("%s %s %s %s", filepath.Base(f.Path), f.Function, f.Kind, f.Severity))
			messages = append(messages, f.Message)
		}
	}
	return found, messages
}

// edited replaces pairs of texts in all of the original's files, and in their names.
func edited(t *testing.T, pairs []string) map[string]string {
	files, replacer := map[string]string{}, strings.NewReplacer(pairs...)
	for name, text := range original {
		files[replacer.Replace(name)] = replacer.Replace(text)
	}
	if maps.Equal(files, original) {
		t.Fatal("the edit changes nothing")
	}
	return files
}

const (
	setFee   = "setFee(uint256 next) external onlyOwner {"
	openFee  = "setFee(uint256 next) external {"
	ownerIf  = `require(msg.sender == owner, "owner");`
	feeIsOut = "Vault.sol setFee no-check error"
)

func TestLosses(t *testing.T) {
	for name, test := range map[string]struct {
		edit          []string
		want, message string
	}{
		"modifier dropped":         {[]string{setFee, openFee}, feeIsOut, "`setFee` needed `owner`, and now lets anyone."},
		"role dropped":             {[]string{"harvest() external onlyRole(KEEPER)", "harvest() external"}, "Vault.sol harvest no-check error", "needed `KEEPER`"},
		"one of two dropped":       {[]string{"onlyRole(KEEPER) onlyOwner", "onlyRole(KEEPER)"}, "Vault.sol setCap weaker-check warning", "now takes `KEEPER`."},
		"only logs":                {[]string{"announce() external onlyOwner", "announce() external"}, "Vault.sol announce no-check error", ""},
		"one branch":               {[]string{"{ checkOwner(); fee = 0; }", "fee = 0;"}, "Vault.sol poke no-check error", "to write `fee`"},
		"allowance":                {[]string{"if (from != msg.sender) allowed[from][msg.sender] -= amount;", ""}, "Vault.sol take no-check error", ""},
		"signature":                {[]string{"require(ecrecover(digest, v, r, s) == from);", ""}, "Vault.sol allowSigned no-check error", "a signature"},
		"a list that can be off":   {[]string{"require(cap == 0 || roles[PAUSER][msg.sender]);", ""}, "Vault.sol vote no-check warning", "could be kept"},
		"the root alone":           {[]string{"setOwner(address next) external onlyOwner", "setOwner(address next) external"}, "Base.sol setOwner no-check error", ""},
		"helper emptied":           {[]string{ownerIf, ""}, "Base.sol checkOwner no-check error", "needed `owner`"},
		"comparison dropped":       {[]string{"require(roles[role][msg.sender]);", "roles[role][msg.sender];"}, "Base.sol onlyRole no-check error", ""},
		"comparison inverted":      {[]string{"msg.sender == owner,", "msg.sender != owner,"}, "Base.sol checkOwner no-check error", ""},
		"another account":          {[]string{setFee, openFee + " require(msg.sender == owner || msg.sender == guardian);"}, "Vault.sol setFee weaker-check warning", "`guardian`"},
		"a way round":              {[]string{setFee, openFee + " require(msg.sender == owner || next < 10);"}, feeIsOut, ""},
		"origin":                   {[]string{"msg.sender == owner,", "tx.origin == owner,"}, "Base.sol checkOwner weaker-check warning", "`tx.origin`"},
		"an open list":             {[]string{setFee, openFee + " require(joined[msg.sender]);"}, "Vault.sol setFee weaker-check warning", "anyone can be"},
		"an argument":              {[]string{setFee, "setFee(uint256 next, address who) external { require(msg.sender == who);"}, "Vault.sol setFee weaker-check warning", ""},
		"renamed too":              {[]string{setFee, "changeFee(uint256 next) external {"}, "Vault.sol changeFee no-check error", ""},
		"file and contract moved":  {[]string{setFee, openFee, "Vault", "Safe"}, "Safe.sol setFee no-check error", ""},
		"overridden":               {[]string{"checkOwner() internal view {", "checkOwner() internal view virtual {", "event Noted();", "event Noted(); function checkOwner() internal view override {}"}, "Vault.sol checkOwner no-check error", ""},
		"lock dropped":             {[]string{"external locked", "external"}, "Vault.sol leave no-lock warning", "`busy`"},
		"lock never tested":        {[]string{"require(!busy); ", ""}, "Base.sol locked no-lock warning", ""},
		"lock never taken":         {[]string{"busy = true; ", ""}, "Base.sol locked no-lock warning", ""},
		"lock freed too early":     {[]string{"_; busy = false;", "busy = false; _;"}, "Base.sol locked weaker-lock warning", ""},
		"another does not compile": {[]string{setFee, openFee, "pokes += 1; }", "nothing(); }"}, feeIsOut, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found, messages := lost(t, original, edited(t, test.edit))
			if !slices.Equal(found, []string{test.want}) || !strings.Contains(messages[0], test.message) {
				t.Errorf("got %q %q, want %q with %q", found, messages, test.want, test.message)
			}
		})
	}
}

func TestHarmlessEdits(t *testing.T) {
	for name, edit := range map[string][]string{
		"inlined":              {setFee, openFee + " if (owner != msg.sender) revert();"},
		"checked last":         {"external onlyOwner { fee = next; }", "external { fee = next; checkOwner(); }"},
		"renamed":              {"owner", "boss", "Owner", "Boss", "busy", "entered", "locked", "guarded"},
		"internal":             {setFee, "setFee(uint256 next) internal {"},
		"a view":               {"announce() external onlyOwner { emit Noted(); }", "announce() external view {}"},
		"always reverts":       {"external onlyOwner { fee = next; }", "external { revert(); }"},
		"another role":         {"harvest() external onlyRole(KEEPER)", "harvest() external onlyRole(PAUSER)"},
		"a role for the owner": {setFee, "setFee(uint256 next) external onlyRole(PAUSER) {"},
		"stricter":             {"harvest() external", "harvest() external onlyOwner"},
		"an amount":            {"require(due[msg.sender] > 0);", ""},
		"a new open part":      {"external onlyOwner { fee = next; }", "external { pokes += 1; if (msg.sender == owner) fee = next; }"},
		"a new open setter":    {"event Noted();", "event Noted(); function usurp() external { owner = msg.sender; }"},
		"an open allowance":    {"event Noted();", "event Noted(); function usurp(address from) external { allowed[from][msg.sender] = 1e30; }"},
		"a switch respelled":   {"require(cap == 0 || roles[PAUSER][msg.sender]);", "if (cap != 0) require(roles[PAUSER][msg.sender]);"},
		"a new overload":       {"event Noted();", "event Noted(); function setFee() external { fee = 0; }"},
		"a numbered lock":      {"bool private busy;", "uint256 private busy = 1;", "require(!busy); busy = true; _; busy = false;", "require(busy != 2); busy = 2; _; busy = 1;"},
		"the caller's own":     {"take(address from, uint256 amount) external {\n        if (from != msg.sender) allowed[from][msg.sender] -= amount;", "take(uint256 amount) external { address from = msg.sender;"},
		"silenced":             {"function " + setFee, "// solward-disable-next-line lost-guard\nfunction " + openFee},
		"a comment left over":  {"function " + setFee, "// solward-disable-next-line lost-guard\nfunction " + setFee},
		"does not compile":     {ownerIf, "require(msg.sender == );"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if found, messages := lost(t, original, edited(t, edit)); len(found) > 0 {
				t.Errorf("got %q %q", found, messages)
			}
		})
	}
}

func TestFunctionTooDeepForTheStack(t *testing.T) {
	var parameters []string
	for i := range 14 {
		parameters = append(parameters, fmt.Sprint("uint256 p", i))
	}
	deep := func(check string) map[string]string {
		return map[string]string{"Deep.sol": `pragma solidity ^0.8.20; contract Deep { address private owner; uint256 public sum;
			function set(` + strings.Join(parameters, ", ") + ") external { " + check + " sum = p0 + p13; } }"}
	}
	if found, _ := lost(t, deep("require(msg.sender == owner);"), deep("")); len(found) != 1 {
		t.Errorf("got %q", found)
	}
}

func TestPage(t *testing.T) {
	examples := regexp.MustCompile("(?s)```solidity\n(.*?)```").FindAllStringSubmatch(lostguard.Rule.Page, -1)
	bad, good := map[string]string{"Fees.sol": examples[0][1]}, map[string]string{"Fees.sol": examples[1][1]}
	if found, _ := lost(t, good, bad); len(found) != 1 {
		t.Errorf("from the good example to the bad one: %q", found)
	}
	if found, _ := lost(t, bad, good); len(found) > 0 {
		t.Errorf("from the bad example to the good one: %q", found)
	}
}
