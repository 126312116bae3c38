package evm

// A storage is the history of a call's writes, newest first. Slots with different terms are taken to differ.
type storage struct {
	previous *storage
	// address and word describe a write.
	address, word *Term
	transient     bool
	// call is set instead when outside code ran here.
	call *Term
	// condition is set instead where paths met: previous applies if it holds, and other if not.
	condition *Term
	other     *storage
	known     map[slotQuery]*Term
}

type slotQuery struct {
	address   *Term
	transient bool
	// exact ignores what outside code may have done.
	exact bool
	since *Term
}

// load returns a slot's word. What was written before an external call is not trusted after it, so that
// no branch is pruned that a callback could enable.
func (b *builder) load(s *storage, q slotQuery) *Term {
	for ; s != nil; s = s.previous {
		switch {
		case s.condition != nil:
			if s.known[q] == nil {
				if s.known == nil {
					s.known = map[slotQuery]*Term{}
				}
				b.lookups++
				s.known[q] = b.choice(s.condition, b.load(s.previous, q), b.load(s.other, q))
			}
			return s.known[q]
		case s.call != nil && q.since == nil && !q.exact:
			q.since = s.call
		case s.address == q.address && s.transient == q.transient && q.since != nil:
			return b.storedWord(q.address, q.transient, q.since)
		case s.address == q.address && s.transient == q.transient:
			return s.word
		}
	}
	return b.storedWord(q.address, q.transient, nil)
}

func joinStorage(condition *Term, yes, no *storage) *storage {
	if yes == no {
		return yes
	}
	return &storage{previous: yes, other: no, condition: condition}
}
