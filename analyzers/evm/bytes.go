package evm

import "github.com/holiman/uint256"

// A wordByte says where one byte of a word comes from: a byte of another value, or else a constant.
type wordByte struct {
	of *Term
	// index counts from the high end of that value. Without one, it is the constant itself.
	index int
}

// A wordLayout lists a word's bytes from its high end. It lets overlapping writes to memory be put together exactly,
// as ABI encoding and assembly need.
type wordLayout [wordBytes]wordByte

// layoutOf sees through the shifts, masks and merges that only move whole bytes.
func (b *builder) layoutOf(t *Term) *wordLayout {
	if known := b.layouts[t]; known != nil {
		return known
	}
	layout, isExact := b.movedBytes(t)
	for i := range wordBytes {
		switch {
		case isExact:
		case 8*(wordBytes-1-i) < t.Bits:
			layout[i] = wordByte{t, i}
		default:
			layout[i] = wordByte{}
		}
	}
	b.layouts[t] = &layout
	return &layout
}

func (b *builder) movedBytes(t *Term) (layout wordLayout, isExact bool) {
	switch {
	case t.Op == Const:
		for i, value := range t.Value.Bytes32() {
			layout[i].index = int(value)
		}
		return layout, true
	case t.Op == Shl || t.Op == Shr:
		bits, isFixed := t.Args[0].Small()
		if t.Op == Shr {
			bits = -bits
		}
		return b.layoutOf(t.Args[1]).shifted(bits / 8), isFixed && bits%8 == 0
	case t.Op == Mul:
		bits, isPower := t.Args[1].powerOfTwo()
		return b.layoutOf(t.Args[0]).shifted(bits / 8), isPower && bits%8 == 0
	case (t.Op == And || t.Op == Or) && t.Bits > 1:
		neutral, absorbing := wordByte{}, wordByte{index: 0xff}
		if t.Op == And {
			neutral, absorbing = absorbing, neutral
		}
		for i, x := range b.layoutOf(t.Args[0]) {
			switch y := b.layoutOf(t.Args[1])[i]; {
			case y == neutral || x == absorbing:
				layout[i] = x
			case x == neutral || y == absorbing:
				layout[i] = y
			default:
				return layout, false
			}
		}
		return layout, true
	}
	return layout, false
}

// shifted moves the bytes towards the high end.
func (l *wordLayout) shifted(bytes int) (moved wordLayout) {
	for i := range moved {
		if from := i + bytes; from >= 0 && from < wordBytes {
			moved[i] = l[from]
		}
	}
	return moved
}

// assemble returns the word that has a layout.
func (b *builder) assemble(layout *wordLayout) *Term {
	var constant [wordBytes]byte
	word := b.zero
	for first := 0; first < wordBytes; {
		start, end := layout[first], first+1
		if start.of == nil {
			constant[first], first = byte(start.index), end
			continue
		}
		for end < wordBytes && layout[end] == (wordByte{start.of, start.index + end - first}) {
			end++
		}
		run := start.of
		if run.word && end-first < wordBytes {
			// Cut as it is, a storage word would be taken for a packed field.
			run = b.element(run, nil)
		}
		run = b.binary(Shr, b.number(8*(wordBytes-start.index-(end-first))), run)
		run = b.binary(And, run, b.constant(lowMask(8*(end-first))))
		word, first = b.binary(Or, word, b.binary(Shl, b.number(8*(wordBytes-end)), run)), end
	}
	word = b.binary(Or, word, b.constant(new(uint256.Int).SetBytes32(constant[:])))
	if b.layouts[word] == nil {
		b.layouts[word] = layout
	}
	return word
}

// overlapsPartly reports whether a write holds some, but not all, of the word at an offset.
func (m *memory) overlapsPartly(offset int) bool {
	from, to := m.at.offset, m.at.offset+m.size
	return offset < to && from < offset+wordBytes && (offset < from || to < offset+wordBytes)
}

// splice returns the word at an address that a write overlaps partly.
func (b *builder) splice(m *memory, a address) *Term {
	b.lookups++
	var layout wordLayout
	if older := b.lookUp(m.previous, a); older != nil {
		layout = *b.layoutOf(older)
	}
	distance, value := a.offset-m.at.offset, m.value
	shift := distance
	if m.source != nil {
		value, shift = m.source(b.number(max(distance, 0))), min(distance, 0)
	}
	for i, written := range b.layoutOf(value).shifted(shift) {
		if distance+i >= 0 && distance+i < m.size {
			layout[i] = written
		}
	}
	return b.assemble(&layout)
}

// selectorIn returns the first four bytes of a word, if they are constant.
func (b *builder) selectorIn(word *Term) (selector uint32, ok bool) {
	if word.Op == Choice {
		yes, isYesKnown := b.selectorIn(word.Args[0].Bare())
		no, isNoKnown := b.selectorIn(word.Args[1].Bare())
		if isYesKnown && isNoKnown && yes == no {
			return yes, true
		}
		return 0, false
	}
	for _, each := range b.layoutOf(word)[:selectorBytes] {
		if each.of != nil {
			return 0, false
		}
		selector = selector<<8 | uint32(each.index)
	}
	return selector, selector != 0
}
