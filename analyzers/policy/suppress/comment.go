package suppress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"solward/internal/spelling"
	"solward/solc/syntax"
)

var (
	// opening takes a comment apart into the tool, the verb and the rest.
	opening = regexp.MustCompile(`(?s)^[/*\s]*(solward|slither)-((?:dis|enable|ignore)[^\s,:]*)(.*)$`)
	// lineBreak includes the stars and spaces that decorate a block comment.
	lineBreak = regexp.MustCompile(`[ \t]*[\r\n][\s*]*`)
	// reasonMark ends the names. Only " -- " is documented, but people type all of these.
	reasonMark = regexp.MustCompile(`--|\s-(\s|$)|//|[\n:—–]`)
	// detectors is the list that Slither reads. Whatever follows is prose to it.
	detectors = regexp.MustCompile(`^[: \t]*([\w-]+(?:,[ \t]*[\w-]+)*)`)
)

// Mentioned reports whether text may hold a directive. It is much faster than Parse.
func Mentioned(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, ownPrefix) || strings.Contains(text, slitherPrefix)
}

// parseComment returns nil unless the comment starts with a directive, so prose that mentions one has no effect.
func parseComment(comment syntax.Range, text string, rules []string) *Directive {
	parts := opening.FindStringSubmatch(strings.ToLower(strings.TrimRight(comment.In(text), "*/")))
	if parts == nil {
		return nil
	}
	directive := &Directive{Comment: comment, Slither: parts[1] == "slither", verb: parts[2]}
	if !slices.Contains(verbs, directive.verb) {
		directive.Fault = fmt.Sprintf("`%s` is unknown; did you mean `%s`?", ownPrefix+directive.verb, ownPrefix+spelling.Nearest(directive.verb, verbs))
	} else if !directive.Slither {
		directive.Names, directive.Fault = readNames(parts[3], rules)
	} else if list := detectors.FindStringSubmatch(parts[3]); list != nil {
		directive.Names = splitNames(list[1])
	}
	return directive
}

func splitNames(list string) []string {
	return strings.FieldsFunc(list, func(char rune) bool { return char == ',' || unicode.IsSpace(char) })
}

// readNames reads what follows a verb. Without names or a fault, the comment silences every rule.
func readNames(rest string, rules []string) (names []string, fault string) {
	rest = strings.ReplaceAll(lineBreak.ReplaceAllString(rest, "\n"), ",\n", ",")
	list, mark, reason := cutAtMark(strings.TrimPrefix(rest, ":"))
	names = splitNames(list)
	for _, name := range names {
		if !slices.Contains(rules, name) {
			return nil, notARule(name, rules)
		}
	}
	switch {
	case len(names) > 0:
		return names, ""
	case strings.Contains(list, ",") || strings.HasPrefix(rest, ":") && mark != "\n":
		return nil, "its list of rules is empty"
	}
	return namesInReason(mark, reason, rules)
}

func cutAtMark(text string) (before, mark, after string) {
	at := reasonMark.FindStringIndex(text)
	if at == nil {
		return text, "", ""
	}
	return text[:at[0]], text[at[0]:at[1]], text[at[1]:]
}

// namesInReason looks for rules where a reason would stand, since taking them for one would silence every rule.
func namesInReason(mark, reason string, rules []string) (names []string, fault string) {
	clause, nextMark, rest := cutAtMark(reason)
	words := strings.FieldsFunc(clause, func(char rune) bool {
		return char != '-' && char != '_' && !unicode.IsLetter(char) && !unicode.IsDigit(char)
	})
	if len(words) == 0 && nextMark != "" {
		return namesInReason(nextMark, rest, rules)
	}
	var nearMiss string
	for _, word := range words {
		if word = strings.Trim(word, "-"); slices.Contains(rules, word) {
			names = append(names, word)
		} else if spelling.IsNear(word, rules) {
			nearMiss = word
		}
	}
	documented := mark == "--" && strings.HasPrefix(reason, " ")
	switch {
	case documented && len(names) < len(words) && (len(words) > 1 || nearMiss == ""):
		return nil, ""
	case nearMiss != "":
		return nil, notARule(nearMiss, rules)
	case len(names) == 0 && (len(words) == 1 || len(words) > 1 && strings.ContainsAny(words[0], "-_")):
		return nil, notARule(words[0], rules)
	}
	return names, ""
}

func notARule(name string, rules []string) string {
	return fmt.Sprintf("`%s` is not a rule; did you mean `%s`? A reason goes after ` -- `.", name, spelling.Nearest(name, rules))
}
