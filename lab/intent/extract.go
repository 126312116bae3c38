package intent

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"solward/lab/corpus"
	model "solward/models/intent"
)

// readTokens is the size of the test sample that is labelled by reading.
const readTokens = 200

// How many tokens of each group were read to correct the rules.
const (
	readHeldOut    = 400
	readValidation = 500
	readTraining   = 300
)

// readSample returns the held-out tokens that test the rules, each of a family that no other read token has.
// Nothing may be tuned on them.
func (l *Lab) readSample() []*corpus.Record {
	return corpus.OnePerFamily(l.heldOut())[readHeldOut : readHeldOut+readTokens]
}

// readForRules returns the tokens on which the rules were corrected.
func (l *Lab) readForRules() []*corpus.Record {
	return slices.Concat(l.heldOut()[:readHeldOut], l.tokens(corpus.Validation)[:readValidation], l.tokens(corpus.Train)[:readTraining])
}

// standard holds the functions of ERC-20 and of ownership. An extract shows them only if they are longer than usual,
// or touch what transfers depend on.
var standard = wordSet(`name symbol decimals totalSupply allowance approve _approve increaseAllowance decreaseAllowance _spendAllowance
	owner getOwner onlyOwner _checkOwner renounceOwnership transferOwnership _transferOwnership _setOwner _msgSender _msgData
	hasRole _checkRole onlyRole getRoleAdmin grantRole revokeRole renounceRole _grantRole _revokeRole supportsInterface nonReentrant
	permit nonces _useNonce DOMAIN_SEPARATOR _domainSeparatorV4 _buildDomainSeparator _hashTypedDataV4 eip712Domain
	delegate delegates delegateBySig _delegate _moveDelegates _writeCheckpoint getPriorVotes getCurrentVotes safe32 getChainId`)

var noise = wordSet(`function public external internal private virtual override view pure memory calldata payable uint256 uint address bool unchecked ""`)

// Extract prints the code that decides a token's intents, compactly. It shows nothing of the evidence.
func (l *Lab) Extract(ids []string) error {
	records := l.readSample()
	if len(ids) > 0 {
		records = corpus.Filter(l.corpus.Records, func(r *corpus.Record) bool { return slices.Contains(ids, r.ID) })
	}
	for index, record := range records {
		token, err := readToken(record, 0)
		if err != nil {
			return err
		}
		l.logf("#%d %s", index, record.ID)
		for position, function := range token.Functions {
			if isTelling(token.Places[position].Name, function) {
				l.logf("%s", compact(function.Words))
			}
		}
	}
	return nil
}

func isTelling(name string, function model.Function) bool {
	const longestStandard = 200
	if standard[name] {
		return len(function.Words) > longestStandard || slices.ContainsFunc(function.Words, steersTransfers)
	}
	return function.Reach != 0
}

func steersTransfers(word model.Word) bool {
	return word.Use&(model.ReadOnTransfer|model.ReadByBalanceOf) != 0 && word.Role != model.MapToMap && word.Role != model.StateAddress
}

// compact drops events, types and visibility.
func compact(words []model.Word) string {
	var text strings.Builder
	skipping, afterName := false, false
	for _, word := range words {
		if skipping = skipping || word.Text == "emit"; skipping || noise[word.Text] {
			skipping = skipping && word.Text != ";"
			continue
		}
		isName := strings.ContainsAny(word.Text[:1], "_$0123456789") || strings.ToLower(word.Text) != strings.ToUpper(word.Text)
		if isName && afterName {
			text.WriteByte(' ')
		}
		fmt.Fprint(&text, word.Text)
		afterName = isName
	}
	return strings.NewReplacer(",)", ")", "returns()", "").Replace(text.String())
}

//go:embed read-labels.txt
var readLabelsText string

// readLabels returns the intents that reading found in each token of the sample.
func readLabels() map[string][]string {
	labels := map[string][]string{}
	for line := range strings.Lines(readLabelsText) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			labels[fields[0]] = fields[1:]
		}
	}
	return labels
}
