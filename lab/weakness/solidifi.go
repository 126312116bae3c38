package weakness

import (
	"regexp"
	"slices"
	"strings"

	"solward/lab/corpus"
	"solward/solc"
	"solward/solc/syntax"
)

const solidifi = "solidifi"

// harmful says which injected functions meet each rule's definition. SolidiFI repeats a few dozen snippets,
// so a pattern over the text without white space tells them apart. The patterns come from reading the snippets
// against the definitions, and never look at any tool's output.
var harmful = map[string]*regexp.Regexp{
	// A call that forwards all gas. The other snippets use send or transfer, whose 2,300 gas cannot re-enter.
	"reentrancy": regexp.MustCompile(`\.call\.value\(`),
	// A parameter wraps a stored balance or lock time. The others wrap a local and drop it, or do no arithmetic.
	"arithmetic": regexp.MustCompile(`\][-+]=_`),
	// Ether leaves for anyone, or on tx.origin's word. In the others the tx.origin check guards no effect.
	"access-control": regexp.MustCompile(`\.transfer\(`),
	// A call is made and its result changes nothing. The others test it, or name call.value(x) without calling.
	"unchecked-call": regexp.MustCompile(`[;{][\w.]+\.(send|call\.value)\(.*\);(\w+=\w+;)?\}$|\{\}else\{\}`),
}

// uncalled matches call.value(x) with no argument list after it, which makes no call.
var uncalled = regexp.MustCompile(`\.call\.value\([^()]*\);`)

// injectedName recognises the few injected functions that SolidiFI's logs leave out.
var injectedName = regexp.MustCompile(`(?i)(re_ent|intou|undrflow|txorigin|unchk|uncheck)\w*\d+$`)

// injectionSites returns the injected functions as faulty, and the untouched ones as sound for the same rule.
func injectionSites(record *corpus.Record, text string) []Site {
	rule := record.Labels[0].Class
	if harmful[rule] == nil {
		return nil
	}
	var sites []Site
	mapper := solc.NewMapper(text)
	for contract, function := range syntax.Parse(text).AllFunctions() {
		if contract == nil || !function.Implemented() {
			continue
		}
		site := Site{Rule: rule, Name: qualified(contract.Name, function.Name)}
		site.First = mapper.Position(function.Start, solc.UTF8).Line + 1
		site.Last = mapper.Position(function.End, solc.UTF8).Line + 1
		site.Faulty = slices.ContainsFunc(record.Labels, func(label corpus.Label) bool {
			return label.Function == function.Name && len(label.Span) > 0 && label.Span[0] <= site.Last && site.First <= label.Span[1]
		})
		site.Harmless = site.Faulty && !meetsDefinition(rule, text[function.Body.Start:function.Body.End])
		if site.Faulty || !injectedName.MatchString(function.Name) {
			sites = append(sites, site)
		}
	}
	return sites
}

func meetsDefinition(rule, body string) bool {
	body = strings.Join(strings.Fields(body), "")
	return harmful[rule].MatchString(body) && !uncalled.MatchString(body)
}
