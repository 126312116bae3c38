package learn

import (
	"math"

	"solward/models/classical"
)

// A slope is the first and second derivative of the loss, for one row or summed over many.
type slope struct{ gradient, hessian float64 }

func (s slope) plus(other slope) slope {
	return slope{s.gradient + other.gradient, s.hessian + other.hessian}
}

func (s slope) minus(other slope) slope {
	return slope{s.gradient - other.gradient, s.hessian - other.hessian}
}

// A histogram sums the slopes of a node's rows for each bin of one feature.
type histogram [missingBin + 1]slope

// A split sends the rows up to and including a bin to the left.
type split struct {
	feature     *binnedFeature
	bin         int
	missingLeft bool
	left        slope
	gain        float64
}

// A grower adds trees to an ensemble, depth first.
type grower struct {
	settings Boosting
	trees    *classical.Trees
	slopes   []slope
	// features are those that the current tree may use.
	features []binnedFeature
	// histograms holds one reusable set for each depth.
	histograms [][]histogram
}

// A branch is a node that has yet to become a split or a leaf.
type branch struct {
	node       int32
	depth      int
	rows       []int32
	total      slope
	histograms []histogram
}

func (g *grower) growTree(rows []int32, features []binnedFeature) int32 {
	g.features = features
	root := branch{node: int32(len(g.trees.Nodes)), rows: rows}
	for _, row := range rows {
		root.total = root.total.plus(g.slopes[row])
	}
	g.trees.Roots = append(g.trees.Roots, root.node)
	g.trees.Nodes = append(g.trees.Nodes, classical.Node{})
	root.histograms = g.count(root)
	g.grow(root)
	return root.node
}

func (g *grower) count(b branch) []histogram {
	for len(g.histograms) <= b.depth {
		g.histograms = append(g.histograms, make([]histogram, len(g.features)))
	}
	histograms := g.histograms[b.depth]
	clear(histograms)
	for i, feature := range g.features {
		sums := &histograms[i]
		for _, row := range b.rows {
			bin := feature.bins[row]
			sums[bin] = sums[bin].plus(g.slopes[row])
		}
	}
	return histograms
}

func (g *grower) grow(parent branch) {
	node := &g.trees.Nodes[parent.node]
	node.Value = -g.settings.LearningRate * parent.total.gradient / (parent.total.hessian + g.settings.L2)
	if parent.depth == g.settings.Depth {
		return
	}
	best := g.bestSplit(parent)
	if best.feature == nil {
		return
	}
	left := int32(len(g.trees.Nodes))
	node.Left, node.Feature, node.MissingLeft = left, uint16(best.feature.index), best.missingLeft
	node.Threshold = math.MaxFloat64
	if best.bin < len(best.feature.cuts) {
		node.Threshold = best.feature.cuts[best.bin]
	}
	g.trees.Gains[best.feature.index] += best.gain
	g.trees.Nodes = append(g.trees.Nodes, classical.Node{}, classical.Node{})

	middle := best.partition(parent.rows)
	small := branch{node: left, depth: parent.depth + 1, rows: parent.rows[:middle], total: best.left}
	large := branch{node: left + 1, depth: parent.depth + 1, rows: parent.rows[middle:], total: parent.total.minus(best.left)}
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	if small.depth < g.settings.Depth {
		// Only the smaller child is counted: the larger one is what remains of the parent.
		small.histograms, large.histograms = g.count(small), parent.histograms
		g.subtract(large.histograms, small.histograms)
	}
	g.grow(small)
	g.grow(large)
}

func (g *grower) subtract(from, part []histogram) {
	for i, feature := range g.features {
		for bin := range len(feature.cuts) + 1 {
			from[i][bin] = from[i][bin].minus(part[i][bin])
		}
		from[i][missingBin] = from[i][missingBin].minus(part[i][missingBin])
	}
}

// negligible is the size of the rounding errors that subtracting histograms leaves.
const negligible = 1e-9

func (g *grower) bestSplit(parent branch) split {
	best := split{gain: 1e-6}
	score := func(s slope) float64 { return s.gradient * s.gradient / (s.hessian + g.settings.L2) }
	unsplit, lightest := score(parent.total), max(g.settings.MinChildWeight, negligible)
	consider := func(feature *binnedFeature, bin int, missingLeft bool, left slope) {
		right := parent.total.minus(left)
		if left.hessian < lightest || right.hessian < lightest {
			return
		}
		if gain := score(left) + score(right) - unsplit; gain > best.gain {
			best = split{feature, bin, missingLeft, left, gain}
		}
	}
	for i := range g.features {
		feature, sums := &g.features[i], &parent.histograms[i]
		missing := sums[missingBin]
		var left slope
		for bin := range len(feature.cuts) + 1 {
			if sums[bin].hessian == 0 {
				continue
			}
			left = left.plus(sums[bin])
			if missing.hessian < negligible {
				// With no missing value to learn from, one that comes later follows the majority.
				consider(feature, bin, left.hessian > parent.total.hessian/2, left)
				continue
			}
			consider(feature, bin, false, left)
			consider(feature, bin, true, left.plus(missing))
		}
	}
	return best
}

// partition moves the rows that go left to the front, and returns their number.
func (s split) partition(rows []int32) int {
	middle := 0
	for i, row := range rows {
		if bin := s.feature.bins[row]; int(bin) <= s.bin || bin == missingBin && s.missingLeft {
			rows[i], rows[middle] = rows[middle], row
			middle++
		}
	}
	return middle
}
