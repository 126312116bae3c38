package facts

import (
	"math"
	"slices"

	"solward/analyzers/evm"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"
)

// The widths that values stay under in practice, whatever their type allows.
const (
	// etherBits is far above all the Ether that exists.
	etherBits = 100
	clockBits = 40
	// amountBits holds for what the contract, its admin or another contract computed: balances, supplies and prices.
	amountBits = 112
	// counterBits holds for what grows by one, or is limited by gas.
	counterBits = 32
)

// maxProofDepth bounds the chain of steps behind one bound or comparison.
const maxProofDepth = 5

// Bounds answers questions about the size of values, from their form and from the conditions at one event.
type Bounds struct {
	contract *Contract
	// Orderings holds what the conditions say.
	Orderings []Ordering
	nonZero   []*evm.Term
	// assumes is set if amounts that no caller chooses are taken to be of a realistic size.
	assumes bool
	maxima  map[*evm.Term]*uint256.Int
}

// BoundsAt returns what is certain in a successful call through the event, by the checks before and after it.
func (c *Contract) BoundsAt(event *evm.Event) *Bounds {
	bounds := &Bounds{contract: c, maxima: map[*evm.Term]*uint256.Int{}}
	for condition := range event.Conditions.All() {
		bounds.learn(condition.Term)
	}
	for _, term := range c.Requirements(event) {
		if !event.Conditions.Holds(term) {
			bounds.learn(term)
		}
	}
	return bounds
}

// Realistic also takes Ether, time and the contract's own amounts to be of a realistic size.
func (b *Bounds) Realistic() *Bounds {
	inner := b.with(b.contract.Number(1))
	inner.assumes = true
	return inner
}

// AssumePayments takes each amount that the entry point pays or collects to be realistic, since a payment
// fails if the payer does not hold it.
func (b *Bounds) AssumePayments(entry *evm.Entry) {
	for _, call := range entry.Calls {
		if payment, ok := PaymentOf(call); ok {
			b.Orderings = append(b.Orderings, Ordering{payment.Amount.Bare(), b.contract.Atom(evm.Balance), false})
		}
	}
}

func (b *Bounds) learn(condition *evm.Term) {
	value, holds := condition.Tested()
	isLess := value.Op == evm.Less || value.Op == evm.SignedLess
	atMost := func(low, high *evm.Term) { b.Orderings = append(b.Orderings, Ordering{low, high, false}) }
	switch {
	case isLess && holds:
		b.Orderings = append(b.Orderings, Ordering{value.Args[0], value.Args[1], true})
	case isLess:
		low, high := value.Args[1], value.Args[0]
		if difference := low.Bare(); difference.Op == evm.Sub && sameValue(difference.Args[0], high) {
			// A difference that is not above its minuend did not wrap.
			low = difference.Args[1]
		}
		atMost(low, high)
	case value.Op == evm.Equal && holds:
		atMost(value.Args[0], value.Args[1])
		atMost(value.Args[1], value.Args[0])
	case holds:
		b.nonZero = append(b.nonZero, value)
	case value.Op == evm.Shr && value.Args[0].Op == evm.Const:
		if bits, ok := value.Args[0].Small(); ok && bits < WordBits {
			atMost(value.Args[1], b.contract.Constant(lowMask(bits)))
		}
	case value.Op != evm.Equal:
		atMost(value, b.contract.Number(0))
	}
}

func lowMask(bits int) *uint256.Int {
	mask := new(uint256.Int).SetAllOne()
	return mask.Rsh(mask, uint(WordBits-bits))
}

// with returns the bounds that hold when a condition does too.
func (b *Bounds) with(condition *evm.Term) *Bounds {
	inner := *b
	inner.Orderings, inner.nonZero, inner.maxima = slices.Clip(b.Orderings), slices.Clip(b.nonZero), map[*evm.Term]*uint256.Int{}
	for _, term := range condition.Conjuncts() {
		inner.learn(term)
	}
	return &inner
}

// Without returns the bounds less all that is known through a value, which may have wrapped.
func (b *Bounds) Without(suspect *evm.Term) *Bounds {
	inner := b.with(b.contract.Number(1))
	inner.Orderings = slices.DeleteFunc(slices.Clone(b.Orderings), func(o Ordering) bool {
		return o.Low.Contains(suspect) || o.High.Contains(suspect)
	})
	return inner
}

// Max returns the greatest value that a term can have. The result must not be changed.
func (b *Bounds) Max(t *evm.Term) *uint256.Int { return b.max(t, maxProofDepth) }

