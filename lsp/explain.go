package lsp

import (
	"fmt"
	"math"
	"strings"

	"solward/analyzers"
	"solward/analyzers/fix"
)

// maxInfluences is how many of the model's inputs a hover names.
const maxInfluences = 5

// explain renders a finding: what can go wrong, the path to it, the model's reasons, and what to do.
func (s *server) explain(m *mark, withMessage bool) string {
	title := "**" + plain(m.Rule) + "**"
	if m.Model != "" {
		title += fmt.Sprintf(" · %s confidence, by %s", percent(m.Confidence), code(m.Model))
	}
	paragraphs := []string{title}
	if m.carried {
		paragraphs = append(paragraphs, "*From the last version of this code that compiled.*")
	}
	if withMessage {
		paragraphs = append(paragraphs, prose(m.Message))
	}
	var path []string
	for index, step := range m.steps {
		path = append(path, fmt.Sprintf("%d. %s: %s", index+1, s.link(step, m.at.path), prose(m.Related[index].Message)))
	}
	if len(path) > 0 {
		paragraphs = append(paragraphs, strings.Join(path, "\n"))
	}
	if reasons := describeInfluences(m.Influences); reasons != "" {
		paragraphs = append(paragraphs, "**Moved the score most:** "+reasons)
	}
	if rule, ok := analyzers.FindRule(m.Rule); ok && remedy(rule.Page) != "" {
		paragraphs = append(paragraphs, "**Fix:** "+remedy(rule.Page))
	}
	return strings.Join(append(paragraphs, "**Silence:** "+code(fix.SilenceComment+m.Rule)), "\n\n")
}

// describeInfluences gives each effect in points of confidence, and leaves out those that round to none.
func describeInfluences(influences []analyzers.Influence) string {
	var reasons []string
	for _, influence := range influences {
		if points := math.Round(100 * influence.Effect); points != 0 && len(reasons) < maxInfluences {
			reasons = append(reasons, fmt.Sprintf("%s (%+.0f)", prose(influence.Name), points))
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
