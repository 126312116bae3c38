// Package access says who may do what in a project: for each entry point that changes state, its callers, its lock,
// what it writes and what funds it moves. All its texts have the names from the code in backticks.
package access

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/summary"
)

// A Contract is the part of the table for one contract.
type Contract struct {
	diag.Location
	Name string
	// SharesStorageWith names the proxy, implementation, extension or facets that run on the same storage.
	SharesStorageWith []string
	Functions         []Function
	// Roles holds the callers of the Functions that storage or the deployer decides.
	Roles []Role
}

// A Function is an entry point that changes state.
type Function struct {
	diag.Location
	Signature string
	// Access is that of the widest of its Callers, which are alternatives.
	Access  facts.Access
	Callers []string
	// Reserved says what only some of those callers can have it do.
	Reserved []string
	// Siblings are the project's contracts that call it, if it is closed to outsiders.
	Siblings []Sibling
	RunsOnce bool
	Lock     string
	Writes   []string
	Moves    []string
	// IsIncomplete is set if it runs code that is missing or was not analysed.
	IsIncomplete bool

	// Change and Before are set in a table of differences.
	Change Change
	Before *Function

	// roles names the Roles that it has a part for.
	roles []string
}

// Anyone is the caller of an open function.
const Anyone = "anyone"

// A Sibling is an entry point of another contract that calls a function.
type Sibling struct {
	Path, Contract, Function string
	// Callers says who can have it make that call.
	Callers string
	// IsOpen is set if outsiders can, directly or through further contracts.
	IsOpen bool
}

// A Role is an account, or a list of them, that some function admits.
type Role struct {
	Name   string
	Grants []Grant
	Change Change
}

// A Grant is one way to get a role.
type Grant struct {
	// Function is empty for the contract's creation. It names its contract if that is another.
	Function string
	Callers  string
}

// Describe returns the table's part for one contract.
func Describe(project *link.Project, sources *link.Sources, summed *summary.Contract) Contract {
	d := describer{project, summed}
	c := Contract{Location: sources.Locate(summed.Site), Name: summed.Name}
	for _, other := range project.Sharing(summed)[1:] {
		c.SharesStorageWith = append(c.SharesStorageWith, other.Name)
	}
	for _, f := range summed.Functions {
		if !f.ChangesState && (!f.IsIncomplete || f.IsView || f.Signature == summary.Constructor) {
			continue
		}
		row := d.function(f)
		row.Location = sources.Locate(f.Site)
		for _, check := range f.Checks {
			role := Role{Name: check.Who, Grants: d.grantsOf(check)}
			if len(role.Grants) == 0 {
				continue
			}
			if row.roles = append(row.roles, role.Name); !slices.ContainsFunc(c.Roles, func(other Role) bool { return other.Name == role.Name }) {
				c.Roles = append(c.Roles, role)
			}
		}
		c.Functions = append(c.Functions, row)
	}
	slices.SortFunc(c.Functions, func(a, b Function) int { return cmp.Compare(a.Signature, b.Signature) })
	slices.SortFunc(c.Roles, func(a, b Role) int { return cmp.Compare(a.Name, b.Name) })
	return c
}

// RolesOf returns those that one of the contract's functions has a part for.
func (c *Contract) RolesOf(f Function) []Role {
	return slices.DeleteFunc(slices.Clone(c.Roles), func(role Role) bool { return !slices.Contains(f.roles, role.Name) })
}

type describer struct {
	*link.Project
	contract *summary.Contract
}

