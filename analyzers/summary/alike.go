package summary

import (
	"reflect"
	"slices"
)

// LinksAlike reports whether two versions of a contract look the same to other contracts, apart from where their code stands.
func LinksAlike(a, b *Contract) bool { return reflect.DeepEqual(a.outward(), b.outward()) }

// outward returns a copy without sites, and without what the contract's own variables are called.
func (c *Contract) outward() Contract {
	plain := *c
	plain.Site, plain.Functions, plain.Storage = Site{}, nil, nil
	for _, f := range c.Functions {
		g := *f
		g.Site, g.Writes, g.Lock, g.Switched = Site{}, nil, nil, nil
		g.Effects = []Effect{{Ways: f.Ways()}}
		g.Checks = changed(f.Checks, func(check *Check) { check.Route, check.Who = nil, "" })
		g.Calls = changed(f.Calls, func(call *Call) { call.Site, call.Moves = Site{}, "" })
		if f.Counts != nil {
			g.Counts = &List{Keys: f.Counts.Keys, Growths: changed(f.Counts.Growths, func(growth *Growth) { growth.Site = Site{} })}
		}
		plain.Functions = append(plain.Functions, &g)
	}
	return plain
}

func changed[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}