func (b *Bounds) max(t *evm.Term, depth int) *uint256.Int {
	if fixed := FixedValue(t); fixed != nil && (t.Op == evm.Const || t.Op == evm.Stored) {
		return &fixed.Value
	}
	if known := b.maxima[t]; known != nil {
		return known
	}
	best := lowMask(min(t.Bits, b.realisticBits(t)))
	if depth == 0 {
		return best
	}
	// evm.This also ends cycles of orderings.
	b.maxima[t] = best
	tighten := func(limit *uint256.Int) {
		if limit != nil && limit.Lt(best) {
			best = limit
			b.maxima[t] = best
		}
	}
	tighten(b.maxByForm(t, depth))
	for _, o := range b.Orderings {
		if o.Low == t || o.Low.Bare() == t && o.Low.Op == evm.Element || isPartOf(t, o.Low) {
			limit := b.max(o.High, depth-1)
			if o.IsStrict && !limit.IsZero() {
				limit = new(uint256.Int).SubUint64(limit, 1)
			}
			tighten(limit)
		}
	}
	return best
}

// isPartOf reports whether whole is a sum, a product or a bitwise Or with the part as an operand.
func isPartOf(part, whole *evm.Term) bool {
	if whole.Op == evm.Or && whole.Bits > 1 {
		return slices.ContainsFunc(whole.Args, func(arg *evm.Term) bool { return arg == part || isPartOf(part, arg) })
	}
	return whole.Op == evm.Mul && slices.Contains(whole.Args, part) || whole.Bare().Op == evm.Add && IsSummand(part.Bare(), whole)
}

func (b *Bounds) realisticBits(t *evm.Term) int {
	switch {
	case !b.assumes:
		return WordBits
	case t.Op == evm.CallValue || t.Op == evm.Balance:
		return etherBits
	case t.Op == evm.Op(vm.TIMESTAMP) || t.Op == evm.Op(vm.NUMBER):
		return clockBits
	case t.Op == evm.Carried && t.Sources == evm.FromLoop, t.IsInputLength():
		return counterBits
	case !t.From(evm.FromInput), t.Op == evm.Carried && !t.Args[0].From(evm.FromInput) && t.Detail != nil && t.Detail.Op == evm.Sub:
		return amountBits
	}
	return WordBits
}

func (b *Bounds) maxByForm(t *evm.Term, depth int) *uint256.Int {
	arg := func(i int) *uint256.Int { return b.max(t.Args[i], depth-1) }
	unlessWrapped := func(value *uint256.Int, wrapped bool) *uint256.Int {
		if wrapped {
			return nil
		}
		return value
	}
	switch t.Op {
	case evm.Add:
		return unlessWrapped(new(uint256.Int).AddOverflow(arg(0), arg(1)))
	case evm.Mul:
		return unlessWrapped(new(uint256.Int).MulOverflow(arg(0), arg(1)))
	case evm.Sub:
		return unlessWrapped(arg(0), !b.assumes)
	case evm.Div:
		if t.Args[1].Op == evm.Const {
			return new(uint256.Int).Div(arg(0), arg(1))
		}
		return arg(0)
	case evm.Shr:
		shift, _ := t.Args[0].Small()
		return new(uint256.Int).Rsh(arg(1), uint(shift))
	case evm.Mod:
		return arg(1)
	case evm.And:
		return slices.MinFunc([]*uint256.Int{arg(0), arg(1)}, (*uint256.Int).Cmp)
	case evm.Element:
		return arg(0)
	case evm.Choice:
		yes, no := b.sides(t)
		return slices.MaxFunc([]*uint256.Int{yes.max(t.Args[0], depth-1), no.max(t.Args[1], depth-1)}, (*uint256.Int).Cmp)
	}
	return nil
}

func (b *Bounds) sides(choice *evm.Term) (yes, no *Bounds) {
	return b.with(choice.Detail), b.with(b.contract.Not(choice.Detail))
}

// AtMost reports whether x cannot exceed y.
func (b *Bounds) AtMost(x, y *evm.Term) bool { return b.atMost(x, y, maxProofDepth) }

func (b *Bounds) atMost(x, y *evm.Term, depth int) bool {
	switch {
	case x == y || x.Is(0) || sameValue(x, y):
		return true
	case depth <= 0:
		return false
	case y.Op == evm.Const:
		return !b.max(x, depth).Gt(&y.Value)
	case x.Is(1) && b.isPositive(y):
		return true
	}
	for _, o := range b.Orderings {
		isBelow := sameValue(o.Low, x) || isPartOf(x, o.Low) || x.Op == evm.Const && o.Low.Op == evm.Const && !x.Value.Gt(&o.Low.Value)
		if isBelow && b.atMost(o.High, y, depth-2) {
			return true
		}
	}
	return b.atMostByForm(x, y, depth-1)
}

