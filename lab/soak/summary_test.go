package soak

import (
	"fmt"
	"strings"
	"testing"

	"solward/lab/corpus"
)

func TestSummaryNamesEachKindOfFault(t *testing.T) {
	record := &corpus.Record{ID: "set/one"}
	ran := func(dir string, first, second call) outcome {
		return outcome{batch{"set", dir, []*corpus.Record{record}}, [2]call{first, second}}
	}
	clean := call{Output: `{"findings": []}`}
	recovered := call{Output: fmt.Sprintf(`{"problems": [{"file": "%s/A.sol", "message": "A was not analysed: internal error: nil"}]}`, folderOf(record))}
	var out strings.Builder
	summarise(&out, []outcome{
		ran("same", clean, clean),
		ran("other", clean, call{Output: `{"findings": [{"rule": "reentrancy"}]}`}),
		ran("stuck", clean, call{Failure: "hang"}),
		ran("recovered", recovered, recovered),
	})
	for _, want := range []string{"| All | 4 | 1 |", "differences: 3\n", "other: the two reports differ", "stuck: hang", "A.sol: A was not", `["set/one"]`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the summary lacks %q:\n%s", want, out.String())
		}
	}
}
