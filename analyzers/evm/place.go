package evm

import (
	"slices"
	"strconv"

	"github.com/holiman/uint256"
)

type variableKey struct {
	path      string
	offset    int
	transient bool
}

// A Variable is a storage location less its keys: a state variable, a struct's member in all entries of
// a mapping, an array's length, or its elements.
type Variable struct {
	// Slot is the slot at the root of the location, or nil if the code does not say.
	Slot      *Term
	Transient bool
	// Reads and Writes are those of all entry points, the constructor included.
	Reads  []*Read
	Writes []*Write

	// path spells the way from the root slot to the word, and offset is the position in that word.
	path   string
	offset int
	name   string
	bit    variableSet
}

// A Place is a variable with the mapping keys and array indexes that lead to one value, outermost first.
type Place struct {
	*Variable
	Keys []*Term
	// Address is the slot itself.
	Address *Term
	// Offset and Bits give the position of a packed field in its word.
	Offset, Bits int
}

// KeyedBy reports whether any key comes from one of the sources.
func (p *Place) KeyedBy(sources Sources) bool {
	return slices.ContainsFunc(p.Keys, func(key *Term) bool { return key.From(sources) })
}

// Same reports whether the two are one variable under keys that are Alike.
func (p *Place) Same(other *Place) bool {
	return p.Variable == other.Variable && (p.Address == other.Address || len(p.Keys) > 0 && slices.EqualFunc(p.Keys, other.Keys, (*Term).Alike))
}

func (b *builder) place(address *Term, transient bool, offset, bits int) *Place {
	place := &Place{Address: address, Offset: offset, Bits: bits}
	root, path := b.describeSlot(address, place)
	key := variableKey{path, offset, transient}
	if b.variables[key] == nil {
		b.variables[key] = &Variable{Slot: root, Transient: transient, path: path, offset: offset, bit: variableBit(len(b.variables))}
	}
	place.Variable = b.variables[key]
	return place
}

// describeSlot takes a slot's computation apart by Solidity's layout rules, and collects its keys in place.
func (b *builder) describeSlot(slot *Term, place *Place) (root *Term, path string) {
	switch {
	case slot.Op == Choice && isSlot(slot.Args[0]), slot.Op == Carried && isSlot(slot.Args[0]):
		root, path = b.describeSlot(slot.Args[0], place)
		if slot.Op == Carried {
			place.Keys = append(place.Keys, slot)
		}
		return root, path
	case slot.Op == Hash && len(slot.Args) == 2 && (slot.Size == 2*wordBytes || slot.Size == Computed) && isSlot(slot.Args[1]):
		root, path = b.describeSlot(slot.Args[1], place)
		place.Keys = append(place.Keys, slot.Args[0])
		return root, path + "{}"
	case slot.Op == Hash && len(slot.Args) == 1 && slot.Size == wordBytes && isSlot(slot.Args[0]):
		root, path = b.describeSlot(slot.Args[0], place)
		return root, path + "[]"
	case slot.Op == Add:
		return b.describeSum(slot, place)
	case slot.Sources&^FromHash == 0 || slot.Op == Immutable:
		return slot, strconv.Itoa(slot.id)
	case slot.Op == Hash:
		return nil, describeSeeded(slot, place)
	}
	return nil, "?" + strconv.Itoa(slot.id)
}

// describeSum handles a struct's member, which adds a constant, and an array's element, which adds an index.
func (b *builder) describeSum(slot *Term, place *Place) (root *Term, path string) {
	base, step := slot.Args[0], slot.Args[1]
	if !isSlot(base) || step.Op != Const && step.From(FromHash) && !base.From(FromHash) {
		base, step = step, base
	}
	root, path = b.describeSlot(base, place)
	isArrayData := base.Op == Hash && base.Size == wordBytes && len(base.Args) == 1
	if step.Op == Const && !isArrayData {
		return root, path + "+" + step.Value.Dec()
	}
	if base.Op == Const {
		path += "[]"
	}
	place.Keys = append(place.Keys, step)
	return root, path
}

// describeSeeded handles the slots that assembly makes by hashing keys together with a constant seed.
func describeSeeded(slot *Term, place *Place) string {
	path := "seed"
	var visit func(t *Term)
	visit = func(t *Term) {
		switch {
		case t.Op == Const && t.Bits > 8:
			path += strconv.Itoa(t.id) + "."
		case t.Op == Mix || t.Op == Or || t == slot:
			for _, arg := range t.Args {
				visit(arg)
			}
		case t.Op == Shl:
			place.Keys = append(place.Keys, t.Args[1])
		case t.Op != Const:
			place.Keys = append(place.Keys, t)
		}
	}
	visit(slot)
	return path
}

// isSlot tells a slot from an index or a key by how it is computed.
func isSlot(t *Term) bool {
	switch t.Op {
	case Const, Hash, Parameter, Immutable:
		return true
	case Add:
		return t.From(FromHash|FromParameter) || t.Args[1].Op == Const
	case Choice, Carried:
		return t.From(FromHash | FromParameter)
	}
	return t.Sources == FromHash
}

