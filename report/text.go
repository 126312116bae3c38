package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/rule"
	"solward/solc"
)

// A style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
)

var severityStyles = map[diag.Severity]style{diag.Info: blue, diag.Warning: yellow, diag.Error: red}

// An excerpt shows this many columns before the marked code and from its start on, so flattened files stay readable.
const (
	excerptLead  = 60
	excerptWidth = 120
	excerptBytes = 8 * excerptWidth
)

const silencing = `

## How to silence it

Above one line:     // solward-disable-next-line %[1]s -- why it is safe
In solward.toml:    %[1]s = "off", under [rules]
All of today's:     solward baseline`

type printer struct {
	strings.Builder
	Options
	// Findings come sorted by file, so only the current one is kept.
	path   string
	mapper *solc.Mapper
}

func asText(report *analyzers.Report, options Options) string {
	p := &printer{Options: options}
	for _, finding := range report.Findings {
		p.finding(finding)
	}
	for _, problem := range report.Problems {
		p.problem(problem)
	}
	for _, entry := range report.Stale {
		p.heading(diag.Location{Path: entry.File}, "note", blue, staleMessage(entry), "")
	}
	for _, path := range report.Excluded {
		p.heading(diag.Location{Path: path}, "note", blue, "not checked, because solward.toml excludes it", "")
	}
	for _, note := range options.leftOutNotes(report.LeftOut) {
		fmt.Fprintln(p, p.paint(blue, "note:"), Plain(note))
	}
	outcome := bold
	if len(report.Findings)+len(report.Problems) == 0 {
		outcome = green
	}
	fmt.Fprintln(p, p.paint(outcome, summary(report)))
	if len(report.Findings) > 0 {
		gravest := slices.MaxFunc(report.Findings, func(a, b diag.Finding) int { return a.Severity.Compare(b.Severity) })
		fmt.Fprintln(p, p.paint(faint, "For causes and fixes, run: solward explain "+gravest.Rule))
	}
	return p.String()
}

// WriteProblems writes problems as the text format does.
func WriteProblems(out io.Writer, problems []diag.Problem, options Options) {
	p := &printer{Options: options}
	for _, problem := range problems {
		p.problem(problem)
	}
	fmt.Fprint(out, p.String())
}

// WritePage writes a rule's page, followed by the ways to silence the rule.
func WritePage(out io.Writer, rule *rule.Rule, color bool) error {
	p := &printer{Options: Options{Color: color}}
	page := strings.TrimSpace(rule.Page)
	if rule.Name != policy.UnusedSuppression {
		page += fmt.Sprintf(silencing, rule.Name)
	}
	if len(rule.Slither) > 0 {
		page += "\n\nSlither's comments for these detectors apply too: " + strings.Join(rule.Slither, ", ") + "."
	}
	for line := range strings.SplitSeq(page, "\n") {
		if strings.HasPrefix(line, "#") {
			line = p.paint(bold, line)
		}
		fmt.Fprintln(p, line)
	}
	_, err := io.WriteString(out, p.String())
	return err
}

func (p *printer) paint(style style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

func (p *printer) finding(finding diag.Finding) {
	style := severityStyles[finding.Severity]
	p.heading(finding.Location, string(finding.Severity), style, finding.Message, finding.Rule)
	gutter := p.excerpt(finding.Location, style)
	for _, step := range finding.Related {
		place := "line " + strconv.Itoa(step.Line)
		if step.Path != finding.Path {
			place = fmt.Sprintf("%s:%d", p.Path(step.Path), step.Line)
		}
		fmt.Fprintln(p, gutter, p.paint(faint, "="), Plain(place+": "+step.Message))
	}
	if finding.Proof != nil {
		lines := finding.Proof.Lines()
		fmt.Fprintln(p, gutter, p.paint(faint, "="), p.paint(bold, "proof:"), Plain(lines[0]))
		for _, line := range lines[1:] {
			fmt.Fprintln(p, gutter, "   ", Plain(line))
		}
	} else if finding.Unproven != "" {
		fmt.Fprintln(p, gutter, p.paint(faint, "= not confirmed: "+Plain(finding.Unproven)))
	}
	if finding.Model != "" {
		score := fmt.Sprintf("= confidence %.2f (%s)", finding.Confidence, finding.Model)
		if name := qualifiedName(finding.Contract, finding.Function); name != "" {
			score += ", in " + Plain(name)
		}
		fmt.Fprintln(p, gutter, p.paint(faint, score))
	}
	fmt.Fprintln(p)
}

func (p *printer) problem(problem diag.Problem) {
	label, style := "problem", red
	if problem.Accepted {
		label, style = "accepted problem", blue
	}
	p.heading(problem.Location, label, style, problem.Message, "")
	p.excerpt(problem.Location, style)
	fmt.Fprintln(p)
}

// heading starts with file:line:column, which terminals and editors turn into a link.
func (p *printer) heading(at diag.Location, label string, style style, message, rule string) {
	place := p.Path(at.Path)
	if at.Line > 0 {
		place += fmt.Sprintf(":%d:%d", at.Line, at.Column)
	}
	if rule != "" {
		rule = " " + p.paint(faint, "["+rule+"]")
	}
	message = Plain(strings.ReplaceAll(strings.TrimSpace(message), "\n", " "))
	fmt.Fprintf(p, "%s %s %s%s\n", p.paint(bold, Plain(place+":")), p.paint(style, label+":"), message, rule)
}

// excerpt shows the first line of a location with carets under it, and returns blanks as wide as its line number.
func (p *printer) excerpt(at diag.Location, style style) (gutter string) {
	number := fmt.Sprintf("%4d", at.Line)
	gutter = strings.Repeat(" ", len(number))
	if at.Line == 0 || !p.load(at.Path) {
		return gutter
	}
	lineStart := p.mapper.Offset(solc.Position{Line: at.Line - 1}, solc.UTF16)
	line := p.mapper.Line(at.Line - 1)
	start := min(max(at.Start-lineStart, 0), len(line))
	end := min(max(at.End-lineStart, start), len(line))
	// Far more than is shown, so that the cuts are not seen, but not all of a file that is one line.
	from, to := max(start-excerptBytes, 0), min(start+excerptBytes, len(line))
	line, start, end = line[from:to], start-from, min(end, to)-from
	show := func(code string) string { return escapeActive(strings.ReplaceAll(code, "\t", "    ")) }

	lead := show(strings.TrimLeft(line[:start], " \t"))
	if excess := runewidth.StringWidth(lead) - excerptLead; excess > 0 {
		lead = runewidth.TruncateLeft(lead, excess, "...")
	}
	rest := runewidth.Truncate(show(line[start:]), excerptWidth, "...")
	carets := strings.Repeat("^", min(max(runewidth.StringWidth(show(line[start:end])), 1), excerptWidth))
	fmt.Fprintln(p, p.paint(faint, number+" |"), escapeActive(lead+rest))
	fmt.Fprintln(p, p.paint(faint, gutter+" |"), strings.Repeat(" ", runewidth.StringWidth(lead))+p.paint(style, carets))
	return gutter
}

func (p *printer) load(path string) bool {
	if path != p.path {
		text, err := p.Read(path)
		if err != nil {
			return false
		}
		p.path, p.mapper = path, solc.NewMapper(text)
	}
	return true
}
