// Package lostguard finds checks of the caller, and locks, that a change has removed or weakened.
package lostguard

import (
	_ "embed"
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
)

//go:embed lost-guard.md
var page string

// Rule is lost-guard.
var Rule = &rule.Rule{
	Name: "lost-guard", Page: page, Severity: diag.Warning, NeedsSource: true,
	Kinds:   []string{"no-check", "weaker-check", "no-lock", "weaker-lock"},
	Compare: compare,
}

// A loss is what one entry point has lost.
type loss struct {
	kind     string
	severity diag.Severity
	// sentence follows the entry point's name.
	sentence string
	// route led to the guard.
	route []summary.Frame
}

func compare(change *rule.Change) {
	var findings []diag.Finding
	for _, now := range change.After.Functions {
		old := predecessor(change, now)
		if old == nil || !old.ChangesState || !now.ChangesState || runsUnknownCode(old, now) {
			continue
		}
		for _, lost := range slices.Concat(lostCheck(old, now), lostLock(old, now)) {
			finding := place(change, now, lost.route)
			finding.Kind, finding.Severity, finding.Message = lost.kind, lost.severity, facts.Quote(now.Name())+" "+lost.sentence
			if at := slices.IndexFunc(findings, func(other diag.Finding) bool { return other.Location == finding.Location }); at < 0 {
				findings = append(findings, finding)
			} else {
				findings[at] = merged(findings[at], finding)
			}
		}
	}
	for _, finding := range findings {
		change.Report(finding)
	}
}

// merged makes one finding of two at a place: one edit of a modifier is one fault, however many functions use it.
func merged(first, second diag.Finding) diag.Finding {
	if second.Severity.Compare(first.Severity) > 0 {
		first, second = second, first
	}
	if slices.Equal(first.Related, second.Related) {
		first.Message += " " + second.Message
	} else {
		first.Related = append(first.Related, second.Related...)
	}
	return first
}

// predecessor returns what an entry point was: the one with its signature, or else the only one that is gone and has
// its name, or has its parameters and its effects.
func predecessor(change *rule.Change, now *summary.Function) *summary.Function {
	if old := change.Before.Function(now.Signature); old != nil {
		return old
	}
	hasName := func(a, b *summary.Function) bool { return a.Name() == b.Name() }
	isRenamed := func(a, b *summary.Function) bool {
		return a.Signature[len(a.Name()):] == b.Signature[len(b.Name()):] && len(a.Writes) > 0 &&
			slices.EqualFunc(a.Effects, b.Effects, func(x, y summary.Effect) bool { return x.Name == y.Name })
	}
	for _, fits := range []func(a, b *summary.Function) bool{hasName, isRenamed} {
		only := func(in, without *summary.Contract) []*summary.Function {
			return slices.DeleteFunc(slices.Clone(in.Functions), func(f *summary.Function) bool { return !fits(f, now) || without.Function(f.Signature) != nil })
		}
		if gone := only(change.Before, change.After); len(gone) == 1 && len(only(change.After, change.Before)) == 1 {
			return gone[0]
		}
	}
	return nil
}

// runsUnknownCode reports whether a function now runs code that was not seen, and that may hold the guard.
func runsUnknownCode(old, now *summary.Function) bool {
	isNew := func(stub string) bool { return !slices.Contains(old.Stubs, stub) }
	return now.IsIncomplete && len(now.Stubs) == 0 || slices.ContainsFunc(now.Stubs, isNew) || slices.ContainsFunc(now.Calls, func(call summary.Call) bool {
		return call.IsDelegate && !slices.ContainsFunc(old.Calls, func(earlier summary.Call) bool { return earlier.IsDelegate && earlier.Selector == call.Selector })
	})
}

func lostLock(old, now *summary.Function) []loss {
	switch {
	case old.Lock == nil:
		return nil
	case now.Lock == nil:
		return []loss{{"no-lock", diag.Warning, fmt.Sprintf("held the lock `%s`, and now holds none.", old.Lock.Name), old.Lock.Route}}
	}
	isUnlocked := func(call summary.Call) bool { return !call.IsView && !call.IsLocked && call.Reach != facts.Sealed }
	for _, call := range now.Calls {
		isSame := func(earlier summary.Call) bool { return earlier.Name == call.Name }
		if isUnlocked(call) && slices.ContainsFunc(old.Calls, isSame) && !slices.ContainsFunc(old.Calls, isUnlocked) {
			sentence := fmt.Sprintf("held the lock `%s` during its call of `%s`, and now does not.", old.Lock.Name, call.Name)
			return []loss{{"weaker-lock", diag.Warning, sentence, old.Lock.Route}}
		}
	}
	return nil
}
