package intent

import (
	"regexp"
	"strings"

	model "solward/models/intent"
)

// keywords holds, for each intent, the names that authors usually give it, in lower case and without underscores.
var keywords = [model.Count]*regexp.Regexp{
	model.Fee:            regexp.MustCompile(`^(set|update|change|reduce|edit)\w*(fee|tax)(es|s|percent|rate)?$`),
	model.DisableTrading: regexp.MustCompile(`trad(e|ing)(is)?(open|enabled|active|allowed|started)|(open|enable|start)trad|pause`),
	model.Blacklist:      regexp.MustCompile(`(black|block|deny)list|^(is)?(bots?|snipers?)$|frozen|freeze`),
	model.Reflection:     regexp.MustCompile(`^rowned$|^rtotal$|reflectfee|tokenfromreflection`),
	model.MaxTx:          regexp.MustCompile(`max(imum)?(tx|trans|buy|wallet|hold)|txlimit|walletmax`),
	model.Mint:           regexp.MustCompile(`^(mint|issue)(to|for|tokens?)?$`),
	model.Honeypot:       regexp.MustCompile(`honeypot|can(not)?sell|sell(ing)?(is)?(enabled|allowed|disabled)`),
	model.Reward:         regexp.MustCompile(`dividend|distributor|rewardper(token|share)`),
	model.Rebase:         regexp.MustCompile(`rebase|gonsperfragment`),
	model.MaxSell:        regexp.MustCompile(`max(imum)?sell|sell(limit|cooldown)`),
}

// byKeywords is the baseline that goes by the names in the code that can run.
func byKeywords(t *token) (scores model.Scores) {
	seen := map[string]bool{}
	for _, function := range t.Functions {
		for _, word := range function.Words {
			if seen[word.Text] {
				continue
			}
			seen[word.Text] = true
			name := strings.ToLower(strings.ReplaceAll(word.Text, "_", ""))
			for intent, pattern := range keywords {
				if len(name) > 2 && pattern.MatchString(name) {
					scores[intent] = 1
				}
			}
		}
	}
	return scores
}