// storedWord returns what a slot held at the start of the call, or after the external call that since stands for.
func (b *builder) storedWord(address *Term, transient bool, since *Term) *Term {
	return b.stored(address, transient, since, 0, wordBits)
}

func (b *builder) stored(address *Term, transient bool, since *Term, offset, bits int) *Term {
	key := termKey{op: Stored, variant: fieldPosition(offset, bits), a: since, detail: address}
	if transient {
		key.variant = -key.variant
	}
	t := b.terms[key]
	if t == nil {
		t = b.fresh(Stored, FromStorage|address.Sources&FromLoop, bits)
		t.Place, t.Detail, t.word = b.place(address, transient, offset, bits), since, bits == wordBits
		t.variables = t.Place.bit
		b.terms[key] = t
	}
	return t
}

func fieldPosition(offset, bits int) int { return offset<<16 | bits }

// field cuts a packed field out of a storage word.
func (b *builder) field(word *Term, offset, bits int) *Term {
	if bits == wordBits {
		return word
	}
	switch {
	case word.Op == Stored && word.word:
		return b.stored(word.Place.Address, word.Place.Transient, word.Detail, offset, bits)
	case word.Op == packed && word.field == bitRange{offset, bits}:
		return word.Args[1]
	case word.Op == packed && !word.field.overlaps(bitRange{offset, bits}):
		return b.field(word.Args[0], offset, bits)
	case word.Op == Choice:
		key := termKey{op: Stored, variant: fieldPosition(offset, bits), a: word}
		if b.fields[key] == nil {
			b.fields[key] = b.choice(word.Detail, b.field(word.Args[0], offset, bits), b.field(word.Args[1], offset, bits))
		}
		return b.fields[key]
	case word.word:
		return b.connect(And, b.binary(Shr, b.number(offset), word), b.constant(lowMask(bits)))
	}
	return b.binary(And, b.binary(Shr, b.number(offset), word), b.constant(lowMask(bits)))
}

// shiftedWord matches a storage word that is shifted down by whole bytes.
func shiftedWord(t *Term) (word *Term, offset int, ok bool) {
	switch {
	case t.word:
		return t, 0, true
	case t.Op == Div && t.Args[0].word:
		offset, ok = t.Args[1].powerOfTwo()
		word = t.Args[0]
	case t.Op == Shr && t.Args[1].word:
		offset, ok = t.Args[0].Small()
		word = t.Args[1]
	}
	return word, offset, ok && offset%8 == 0
}

// cutField returns the field that keeping the low bits of t reads, or nil if t is no storage word.
func (b *builder) cutField(t *Term, bits int) *Term {
	word, offset, ok := shiftedWord(t)
	if !ok || bits%8 != 0 || offset+bits > wordBits {
		return nil
	}
	return b.field(word, offset, bits)
}

// alignField recognises a packed bytesN field, which is read by shifting it down and then to the top of the word.
func (b *builder) alignField(t *Term, shift int) *Term {
	if t.word || shift >= wordBits {
		return nil
	}
	if field := b.cutField(t, wordBits-shift); field != nil {
		return b.binary(Shl, b.number(shift), field)
	}
	return nil
}

// splitWrite recognises the word that replaces one field of old: (old & keep) | (value << offset).
func (b *builder) splitWrite(old, word *Term) (value *Term, offset, bits int, ok bool) {
	keeps := func(t *Term) bool { return t.Op == And && t.Args[0] == old && t.Args[1].Op == Const }
	kept, value := word, b.zero
	if word.Op == Or {
		if kept, value = word.Args[0], word.Args[1]; !keeps(kept) {
			kept, value = value, kept
		}
	}
	if !keeps(kept) {
		return nil, 0, 0, false
	}
	hole := new(uint256.Int).Not(&kept.Args[1].Value)
	for offset < wordBits && hole[0]&0xff == 0 {
		hole.Rsh(hole, 8)
		offset += 8
	}
	mask := b.constant(hole)
	if !mask.isLowMask() || mask.Bits%8 != 0 {
		return nil, 0, 0, false
	}
	return b.binary(And, b.unshift(value, offset), mask), offset, mask.Bits, true
}

func (b *builder) unshift(t *Term, offset int) *Term {
	if offset == 0 {
		return t
	}
	if t.Op == And && t.Args[1].Op == Const {
		t = t.Args[0]
	}
	if t.Op == Mul {
		if shift, ok := t.Args[1].powerOfTwo(); ok && shift == offset {
			return t.Args[0]
		}
	}
	if t.Op == Shl && t.Args[0].Is(uint64(offset)) {
		return t.Args[1]
	}
	return b.binary(Shr, b.number(offset), t)
}

func (b *builder) pack(word, value *Term, offset, bits int) *Term {
	if bits == wordBits {
		return value
	}
	t := b.intern(termKey{op: packed, variant: fieldPosition(offset, bits), a: word, b: value})
	t.word, t.field = true, bitRange{offset, bits}
	return t
}
