package standards

import (
	"slices"
	"testing"
)

func TestEachSelectorStandsOnceWithKnownRoles(t *testing.T) {
	roles := []Role{"", From, To, Token, Amount, Item, Account, Minimum, Maximum, Limit, Deadline, Initiator, Data, Digest, Done, Answer, Time}
	seen := map[uint32]bool{}
	for _, function := range Functions() {
		if seen[function.Selector] {
			t.Errorf("%s stands twice", function.Signature)
		}
		seen[function.Selector] = true
		for _, role := range slices.Concat(function.Arguments, function.Results) {
			if !slices.Contains(roles, role) {
				t.Errorf("%s has the role %q", function.Signature, role)
			}
		}
	}
}

func TestNamedSelectors(t *testing.T) {
	for selector, want := range map[uint32]string{
		TransferSelector: "transfer(address,uint256)", TransferFromSelector: "transferFrom(address,address,uint256)",
		ApproveSelector: "approve(address,uint256)", BalanceOfSelector: "balanceOf(address)", TotalSupplySelector: "totalSupply()",
		AllowanceSelector: "allowance(address,address)", DecimalsSelector: "decimals()", OwnerOfSelector: "ownerOf(uint256)",
		OwnerSelector: "owner()", WETHSelector: "WETH()",
	} {
		if got := Find(selector); got == nil || got.Signature != want {
			t.Errorf("%#x is %v, want %s", selector, got, want)
		}
	}
}

func TestRolesCountStructMembersAndWholeArrays(t *testing.T) {
	const exactInputSingle, batchSwap, latestRoundData = 0x414bf389, 0x945bcec9, 0xfeaf968c
	if got := slices.Index(Find(exactInputSingle).Arguments, Minimum); got != 6 {
		t.Errorf("the minimum is value %d", got)
	}
	if got := slices.Index(Find(batchSwap).Arguments, Limit); got != 7 {
		t.Errorf("the limits are value %d", got)
	}
	if feed := Find(latestRoundData); feed.Result(Answer) != 1 || feed.Result(Time) != 3 || !feed.IsView {
		t.Errorf("got %+v", feed)
	}
}