func (d describer) function(f *summary.Function) Function {
	row := Function{Signature: f.Signature, RunsOnce: f.RunsOnce, IsIncomplete: f.IsIncomplete}
	ways := f.Ways()
	if len(ways) > 0 {
		row.Access = facts.Admin
	}
	for _, way := range ways {
		row.Access = min(row.Access, summary.AccessOf(f.ChecksOf(way)))
		row.Callers = addOnce(row.Callers, callersOf(f, way))
	}
	for _, effect := range f.Effects {
		isPrivileged := !slices.ContainsFunc(effect.Ways, func(way summary.Way) bool { return !summary.AccessOf(f.ChecksOf(way)).IsPrivileged() })
		if isPrivileged && !row.Access.IsPrivileged() {
			row.Reserved = append(row.Reserved, "only "+callersOf(f, effect.Ways...)+" can "+effect.Name)
		}
	}
	slices.Sort(row.Callers)
	if f.Lock != nil {
		row.Lock = f.Lock.Name
	}
	for _, write := range f.Writes {
		row.Writes = addOnce(row.Writes, write.Name)
	}
	if f.TakesEther {
		row.Moves = []string{"takes Ether from the caller"}
	}
	for i := range f.Calls {
		for _, move := range d.movesOf(&f.Calls[i]) {
			row.Moves = addOnce(row.Moves, move)
		}
	}
	if row.Access.IsPrivileged() {
		row.Siblings = d.siblingsOf(link.Entry{Contract: d.contract, Function: f})
	}
	return row
}

// movesOf words what a call moves, or else what the sibling or library that it runs does.
func (d describer) movesOf(call *summary.Call) (moves []string) {
	if call.Moves != "" {
		return []string{call.Moves}
	}
	if callee := d.Callee(d.contract, call); callee.Function != nil && !call.IsView {
		for _, inner := range callee.Calls {
			if inner.Moves != "" {
				moves = append(moves, "via "+callee.Title()+": "+strings.ReplaceAll(inner.Moves, "the caller", "its caller"))
			}
		}
	}
	return moves
}

func callersOf(f *summary.Function, ways ...summary.Way) string {
	var checks [][]summary.Check
	for _, way := range ways {
		checks = append(checks, f.ChecksOf(way))
	}
	return cmp.Or(summary.Describe(checks), "callers that are not known")
}

func (d describer) siblingsOf(callee link.Entry) (siblings []Sibling) {
	for _, edge := range d.Callers(callee) {
		from := edge.From
		if !d.MayCall(from.Contract, callee) {
			continue
		}
		sibling := Sibling{Path: from.Contract.Path, Contract: from.Contract.Name, Function: from.Name(), Callers: "its deployer", IsOpen: !edge.Access.IsPrivileged()}
		if from.Signature == summary.Constructor {
			sibling.IsOpen = false
		} else {
			sibling.Callers = callersOf(from.Function, from.WaysTo(edge.Call)...)
			if drives := d.Drives(from); !sibling.IsOpen && len(drives) > 0 {
				start := drives[0].Start()
				sibling.Callers += ", and so " + callersOf(start.Function, start.WaysTo(drives[0][0].Call)...) + " through " + start.Title()
				sibling.IsOpen = true
			}
		}
		siblings = addOnce(siblings, sibling)
	}
	return siblings
}

// grantsOf returns who can let an account pass a check. A right that holders give for their own things is no role.
func (d describer) grantsOf(check summary.Check) (grants []Grant) {
	switch {
	case check.Access == facts.Holder:
		return nil
	case check.IsFixed:
		return []Grant{{Callers: "the deployer"}}
	}
	for _, contract := range d.Sharing(d.contract) {
		for _, f := range contract.Functions {
			at := slices.IndexFunc(f.Writes, func(write summary.Write) bool {
				return write.Grants && write.Slot == check.Slot && (write.Role == check.Role || write.Role == "" || check.Role == "" && f.Signature != summary.Constructor)
			})
			switch {
			case at < 0:
			case f.Signature == summary.Constructor && contract == d.contract:
				grants = addOnce(grants, Grant{Callers: "the deployer"})
			case f.Signature != summary.Constructor:
				grant := Grant{f.Name(), callersOf(f, f.WaysOf(summary.WriteEffect(f.Writes[at].Name))...)}
				if contract != d.contract {
					grant.Function = contract.Name + "." + grant.Function
				}
				if f.RunsOnce {
					grant.Callers += ", once"
				}
				grants = addOnce(grants, grant)
			}
		}
	}
	return grants
}

func addOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
