package link

import (
	"fmt"
	"slices"

	"solward/analyzers/summary"
)

// A Claim is what a premise says.
type Claim string

// These hold unless the project's code refutes them.
const (
	// MayRefuse says that Call can return false.
	MayRefuse Claim = "may refuse"
	// MayComeBack says that code which the project does not hold can run during Call.
	MayComeBack Claim = "may come back"
	// MayTrust says that the callee of Call does for this contract what it would not do for anyone.
	MayTrust Claim = "may trust"
)

// These hold only if the project's code shows it.
const (
	// HandsOver says that Call runs an outsider's code.
	HandsOver Claim = "hands over"
	// IsDriven says that an outsider can have a sibling call Function, with a say in Needs if that is set.
	IsDriven Claim = "is driven"
	// IsDrivenAgain is IsDriven while that very call runs. If Views is set, the sibling must also act on one of them.
	IsDrivenAgain Claim = "is driven again"
	// CountsOpenList says that the answer of Call grows with a list that an outsider can lengthen for others.
	CountsOpenList Claim = "counts an open list"
	// IsPrivileged says that the callee of Call is closed to outsiders, and acts on the arguments in Needs.
	IsPrivileged Claim = "is privileged"
	// AdmitsCallers says that a contract which shares the storage lets callers through because of Slot.
	AdmitsCallers Claim = "admits callers"
)

// A Premise is a statement about other contracts on which a finding depends. It is plain data without positions.
type Premise struct {
	Claim    Claim
	Contract summary.Ref
	Function string        `json:",omitzero"`
	Call     *summary.Call `json:",omitzero"`
	Needs    summary.Flow  `json:",omitzero"`
	Views    []uint32      `json:",omitzero"`
	Slot     string        `json:",omitzero"`
}

// Sibling stands in a finding's message for the entry point that the verdict on its premise names.
const Sibling = "{sibling}"

// A Verdict says whether a premise holds and, if the project shows that, how.
type Verdict struct {
	Holds   bool
	Sibling string
	Steps   []Step
}

// Unlinked is the verdict when nothing is known of other contracts.
func (p *Premise) Unlinked() Verdict {
	return Verdict{Holds: p.Claim == MayRefuse || p.Claim == MayComeBack || p.Claim == MayTrust}
}

// Key is the same for a premise in two versions of its file.
func (p *Premise) Key() string {
	key := fmt.Sprint(p.Claim, p.Contract, p.Function, p.Needs, p.Views, p.Slot)
	if call := p.Call; call != nil {
		key += fmt.Sprint(call.Selector, call.Arguments, call.To.Name, call.To.Types)
	}
	return key
}

// Judge decides a premise.
func (p *Project) Judge(premise *Premise) Verdict {
	contract := p.Contract(premise.Contract)
	if contract == nil {
		return premise.Unlinked()
	}
	switch premise.Claim {
	case IsDriven, IsDrivenAgain:
		return p.judgeDrive(Entry{contract, contract.Function(premise.Function)}, premise)
	case AdmitsCallers:
		return p.judgeSlot(contract, premise.Slot)
	}
	callee := p.Callee(contract, premise.Call)
	if callee.Function == nil {
		return premise.Unlinked()
	}
	switch premise.Claim {
	case MayComeBack:
		return Verdict{Holds: !p.isSealed(contract, premise.Call), Sibling: callee.Title()}
	case MayRefuse:
		return Verdict{Holds: !p.isCertain(callee) || !callee.ReturnsTrue, Sibling: callee.Title()}
	case MayTrust:
		return Verdict{Holds: !p.isCertain(callee) || !callee.IgnoresCaller, Sibling: callee.Title()}
	case HandsOver:
		steps := p.handsOver(callee, premise.Call.Passing(summary.Everything), 0)
		return Verdict{steps != nil, callee.Title(), steps}
	case CountsOpenList:
		return p.judgeList(callee, premise.Call)
	default:
		isClosed := callee.ChangesState && callee.Access.IsPrivileged() && !callee.IsIncomplete && p.MayCall(contract, callee)
		return Verdict{isClosed && callee.ActsOn&premise.Needs != 0, callee.Title(), []Step{{callee.Site, callee.Title() + " trusts its caller"}}}
	}
}

func (p *Project) judgeDrive(entry Entry, premise *Premise) Verdict {
	if entry.Function == nil {
		return Verdict{}
	}
	for _, drive := range p.Drives(entry) {
		if premise.Needs != 0 && drive.Say()&premise.Needs == 0 || premise.Claim == IsDrivenAgain && drive.isLocked() {
			continue
		}
		verdict := Verdict{true, drive.Start().Title(), drive.steps()}
		if premise.Views == nil {
			return verdict
		}
		for _, edge := range drive {
			for i, view := range edge.From.Calls {
				if view.Decides && slices.Contains(premise.Views, view.Selector) && p.Callee(edge.From.Contract, &edge.From.Calls[i]).Contract == entry.Contract {
					verdict.Steps = append(verdict.Steps, Step{view.Site, edge.From.Title() + " acts on the old value from `" + view.Name + "`"})
					return verdict
				}
			}
		}
	}
	return Verdict{}
}

func (p *Project) judgeList(view Entry, call *summary.Call) Verdict {
	list := view.Counts
	if list == nil {
		return Verdict{}
	}
	readsOwn := call.Passing(summary.FromCaller)&^summary.FromOutsider&list.Keys != 0
	for _, growth := range list.Growths {
		grower := Entry{view.Contract, view.Contract.Function(growth.Signature)}
		step := Step{growth.Site, "`" + list.Name + "` grows here, with no limit"}
		if !growth.Access.IsPrivileged() {
			if !readsOwn || growth.Keys&summary.FromCaller == 0 {
				return Verdict{true, grower.Title(), []Step{step}}
			}
			continue
		}
		for _, drive := range p.Drives(grower) {
			if !readsOwn || drive.passing(summary.FromCaller)&^summary.FromOutsider&growth.Keys == 0 {
				return Verdict{true, drive.Start().Title(), append(drive.steps(), step)}
			}
		}
	}
	return Verdict{}
}

func (p *Project) judgeSlot(contract *summary.Contract, slot string) Verdict {
	for _, other := range p.Sharing(contract)[1:] {
		for _, function := range other.Functions {
			if slices.ContainsFunc(function.Checks, func(check summary.Check) bool { return check.Slot == slot && check.Access.IsPrivileged() }) {
				entry := Entry{other, function}
				return Verdict{true, entry.Title(), []Step{{function.Site, entry.Title() + " runs on the same storage, and checks its caller against it"}}}
			}
		}
	}
	return Verdict{}
}
