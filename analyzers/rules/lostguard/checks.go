package lostguard

import (
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/summary"
)

// A guard lists the ways past a function's checks. Each holds the checks that a caller must pass together.
type guard [][]summary.Check

func guardOf(f *summary.Function, ways []summary.Way, counts func(summary.Check) bool) (g guard) {
	for _, way := range ways {
		g = append(g, slices.DeleteFunc(f.ChecksOf(way), func(check summary.Check) bool { return !counts(check) }))
	}
	return g
}

func (g guard) isOpen() bool {
	return slices.ContainsFunc(g, func(way []summary.Check) bool { return len(way) == 0 })
}

// admits reports whether whoever passes some checks gets through.
func (g guard) admits(passed []summary.Check) bool {
	return slices.ContainsFunc(g, func(way []summary.Check) bool {
		return !slices.ContainsFunc(way, func(check summary.Check) bool { return !holds(passed, check) })
	})
}

func holds(checks []summary.Check, wanted summary.Check) bool {
	return slices.ContainsFunc(checks, func(check summary.Check) bool { return check.ID == wanted.ID })
}

// access returns that of the easiest way.
func (g guard) access() facts.Access {
	widest := facts.Admin
	for _, way := range g {
		widest = min(widest, summary.AccessOf(way))
	}
	return widest
}

// lostCheck compares each effect that both versions have, or the whole functions if they share none.
func lostCheck(old, now *summary.Function) []loss {
	// A check of an argument goes when the function takes the caller in its place. One of an amount that some other
	// function now lets anyone raise is still there, and that other function is at fault.
	counts := func(check summary.Check) bool {
		return (!check.IsOfArgument || old.Signature == now.Signature) && !slices.Contains(now.Amounts, check.ID)
	}
	if len(old.Switched) > 0 && !now.SeesChecks && len(now.Switched) == 0 && counts(old.Switched[0]) {
		sentence := fmt.Sprintf("could be kept to %s, and now lets anyone.", old.Switched[0].Who)
		return []loss{{"no-check", diag.Warning, sentence, old.Switched[0].Route}}
	}
	always := func(summary.Check) bool { return true }
	before, after := guardOf(old, old.Ways(), counts), guardOf(now, now.Ways(), always)
	lost := weakening(before, after, "")
	hasVanished := slices.ContainsFunc(old.Checks, func(check summary.Check) bool { return !holds(now.Checks, check) })
	isShared := false
	for _, effect := range old.Effects {
		at := slices.IndexFunc(now.Effects, func(other summary.Effect) bool { return other.Name == effect.Name })
		if at < 0 {
			continue
		}
		isShared = true
		part := weakening(guardOf(old, effect.Ways, counts), guardOf(now, now.Effects[at].Ways, always), " to "+effect.Name)
		switch {
		case part == nil:
		case lost != nil:
			return lost
		case hasVanished:
			// With all its checks in place, the function may only have gained another way to the same variable.
			return part
		}
	}
	if isShared {
		return nil
	}
	return lost
}

// weakening reports only what is certain. One check in the place of another may be a new name or a new design.
func weakening(before, after guard, purpose string) []loss {
	if len(before) == 0 || len(after) == 0 || before.isOpen() {
		return nil
	}
	was := fmt.Sprintf("needed %s%s", summary.Describe(before), purpose)
	route := before[0][0].Route
	for _, check := range slices.Concat(before...) {
		if !holds(slices.Concat(after...), check) {
			route = check.Route
			break
		}
	}
	weaker := func(format string, values ...any) []loss {
		return []loss{{"weaker-check", diag.Warning, was + fmt.Sprintf(format, values...), route}}
	}
	byOrigin := func(check summary.Check) bool { return check.ByOrigin }
	isNew := func(way []summary.Check) bool { return !before.admits(way) }
	switch keepsAll := !slices.ContainsFunc(before, func(way []summary.Check) bool { return !after.admits(way) }); {
	case after.isOpen():
		severity := diag.Warning
		if before.access() >= facts.Holder {
			severity = diag.Error
		}
		return []loss{{"no-check", severity, was + ", and now lets anyone.", route}}
	case keepsAll && slices.ContainsFunc(after, isNew):
		return weaker(", and now takes %s.", summary.Describe(after))
	case slices.ContainsFunc(slices.Concat(after...), byOrigin) && !slices.ContainsFunc(slices.Concat(before...), byOrigin):
		return weaker(", and now checks `tx.origin`, which any contract that such an account calls can borrow.")
	}
	for _, way := range after {
		isSelfServed := !slices.ContainsFunc(way, func(check summary.Check) bool { return check.Access > facts.Member && !check.IsOfArgument })
		if before.access().IsPrivileged() && isSelfServed && !slices.ContainsFunc(way, func(check summary.Check) bool { return holds(slices.Concat(before...), check) }) {
			return weaker(", and now takes %s, which anyone can be.", summary.Describe(guard{way}))
		}
	}
	return nil
}