// sameValue ignores clean-up masks, and external calls between two reads of one place.
func sameValue(x, y *evm.Term) bool {
	x, y = x.Bare(), y.Bare()
	return x == y || x.Op == evm.Stored && y.Op == evm.Stored && x.Place.Same(y.Place)
}

func (b *Bounds) isPositive(t *evm.Term) bool {
	return slices.ContainsFunc(b.nonZero, func(known *evm.Term) bool { return sameValue(known, t) }) ||
		slices.ContainsFunc(b.Orderings, func(o Ordering) bool { return o.IsStrict && sameValue(o.High, t) })
}

func (b *Bounds) atMostByForm(x, y *evm.Term, depth int) bool {
	x, y = x.Bare(), y.Bare()
	switch {
	case x.Op == evm.CallValue && y.Op == evm.Balance && y.Detail.Op == evm.This:
		return true
	case x.Op == evm.Choice:
		yes, no := b.sides(x)
		return yes.atMost(x.Args[0], y, depth) && no.atMost(x.Args[1], y, depth)
	case (x.Op == evm.Div || x.Op == evm.Mod || x.Op == evm.Sub || x.Op == evm.And) && b.atMost(x.Args[0], y, depth):
		return true
	case x.Op == evm.Shr && b.atMost(x.Args[1], y, depth):
		return true
	case x.Op == evm.Div && b.isShareOf(x, y, depth):
		return true
	case x.Op == evm.Add && b.assumes:
		// Shares of one amount are taken not to exceed it together.
		return x.Args[0] != y && x.Args[1] != y && b.atMostByForm(x.Args[0], y, depth-1) && b.atMostByForm(x.Args[1], y, depth-1)
	case y.Op == evm.Add:
		return b.atMost(x, y.Args[0], depth) || b.atMost(x, y.Args[1], depth)
	case y.Op == evm.Sub && b.assumes && x.Op == evm.Div:
		return b.atMostByForm(x, y.Args[0], depth)
	case y.Op == evm.Choice:
		yes, no := b.sides(y)
		return yes.atMost(x, y.Args[0], depth) && no.atMost(x, y.Args[1], depth)
	}
	return false
}

// isShareOf matches whole * rate / scale. A rate that no caller chooses is realistically below its scale.
func (b *Bounds) isShareOf(share, whole *evm.Term, depth int) bool {
	product, scale := share.Args[0].Bare(), share.Args[1]
	if product.Op == evm.Choice {
		// A safe multiplication returns zero early.
		product = product.Args[0]
		if product.Is(0) {
			product = share.Args[0].Bare().Args[1]
		}
	}
	if product.Op != evm.Mul {
		return false
	}
	for i, factor := range product.Args {
		rate := product.Args[1-i]
		if b.atMost(factor, whole, depth) && (b.atMost(rate, scale, depth) || b.assumes && rate.Op != evm.Const && !rate.From(evm.FromInput)) {
			return true
		}
	}
	return false
}

// Above returns the values that the conditions put at or above a term.
func (b *Bounds) Above(t *evm.Term) []*evm.Term {
	var limits []*evm.Term
	for _, o := range b.Orderings {
		if sameValue(o.Low, t) || isPartOf(t, o.Low) {
			limits = append(limits, o.High)
		}
	}
	return limits
}

// Ceiling returns the most that a setting can be, which is infinite if no number says. IsLimited is true if a check
// limits it, even one whose number is not known.
func (b *Bounds) Ceiling(value *evm.Term) (ceiling float64, isLimited bool) {
	// A wider type is no limit that its author meant.
	const meantBits = 16
	most := b.Max(value)
	if isLimited = b.isLimited(value, 0); most.BitLen() > meantBits && (!isLimited || most.BitLen() >= value.Bits-1) {
		return math.Inf(1), isLimited
	}
	return most.Float64(), isLimited
}

func (b *Bounds) isLimited(value *evm.Term, depth int) bool {
	const deepest = 8
	value = value.Bare()
	holdsDown := func(o Ordering) bool {
		return IsSummand(value, o.Low) && !o.High.From(evm.FromInput) && !o.High.Contains(value) && !IsTypeLimit(o.High)
	}
	switch {
	case FixedValue(value) != nil || slices.ContainsFunc(b.Orderings, holdsDown):
		return true
	case value.Op == evm.Stored:
		// A sibling in a sum of rates is judged by its own setter.
		return depth > 0
	case depth == deepest:
		return false
	case value.Op == evm.Choice:
		yes, no := b.sides(value)
		return yes.isLimited(value.Args[0], depth+1) && no.isLimited(value.Args[1], depth+1)
	}
	return (value.Op == evm.Add || value.Op == evm.Mul) && b.isLimited(value.Args[0], depth+1) && b.isLimited(value.Args[1], depth+1)
}
