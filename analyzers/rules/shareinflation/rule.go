// Package shareinflation finds vaults whose first depositor can make later deposits round away.
package shareinflation

import (
	"cmp"
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

//go:embed share-inflation.md
var page string

// Rule is share-inflation.
var Rule = &rule.Rule{
	Name: "share-inflation", Page: page, Severity: diag.Warning,
	Kinds: []string{"balance", "reported-assets"},
	Find:  find,
}

// An issue raises a supply of shares: a total in storage, or that of a token which the contract mints.
type issue struct {
	facts.Use
	shares *evm.Term
}

type detector struct {
	*rule.Pass
	// synced holds what is known of followsBalance.
	synced map[*evm.Variable]bool
}

func find(p *rule.Pass) {
	d := detector{p, map[*evm.Variable]bool{}}
	for _, entry := range p.Entries {
		divides := slices.ContainsFunc(entry.Operations, func(o *evm.Operation) bool { return o.Op == evm.Div })
		if !divides || entry.Kind == evm.Constructor || p.Token != nil && p.Token.FlowOf(entry) != nil {
			continue
		}
		for _, each := range issuesIn(entry) {
			d.judge(each)
		}
	}
}

func issuesIn(entry *evm.Entry) (issues []issue) {
	for _, use := range facts.Uses(entry) {
		if use.Write != nil {
			if added, _ := use.Write.Change(); added != nil && !use.Write.KeyedBy(evm.FromCaller) {
				issues = append(issues, issue{use, added})
			}
		} else if words := facts.Words(use.Call); use.Value == use.Call.Data && len(words) >= 2 && (facts.Known(use.Call) == nil || facts.Does(use.Call, standards.Mint)) {
			issues = append(issues, issue{use, words[len(words)-1]})
		}
	}
	return issues
}

// isSupply reports whether a value is the total that the issue raises.
func (i issue) isSupply(value *evm.Term) bool {
	if value = value.Bare(); i.Write != nil {
		return value.Op == evm.Stored && value.Place.Same(i.Write.Place)
	}
	return value.Op == evm.Result && facts.Does(value.Call, standards.Supply) && facts.IsSameValue(value.Call.Target, i.Call.Target)
}

func (d detector) judge(i issue) {
	if i.Write != nil && !i.shares.Reads(i.Write.Variable) || i.Call != nil && !i.shares.From(evm.FromCall) {
		return
	}
	factors := facts.Factors(i.shares)
	multiplies := func(matches func(*evm.Term) bool) bool {
		return slices.ContainsFunc(factors, func(factor facts.Factor) bool { return factor.Division == nil && matches(factor.Term) })
	}
	if !multiplies(i.isSupply) || !multiplies(isDeposit) {
		return
	}
	assets, kind := d.assetsAmong(factors)
	if kind == "" || !i.isCredited() {
		return
	}
	division := facts.DivisionOf(i.Entry, assets.Division)
	if division == nil {
		return
	}
	c := rule.Candidate{Kind: kind, Strength: rule.Textbook, Event: &division.Event, Cause: i.Event}
	source := "a balance that anyone can raise by a plain transfer"
	if kind == "reported-assets" {
		c.Strength, source = rule.Arguable, facts.Sentence("what %s reports, which a gift to that contract raises", assets.Call)
	}
	c.Drop(
		facts.When(multiplies(func(sum *evm.Term) bool { return d.isOffset(sum, i) }), "virtual shares are added to the supply"),
		facts.When(!d.takesDeposit(i.Entry), "nothing is paid in, so these shares are a fee or a reward"),
		d.deadShares(i), d.minimum(i), d.soleDepositor(i),
	)
	loss := "to nothing, and takes the deposit"
	if d.Requires(i.Event, func(l facts.Literal) bool { return l.Holds && l.Value == i.shares.Bare() }) {
		loss = "from nearly two shares to one, and takes a part of the deposit"
	}
	c.Position, c.Related = rule.Place(c.Event, rule.OutsideHelpers(c.Event), "rounds down")
	if c.Inherited() && assets.Op == evm.Result {
		// A library's vault leaves it to its heir to say what the assets are.
		if position, _ := rule.Place(&assets.Call.Event, rule.Innermost, ""); !position.Inherited() {
			c.Position, c.Related = position, []rule.Step{rule.StepAt(c.Event, "rounds down")}
		}
	}
	c.Related = append(c.Related, rule.Step{Span: rule.Statement(i.Event), Message: "the shares are issued here"})
	c.Message = facts.Sentence("%s prices new shares by %s. The first depositor buys one share and gives the vault so much that the next deposit rounds down %s.", i.Entry, source, loss)
	d.Report(c)
}

func isDeposit(value *evm.Term) bool {
	return value.Op == evm.Input || value.Op == evm.CallValue || value.Op == evm.Parameter || value.Op == evm.Result && !facts.IsView(value.Call) ||
		value.Op == evm.Sub && len(facts.OwnBalancesIn(value)) > 0
}

// assetsAmong returns the divisor that a gift raises, and the kind of finding that it makes.
func (d detector) assetsAmong(factors []facts.Factor) (assets facts.Factor, kind string) {
	isHeld := facts.NewTrace(evm.FromBalance, func(part *evm.Term) bool {
		return part.Op == evm.Balance || part.Op == evm.Result && facts.Does(part.Call, standards.Holdings) && !facts.IsSender(facts.Argument(part.Call, standards.Account))
	})
	for _, factor := range factors {
		switch {
		case factor.Division == nil || factor.Op == evm.Add || factor.Op == evm.Sub:
		case isHeld.Reaches(factor.Term), factor.Op == evm.Stored && d.followsBalance(factor.Place):
			return factor, "balance"
		case kind == "" && factor.Op == evm.Result && facts.IsView(factor.Call) && (facts.Known(factor.Call) == nil || factor.Call.Selector == standards.TotalAssetsSelector):
			assets, kind = factor, "reported-assets"
		}
	}
	return assets, kind
}

// followsBalance reports whether anyone can have the contract take its balance, gifts and all, into a stored total.
func (d detector) followsBalance(total *evm.Place) bool {
	follows, known := d.synced[total.Variable]
	if !known {
		follows = slices.ContainsFunc(d.Openers(total), func(write *evm.Write) bool {
			// Two balances make a difference, which is what a call brought in.
			return len(facts.OwnBalancesIn(write.Value)) == 1 && !slices.ContainsFunc(facts.Factors(write.Value), func(factor facts.Factor) bool {
				return factor.Division != nil && facts.IsOwnBalance(factor.Term)
			})
		})
		d.synced[total.Variable] = follows
	}
	return follows
}

// isOffset matches the supply plus a number that does not depend on the state of the vault.
func (d detector) isOffset(sum *evm.Term, i issue) bool {
	for side := 0; side < 2 && sum.Op == evm.Add; side++ {
		other := sum.Args[1-side]
		isSetting := !facts.HasPlace(other, func(place *evm.Place) bool { return place.Bits > facts.FlagBits && d.IsOpen(place.Variable) })
		if isSetting && !other.From(evm.FromInput|evm.FromClock|evm.FromBalance) && slices.ContainsFunc(facts.Factors(sum.Args[side]), func(factor facts.Factor) bool { return i.isSupply(factor.Term) }) {
			return true
		}
	}
	return false
}

// deadShares returns why the supply never comes near one share.
func (d detector) deadShares(i issue) facts.Reason {
	for _, entry := range d.Entries {
		isSetUp := entry.Kind == evm.Constructor || entry != i.Entry && d.Initializer(entry) != nil
		if !isSetUp && entry != i.Entry {
			continue
		}
		for _, other := range issuesIn(entry) {
			isSame := i.Write != nil && other.Write != nil && other.Write.Variable == i.Write.Variable ||
				i.Call != nil && other.Call != nil && other.Call.Selector == i.Call.Selector && (isSetUp || facts.IsSameValue(other.Call.Target, i.Call.Target))
			if isSame && (isSetUp || isFixed(other.shares)) {
				return "some shares are issued beforehand, or set aside from the first deposit"
			}
		}
	}
	isSetAside := func(write *evm.Write) bool {
		if added, _ := write.Change(); added != nil && len(write.Keys) == 1 && write.Keys[0].Sources&^evm.FromThis == 0 {
			return isFixed(added)
		}
		return i.Write != nil && write.Variable == i.Write.Variable && write != i.Write && isFixed(write.Value)
	}
	return facts.When(slices.ContainsFunc(i.Entry.Writes, isSetAside), "some shares are set aside from the first deposit")
}

func isFixed(amount *evm.Term) bool {
	return amount.Bare().Op == evm.Immutable || facts.FixedValue(amount) != nil && amount.Bits > 1
}

// minimum returns the check that a deposit gives a number of shares that rounding cannot matter to.
func (d detector) minimum(i issue) facts.Reason {
	shares := facts.TraceOf(i.shares)
	isFloor := func(l facts.Literal) bool {
		order, isOrder := l.Ordering()
		return isOrder && shares.Reaches(order.High) && !shares.Reaches(order.Low) && order.Low.Bits > 1 && !facts.IsOverflowCheck(l.Value)
	}
	isFirstFloor := func(branch *evm.Branch) bool {
		isFirst := func(l facts.Literal) bool { return !l.Holds && i.isSupply(l.Value) }
		if branch.Required == nil || branch.Generated || !slices.ContainsFunc(facts.EnclosingTests(&branch.Event), isFirst) {
			return false
		}
		order, isOrder := facts.LiteralOf(branch.Required).Ordering()
		return isOrder && order.High.From(evm.FromInput|evm.FromCallValue|evm.FromCall) && !order.Low.From(evm.FromInput|evm.FromCallValue) && order.Low.Bits > 1
	}
	return cmp.Or(
		facts.When(d.Consults(i.Event, isFloor), "the shares must reach a minimum"),
		facts.When(slices.ContainsFunc(i.Entry.Branches, isFirstFloor), "the first deposit must reach a minimum"),
		facts.When(d.Requires(i.Event, func(l facts.Literal) bool { return l.Holds && i.isSupply(l.Value) }), "the first shares are issued elsewhere"),
	)
}

// isCredited reports whether an account gets the shares. Another total that grows in step with them is no supply.
func (i issue) isCredited() bool {
	shares := facts.TraceOf(i.shares)
	return i.Call != nil || slices.ContainsFunc(i.Entry.Writes, func(write *evm.Write) bool {
		return write.Variable != i.Write.Variable && len(write.Keys) > 0 && shares.Reaches(write.Value)
	})
}

// takesDeposit reports whether tokens or Ether come in, or the contract counts what has come in. A function that nothing calls yet may be given either.
func (d detector) takesDeposit(entry *evm.Entry) bool {
	return entry.Kind == evm.Internal || slices.ContainsFunc(d.Receipts(entry), func(r facts.Receipt) bool { return r.Debit == nil && len(r.Amounts) == 1 }) ||
		slices.ContainsFunc(entry.Calls, facts.MeasuresOwnBalance) && d.EntryAccess(entry).IsOpen()
}

// soleDepositor returns why one fixed account makes all deposits. Those on a list can still rob each other.
func (d detector) soleDepositor(i issue) facts.Reason {
	guard := d.Guard(i.Event)
	return d.Privileged(i.Event).Unless(guard.Test == nil || !facts.LiteralOf(guard.Test).IsEquality() || slices.ContainsFunc(i.Entry.Writes, facts.CreditsNamedAccount))
}
