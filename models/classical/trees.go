package classical

import (
	"fmt"
	"math"
)

// Trees is an ensemble of gradient-boosted trees for a binary label. NaN stands for a missing value.
type Trees struct {
	Width int
	// Base is the log odds before any tree.
	Base  float64
	Roots []int32
	Nodes []Node
	// Gains sums, per feature, the loss that its splits removed.
	Gains []float64
}

// A Node is a split or a leaf.
type Node struct {
	// Threshold is the largest value that goes left.
	Threshold float64
	// Value is what the node adds to the log odds, or would add if it were a leaf.
	Value float64
	// Left is the index of the left child, which the right child follows. It is 0 in a leaf.
	Left        int32
	Feature     uint16
	MissingLeft bool
}

func (n *Node) child(row []float64) int32 {
	value := row[n.Feature]
	if value <= n.Threshold || n.MissingLeft && math.IsNaN(value) {
		return n.Left
	}
	return n.Left + 1
}

// LeafValue returns what the tree at root adds to the log odds of a row.
func (t *Trees) LeafValue(root int32, row []float64) float64 {
	node := &t.Nodes[root]
	for node.Left != 0 {
		node = &t.Nodes[node.child(row)]
	}
	return node.Value
}

// Predict returns the probability of the positive class for a row of Width features. It does not allocate.
func (t *Trees) Predict(row []float64) float64 { return Sigmoid(t.LogOdds(row)) }

// LogOdds is Predict before the sigmoid.
func (t *Trees) LogOdds(row []float64) float64 {
	logOdds := t.Base
	for _, root := range t.Roots {
		logOdds += t.LeafValue(root, row)
	}
	return logOdds
}

// Contributions says how far each feature moved this row's log odds: every split on the row's paths is credited
// with the change in value from the node to the child.
func (t *Trees) Contributions(row []float64) []float64 {
	contributions := make([]float64, t.Width)
	for _, root := range t.Roots {
		for node := &t.Nodes[root]; node.Left != 0; {
			child := &t.Nodes[node.child(row)]
			contributions[node.Feature] += child.Value - node.Value
			node = child
		}
	}
	return contributions
}

// Check refuses decoded trees that take another number of features, or on which Predict would crash or never end.
func (t *Trees) Check(width int) error {
	if t.Width != width || len(t.Gains) != width {
		return fmt.Errorf("the trees take %d features, not %d", t.Width, width)
	}
	for _, root := range t.Roots {
		if root < 0 || int(root) >= len(t.Nodes) {
			return fmt.Errorf("the trees are damaged: there is no node %d", root)
		}
	}
	for i, node := range t.Nodes {
		leadsOn := int(node.Left) > i && int(node.Left)+1 < len(t.Nodes) && int(node.Feature) < width
		if node.Left != 0 && !leadsOn || !Finite(node.Value) {
			return fmt.Errorf("the trees are damaged at node %d", i)
		}
	}
	return nil
}
