package classical

// A PCA projects chosen features onto their principal components, each scaled to unit variance.
type PCA struct {
	Features []int
	Means    []float64
	// Components holds one weight per chosen feature. A component without variance is all zeros.
	Components [][]float64
}

// Project appends the components of a row to reduced.
func (p *PCA) Project(reduced, row []float64) []float64 {
	for _, component := range p.Components {
		sum := 0.0
		for position, feature := range p.Features {
			sum += component[position] * (row[feature] - p.Means[position])
		}
		reduced = append(reduced, sum)
	}
	return reduced
}
