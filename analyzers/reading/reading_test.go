package reading

import (
	"slices"
	"testing"

	"solward/models/intent"
	"solward/solc/syntax"
)

const source = `
contract Base {
    mapping(address => uint256) public balanceOf;
    function unused() internal {}
    function create() internal {}
    function transfer(address to, uint256 amount) external { move(to, amount); }
    function move(address to, uint256 amount) internal virtual { balanceOf[to] += amount; }
}
contract Token is Base {
    mapping(address => bool) barred;
    constructor() { create(); }
    function bar(address who) external { barred[who] = true; } // blacklist
    function move(address to, uint256 amount) internal override { require(!barred[to], "blacklisted"); super.move(to, amount); }
}
contract Helper { function run() external {} }`

func TestReadKeepsWhatCanRun(t *testing.T) {
	read := Read(Find([]*syntax.File{syntax.Parse(source)}, ""))
	var names []string
	for _, place := range read.Places {
		names = append(names, place.Name)
	}
	if want := []string{"transfer", "move", "bar", "move"}; !slices.Equal(names, want) {
		t.Fatalf("read %v, want %v", names, want)
	}
	for index, want := range map[int][]intent.Word{
		1: {{Text: "balanceOf", Role: intent.MapToNumber, Use: intent.WrittenOnTransfer | intent.ReadByBalanceOf}},
		3: {
			{
				Text: "barred", Role: intent.MapToFlag, Use: intent.ReadOnTransfer | intent.WrittenElsewhere,
				Clues: intent.Clues{Scope: intent.InCheck, Duty: intent.ChecksOthers | intent.SetAtWill},
			},
			{Text: "amount", Role: intent.SecondParameter, Clues: intent.Clues{Subject: intent.Amount}},
			{Text: `""`, Clues: intent.Clues{Scope: intent.InCheck}},
		},
	} {
		for _, word := range want {
			if function := read.Functions[index]; !slices.Contains(function.Words, word) || function.Reach != intent.FromTransfer {
				t.Errorf("%v lacks %v", function, word)
			}
		}
	}
}

func TestCluesFollowTheAmountIntoASale(t *testing.T) {
	read := Read(Find([]*syntax.File{syntax.Parse(`contract Token {
		address pool; uint256 limit;
		function transferFrom(address a, address b, uint256 c) external { check(c, b); }
		function check(uint256 size, address target) internal {
			uint256 half = size / 2;
			if (target == pool) { require(half <= limit); }
		}
	}`)}, ""))
	inSale := intent.InCheck | intent.ForRecipient
	for text, want := range map[string]intent.Clues{
		"target": {Subject: intent.Recipient, Scope: intent.InCondition | intent.BeforeCheck},
		"half":   {Subject: intent.Share, Scope: inSale},
		"limit":  {Scope: inSale, Duty: intent.MeetsAmount | intent.ChecksSales},
	} {
		if !slices.ContainsFunc(read.Functions[1].Words, func(word intent.Word) bool { return word.Text == text && word.Clues == want }) {
			t.Errorf("%s never has the clues %v in %v", text, want, read.Functions[1].Words)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(source)
	f.Add("contract A is B { mapping x; function f(uint) { x[ } } contract B is A {} contract C is A {")
	f.Fuzz(func(t *testing.T, text string) {
		if read := Read(Find([]*syntax.File{syntax.Parse(text)}, "")); len(read.Functions) != len(read.Places) {
			t.Errorf("%d functions in %d places", len(read.Functions), len(read.Places))
		}
	})
}
