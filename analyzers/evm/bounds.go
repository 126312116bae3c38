package evm

import (
	"slices"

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

// An ordering says that low is at most high, or below it.
type ordering struct {
	low, high *Term
	strict    bool
}

// Bounds answers questions about the size of values, from their form and from the conditions at one event.
type Bounds struct {
	builder   *builder
	orderings []ordering
	nonZero   []*Term
	// assumes is set if amounts that no caller chooses are taken to be of a realistic size.
	assumes bool
	maxima  map[*Term]*uint256.Int
}

// Bounds returns what is certain at the event.
func (e *Event) Bounds() *Bounds {
	bounds := &Bounds{builder: e.Entry.Contract.builder, maxima: map[*Term]*uint256.Int{}}
	for condition := range e.Conditions.All() {
		bounds.learn(condition.Term)
	}
	return bounds
}

// RealisticBounds is like Bounds, but it also takes Ether, time and the contract's own amounts to be of a realistic
// size, and it knows the checks that every successful path makes after the event.
func (e *Event) RealisticBounds() *Bounds {
	bounds := e.Bounds()
	bounds.assumes = true
	for _, branch := range e.Entry.Branches {
		if branch.Check && e.Precedes(&branch.Event) {
			for condition := range (*Condition)(nil).with(branch.Condition, nil).All() {
				bounds.learn(condition.Term)
			}
		}
	}
	return bounds
}

// AssumePayments takes each amount that the entry point pays or collects to be realistic, since a payment
// fails if the payer does not hold it.
func (b *Bounds) AssumePayments(entry *Entry) {
	holdings := b.builder.atom(Op(vm.BALANCE))
	for _, call := range entry.Calls {
		if payment, ok := call.Payment(); ok {
			b.orderings = append(b.orderings, ordering{payment.Amount.Bare(), holdings, false})
		}
	}
}

func (b *Bounds) learn(condition *Term) {
	value, holds := condition.Tested()
	isLess := value.Op == Less || value.Op == Op(vm.SLT)
	switch {
	case isLess && holds:
		b.orderings = append(b.orderings, ordering{value.Args[0], value.Args[1], true})
	case isLess:
		low, high := value.Args[1], value.Args[0]
		if difference := low.Bare(); difference.Op == Sub && sameValue(difference.Args[0], high) {
			// A difference that is not above its minuend did not wrap.
			low = difference.Args[1]
		}
		b.orderings = append(b.orderings, ordering{low, high, false})
	case value.Op == Equal && holds:
		b.orderings = append(b.orderings, ordering{value.Args[0], value.Args[1], false}, ordering{value.Args[1], value.Args[0], false})
	case holds:
		b.nonZero = append(b.nonZero, value)
	case value.Op == Shr && value.Args[0].Op == Const:
		if bits, ok := value.Args[0].Small(); ok && bits < wordBits {
			b.orderings = append(b.orderings, ordering{value.Args[1], b.builder.constant(lowMask(bits)), false})
		}
	default:
		b.orderings = append(b.orderings, ordering{value, b.builder.zero, false})
	}
}

// with returns the bounds that hold when a condition does too.
func (b *Bounds) with(condition *Term) *Bounds {
	inner := *b
	inner.orderings, inner.nonZero, inner.maxima = slices.Clip(b.orderings), slices.Clip(b.nonZero), map[*Term]*uint256.Int{}
	for c := range (*Condition)(nil).with(condition, nil).All() {
		inner.learn(c.Term)
	}
	return &inner
}

// Without returns the bounds less all that is known through a value, which may have wrapped.
func (b *Bounds) Without(suspect *Term) *Bounds {
	inner := b.with(b.builder.one)
	inner.orderings = slices.DeleteFunc(slices.Clone(b.orderings), func(o ordering) bool {
		return o.low.Contains(suspect) || o.high.Contains(suspect)
	})
	return inner
}

// Max returns the greatest value that a term can have. The result must not be changed.
func (b *Bounds) Max(t *Term) *uint256.Int { return b.max(t, maxProofDepth) }

func (b *Bounds) max(t *Term, depth int) *uint256.Int {
	if t.Op == Const {
		return &t.Value
	}
	if known := b.maxima[t]; known != nil {
		return known
	}
	best := lowMask(min(t.Bits, b.realisticBits(t)))
	if depth == 0 {
		return best
	}
	// This also ends cycles of orderings.
	b.maxima[t] = best
	tighten := func(limit *uint256.Int) {
		if limit != nil && limit.Lt(best) {
			best = limit
			b.maxima[t] = best
		}
	}
	tighten(b.maxByForm(t, depth))
	for _, o := range b.orderings {
		if o.low == t || o.low.Bare() == t && o.low.Op == Element || isPartOf(t, o.low) {
			limit := b.max(o.high, depth-1)
			if o.strict && !limit.IsZero() {
				limit = new(uint256.Int).SubUint64(limit, 1)
			}
			tighten(limit)
		}
	}
	return best
}

// isPartOf reports whether whole is a sum, a product or a bitwise Or with the part as an operand.
func isPartOf(part, whole *Term) bool {
	if whole.Op == Or && whole.Bits > 1 {
		return slices.ContainsFunc(whole.Args, func(arg *Term) bool { return arg == part || isPartOf(part, arg) })
	}
	return (whole.Op == Add || whole.Op == Mul) && slices.Contains(whole.Args, part)
}

func (b *Bounds) realisticBits(t *Term) int {
	switch {
	case !b.assumes:
		return wordBits
	case t.Op == Op(vm.CALLVALUE) || t.Op == Op(vm.BALANCE):
		return etherBits
	case t.Op == Op(vm.TIMESTAMP) || t.Op == Op(vm.NUMBER):
		return clockBits
	case t.Op == Carried && t.Sources == FromLoop, t.IsInputLength():
		return counterBits
	case !t.From(FromInput), t.Op == Carried && !t.Args[0].From(FromInput) && t.Detail != nil && t.Detail.Op == Sub:
		return amountBits
	}
	return wordBits
}

// IsInputLength reports whether the term is the length of an array in calldata: the word that an offset in calldata points to.
func (t *Term) IsInputLength() bool {
	if t.Op != Input || t.From(FromLoop) {
		return false
	}
	offset := t.Detail
	return offset.Op == Add && offset.Args[0].Op == Input && offset.Args[1].Is(selectorBytes)
}

func (b *Bounds) maxByForm(t *Term, depth int) *uint256.Int {
	arg := func(i int) *uint256.Int { return b.max(t.Args[i], depth-1) }
	unlessWrapped := func(value *uint256.Int, wrapped bool) *uint256.Int {
		if wrapped {
			return nil
		}
		return value
	}
	switch t.Op {
	case Add:
		return unlessWrapped(new(uint256.Int).AddOverflow(arg(0), arg(1)))
	case Mul:
		return unlessWrapped(new(uint256.Int).MulOverflow(arg(0), arg(1)))
	case Sub:
		return unlessWrapped(arg(0), !b.assumes)
	case Div:
		if t.Args[1].Op == Const {
			return new(uint256.Int).Div(arg(0), arg(1))
		}
		return arg(0)
	case Shr:
		shift, _ := t.Args[0].Small()
		return new(uint256.Int).Rsh(arg(1), uint(shift))
	case Mod:
		return arg(1)
	case And:
		return slices.MinFunc([]*uint256.Int{arg(0), arg(1)}, (*uint256.Int).Cmp)
	case Element:
		return arg(0)
	case Choice:
		yes, no := b.sides(t)
		return slices.MaxFunc([]*uint256.Int{yes.max(t.Args[0], depth-1), no.max(t.Args[1], depth-1)}, (*uint256.Int).Cmp)
	}
	return nil
}

func (b *Bounds) sides(choice *Term) (yes, no *Bounds) {
	return b.with(choice.Detail), b.with(b.builder.not(choice.Detail))
}

// AtMost reports whether x cannot exceed y.
func (b *Bounds) AtMost(x, y *Term) bool { return b.atMost(x, y, maxProofDepth) }

func (b *Bounds) atMost(x, y *Term, depth int) bool {
	switch {
	case x == y || x.Is(0) || sameValue(x, y):
		return true
	case depth <= 0:
		return false
	case y.Op == Const:
		return !b.max(x, depth).Gt(&y.Value)
	case x.Is(1) && b.isPositive(y):
		return true
	}
	for _, o := range b.orderings {
		isBelow := sameValue(o.low, x) || isPartOf(x, o.low) || x.Op == Const && o.low.Op == Const && !x.Value.Gt(&o.low.Value)
		if isBelow && b.atMost(o.high, y, depth-2) {
			return true
		}
	}
	return b.atMostByForm(x, y, depth-1)
}

// sameValue ignores clean-up masks, and external calls between two reads of one place.
func sameValue(x, y *Term) bool {
	x, y = x.Bare(), y.Bare()
	return x == y || x.Op == Stored && y.Op == Stored && x.Place.Same(y.Place)
}

func (b *Bounds) isPositive(t *Term) bool {
	return slices.ContainsFunc(b.nonZero, func(known *Term) bool { return sameValue(known, t) }) ||
		slices.ContainsFunc(b.orderings, func(o ordering) bool { return o.strict && sameValue(o.high, t) })
}

func (b *Bounds) atMostByForm(x, y *Term, depth int) bool {
	x, y = x.Bare(), y.Bare()
	switch {
	case x.Op == Op(vm.CALLVALUE) && y.Op == Op(vm.BALANCE) && y.Detail.Op == This:
		return true
	case x.Op == Choice:
		yes, no := b.sides(x)
		return yes.atMost(x.Args[0], y, depth) && no.atMost(x.Args[1], y, depth)
	case (x.Op == Div || x.Op == Mod || x.Op == Sub || x.Op == And) && b.atMost(x.Args[0], y, depth):
		return true
	case x.Op == Shr && b.atMost(x.Args[1], y, depth):
		return true
	case x.Op == Div && b.isShareOf(x, y, depth):
		return true
	case x.Op == Add && b.assumes:
		// Shares of one amount are taken not to exceed it together.
		return x.Args[0] != y && x.Args[1] != y && b.atMostByForm(x.Args[0], y, depth-1) && b.atMostByForm(x.Args[1], y, depth-1)
	case y.Op == Add:
		return b.atMost(x, y.Args[0], depth) || b.atMost(x, y.Args[1], depth)
	case y.Op == Sub && b.assumes && x.Op == Div:
		return b.atMostByForm(x, y.Args[0], depth)
	case y.Op == Choice:
		yes, no := b.sides(y)
		return yes.atMost(x, y.Args[0], depth) && no.atMost(x, y.Args[1], depth)
	}
	return false
}

// isShareOf matches whole * rate / scale. A rate that no caller chooses is realistically below its scale.
func (b *Bounds) isShareOf(share, whole *Term, depth int) bool {
	product, scale := share.Args[0].Bare(), share.Args[1]
	if product.Op == Choice {
		// A safe multiplication returns zero early.
		product = product.Args[0]
		if product.Is(0) {
			product = share.Args[0].Bare().Args[1]
		}
	}
	if product.Op != Mul {
		return false
	}
	for i, factor := range product.Args {
		rate := product.Args[1-i]
		if b.atMost(factor, whole, depth) && (b.atMost(rate, scale, depth) || b.assumes && rate.Op != Const && !rate.From(FromInput)) {
			return true
		}
	}
	return false
}

// Above returns the values that the conditions put at or above a term.
func (b *Bounds) Above(t *Term) []*Term {
	var limits []*Term
	for _, o := range b.orderings {
		if sameValue(o.low, t) || isPartOf(t, o.low) {
			limits = append(limits, o.high)
		}
	}
	return limits
}
