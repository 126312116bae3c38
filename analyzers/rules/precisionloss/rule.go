// Package precisionloss finds amounts that are rounded down and then multiplied.
package precisionloss

import (
	"cmp"
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

//go:embed precision-loss.md
var page string

// Rule is precision-loss.
var Rule = &rule.Rule{
	Name: "precision-loss", Page: page, Severity: diag.Info,
	Kinds:   []string{"divided-first", "stored-rate", "average-tick"},
	Slither: []string{"divide-before-multiply"},
	// The compiler and the optimizer also divide, to unpack and to index.
	NeedsSource: true,
	Find:        find,
	Repairs:     []fix.Proposer{multiplyFirst},
}

// wholeUnitBits is the width of 10^15. Dividing an amount by that much drops a real part of a token.
const wholeUnitBits = 50

// scaleBits is the width of 10^6, the smallest unit that fixed-point numbers commonly have.
const scaleBits = 20

// A search walks down from the amounts that one entry point pays, stores or returns.
type search struct {
	*rule.Pass
	entry *evm.Entry
	seen  map[visit]bool
	// use is where the walk started, and fate says in words what happens there.
	use  *evm.Event
	fate string
	// rates gathers the stored values that some entry point multiplies.
	rates  map[*evm.Variable]bool
	firsts rule.Firsts
}

// A visit is a term with what happens to it on the way to its use.
type visit struct {
	term *evm.Term
	// multiplier is what it is next multiplied by, if anything. isDivided is set if that product is divided again.
	multiplier *evm.Term
	isDivided  bool
}

func find(p *rule.Pass) {
	rates, firsts := map[*evm.Variable]bool{}, rule.Firsts{}
	for _, entry := range p.Entries {
		s := &search{Pass: p, entry: entry, seen: map[visit]bool{}, rates: rates, firsts: firsts}
		for _, use := range facts.Uses(entry) {
			s.use, s.fate = use.Event, use.Describe()
			s.walk(visit{term: use.Value})
		}
		for _, exit := range entry.Exits {
			if entry.Kind != evm.External {
				break
			}
			s.use, s.fate = &exit.Event, "its result"
			for _, value := range exit.Values {
				s.walk(visit{term: value})
			}
		}
		s.findTicks()
	}
	for _, entry := range p.Entries {
		(&search{Pass: p, entry: entry, rates: rates}).findRates()
	}
}

func (s *search) walk(v visit) {
	const amounts = evm.FromInput | evm.FromCallValue | evm.FromStorage | evm.FromCall | evm.FromBalance | evm.FromParameter | evm.FromLoop
	if v.term = facts.Plain(v.term); !v.term.From(amounts) {
		return
	}
	// Which factor it is does not matter below a product, so the number of visits stays within four for each term.
	key := v
	if key.multiplier != nil && !facts.IsQuotient(v.term) {
		key.multiplier = v.term
	}
	if s.seen[key] {
		return
	}
	s.seen[key] = true
	switch t := v.term; {
	case t.Op == evm.Mul:
		for i, factor := range t.Args {
			if other := t.Args[1-i]; other.Bits > 1 {
				s.walk(visit{factor, other, v.isDivided})
			}
		}
	case facts.IsQuotient(t):
		if v.multiplier != nil {
			s.judge(v)
		}
		s.walk(visit{term: t.Args[0], isDivided: t.Args[1].Bits >= scaleBits})
		s.walk(visit{term: t.Args[1], isDivided: true})
	case t.Op == evm.Stored && v.multiplier != nil && v.multiplier.Op != evm.Const:
		s.rates[t.Place.Variable] = true
	case t.Op == evm.Choice:
		s.walk(visit{t.Args[0], v.multiplier, v.isDivided})
		s.walk(visit{t.Args[1], v.multiplier, v.isDivided})
	case t.Op == evm.Add, t.Op == evm.Sub, t.Op == evm.Mix, t.Op == evm.Carried:
		for _, inflow := range facts.Inflows(t) {
			if stored := inflow.Bare(); stored.Op == evm.Stored {
				s.walk(visit{stored, v.multiplier, v.isDivided})
			}
			s.walk(visit{term: inflow, isDivided: v.isDivided})
		}
	}
}

func (s *search) judge(v visit) {
	dividend, divisor := facts.Plain(v.term.Args[0]), facts.Plain(v.term.Args[1])
	division := facts.DivisionOf(s.entry, v.term)
	if division == nil || !isSpelled(division) {
		return
	}
	c := rule.Candidate{Kind: "divided-first", Strength: rule.Likely, Event: &division.Event, Cause: s.use}
	isPaid := s.entry.ChangesState()
	if isPaid && !isScaled(dividend) && isAmount(dividend) && divisor.Op == evm.Const && divisor.Bits >= wholeUnitBits {
		c.Strength, c.Severity = rule.Textbook, diag.Warning
	}
	c.Drop(
		facts.When(hasFactor(v.multiplier, divisor), "it rounds to a multiple on purpose"),
		facts.When(isScaled(dividend) && !isCoarse(dividend, divisor) && (!magnifies(v.multiplier) || v.isDivided && !isScaledLate(dividend, divisor, v.multiplier)), "each step of the chain keeps its scale"),
		facts.When(convertsDecimals(divisor), "it converts between the decimals of two tokens"),
		facts.When(s.Token != nil && s.Token.ReadsScale(dividend), "a reflecting token's inner unit has digits to spare"),
		facts.When(isCount(dividend, divisor), "it counts whole periods or places, and no amount"),
		facts.When(s.keepsRemainder(dividend, divisor), "the remainder is looked at too"),
	)
	c.Position, c.Related = rule.Place(c.Event, outsideArithmetic(c.Event), "rounds down")
	c.Related = append(c.Related, rule.Step{Span: rule.Statement(s.use), Message: "the product is used here"})
	c.Message = facts.Sentence("This quotient is rounded down and then multiplied, so the dropped remainder is multiplied too. In %s that error goes into %s, where it can be the whole of a small amount, and whoever is owed it loses.", s.entry, s.fate)
	if c.Severity == "" {
		s.firsts.DropRepeat(&c)
	}
	s.Report(c)
}

func (s *search) keepsRemainder(dividend, divisor *evm.Term) bool {
	return slices.ContainsFunc(s.entry.Operations, func(o *evm.Operation) bool {
		return o.Op == evm.Mod && facts.IsSameValue(o.Left, dividend) && facts.IsSameValue(o.Right, divisor)
	})
}

// findRates reports an amount that is divided into a rate with no scale, stored, and multiplied later.
func (s *search) findRates() {
	for _, write := range s.entry.Writes {
		if !s.rates[write.Variable] {
			continue
		}
		quotient := facts.Plain(cmp.Or(facts.StepOf(write), write.Value))
		if !facts.IsQuotient(quotient) {
			continue
		}
		dividend, divisor := facts.Plain(quotient.Args[0]), facts.Plain(quotient.Args[1])
		division := facts.DivisionOf(s.entry, quotient)
		if division == nil || !isSpelled(division) || s.entry.Kind == evm.Constructor || divisor.Op == evm.Const && len(s.Receipts(s.entry)) == 0 || !dividend.From(evm.FromInput|evm.FromCallValue|evm.FromCall|evm.FromBalance) {
			continue
		}
		c := rule.Candidate{Kind: "stored-rate", Strength: rule.Arguable, Event: &division.Event, Cause: &write.Event, Variable: write.Variable}
		c.Drop(
			facts.When(isScaled(dividend), "the rate is scaled up first"), facts.When(isCount(dividend, divisor), "it counts whole periods or places, and no amount"),
			facts.When(s.keepsRemainder(dividend, divisor), "the remainder is looked at too"),
		)
		c.Position, c.Related = rule.Place(c.Event, rule.OutsideHelpers(c.Event), "rounds down")
		c.Message = facts.Sentence("%s stores this quotient in %s with no scale, and it is multiplied later. The remainder is never paid out, which for a token with few decimals can be most of the amount.", s.entry, write)
		s.Report(c)
	}
}

// findTicks reports a pool's mean tick that is rounded towards zero, while the pool itself rounds ticks down.
func (s *search) findTicks() {
	ticks := facts.TraceOfResults(func(call *evm.Call) bool { return facts.Does(call, standards.AveragePrice) })
	for _, division := range s.entry.Operations {
		if division.Op != evm.Div || division.Result.Op == evm.Div || division.Left.Bare().Op != evm.Sub || !isSpelled(division) || !ticks.Reaches(division.Left) {
			continue
		}
		c := rule.Candidate{Kind: "average-tick", Strength: rule.Likely, Event: &division.Event}
		c.Drop(facts.When(s.keepsRemainder(division.Left, division.Right), "the remainder is looked at too"))
		c.Position, c.Related = rule.Place(c.Event, rule.Innermost, "rounds towards zero")
		c.Message = "This division rounds a negative mean tick up, while the pool rounds ticks down. The price is then one tick too high, at the cost of whoever buys or lends at it."
		s.Report(c)
	}
}
