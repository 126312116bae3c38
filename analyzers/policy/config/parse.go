package config

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"solward/internal/spelling"
)

const formatVersion = 1

var (
	keys   = []string{"version", "model", "solc", "remappings", "include", "exclude", "rules"}
	levels = []string{Off, "info", "warning", "error"}
)

// Names lists what a settings file may refer to.
type Names struct {
	Rules, Models []string
}

// A Fault is one mistake in a settings file.
type Fault struct {
	// Line counts from 1. It is 0 when the fault concerns the whole file.
	Line    int
	Message string
}

// Parse reads the text of the settings file in dir. A setting with a fault keeps its default, and the others apply.
func Parse(dir, text string, names Names) (*Config, []Fault) {
	config := &Config{Dir: dir}
	if !utf8.ValidString(text) {
		return config, []Fault{{Message: "the file is not UTF-8 text; save it as UTF-8"}}
	}
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		return config, []Fault{syntaxFault(err)}
	}
	reader := reader{config: config, names: names, lines: keyLines(data)}
	for key, value := range reader.entries("", document) {
		reader.read(key, value)
	}
	slices.SortStableFunc(reader.faults, func(a, b Fault) int { return a.Line - b.Line })
	return config, reader.faults
}

func syntaxFault(err error) Fault {
	fault := Fault{Message: "invalid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = decodeErr.Position()
	}
	return fault
}

// keyLines maps each dotted key of a valid document, in lower case, to the line where it first appears.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		var key []string
		if expression.Kind == unstable.KeyValue {
			key = slices.Clone(table)
		}
		for parts := expression.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
			if dotted := strings.ToLower(strings.Join(key, ".")); lines[dotted] == 0 {
				lines[dotted] = parser.Shape(parts.Node().Raw).Start.Line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}

type reader struct {
	config *Config
	names  Names
	lines  map[string]int
	faults []Fault
}

func (r *reader) fail(key, format string, args ...any) {
	line, found := r.lines[key]
	if !found {
		// A key of an inline table stands on its table's line.
		table, _, _ := strings.Cut(key, ".")
		line = r.lines[table]
	}
	r.faults = append(r.faults, Fault{Line: line, Message: fmt.Sprintf(format, args...)})
}

// entries yields a table's keys in lower case and in order, with their values. Keys that differ only in case are a fault.
func (r *reader) entries(prefix string, table map[string]any) iter.Seq2[string, any] {
	spellings := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		spellings[strings.ToLower(key)] = append(spellings[strings.ToLower(key)], key)
	}
	return func(yield func(string, any) bool) {
		for _, key := range slices.Sorted(maps.Keys(spellings)) {
			if spelled := spellings[key]; len(spelled) > 1 {
				r.fail(prefix+key, "`%s` and `%s` are the same key; keep one", spelled[0], spelled[1])
			} else if !yield(key, table[spelled[0]]) {
				return
			}
		}
	}
}

func (r *reader) read(key string, value any) {
	switch key {
	case "version":
		if value != int64(formatVersion) {
			r.fail(key, "`version` is the version of this file's format and must be %d; `solc` chooses a compiler", formatVersion)
		}
	case "model":
		r.config.Model = r.choice(key, value, r.names.Models)
	case "solc":
		r.readCompiler(value)
	case "remappings":
		r.readRemappings(value)
	case "include":
		r.config.Include = r.patterns(key, value)
	case "exclude":
		r.config.Exclude = r.patterns(key, value)
	case "rules":
		r.readRules(value)
	default:
		if slices.Contains(r.names.Rules, key) {
			r.fail(key, "`%s` is a rule; move it under [rules]", key)
			return
		}
		r.fail(key, "unknown key `%s`; did you mean `%s`?", key, spelling.Nearest(key, keys))
	}
}

func (r *reader) readCompiler(value any) {
	text, _ := value.(string)
	version, err := semver.StrictNewVersion(strings.TrimPrefix(normal(text), "v"))
	if err != nil {
		r.fail("solc", "`solc` must be one release in quotes, such as \"0.8.30\"")
		return
	}
	r.config.Solc = version.String()
}

func (r *reader) readRemappings(value any) {
	for _, remapping := range r.list("remappings", value) {
		prefix, target, found := strings.Cut(strings.ReplaceAll(remapping, `\`, "/"), "=")
		if !found || prefix == "" {
			r.fail("remappings", "the remapping %q must have the form \"prefix/=folder/\"", remapping)
			continue
		}
		if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
			target = filepath.Join(r.config.Dir, target)
		}
		r.config.Remappings = append(r.config.Remappings, prefix+"="+target)
	}
}

func (r *reader) readRules(value any) {
	table, ok := value.(map[string]any)
	if !ok {
		r.fail("rules", "`rules` must be a table, with lines such as reentrancy = \"error\"")
		return
	}
	r.config.Levels = map[string]string{}
	named := map[string]bool{}
	for pattern, value := range r.entries("rules.", table) {
		key := "rules." + pattern
		matched := slices.DeleteFunc(slices.Clone(r.names.Rules), func(rule string) bool {
			return !doublestar.MatchUnvalidated(pattern, rule)
		})
		switch {
		case slices.Contains(keys, pattern):
			r.fail(key, "`%s` is not a rule; move it above [rules]", pattern)
			continue
		case len(matched) == 0:
			r.fail(key, "unknown rule `%s`; did you mean `%s`?", pattern, spelling.Nearest(pattern, r.names.Rules))
			continue
		}
		level := r.choice(key, value, levels)
		for _, rule := range matched {
			// A rule's own line wins over a wildcard.
			if level != "" && !named[rule] {
				r.config.Levels[rule] = level
			}
		}
		named[pattern] = true
	}
}

// choice returns the value if it is one of the valid strings, and "" otherwise.
func (r *reader) choice(key string, value any, valid []string) string {
	text, isText := value.(string)
	if text = normal(text); slices.Contains(valid, text) {
		return text
	}
	message := fmt.Sprintf("`%s` must be one of \"%s\"", key, strings.Join(valid, `", "`))
	if isText {
		message += fmt.Sprintf("; did you mean %q?", spelling.Nearest(text, valid))
	}
	r.fail(key, "%s", message)
	return ""
}

// normal spells a word as the lists of valid words do.
func normal(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func (r *reader) list(key string, value any) []string {
	items, ok := value.([]any)
	var texts []string
	for _, item := range items {
		text, isText := item.(string)
		ok = ok && isText
		texts = append(texts, text)
	}
	if !ok {
		r.fail(key, "`%s` must be a list of strings, such as [\"a\", \"b\"]", key)
		return nil
	}
	return texts
}

func (r *reader) patterns(key string, value any) []string {
	var patterns []string
	for _, written := range r.list(key, value) {
		pattern := path.Clean(strings.ReplaceAll(written, `\`, "/"))
		switch {
		case written == "" || !doublestar.ValidatePattern(pattern):
			r.fail(key, "%q in `%s` is not a valid pattern", written, key)
		case path.IsAbs(pattern) || !filepath.IsLocal(strings.NewReplacer("*", "x", "?", "x").Replace(pattern)):
			r.fail(key, "%q in `%s` must be relative to the folder of %s, and inside it", written, key, FileName)
		case !strings.Contains(pattern, "/") && hasWildcard(pattern):
			// As in .gitignore, "*.t.sol" means such files at any depth.
			patterns = append(patterns, "**/"+pattern)
		default:
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func hasWildcard(pattern string) bool {
	return strings.ContainsAny(pattern, "*?[{")
}
