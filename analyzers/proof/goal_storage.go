package proof

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// An overwriteGoal wants a write through the unset pointer to change a state variable.
type overwriteGoal struct {
	// writes holds the instructions that write through the pointer.
	writes  []uint64
	victims []victim
}

// A victim is a state variable at a fixed slot.
type victim struct {
	slot common.Hash
	field
}

// Overwrite is met when a write through an unset pointer changes a state variable.
func Overwrite() *Goal { return &Goal{bind: newOverwriteGoal} }

func newOverwriteGoal(_ *subject, fault Fault) goal {
	var g overwriteGoal
	pointer, _ := evm.AccessPath(fault.Event.Syntax())
	for _, write := range fault.Event.Entry.Writes {
		if root, _ := evm.AccessPath(write.Syntax()); root == pointer {
			g.writes = append(g.writes, uint64(write.PC()))
		}
	}
	note := func(event *evm.Event, place *evm.Place) {
		if place.Address.Op != evm.Const {
			return
		}
		if root, members := evm.AccessPath(event.Syntax()); root != nil && root.Parent.Kind == "ContractDefinition" {
			g.victims = append(g.victims, victim{place.Address.Value.Bytes32(), field{root.Name + members, place.Offset, place.Bits}})
		}
	}
	for _, variable := range fault.Contract.Variables {
		for _, read := range variable.Reads {
			// Copying from the pointer reads its slots under the name of the copy's destination.
			if node := read.Syntax(); node != nil && node.Kind != "FunctionCall" && node.Kind != "Assignment" {
				note(&read.Event, read.Place)
			}
		}
		for _, write := range variable.Writes {
			if write.Entry.Kind == evm.Constructor {
				note(&write.Event, write.Place)
			}
		}
	}
	return g
}

func (overwriteGoal) policy() policy { return policy{trust: unlimited} }

// hasLastWord reports whether the last write to a slot went through the pointer.
func (g overwriteGoal) hasLastWord(stores []store, slot common.Hash) bool {
	for _, s := range slices.Backward(stores) {
		if s.slot == slot {
			return s.own && slices.Contains(g.writes, s.pc)
		}
	}
	return false
}

func (g overwriteGoal) judge(w *world, r *run) conclusion {
	for _, changed := range r.key.changes {
		if !slices.Contains(g.writes, changed.pc) || !g.hasLastWord(r.key.stores, changed.slot) {
			continue
		}
		for _, v := range g.victims {
			if v.slot != changed.slot || v.offset >= changed.offset+changed.bits || changed.offset >= v.offset+v.bits {
				continue
			}
			mark := []gauge{w.storageGauge(v.slot, v.field)}
			if w.readings(mark, r.scenario)[0].Eq(w.readings(mark, r.scenario[:r.scenario.keyIndex()])[0]) {
				continue
			}
			return quickly(func() *Proof {
				return w.proveChange(r.scenario, mark[0], true, "The write through the pointer overwrites "+facts.Quote(v.name)+".")
			})
		}
	}
	return nil
}
