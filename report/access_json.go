package report

import (
	"strings"

	"solward/analyzers"
	"solward/analyzers/access"
)

type jsonAccess struct {
	Contracts []jsonContract `json:"contracts"`
	Problems  []jsonProblem  `json:"problems"`
}

type jsonContract struct {
	Name              string         `json:"name"`
	File              string         `json:"file"`
	Line              int            `json:"line"`
	SharesStorageWith []string       `json:"sharesStorageWith,omitempty"`
	Functions         []jsonFunction `json:"functions"`
	Roles             []jsonRole     `json:"roles"`
}

type jsonFunction struct {
	Name       string        `json:"name"`
	Signature  string        `json:"signature"`
	File       string        `json:"file"`
	Line       int           `json:"line"`
	Access     string        `json:"access"`
	Callers    []string      `json:"callers"`
	Reserved   []string      `json:"reserved,omitempty"`
	Siblings   []jsonSibling `json:"siblings,omitempty"`
	Once       bool          `json:"once,omitempty"`
	Lock       string        `json:"lock,omitempty"`
	Writes     []string      `json:"writes"`
	Funds      []string      `json:"funds"`
	Incomplete bool          `json:"incomplete,omitempty"`
	Change     access.Change `json:"change,omitempty"`
	Before     *jsonFunction `json:"before,omitempty"`
}

type jsonSibling struct {
	Contract string `json:"contract"`
	Function string `json:"function"`
	Callers  string `json:"callers"`
	Open     bool   `json:"open"`
}

type jsonRole struct {
	Name      string        `json:"name"`
	GrantedBy []jsonGrant   `json:"grantedBy"`
	Change    access.Change `json:"change,omitempty"`
}

type jsonGrant struct {
	Function string `json:"function,omitempty"`
	Callers  string `json:"callers"`
}

func unquoted(text string) string { return strings.ReplaceAll(text, "`", "") }

func allUnquoted(texts []string) []string {
	bare := []string{}
	for _, text := range texts {
		bare = append(bare, unquoted(text))
	}
	return bare
}

func accessAsJSON(table *analyzers.AccessTable, options Options) jsonAccess {
	document := jsonAccess{Contracts: []jsonContract{}, Problems: asJSON(&analyzers.Report{Problems: table.Problems}, options).Problems}
	for _, contract := range table.Contracts {
		next := jsonContract{contract.Name, options.Path(contract.Path), contract.Line, contract.SharesStorageWith, []jsonFunction{}, []jsonRole{}}
		for _, f := range contract.Functions {
			next.Functions = append(next.Functions, functionAsJSON(f, options))
		}
		for _, role := range contract.Roles {
			described := jsonRole{Name: unquoted(role.Name), Change: role.Change}
			for _, grant := range role.Grants {
				described.GrantedBy = append(described.GrantedBy, jsonGrant{grant.Function, unquoted(grant.Callers)})
			}
			next.Roles = append(next.Roles, described)
		}
		document.Contracts = append(document.Contracts, next)
	}
	return document
}

func functionAsJSON(f access.Function, options Options) jsonFunction {
	described := jsonFunction{
		Name: f.Name(), Signature: f.Signature, File: options.Path(f.Path), Line: f.Line, Access: f.Access.String(),
		Callers: allUnquoted(f.Callers), Reserved: allUnquoted(f.Reserved), Once: f.RunsOnce, Lock: f.Lock,
		Writes: allUnquoted(f.Writes), Funds: allUnquoted(f.Moves), Incomplete: f.IsIncomplete, Change: f.Change,
	}
	for _, sibling := range f.Siblings {
		described.Siblings = append(described.Siblings, jsonSibling{sibling.Contract, sibling.Function, unquoted(sibling.Callers), sibling.IsOpen})
	}
	if f.Before != nil {
		described.Before = new(functionAsJSON(*f.Before, options))
	}
	return described
}
