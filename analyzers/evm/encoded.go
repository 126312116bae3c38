package evm

// Encoded returns all that the entry point put into memory before the call: single values, and the first word of each copy.
// The terms of a hash of variable size name only some of what went into it, and this bounds the rest.
func (c *Call) Encoded() (values, copies []*Term, isKnown bool) {
	if c.input.start.object == nil {
		return nil, nil, false
	}
	b := c.Entry.Contract.builder
	defer func(before bool) { b.peeking = before }(b.peeking)
	b.peeking = true
	seen := map[*memory]bool{nil: true}
	for work := []*memory{c.input.memory}; len(work) > 0; work = work[1:] {
		cell := work[0]
		if seen[cell] {
			continue
		}
		seen[cell], work = true, append(work, cell.previous, cell.other)
		if cell.value != nil {
			values = append(values, cell.value)
		} else if cell.source != nil {
			copies = append(copies, cell.source(b.zero))
		}
	}
	return values, copies, true
}

// Start returns an event that stands for the entry point as a whole. It has no conditions and no trail.
func (e *Entry) Start() *Event { return &Event{Entry: e, node: &node{}} }
