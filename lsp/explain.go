package lsp

import (
	"fmt"
	"math"
	"strings"

	"solward/internal/markdown"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/policy"
)

// maxInfluences is how many of the model's inputs a hover names.
const maxInfluences = 5

// lineBreak ends a line inside a paragraph. Hovers are short of height.
const lineBreak = "  \n"

// explain renders a finding: what can go wrong, the path to it, the model's reasons, what to do, and the proof.
// Unless whole is set, it leaves out the message and the path.
func (s *server) explain(m *mark, whole bool) string {
	title := "**" + markdown.Plain(m.Rule) + "**"
	if m.Model != "" {
		title += fmt.Sprintf(" · %s confidence, from the %s model", percent(m.Confidence), markdown.Code(m.Model))
	}
	if reasons := describeInfluences(m.Influences); reasons != "" {
		title += lineBreak + "**Moved the score most:** " + reasons
	}
	paragraphs := []string{title}
	if m.carried {
		paragraphs = append(paragraphs, "*From the last version of this code that compiled.*")
	}
	if whole {
		story := []string{markdown.Prose(m.Message)}
		for index, step := range m.steps {
			story = append(story, "- "+s.link(step, m.at.path)+": "+markdown.Prose(m.Related[index].Message))
		}
		paragraphs = append(paragraphs, strings.Join(story, "\n"))
	}
	var advice []string
	if rule, ok := analyzers.FindRule(m.Rule); ok && remedy(rule.Page) != "" {
		advice = append(advice, "**Fix:** "+remedy(rule.Page))
	}
	if m.Rule != policy.UnusedSuppression {
		advice = append(advice, "**Silence:** "+markdown.Code(fix.SilenceComment+m.Rule))
	}
	// The proof is long, so it goes last, where a reader can scroll to it.
	paragraphs = append(paragraphs, strings.Join(advice, lineBreak), describeProof(m.Finding))
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

// describeInfluences gives each effect in points of confidence, and leaves out those that round to none.
func describeInfluences(influences []diag.Influence) string {
	var reasons []string
	for _, influence := range influences {
		if points := math.Round(100 * influence.Effect); points != 0 && len(reasons) < maxInfluences {
			reasons = append(reasons, fmt.Sprintf("%s (%+.0f)", markdown.Prose(influence.Name), points))
		}
	}
	return strings.Join(reasons, ", ")
}

// remedy returns the first paragraph under the heading on the fix in a rule's page.
func remedy(page string) string {
	for section := range strings.SplitSeq(page, "\n## ") {
		heading, body, _ := strings.Cut(section, "\n")
		if strings.Contains(strings.ToLower(heading), "fix") {
			paragraph, _, _ := strings.Cut(strings.TrimSpace(body), "\n\n")
			return strings.ReplaceAll(paragraph, "\n", " ")
		}
	}
	return ""
}

// percent never rounds up to certainty.
func percent(confidence float64) string {
	return fmt.Sprintf("%.0f%%", min(99, 100*confidence))
}
