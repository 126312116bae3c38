package malicious

import (
	"slices"
	"testing"

	"solward/lab/corpus"
)

func TestSelectionKeepsCopiesTogetherAndTheTestSetOut(t *testing.T) {
	scam := []corpus.Label{{Present: true}}
	contracts, err := selectContracts([]*record{
		{ID: "tested", Set: projects, Skeleton: "a", Runtime: "00"},
		{ID: "its copy", Set: "rugpull-rphunter", Skeleton: "a", Address: "0xA", Runtime: "00", Labels: scam},
		{ID: "a copy of that", Set: mainnet, Skeleton: "b", OtherAddresses: []string{"0xa"}, Runtime: "00"},
		{ID: "scheme", Set: "ponzi-tools", Skeleton: "c", Runtime: "00", Labels: scam},
		{ID: "the same scheme", Set: "ponzi-detector", Skeleton: "c", Runtime: "00", Labels: scam},
		{ID: "no rug pull", Set: "rugpull-rphunter", Skeleton: "c", Runtime: "00"},
		{ID: "in use", Set: mainnet, Skeleton: "c", Runtime: "00"},
	})
	ids := mapped(contracts, func(c *contract) string { return c.ID })
	if err != nil || !slices.Equal(ids, []string{"in use", "tested", "scheme"}) {
		t.Fatalf("got %q, %v", ids, err)
	}
	if contracts[0].Group != contracts[2].Group || len(development(contracts[1:2])) > 0 {
		t.Errorf("got %+v", mapped(contracts, func(c *contract) Example { return c.Example }))
	}
}
