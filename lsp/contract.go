package lsp

import (
	"context"
	"slices"
	"strings"

	"solward/internal/markdown"

	"go.lsp.dev/protocol"

	"solward/analyzers/scan"
	"solward/solc"
	"solward/solc/project"
)

const intentPrefix = "intent-"

// describeIntents lists a contract's intents, inherited ones included.
func (s *server) describeIntents(open *file, contract *solc.Node, whole protocol.Range) string {
	var lines []string
	for _, m := range open.report.marks {
		inside := m.at.path == open.path && covers(whole, m.at.Start)
		inherited := slices.ContainsFunc(contract.Bases, func(base *solc.Node) bool { return base.Name == m.Contract })
		if intent, isIntent := strings.CutPrefix(m.Rule, intentPrefix); isIntent && (inside || inherited) {
			lines = append(lines, "- **"+intent+"** "+percent(m.Confidence)+", "+s.link(m.at, open.path)+": "+markdown.Prose(m.Message))
		}
	}
	if len(lines) == 0 {
		return "solward reports no token intents for " + markdown.Code(contract.Name) + "."
	}
	return "**Intents of " + markdown.Code(contract.Name) + "**\n\n" + strings.Join(lines, "\n")
}

// describeResemblance says how much a contract resembles known scams. The model runs on the first hover, unless
// a compile is waiting, so typing never pays for it. The lock must be held, and is let go meanwhile.
func (s *server) describeResemblance(ctx context.Context, open *file, contract *solc.Node) string {
	last := open.report.view
	text, known := last.resemblances[contract]
	if known || open.stale || open.report.failed {
		return text
	}
	target := open.report.outcome.Target
	release(ctx)
	s.mutex.Unlock()
	err := s.guard(func() (err error) {
		text, err = scanContract(target, contract.Name)
		return err
	})
	s.mutex.Lock()
	if err != nil {
		s.log.Warn("a contract could not be scored", "contract", contract.Name, "error", err)
	}
	last.resemblances[contract] = text
	return text
}

func scanContract(target *project.Target, name string) (string, error) {
	contract, unreadable := scan.ReadTarget(target, name)
	if unreadable != nil {
		// A contract with nothing to call has no score.
		return "", nil
	}
	result, err := contract.Scan()
	if err != nil {
		return "", err
	}
	lines := []string{"**Scan:** " + markdown.Prose(result.Summary())}
	if len(result.Reasons) > 0 {
		lines = append(lines, "**Weighed most:** "+markdown.Prose(strings.Join(result.Reasons, ", ")))
	}
	return strings.Join(append(lines, "*"+markdown.Plain(scan.Coverage)+"*"), lineBreak), nil
}
