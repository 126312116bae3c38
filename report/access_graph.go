package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"solward/analyzers"
	"solward/analyzers/access"
)

// A graph is a Mermaid flowchart. Its nodes are numbered, so that no name from the code is ever syntax.
type graph struct {
	ids          map[node]string
	declarations []string
	edges        []edge
	labels       map[edge][]string
}

// A node is a contract if it has no role. Each contract has roles of its own, except for anyone.
type node struct{ path, contract, role string }

type edge struct{ from, arrow, to string }

const (
	calls  = "-->"
	grants = "-.->"
)

func accessAsGraph(table *analyzers.AccessTable) string {
	g := &graph{ids: map[node]string{}, labels: map[edge][]string{}}
	for _, contract := range table.Contracts {
		self := node{path: contract.Path, contract: contract.Name}
		role := func(name string) node {
			if name = strings.TrimSuffix(name, ", once"); name == access.Anyone {
				return node{role: name}
			}
			return node{contract.Path, contract.Name, name}
		}
		for _, f := range contract.Functions {
			connect := func(f access.Function, sign string) {
				for _, caller := range f.Callers {
					g.connect(role(caller), calls, self, sign+f.Name())
				}
				for _, sibling := range f.Siblings {
					g.connect(node{path: sibling.Path, contract: sibling.Contract}, calls, self, sign+f.Name())
				}
			}
			if connect(f, signs[f.Change]); f.Before != nil {
				connect(*f.Before, signs[access.Removed])
			}
		}
		for _, granted := range contract.Roles {
			for _, grant := range granted.Grants {
				if grant.Function != "" {
					g.connect(role(grant.Callers), grants, role(granted.Name), grant.Function)
				}
			}
		}
	}
	lines := append([]string{"flowchart LR"}, g.declarations...)
	for _, each := range g.edges {
		lines = append(lines, fmt.Sprintf(`  %s %s|"%s"| %s`, each.from, each.arrow, strings.Join(g.labels[each], "<br>"), each.to))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (g *graph) connect(from node, arrow string, to node, label string) {
	key := edge{g.id(from), arrow, g.id(to)}
	if g.labels[key] == nil {
		g.edges = append(g.edges, key)
	}
	if label = graphText(label); !slices.Contains(g.labels[key], label) {
		g.labels[key] = append(g.labels[key], label)
	}
}

func (g *graph) id(n node) string {
	if g.ids[n] == "" {
		g.ids[n] = fmt.Sprintf("n%d", len(g.ids))
		shape := `["` + graphText(n.contract) + `"]`
		if n.role != "" {
			shape = `(["` + graphText(n.role) + `"])`
		}
		g.declarations = append(g.declarations, "  "+g.ids[n]+shape)
	}
	return g.ids[n]
}

// graphText writes all but letters, digits and the plainest marks as entities, since Mermaid reads labels as Markdown and HTML.
func graphText(text string) string {
	var safe strings.Builder
	text = unquoted(text)
	for i, char := range text {
		isInWord := char == '_' && i > 0 && i+1 < len(text) && isWordByte(text[i-1]) && isWordByte(text[i+1])
		if isInWord || char < unicode.MaxASCII && isWordByte(byte(char)) || char == ' ' || char == ',' || char == '.' && i > 0 {
			safe.WriteRune(char)
		} else {
			fmt.Fprintf(&safe, "#%d;", char)
		}
	}
	return safe.String()
}

func isWordByte(char byte) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
}
