package malicious

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	model "solward/models/malicious"
)

// maxParents keeps the tables small enough for a hundred examples, and a reason short enough to read.
const maxParents = 2

// observations holds weighted rows of the same variables.
type observations struct {
	Rows    [][]model.Level
	Weights []float64
}

func (s observations) count(variable int, parents []int) [][model.Levels]float64 {
	table := make([][model.Levels]float64, int(math.Pow(float64(model.Levels), float64(len(parents)))))
	for index, observed := range s.Rows {
		table[model.Combination(parents, observed)][observed[variable]] += s.Weights[index]
	}
	return table
}

// merit is the Bayesian information criterion of one node: its log-likelihood less a charge for each parameter.
func (s observations) merit(variable int, parents []int) float64 {
	table, likelihood, size := s.count(variable, parents), 0.0, 0.0
	for _, row := range table {
		total := row[model.Absent] + row[model.Few] + row[model.Many]
		size += total
		for _, count := range row {
			if count > 0 {
				likelihood += count * math.Log(count/total)
			}
		}
	}
	return likelihood - math.Log(size)/2*float64(len(table)*int(model.Levels-1))
}

// fitNetwork learns the structure by hill climbing, adding the arc that raises the criterion most until none does.
// The probabilities are frequencies, with half an observation added to each.
func fitNetwork(sample observations) model.Network {
	network := make(model.Network, len(sample.Rows[0]))
	graph, gains := simple.NewDirectedGraph(), make([][]float64, len(network))
	for variable := range network {
		graph.AddNode(simple.Node(variable))
		gains[variable] = sample.gains(variable, nil)
	}
	for parent, child, found := bestArc(graph, gains); found; parent, child, found = bestArc(graph, gains) {
		graph.SetEdge(simple.Edge{F: simple.Node(parent), T: simple.Node(child)})
		network[child].Parents = append(network[child].Parents, parent)
		gains[child] = sample.gains(child, network[child].Parents)
	}
	for variable := range network {
		table := sample.count(variable, network[variable].Parents)
		for index, row := range table {
			for level, count := range row {
				table[index][level] = (count + 0.5) / (row[model.Absent] + row[model.Few] + row[model.Many] + 0.5*float64(model.Levels))
			}
		}
		network[variable].Table = table
	}
	return network
}

// gains says what each variable would add to the child's merit as a further parent.
func (s observations) gains(child int, parents []int) []float64 {
	gains, present := make([]float64, len(s.Rows[0])), s.merit(child, parents)
	for other := range gains {
		if other != child && len(parents) < maxParents && !slices.Contains(parents, other) {
			gains[other] = s.merit(child, append(slices.Clone(parents), other)) - present
		}
	}
	return gains
}

// bestArc returns the arc with the largest gain that closes no cycle.
func bestArc(graph *simple.DirectedGraph, gains [][]float64) (parent, child int, found bool) {
	best := 0.0
	for to := range gains {
		for from, gain := range gains[to] {
			if gain > best && !topo.PathExistsIn(graph, simple.Node(to), simple.Node(from)) {
				parent, child, best = from, to, gain
			}
		}
	}
	return parent, child, best > 0
}

// logLikelihood returns the logarithm of the probability of an observation.
func logLikelihood(n model.Network, observed []model.Level) (total float64) {
	for variable := range n {
		total += math.Log(n.Probability(variable, observed))
	}
	return total
}
